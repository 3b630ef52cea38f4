#include "studies/topology/cabling.h"

#include "reports/writer.h"
#include "scenario/fabric/cabling.h"
#include "topologies/files/survey.h"
#include "topologies/files/wiring.h"

fc_status fc_design_wire(const fc_system *system, fc_listing *listing, fc_error *error) {
    const fc_fabric *network = &system->network;
    const fc_topology *topology = fc_topologies[network->kind];
    if (!network->is_built) {
        return FC_REFUSE(error, "the cluster is one scale-up domain and has no network; set "
                                "cluster.gpus to its size");
    }
    fc_layer layers[FC_MAX_TIERS];
    const size_t count = topology->layers(&system->spec.network, network, layers);
    int64_t cables = 0;
    for (size_t i = 0; i < count; i++) {
        cables += layers[i].cables;
    }
    if (cables == 0 || cables > FC_MAX_CABLES) {
        return FC_REFUSE(error, "the network has %lld cables; a list holds from 1 to %d",
                         (long long)cables, FC_MAX_CABLES);
    }
    fc_wiring_job job = {&system->spec.network, network, layers, count, listing, FC_OK, error};
    topology->wire(&job);
    return job.status == FC_OK && listing->arena->exhausted ? FC_OUT_OF_MEMORY(error) : job.status;
}

/* An adapter that was listed apart from its host gives its name to the port. */
static const char *port_name(const fc_listing *listing, fc_cable_end end, fc_arena *arena) {
    const char *adapter = listing->devices[end.device].adapter;
    return adapter == NULL || *adapter == '\0' ? end.port
           : strcmp(end.port, "1") == 0        ? adapter
                                               : fc_arena_format(arena, "%s/%s", adapter, end.port);
}

static void write_sheet(const fc_system *system, const fc_listing *listing, bool decimal_comma,
                        fc_arena *arena, fc_buffer *out) {
    static const char *const names[] = {"StartDevice",  "StartPort",  "EndDevice", "EndPort",
                                        "Speed (Mb/s)", "Length (m)", "StartType", "EndType",
                                        "Layer",        "Medium",     "Link"};
    const fc_row_layout layout = {FC_FORMAT_CSV, decimal_comma, names, FC_COUNT_OF(names)};
    const fc_link_spec *link = &system->spec.network.link;
    fc_write_header(&layout, out);
    for (uint32_t i = 0; i < listing->cable_count; i++) {
        const fc_cable *cable = &listing->cables[i];
        const fc_device *start = &listing->devices[cable->end[0].device];
        const fc_device *end = &listing->devices[cable->end[1].device];
        const bool has_length = cable->length_m > 0;
        const fc_medium medium =
            system->alternates ? FC_MEDIUM_FIBRE : fc_cable_medium(&link->cable, cable->length_m);
        const fc_cell cells[FC_COUNT_OF(names)] = {
            fc_text(start->name),
            fc_text(port_name(listing, cable->end[0], arena)),
            fc_text(end->name),
            fc_text(port_name(listing, cable->end[1], arena)),
            fc_number(cable->bits_per_s > 0 ? cable->bits_per_s / 1e6 : FC_ABSENT, FC_UNIT_NONE),
            fc_number(has_length ? cable->length_m : FC_ABSENT, FC_UNIT_NONE),
            fc_text(fc_cabling_type_name(start)),
            fc_text(fc_cabling_type_name(end)),
            fc_text(cable->layer),
            fc_text(has_length ? fc_medium_names[medium] : NULL),
            fc_text(fc_preset_of(link->preset)->name)};
        if (!fc_cable_is_internal(listing, cable)) {
            fc_write_row(&layout, cells, i, out);
        }
    }
}

fc_status fc_cabling_write(const fc_case *input, bool decimal_comma, fc_buffer *out,
                           fc_error *error) {
    const fc_system *system = &input->system;
    const fc_survey *survey = system->spec.network.topology.survey;
    if (survey != NULL && survey->listing.is_locality) {
        return FC_REFUSE(error, "%s tells which nodes share a switch, but has no cables to list",
                         survey->path);
    }
    fc_arena arena = {0};
    fc_listing design = {.arena = &arena};
    fc_status status = survey != NULL ? FC_OK : fc_design_wire(system, &design, error);
    if (status == FC_OK) {
        write_sheet(system, survey != NULL ? &survey->listing : &design, decimal_comma, &arena,
                    out);
        status = arena.exhausted || out->exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
    }
    fc_arena_free(&arena);
    return status;
}
