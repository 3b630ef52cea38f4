#include "studies/optical/study.h"

const char *const fc_optical_design_labels[FC_DESIGNS] = {[FC_DESIGN_ALTERNATING] = "Alternating",
                                                          [FC_DESIGN_STATIC] = "Static split",
                                                          [FC_DESIGN_DOUBLED] = "Static, doubled",
                                                          [FC_DESIGN_PACKET] = "Packet-switched"};

/* A step's traffic on one system. */
typedef struct {
    fc_optical_phase mesh, rail;
} step_traffic;

static fc_status price_phase(const fc_system *system, const fc_allocation *job, fc_group group,
                             fc_op op, double bytes, int64_t count, fc_optical_phase *phase,
                             fc_error *error) {
    fc_group_path path;
    fc_collective_time one;
    fc_system_place(system, job, group, &path);
    FC_TRY(fc_collective_evaluate(&path, op, FC_ALGORITHM_AUTO, bytes, &one, error));
    *phase = (fc_optical_phase){(double)count * one.time_s,
                                (double)count * fc_max(one.scale_up_busy_s, one.network_busy_s)};
    return FC_OK;
}

static fc_status price_step(const fc_system *system, const fc_allocation *job,
                            const fc_optical_result *shape, step_traffic *step, fc_error *error) {
    const fc_optical_traffic *traffic = &system->spec.optical.traffic;
    FC_TRY(price_phase(system, job, (fc_group){shape->mesh_gpus, 1}, traffic->mesh_op,
                       traffic->mesh_bytes, traffic->mesh_count, &step->mesh, error));
    FC_TRY(price_phase(system, job, (fc_group){shape->rail_gpus, shape->mesh_gpus}, FC_OP_ALLREDUCE,
                       traffic->rail_bytes, 1, &step->rail, error));
    return FC_OK;
}

static fc_optical_design timed(const step_traffic *step, double mesh_share, double rail_share,
                               double handover_s) {
    fc_optical_design design = {.mesh_s = fc_optical_phase_s(step->mesh, mesh_share),
                                .rail_s = fc_optical_phase_s(step->rail, rail_share),
                                .handover_s = handover_s,
                                .break_even_s = FC_ABSENT};
    design.time_s = design.mesh_s + design.rail_s + handover_s;
    return design;
}

/* A rival's networks are always up, so it has nothing to wait for between the phases. */
static fc_optical_design rival(const fc_optical_result *result, const step_traffic *step,
                               double mesh_share, double rail_share) {
    fc_optical_design design = timed(step, mesh_share, rail_share, 0);
    design.break_even_s =
        fc_optical_break_even_s(result->mesh.time_s + result->rail.time_s, design.time_s);
    return design;
}

/* NICs are counted, since the doubled design has more of them. */
static void add_parts(const fc_parts *parts, const double scale[FC_PART_KINDS],
                      fc_optical_design *design) {
    bool is_priced = true;
    for (size_t kind = 0; kind < FC_PART_KINDS; kind++) {
        const fc_part *part = &parts->part[kind];
        const double count = (double)part->count * (scale != NULL ? scale[kind] : 1);
        if (count > 0) {
            is_priced = is_priced && !fc_is_absent(part->unit_usd);
            design->cost_usd += count * part->unit_usd;
            design->power_watts += count * part->unit_watts;
            design->transceivers +=
                kind == FC_PART_TRANSCEIVER || kind == FC_PART_LONG_TRANSCEIVER ? count : 0;
        }
    }
    design->cost_usd = is_priced ? design->cost_usd : FC_ABSENT;
}

/* An alternating transceiver has a 1x2 switch and a fibre into each network. A static one has no
 * switch and one fibre, though every link still needs a fibre of its own. */
static void add_static_parts(const fc_parts *alternating, fc_optical_design *design) {
    double fibres = 0;
    for (size_t i = 0; i < alternating->layer_count; i++) {
        const fc_layer *layer = &alternating->layer[i];
        fibres += fc_max((double)layer->links, (double)layer->cables / 2);
    }
    const double split[FC_PART_KINDS] = {[FC_PART_FIBRE] = fibres / (double)alternating->cables,
                                         [FC_PART_LONG_FIBRE] =
                                             fibres / (double)alternating->cables,
                                         [FC_PART_TRANSCEIVER] = 1,
                                         [FC_PART_LONG_TRANSCEIVER] = 1,
                                         [FC_PART_NIC] = 1};
    const double doubled[FC_PART_KINDS] = {[FC_PART_FIBRE] = 1,
                                           [FC_PART_LONG_FIBRE] = 1,
                                           [FC_PART_TRANSCEIVER] = 2,
                                           [FC_PART_LONG_TRANSCEIVER] = 2,
                                           [FC_PART_NIC] = 2};
    add_parts(alternating, split, &design[FC_DESIGN_STATIC]);
    add_parts(alternating, doubled, &design[FC_DESIGN_DOUBLED]);
}

