#include "scenario/parameters/groups.h"

#define SPEC(member) FC_FIELD(fc_uncertainty_spec, member)
#define CHECKED "checked by the coverage of extrapolated rows in docs/accuracy.md"
#define WIDTH(name, band, what)                                                                   \
    {                                                                                             \
        name "_error", SPEC(band_width[band]), FC_UNIT_FRACTION, 0, 3, "0.25",                    \
            .standing = FC_ASSUMED,                                                               \
            .help = "The model's own error in ln(time): half the range of four in five " what "." \
    }
#define SKEW(name, band)                                                                         \
    {                                                                                            \
        name "_slow_share", SPEC(slow_share[band]), FC_UNIT_FRACTION, 0, 1, "0.5",               \
            .standing = FC_ASSUMED,                                                              \
            .help = "The share of the range of " name "_error that is slower than the forecast." \
    }
#define BAND(name, band, what) WIDTH(name, band, what), SKEW(name, band)

const char *const fc_forecast_kind_names[FC_FORECAST_KINDS + 1] = {"collective", "training",
                                                                   "serving", NULL};

static const fc_parameter rows[] = {
    {"seed", SPEC(seed), FC_UNIT_COUNT, 0, 1e9, "1", .help = "Seed of the sampling."},
    BAND("domain_small", FC_BAND_DOMAIN_SMALL, "small collectives in a scale-up domain"),
    BAND("domain_medium", FC_BAND_DOMAIN_MEDIUM, "medium collectives in a scale-up domain"),
    BAND("domain_large", FC_BAND_DOMAIN_LARGE, "large collectives in a scale-up domain"),
    BAND("network_small", FC_BAND_NETWORK_SMALL, "small collectives over the network"),
    BAND("network_medium", FC_BAND_NETWORK_MEDIUM, "medium collectives over the network"),
    BAND("network_large", FC_BAND_NETWORK_LARGE, "large collectives over the network"),
    BAND("exchange", FC_BAND_EXCHANGE, "MoE dispatches and combines"),
    BAND("dense_step", FC_BAND_DENSE_STEP, "training steps of dense models"),
    BAND("traffic_step", FC_BAND_TRAFFIC_STEP, "dense steps that are all exposed traffic"),
    BAND("moe_step", FC_BAND_MOE_STEP, "tuned training steps of MoE models"),
    BAND("stock_moe_step", FC_BAND_STOCK_MOE_STEP, "stock training steps of MoE models"),
    BAND("ttft", FC_BAND_FIRST_TOKEN, "times to the first token"),
    BAND("tpot", FC_BAND_NEXT_TOKEN, "times per output token"),
    BAND("throughput", FC_BAND_THROUGHPUT, "serving throughputs"),
    {"collective_gpus", SPEC(collective_gpus), FC_UNIT_COUNT, 1, 1 << 24, "none", "none",
     .help = "GPUs in the largest collective measured on this generation of GPU."},
    {"network_gpus", SPEC(network_gpus), FC_UNIT_COUNT, 1, 1 << 24, "none", "none",
     .help = "GPUs in the largest collective measured on this family of network."},
    {"domain_gpus", SPEC(domain_gpus), FC_UNIT_COUNT, 1, 1 << 24, "none", "none",
     .help = "GPUs in the largest collective measured inside this family of scale-up fabric."},
    {"training_gpus", SPEC(training_gpus), FC_UNIT_COUNT, 1, 1 << 24, "none", "none",
     .help = "GPUs in the largest training run measured on this generation of GPU."},
    {"unmeasured_widening", SPEC(unmeasured_widening), FC_UNIT_NONE, 1, 10, "1.75",
     .standing = FC_ASSUMED, .source = CHECKED,
     .help = "Factor on the model's error for hardware or a setting that no measurement covers."},
    {"unmeasured_rate_error", SPEC(unmeasured_rate_width), FC_UNIT_FRACTION, 0, 3, "0.25",
     .standing = FC_ASSUMED, .source = CHECKED,
     .help = "Error in ln(rate) that a training step's range allows for an unmeasured fabric."},
    {"doubling_widening", SPEC(doubling_widening), FC_UNIT_FRACTION, 0, 1, "0.15",
     .standing = FC_ASSUMED, .source = CHECKED,
     .help = "Growth of the model's error for each doubling of GPUs, or of a size, beyond the "
             "largest measured."},
    {"recipe_widening", SPEC(recipe_widening), FC_UNIT_NONE, 1, 10, "1",
     .help = "Your own factor on the slow half of an MoE step's range."},
    {"unmeasured_gpu_error", SPEC(unmeasured_gpu_width), FC_UNIT_FRACTION, 0, 3, "0.35",
     .standing = FC_ASSUMED,
     .source = "the measured GPU generations reach from about half to three quarters of their "
               "dense peak in a large matrix product, and young software less",
     .help = "Error in ln(time) that a step's range adds for a family of GPU never measured."},
    {"small_size", SPEC(small_bytes), FC_UNIT_BYTES, 1, 1 << 24, "64 KiB", .standing = FC_DERIVED,
     .source = "the published sweeps are flat, so bound by latency, up to about this size",
     .help = "Messages up to this size have the error of small ones."},
    {"large_size", SPEC(large_bytes), FC_UNIT_BYTES, 1 << 25, 1e12, "512 MiB",
     .standing = FC_DERIVED,
     .source = "the published sweeps near their peak bandwidth from about this size",
     .help = "Messages from this size up have the error of large ones."},
    {"trial_size_reach", SPEC(trial_size_reach), FC_UNIT_NONE, 1, 1024, "2", .standing = FC_DERIVED,
     .source = "one step of the usual nccl-tests sweep, -f 2",
     .help = "A calibration speaks for sizes within this factor of those that it saw."},
    {"least_error_share", SPEC(least_error_share), FC_UNIT_FRACTION, 0, 1, "0.5",
     .standing = FC_ASSUMED,
     .source = "checked by the coverage of calibrated ranges in docs/accuracy.md",
     .help = "The share of the model's error that the best calibration leaves."},
    {"trial_half_life", SPEC(trial_half_life_doublings), FC_UNIT_NONE, 0.01, 100, "4",
     .standing = FC_ASSUMED,
     .source = "checked by the coverage of calibrated ranges in docs/accuracy.md",
     .help = "Doublings of GPUs beyond a calibration's largest run, after which half of the "
             "variance that it removed is back."},
};

FC_DEFINE_PARAMETERS(fc_uncertainty_parameters, rows);
