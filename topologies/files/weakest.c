#include "topologies/files/weakest.h"

#include <float.h>
#include <math.h>

/* A collective splits its traffic evenly among a node's NICs, so the slowest sets the pace. */
static double nic_share(const fc_graph *graph, const fc_roles *roles, const fc_host *host) {
    double slowest = 1;
    double working = 0;
    for (uint32_t i = 0; i < host->nic_count; i++) {
        const double capacity = host->nics[i].capacity;
        slowest = capacity > 0 ? fc_min(slowest, capacity) : slowest;
        working += capacity > 0;
    }
    return graph->listing->is_locality ? 1 : slowest * fc_min(working / roles->nics_per_node, 1);
}

/* Figure 0 is the NICs' share, and the others are each tier's uplinks under each spread. */
static float *figure_of(fc_weakest *weakest, uint32_t figure) {
    return figure == 0
               ? &weakest->nic_share
               : &weakest->uplinks_per_nic[(figure - 1) / FC_SPREADS][(figure - 1) % FC_SPREADS];
}

static double node_figure(const fc_graph *graph, const fc_roles *roles, const fc_file_tiers *tiers,
                          uint32_t node, uint32_t figure) {
    const fc_host *host = &graph->hosts[node];
    if (figure == 0) {
        return nic_share(graph, roles, host);
    }
    const fc_file_tier *tier = &tiers->tier[(figure - 1) / FC_SPREADS];
    double least = FLT_MAX;
    for (uint32_t i = 0; i < fc_counted_nics(graph, host); i++) {
        if (host->nics[i].capacity > 0) {
            const fc_subtree *subtree = &tier->subtrees[tier->subtree_of[host->nics[i].at]];
            least = fc_min(least,
                           subtree->effective_uplinks[(figure - 1) % FC_SPREADS] / subtree->nics);
        }
    }
    return least;
}

fc_weakest fc_weakest_of(const fc_graph *graph, const fc_roles *roles, const fc_file_tiers *tiers,
                         const uint32_t *hosts, uint32_t count) {
    fc_weakest weakest = {0};
    for (uint32_t figure = 0; figure <= (tiers->count - 1) * FC_SPREADS; figure++) {
        double worst = FLT_MAX;
        for (uint32_t i = 0; i < count; i++) {
            worst = fc_min(worst, node_figure(graph, roles, tiers, hosts[i], figure));
        }
        *figure_of(&weakest, figure) = (float)worst;
    }
    return weakest;
}

fc_status fc_ranking_make(const fc_graph *graph, const fc_roles *roles, const fc_file_tiers *tiers,
                          fc_ranking *ranking, fc_error *error) {
    fc_arena *arena = graph->listing->arena;
    const uint32_t count = roles->nodes;
    *ranking = (fc_ranking){count, fc_arena_alloc(arena, count + 1, sizeof(fc_weakest)),
                            fc_arena_alloc(arena, count + 1, sizeof(fc_weakest))};
    double *values = fc_arena_alloc(arena, count, sizeof *values);
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    ranking->among_first->nic_share = ranking->by_rank->nic_share = 1;
    for (uint32_t figure = 0; figure <= (tiers->count - 1) * FC_SPREADS; figure++) {
        double worst = FLT_MAX;
        for (uint32_t i = 0; i < count; i++) {
            values[i] = node_figure(graph, roles, tiers, tiers->nodes[i], figure);
            worst = fc_min(worst, values[i]);
            *figure_of(&ranking->among_first[i], figure) = (float)worst;
        }
        fc_upper_median(values, count);
        for (uint32_t i = 0; i < count; i++) {
            *figure_of(&ranking->by_rank[i], figure) = (float)values[i];
        }
    }
    return FC_OK;
}

static size_t place_among(const fc_ranking *ranking, double rank) {
    return (size_t)fc_clamp(ceil(rank) - 1, 0, fc_max((double)ranking->nodes - 1, 0));
}

const fc_weakest *fc_weakest_of_first(const fc_ranking *ranking, double nodes) {
    return &ranking->among_first[place_among(ranking, nodes)];
}

/* A job on a share f of the nodes misses the k worst with chance (1 - f)^k, which is a half at
 * k = ln(1/2) / ln(1 - f). */
const fc_weakest *fc_weakest_at_random(const fc_ranking *ranking, double nodes) {
    const double share = nodes / fc_max(ranking->nodes, 1);
    return &ranking->by_rank[place_among(ranking, share < 1 ? -M_LN2 / log1p(-share) : 1)];
}
