#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"matmul_efficiency", FC_FIELD(fc_kernel_spec, matmul_efficiency), FC_UNIT_FRACTION, 0.05, 1,
     "0.9", .help = "Share of the ceiling."},
};

FC_DEFINE_PARAMETERS(fc_kernel_parameters, rows);
