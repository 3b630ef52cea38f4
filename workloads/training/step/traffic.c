#include "workloads/training/step/traffic.h"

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
