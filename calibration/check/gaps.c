/* What a pass leaves untested: each large fault is put into the model of every run, and is a gap if
 * all of them would have passed with it. */
#include "calibration/check/cluster.h"
#include "calibration/check/faults.h"
#include "calibration/check/runs.h"
#include "core/unit.h"

typedef struct {
    const char *what;
    bool (*apply)(fc_damage *done, int form, double level);
    int form;
    double level;
    fc_run_role shown_by;
} trial;

enum { SCALE_UP, NETWORK, ONE_NIC, SPINE, SHARP, TRIALS };

static const trial trials[TRIALS] = {
    [SCALE_UP] = {"The scale-up fabric went untested: it would pass at half its rate.",
                  fc_halve_scale_up, .shown_by = FC_ON_EACH_DOMAIN},
    [NETWORK] = {"The network went untested: it would pass at half its rate.", fc_halve_network,
                 .shown_by = FC_ON_EACH_PAIR},
    [ONE_NIC] = {"Single NICs went untested: a node that lacks one would pass.", fc_lose_nics,
                 .shown_by = FC_ON_EACH_PAIR},
    [SPINE] = {"The spine went untested: it would pass with a quarter of its uplinks.",
               fc_thin_spine, .level = 1, .shown_by = FC_EXCHANGE_ON_ALL},
    [SHARP] = {"SHARP went untested: the runs would pass without it.", fc_stop_sharp,
               .shown_by = FC_REDUCE_ON_ALL},
};

static bool would_fail(const fc_damage *healthy, const trial *tried) {
    fc_damage done = *healthy;
    if (!tried->apply(&done, tried->form, tried->level)) {
        return false;
    }
    for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
        const fc_band_verdict *verdict = &healthy->sweep->bands[band];
        if (verdict->rows > 0 && fc_point_time_s(&done.input, &verdict->median, done.stretch,
                                                 FC_ALGORITHM_AUTO) > verdict->median.limit_s) {
            return true;
        }
    }
    return false;
}

/* The scenario's cluster, or the largest run's if that is larger. */
static fc_status load_whole(const fc_sweep *largest, fc_case *whole, bool *is_sized,
                            fc_error *error) {
    FC_TRY(fc_case_load(whole, NULL, 0, error));
    const int64_t ordered = whole->system.gpus;
    *is_sized = whole->scenario.hardware.gpus != FC_AUTO || whole->system.domains > 1;
    if (largest != NULL) {
        FC_TRY(fc_sweep_load(largest, whole, error));
    }
    if (*is_sized && ordered > whole->allocation.gpus) {
        whole->scenario.hardware.gpus = ordered;
        whole->scenario.job.gpus = FC_AUTO;
    }
    return fc_case_refresh(whole, error);
}

static void add_gap(fc_gaps *gaps, const fc_case *whole, const char *what, fc_run_role role,
                    fc_arena *arena) {
    const fc_acceptance_run run = fc_acceptance_run_of(whole, role);
    gaps->at[gaps->count++] = (fc_gap){
        what, run.gpus > 0 ? fc_arena_format(arena, "%s  # %s", run.command, run.where) : NULL};
}

/* What the runs that passed have covered. */
typedef struct {
    bool shows[TRIALS];
    bool has_latency, crosses_network;
    const fc_sweep *largest; /* of the collectives */
} coverage;

static fc_status cover(const fc_sweep *sweep, const fc_inputs *inputs, coverage *covered,
                       fc_error *error) {
    fc_damage healthy = {.input.inputs = inputs, .stretch = 1, .sweep = sweep};
    FC_TRY(fc_sweep_load(sweep, &healthy.input, error));
    const bool loads_network = would_fail(&healthy, &trials[NETWORK]);
    for (size_t t = 0; t < TRIALS; t++) {
        covered->shows[t] = covered->shows[t] ||
                            ((t != ONE_NIC || loads_network) && would_fail(&healthy, &trials[t]));
    }
    covered->has_latency |= sweep->bands[FC_SIZES_SMALL].rows > 0;
    covered->crosses_network |= sweep->crosses_network;
    if (!fc_sweep_is_link_test(sweep) &&
        (covered->largest == NULL || sweep->gpus > covered->largest->gpus)) {
        covered->largest = sweep;
    }
    return FC_OK;
}

fc_status fc_cluster_find_gaps(fc_cluster *cluster, const fc_inputs *inputs, fc_arena *arena,
                               fc_error *error) {
    coverage covered = {0};
    for (size_t i = 0; i < cluster->sweep_count; i++) {
        if (fc_sweep_passes(cluster->sweeps[i])) {
            FC_TRY(cover(cluster->sweeps[i], inputs, &covered, error));
        }
    }
    fc_case whole = {.inputs = inputs};
    bool is_sized = false;
    FC_TRY(load_whole(covered.largest, &whole, &is_sized, error));
    const bool has_network = whole.allocation.domains > 1;
    const bool has[TRIALS] = {
        [SCALE_UP] = whole.system.scale_up_domain > 1,
        [NETWORK] = has_network,
        [ONE_NIC] = has_network && whole.system.nics_per_node > 1 && covered.shows[NETWORK],
        [SPINE] = fc_case_has_spine(&whole),
        [SHARP] =
            has_network && fc_reduction_is_enabled(&whole.scenario.hardware.network.reduction)};
    fc_gaps *gaps = &cluster->gaps;
    for (size_t t = 0; t < TRIALS; t++) {
        if (has[t] && !covered.shows[t]) {
            add_gap(gaps, &whole, trials[t].what, trials[t].shown_by, arena);
        }
    }
    if (!covered.has_latency) {
        add_gap(gaps, &whole, "Latency went untested: no size under 256 KiB was judged.",
                has_network ? FC_REDUCE_ON_ALL : FC_ON_EACH_DOMAIN, arena);
    }
    const int64_t reached = covered.largest != NULL ? covered.largest->gpus : 2;
    if (is_sized && reached < whole.allocation.gpus) {
        add_gap(gaps, &whole,
                fc_arena_format(arena,
                                "The whole went untested: the largest run had %s of %s GPUs.",
                                fc_show((double)reached, FC_UNIT_COUNT).text,
                                fc_show((double)whole.allocation.gpus, FC_UNIT_COUNT).text),
                has_network ? FC_REDUCE_ON_ALL : FC_ON_EACH_DOMAIN, arena);
    } else if (!is_sized && !has[SPINE]) {
        gaps->at[gaps->count++].what =
            covered.crosses_network
                ? "A spine, if there is one, went untested: set cluster.gpus to the cluster's size."
                : "The network, if there is one, went untested: set cluster.gpus to the cluster's "
                  "size.";
    }
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}
