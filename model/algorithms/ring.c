/* Ring: every rank sends to the next and receives from the one before. The library lays one ring
 * on each rail, so a domain's NICs share the bytes that leave it. */
#include "model/algorithms/algorithm.h"

/* A rooted operation on less than one slot of the library's 4 MiB, 8-slot buffer runs ahead of the
 * ranks behind it, so back to back it pays for one hop (NCCL, src/graph/tuning.cc). */
static const double slot_bytes = 512 * 1024;

static fc_schedule chain(const fc_call *call) {
    const double exposed = fc_min(call->size_bytes / slot_bytes, 1);
    const double inner_hops = (double)call->path->ranks - call->network.members;
    const double outer_hops = call->network.members - 1;
    return (fc_schedule){
        .scale_up = fc_load_on(&call->scale_up, 1 + (inner_hops - 1) * exposed, call->size_bytes),
        .network = fc_load_on(&call->network, 1 + (outer_hops - 1) * exposed, call->rail_bytes),
        .step_bytes = call->size_bytes,
        .has_protocols = true};
}

/* Each pass has n - 1 steps of S / n, of which N - 1 cross the network. Across domains, one hop in
 * m leaves by a NIC and spares the scale-up ports. */
static fc_schedule loop(const fc_call *call) {
    const double ranks = (double)call->path->ranks;
    const double domains = call->network.members;
    const double sent_bytes = call->passes * (call->size_bytes - call->part_bytes);
    const double inner_bytes = domains > 1 ? sent_bytes * call->scale_up.others : sent_bytes;
    fc_schedule ring = {
        .scale_up = fc_load_on(&call->scale_up, call->passes * (ranks - domains), inner_bytes),
        .network = fc_load_on(&call->network, call->passes * (domains - 1),
                              call->passes * call->rail_bytes * (1 - 1 / ranks)),
        .step_bytes = call->part_bytes,
        .overlap = call->library->ring_overlap,
        .has_protocols = true};
    ring.scale_up.transfer_s += fc_local_copy_s(call);
    if (domains > 1 && call->library->ring_bytes_per_s > 0) {
        fc_load_hold(&ring.scale_up, sent_bytes / call->library->ring_bytes_per_s,
                     FC_LIMIT_CHANNELS);
    }
    return ring;
}

static fc_schedule schedule(const fc_call *call) {
    return fc_op_has_root(call->op) ? chain(call) : loop(call);
}

const fc_algorithm_descriptor fc_ring_algorithm = {
    .algorithm = FC_ALGORITHM_RING,
    .ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_ROOTED | FC_OPS_BARRIER,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_ROOTED | FC_OPS_BARRIER,
    .formula = "n - 1 hops and (n - 1) / n x S in each pass, the bytes shared over the rails",
    .schedule = schedule};
