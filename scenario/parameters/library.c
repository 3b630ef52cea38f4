#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"launch_time", FC_FIELD(fc_library_spec, launch_s), FC_UNIT_SECONDS, 0, 1, "6 us",
     .help = "Kernel launch."},
};

FC_DEFINE_PARAMETERS(fc_library_parameters, rows);
