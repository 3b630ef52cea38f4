#include "topologies/files/tiers.h"

#include <stdlib.h>

typedef struct {
    const fc_graph *graph;
    const fc_roles *roles;
    fc_file_tiers *tiers;
    fc_arena *scratch;
    uint32_t *sets;
} reduction;

/* A trunk within a level, as in a dragonfly, joins subtrees one tier higher. */
static uint32_t joining_tier(const fc_switch *one, const fc_switch *other) {
    return one->level == other->level  ? one->level + 1
           : one->level > other->level ? one->level
                                       : other->level;
}

/* The last tier allowed joins all that is left. So does the one above a Slurm file's highest. */
static void join_tier(const reduction *self, uint32_t t) {
    const fc_graph *graph = self->graph;
    const bool is_last = t + 1 == FC_MAX_FILE_TIERS;
    const bool is_root = graph->listing->is_locality && (is_last || t == self->roles->tiers);
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const fc_switch *own = &graph->switches[i];
        for (const fc_trunk *trunk = own->trunks; trunk < own->trunks + own->trunk_count; trunk++) {
            if (is_last || joining_tier(own, &graph->switches[trunk->to]) == t) {
                fc_set_join(self->sets, i, trunk->to);
            }
        }
        fc_set_join(self->sets, i, is_root ? 0 : i);
    }
}

/* A host's NICs in each subtree are tallied in `held`. Boyer and Moore's vote finds the count that
 * most hosts have there, so that a miscabled or straddling one does not set it. */
static void add_node(fc_file_tier *tier, const fc_host *host, uint32_t nics, uint32_t *held,
                     uint32_t *votes) {
    for (uint32_t i = 0; i < nics; i++) {
        if (host->nics[i].capacity > 0) {
            held[tier->subtree_of[host->nics[i].at]]++;
        }
    }
    for (uint32_t i = 0; i < nics; i++) {
        const uint32_t at = tier->subtree_of[host->nics[i].at];
        if (host->nics[i].capacity > 0 && held[at] > 0) {
            fc_subtree *subtree = &tier->subtrees[at];
            subtree->nics += held[at];
            subtree->nodes++;
            if (held[at] != subtree->nics_of_node && held[at] >= votes[at]) {
                subtree->nics_of_node = held[at];
                votes[at] = held[at] - votes[at];
            } else {
                votes[at] =
                    held[at] == subtree->nics_of_node ? votes[at] + held[at] : votes[at] - held[at];
            }
            held[at] = 0;
        }
    }
}

static int by_size(const void *left, const void *right) {
    const fc_subtree *one = left;
    const fc_subtree *other = right;
    return one->nics != other->nics ? (one->nics > other->nics) - (one->nics < other->nics)
                                    : (one->uplink_cables > other->uplink_cables) -
                                          (one->uplink_cables < other->uplink_cables);
}

static fc_subtree usual_subtree(const fc_file_tier *tier, fc_subtree *sorted) {
    memcpy(sorted, tier->subtrees, tier->count * sizeof *sorted);
    qsort(sorted, tier->count, sizeof *sorted, by_size);
    uint64_t all = 0;
    for (uint32_t i = 0; i < tier->count; i++) {
        all += sorted[i].nics;
    }
    uint32_t middle = 0;
    for (uint64_t below = 0;
         middle + 1 < tier->count && 2 * (below += sorted[middle].nics) <= all;) {
        middle++;
    }
    return sorted[middle];
}

