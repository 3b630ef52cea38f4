#include "analysis/sampling.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

/* Fisher-Yates, inside out. */
void fc_draws_shuffle(const fc_case *input, size_t count, fc_draws *draws) {
    const uint64_t seed = (uint64_t)input->scenario.uncertainty.seed;
    unsigned short random[3] = {0, (unsigned short)seed, (unsigned short)(seed >> 16)};
    draws->count = count;
    for (size_t range = 0; range < input->inputs->range_count; range++) {
        uint16_t *order = draws->strata[range];
        order[0] = 0;
        for (size_t i = 1; i < count; i++) {
            const size_t other = (size_t)(erand48(random) * (double)(i + 1));
            order[i] = other < i ? order[other] : 0;
            order[other] = (uint16_t)i;
        }
    }
}

void fc_draws_apply(const fc_draws *draws, size_t index, fc_case *drawn) {
    const fc_inputs *inputs = drawn->inputs;
    for (size_t i = 0; i < inputs->range_count; i++) {
        const double deviate =
            gsl_cdf_ugaussian_Pinv(fc_stratum_middle(draws->strata[i][index], draws->count));
        fc_scenario_put(&drawn->scenario, inputs->ranges[i].key,
                        (fc_value){.number = fc_input_range_at(&inputs->ranges[i], deviate)});
    }
}
