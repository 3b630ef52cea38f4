#include "scenario/parameters/groups.h"

#define SPEC(member) FC_FIELD(fc_uncertainty_spec, member)
#define BAND(name, band, what)                                                                  \
    {                                                                                           \
        name, SPEC(band_width[band]), FC_UNIT_FRACTION, 0, 3, "0.25",                           \
            .standing = FC_ASSUMED,                                                             \
            .help = "The model's own error in ln(time), not exceeded by four in five " what "." \
    }

static const fc_parameter rows[] = {
    {"seed", SPEC(seed), FC_UNIT_COUNT, 0, 1e9, "1", .help = "Seed of the sampling."},
    BAND("domain_small_error", FC_BAND_DOMAIN_SMALL, "small collectives in a scale-up domain"),
    BAND("domain_medium_error", FC_BAND_DOMAIN_MEDIUM, "medium collectives in a scale-up domain"),
    BAND("domain_large_error", FC_BAND_DOMAIN_LARGE, "large collectives in a scale-up domain"),
    BAND("network_small_error", FC_BAND_NETWORK_SMALL, "small collectives over the network"),
    BAND("network_medium_error", FC_BAND_NETWORK_MEDIUM, "medium collectives over the network"),
    BAND("network_large_error", FC_BAND_NETWORK_LARGE, "large collectives over the network"),
    BAND("exchange_error", FC_BAND_EXCHANGE, "MoE dispatches and combines"),
    BAND("dense_step_error", FC_BAND_DENSE_STEP, "training steps of dense models"),
    BAND("moe_step_error", FC_BAND_MOE_STEP, "training steps of MoE models"),
    {"collective_gpus", SPEC(collective_gpus), FC_UNIT_COUNT, 1, 1 << 24, "none", "none",
     .help = "GPUs in the largest collective measured on this generation of GPU."},
    {"network_gpus", SPEC(network_gpus), FC_UNIT_COUNT, 1, 1 << 24, "none", "none",
     .help = "GPUs in the largest collective measured on this family of network."},
    {"domain_gpus", SPEC(domain_gpus), FC_UNIT_COUNT, 1, 1 << 24, "none", "none",
     .help = "GPUs in the largest collective measured inside this family of scale-up fabric."},
    {"training_gpus", SPEC(training_gpus), FC_UNIT_COUNT, 1, 1 << 24, "none", "none",
     .help = "GPUs in the largest training run measured on this generation of GPU."},
    {"unmeasured_widening", SPEC(unmeasured_widening), FC_UNIT_NONE, 1, 10, "1.75",
     .standing = FC_ASSUMED,
     .help = "Factor on the model's error for hardware that no measurement covers."},
    {"unmeasured_rate_error", SPEC(unmeasured_rate_width), FC_UNIT_FRACTION, 0, 3, "0.25",
     .standing = FC_ASSUMED,
     .help = "Error in ln(rate) that a training step's range allows for an unmeasured fabric."},
    {"doubling_widening", SPEC(doubling_widening), FC_UNIT_FRACTION, 0, 1, "0.15",
     .standing = FC_ASSUMED,
     .help = "Growth of the model's error for each doubling of GPUs beyond the largest measured."},
    {"recipe_widening", SPEC(recipe_widening), FC_UNIT_NONE, 1, 10, "2", .standing = FC_ASSUMED,
     .help = "Factor on the slow half of the range for training with 64 or more experts across "
             "scale-up domains of up to 16 GPUs."},
};

FC_DEFINE_PARAMETERS(fc_uncertainty_parameters, rows);
