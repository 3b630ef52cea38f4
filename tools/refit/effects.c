#include "tools/refit/effects.h"

#include <math.h>

#include "scenario/name_list.h"
#include "scenario/value.h"

/* Runs of one healthy cluster repeat to about this share. */
#define NOISE 0.02

/* The work's sizes are counted, not fitted, so this factor beyond them is the same ground. */
#define COUNT_SLACK 1.5F

/* A choice was measured if auto stood for it in this share of the runs. A detail of a model that
 * the tables do not state is covered if it would show in no more than this share. */
#define USUAL_SHARE 0.2

/* A limit may hide behind another, so a larger value must be harmless for this many
 * further doublings. */
enum { MARGIN = 3 };

enum { SAMPLED_RUNS = 200, SLACK_DOUBLINGS = 4, GRID_STEPS = 4 };

typedef struct {
    fc_key key;
    const refit_run *runs;
    size_t count;
} experiment;

/* A value, or a factor on each run's own. */
typedef struct {
    double number;
    bool is_factor;
} change;

/* An odd stride does not fall in step with a sweep or with a run's figures. */
static size_t stride_of(const experiment *self) {
    return (self->count + SAMPLED_RUNS - 1) / SAMPLED_RUNS | 1;
}

/* The share by which a run's prediction moves; infinite if it then has none. */
static double shift_of(fc_key key, const refit_run *run, change tried, fc_case *input) {
    const fc_parameter *parameter = fc_key_parameter(key);
    const double held = fc_scenario_get(&run->scenario, key).number;
    if (tried.is_factor && held <= 0) {
        return 0;
    }
    const double number = tried.is_factor
                              ? fc_clamp(held * tried.number, parameter->min, parameter->max)
                              : tried.number;
    const bool is_real = parameter->field.type == FC_TYPE_REAL;
    input->scenario = run->scenario;
    fc_scenario_put(&input->scenario, key, (fc_value){.number = is_real ? number : ceil(number)});
    fc_reading reading;
    return fc_measurement_evaluate(run->row, input, &reading, NULL) == FC_OK
               ? fabs(reading.time_s / run->time_s - 1)
               : INFINITY;
}

static const fc_inputs shipped;

/* Whether it moves any prediction by more than `share`. */
static bool moves(const experiment *self, change tried, double share) {
    fc_case input = {.inputs = &shipped};
    for (size_t i = 0; i < self->count; i += stride_of(self)) {
        if (shift_of(self->key, &self->runs[i], tried, &input) > share) {
            return true;
        }
    }
    return false;
}

/* The values of a choice or a flag that keep at least `least` of the runs within `share`. */
static uint32_t values_within(const experiment *self, double share, double least) {
    const fc_parameter *parameter = fc_key_parameter(self->key);
    fc_case input = {.inputs = &shipped};
    uint32_t words = 0;
    for (size_t choice = 0; fc_value_option(parameter, choice) != NULL; choice++) {
        const change value = {(double)choice, false};
        double tried = 0;
        double same = 0;
        for (size_t i = 0; i < self->count; i += stride_of(self)) {
            same += shift_of(self->key, &self->runs[i], value, &input) <= share;
            tried++;
        }
        if (same >= least * tried) {
            words |= fc_value_word_bit(parameter->field, (fc_value){.number = value.number});
        }
    }
    return words;
}

static bool has_effect(const experiment *self, const fc_parameter *parameter) {
    if (!fc_parameter_is_numeric(parameter)) {
        for (size_t i = 0; fc_value_option(parameter, i) != NULL; i++) {
            if (moves(self, (change){(double)i, false}, 0)) {
                return true;
            }
        }
        return false;
    }
    const double least = parameter->min > 0 ? parameter->min : fc_min(1, parameter->max / 1000);
    for (int step = 0; step <= GRID_STEPS; step++) {
        const double value = least * pow(parameter->max / least, (double)step / GRID_STEPS);
        if (moves(self, (change){fc_min(value, parameter->max), false}, 0)) {
            return true;
        }
    }
    return false;
}

/* The last `margin` doublings that pass are not granted. */
static float slack_towards(const experiment *self, double direction, int margin) {
    int doublings = 0;
    while (doublings < SLACK_DOUBLINGS + margin &&
           !moves(self, (change){exp2(direction * (doublings + 1)), true}, NOISE)) {
        doublings++;
    }
    return (float)exp2(fc_max(doublings - margin, 0));
}

/* A preset or a file outside the fabrics acts through the values that it supplies, a link and a GPU
 * are judged by their family, and the number of GPUs by the reaches. */
static bool is_judged_elsewhere(fc_key key, const fc_scenario *scenario) {
    const fc_parameter *parameter = fc_key_parameter(key);
    const void *member = (const char *)scenario + fc_key_field(key).offset;
    return parameter->is_label || parameter->field.type == FC_TYPE_PRESET ||
           (parameter->is_path && !fc_key_is_hardware(key) && !fc_key_places_job(key)) ||
           member == &scenario->hardware.gpus || member == &scenario->job.gpus;
}

refit_effect refit_effect_of(fc_key key, const refit_run *runs, size_t count) {
    const fc_parameter *parameter = fc_key_parameter(key);
    const fc_forecast_kind kind = fc_measured_descriptor_of(runs->row->kind)->forecast;
    const experiment self = {key, runs, count};
    refit_effect effect = {.slack = {1, 1}};
    if (is_judged_elsewhere(key, &runs->scenario) ||
        fc_list_has(fc_forecast_descriptor_of(kind)->unjudged, fc_key_full_name(key).text)) {
        effect.is_inert = true;
    } else if (parameter->field.type != FC_TYPE_TEXT && parameter->field.type != FC_TYPE_DIMS) {
        effect.is_inert = !has_effect(&self, parameter);
    }
    const bool is_models = strcmp(fc_key_section(key), "model") == 0;
    if (parameter->field.type == FC_TYPE_COUNT && !fc_key_is_hardware(key) &&
        !fc_key_places_job(key)) {
        effect.slack = (fc_slack){COUNT_SLACK, COUNT_SLACK};
    }
    if (!effect.is_inert && parameter->field.type == FC_TYPE_REAL && fc_key_is_hardware(key)) {
        effect.slack = (fc_slack){slack_towards(&self, -1, 0), slack_towards(&self, 1, MARGIN)};
    }
    const bool has_auto = parameter->choices != NULL && strcmp(parameter->choices[0], "auto") == 0;
    if (!effect.is_inert && has_auto && !fc_key_places_job(key) && !fc_key_is_hardware(key) &&
        !fc_forecast_descriptor_of(kind)->is_all_traffic) {
        effect.usual_words = values_within(&self, 0, USUAL_SHARE);
    }
    if (parameter->field.type == FC_TYPE_FLAG && is_models) {
        effect.usual_words = values_within(&self, NOISE, 1 - USUAL_SHARE);
    }
    return effect;
}
