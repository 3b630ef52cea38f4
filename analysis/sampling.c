#include "analysis/sampling.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "core/counts.h"

/* A count takes at least this many values between the ends of its range, where it has so many. */
enum { FEWEST_STEPS = 8 };

/* Fisher-Yates, inside out. */
static void shuffle(unsigned short random[3], size_t count, uint16_t *order) {
    order[0] = 0;
    for (size_t i = 1; i < count; i++) {
        const size_t other = (size_t)(erand48(random) * (double)(i + 1));
        order[i] = other < i ? order[other] : 0;
        order[other] = (uint16_t)i;
    }
}

static bool is_count(const fc_input_range *range) {
    return fc_key_parameter(range->key)->field.type == FC_TYPE_COUNT && range->low > 0;
}

/* Whoever writes 512..2048 GPUs does not mean 1,013, which no layout divides. The grain is the
 * ends' common divisor, split until there are enough steps between them. */
static double grain_of(const fc_input_range *range) {
    int64_t grain = fc_gcd((int64_t)range->low, (int64_t)range->high);
    for (int64_t factor = 2;
         factor <= grain && (range->high - range->low) / (double)grain < FEWEST_STEPS;) {
        if (grain % factor == 0) {
            grain /= factor;
        } else {
            factor++;
        }
    }
    return (double)grain;
}

static double value_at(const fc_input_range *range, double probability) {
    const double value = fc_input_range_at(range, gsl_cdf_ugaussian_Pinv(probability));
    if (!is_count(range)) {
        return value;
    }
    const fc_parameter *parameter = fc_key_parameter(range->key);
    const double grain = grain_of(range);
    return fc_clamp(grain * fc_max(round(value / grain), 1), parameter->min, parameter->max);
}

/* The nearest of the low end, its doublings and the high end. */
static double roundest_near(const fc_input_range *range, double value) {
    const double doubled = range->low * exp2(fc_max(round(log2(value / range->low)), 0));
    return fc_min(doubled, range->high);
}

static double result_at(fc_case *drawn, const double *values, fc_draw_fn result_of, void *context) {
    const fc_inputs *inputs = drawn->inputs;
    bool has_counts = false;
    for (size_t r = 0; r < inputs->range_count; r++) {
        fc_scenario_put(&drawn->scenario, inputs->ranges[r].key, (fc_value){.number = values[r]});
        has_counts = has_counts || is_count(&inputs->ranges[r]);
    }
    const double result = result_of(drawn, context);
    if (!fc_is_absent(result) || !has_counts) {
        return result;
    }
    for (size_t r = 0; r < inputs->range_count; r++) {
        const fc_input_range *range = &inputs->ranges[r];
        if (is_count(range)) {
            fc_scenario_put(&drawn->scenario, range->key,
                            (fc_value){.number = roundest_near(range, values[r])});
        }
    }
    return result_of(drawn, context);
}

void fc_draws_run(fc_case *drawn, size_t count, fc_draw_fn result_of, void *context,
                  double *results) {
    const fc_inputs *inputs = drawn->inputs;
    const uint64_t seed = (uint64_t)drawn->scenario.uncertainty.seed;
    unsigned short random[3] = {0, (unsigned short)seed, (unsigned short)(seed >> 16)};
    double values[FC_MAX_DRAWS][FC_MAX_RANGES] = {{0}};
    for (size_t r = 0; r < inputs->range_count; r++) {
        uint16_t order[FC_MAX_DRAWS];
        shuffle(random, count, order);
        for (size_t i = 0; i < count; i++) {
            values[i][r] = value_at(&inputs->ranges[r], fc_stratum_middle(order[i], count));
        }
    }
    /* Counts repeat, and a result may take a whole search. */
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        while (!fc_same_bytes(values[same], values[i], inputs->range_count * sizeof(double))) {
            same++;
        }
        results[i] = same < i ? results[same] : result_at(drawn, values[i], result_of, context);
    }
}
