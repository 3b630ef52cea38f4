/* A cluster's rows miss together, so a thousand rows from one publisher say little more of the next
 * cluster than ten do. Each band's width is therefore a quantile of the left-out errors in which
 * half of the weight is shared equally among the publishers, and only half among the rows. */
#include "calibration/refit/error_model.h"

#include <math.h>
#include <stdlib.h>

/* The model is never taken to be better than run-to-run noise. */
#define NARROWEST 0.02
#define WIDEST 3.0

/* A publisher with fewer rows than this in a band counts as that much less of one. */
#define FULL_PUBLISHER_ROWS 4.0
/* A lean counts for half when it rests on this many publishers. */
#define DOUBTING_PUBLISHERS 3.0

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

/* Makes the band's weights sum to 1, and returns how many publishers it has. */
static double weigh(evidence *seen, size_t band, size_t left_out) {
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
        publishers += fc_min(rows[p] / FULL_PUBLISHER_ROWS, 1);
    }
    for (size_t i = 0; i < seen->counts[band]; i++) {
        const double own_rows = rows[witnesses[i].publisher];
        const double of_publisher = 1 / (publishers * fc_max(own_rows, FULL_PUBLISHER_ROWS));
        witnesses[i].weight =
            own_rows > 0 ? witnesses[i].share * (1 / all_rows + of_publisher) / 2 : 0;
    }
    return publishers;
}

typedef enum { FAST_END = 1, SLOW_END = 2, BOTH_ENDS = FAST_END | SLOW_END } range_ends;

/* The weight of the rows that lie beyond these ends of their range. */
static double share_missed(const evidence *seen, size_t band, const fc_uncertainty_spec *spec,
                           range_ends ends) {
    double missed = 0;
    for (size_t i = 0; i < seen->counts[band]; i++) {
        const witness *row = &seen->witnesses[band][i];
        const fc_range range = fc_range_of(&row->prediction->exposure, spec);
        const bool is_missed = ((ends & FAST_END) != 0 && row->overrun < -range.fast) ||
                               ((ends & SLOW_END) != 0 && row->overrun > range.slow);
        missed += is_missed ? row->weight : 0;
    }
    return missed;
}

/* The least width that misses no more than `share`. That is a step function of the width, so the
 * search is by halving. */
static double width_for(const evidence *seen, size_t band, fc_uncertainty_spec spec,
                        range_ends ends, double share) {
    double low = NARROWEST;
    double high = WIDEST;
    for (int i = 0; i < HALVINGS; i++) {
        spec.band_width[band] = sqrt(low * high);
        *(share_missed(seen, band, &spec, ends) > share ? &low : &high) = spec.band_width[band];
    }
    return high;
}

/* A cluster can be far slower than a healthy one, and hardly faster, so a range may lean to the
 * slow side but not to the fast one. A tail of few publishers is only partly believed. */
static void settle_band(const evidence *seen, size_t band, double publishers,
                        fc_uncertainty_spec *spec) {
    const double tail = (1 - FC_RANGE_COVERAGE) / 2;
    spec->slow_share[band] = 0.5;
    const double fast = width_for(seen, band, *spec, FAST_END, tail);
    const double slow = width_for(seen, band, *spec, SLOW_END, tail);
    const double belief = publishers / (publishers + DOUBTING_PUBLISHERS);
    spec->slow_share[band] += belief * fc_max(slow / (fast + slow) - 0.5, 0);
    const fc_forecast_kind kind = seen->witnesses[band]->prediction->setup.kind;
    spec->band_width[band] = width_for(seen, band, *spec, BOTH_ENDS,
                                       1 - fc_forecast_descriptor_of(kind)->aimed_coverage);
}

/* The publisher `left_out` takes no part. A band without rows keeps the parameter table's width. */
static void fit_widths(evidence *seen, size_t left_out, fc_scenario *scenario) {
    const fc_preset *defaults = &fc_builtin_catalog()->presets[0];
    for (size_t i = 0; i < defaults->value_count; i++) {
        fc_field_store(fc_key_field(defaults->values[i].key), scenario, defaults->values[i].value);
    }
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t band = 0; band < FC_ERROR_BANDS; band++) {
            const double publishers = weigh(seen, band, left_out);
            if (publishers > 0) {
                settle_band(seen, band, publishers, &scenario->uncertainty);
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
                predictions[i].range = fc_range_of(&predictions[i].exposure, &scenario.uncertainty);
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
    const fc_uncertainty_spec *spec = &scenario.uncertainty;
    for (size_t band = 0; band < FC_ERROR_BANDS; band++) {
        const double *const learnt[] = {&spec->band_width[band], &spec->slow_share[band]};
        for (size_t i = 0; status == FC_OK && seen.counts[band] > 0 && i < FC_COUNT_OF(learnt);
             i++) {
            const fc_constant constant = {.key = fc_scenario_key_of(&scenario, learnt[i]),
                                          .value = *learnt[i]};
            status = fc_inputs_add_constant(constants, constant, error);
        }
    }
    fc_arena_free(&seen.arena);
    return status;
}
