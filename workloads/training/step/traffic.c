#include "workloads/training/step/traffic.h"

#include "model/algorithms/sms.h"

/* An AllReduce moves its bytes twice: to be summed, and to be handed out. */
fc_status fc_traffic_price(const fc_job *job, const fc_group_path *path, fc_op op,
                           double size_bytes, double times, fc_traffic *sum, fc_error *error) {
    fc_collective_time time;
    FC_TRY(fc_collective_evaluate(path, op, FC_ALGORITHM_AUTO, size_bytes, &time, error));
    const fc_traffic traffic =
        fc_traffic_of(job, &time, op == FC_OP_ALLREDUCE ? 2 * size_bytes : size_bytes);
    fc_traffic_add(sum, &traffic, times);
    return FC_OK;
}

/* An AllGather is a ReduceScatter run backwards, on fewer SMs, unless copy engines run it. */
fc_status fc_traffic_price_pair(const fc_job *job, const fc_group_path *path, double size_bytes,
                                fc_traffic *scatter, fc_traffic *gather, fc_error *error) {
    fc_collective_time time;
    FC_TRY(fc_collective_evaluate(path, FC_OP_REDUCESCATTER, FC_ALGORITHM_AUTO, size_bytes, &time,
                                  error));
    *scatter = fc_traffic_of(job, &time, size_bytes);
    if (path->library->copy_engines) {
        *gather = (fc_traffic){0};
        return fc_traffic_price(job, path, FC_OP_ALLGATHER, size_bytes, 1, gather, error);
    }
    const bool is_offloaded = time.sms == fc_sms_held(path, FC_OP_REDUCESCATTER, true);
    *gather = *scatter;
    gather->sms = fc_sms_held(path, FC_OP_ALLGATHER, is_offloaded);
    return FC_OK;
}
