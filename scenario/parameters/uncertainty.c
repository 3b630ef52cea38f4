#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"seed", FC_FIELD(fc_uncertainty_spec, seed), FC_UNIT_COUNT, 0, 1e9, "1",
     .help = "Seed of the sampling."},
};

FC_DEFINE_PARAMETERS(fc_uncertainty_parameters, rows);
