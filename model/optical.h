/* Optical circuit switching. */
#ifndef FC_MODEL_OPTICAL_H
#define FC_MODEL_OPTICAL_H

#include "core/field.h"

typedef struct {
    fc_preset_id preset;
    double switching_s;
    double relock_s;
    double bring_up_s;
    double transfer_overhead_s;
} fc_optical_spec;

/* Switching + transceiver relock + link bring-up. */
double fc_optical_outage_s(const fc_optical_spec *spec);

#endif
