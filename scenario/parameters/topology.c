#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"oversubscription", FC_FIELD(fc_topology_spec, oversubscription), FC_UNIT_NONE, 1, 64, "1",
     .help = "Downlinks for each uplink at a leaf switch."},
};

FC_DEFINE_PARAMETERS(fc_topology_parameters, rows);
