/* The likely cause of a cluster's shortfall. What its logs state is taken as read. Each other fault
 * is then put into the model of every run, those that passed too, and the one whose forecasts lie
 * nearest to all the curves is named. */
#include <math.h>
#include <stdlib.h>

#include "calibration/check/cluster.h"
#include "calibration/check/faults.h"

/* Misfits are in tolerances, summed over a sweep's bands. */
static const double TIE = 0.2;
static const double TIE_SHARE = 0.2; /* of the best misfit, by which a poor fit widens a tie */
static const double NOISE = 0.3;     /* a distance well under this hardly counts */
static const double FALLBACK_RARITY = 0.1; /* of a library's second choice of algorithm */

/* So many runs of each verdict, and sizes of each band, stand for all. */
enum { MOST_WITNESSES = 12, BAND_SAMPLES = 3 };
enum { HALVINGS = 4 }; /* of the step between two levels of a fault */

typedef struct {
    double misfit;
    double distance;     /* of the worst band's median; positive if that was slower than forecast */
    double top_distance; /* of that band's largest size */
    double floor_distance; /* of the smallest size, if that is a small one */
} fit;

typedef struct {
    fc_damage logged; /* with the faults that its log states */
    const fc_check_point *samples[FC_SIZE_BANDS][BAND_SAMPLES]; /* median, smallest, largest */
    bool is_slow;
    fc_size_band worst; /* the band of the largest sizes that failed */
    fit healthy;
} witness;

static double distance_at(const fc_check_point *point, double time_s) {
    return time_s > 0 ? log(point->row->measured_s / time_s) /
                            -log1p(-fc_band_rules[point->band].tolerance)
                      : INFINITY;
}

/* A pseudo-Huber loss: the model's own small errors favour no fault, and a stray size only so much.
 */
static double loss(double distance) {
    return hypot(distance, NOISE) - NOISE;
}

static fit fit_point(fc_damage *done, const fc_check_point *point) {
    const double own =
        distance_at(point, fc_point_time_s(&done->input, point, done->stretch, FC_ALGORITHM_AUTO));
    if (point->fallback == FC_ALGORITHM_AUTO || own < 0) {
        return (fit){.misfit = loss(own), .distance = own};
    }
    const double other =
        distance_at(point, fc_point_time_s(&done->input, point, done->stretch, point->fallback));
    return loss(other) + FALLBACK_RARITY < loss(own)
               ? (fit){.misfit = loss(other) + FALLBACK_RARITY, .distance = other}
               : (fit){.misfit = loss(own), .distance = own};
}

static fit fit_witness(const witness *seen, fc_damage *done) {
    fit whole = {0};
    for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
        for (size_t i = 0; i < BAND_SAMPLES && seen->samples[band][i] != NULL; i++) {
            const fit sample = fit_point(done, seen->samples[band][i]);
            whole.misfit += sample.misfit / BAND_SAMPLES;
            whole.distance = band == seen->worst && i == 0 ? sample.distance : whole.distance;
            whole.top_distance =
                band == seen->worst && i == 2 ? sample.distance : whole.top_distance;
            whole.floor_distance =
                band == FC_SIZES_SMALL && i == 1 ? sample.distance : whole.floor_distance;
        }
    }
    return whole;
}

static void take_samples(const fc_sweep *sweep, witness *seen) {
    for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
        const fc_band_verdict *verdict = &sweep->bands[band];
        const fc_band_points points = fc_points_in(sweep->points, sweep->point_count, band);
        for (const fc_check_point *at = points.first; at < points.first + points.count; at++) {
            const fc_check_point **samples = seen->samples[band];
            samples[0] = &verdict->median;
            samples[1] = at->size_bytes == verdict->from_bytes ? at : samples[1];
            samples[2] = at->size_bytes == verdict->to_bytes ? at : samples[2];
        }
        seen->worst = verdict->is_slow ? band : seen->worst;
    }
}

/* Notes what the log states. False if that leaves nothing to explain. */
static bool hear(fc_sweep *sweep, const fc_inputs *inputs, const fc_slow_fabrics *slow,
                 witness *seen) {
    *seen = (witness){.logged = {{.inputs = inputs}, 1, sweep, slow}, .is_slow = sweep->is_slow};
    fc_causes stated = {0};
    const bool is_open = fc_sweep_load(sweep, &seen->logged.input, NULL) == FC_OK &&
                         fc_damage_as_logged(&seen->logged, &stated);
    take_samples(sweep, seen);
    fc_damage done = seen->logged;
    const fit healthy = is_open ? fit_witness(seen, &done) : (fit){0};
    seen->healthy = healthy;
    if (!sweep->is_slow) {
        return is_open;
    }
    sweep->stated = stated;
    sweep->shares_causes = stated.count == 0 || (is_open && healthy.distance > 1);
    return is_open && sweep->shares_causes;
}

/* A fault explains a run if it brings the worst band's median or largest size within its tolerance,
 * and at least halfway to the measurement. It must explain half of the slow runs, and fit all
 * better than health does. One that would have slowed the smallest messages, which were not slow,
 * is ruled out. */
