/* From runs on pairs or groups of nodes to the nodes at fault. */
#include <stdlib.h>

#include "calibration/check/cluster.h"

enum { FEWEST_PEERS = 2, MOST_SUSPECTS = 256 };

static int by_kind(const void *left, const void *right) {
    return fc_sweep_compare_kind(*(fc_sweep *const *)left, *(fc_sweep *const *)right);
}

static int by_value(const void *left, const void *right) {
    const double gap = *(const double *)left - *(const double *)right;
    return (gap > 0) - (gap < 0);
}

/* Measured over forecast time at the largest sizes. */
static double slowness(const fc_sweep *sweep) {
    const fc_check_point *median = &sweep->bands[FC_SIZES_LARGEST].median;
    return median->row->measured_s / median->predicted_s;
}

/* The standard is the upper quartile of the runs' speeds, since one bad node can be in half of
 * them. A library makes the same choice on like nodes, so none is allowed a slower algorithm. */
static void hold_to_peers(fc_sweep **peers, size_t count, double *scratch) {
    for (size_t i = 0; i < count; i++) {
        scratch[i] = slowness(peers[i]);
    }
    qsort(scratch, count, sizeof *scratch, by_value);
    const double standard = scratch[count / 4];
    for (size_t i = 0; i < count; i++) {
        fc_sweep *sweep = peers[i];
        const bool was_slow = sweep->is_slow;
        for (fc_check_point *at = sweep->points; at < sweep->points + sweep->point_count; at++) {
            if (at->band == FC_SIZES_LARGEST) {
                const double limit_s = at->predicted_s * fc_max(standard, 1) / (1 - at->tolerance);
                at->fallback = limit_s < at->limit_s && standard * (1 - at->tolerance) < 1
                                   ? FC_ALGORITHM_AUTO
                                   : at->fallback;
                at->limit_s = fc_min(at->limit_s, limit_s);
            }
        }
        fc_sweep_judge(sweep);
        sweep->lags_peers = sweep->is_slow && !was_slow;
    }
}

static bool same_hosts(const fc_run_notes *left, const fc_run_notes *right) {
    bool same = left->host_count == right->host_count;
    for (size_t i = 0; same && i < left->host_count; i++) {
        same = strcmp(left->hosts[i], right->hosts[i]) == 0;
    }
    return same;
}

fc_status fc_cluster_compare_peers(fc_cluster *cluster, fc_arena *arena, fc_error *error) {
    fc_sweep **runs = fc_arena_alloc(arena, cluster->sweep_count, sizeof(fc_sweep *));
    double *scratch = fc_arena_alloc(arena, cluster->sweep_count, sizeof *scratch);
    if (runs == NULL || scratch == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < cluster->sweep_count; i++) {
        fc_sweep *sweep = cluster->sweeps[i];
        if (sweep->notes->host_count > 0 && sweep->bands[FC_SIZES_LARGEST].rows > 0 &&
            !fc_sweep_broke(sweep)) {
            runs[count++] = sweep;
        }
    }
    qsort(runs, count, sizeof(fc_sweep *), by_kind);
    for (size_t start = 0, end = 0; start < count; start = end) {
        bool moves = false;
        for (; end < count && by_kind(&runs[start], &runs[end]) == 0; end++) {
            moves |= !same_hosts(runs[start]->notes, runs[end]->notes);
        }
        if (end - start >= FEWEST_PEERS && moves) {
            hold_to_peers(runs + start, end - start, scratch);
        }
    }
    return FC_OK;
}

/* One node in one run. */
typedef struct {
    const char *host;
    fc_sweep *sweep;
    size_t run;      /* the sweep's index in the cluster */
    bool is_suspect; /* the run failed, and no like run on this node passed */
} visit;

static int by_host(const void *left, const void *right) {
    const visit *a = left;
    const visit *b = right;
    const int order = strcmp(a->host, b->host);
    return order != 0 ? order : (a->run > b->run) - (a->run < b->run);
}

/* The tests that a pass vouches for, or that can vouch for a failed run: the same operation over
 * the same fabrics. Any can vouch for a run that gave no row. */
static unsigned tests_of(const fc_sweep *sweep) {
    const unsigned ops = sweep->first != NULL ? 1U << sweep->op : (1U << FC_OPS) - 1;
    const bool crosses =
        sweep->first != NULL ? sweep->crosses_network : sweep->notes->host_count > 1;
    return crosses ? ops << FC_OPS : ops;
}

static size_t host_end(const visit *visits, size_t count, size_t start) {
    size_t end = start + 1;
    while (end < count && strcmp(visits[end].host, visits[start].host) == 0) {
        end++;
    }
    return end;
}

