/* A case as a serving job reads it. */
#ifndef FC_ANALYSIS_SERVING_CASE_H
#define FC_ANALYSIS_SERVING_CASE_H

#include "analysis/case.h"
#include "workloads/serving/forecast.h"

static inline fc_serving_inputs fc_serving_inputs_of(const fc_case *input) {
    const fc_scenario *scenario = &input->scenario;
    return (fc_serving_inputs){&input->system,     &input->allocation,         &scenario->model,
                               &scenario->serving, &scenario->serving_kernels, input->really_ran};
}

/* Whoever sets serving.prefill_gpus, even to auto, wants a prefill pool. */
static inline fc_serving_layout fc_serving_layout_of(const fc_case *input) {
    const fc_serving_layout *given = &input->scenario.serving.layout;
    fc_serving_layout layout = *given;
    if (layout.pools == FC_POOLS_AUTO && layout.prefill_gpus == FC_UNSET &&
        fc_scenario_member_is_set(&input->scenario, &given->prefill_gpus)) {
        layout.pools = FC_POOLS_SEPARATE;
    }
    return layout;
}

#endif
