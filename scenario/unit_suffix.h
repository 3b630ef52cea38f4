/* The unit written after a number. */
#ifndef FC_SCENARIO_UNIT_SUFFIX_H
#define FC_SCENARIO_UNIT_SUFFIX_H

#include <stdbool.h>

#include "core/unit.h"

/* value = number x 10^exponent x factor */
typedef struct {
    int exponent;
    double factor;
} fc_scale;

/* False if the suffix does not measure `unit`, or could mean two things. It may be empty. */
bool fc_suffix_scale(const char *suffix, fc_unit unit, fc_scale *scale);

/* What to write instead, for messages. */
const char *fc_suffix_advice(fc_unit unit);

#endif
