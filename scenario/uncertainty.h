/* How far the models miss on clusters that they were not fitted to. */
#ifndef FC_SCENARIO_UNCERTAINTY_H
#define FC_SCENARIO_UNCERTAINTY_H

#include <stdint.h>

typedef struct {
    int64_t seed;
} fc_uncertainty_spec;

#endif
