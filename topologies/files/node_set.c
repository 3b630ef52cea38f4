#include "topologies/files/node_set.h"

#include <stdlib.h>

#include "topologies/files/hostlist.h"

/* For more NICs than this, only strides that are powers of two are counted. */
enum { MOST_NICS_FOR_DIVISORS = 1 << 15 };

typedef struct {
    fc_node_set *set;
    bool *is_listed;
    bool skips_unknown;
} locator;

static fc_status add_node(const char *name, void *context, fc_error *error) {
    const locator *self = context;
    const fc_survey *survey = self->set->survey;
    const uint32_t host = fc_name_find(&survey->graph.host_names, 0, name);
    const bool is_node = host != FC_NOWHERE && survey->graph.hosts[host].is_node;
    if (is_node && !self->is_listed[host]) {
        self->is_listed[host] = true;
        self->set->hosts[self->set->count++] = host;
        return FC_OK;
    }
    if (self->skips_unknown) {
        return FC_OK;
    }
    if (host == FC_NOWHERE) {
        return FC_REFUSE(error, "%.80s is not in %s, whose nodes have names such as %.80s", name,
                         survey->path, survey->graph.hosts[survey->tiers.nodes[0]].name);
    }
    return is_node
               ? FC_REFUSE(error, "%.80s is listed twice", name)
               : FC_REFUSE(error,
                           "%.80s is no compute node of %s: it lacks half of the usual %u NICs, "
                           "or has no route to the other nodes",
                           name, survey->path, survey->roles.nics_per_node);
}

static void find_spread(fc_node_set *set, uint32_t t, uint32_t *nodes_in, uint32_t *last_in) {
    const fc_graph *graph = &set->survey->graph;
    const fc_file_tier *tier = &set->survey->tiers.tier[t];
    fc_tier_spread *spread = &set->spread[t];
    for (uint32_t i = 0; i < set->count; i++) {
        const fc_host *host = &graph->hosts[set->hosts[i]];
        for (const fc_nic *nic = host->nics; nic < host->nics + fc_counted_nics(graph, host);
             nic++) {
            const uint32_t at = tier->subtree_of[nic->at];
            if (nic->capacity > 0 && last_in[at] != i + 1) {
                last_in[at] = i + 1;
                spread->subtrees += nodes_in[at]++ == 0;
                spread->whole_subtrees += nodes_in[at] == tier->subtrees[at].nodes;
                spread->most_nodes = (uint32_t)fc_max_count(spread->most_nodes, nodes_in[at]);
            }
        }
    }
}

fc_status fc_node_set_locate(const fc_survey *survey, const char *hostlist, bool skips_unknown,
                             fc_arena *arena, fc_node_set *set, fc_error *error) {
    if (survey->roles.nodes == 0 || survey->roles.nodes_are_nics ||
        survey->regular.router != FC_DEVICE_NODE) {
        return FC_REFUSE(error, "%s does not name the nodes on its fabric", survey->path);
    }
    *set = (fc_node_set){.survey = survey,
                         .hosts = fc_arena_alloc(arena, survey->roles.nodes, sizeof(uint32_t))};
    locator self = {set, fc_arena_alloc(arena, survey->graph.host_count, sizeof(bool)),
                    skips_unknown};
    const size_t subtrees = survey->tiers.tier[0].count;
    uint32_t *tallies = fc_arena_alloc(arena, 2 * subtrees, sizeof *tallies);
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    FC_TRY(fc_hostlist_expand(hostlist, add_node, &self, error));
    for (uint32_t t = 0; t < survey->tiers.count; t++) {
        find_spread(set, t, memset(tallies, 0, 2 * subtrees * sizeof *tallies), tallies + subtrees);
    }
    return set->count > 0 || skips_unknown ? FC_OK : FC_REFUSE(error, "the hostlist is empty");
}

