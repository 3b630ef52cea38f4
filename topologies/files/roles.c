#include "topologies/files/roles.h"

#include "core/numeric.h"

/* A leaf has at least a quarter of the NICs of the fullest switch: spines may hold a few servers.
 */
enum { LEAF_SHARE = 4 };

/* Routes from this many leaves to all the others pass every tier. */
enum { ROUTE_SOURCES = 64 };

typedef struct {
    uint32_t *order;
    uint32_t *distance;
    uint32_t *leaves;
    bool *leads_to_leaf;
    uint32_t *tally; /* one for each number of NICs, part or host */
    uint32_t *islands;
} scratch;

uint32_t fc_thin_out(uint32_t *items, uint32_t count, uint32_t most) {
    /* One from each of `most` runs. Its place in the run follows the golden ratio, so that it
     * does not fall in step with the rails. */
    for (uint64_t i = 0; count > most && i < most; i++) {
        const uint64_t first = i * count / most;
        const uint64_t run = (i + 1) * count / most - first;
        items[i] = items[first + ((uint32_t)(i * 2654435769U) * run >> 32)];
    }
    return count > most ? most : count;
}

static uint32_t stated_tier(const fc_graph *graph, const fc_switch *own) {
    return graph->listing->devices[own->device].tier;
}

static uint32_t find_leaves(fc_graph *graph, uint32_t *leaves) {
    uint32_t fullest = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        fullest = graph->switches[i].nics > fullest ? graph->switches[i].nics : fullest;
    }
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        fc_switch *own = &graph->switches[i];
        const uint32_t tier = stated_tier(graph, own);
        own->is_leaf = tier != 0 ? tier == 1 : own->nics > 0 && LEAF_SHARE * own->nics >= fullest;
        own->is_on_route = own->is_leaf;
        if (own->is_leaf) {
            leaves[count++] = i;
        }
    }
    return count;
}

static void mark_routes_from(fc_graph *graph, uint32_t leaf, const scratch *room) {
    room->order[0] = leaf;
    for (uint32_t i = fc_graph_search(graph, 1, room->order, room->distance); i-- > 0;) {
        const uint32_t at = room->order[i];
        fc_switch *own = &graph->switches[at];
        bool leads = own->is_leaf;
        for (uint32_t t = 0; t < own->trunk_count && !leads; t++) {
            const uint32_t next = own->trunks[t].to;
            leads = room->distance[next] > room->distance[at] && room->leads_to_leaf[next];
        }
        room->leads_to_leaf[at] = leads;
        own->is_on_route |= leads;
    }
}

static bool is_leaf(const fc_switch *own) {
    return own->is_leaf;
}

/* A switch with only a few nodes, which no route between leaves passes, is a leaf to them. */
static bool is_lowest(const fc_switch *own) {
    return own->is_leaf || (own->node_nics > 0 && !own->is_on_route);
}

/* Returns the tiers. Slurm's files state each level. */
static uint32_t set_levels(fc_graph *graph, bool (*is_source)(const fc_switch *),
                           const scratch *room) {
    uint32_t sources = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        if (is_source(&graph->switches[i])) {
            room->order[sources++] = i;
        }
    }
    fc_graph_search(graph, sources, room->order, room->distance);
    const bool is_stated = graph->listing->is_locality;
    uint32_t tiers = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        fc_switch *own = &graph->switches[i];
        own->level = is_stated                         ? stated_tier(graph, own) - 1
                     : room->distance[i] != FC_NOWHERE ? room->distance[i]
                                                       : 0;
        tiers = (is_stated || own->is_on_route) && own->level >= tiers ? own->level + 1 : tiers;
    }
    return tiers;
}

/* The count of NICs on the hosts that hold the most NICs between them. */
static void find_usual_nics(const fc_graph *graph, fc_roles *roles, uint32_t *tally) {
    uint32_t unnamed = 0;
    for (const fc_host *host = graph->hosts; host < graph->hosts + graph->host_count; host++) {
        unnamed += host->is_unnamed ? host->nic_count : 0;
        tally[host->nic_count] += host->is_unnamed ? 0 : host->nic_count;
    }
    roles->nodes_are_nics = 2 * unnamed > graph->nic_count;
    roles->nics_per_node = 1;
    for (uint32_t count = 1; count <= graph->nic_count && !roles->nodes_are_nics; count++) {
        roles->nics_per_node = tally[count] >= tally[roles->nics_per_node] && tally[count] > 0
                                   ? count
                                   : roles->nics_per_node;
    }
}

/* Storage and login servers have fewer NICs than compute nodes. Slurm lists only nodes, and on a
 * direct network those at the edge have fewer cables. */
static bool is_like_node(const fc_graph *graph, const fc_roles *roles, const fc_host *host,
                         uint32_t nics) {
    if (graph->listing->is_locality || graph->is_direct || roles->nodes_are_nics) {
        return nics > 0;
    }
    return !host->is_unnamed && 2 * nics > roles->nics_per_node;
}

/* A part with less than half the nodes' NICs of the largest is no plane, but cut off. */
static void strand_small_parts(fc_graph *graph, const fc_roles *roles, uint32_t *part_nics) {
    uint32_t largest = 0;
    for (const fc_nic *nic = graph->nics; nic < graph->nics + graph->nic_count; nic++) {
        const fc_host *host = &graph->hosts[nic->host];
        uint32_t *count = &part_nics[graph->switches[nic->at].part];
        *count += is_like_node(graph, roles, host, host->nic_count);
        largest = *count > largest ? *count : largest;
    }
    for (fc_nic *nic = graph->nics; nic < graph->nics + graph->nic_count; nic++) {
        nic->capacity *= 2 * part_nics[graph->switches[nic->at].part] >= largest;
    }
}

