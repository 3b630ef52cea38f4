#include "topologies/files/graph.h"

#include <stdlib.h>

#include "core/numeric.h"

uint32_t fc_set_root(uint32_t *parent, uint32_t member) {
    while (parent[member] != member) {
        member = parent[member] = parent[parent[member]];
    }
    return member;
}

void fc_set_join(uint32_t *parent, uint32_t one, uint32_t other) {
    one = fc_set_root(parent, one);
    other = fc_set_root(parent, other);
    parent[one > other ? one : other] = one > other ? other : one;
}

uint32_t *fc_sets_new(fc_arena *arena, uint32_t count) {
    uint32_t *parent = fc_arena_alloc(arena, count, sizeof *parent);
    for (uint32_t i = 0; parent != NULL && i < count; i++) {
        parent[i] = i;
    }
    return parent;
}

static int by_value(const void *left, const void *right) {
    const double one = *(const double *)left;
    const double other = *(const double *)right;
    return (one > other) - (one < other);
}

double fc_upper_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return count > 0 ? values[count / 2] : 0;
}

double fc_cable_capacity(const fc_graph *graph, const fc_cable *cable) {
    return cable->is_inactive ? 0
           : cable->bits_per_s > 0 && graph->usual_bits_per_s > 0
               ? cable->bits_per_s / graph->usual_bits_per_s
               : 1;
}

bool fc_cable_is_trunk(const fc_graph *graph, const fc_cable *cable) {
    const uint32_t one = graph->switch_of[cable->end[0].device];
    const uint32_t other = graph->switch_of[cable->end[1].device];
    return one != FC_NOWHERE && other != FC_NOWHERE && one != other;
}

bool fc_cable_is_loop(const fc_graph *graph, const fc_cable *cable) {
    const uint32_t device = cable->end[0].device;
    return device == cable->end[1].device && graph->switch_of[device] != FC_NOWHERE;
}

static bool is_host(const fc_device *device) {
    return device->kind == FC_DEVICE_NODE || device->kind == FC_DEVICE_GPU ||
           device->kind == FC_DEVICE_DOMAIN;
}

/* Whether this end of the cable is a host's port on a switch. */
static bool is_nic(const fc_graph *graph, const fc_cable *cable, int side) {
    return is_host(&graph->listing->devices[cable->end[side].device]) &&
           graph->switch_of[cable->end[!side].device] != FC_NOWHERE;
}

/* Namesakes keep the order of the file. */
static int by_name(const char *name, uint32_t place, const char *other_name, uint32_t other_place) {
    const int order = fc_name_compare(name, other_name);
    return order != 0 ? order : (place > other_place) - (place < other_place);
}

static int by_switch_name(const void *left, const void *right) {
    const fc_switch *one = left;
    const fc_switch *other = right;
    return by_name(one->name, one->device, other->name, other->device);
}

static void list_switches(fc_graph *graph) {
    const fc_listing *listing = graph->listing;
    uint32_t switches = 0;
    for (uint32_t i = 0; i < listing->device_count; i++) {
        switches += listing->devices[i].kind == FC_DEVICE_SWITCH;
        graph->switch_of[i] = FC_NOWHERE;
    }
    graph->is_direct = switches == 0;
    graph->switches = fc_arena_alloc(
        listing->arena, graph->is_direct ? listing->device_count : switches, sizeof(fc_switch));
    if (graph->switches == NULL) {
        return;
    }
    for (uint32_t i = 0; i < listing->device_count; i++) {
        if (graph->is_direct || listing->devices[i].kind == FC_DEVICE_SWITCH) {
            graph->switches[graph->switch_count++] =
                (fc_switch){listing->devices[i].name, .device = i};
        }
    }
    qsort(graph->switches, graph->switch_count, sizeof(fc_switch), by_switch_name);
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        graph->switch_of[graph->switches[i].device] = i;
    }
}

/* The median rate of the NICs' cables or, if none of those has a rate, of the others. */
static void find_usual_rate(fc_graph *graph, double *rates) {
    const fc_listing *listing = graph->listing;
    size_t count = 0;
    for (int pass = 0; pass < 2 && count == 0; pass++) {
        for (uint32_t i = 0; i < listing->cable_count; i++) {
            const fc_cable *cable = &listing->cables[i];
            if (cable->bits_per_s > 0 &&
                (pass > 0 || is_nic(graph, cable, 0) || is_nic(graph, cable, 1))) {
                rates[count++] = cable->bits_per_s;
            }
        }
    }
    graph->usual_bits_per_s = fc_upper_median(rates, count);
    for (uint32_t i = 0; i < listing->cable_count && graph->usual_cable == FC_NOWHERE; i++) {
        graph->usual_cable =
            listing->cables[i].bits_per_s == graph->usual_bits_per_s ? i : FC_NOWHERE;
    }
}

