#include "studies/basis.h"

#include <math.h>

/* The sizes at which each band's width holds; between them it is interpolated in ln(size). */
#define SMALL_BYTES (64.0 * 1024)
#define BAND_RATIO 90.0 /* so 5.6 MiB is medium and 506 MiB is large */

/* The published on/off pairs for network SHARP start at 2 GiB; a bandwidth holds somewhat lower. */
#define SMALLEST_MEASURED_SHARP_BYTES (128.0 * 1024 * 1024)

/* A calibration speaks for sizes within this factor of those that it saw. Large messages are bound
 * by bandwidth alone, so one of this size speaks for all larger ones. */
#define TRIAL_SIZE_REACH 2.0
#define BANDWIDTH_BOUND_BYTES (1024.0 * 1024 * 1024)

/* Assumed: a calibration at best halves the error, since runs on one cluster differ too, and half
 * of the variance that it removed is back after this many doublings of scale. */
#define LEAST_ERROR_SHARE 0.5
#define TRIAL_HALF_LIFE_DOUBLINGS 4.0

enum { LARGEST_MEASURED_MESH = 8 };

static bool crosses_network(const fc_case *input) {
    return input->system.gpus > input->system.scale_up_domain;
}

fc_trial fc_trial_of(const fc_case *input, fc_forecast_kind kind) {
    const fc_scenario *scenario = &input->scenario;
    const fc_hardware_spec *hardware = &scenario->hardware;
    const bool crosses = crosses_network(input);
    fc_trial trial = {.kind = kind,
                      .gpu = hardware->gpu.preset,
                      .scale_up_link = hardware->scale_up.link.preset,
                      .network_link = crosses ? hardware->network.link.preset : 0,
                      .uses_sharp =
                          crosses && fc_reduction_is_enabled(&hardware->network.reduction),
                      .gpus = (double)input->system.gpus};
    if (kind == FC_FORECAST_TRAINING) {
        trial.stack = scenario->training.stack;
        trial.has_experts = scenario->model.experts > 1;
    } else {
        trial.op = scenario->collective.op;
        trial.smallest_bytes = trial.largest_bytes =
            fc_op_is_moe(scenario->collective.op) ? 0 : scenario->collective.size_bytes;
    }
    return trial;
}

bool fc_trial_same_hardware(const fc_trial *left, const fc_trial *right) {
    return left->gpu == right->gpu && left->scale_up_link == right->scale_up_link &&
           (left->network_link == right->network_link || left->network_link == 0 ||
            right->network_link == 0);
}

bool fc_trial_same_setup(const fc_trial *left, const fc_trial *right) {
    return left->kind == right->kind && left->gpu == right->gpu &&
           left->scale_up_link == right->scale_up_link &&
           left->network_link == right->network_link && left->stack == right->stack &&
           left->uses_sharp == right->uses_sharp && left->has_experts == right->has_experts &&
           left->op == right->op;
}

/* The user's calibration that saw this work on this hardware, or NULL. */
static const fc_trial *covering_trial(const fc_case *input, fc_forecast_kind kind) {
    if (input->inputs->trials == NULL) {
        return NULL;
    }
    const fc_trial wanted = fc_trial_of(input, kind);
    const double size_bytes = wanted.largest_bytes;
    for (const fc_trial *trial = input->inputs->trials; trial != NULL; trial = trial->next) {
        if (fc_trial_same_setup(trial, &wanted) &&
            size_bytes * TRIAL_SIZE_REACH >= trial->smallest_bytes &&
            fc_min(size_bytes, BANDWIDTH_BOUND_BYTES) <= trial->largest_bytes * TRIAL_SIZE_REACH) {
            return trial;
        }
    }
    return NULL;
}