/* Parts that share a node form an island. */
static void choose_nodes(fc_graph *graph, const fc_roles *roles, uint32_t *islands) {
    for (fc_host *host = graph->hosts; host < graph->hosts + graph->host_count; host++) {
        uint32_t working = 0;
        for (uint32_t i = 0; i < host->nic_count; i++) {
            working += host->nics[i].capacity > 0;
        }
        host->is_node = is_like_node(graph, roles, host, working);
        for (uint32_t i = 1; host->is_node && i < host->nic_count; i++) {
            fc_set_join(islands, graph->switches[host->nics[0].at].part,
                        graph->switches[host->nics[i].at].part);
        }
    }
}

static uint32_t island_of(const fc_graph *graph, const fc_host *host, uint32_t *islands) {
    return fc_set_root(islands, graph->switches[host->nics[0].at].part);
}

/* Nodes that take turns at the islands, in the order of their names, are racks whose scale-up
 * domains join those. Otherwise only the largest island can hold a job. */
static void keep_reachable(fc_graph *graph, fc_roles *roles, const scratch *room) {
    uint32_t *sizes = room->tally;
    uint32_t *cycle = room->order;
    uint32_t largest = 0;
    uint32_t count = 0;
    uint32_t turns = 0;
    bool takes_turns = true;
    for (const fc_host *host = graph->hosts; host < graph->hosts + graph->host_count; host++) {
        if (host->is_node) {
            const uint32_t island = island_of(graph, host, room->islands);
            if (sizes[island]++ == 0) {
                takes_turns &= turns == count;
                cycle[turns++] = island;
            }
            takes_turns = takes_turns && turns > 0 && cycle[count % turns] == island;
            largest = sizes[island] > sizes[largest] ? island : largest;
            count++;
        }
    }
    takes_turns &= count > turns && !graph->is_direct;
    roles->turns = takes_turns ? turns : 1;
    for (fc_host *host = graph->hosts; host < graph->hosts + graph->host_count; host++) {
        host->is_node =
            host->is_node && (takes_turns || island_of(graph, host, room->islands) == largest);
    }
}

static void count_nodes(fc_graph *graph, fc_roles *roles, uint32_t *part_nics) {
    for (const fc_host *host = graph->hosts; host < graph->hosts + graph->host_count; host++) {
        roles->nodes += host->is_node;
        roles->cut_off_hosts += !host->is_node && is_like_node(graph, roles, host, host->nic_count);
        for (uint32_t i = 0; host->is_node && i < host->nic_count; i++) {
            if (host->nics[i].capacity > 0) {
                fc_switch *own = &graph->switches[host->nics[i].at];
                own->node_nics++;
                roles->planes += part_nics[own->part]++ == 0;
            }
        }
    }
}

static void find_nodes(fc_graph *graph, fc_roles *roles, const scratch *room, size_t tally_bytes) {
    /* Slurm's files often lack a root, which the fabric has. */
    const bool parts_are_real = !graph->listing->is_locality;
    find_usual_nics(graph, roles, room->tally);
    if (parts_are_real) {
        strand_small_parts(graph, roles, memset(room->tally, 0, tally_bytes));
    }
    choose_nodes(graph, roles, room->islands);
    memset(room->tally, 0, tally_bytes);
    if (parts_are_real) {
        keep_reachable(graph, roles, room);
    }
    count_nodes(graph, roles, memset(room->tally, 0, tally_bytes));
    roles->planes = parts_are_real && roles->planes > 0 ? roles->planes : 1;
}

fc_status fc_roles_assign(fc_graph *graph, fc_roles *roles, fc_error *error) {
    fc_arena arena = {0};
    const size_t switches = graph->switch_count;
    const size_t tallies = graph->nic_count + switches + 2;
    const scratch room = {.order = fc_arena_alloc(&arena, switches, sizeof(uint32_t)),
                          .distance = fc_arena_alloc(&arena, switches, sizeof(uint32_t)),
                          .leaves = fc_arena_alloc(&arena, switches, sizeof(uint32_t)),
                          .leads_to_leaf = fc_arena_alloc(&arena, switches, sizeof(bool)),
                          .tally = fc_arena_alloc(&arena, tallies, sizeof(uint32_t)),
                          .islands = fc_sets_new(&arena, graph->part_count)};
    const bool has_room = !arena.exhausted;
    if (has_room) {
        *roles = (fc_roles){.leaves = find_leaves(graph, room.leaves), .turns = 1};
        const uint32_t sources = fc_thin_out(room.leaves, roles->leaves, ROUTE_SOURCES);
        for (uint32_t i = 0; i < sources; i++) {
            mark_routes_from(graph, room.leaves[i], &room);
        }
        roles->tiers = set_levels(graph, is_leaf, &room);
        find_nodes(graph, roles, &room, tallies * sizeof(uint32_t));
        set_levels(graph, is_lowest, &room);
    }
    fc_arena_free(&arena);
    return has_room ? FC_OK : FC_OUT_OF_MEMORY(error);
}
