#include "calibration/refit/error_model.h"

#include <math.h>

/* The model is never taken to be better than run-to-run noise. */
#define NARROWEST 0.02
#define WIDEST 3.0

/* Neighbouring bands share the rows between them, so the widths are settled in several passes. */
enum { PASSES = 4, HALVINGS = 12 };

bool fc_prediction_is_within(const fc_prediction *prediction, double width) {
    const double overrun = -fc_prediction_log_error(prediction);
    return overrun >= -width && overrun <= fc_skewed(prediction->exposure, width);
}

static double share_in_band(fc_exposure exposure, size_t band) {
    if (band == exposure.band) {
        return 1 - exposure.next_share;
    }
    return band == exposure.band + 1 ? exposure.next_share : 0;
}

typedef struct {
    const fc_prediction *predictions;
    size_t count;
    const fc_groups *groups;
    size_t left_out;
} evidence;

/* The share of the band's rows that their ranges hold; negative if it has no rows. A group counts
 * by the root of its size: its rows are neither independent nor all the same. */
static double coverage(const evidence *seen, size_t band, const double *band_width) {
    double held = 0;
    double total = 0;
    for (size_t i = 0; i < seen->count; i++) {
        const fc_prediction *prediction = &seen->predictions[i];
        const size_t group = seen->groups->of_row[i];
        const double share = share_in_band(prediction->exposure, band);
        if (share > 0 && prediction->width > 0 && group != seen->left_out) {
            const double weight = share / sqrt((double)seen->groups->sizes[group]);
            const double width =
                fc_range_width(prediction->exposure, band_width, prediction->constants_width);
            held += fc_prediction_is_within(prediction, width) ? weight : 0;
            total += weight;
        }
    }
    return total > 0 ? held / total : -1;
}

/* Coverage is a step function of the width, so the search is by halving. */
static void settle_band(const evidence *seen, size_t band, double *band_width) {
    if (coverage(seen, band, band_width) < 0) {
        return;
    }
    double low = NARROWEST;
    double high = WIDEST;
    for (int i = 0; i < HALVINGS; i++) {
        band_width[band] = sqrt(low * high);
        *(coverage(seen, band, band_width) < FC_RANGE_COVERAGE ? &low : &high) = band_width[band];
    }
    band_width[band] = high;
}

/* Sets each band's width so that its ranges hold FC_RANGE_COVERAGE of its rows. The group
 * `left_out` takes no part. A band without rows keeps its width. */
static void fit_widths(const fc_prediction *predictions, size_t count, const fc_groups *groups,
                       size_t left_out, double *band_width) {
    const evidence seen = {predictions, count, groups, left_out};
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t band = 0; band < FC_ERROR_BANDS; band++) {
            settle_band(&seen, band, band_width);
        }
    }
}

/* The parameter table's own widths, which owe nothing to an earlier fit. */
static void take_unfitted_widths(fc_scenario *scenario) {
    const fc_preset *defaults = &fc_builtin_catalog()->presets[0];
    for (size_t i = 0; i < defaults->value_count; i++) {
        fc_field_store(fc_key_field(defaults->values[i].key), scenario, defaults->values[i].value);
    }
}

void fc_error_model_cross_check(fc_prediction *predictions, size_t count, const fc_groups *groups) {
    for (size_t g = 0; g < groups->count; g++) {
        fc_scenario scenario = {0};
        take_unfitted_widths(&scenario);
        double *band_width = scenario.uncertainty.band_width;
        fit_widths(predictions, count, groups, g, band_width);
        for (size_t i = 0; i < count; i++) {
            if (groups->of_row[i] == g && predictions[i].width > 0) {
                predictions[i].width = fc_range_width(predictions[i].exposure, band_width,
                                                      predictions[i].constants_width);
            }
        }
    }
}

static fc_preset_id family_of(fc_preset_id preset) {
    fc_preset_id family = preset;
    while (!fc_preset_of(family)->is_family && fc_preset_of(family)->base != 0) {
        family = fc_preset_of(family)->base;
    }
    return family;
}

/* Raises the constant with this key and scope to `reach.value`, adding it if there is none
 * from `first` on. */
static fc_status extend_reach(fc_inputs *constants, size_t first, fc_constant reach,
                              fc_error *error) {
    for (size_t i = first; i < constants->constant_count; i++) {
        fc_constant *known = &constants->constants[i];
        if (fc_key_equal(known->key, reach.key) && known->scope == reach.scope) {
            known->value = fc_max(known->value, reach.value);
            return FC_OK;
        }
    }
    return fc_inputs_add_constant(constants, reach, error);
}

fc_status fc_error_model_reach(const fc_prediction *predictions, size_t count, const char *left_out,
                               fc_inputs *constants, fc_error *error) {
    const size_t first = constants->constant_count;
    const fc_scenario layout = {0};
    const fc_uncertainty_spec *spec = &layout.uncertainty;
    const fc_hardware_spec *hardware = &layout.hardware;
    for (size_t i = 0; i < count; i++) {
        const fc_trial *setup = &predictions[i].setup;
        const bool is_collective = setup->kind == FC_FORECAST_COLLECTIVE;
        const bool crosses = setup->network_link != 0;
        const bool counts = !fc_measurement_is_from(predictions[i].row, left_out);
        const struct {
            bool applies;
            const int64_t *member;
            const fc_preset_id *selector;
            fc_preset_id preset;
        } reaches[] = {{!is_collective, &spec->training_gpus, &hardware->gpu.preset, setup->gpu},
                       {is_collective, &spec->collective_gpus, &hardware->gpu.preset, setup->gpu},
                       {is_collective && crosses, &spec->network_gpus,
                        &hardware->network.link.preset, setup->network_link},
                       {is_collective && !crosses, &spec->domain_gpus,
                        &hardware->scale_up.link.preset, setup->scale_up_link}};
        for (size_t r = 0; predictions[i].width > 0 && r < FC_COUNT_OF(reaches); r++) {
            if (reaches[r].applies) {
                const fc_constant reach = {.key = fc_scenario_key_of(&layout, reaches[r].member),
                                           .selector =
                                               fc_scenario_key_of(&layout, reaches[r].selector),
                                           .scope = family_of(reaches[r].preset),
                                           .value = counts ? setup->gpus : 0};
                FC_TRY(extend_reach(constants, first, reach, error));
            }
        }
    }
    return FC_OK;
}

fc_status fc_error_model_widths(const fc_prediction *predictions, size_t count,
                                const fc_groups *groups, fc_inputs *constants, fc_error *error) {
    fc_scenario scenario = {0};
    take_unfitted_widths(&scenario);
    double *band_width = scenario.uncertainty.band_width;
    fit_widths(predictions, count, groups, groups->count, band_width);
    for (size_t band = 0; band < FC_ERROR_BANDS; band++) {
        const fc_constant width = {.key = fc_scenario_key_of(&scenario, &band_width[band]),
                                   .value = band_width[band]};
        FC_TRY(fc_inputs_add_constant(constants, width, error));
    }
    return FC_OK;
}
