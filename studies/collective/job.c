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

typedef struct {
    const fc_case *input;
    fc_collective_job *job;
} placing;

static void place(const placing *self, const fc_allocation *allocation) {
    fc_system_place(&self->input->system, allocation,
                    (fc_group){.ranks = allocation->gpus, .stride = 1}, &self->job->path);
}

/* Neighbours repeat the same operation back to back. */
static fc_status network_busy_share(const fc_allocation *allocation, void *context,
                                    double *busy_share, fc_error *error) {
    const placing *self = context;
    fc_collective_time time;
    place(self, allocation);
    FC_TRY(fc_collective_job_time(self->job, self->input->scenario.collective.algorithm,
                                  self->job->size_bytes, &time, error));
    *busy_share = time.network_busy_s / time.time_s;
    return FC_OK;
}

fc_status fc_collective_job_of(const fc_case *input, fc_collective_job *job, fc_error *error) {
    const fc_collective_spec *spec = &input->scenario.collective;
    job->op = spec->op;
    job->size_bytes = spec->op == FC_OP_BARRIER ? 0 : spec->size_bytes;
    if (fc_op_is_moe(spec->op)) {
        FC_TRY(fc_moe_exchange_of(spec, &input->scenario.model, &job->exchange, error));
        job->size_bytes =
            job->exchange.tokens * (double)job->exchange.top_k * job->exchange.token_bytes;
    }
    placing self = {input, job};
    place(&self, &input->allocation);
    if (!input->allocation.has_neighbours) {
        return FC_OK;
    }
    fc_allocation allocation = input->allocation;
    return fc_allocation_settle(&input->system, &allocation, network_busy_share, &self, error);
}
