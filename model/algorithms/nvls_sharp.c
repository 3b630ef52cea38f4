/* NVLS inside each domain and SHARP's streaming tree between them: no GPU adds anything. */
#include "model/algorithms/algorithm.h"

static fc_schedule schedule(const fc_call *call) {
    fc_schedule stream = {.scale_up = fc_nvls_domain_load(call), .is_offloaded = true};
    stream.network = fc_sharp_stream_load(call, &stream.start_s);
    stream.start_s += call->library->nvls_start_s;
    return stream;
}

const fc_algorithm_descriptor fc_nvls_sharp_algorithm = {
    .algorithm = FC_ALGORITHM_NVLS_SHARP,
    .ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER,
    .needs = FC_NEEDS_NVLS | FC_NEEDS_STREAM,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER,
    .formula = "NVLS in the domain; S / m on each rail through the streaming tree",
    .schedule = schedule};
