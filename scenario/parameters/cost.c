#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"pue", FC_FIELD(fc_cost_spec, pue), FC_UNIT_NONE, 1, 3, "1.3",
     .help = "Facility power over IT power."},
};

FC_DEFINE_PARAMETERS(fc_cost_parameters, rows);