static fc_status compare_static(const fc_case *input, fc_optical_result *result, fc_error *error) {
    const fc_system *system = &input->system;
    step_traffic step;
    FC_TRY(price_step(system, &input->allocation, result, &step, error));
    const double given_share = system->spec.optical.traffic.static_mesh_share;
    const double share =
        given_share > 0 ? given_share : fc_optical_best_mesh_share(step.mesh, step.rail);
    fc_optical_design *design = result->design;
    result->mesh = step.mesh;
    result->rail = step.rail;
    result->static_mesh_share = share;
    design[FC_DESIGN_ALTERNATING] = timed(&step, 1, 1, FC_SWITCHINGS_PER_STEP * result->outage_s);
    design[FC_DESIGN_STATIC] = rival(result, &step, share, 1 - share);
    design[FC_DESIGN_DOUBLED] = rival(result, &step, 1, 1);
    result->outage_share =
        design[FC_DESIGN_ALTERNATING].handover_s / design[FC_DESIGN_ALTERNATING].time_s;
    add_parts(&system->network_parts, NULL, &design[FC_DESIGN_ALTERNATING]);
    add_static_parts(&system->network_parts, design);
    return FC_OK;
}

/* The packet fabric carries both kinds of traffic on the same ports, with no scale-up fabric. For
 * the same money it has that share of its ports. */
static fc_status compare_packet(const fc_case *input, fc_optical_result *result, fc_error *error) {
    fc_hardware_spec spec = input->scenario.hardware;
    fc_topology_kind *kind = &spec.network.topology.kind;
    if (*kind == FC_TOPOLOGY_AUTO || *kind == FC_TOPOLOGY_OPTICAL_ALTERNATING) {
        *kind = FC_TOPOLOGY_FAT_TREE;
    }
    spec.gpus = input->system.gpus;
    spec.scale_up_domain = 1;
    fc_system system = {0};
    fc_allocation job;
    step_traffic step;
    FC_TRY_AT(fc_allocate(&spec, &input->scenario.job, &system, &job, error), error,
              "the packet-switched rival");
    FC_TRY_AT(price_step(&system, &job, result, &step, error), error, "the packet-switched rival");
    fc_optical_design *packet = &result->design[FC_DESIGN_PACKET];
    *packet = rival(result, &step, 1, 1);
    add_parts(&system.network_parts, NULL, packet);
    const double budget_usd = result->design[FC_DESIGN_ALTERNATING].cost_usd;
    result->equal_cost_break_even_s = FC_ABSENT;
    if (!fc_is_absent(budget_usd) && !fc_is_absent(packet->cost_usd)) {
        const double share = budget_usd / packet->cost_usd;
        result->equal_cost_break_even_s = rival(result, &step, share, share).break_even_s;
    }
    return FC_OK;
}

/* Settings of switches belong to the packet-switched rival. Left on auto, the job is a square: as
 * many meshes as a mesh has GPUs. */
fc_status fc_optical_prepare(fc_case *input, fc_error *error) {
    fc_hardware_spec spec = input->scenario.hardware;
    fc_topology_spec *topology = &spec.network.topology;
    int64_t domain = 0;
    FC_TRY(fc_system_count_gpus(&spec, &domain, &spec.gpus, error));
    if (input->scenario.hardware.gpus == FC_AUTO && spec.gpus <= domain) {
        const int64_t job_gpus = input->scenario.job.gpus;
        spec.gpus = job_gpus != FC_AUTO ? job_gpus : fc_min_count(domain * domain, FC_MAX_GPUS);
    }
    if (topology->kind != FC_TOPOLOGY_OPTICAL_ALTERNATING) {
        topology->kind = FC_TOPOLOGY_OPTICAL_ALTERNATING;
        topology->tiers = topology->planes = FC_AUTO;
        topology->oversubscription = topology->spine_oversubscription = 1;
        topology->dims = (fc_dims){0};
    }
    spec.network.reduction.use = spec.scale_up.reduction.use = FC_REDUCTION_OFF;
    return fc_allocate(&spec, &input->scenario.job, &input->system, &input->allocation, error);
}

static fc_status check_shape(const fc_system *system, const fc_allocation *job, fc_error *error) {
    const long long domain = system->scale_up_domain;
    if (domain < 2) {
        return FC_REFUSE(error, "scale_up.domain is 1; an optical mesh needs at least 2 GPUs");
    }
    if (job->domains < 2 || job->gpus != job->domains * domain) {
        return FC_REFUSE(error,
                         "%s is %lld; alternation needs two or more whole meshes of "
                         "scale_up.domain = %lld GPUs: %lld, %lld and so on",
                         job->size_key, (long long)job->gpus, domain, 2 * domain, 3 * domain);
    }
    return FC_OK;
}

static void fill_transfer(const fc_hardware_spec *spec, fc_optical_result *result) {
    const double bytes = spec->optical.traffic.transfer_bytes;
    result->outage_s = fc_optical_outage_s(&spec->optical);
    result->transfer_s =
        fc_optical_transfer_s(&spec->optical, spec->network.link.rate_bits_per_s, bytes);
    result->switched_transfer_s = result->outage_s + result->transfer_s;
    result->transfer_bytes_per_s = bytes > 0 ? bytes / result->switched_transfer_s : 0;
}

fc_status fc_optical_evaluate(const fc_case *input, void *output, fc_error *error) {
    fc_optical_result *result = output;
    const fc_system *system = &input->system;
    FC_TRY(check_shape(system, &input->allocation, error));
    result->gpus = input->allocation.gpus;
    result->mesh_gpus = system->scale_up_domain;
    result->rail_gpus = input->allocation.domains;
    result->ports_per_gpu = system->network.ports_per_gpu;
    fill_transfer(&system->spec, result);
    FC_TRY(compare_static(input, result, error));
    return input->with_details ? compare_packet(input, result, error) : (fc_status)FC_OK;
}
