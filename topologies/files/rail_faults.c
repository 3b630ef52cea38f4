/* A NIC's rail is its place among its node's NICs, in the order of their names. A node that lacks
 * some takes the rails that whole nodes give to the same names. */
#include "topologies/files/fault_finders.h"

enum { MOST_RAILS = 64 };

typedef struct {
    const fc_graph *graph;
    uint32_t rails;
    uint32_t *rail_of;  /* for each NIC, or FC_NOWHERE */
    uint32_t *counts;   /* [switch][rail] */
    uint32_t *most;     /* for each switch, the greatest of its counts */
    uint32_t *model_of; /* for each switch, a whole host whose NICs are all in their place */
    const char **names; /* of each rail's NIC on a whole node */
    fc_faults *faults;
} finder;

static bool is_whole(const finder *self, const fc_host *host) {
    return host->is_node && host->nic_count == self->rails;
}

static void assign_rails(const finder *self, fc_arena *scratch) {
    const fc_graph *graph = self->graph;
    fc_name_index rail_names = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < graph->nic_count; i++) {
            const fc_nic *nic = &graph->nics[i];
            const fc_host *host = &graph->hosts[nic->host];
            if (is_whole(self, host) != (pass == 0)) {
                continue;
            }
            const uint32_t named = fc_name_find(&rail_names, 0, nic->name);
            const bool lacks_some = host->is_node && host->nic_count < self->rails;
            const uint32_t rail = pass == 0    ? (uint32_t)(nic - host->nics)
                                  : lacks_some ? named
                                               : FC_NOWHERE;
            if (pass == 0 && named == FC_NOWHERE) {
                fc_name_add(&rail_names, scratch, 0, nic->name, rail);
                self->names[rail] = self->names[rail] != NULL ? self->names[rail] : nic->name;
            }
            self->rail_of[i] = *nic->name != '\0' ? rail : FC_NOWHERE;
            if (self->rail_of[i] != FC_NOWHERE) {
                const uint32_t count = ++self->counts[(size_t)nic->at * self->rails + rail];
                self->most[nic->at] = count > self->most[nic->at] ? count : self->most[nic->at];
            }
        }
    }
}

/* Its rail has less than half as many NICs on its leaf as the leaf's main rail. */
static bool is_astray(const finder *self, const fc_nic *nic) {
    const uint32_t rail = self->rail_of[nic - self->graph->nics];
    return rail != FC_NOWHERE &&
           2 * self->counts[(size_t)nic->at * self->rails + rail] < self->most[nic->at];
}

static void choose_models(const finder *self) {
    const fc_graph *graph = self->graph;
    memset(self->model_of, 0xFF, graph->switch_count * sizeof(uint32_t));
    for (uint32_t h = graph->host_count; h-- > 0;) {
        const fc_host *host = &graph->hosts[h];
        bool is_model = is_whole(self, host);
        for (uint32_t i = 0; is_model && i < host->nic_count; i++) {
            is_model = !is_astray(self, &host->nics[i]);
        }
        for (uint32_t i = 0; is_model && i < host->nic_count; i++) {
            self->model_of[host->nics[i].at] = h;
        }
    }
}

/* A whole node on one of this node's leaves, if possible that of a well-placed NIC; or NULL. */
static const fc_host *model_for(const finder *self, const fc_host *host) {
    const fc_host *model = NULL;
    for (const fc_nic *nic = host->nics; nic < host->nics + host->nic_count; nic++) {
        if (self->model_of[nic->at] != FC_NOWHERE && (model == NULL || !is_astray(self, nic))) {
            model = &self->graph->hosts[self->model_of[nic->at]];
        }
    }
    return model;
}

/* The number of the port that the host's NICs all have on their leaves, if it is empty on `leaf`.
 */
