#include "topologies/files/faults.h"

#include "core/unit.h"

void fc_faults_add(const fc_graph *graph, fc_fault fault, fc_faults *faults) {
    fc_fault *items =
        fc_arena_grow(graph->listing->arena, faults->items, faults->count, sizeof fault);
    if (items != NULL) {
        faults->items = items;
        items[faults->count++] = fault;
        faults->cables[fault.kind] += fault.cables;
    }
}

fc_fault fc_cable_fault(const fc_graph *graph, const fc_cable *cable, fc_fault_kind kind) {
    const uint32_t at[2] = {graph->switch_of[cable->end[0].device],
                            graph->switch_of[cable->end[1].device]};
    const int near =
        at[0] == FC_NOWHERE ||
        (at[1] != FC_NOWHERE && graph->switches[at[1]].level < graph->switches[at[0]].level);
    const fc_device *far = &graph->listing->devices[cable->end[!near].device];
    return (fc_fault){.kind = kind,
                      .at = at[near],
                      .port = cable->end[near].port,
                      .far_name = far->name,
                      .far_port = far->adapter != NULL ? far->adapter : cable->end[!near].port,
                      .far_switch = at[!near],
                      .cables = 1};
}

const char *fc_cable_kind(fc_arena *arena, const fc_cable *cable) {
    const char *kind =
        cable->speed != NULL ? fc_arena_format(arena, "%ux%s", cable->lanes, cable->speed)
        : cable->bits_per_s > 0
            ? fc_arena_copy(arena, fc_show(cable->bits_per_s, FC_UNIT_BITS_PER_S).text)
            : "";
    return kind != NULL ? kind : "";
}
