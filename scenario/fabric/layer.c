#include "scenario/fabric/layer.h"

#include "scenario/fabric/read.h"
#include "topologies/files/formats/infiniband.h"
#include "topologies/files/node_set.h"

/* A file, or a list of nodes on one, with what came of reading it. */
typedef struct fc_shelved {
    struct fc_shelved *older;
    const char *text;    /* network.file or job.nodes */
    const char *columns; /* of a file */
    const fc_survey *on; /* of a list */
    const fc_survey *survey;
    fc_node_set *nodes;
    fc_status status;
    const char *message;
} shelved;

static bool same_text(const char *one, const char *other) {
    return one == NULL || other == NULL ? one == other : strcmp(one, other) == 0;
}

static fc_status work_out(const fc_inputs *inputs, fc_arena *arena, shelved *entry,
                          fc_error *error) {
    if (entry->on == NULL) {
        const fc_fabric_source source = {entry->text, entry->columns, inputs->encoding};
        return fc_fabric_read(&source, arena, &entry->survey, error);
    }
    entry->nodes = fc_arena_alloc(arena, 1, sizeof *entry->nodes);
    if (entry->nodes == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    FC_TRY(fc_node_set_locate(entry->on, entry->text, false, arena, entry->nodes, error));
    return fc_node_set_weigh(entry->nodes, arena, error);
}

/* NULL if memory ran out. */
static const shelved *find_or_add(const fc_inputs *inputs, const shelved *wanted) {
    fc_shelf *shelf = fc_inputs_shelf(inputs);
    if (shelf == NULL) {
        return NULL;
    }
    for (const shelved *entry = shelf->newest; entry != NULL; entry = entry->older) {
        if (entry->on == wanted->on && same_text(entry->text, wanted->text) &&
            same_text(entry->columns, wanted->columns)) {
            return entry;
        }
    }
    fc_arena *arena = shelf->arena;
    shelved *entry = fc_arena_alloc(arena, 1, sizeof *entry);
    const shelved copy = {shelf->newest, fc_arena_copy(arena, wanted->text),
                          wanted->columns != NULL ? fc_arena_copy(arena, wanted->columns) : NULL,
                          .on = wanted->on};
    if (arena->exhausted) {
        return NULL;
    }
    fc_error error = {""};
    *entry = copy;
    entry->status = work_out(inputs, arena, entry, &error);
    entry->message = fc_arena_copy(arena, error.message);
    shelf->newest = entry->message != NULL ? entry : shelf->newest;
    return entry->message != NULL ? entry : NULL;
}

static fc_status take_down(const fc_inputs *inputs, shelved *wanted, fc_error *error) {
    const shelved *entry = NULL;
#pragma omp critical(fc_shelf)
    entry = find_or_add(inputs, wanted);
    if (entry == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    *wanted = *entry;
    fc_error_set(entry->status != FC_OK ? error : NULL, "%s", entry->message);
    return entry->status;
}

fc_status fc_fabric_attach(const fc_inputs *inputs, fc_scenario *scenario, fc_error *error) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    fc_topology_spec *topology = &scenario->hardware.network.topology;
    if (hardware->network_file == NULL) {
        return scenario->job.nodes == NULL
                   ? FC_OK
                   : FC_REFUSE(error,
                               "job.nodes needs network.file, to tell where those nodes lie; "
                               "`fabricast topology --cabling FILE.csv` writes one for a design");
    }
    shelved file = {.text = hardware->network_file, .columns = hardware->network_file_columns};
    FC_TRY_AT(take_down(inputs, &file, error), error, "network.file");
    topology->survey = file.survey;
    if (scenario->job.nodes != NULL) {
        shelved list = {.text = scenario->job.nodes, .on = file.survey};
        FC_TRY_AT(take_down(inputs, &list, error), error, "job.nodes");
        topology->job_nodes = list.nodes;
    }
    return FC_OK;
}

fc_preset_id fc_fabric_link(const fc_scenario *scenario) {
    const fc_survey *survey = scenario->hardware.network.topology.survey;
    if (survey == NULL) {
        return 0;
    }
    const uint32_t usual = survey->graph.usual_cable;
    const char *speed = usual != FC_NOWHERE ? survey->listing.cables[usual].speed : NULL;
    const char *name = survey->listing.link != NULL ? survey->listing.link
                       : speed != NULL              ? fc_ib_link_of(speed)
                                                    : NULL;
    return name != NULL ? fc_preset_find(FC_PRESET_LINK, name) : 0;
}

/* Where the GPUs' scale-up domain is a rack, Slurm's blocks are those racks, less their spares. */
static double domain_gpus(const fc_hardware_spec *hardware, const fc_survey *survey) {
    const int64_t block_gpus = survey->tiers.tier[0].usual.nodes * hardware->gpus_per_node;
    return survey->listing.has_blocks && block_gpus < hardware->scale_up_domain
               ? (double)block_gpus
               : survey->regular.domain_gpus;
}

size_t fc_fabric_settings(const fc_scenario *scenario, fc_setting *settings) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    const fc_fabric_spec *network = &hardware->network;
    const fc_survey *survey = network->topology.survey;
    if (survey == NULL) {
        return 0;
    }
    const fc_topology_kind kind = survey->regular.kind;
    const bool alternates = kind == FC_TOPOLOGY_OPTICAL_ALTERNATING;
    /* A grid's cables may have only some lanes of a port, so they do not tell its rate. */
    const bool is_grid = survey->graph.is_direct && kind != FC_TOPOLOGY_AUTO;
    const bool counts_nics = fc_survey_counts_nics(survey);
    const int64_t ports = survey->roles.nics_per_node;
    const int64_t nic_ports = ports % network->topology.ports == 0 ? network->topology.ports : 1;
    const int64_t nics = ports / nic_ports;
    const struct {
        const void *member;
        double value; /* 0 if the file does not tell */
    } told[FC_MAX_FABRIC_SETTINGS] = {
        {&network->link.rate_bits_per_s,
         is_grid && !alternates ? 0 : survey->graph.usual_bits_per_s},
        {&network->link.cable_length_m, survey->census.edge_length_m},
        {&network->topology.trunk_length_m, survey->census.trunk_length_m},
        {&network->topology.kind, alternates ? kind : 0},
        {&network->topology.ports, counts_nics ? (double)nic_ports : 0},
        {&hardware->nics_per_node, counts_nics ? (double)nics : 0},
        {&hardware->scale_up_domain, domain_gpus(hardware, survey)}};
    size_t count = 0;
    for (size_t i = 0; i < FC_COUNT_OF(told); i++) {
        if (told[i].value > 0) {
            const fc_key key = fc_scenario_key_of(scenario, told[i].member);
            const fc_parameter *parameter = fc_key_parameter(key);
            const double value = fc_parameter_is_numeric(parameter)
                                     ? fc_clamp(told[i].value, parameter->min, parameter->max)
                                     : told[i].value;
            settings[count++] = (fc_setting){key, {.number = value}, survey->path};
        }
    }
    return count;
}
