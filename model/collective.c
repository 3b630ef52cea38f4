/* One stage where the group lies in one site; across sites, a stage inside each and a ring between.
 */
#include <math.h>

#include "model/algorithms/call.h"
#include "model/algorithms/choice.h"
#include "model/algorithms/sms.h"

static bool has_site_stage(const fc_group_path *path, fc_op op) {
    return path->sites.members > 1 && !fc_op_is_exchange(op);
}

/* In c chunks the shorter stage m shows for m / c, and each chunk after the first restarts the
 * stage inside, for a. The least of m / c + (c - 1) a is 2 sqrt(a m) - a, or m with one chunk. */
static double exposed_s(double shorter_s, double restart_s) {
    return shorter_s <= restart_s ? shorter_s : 2 * sqrt(restart_s * shorter_s) - restart_s;
}

/* A ring of K sites takes K - 1 hops and (K - 1) / K x S in each pass; two sites trade their sums
 * in one hop. A rooted operation sends S once. */
static double plan_between(const fc_call *call, fc_site_terms *stage) {
    const fc_site_path *sites = &call->path->sites;
    const fc_transport_spec *transport = call->path->network.transport;
    const double count = (double)sites->members;
    const double bytes =
        call->size_bytes * (fc_op_has_root(call->op) ? 1 : call->passes * (1 - 1 / count));
    stage->hops = count > 2 ? call->passes * (count - 1) : 1;
    stage->hop_s = sites->latency_s + transport->hop_overhead_s;
    stage->bytes_per_s = sites->ring_bytes_per_s * transport->efficiency;
    stage->nic_s = bytes / (double)sites->ranks * call->network.s_per_byte;
    stage->between_s = fc_max(bytes / stage->bytes_per_s, stage->nic_s);
    return bytes;
}

/* With one rank in a site there is nothing to do inside but launch. */
static fc_status price_inside(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                              double size_bytes, fc_site_terms *stage, fc_terms *terms,
                              fc_error *error) {
    const fc_group_path inside = fc_path_in_site(path);
    const double launch_s = path->library->launch_s;
    if (inside.ranks == 1) {
        stage->inside = (fc_collective_time){.time_s = launch_s,
                                             .latency_s = launch_s,
                                             .sms = fc_sms_held(path, op, false),
                                             .algorithm = FC_ALGORITHM_RING,
                                             .protocol = FC_PROTOCOL_SIMPLE};
        stage->restart_s = launch_s;
        return FC_OK;
    }
    fc_collective_time smallest;
    FC_TRY(fc_choose(&inside, op, FC_ALGORITHM_AUTO, 1, &smallest, NULL, error));
    stage->restart_s = smallest.time_s;
    return fc_choose(&inside, op, algorithm, size_bytes, &stage->inside, terms, error);
}

/* Each site reduces or gathers for itself, and the two stages overlap in chunks (NVIDIA's NeMo blog
 * on training across data centres, May 2025). */
static fc_status price_stages(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                              double size_bytes, fc_collective_time *time, fc_terms *terms,
                              fc_error *error) {
    fc_site_terms stage;
    fc_call call;
    FC_TRY(price_inside(path, op, algorithm, size_bytes, &stage, terms, error));
    fc_call_prepare(path, op, size_bytes, &call);
    const double bytes = plan_between(&call, &stage);
    const fc_collective_time *inside = &stage.inside;
    const double shared_s = path->sites.domains > 1 ? stage.nic_s : 0;
    const double hops_s = stage.hops * stage.hop_s;
    stage.inside_s = inside->time_s + shared_s;
    stage.exposed_s = exposed_s(fc_min(stage.inside_s, stage.between_s), stage.restart_s);
    const double stages_s = fc_max(stage.inside_s, stage.between_s) + stage.exposed_s;
    const double transfer_s =
        fc_max(stage.inside_s - inside->latency_s - inside->fill_s, stage.between_s);
    *time = *inside;
    time->time_s = hops_s + stages_s;
    time->latency_s = hops_s + fc_min(inside->latency_s, stages_s - transfer_s);
    time->fill_s = fc_max(time->time_s - time->latency_s - transfer_s, 0);
    time->site_bytes = bytes;
    time->network_bytes += bytes / (double)path->sites.ranks;
    time->network_busy_s += stage.nic_s;
    if (2 * transfer_s < time->time_s) {
        time->limit = FC_LIMIT_LATENCY;
    } else if (stage.between_s > stage.inside_s) {
        time->limit = stage.between_s > stage.nic_s ? FC_LIMIT_SITES : call.network.limit;
    }
    if (terms != NULL) {
        terms->sites = stage;
    }
    return FC_OK;
}

fc_status fc_collective_work_out(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_terms *terms,
                                 fc_error *error) {
    return has_site_stage(path, op)
               ? price_stages(path, op, algorithm, size_bytes, time, terms, error)
               : fc_choose(path, op, algorithm, size_bytes, time, terms, error);
}

fc_status fc_collective_evaluate(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error) {
    return fc_collective_work_out(path, op, algorithm, size_bytes, time, NULL, error);
}

bool fc_algorithm_is_offered(const fc_group_path *path, fc_op op, fc_algorithm algorithm) {
    if (!has_site_stage(path, op)) {
        return fc_choice_includes(path, op, algorithm);
    }
    const fc_group_path inside = fc_path_in_site(path);
    return fc_choice_includes(&inside, op, algorithm);
}
