/* What a parameter does to the predictions of measured runs, found by trying it. So no list has to
 * say that a price cannot slow a step, or that a shorter cable changes nothing. */
#ifndef FC_TOOLS_REFIT_EFFECTS_H
#define FC_TOOLS_REFIT_EFFECTS_H

#include "calibration/predict.h"

typedef struct {
    const fc_measurement *row;
    fc_scenario scenario; /* with the choices held */
    double time_s;
} refit_run;

typedef struct {
    bool is_inert;  /* no value of it changes any prediction */
    fc_slack slack; /* the factors within which no prediction moves by as much as can be measured */
    uint32_t usual_words; /* as fc_extent.words: values that are as good as measured */
} refit_effect;

/* The runs are of one kind, and at least one. */
refit_effect refit_effect_of(fc_key key, const refit_run *runs, size_t count);

#endif
