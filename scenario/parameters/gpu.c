#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"gpu", FC_FIELD(fc_gpu_spec, preset), .initial = "h100", .preset_kind = FC_PRESET_GPU,
     .help = "The accelerator, which brings its usual node, scale-up fabric and network."},
};

FC_DEFINE_PARAMETERS(fc_gpu_parameters, rows);
