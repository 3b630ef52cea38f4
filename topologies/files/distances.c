/* Breadth-first searches from 64 switches at once, one for each bit of a word (Then et al., VLDB
 * 2014). */
#include "topologies/files/distances.h"

#include "core/numeric.h"
#include "topologies/files/roles.h"

enum { BATCH = 64, MOST_SOURCES = 4096 };

/* Trunks visited at worst, which is about a second's work. */
static const double most_visits = 1e9;

typedef struct {
    const fc_graph *graph;
    uint64_t *seen;
    uint64_t *fresh; /* sources that reached the switch in the last step */
    uint64_t *coming;
    uint32_t *frontier;
    uint32_t *next_frontier;
    double pairs;
    double hops;
    uint32_t longest;
} search;

/* A direct network's routers are its endpoints. */
static double endpoints_at(const fc_graph *graph, uint32_t at) {
    const uint32_t nics = graph->switches[at].nics;
    return graph->is_direct ? nics > 0 : nics;
}

static uint32_t advance(search *self, uint32_t count) {
    uint32_t reached = 0;
    for (uint32_t i = 0; i < count; i++) {
        const fc_switch *from = &self->graph->switches[self->frontier[i]];
        const uint64_t sources = self->fresh[self->frontier[i]];
        for (uint32_t t = 0; t < from->trunk_count; t++) {
            const uint32_t to = from->trunks[t].to;
            const uint64_t first_time = sources & ~self->seen[to];
            if (first_time != 0 && self->coming[to] == 0) {
                self->next_frontier[reached++] = to;
            }
            self->coming[to] |= first_time;
        }
    }
    for (uint32_t i = 0; i < reached; i++) {
        const uint32_t at = self->frontier[i] = self->next_frontier[i];
        self->fresh[at] = self->coming[at];
        self->seen[at] |= self->coming[at];
        self->coming[at] = 0;
    }
    return reached;
}

static void search_batch(search *self, const uint32_t *sources, uint32_t count) {
    const fc_graph *graph = self->graph;
    const uint32_t edge_hops = graph->is_direct ? 0 : 2;
    double weight[BATCH];
    memset(self->seen, 0, graph->switch_count * sizeof *self->seen);
    for (uint32_t bit = 0; bit < count; bit++) {
        self->frontier[bit] = sources[bit];
        self->fresh[sources[bit]] = self->seen[sources[bit]] = UINT64_C(1) << bit;
        weight[bit] = endpoints_at(graph, sources[bit]);
    }
    for (uint32_t hops = edge_hops; count > 0; hops++, count = advance(self, count)) {
        double pairs = 0;
        for (uint32_t i = 0; i < count; i++) {
            const double endpoints = endpoints_at(graph, self->frontier[i]);
            uint64_t bits = endpoints > 0 ? self->fresh[self->frontier[i]] : 0;
            for (; bits != 0; bits &= bits - 1) {
                pairs += weight[__builtin_ctzll(bits)] * (endpoints - (hops == edge_hops));
            }
        }
        self->pairs += pairs;
        self->hops += pairs * hops;
        self->longest = pairs > 0 && hops > self->longest ? hops : self->longest;
    }
}

fc_status fc_distances_measure(const fc_graph *graph, fc_distances *distances, fc_error *error) {
    fc_arena arena = {0};
    const size_t switches = graph->switch_count;
    search self = {.graph = graph,
                   .seen = fc_arena_alloc(&arena, switches, sizeof(uint64_t)),
                   .fresh = fc_arena_alloc(&arena, switches, sizeof(uint64_t)),
                   .coming = fc_arena_alloc(&arena, switches, sizeof(uint64_t)),
                   .frontier = fc_arena_alloc(&arena, switches, sizeof(uint32_t)),
                   .next_frontier = fc_arena_alloc(&arena, switches, sizeof(uint32_t))};
    uint32_t *sources = fc_arena_alloc(&arena, switches, sizeof *sources);
    const bool has_room = !arena.exhausted;
    uint32_t holders = 0;
    for (uint32_t i = 0; has_room && i < switches; i++) {
        if (graph->switches[i].nics > 0) {
            sources[holders++] = i;
        }
    }
    const double affordable = fc_clamp(most_visits / (graph->trunk_count + 1), BATCH, MOST_SOURCES);
    const uint32_t count = fc_thin_out(sources, holders, (uint32_t)affordable);
    for (uint32_t first = 0; first < count; first += BATCH) {
        search_batch(&self, sources + first, count - first < BATCH ? count - first : BATCH);
    }
    *distances = (fc_distances){self.longest, self.hops / fc_max(self.pairs, 1), count < holders};
    fc_arena_free(&arena);
    return has_room ? FC_OK : FC_OUT_OF_MEMORY(error);
}
