/* Traffic takes the shortest routes, each in proportion to the product of its trunks' weights. One
 * search from each sending switch counts the routes, and a pass back from the farthest switch hands
 * the traffic on to the trunks that it came by (Brandes, J. Math. Sociology 2001). */
#include "topologies/files/loads.h"

#include <float.h>

#include "core/numeric.h"
#include "topologies/files/roles.h"

/* The links down a tree carry traffic from every sender, so a sample of senders finds their load,
 * and the time grows only as the fabric does. Links within a tier need every sender, as far as
 * about a second's work allows. */
enum { TREE_SENDERS = 256 };
static const double most_visits = 2e8;

typedef struct {
    const fc_graph *graph;
    uint32_t *order;
    uint32_t *distance;
    double *routes;  /* to each switch, over the most to any at its distance */
    double *total;   /* before that division */
    double *passing; /* traffic for the switch and for those beyond it */
} sweep;

static double weight_of(const fc_trunk *trunk, fc_route_spread spread) {
    return spread == FC_SPREAD_BY_RATE ? trunk->capacity : trunk->cables;
}

static void count_routes(const sweep *self, uint32_t reached, fc_route_spread spread) {
    self->routes[self->order[0]] = 1;
    double most = 0;
    for (uint32_t i = 1, first = 1; i < reached; i++) {
        const uint32_t at = self->order[i];
        const fc_switch *own = &self->graph->switches[at];
        double total = 0;
        for (const fc_trunk *trunk = own->trunks; trunk < own->trunks + own->trunk_count; trunk++) {
            if (self->distance[trunk->to] < self->distance[at]) {
                total += self->routes[trunk->to] * weight_of(trunk, spread);
            }
        }
        self->total[at] = total;
        most = fc_max(most, total);
        if (i + 1 == reached || self->distance[self->order[i + 1]] > self->distance[at]) {
            for (; first <= i; first++) {
                self->routes[self->order[first]] =
                    fc_max(self->total[self->order[first]] / most, FLT_MIN);
            }
            most = 0;
        }
    }
}

static void hand_back(const sweep *self, uint32_t reached, fc_route_spread spread, double *inward) {
    const fc_graph *graph = self->graph;
    const double senders = graph->switches[self->order[0]].node_nics;
    for (uint32_t i = 0; i < reached; i++) {
        self->passing[self->order[i]] = senders * graph->switches[self->order[i]].node_nics;
    }
    for (uint32_t i = reached; i-- > 1;) {
        const uint32_t at = self->order[i];
        const fc_switch *own = &graph->switches[at];
        const double each = self->passing[at] / self->total[at];
        for (const fc_trunk *trunk = own->trunks; trunk < own->trunks + own->trunk_count; trunk++) {
            if (self->distance[trunk->to] < self->distance[at]) {
                const double traffic = each * self->routes[trunk->to] * weight_of(trunk, spread);
                inward[trunk - graph->trunks] += traffic;
                self->passing[trunk->to] += traffic;
            }
        }
    }
}

static void send_from(const sweep *self, uint32_t sender, int spreads, fc_loads *loads) {
    self->order[0] = sender;
    const uint32_t reached = fc_graph_search(self->graph, 1, self->order, self->distance);
    for (int spread = 0; spread < spreads; spread++) {
        count_routes(self, reached, (fc_route_spread)spread);
        hand_back(self, reached, (fc_route_spread)spread, loads->inward[spread]);
    }
    uint32_t farthest = reached - 1;
    while (farthest > 0 && self->graph->switches[self->order[farthest]].node_nics == 0) {
        farthest--;
    }
    const uint32_t trunks = self->distance[self->order[farthest]];
    loads->longest_trunks = trunks > loads->longest_trunks ? trunks : loads->longest_trunks;
    loads->sends[sender] = true;
}

static uint32_t choose_senders(const fc_graph *graph, uint32_t *senders) {
    uint32_t count = 0;
    bool is_tree = true;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const fc_switch *own = &graph->switches[i];
        if (own->node_nics > 0) {
            senders[count++] = i;
        }
        for (uint32_t t = 0; t < own->trunk_count && own->is_on_route; t++) {
            const fc_switch *far = &graph->switches[own->trunks[t].to];
            is_tree &= far->level != own->level || !far->is_on_route;
        }
    }
    const double affordable = most_visits / (graph->trunk_count + graph->switch_count);
    return fc_thin_out(senders, count,
                       (uint32_t)(is_tree ? fc_min(affordable, TREE_SENDERS) : affordable));
}

fc_status fc_loads_measure(const fc_graph *graph, fc_arena *arena, fc_loads *loads,
                           fc_error *error) {
    const size_t switches = graph->switch_count;
    const sweep self = {.graph = graph,
                        .order = fc_arena_alloc(arena, switches, sizeof(uint32_t)),
                        .distance = fc_arena_alloc(arena, switches, sizeof(uint32_t)),
                        .routes = fc_arena_alloc(arena, switches, sizeof(double)),
                        .total = fc_arena_alloc(arena, switches, sizeof(double)),
                        .passing = fc_arena_alloc(arena, switches, sizeof(double))};
    uint32_t *senders = fc_arena_alloc(arena, switches, sizeof *senders);
    double *by_rate = fc_arena_alloc(arena, graph->trunk_count, sizeof(double));
    double *by_count = fc_arena_alloc(arena, graph->trunk_count, sizeof(double));
    *loads = (fc_loads){{by_rate, by_count}, fc_arena_alloc(arena, switches, sizeof(bool)), 0};
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    bool has_one_rate = true;
    for (uint32_t i = 0; i < graph->trunk_count; i++) {
        const fc_trunk *trunk = &graph->trunks[i];
        has_one_rate &= fc_is_within(trunk->capacity, trunk->cables * graph->trunks->slowest, 1e-9);
    }
    const uint32_t count = choose_senders(graph, senders);
    for (uint32_t i = 0; i < count; i++) {
        send_from(&self, senders[i], has_one_rate ? 1 : FC_SPREADS, loads);
    }
    for (uint32_t i = 0; i < graph->trunk_count; i++) {
        const fc_trunk *trunk = &graph->trunks[i];
        by_count[i] = (has_one_rate ? by_rate : by_count)[i] / (trunk->cables * trunk->slowest);
        by_rate[i] /= trunk->capacity;
    }
    return FC_OK;
}
