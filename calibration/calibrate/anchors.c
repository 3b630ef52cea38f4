/* A fit must change only what its data speak about, yet one constant often serves every size:
 * slower middle sizes would be explained by a slower wire. So each sweep gains anchors at the sizes
 * that it did not reach, which ask for the time that was forecast before. */
#include <math.h>

#include "calibration/calibrate/steps.h"

/* Each end of a sweep is anchored at this many sizes, this factor apart. */
enum { SIZES = 3, SIZE_FACTOR = 4, MOST_SWEEPS = 24, MOST_SETTINGS = 64 };

/* An anchor counts as one measurement with this error. */
#define ANCHOR_NOISE 0.02

static bool same_work(const fc_trial *left, const fc_trial *right) {
    return left->kind == right->kind && fc_trial_same_hardware(left, right) &&
           (left->network_link == 0) == (right->network_link == 0);
}

static bool starts_a_sweep(const fc_calibration *self, size_t row) {
    const fc_trial *setup = &self->before[row].setup;
    for (size_t i = row; i-- > 0;) {
        const fc_trial *earlier = &self->before[i].setup;
        if (earlier->gpus == setup->gpus && fc_trial_same_setup(earlier, setup)) {
            return false;
        }
    }
    return true;
}

static fc_status add_anchor(fc_calibration *self, const fc_measurement *row, double size_bytes,
                            fc_error *error) {
    fc_case input = {.inputs = &self->inputs};
    fc_setting settings[MOST_SETTINGS];
    if (row->setting_count >= MOST_SETTINGS || size_bytes < 1) {
        return FC_OK;
    }
    memcpy(settings, row->settings, row->setting_count * sizeof *settings);
    settings[row->setting_count] = (fc_setting){
        .key = fc_scenario_key_of(&input.scenario, &input.scenario.collective.size_bytes),
        .value = {.number = round(size_bytes)}};
    fc_measurement anchor = {
        .kind = row->kind, .settings = settings, .setting_count = row->setting_count + 1};
    fc_reading reading;
    if (fc_measurement_predict(&anchor, &input, &reading, NULL) != FC_OK) {
        return FC_OK;
    }
    anchor.measured_s = reading.time_s;
    return fc_measurements_add(&self->anchors, &anchor, error);
}

/* Any operation on the same fabrics speaks for a size, since they share wires and hops. */
static fc_status anchor_sweep(fc_calibration *self, const fc_prediction *first, fc_error *error) {
    fc_scenario scenario;
    FC_TRY(fc_resolve(&self->inputs, first->row->settings, first->row->setting_count, &scenario,
                      error));
    const fc_uncertainty_spec *spec = &scenario.uncertainty;
    double smallest_bytes = first->setup.largest_bytes;
    double largest_bytes = smallest_bytes;
    for (size_t i = 0; i < self->row_count; i++) {
        const fc_trial *setup = &self->before[i].setup;
        if (setup->largest_bytes > 0 && same_work(setup, &first->setup)) {
            smallest_bytes = fc_min(smallest_bytes, setup->largest_bytes);
            largest_bytes = fc_max(largest_bytes, setup->largest_bytes);
        }
    }
    const double reach = spec->trial_size_reach;
    const double larger_ratio = fc_max(SIZE_FACTOR, sqrt(spec->large_bytes / largest_bytes));
    const double smaller_ratio = fc_max(SIZE_FACTOR, sqrt(smallest_bytes / spec->small_bytes));
    for (int i = 0; i < SIZES; i++) {
        if (largest_bytes * reach < spec->large_bytes) {
            const double size_bytes = largest_bytes * SIZE_FACTOR * pow(larger_ratio, i);
            FC_TRY(add_anchor(self, first->row, size_bytes, error));
        }
        if (smallest_bytes > spec->small_bytes) {
            const double size_bytes = smallest_bytes / SIZE_FACTOR / pow(smaller_ratio, i);
            FC_TRY(add_anchor(self, first->row, size_bytes, error));
        }
    }
    return FC_OK;
}

fc_status fc_calibration_anchor(fc_calibration *self, fc_error *error) {
    size_t sweeps = 0;
    for (size_t i = 0; !self->keys_are_named && i < self->row_count && sweeps < MOST_SWEEPS; i++) {
        const fc_prediction *row = &self->before[i];
        if (row->has_range && row->setup.largest_bytes > 0 && starts_a_sweep(self, i)) {
            FC_TRY(anchor_sweep(self, row, error));
            sweeps++;
        }
    }
    return FC_OK;
}

fc_weighted_row *fc_calibration_sample(fc_calibration *self, size_t most, size_t *count) {
    const size_t measured = self->row_count < most ? self->row_count : most;
    *count = measured + self->anchors.count;
    fc_weighted_row *kept = fc_arena_alloc(&self->arena, *count, sizeof *kept);
    if (kept == NULL) {
        return NULL;
    }
    const double stride = (double)self->row_count / (double)measured;
    /* One row from each stride, at a place that wanders, so as not to fall in step with a sweep. */
    const double golden_ratio = 0.6180339887498949;
    for (size_t i = 0; i < measured; i++) {
        const double wander = fmod(golden_ratio * (double)i, 1);
        kept[i] = self->rows[(size_t)(((double)i + wander) * stride)];
        kept[i].weight *= stride;
    }
    for (size_t i = 0; i < self->anchors.count; i++) {
        kept[measured + i] = (fc_weighted_row){&self->anchors.rows[i], 1, ANCHOR_NOISE};
    }
    return kept;
}
