#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"switch_reduction", FC_FIELD(fc_reduction_spec, engine), .initial = "none",
     .choices = fc_reduction_engine_names,
     .help =
         "The reduction engine in this fabric's switches; generic is one without SHARP's limits."},
    {"multicast", FC_FIELD(fc_reduction_spec, multicast), .initial = "off",
     .help = "The switches copy one packet to many ports, for broadcast and MoE dispatch."},
};

FC_DEFINE_PARAMETERS(fc_reduction_parameters, rows);
