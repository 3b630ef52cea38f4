#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"op", FC_FIELD(fc_collective_spec, op), .initial = "allreduce", .choices = fc_op_names,
     .help = "The operation; dispatch and combine are the two halves of an MoE exchange."},
    {"algorithm", FC_FIELD(fc_collective_spec, algorithm), .initial = "auto",
     .choices = fc_algorithm_names,
     .help = "auto is the fastest that the hardware and library offer; sharp is the fastest "
             "in-network one."},
    {"size", FC_FIELD(fc_collective_spec, size_bytes), FC_UNIT_BYTES, 1, 1e15, "1 GiB",
     .help = "Size as nccl-tests counts it: one rank's buffer, or all parts together for "
             "allgather, reducescatter and alltoall."},
    {"tokens", FC_FIELD(fc_collective_spec, tokens), FC_UNIT_COUNT, 1, 1 << 30, "auto", "auto",
     .help = "Tokens on each GPU in a dispatch or combine; auto is 4,096. The model section gives "
             "their size and routing."},
    {"dtype", FC_FIELD(fc_collective_spec, dtype), .initial = "auto", .choices = fc_dtype_names,
     .help = "Data type of the tokens in a dispatch or combine; auto is bf16."},
    {"imbalance", FC_FIELD(fc_collective_spec, imbalance), FC_UNIT_NONE, 1, 1000, "1",
     .help = "Tokens that the busiest rank receives over the mean; 1 is balanced routing."},
};

FC_DEFINE_PARAMETERS(fc_collective_parameters, rows);
