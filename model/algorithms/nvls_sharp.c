/* NVLS inside each domain and SHARP's streaming tree between them: no GPU adds anything.
 * It is NCCL's NVLS across nodes, which needs CollNet (2.30, src/graph/tuning.cc). */
#include "model/algorithms/algorithm.h"

static void plan(const fc_call *call, fc_schedule *stream) {
    fc_nvls_domain_plan(call, stream);
    fc_sharp_stream_plan(call, stream);
}

const fc_algorithm_descriptor fc_nvls_sharp_algorithm = {
    .algorithm = FC_ALGORITHM_NVLS_SHARP,
    .needs = FC_NEEDS_NVLS | FC_NEEDS_STREAM,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER,
    .gathers_if = FC_HAS_GATHER_RANKS | FC_HAS_OWN_NICS,
    .style = FC_STYLE_OFFLOADED,
    .formula = "NVLS in the domain; S / m on each rail through the streaming tree",
    .plan = plan};