/* Layouts divide the job, or take powers of two. */
static void choose_strides(fc_node_set *set) {
    enum { LEFT_FOR_POWERS = 22 };
    const bool is_small =
        (uint64_t)set->count * set->survey->roles.nics_per_node <= MOST_NICS_FOR_DIVISORS;
    for (uint32_t stride = 1; stride < set->count; stride++) {
        const bool has_room = is_small && set->stride_count < FC_MAX_NODE_STRIDES - LEFT_FOR_POWERS;
        if ((stride & (stride - 1)) == 0 || (has_room && set->count % stride == 0)) {
            set->strides[set->stride_count++] = stride;
        }
    }
    set->strides[set->stride_count++] = set->count;
}

static int by_place(const void *left, const void *right) {
    const uint32_t one = *(const uint32_t *)left;
    const uint32_t other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}

/* Nodes that share a leaf follow each other, and so do leaves that share a pod. */
static fc_status find_better_order(fc_node_set *set, fc_traffic_counter *counter, fc_arena *arena,
                                   fc_error *error) {
    const fc_survey *survey = set->survey;
    uint32_t *hosts = fc_arena_alloc(arena, set->count, sizeof *hosts);
    const char **names = fc_arena_alloc(arena, set->count, sizeof(const char *));
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < set->count; i++) {
        hosts[i] = survey->tiers.place_of[set->hosts[i]];
    }
    qsort(hosts, set->count, sizeof *hosts, by_place);
    for (uint32_t i = 0; i < set->count; i++) {
        hosts[i] = survey->tiers.nodes[hosts[i]];
        names[i] = survey->graph.hosts[hosts[i]].name;
    }
    fc_traffic_count(counter, hosts, 1, set->count, &set->better_ring);
    const fc_group_traffic *ring = fc_node_set_traffic(set, 1, set->count);
    bool is_better = false;
    for (uint32_t t = 0; t < ring->crossed; t++) {
        is_better |= set->better_ring.tier[t].hop_share < ring->tier[t].hop_share;
    }
    fc_buffer text = {0};
    if (is_better) {
        fc_hostlist_write(names, set->count, &text);
        set->better_order = text.exhausted ? NULL : fc_arena_copy(arena, text.bytes);
    }
    fc_buffer_free(&text);
    return is_better && set->better_order == NULL ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

static fc_status weigh(fc_node_set *set, fc_arena *arena, fc_arena *scratch, fc_error *error) {
    choose_strides(set);
    const uint32_t strides = set->stride_count;
    set->traffic = fc_arena_alloc(arena, (size_t)strides * strides, sizeof *set->traffic);
    fc_traffic_counter *counter = fc_traffic_counter_new(set->survey, set->count, scratch);
    if (set->traffic == NULL || counter == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    /* A reach that is no multiple of the step takes the next larger one that is. */
    for (uint32_t step = 0; step + 1 < strides; step++) {
        fc_group_traffic *row = &set->traffic[(size_t)step * strides];
        for (uint32_t reach = strides; reach-- > 0;) {
            if (reach + 1 == strides ||
                (reach > step && set->strides[reach] % set->strides[step] == 0)) {
                fc_traffic_count(counter, set->hosts, set->strides[step], set->strides[reach],
                                 &row[reach]);
            } else {
                row[reach] = row[reach + 1];
            }
        }
    }
    const fc_survey *survey = set->survey;
    set->weakest =
        fc_weakest_of(&survey->graph, &survey->roles, &survey->tiers, set->hosts, set->count);
    return find_better_order(set, counter, arena, error);
}

fc_status fc_node_set_weigh(fc_node_set *set, fc_arena *arena, fc_error *error) {
    fc_arena scratch = {0};
    const fc_status status = weigh(set, arena, &scratch, error);
    fc_arena_free(&scratch);
    return status;
}

static uint32_t first_at_least(const fc_node_set *set, double nodes, uint32_t last) {
    uint32_t at = 0;
    while (at < last && set->strides[at] < nodes) {
        at++;
    }
    return at;
}

const fc_group_traffic *fc_node_set_traffic(const fc_node_set *set, double step_nodes,
                                            double reach_nodes) {
    const uint32_t last = set->stride_count - 1;
    const uint32_t step = first_at_least(set, step_nodes, last > 0 ? last - 1 : 0);
    return &set->traffic[(size_t)step * set->stride_count + first_at_least(set, reach_nodes, last)];
}