static bool list_subtrees(const reduction *self, fc_file_tier *tier) {
    const fc_graph *graph = self->graph;
    fc_arena *arena = graph->listing->arena;
    tier->subtree_of = fc_arena_alloc(arena, graph->switch_count, sizeof(uint32_t));
    tier->subtrees = fc_arena_alloc(arena, graph->switch_count + 1, sizeof(fc_subtree));
    uint32_t *held = fc_arena_alloc(self->scratch, 2 * (size_t)graph->switch_count, sizeof *held);
    if (arena->exhausted || held == NULL) {
        return false;
    }
    memset(tier->subtree_of, 0xFF, graph->switch_count * sizeof(uint32_t));
    for (const fc_nic *nic = graph->nics; nic < graph->nics + graph->nic_count; nic++) {
        const fc_host *host = &graph->hosts[nic->host];
        uint32_t *subtree = &tier->subtree_of[fc_set_root(self->sets, nic->at)];
        if (host->is_node && nic->capacity > 0 && *subtree == FC_NOWHERE &&
            nic < host->nics + fc_counted_nics(graph, host)) {
            tier->subtrees[tier->count].first_switch = nic->at;
            *subtree = tier->count++;
        }
    }
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        tier->subtree_of[i] = tier->subtree_of[fc_set_root(self->sets, i)];
    }
    for (const fc_host *host = graph->hosts; host < graph->hosts + graph->host_count; host++) {
        if (host->is_node) {
            add_node(tier, host, fc_counted_nics(graph, host), held, held + graph->switch_count);
        }
    }
    return true;
}

/* effective uplinks = traffic into the subtree / the most that any of its uplinks carries for each
 * unit of its capacity. With even loads and no traffic passing through, that is their capacity. */
static bool weigh_uplinks(const reduction *self, const fc_loads *loads, fc_file_tier *tier) {
    const fc_graph *graph = self->graph;
    double *part_senders = fc_arena_alloc(self->scratch, graph->part_count, sizeof(double));
    double *own_senders = fc_arena_alloc(self->scratch, tier->count, sizeof(double));
    if (self->scratch->exhausted) {
        return false;
    }
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const fc_switch *own = &graph->switches[i];
        const uint32_t at = tier->subtree_of[i];
        if (at == FC_NOWHERE) {
            continue;
        }
        fc_subtree *subtree = &tier->subtrees[at];
        part_senders[own->part] += loads->sends[i] ? own->node_nics : 0;
        own_senders[at] += loads->sends[i] ? own->node_nics : 0;
        for (const fc_trunk *trunk = own->trunks; trunk < own->trunks + own->trunk_count; trunk++) {
            const bool leaves = tier->subtree_of[trunk->to] != at;
            subtree->uplink_cables += leaves ? trunk->cables : 0;
            subtree->uplink_capacity += leaves ? trunk->capacity : 0;
            for (int spread = 0; leaves && spread < FC_SPREADS; spread++) {
                double *fullest = &subtree->effective_uplinks[spread];
                *fullest = fc_max(*fullest, loads->inward[spread][trunk - graph->trunks]);
            }
        }
    }
    for (uint32_t at = 0; at < tier->count; at++) {
        fc_subtree *subtree = &tier->subtrees[at];
        const double outside =
            part_senders[graph->switches[subtree->first_switch].part] - own_senders[at];
        for (int spread = 0; spread < FC_SPREADS; spread++) {
            double *uplinks = &subtree->effective_uplinks[spread];
            *uplinks = *uplinks > 0 && outside > 0
                           ? outside * subtree->nics / *uplinks
                           : fc_max(subtree->uplink_capacity, subtree->nics);
        }
    }
    return true;
}

/* Slurm's files give no links: each subtree has the uplinks of the usual one, or enough for its own
 * nodes. The scenario's oversubscription thins them. */
static void assume_uplinks(fc_file_tier *tier) {
    for (fc_subtree *subtree = tier->subtrees; subtree < tier->subtrees + tier->count; subtree++) {
        subtree->uplink_cables =
            subtree->nics > tier->usual.nics ? subtree->nics : tier->usual.nics;
        subtree->uplink_capacity = subtree->uplink_cables;
        for (int spread = 0; spread < FC_SPREADS; spread++) {
            subtree->effective_uplinks[spread] = subtree->uplink_capacity;
        }
    }
    tier->usual.uplink_capacity = tier->usual.uplink_cables = tier->usual.nics;
}

