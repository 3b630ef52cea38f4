#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"layers", FC_FIELD(fc_model_spec, layers), FC_UNIT_COUNT, 1, 4096, "32", .help = "Layers."},
};

FC_DEFINE_PARAMETERS(fc_model_parameters, rows);
