/* What a user's calibration was fitted on: one record for each operation on each hardware. */
#ifndef FC_SCENARIO_TRIAL_H
#define FC_SCENARIO_TRIAL_H

#include "model/collective.h"
#include "scenario/catalog.h"
#include "scenario/uncertainty.h"

#define FC_MOST_ERROR_SHARE 10.0

typedef struct fc_trial {
    fc_forecast_kind kind;
    fc_preset_id gpu;
    fc_preset_id scale_up_link;
    fc_preset_id network_link; /* 0 if the runs stayed inside one scale-up domain */
    fc_preset_id stack;        /* training only */
    fc_preset_id engine;       /* serving only */
    bool uses_sharp;
    bool has_experts;                     /* training and serving */
    fc_op op;                             /* collectives only, as are the sizes */
    double smallest_bytes, largest_bytes; /* 0 for an MoE exchange */
    double gpus;                          /* of the largest run */
    double error_share;       /* the error left after the fit, over that of an unseen cluster */
    const char *settings;     /* keys that lay outside the published ground, with commas between */
    const fc_constant *rival; /* another explanation of the same runs, as good as the fit */
    size_t rival_count;
    const char *file;
    const struct fc_trial *next;
} fc_trial;

#endif
