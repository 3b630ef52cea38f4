/* The likely cause of a shortfall: each known fault is put into the model, and the one whose
 * forecast lies nearest to the whole sweep is named. */
#ifndef FC_CALIBRATION_CHECK_FAULTS_H
#define FC_CALIBRATION_CHECK_FAULTS_H

#include "calibration/check/bands.h"

typedef struct {
    const char *name;   /* "half the link rate" */
    const char *advice; /* where to look */
} fc_cause;

enum { FC_MAX_CAUSES = 3 };

/* The likeliest first, then those that the sweep cannot tell from it. */
typedef struct {
    const fc_cause *causes[FC_MAX_CAUSES];
    size_t count;
} fc_diagnosis;

extern const fc_cause fc_wrong_results_cause;

/* A diagnosis for every band, whether or not it fails. `scratch` has room for `count` points. */
void fc_diagnose(const fc_check_point *points, size_t count, const fc_inputs *inputs,
                 fc_check_point *scratch, fc_diagnosis diagnoses[FC_SIZE_BANDS]);

#endif
