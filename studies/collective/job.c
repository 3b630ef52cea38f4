/* A case's operation on its group of GPUs. */
#include "studies/collective/study.h"
#include "workloads/transformer/exchange.h"

fc_status fc_collective_job_time(const fc_collective_job *job, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error) {
    if (!fc_op_is_moe(job->op)) {
        return fc_collective_evaluate(&job->path, job->op, algorithm, size_bytes, time, error);
    }
    fc_moe_exchange exchange = job->exchange;
    exchange.algorithm = algorithm;
    exchange.tokens *= size_bytes / job->size_bytes;
    return fc_moe_evaluate(&job->path, &exchange, time, error);
}

/* Neighbours repeat the same operation back to back, so they send all the time. */
fc_status fc_collective_job_of(const fc_case *input, fc_collective_job *job, fc_error *error) {
    const fc_collective_spec *spec = &input->scenario.collective;
    job->op = spec->op;
    job->size_bytes = spec->op == FC_OP_BARRIER ? 0 : spec->size_bytes;
    if (fc_op_is_moe(spec->op)) {
        FC_TRY(fc_moe_exchange_of(spec, &input->scenario.model, &job->exchange, error));
        job->size_bytes =
            job->exchange.tokens * (double)job->exchange.top_k * job->exchange.token_bytes;
    }
    fc_system_place(&input->system, &input->allocation,
                    (fc_group){.ranks = input->allocation.gpus, .stride = 1}, &job->path);
    return FC_OK;
}
