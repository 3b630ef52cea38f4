#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"switching_time", FC_FIELD(fc_optical_spec, switching_s), FC_UNIT_SECONDS, 0, 3600, "3.1 us",
     .help = "Time until light is back."},
};

FC_DEFINE_PARAMETERS(fc_optical_parameters, rows);
