/* The kinds of measurement. calibration/kinds/kind.c lists them. */
#ifndef FC_CALIBRATION_KINDS_KINDS_H
#define FC_CALIBRATION_KINDS_KINDS_H

#include "calibration/kinds/kind.h"

extern const fc_measured_descriptor fc_measured_collectives, fc_measured_training,
    fc_measured_serving, fc_measured_links;

#endif
