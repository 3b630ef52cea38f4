/* A cluster's rows miss together, so a thousand rows from one publisher say little more of the next
 * cluster than ten do. Each band's width is therefore a quantile of the left-out errors in which
 * half of the weight is shared equally among the publishers, and only half among the rows. */
#include "calibration/refit/error_model.h"

#include <math.h>
#include <stdlib.h>

/* The model is never taken to be better than run-to-run noise. */
#define NARROWEST 0.02
#define WIDEST 3.0

/* The models were designed with these errors in view, and a quantile of a dozen clusters flatters
 * the next one, so the widths aim at this share in order to hold FC_RANGE_COVERAGE. */
#define AIMED_COVERAGE 0.84

/* Neighbouring bands share the rows between them, so the widths are settled in several passes. */
enum { PASSES = 3, HALVINGS = 12 };

/* One row's part in one band. */
typedef struct {
    const fc_prediction *prediction;
    size_t publisher;
    double overrun; /* ln(measured / predicted) */
    double share;   /* of the row that is in the band */
    double weight;
} witness;

typedef struct {
    fc_arena arena;
    witness *witnesses[FC_ERROR_BANDS];
    size_t counts[FC_ERROR_BANDS];
    double *publisher_rows; /* workspace */
    size_t publisher_count;
} evidence;

static double share_in_band(fc_band_mix bands, size_t band) {
    return (band == bands.first ? 1 - bands.second_share : 0) +
           (band == bands.second ? bands.second_share : 0);
}

static fc_status gather(const fc_prediction *predictions, size_t count, const fc_groups *groups,
                        evidence *seen, fc_error *error) {
    *seen = (evidence){.publisher_count = groups->count};
    seen->publisher_rows = fc_arena_alloc(&seen->arena, groups->count, sizeof(double));
    for (size_t band = 0; band < FC_ERROR_BANDS; band++) {
        for (size_t i = 0; i < count && !seen->arena.exhausted; i++) {
            const fc_prediction *prediction = &predictions[i];
            const double share = share_in_band(prediction->exposure.bands, band);
            if (!prediction->has_range || !fc_prediction_counts(prediction) || share <= 0) {
                continue;
            }
            witness *grown = fc_arena_grow(&seen->arena, seen->witnesses[band], seen->counts[band],
                                           sizeof *grown);
            if (grown != NULL) {
                seen->witnesses[band] = grown;
                grown[seen->counts[band]++] = (witness){
                    prediction, groups->of_row[i], -fc_prediction_log_error(prediction), share, 0};
            }
        }
    }
    return seen->arena.exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}

/* Makes the band's weights sum to 1, and tells whether it has any rows. A publisher with less than
 * one whole row in the band counts as that much of a publisher. */
static bool weigh(evidence *seen, size_t band, size_t left_out) {
    witness *witnesses = seen->witnesses[band];
    double *rows = seen->publisher_rows;
    memset(rows, 0, seen->publisher_count * sizeof *rows);
    for (size_t i = 0; i < seen->counts[band]; i++) {
        rows[witnesses[i].publisher] += witnesses[i].publisher != left_out ? witnesses[i].share : 0;
    }
    double all_rows = 0;
    double publishers = 0;
    for (size_t p = 0; p < seen->publisher_count; p++) {
        all_rows += rows[p];
        publishers += fc_min(rows[p], 1);
    }
    for (size_t i = 0; i < seen->counts[band]; i++) {
        const double own_rows = rows[witnesses[i].publisher];
        witnesses[i].weight =
            own_rows > 0
                ? witnesses[i].share * (1 / all_rows + 1 / (publishers * fc_max(own_rows, 1))) / 2
                : 0;
    }
    return all_rows > 0;
}

static double coverage(const evidence *seen, size_t band, const double *band_width) {
    double held = 0;
    for (size_t i = 0; i < seen->counts[band]; i++) {
        const witness *row = &seen->witnesses[band][i];
        const fc_range range = fc_range_of(&row->prediction->exposure, band_width);
        held += row->overrun >= -range.fast && row->overrun <= range.slow ? row->weight : 0;
    }
    return held;
}

/* Coverage is a step function of the width, so the search is by halving. */
static void settle_band(const evidence *seen, size_t band, double *band_width) {
    double low = NARROWEST;
    double high = WIDEST;
    for (int i = 0; i < HALVINGS; i++) {
        band_width[band] = sqrt(low * high);
        *(coverage(seen, band, band_width) < AIMED_COVERAGE ? &low : &high) = band_width[band];
    }
    band_width[band] = high;
}

/* The publisher `left_out` takes no part. A band without rows keeps the parameter table's width. */
static void fit_widths(evidence *seen, size_t left_out, fc_scenario *scenario) {
    const fc_preset *defaults = &fc_builtin_catalog()->presets[0];
    for (size_t i = 0; i < defaults->value_count; i++) {
        fc_field_store(fc_key_field(defaults->values[i].key), scenario, defaults->values[i].value);
    }
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t band = 0; band < FC_ERROR_BANDS; band++) {
            if (weigh(seen, band, left_out)) {
                settle_band(seen, band, scenario->uncertainty.band_width);
            }
        }
    }
}

fc_status fc_error_model_cross_check(fc_prediction *predictions, size_t count,
                                     const fc_groups *groups, fc_error *error) {
    evidence seen;
    const fc_status status = gather(predictions, count, groups, &seen, error);
    for (size_t g = 0; status == FC_OK && g < groups->count; g++) {
        fc_scenario scenario = {0};
        fit_widths(&seen, g, &scenario);
        for (size_t i = 0; i < count; i++) {
            if (groups->of_row[i] == g && predictions[i].has_range) {
                predictions[i].range =
                    fc_range_of(&predictions[i].exposure, scenario.uncertainty.band_width);
            }
        }
    }
    fc_arena_free(&seen.arena);
    return status;
}

fc_status fc_error_model_widths(const fc_prediction *predictions, size_t count,
                                const fc_groups *groups, fc_inputs *constants, fc_error *error) {
    evidence seen;
    fc_scenario scenario = {0};
    fc_status status = gather(predictions, count, groups, &seen, error);
    if (status == FC_OK) {
        fit_widths(&seen, groups->count, &scenario);
    }
    const double *band_width = scenario.uncertainty.band_width;
    for (size_t band = 0; status == FC_OK && band < FC_ERROR_BANDS; band++) {
        const fc_constant width = {.key = fc_scenario_key_of(&scenario, &band_width[band]),
                                   .value = band_width[band]};
        status = seen.counts[band] > 0 ? fc_inputs_add_constant(constants, width, error) : FC_OK;
    }
    fc_arena_free(&seen.arena);
    return status;
}
