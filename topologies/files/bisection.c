#include "topologies/files/bisection.h"

#include <math.h>
#include <stdlib.h>

static int by_uplinks_per_nic(const void *left, const void *right) {
    const fc_subtree *one = left;
    const fc_subtree *other = right;
    const double difference =
        one->uplink_capacity * other->nics - other->uplink_capacity * one->nics;
    return (difference > 0) - (difference < 0);
}

/* Cuts off the subtrees with the fewest uplinks for their NICs. One that holds more than half of a
 * plane is cut from the rest, and gives up NICs of its own at the price that they had below. */
static double cut_subtrees(const fc_file_tier *tier, fc_subtree *sorted, double planes, double half,
                           double cut_below) {
    const double all = 2 * half;
    const double outside = all - planes * tier->usual.nics;
    if (outside < half) {
        return planes * tier->usual.uplink_capacity + cut_below * (half - outside) / half;
    }
    memcpy(sorted, tier->subtrees, tier->count * sizeof *sorted);
    qsort(sorted, tier->count, sizeof *sorted, by_uplinks_per_nic);
    double cut = 0;
    double left = half;
    for (uint32_t i = 0; i < tier->count && left > 0; i++) {
        const double taken = fc_min(sorted[i].nics, left);
        cut += taken * fc_min(sorted[i].uplink_capacity / sorted[i].nics, 1);
        left -= taken;
    }
    return cut;
}

/* Where subtrees are joined to each other, cuts between the first and the second half of them. */
static double cut_in_order(const fc_graph *graph, const fc_file_tier *tier) {
    const uint32_t middle = tier->count / 2;
    double cut = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const fc_switch *own = &graph->switches[i];
        for (uint32_t t = 0; t < own->trunk_count && tier->subtree_of[i] < middle; t++) {
            cut += tier->subtree_of[own->trunks[t].to] >= middle ? own->trunks[t].capacity : 0;
        }
    }
    return cut;
}

static bool halves_evenly(const fc_file_tier *tier, double half) {
    double first_half = 0;
    for (uint32_t i = 0; i < tier->count / 2; i++) {
        first_half += tier->subtrees[i].nics;
    }
    return fabs(first_half - half) < 1;
}

fc_status fc_bisection_find(const fc_graph *graph, const fc_roles *roles,
                            const fc_file_tiers *tiers, double *capacity, fc_error *error) {
    fc_subtree *sorted = calloc(tiers->tier[0].count + 1, sizeof *sorted);
    if (sorted == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    double nics = 0;
    for (uint32_t i = 0; i < tiers->tier[0].count; i++) {
        nics += tiers->tier[0].subtrees[i].nics;
    }
    const double half = floor(nics / 2);
    *capacity = half;
    for (uint32_t t = 0; t + 1 < tiers->count; t++) {
        const fc_file_tier *tier = &tiers->tier[t];
        *capacity = fc_min(*capacity, cut_subtrees(tier, sorted, roles->planes, half, *capacity));
        if (roles->planes == 1 && halves_evenly(tier, half)) {
            *capacity = fc_min(*capacity, cut_in_order(graph, tier));
        }
    }
    free(sorted);
    return FC_OK;
}
