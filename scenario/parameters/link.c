#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"link", FC_FIELD(fc_link_spec, preset), .initial = "ib-ndr", .preset_kind = FC_PRESET_LINK,
     .help = "The link family and rate."},
    {"rate", FC_FIELD(fc_link_spec, rate_bits_per_s), FC_UNIT_BITS_PER_S, 1e6, 1e15, "400 Gb/s",
     .help = "Data rate of one port in one direction."},
};

FC_DEFINE_PARAMETERS(fc_link_parameters, rows);
