#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"tokens", FC_FIELD(fc_training_spec, tokens), FC_UNIT_LARGE_COUNT, 1, 1e18, "15T",
     .help = "Tokens to train on."},
};

FC_DEFINE_PARAMETERS(fc_training_parameters, rows);
