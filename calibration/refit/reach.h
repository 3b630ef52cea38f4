/* The largest published job on each family of GPU and of link. */
#ifndef FC_CALIBRATION_REFIT_REACH_H
#define FC_CALIBRATION_REFIT_REACH_H

#include "calibration/predict.h"

/* Appends each as a constant. One that only the publisher `left_out`, which may be NULL, has
 * measured is 0. */
fc_status fc_add_reaches(const fc_prediction *predictions, size_t count, const char *left_out,
                         fc_inputs *constants, fc_error *error);

#endif