static int by_far_end(const void *left, const void *right) {
    const uint32_t one = ((const fc_trunk *)left)->to;
    const uint32_t other = ((const fc_trunk *)right)->to;
    return (one > other) - (one < other);
}

/* Moves the switch's trunks, so far one for each cable, to the end of those already merged. */
static void merge_trunks(fc_graph *graph, fc_switch *own) {
    const fc_trunk *cables = own->trunks;
    qsort(own->trunks, own->trunk_cables, sizeof *own->trunks, by_far_end);
    own->trunks = graph->trunks + graph->trunk_count;
    for (uint32_t i = 0; i < own->trunk_cables; i++) {
        const fc_trunk cable = cables[i];
        own->trunk_capacity += cable.capacity;
        if (i == 0 || own->trunks[own->trunk_count - 1].to != cable.to) {
            own->trunks[own->trunk_count++] = cable;
        } else {
            fc_trunk *trunk = &own->trunks[own->trunk_count - 1];
            trunk->cables++;
            trunk->capacity += cable.capacity;
            trunk->slowest = fc_min(trunk->slowest, cable.capacity);
        }
    }
    graph->trunk_count += own->trunk_count;
}

static void list_trunks(fc_graph *graph) {
    const fc_listing *listing = graph->listing;
    fc_trunk *room = graph->trunks;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        graph->switches[i].trunks = room;
        room += listing->devices[graph->switches[i].device].cables;
    }
    for (uint32_t i = 0; i < listing->cable_count; i++) {
        const fc_cable *cable = &listing->cables[i];
        const double capacity = fc_cable_capacity(graph, cable);
        if (fc_cable_is_loop(graph, cable)) {
            graph->switches[graph->switch_of[cable->end[0].device]].loop_capacity += 2 * capacity;
        }
        for (int side = 0; side < 2 && capacity > 0 && fc_cable_is_trunk(graph, cable); side++) {
            fc_switch *own = &graph->switches[graph->switch_of[cable->end[side].device]];
            own->trunks[own->trunk_cables++] =
                (fc_trunk){graph->switch_of[cable->end[!side].device], 1, capacity, capacity};
        }
    }
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        merge_trunks(graph, &graph->switches[i]);
    }
}

const fc_trunk *fc_trunk_between(const fc_graph *graph, uint32_t from, uint32_t to) {
    const fc_switch *own = &graph->switches[from];
    return bsearch(&(fc_trunk){.to = to}, own->trunks, own->trunk_count, sizeof(fc_trunk),
                   by_far_end);
}

static void find_parts(fc_graph *graph, uint32_t *sets) {
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        for (uint32_t t = 0; t < graph->switches[i].trunk_count; t++) {
            fc_set_join(sets, i, graph->switches[i].trunks[t].to);
        }
    }
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const uint32_t root = fc_set_root(sets, i);
        graph->switches[i].part = root == i ? graph->part_count++ : graph->switches[root].part;
    }
}

static int by_host_name(const void *left, const void *right) {
    const fc_host *one = left;
    const fc_host *other = right;
    return by_name(one->name, one->device, other->name, other->device);
}

/* Adapters whose descriptions start with the same word are one host. */
static void list_hosts(fc_graph *graph) {
    const fc_listing *listing = graph->listing;
    uint32_t count = 0;
    for (uint32_t i = 0; i < listing->device_count; i++) {
        const fc_device *device = &listing->devices[i];
        if (is_host(device)) {
            graph->hosts[count++] =
                (fc_host){device->name, i, graph->nics, .is_unnamed = device->is_unnamed};
        }
    }
    qsort(graph->hosts, count, sizeof(fc_host), by_host_name);
    for (uint32_t i = 0; i < count; i++) {
        const fc_host host = graph->hosts[i];
        if (fc_name_find(&graph->host_names, 0, host.name) == FC_NOWHERE) {
            fc_name_add(&graph->host_names, listing->arena, 0, host.name, graph->host_count);
            graph->hosts[graph->host_count++] = host;
        }
    }
}