/* The largest published measurement of this kind on this hardware; 0 if there is none. */
static int64_t measured_gpus(const fc_case *input, fc_forecast_kind kind) {
    const fc_uncertainty_spec *spec = &input->scenario.uncertainty;
    if (kind == FC_FORECAST_TRAINING) {
        return spec->training_gpus;
    }
    return fc_min_count(spec->collective_gpus,
                        crosses_network(input) ? spec->network_gpus : spec->domain_gpus);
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

/* The published runs state no taper, failed link, other traffic or credit window. */
static bool is_constrained(const fc_fabric_spec *fabric) {
    return fabric->topology.oversubscription > 1 || fabric->topology.spine_oversubscription > 1 ||
           fabric->topology.failed_links > 0 || fabric->link.load > 0 ||
           fabric->link.credits.window_bytes != FC_AUTO;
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
    if (is_network && !crosses_network(input)) {
        return NULL;
    }
    if (!fabric->link.measured) {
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

/* What no published measurement covers, or NULL. */
static const char *unmeasured_part(const fc_case *input, fc_forecast_kind kind) {
    const fc_scenario *scenario = &input->scenario;
    const fc_hardware_spec *hardware = &scenario->hardware;
    const bool crosses = crosses_network(input);
    if (kind == FC_FORECAST_TRAINING && measured_gpus(input, kind) == 0) {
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
    return measured_gpus(input, kind) == 0 ? "unmeasured link" : NULL;
}

const char *fc_forecast_basis(const fc_case *input, fc_forecast_kind kind) {
    const fc_trial *trial = covering_trial(input, kind);
    if (trial != NULL) {
        return (double)input->system.gpus > trial->gpus ? "calibrated at a smaller scale"
                                                        : "calibrated";
    }
    const char *unmeasured = unmeasured_part(input, kind);
    if (unmeasured != NULL) {
        return unmeasured;
    }
    return input->system.gpus > measured_gpus(input, kind) ? "beyond the measured scale"
                                                           : "validated";
}

static double doublings_beyond(const fc_case *input, double gpus) {
    return gpus > 0 ? fc_max(0, log2((double)input->system.gpus / gpus)) : 0;
}

/* On an unseen cluster: (1 + growth x doublings beyond the measured scale) x the factor for
 * unmeasured hardware. After a calibration, the variance starts at what the fit left over and
 * returns towards that of an unseen cluster with distance from the trial's scale. */
static double widening_of(const fc_case *input, fc_forecast_kind kind) {
    const fc_uncertainty_spec *spec = &input->scenario.uncertainty;
    const double beyond = doublings_beyond(input, (double)measured_gpus(input, kind));
    /* A training step is mostly compute, so an unmeasured fabric counts through its rate instead.
     */
    const bool is_unmeasured = kind == FC_FORECAST_TRAINING ? measured_gpus(input, kind) == 0
                                                            : unmeasured_part(input, kind) != NULL;
    const double unseen =
        (1 + spec->doubling_widening * beyond) * (is_unmeasured ? spec->unmeasured_widening : 1);
    const fc_trial *trial = covering_trial(input, kind);
    if (trial == NULL) {
        return unseen;
    }
    const double seen = fc_max(trial->error_share, LEAST_ERROR_SHARE);
    const double doublings = doublings_beyond(input, trial->gpus);
    const double faded = doublings / (doublings + TRIAL_HALF_LIFE_DOUBLINGS);
    return sqrt(seen * seen + faded * fc_max(0, unseen * unseen - seen * seen));
}

fc_exposure fc_forecast_exposure(const fc_case *input, fc_forecast_kind kind) {
    const fc_scenario *scenario = &input->scenario;
    fc_exposure exposure = {.widening = widening_of(input, kind)};
    if (kind == FC_FORECAST_TRAINING) {
        exposure.band = scenario->model.experts > 1 ? FC_BAND_MOE_STEP : FC_BAND_DENSE_STEP;
    } else if (fc_op_is_moe(scenario->collective.op)) {
        exposure.band = FC_BAND_EXCHANGE;
    } else {
        const double size_bytes =
            scenario->collective.op == FC_OP_BARRIER ? 1 : scenario->collective.size_bytes;
        const double place = fc_clamp(log(size_bytes / SMALL_BYTES) / log(BAND_RATIO), 0, 2);
        const fc_error_band smallest =
            crosses_network(input) ? FC_BAND_NETWORK_SMALL : FC_BAND_DOMAIN_SMALL;
        exposure.band = smallest + (unsigned)place;
        exposure.next_share = place - floor(place);
    }
    return exposure;
}

double fc_range_width(fc_exposure exposure, const double *band_width, double constants_width) {
    const double own = band_width[exposure.band];
    const double next = exposure.next_share > 0 ? band_width[exposure.band + 1] : own;
    return exposure.widening * hypot(own + exposure.next_share * (next - own), constants_width);
}
