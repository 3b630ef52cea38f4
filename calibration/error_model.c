#include "calibration/error_model.h"

#include <math.h>

/* The model is never taken to be better than run-to-run noise. */
#define NARROWEST 0.02
#define WIDEST 3.0

/* Neighbouring bands share the rows between them, so the widths are settled in several passes. */
enum { PASSES = 4, HALVINGS = 12 };

bool fc_prediction_is_within(const fc_prediction *prediction, double width) {
    return fabs(fc_prediction_log_error(prediction)) <= width;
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

/* Raises the constant with this key and scope to `reach.value`, adding it if it is new. */
static fc_status extend_reach(fc_inputs *constants, fc_constant reach, fc_error *error) {
    for (size_t i = 0; i < constants->constant_count; i++) {
        fc_constant *known = &constants->constants[i];
        if (fc_key_equal(known->key, reach.key) && known->scope == reach.scope) {
            known->value = fc_max(known->value, reach.value);
            return FC_OK;
        }
    }
    return fc_inputs_add_constant(constants, reach, error);
}

static fc_constant reach_of(const fc_trial *setup, const fc_scenario *layout) {
    const fc_uncertainty_spec *spec = &layout->uncertainty;
    const fc_hardware_spec *hardware = &layout->hardware;
    const int64_t *member = &spec->domain_gpus;
    const fc_preset_id *selector = &hardware->scale_up.link.preset;
    fc_preset_id preset = setup->scale_up_link;
    if (setup->kind == FC_FORECAST_TRAINING) {
        member = &spec->training_gpus;
        selector = &hardware->gpu.preset;
        preset = setup->gpu;
    } else if (setup->network_link != 0) {
        member = &spec->collective_gpus;
        selector = &hardware->network.link.preset;
        preset = setup->network_link;
    }
    return (fc_constant){.key = fc_scenario_key_of(layout, member),
                         .selector = fc_scenario_key_of(layout, selector),
                         .scope = family_of(preset),
                         .value = setup->gpus};
}

fc_status fc_error_model_constants(const fc_prediction *predictions, size_t count,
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
    for (size_t i = 0; i < count; i++) {
        if (predictions[i].width > 0) {
            FC_TRY(extend_reach(constants, reach_of(&predictions[i].setup, &scenario), error));
        }
    }
    return FC_OK;
}
