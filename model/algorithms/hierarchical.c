/* Hierarchical (Cho et al., BlueConnect, 2019): a ring inside each domain scatters the data over
 * its ranks, a ring on each rail joins the domains, and a ring inside each domain gathers the
 * result. */
#include "model/algorithms/algorithm.h"

static void load_ring(const fc_call *call, const fc_leg *leg, double bytes, fc_load *load) {
    fc_load_near(load, leg, call->passes * fc_ring_hops(leg), call->passes * leg->others * bytes);
}

static void plan(const fc_call *call, fc_schedule *stages) {
    load_ring(call, &call->scale_up, call->size_bytes, &stages->scale_up);
    load_ring(call, &call->network, call->even_bytes, &stages->network);
    stages->scale_up.transfer_s += fc_local_copy_s(call) * call->network.members;
    stages->start_s += call->passes * call->library->launch_s; /* of the later stages */
    stages->step_bytes = call->part_bytes;
    stages->overlap = call->library->ring_overlap;
}

const fc_algorithm_descriptor fc_hierarchical_algorithm = {
    .algorithm = FC_ALGORITHM_HIERARCHICAL,
    .needs = FC_HAS_DOMAINS | FC_HAS_NEIGHBOURS,
    .always_if = FC_HAS_OWN_LIBRARY,
    .style = FC_STYLE_PROTOCOLS | FC_STYLE_IN_TURN,
    .formula = "a ring of m on S, then a ring of N on S / m, in each pass",
    .plan = plan};