static double misfit_of(const fc_fault *fault, int form, double level, const witness *seen,
                        size_t count) {
    double healthy = 0;
    for (size_t i = 0; i < count; i++) {
        healthy += seen[i].healthy.misfit;
    }
    double gain = 0;
    double slow = 0;
    double explained = 0;
    for (size_t i = 0; i < count; i++) {
        if (!seen[i].is_slow && 2 * explained < slow) {
            break;
        }
        slow += seen[i].is_slow;
        fc_damage done = seen[i].logged;
        if (fault->apply(&done, form, level)) {
            const fit damaged = fit_witness(&seen[i], &done);
            if (damaged.floor_distance < fc_min(0, seen[i].healthy.floor_distance) - 1) {
                return INFINITY;
            }
            gain += seen[i].healthy.misfit - damaged.misfit;
            explained +=
                seen[i].is_slow && fc_min(fabs(damaged.distance), fabs(damaged.top_distance)) <=
                                       fc_min(1, seen[i].healthy.distance / 2);
        }
    }
    return 2 * explained >= slow && gain > 0 ? fault->rarity + (healthy - gain) / slow : INFINITY;
}

static double least_misfit(const fc_fault *fault, int form, const witness *seen, size_t count) {
    double least = INFINITY;
    double best = 0;
    for (int level = 0; level < fault->levels; level++) {
        const double misfit = misfit_of(fault, form, level, seen, count);
        best = misfit < least ? level : best;
        least = fc_min(least, misfit);
    }
    for (int halving = 1; halving <= HALVINGS && fault->has_any_size && isfinite(least);
         halving++) {
        const double centre = best;
        for (int side = -1; side <= 1; side += 2) {
            const double level = fc_max(0, centre + ldexp(side, -halving));
            const double misfit = misfit_of(fault, form, level, seen, count);
            best = misfit < least ? level : best;
            least = fc_min(least, misfit);
        }
    }
    return least;
}

/* The slow witnesses come first. */
static fc_causes infer(const witness *seen, size_t count) {
    double misfits[FC_CAUSE_IDS];
    for (size_t id = 0; id < FC_CAUSE_IDS; id++) {
        misfits[id] = INFINITY;
    }
    const fc_fault *fault = NULL;
    for (size_t f = 0; (fault = fc_fault_at(f)) != NULL; f++) {
        for (int form = 0; form < fault->forms; form++) {
            misfits[fault->cause] =
                fc_min(misfits[fault->cause], least_misfit(fault, form, seen, count));
        }
    }
    fc_causes causes = {0};
    for (double limit = INFINITY; causes.count < FC_MAX_CAUSES;) {
        fc_cause_id best = 0;
        for (fc_cause_id id = 0; id < FC_UNKNOWN_FAULT; id++) {
            best = misfits[id] < misfits[best] ? id : best;
        }
        if (misfits[best] >= limit) {
            break;
        }
        fc_causes_add(&causes, best);
        limit = fc_min(limit, misfits[best] + TIE + TIE_SHARE * fc_max(0, misfits[best]));
        misfits[best] = INFINITY;
    }
    if (causes.count == 0) {
        fc_causes_add(&causes, FC_UNKNOWN_FAULT);
    }
    return causes;
}

/* A run that passed speaks only if it met the same fault: not if the fault is in other nodes, or if
 * its very like failed. */
static bool speaks(const fc_cluster *cluster, const fc_sweep *passed, const witness *seen,
                   size_t count) {
    bool is_new = cluster->suspect_count == 0 || passed->has_slow_node;
    for (size_t i = 0; i < count && is_new; i++) {
        is_new = fc_sweep_compare_kind(seen[i].logged.sweep, passed) != 0;
    }
    return is_new;
}

fc_status fc_cluster_diagnose(fc_cluster *cluster, const fc_inputs *inputs, fc_error *error) {
    fc_slow_fabrics fabrics;
    FC_TRY(fc_slow_fabrics_make(&fabrics, error));
    witness *seen = calloc(2 * MOST_WITNESSES + 1, sizeof *seen);
    if (seen == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const size_t stride = (cluster->failed + MOST_WITNESSES - 1) / MOST_WITNESSES;
    size_t count = 0;
    for (size_t i = 0, open = 0; i < cluster->sweep_count; i++) {
        fc_sweep *sweep = cluster->sweeps[i];
        if (fc_sweep_broke(sweep)) {
            sweep->stated = (fc_causes){{fc_cause_of_outcome(sweep->notes->outcome)}, 1};
        } else if (sweep->is_slow && hear(sweep, inputs, &fabrics, &seen[count])) {
            count += open++ % stride == 0;
        }
    }
    const size_t slow = count;
    for (size_t i = 0; i < cluster->sweep_count && slow > 0 && count < slow + MOST_WITNESSES; i++) {
        fc_sweep *sweep = cluster->sweeps[i];
        count += fc_sweep_passes(sweep) && speaks(cluster, sweep, seen, count) &&
                 hear(sweep, inputs, &fabrics, &seen[count]);
    }
    if (slow > 0) {
        cluster->inferred = infer(seen, count);
    }
    free(seen);
    return FC_OK;
}