enum { TESTS = 2 * FC_OPS };

/* Unless a like run on as many nodes passed somewhere, a failure may be the cluster's and no
 * node's. `most_passed` has the nodes of the largest pass of each test. */
static bool has_passed_like(const fc_sweep *sweep, const size_t most_passed[TESTS]) {
    bool has = false;
    for (size_t test = 0; test < TESTS; test++) {
        has |= (tests_of(sweep) >> test & 1) != 0 && most_passed[test] >= sweep->notes->host_count;
    }
    return has;
}

static void mark_suspects(visit *visits, size_t count) {
    size_t most_passed[TESTS] = {0};
    for (size_t i = 0; i < count; i++) {
        const fc_sweep *sweep = visits[i].sweep;
        size_t *most = &most_passed[__builtin_ctz(tests_of(sweep))];
        if (fc_sweep_passes(sweep) && sweep->notes->host_count > *most) {
            *most = sweep->notes->host_count;
        }
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        end = host_end(visits, count, start);
        unsigned passed = 0;
        for (size_t i = start; i < end; i++) {
            passed |= fc_sweep_passes(visits[i].sweep) ? tests_of(visits[i].sweep) : 0;
        }
        for (size_t i = start; i < end; i++) {
            const fc_sweep *sweep = visits[i].sweep;
            visits[i].is_suspect =
                fc_sweep_fails(sweep) && sweep->notes->outcome != FC_RUN_UNJOINED &&
                has_passed_like(sweep, most_passed) && (tests_of(sweep) & passed) == 0;
        }
    }
}

/* Of one host's failed runs, those that this round laid at some node's door. */
static size_t failures_in(const visit *visits, size_t start, size_t end, const size_t *round_of,
                          size_t round) {
    size_t failures = 0;
    for (size_t i = start; i < end; i++) {
        failures += visits[i].is_suspect && round_of[visits[i].run] == round;
    }
    return failures;
}

/* Greedy set cover: the node in the most failed runs that are still open, with every node that was
 * in all of those too. `round_of` is 0 for an open run. */
static bool next_suspect(visit *visits, size_t count, size_t *round_of, size_t round,
                         fc_arena *arena, fc_suspect *suspect) {
    size_t best = 0;
    *suspect = (fc_suspect){0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        end = host_end(visits, count, start);
        const size_t failures = failures_in(visits, start, end, round_of, 0);
        best = failures > suspect->failed_runs ? start : best;
        suspect->failed_runs = failures > suspect->failed_runs ? failures : suspect->failed_runs;
    }
    if (suspect->failed_runs == 0) {
        return false;
    }
    for (size_t i = best, end = host_end(visits, count, best); i < end; i++) {
        if (visits[i].is_suspect && round_of[visits[i].run] == 0) {
            round_of[visits[i].run] = round;
        }
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        end = host_end(visits, count, start);
        if (failures_in(visits, start, end, round_of, round) < suspect->failed_runs) {
            continue;
        }
        suspect->hosts = fc_arena_grow(arena, suspect->hosts, suspect->host_count, sizeof(char *));
        if (suspect->hosts == NULL) {
            return false;
        }
        suspect->hosts[suspect->host_count++] = visits[start].host;
        for (size_t i = start; i < end; i++) {
            visits[i].sweep->has_slow_node = true;
        }
    }
    return true;
}

fc_status fc_cluster_find_slow_nodes(fc_cluster *cluster, fc_arena *arena, fc_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < cluster->sweep_count; i++) {
        count += cluster->sweeps[i]->notes->host_count;
    }
    visit *visits = fc_arena_alloc(arena, count + 1, sizeof *visits);
    size_t *round_of = fc_arena_alloc(arena, cluster->sweep_count, sizeof *round_of);
    cluster->suspects = fc_arena_alloc(arena, MOST_SUSPECTS, sizeof *cluster->suspects);
    if (visits == NULL || round_of == NULL || cluster->suspects == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    count = 0;
    for (size_t i = 0; i < cluster->sweep_count; i++) {
        fc_sweep *sweep = cluster->sweeps[i];
        for (size_t h = 0; h < sweep->notes->host_count; h++) {
            visits[count++] = (visit){.host = sweep->notes->hosts[h], .sweep = sweep, .run = i};
        }
    }
    qsort(visits, count, sizeof *visits, by_host);
    mark_suspects(visits, count);
    while (cluster->suspect_count < MOST_SUSPECTS &&
           next_suspect(visits, count, round_of, cluster->suspect_count + 1, arena,
                        &cluster->suspects[cluster->suspect_count])) {
        cluster->suspect_count++;
    }
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}
