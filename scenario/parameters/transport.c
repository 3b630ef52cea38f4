#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"transport_efficiency", FC_FIELD(fc_transport_spec, efficiency), FC_UNIT_FRACTION, 0.05, 1,
     "0.9", .standing = FC_ASSUMED,
     .help = "Share of the link's goodput that the library reaches."},
};

FC_DEFINE_PARAMETERS(fc_transport_parameters, rows);
