#include "analysis/evidence/unmeasured.h"

/* The published on/off pairs for network SHARP start at 8 GiB; a bandwidth holds somewhat lower. */
#define SMALLEST_MEASURED_SHARP_BYTES (128.0 * 1024 * 1024)

/* Assumed: the measured clusters each stand in one data hall. */
#define LONGEST_MEASURED_CABLE_M 100.0

enum { LARGEST_MEASURED_MESH = 8 };

int64_t fc_measured_gpus(const fc_case *input, fc_forecast_kind kind) {
    const fc_uncertainty_spec *spec = &input->scenario.uncertainty;
    if (kind == FC_FORECAST_TRAINING) {
        const fc_scenario *scenario = &input->scenario;
        return fc_gpu_is_nominal(&scenario->hardware.gpu, &scenario->nominal) ? spec->training_gpus
                                                                              : 0;
    }
    return fc_min_count(spec->collective_gpus,
                        input->allocation.domains > 1 ? spec->network_gpus : spec->domain_gpus);
}

static bool has_measured_topology(const fc_system *system, bool is_network) {
    static const unsigned networks = 1U << FC_TOPOLOGY_FAT_TREE | 1U << FC_TOPOLOGY_RAIL_OPTIMIZED |
                                     1U << FC_TOPOLOGY_SWITCH | 1U << FC_TOPOLOGY_DRAGONFLY;
    if (is_network) {
        return (networks >> system->network.kind & 1) != 0;
    }
    return system->scale_up.kind == FC_TOPOLOGY_SWITCH ||
           (system->scale_up.kind == FC_TOPOLOGY_FULL_MESH &&
            system->scale_up_domain <= LARGEST_MEASURED_MESH);
}

/* The published runs state no taper, failed link, other traffic, credit window or long cable. */
static bool is_constrained(const fc_fabric_spec *fabric) {
    return fabric->topology.oversubscription > 1 || fabric->topology.spine_oversubscription > 1 ||
           fabric->topology.failed_links > 0 || fabric->link.load > 0 ||
           fabric->link.credits.window_bytes != FC_AUTO ||
           fabric->link.cable_length_m > LONGEST_MEASURED_CABLE_M;
}

/* Switches take no part in an all-to-all or a send, and only MoE dispatch and broadcast multicast.
 */
static const char *unmeasured_switching(const fc_fabric_spec *fabric, bool is_network,
                                        const fc_collective_spec *collective) {
    const fc_reduction_spec *reduction = &fabric->reduction;
    const fc_op op = collective->op;
    if (reduction->multicast && (op == FC_OP_BROADCAST || op == FC_OP_DISPATCH)) {
        return "unmeasured multicast";
    }
    if (!fc_reduction_is_enabled(reduction) || op == FC_OP_ALLTOALL || op == FC_OP_SENDRECV ||
        fc_op_is_moe(op)) {
        return NULL;
    }
    if (reduction->engine == FC_ENGINE_GENERIC) {
        return "unmeasured switch reduction";
    }
    return is_network && collective->size_bytes < SMALLEST_MEASURED_SHARP_BYTES
               ? "unmeasured SHARP size"
               : NULL;
}

static bool has_measured_library(const fc_scenario *scenario) {
    const fc_library_spec *library = &scenario->hardware.library;
    const fc_algorithm algorithm = scenario->collective.algorithm;
    const bool exchanges =
        scenario->collective.op == FC_OP_ALLTOALL || fc_op_is_moe(scenario->collective.op);
    return library->buffers == FC_BUFFERS_GPU && library->protocol == FC_PROTOCOL_AUTO &&
           library->offer == FC_OFFER_NCCL && algorithm != FC_ALGORITHM_HALVING_DOUBLING &&
           algorithm != FC_ALGORITHM_MULTICAST &&
           (algorithm != FC_ALGORITHM_HIERARCHICAL || exchanges);
}

const char *fc_unmeasured_fabric(const fc_case *input, bool is_network) {
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    const fc_fabric_spec *fabric = is_network ? &hardware->network : &hardware->scale_up;
    if (is_network && input->allocation.domains == 1) {
        return NULL;
    }
    const fc_nominal *nominal = &input->scenario.nominal;
    if (!fabric->link.measured ||
        !fc_link_is_nominal(&fabric->link, is_network ? &nominal->network : &nominal->scale_up)) {
        return "unmeasured link";
    }
    if (!has_measured_topology(&input->system, is_network)) {
        return "unmeasured topology";
    }
    if (is_constrained(fabric)) {
        return "unmeasured fabric setting";
    }
    return has_measured_library(&input->scenario) ? NULL : "unmeasured library setting";
}

const char *fc_unmeasured_part(const fc_case *input, fc_forecast_kind kind) {
    const fc_scenario *scenario = &input->scenario;
    const fc_hardware_spec *hardware = &scenario->hardware;
    const bool crosses = input->allocation.domains > 1;
    if (kind == FC_FORECAST_TRAINING && fc_measured_gpus(input, kind) == 0) {
        return "unmeasured GPU";
    }
    const char *fabric = fc_unmeasured_fabric(input, false);
    fabric = fabric != NULL ? fabric : fc_unmeasured_fabric(input, true);
    if (fabric != NULL || kind == FC_FORECAST_TRAINING) {
        return fabric;
    }
    if (scenario->collective.op == FC_OP_BARRIER) {
        return "unmeasured operation";
    }
    const char *switching = unmeasured_switching(&hardware->scale_up, false, &scenario->collective);
    if (switching == NULL && crosses) {
        switching = unmeasured_switching(&hardware->network, true, &scenario->collective);
    }
    if (switching != NULL) {
        return switching;
    }
    if (scenario->uncertainty.collective_gpus == 0) {
        return "unmeasured GPU";
    }
    return fc_measured_gpus(input, kind) == 0 ? "unmeasured link" : NULL;
}
