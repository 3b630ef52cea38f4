/* The cables that a grid, a full mesh or a dragonfly lacks. */
#include "topologies/files/fault_finders.h"

typedef struct {
    const fc_graph *graph;
    fc_faults *faults;
    double *counts; /* the first pass lists each link's cables here */
    size_t count;
    uint32_t usual; /* 0 during that pass */
} finder;

static void visit(finder *self, uint32_t one, uint32_t other, uint32_t links) {
    const fc_graph *graph = self->graph;
    const fc_trunk *trunk = fc_trunk_between(graph, one, other);
    const uint32_t has = trunk != NULL ? trunk->cables : 0;
    const uint32_t wanted = self->usual * links;
    if (self->usual == 0 && has > 0) {
        self->counts[self->count++] = (double)has / links;
    } else if (has < wanted) {
        fc_faults_add(graph,
                      (fc_fault){FC_FAULT_MISSING, one, .far_name = graph->switches[other].name,
                                 .far_switch = other, .cables = wanted - has,
                                 .detail = fc_arena_format(graph->listing->arena,
                                                           "%u of the usual %u cable%s", has,
                                                           wanted, wanted == 1 ? "" : "s")},
                      self->faults);
    }
}

/* A wrapped axis of two routers has two links between them. */
static void visit_grid(finder *self, const fc_found_axes *grid) {
    for (uint32_t axis = 0, stride = 1; axis < grid->axes; stride *= grid->extent[axis++]) {
        const uint32_t extent = grid->extent[axis];
        for (uint32_t at = 0; at < self->graph->switch_count; at++) {
            if (at / stride % extent + 1 < extent) {
                visit(self, at, at + stride, grid->wraps && extent == 2 ? 2 : 1);
            } else if (grid->wraps && extent > 2) {
                visit(self, at - stride * (extent - 1), at, 1);
            }
        }
    }
}

static void visit_meshes(finder *self, uint32_t size) {
    for (uint32_t one = 0; one < self->graph->switch_count; one++) {
        for (uint32_t other = one + 1; other % size != 0; other++) {
            visit(self, one, other, 1);
        }
    }
}

static uint32_t global_cables(const fc_graph *graph, uint32_t at, uint32_t size) {
    const fc_switch *own = &graph->switches[at];
    uint32_t cables = 0;
    for (uint32_t t = 0; t < own->trunk_count; t++) {
        cables += own->trunks[t].to / size != at / size ? own->trunks[t].cables : 0;
    }
    return cables;
}

/* A missing global cable leaves a port empty at both ends, so it is counted at every second one. An
 * odd count of global ports leaves one empty by design. */
static void find_global_gaps(const finder *self, uint32_t size, uint32_t ports) {
    const fc_graph *graph = self->graph;
    uint32_t empty = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        empty += ports - global_cables(graph, at, size);
    }
    const bool is_by_design =
        empty <= graph->part_count * (graph->switch_count / graph->part_count * ports % 2);
    if (is_by_design || empty > graph->switch_count / 2) {
        return;
    }
    for (uint32_t at = 0, ends = 0; at < graph->switch_count; at++) {
        const uint32_t has = global_cables(graph, at, size);
        const uint32_t before = ends / 2;
        ends += ports - has;
        if (has < ports) {
            fc_faults_add(graph,
                          (fc_fault){FC_FAULT_MISSING, at, .far_switch = FC_NOWHERE,
                                     .cables = ends / 2 - before,
                                     .detail = fc_arena_format(graph->listing->arena,
                                                               "%u of the usual %u global links",
                                                               has, ports)},
                          self->faults);
        }
    }
}

void fc_find_pattern_gaps(const fc_graph *graph, const fc_regular *regular, fc_arena *scratch,
                          fc_faults *faults) {
    finder self = {graph, faults,
                   .counts = fc_arena_alloc(scratch, graph->trunk_count, sizeof(double))};
    const bool is_dragonfly = regular->kind == FC_TOPOLOGY_DRAGONFLY;
    const uint32_t size = is_dragonfly ? regular->dims.extent[1] : graph->switch_count;
    if (self.counts == NULL || regular->kind == FC_TOPOLOGY_OPTICAL_ALTERNATING) {
        return;
    }
    for (int pass = 0; pass < 2; pass++) {
        if (regular->axes.axes > 0) {
            visit_grid(&self, &regular->axes);
        } else {
            visit_meshes(&self, size);
        }
        self.usual = (uint32_t)fc_max(fc_upper_median(self.counts, self.count), 1);
    }
    if (is_dragonfly && size * graph->part_count < graph->switch_count) {
        find_global_gaps(&self, size, regular->dims.extent[2]);
    }
}