typedef struct {
    uint32_t key[FC_MAX_FILE_TIERS + 1]; /* its subtrees from the top down, then the host */
} node_path;

static int by_path(const void *left, const void *right) {
    const uint32_t *one = ((const node_path *)left)->key;
    const uint32_t *other = ((const node_path *)right)->key;
    int at = 0;
    while (at < FC_MAX_FILE_TIERS && one[at] == other[at]) {
        at++;
    }
    return (one[at] > other[at]) - (one[at] < other[at]);
}

/* A node goes with the first of its subtrees in each tier. Nodes that take turns at the planes
 * keep the order of their names, which tells their racks. */
static void order_nodes(const reduction *self, node_path *paths) {
    const fc_graph *graph = self->graph;
    fc_file_tiers *tiers = self->tiers;
    uint32_t count = 0;
    for (uint32_t h = 0; h < graph->host_count; h++) {
        const fc_host *host = &graph->hosts[h];
        tiers->place_of[h] = FC_NOWHERE;
        for (uint32_t t = 0; host->is_node && self->roles->turns == 1 && t < tiers->count; t++) {
            uint32_t first = FC_NOWHERE;
            for (uint32_t i = 0; i < fc_counted_nics(graph, host); i++) {
                const uint32_t at = tiers->tier[t].subtree_of[host->nics[i].at];
                first = at < first ? at : first;
            }
            paths[count].key[tiers->count - 1 - t] = first;
        }
        paths[count].key[FC_MAX_FILE_TIERS] = h;
        count += host->is_node;
    }
    qsort(paths, count, sizeof *paths, by_path);
    for (uint32_t i = 0; i < count; i++) {
        tiers->nodes[i] = paths[i].key[FC_MAX_FILE_TIERS];
        tiers->place_of[tiers->nodes[i]] = i;
    }
}

static fc_status reduce(reduction *self, fc_error *error) {
    const fc_graph *graph = self->graph;
    fc_file_tiers *tiers = self->tiers;
    fc_arena *arena = graph->listing->arena;
    const size_t nodes = self->roles->nodes;
    const bool has_links = !graph->listing->is_locality;
    fc_loads loads = {0};
    FC_TRY(has_links ? fc_loads_measure(graph, self->scratch, &loads, error) : FC_OK);
    *tiers = (fc_file_tiers){.nodes = fc_arena_alloc(arena, nodes, sizeof(uint32_t)),
                             .place_of = fc_arena_alloc(arena, graph->host_count, sizeof(uint32_t)),
                             .longest_trunks = loads.longest_trunks};
    self->sets = fc_sets_new(self->scratch, graph->switch_count);
    node_path *paths = fc_arena_alloc(self->scratch, nodes + 1, sizeof *paths);
    fc_subtree *sorted = fc_arena_alloc(self->scratch, graph->switch_count + 1, sizeof *sorted);
    for (bool is_top = false; !is_top && tiers->count < FC_MAX_FILE_TIERS; tiers->count++) {
        fc_file_tier *tier = &tiers->tier[tiers->count];
        if (self->scratch->exhausted) {
            return FC_OUT_OF_MEMORY(error);
        }
        join_tier(self, tiers->count);
        if (!list_subtrees(self, tier) || (has_links && !weigh_uplinks(self, &loads, tier))) {
            return FC_OUT_OF_MEMORY(error);
        }
        tier->usual = usual_subtree(tier, sorted);
        if (!has_links) {
            assume_uplinks(tier);
        }
        is_top = tier->count <= self->roles->planes;
    }
    order_nodes(self, paths);
    return FC_OK;
}

fc_status fc_tiers_reduce(const fc_graph *graph, const fc_roles *roles, fc_file_tiers *tiers,
                          fc_error *error) {
    fc_arena scratch = {0};
    const fc_status status = reduce(&(reduction){graph, roles, tiers, &scratch, NULL}, error);
    fc_arena_free(&scratch);
    return status;
}
