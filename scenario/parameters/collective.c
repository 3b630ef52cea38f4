#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"size", FC_FIELD(fc_collective_spec, size_bytes), FC_UNIT_BYTES, 1, 1e15, "1 GiB",
     .help = "Size as nccl-tests counts it."},
};

FC_DEFINE_PARAMETERS(fc_collective_parameters, rows);
