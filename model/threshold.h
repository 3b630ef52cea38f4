/* Finds where a condition that holds for small values stops holding. */
#ifndef FC_MODEL_THRESHOLD_H
#define FC_MODEL_THRESHOLD_H

#include <stdbool.h>

typedef bool fc_condition(double value, const void *context);

/* The largest value from `low` to `high`, both positive, at which `holds` is true, to nine digits.
 * It must hold at `low`. Needs no allocation and no continuity, unlike GSL's root finders. */
double fc_threshold(fc_condition *holds, const void *context, double low, double high);

#endif