/* Slurm knows node1.example.org as node1. */
static void add_short_names(fc_graph *graph) {
    fc_arena *arena = graph->listing->arena;
    for (uint32_t i = 0; i < graph->host_count; i++) {
        const char *name = graph->hosts[i].name;
        const char *dot = strchr(name, '.');
        const char *start =
            dot != NULL ? fc_arena_format(arena, "%.*s", (int)(dot - name), name) : NULL;
        if (start != NULL && fc_name_find(&graph->host_names, 0, start) == FC_NOWHERE) {
            fc_name_add(&graph->host_names, arena, 0, start, i);
        }
    }
}

static int by_host_and_name(const void *left, const void *right) {
    const fc_nic *one = left;
    const fc_nic *other = right;
    return one->host != other->host ? (one->host > other->host) - (one->host < other->host)
                                    : by_name(one->name, one->cable, other->name, other->cable);
}

static const char *nic_name(const fc_listing *listing, fc_cable_end end) {
    const char *adapter = listing->devices[end.device].adapter;
    const char *port = end.port != NULL ? end.port : "";
    return adapter == NULL || *adapter == '\0' ? port
           : strcmp(port, "1") == 0            ? adapter
                                    : fc_arena_format(listing->arena, "%s/%s", adapter, port);
}

static void list_nics(fc_graph *graph) {
    const fc_listing *listing = graph->listing;
    for (uint32_t i = 0; i < 2 * listing->cable_count; i++) {
        const fc_cable *cable = &listing->cables[i / 2];
        const int side = (int)(i % 2);
        if (is_nic(graph, cable, side)) {
            const uint32_t device = cable->end[side].device;
            graph->nics[graph->nic_count++] = (fc_nic){
                .name = nic_name(listing, cable->end[side]),
                .host = fc_name_find(&graph->host_names, 0, listing->devices[device].name),
                .at = graph->switch_of[graph->is_direct ? device : cable->end[!side].device],
                .cable = i / 2,
                .capacity = fc_cable_capacity(graph, cable)};
        }
    }
    if (listing->arena->exhausted) {
        return;
    }
    qsort(graph->nics, graph->nic_count, sizeof(fc_nic), by_host_and_name);
    for (fc_nic *nic = graph->nics; nic < graph->nics + graph->nic_count; nic++) {
        fc_host *host = &graph->hosts[nic->host];
        host->nics = host->nic_count++ == 0 ? nic : host->nics;
        graph->switches[nic->at].nics++;
        graph->switches[nic->at].nic_capacity += nic->capacity;
    }
}

fc_status fc_graph_build(const fc_listing *listing, fc_graph *graph, fc_error *error) {
    fc_arena *arena = listing->arena;
    const size_t ends = 2 * (size_t)listing->cable_count;
    *graph =
        (fc_graph){.listing = listing,
                   .usual_cable = FC_NOWHERE,
                   .trunks = fc_arena_alloc(arena, ends, sizeof(fc_trunk)),
                   .hosts = fc_arena_alloc(arena, listing->device_count, sizeof(fc_host)),
                   .nics = fc_arena_alloc(arena, ends, sizeof(fc_nic)),
                   .switch_of = fc_arena_alloc(arena, listing->device_count, sizeof(uint32_t))};
    double *rates = fc_arena_alloc(arena, listing->cable_count, sizeof *rates);
    uint32_t *sets = fc_sets_new(arena, listing->device_count);
    if (!arena->exhausted) {
        list_switches(graph);
        list_hosts(graph);
        add_short_names(graph);
    }
    if (!arena->exhausted) {
        find_usual_rate(graph, rates);
        list_trunks(graph);
        find_parts(graph, sets);
        list_nics(graph);
    }
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

uint32_t fc_graph_search(const fc_graph *graph, uint32_t sources, uint32_t *order,
                         uint32_t *distance) {
    memset(distance, 0xFF, graph->switch_count * sizeof *distance);
    for (uint32_t i = 0; i < sources; i++) {
        distance[order[i]] = 0;
    }
    uint32_t reached = sources;
    for (uint32_t i = 0; i < reached; i++) {
        const fc_switch *from = &graph->switches[order[i]];
        for (const fc_trunk *trunk = from->trunks; trunk < from->trunks + from->trunk_count;
             trunk++) {
            if (distance[trunk->to] == FC_NOWHERE) {
                distance[trunk->to] = distance[order[i]] + 1;
                order[reached++] = trunk->to;
            }
        }
    }
    return reached;
}
