#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"restart_time", FC_FIELD(fc_reliability_spec, restart_s), FC_UNIT_SECONDS, 0, 1e6, "10 min",
     .help = "Restart."},
};

FC_DEFINE_PARAMETERS(fc_reliability_parameters, rows);