static const char *likely_port(const fc_graph *graph, const fc_host *host, uint32_t leaf) {
    const char *port = NULL;
    for (uint32_t i = 0; i < host->nic_count; i++) {
        const fc_cable *cable = &graph->listing->cables[host->nics[i].cable];
        const char *own = fc_cable_fault(graph, cable, FC_FAULT_MISSING).port;
        if (own == NULL || (port != NULL && strcmp(own, port) != 0)) {
            return NULL;
        }
        port = own;
    }
    const uint32_t device = graph->switches[leaf].device;
    return port != NULL && fc_name_find(&graph->listing->ports, device, port) == FC_NOWHERE ? port
                                                                                            : NULL;
}

static void report_missing(const finder *self, const fc_host *host) {
    const fc_graph *graph = self->graph;
    const fc_host *model = model_for(self, host);
    uint64_t present = 0;
    for (const fc_nic *nic = host->nics; nic < host->nics + host->nic_count; nic++) {
        const uint32_t rail = self->rail_of[nic - graph->nics];
        present |= rail != FC_NOWHERE ? UINT64_C(1) << rail : 0;
    }
    fc_fault fault = {FC_FAULT_MISSING,
                      FC_NOWHERE,
                      .far_name = host->name,
                      .far_switch = FC_NOWHERE,
                      .cables = self->rails - host->nic_count,
                      .detail = fc_arena_format(graph->listing->arena, "the node has %u NICs of %u",
                                                host->nic_count, self->rails)};
    if ((uint32_t)__builtin_popcountll(present) != host->nic_count) {
        fc_faults_add(graph, fault, self->faults);
        return;
    }
    fault.cables = 1;
    for (uint32_t rail = 0; rail < self->rails; rail++) {
        if ((present >> rail & 1) == 0) {
            fault.at = model != NULL ? model->nics[rail].at : FC_NOWHERE;
            fault.port = model != NULL ? likely_port(graph, host, fault.at) : NULL;
            fault.far_port = model != NULL ? model->nics[rail].name : self->names[rail];
            fc_faults_add(graph, fault, self->faults);
        }
    }
}

static void report_astray(const finder *self, const fc_nic *nic) {
    const fc_graph *graph = self->graph;
    const fc_host *model = model_for(self, &graph->hosts[nic->host]);
    const uint32_t rail = self->rail_of[nic - graph->nics];
    fc_fault fault =
        fc_cable_fault(graph, &graph->listing->cables[nic->cable], FC_FAULT_WRONG_RAIL);
    fault.far_port = nic->name;
    fault.detail = model != NULL ? fc_arena_format(graph->listing->arena, "belongs on %s",
                                                   graph->switches[model->nics[rail].at].name)
                                 : "the leaf serves another rail";
    fc_faults_add(graph, fault, self->faults);
}

void fc_find_rail_faults(const fc_graph *graph, const fc_roles *roles, fc_arena *scratch,
                         fc_faults *faults) {
    const uint32_t rails = roles->nics_per_node;
    if (rails < 2 || rails > MOST_RAILS) {
        return;
    }
    const size_t switches = graph->switch_count;
    const finder self = {.graph = graph,
                         .rails = rails,
                         .rail_of = fc_arena_alloc(scratch, graph->nic_count, sizeof(uint32_t)),
                         .counts = fc_arena_alloc(scratch, switches * rails, sizeof(uint32_t)),
                         .most = fc_arena_alloc(scratch, switches, sizeof(uint32_t)),
                         .model_of = fc_arena_alloc(scratch, switches, sizeof(uint32_t)),
                         .names = fc_arena_alloc(scratch, rails, sizeof(const char *)),
                         .faults = faults};
    if (scratch->exhausted) {
        return;
    }
    assign_rails(&self, scratch);
    choose_models(&self);
    for (const fc_host *host = graph->hosts; host < graph->hosts + graph->host_count; host++) {
        if (host->is_node && host->nic_count < rails) {
            report_missing(&self, host);
        }
    }
    for (const fc_nic *nic = graph->nics; nic < graph->nics + graph->nic_count; nic++) {
        if (is_astray(&self, nic)) {
            report_astray(&self, nic);
        }
    }
}
