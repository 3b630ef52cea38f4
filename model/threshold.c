#include "model/threshold.h"

#include <math.h>

static const double tolerance = 1e-10;

double fc_threshold(fc_condition *holds, const void *context, double low, double high) {
    while (high > low * (1 + tolerance)) {
        const double middle = sqrt(low * high);
        if (holds(middle, context)) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}
