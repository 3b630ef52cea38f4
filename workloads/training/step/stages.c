#include "workloads/training/step/layout.h"

#include "core/counts.h"
#include "workloads/training/step/kernels.h"

/* A stage of `layers` that starts at layer `start`. */
static fc_stage stage_from(const fc_job *job, double start, double layers) {
    const double all = (double)job->model.shape.layers;
    const double all_dense = all - (double)job->model.expert_layers;
    const double dense = job->model.shape.dense_placement == FC_DENSE_LEADING
                             ? fc_clamp(all_dense - start, 0, layers)
                             : layers * all_dense / all;
    return (fc_stage){.dense_layers = dense, .expert_layers = layers - dense};
}

int64_t fc_stage_layers(const fc_job *job, int64_t pp) {
    return fc_quotient(job->model.shape.layers + pp - 1, pp);
}

/* Stages hold ceil(layers / pp) layers. Where that leaves slots over, the last stage gives up as
 * many layers as the output layer is worth, then the first gives up one, as in Llama 3 and BLOOM.
 */
void fc_fill_stages(const fc_job *job, int64_t pp, fc_stage *stages) {
    const int64_t layers = job->model.shape.layers;
    const int64_t full = fc_stage_layers(job, pp);
    const int64_t spare = full * pp - layers;
    const int64_t last_relief = fc_min_count(fc_min_count(spare, job->output_worth_layers), full);
    const double first = (double)(full - (spare > last_relief ? 1 : 0));
    const double last = (double)(full - last_relief);

    if (pp == 1) {
        stages[FC_FIRST_STAGE] = stages[FC_MIDDLE_STAGE] = stages[FC_LAST_STAGE] = job->whole;
        return;
    }
    stages[FC_FIRST_STAGE] = stage_from(job, 0, first);
    stages[FC_FIRST_STAGE].embeddings = 1;
    fc_stage *end = &stages[FC_LAST_STAGE];
    *end = stage_from(job, (double)layers - last, last);
    end->outputs = 1;
    *(job->model.expert_layers > 0 ? &end->expert_layers : &end->dense_layers) +=
        (double)job->model.shape.mtp_layers;
    stages[FC_MIDDLE_STAGE] = pp > 2 ? stage_from(job, (double)(layers - full) - last, (double)full)
                                     : stages[FC_FIRST_STAGE];
}

void fc_split_weigh(const fc_job *job, fc_split *split) {
    const fc_sharding sharding = fc_sharding_of(job, &split->layout);
    for (size_t kind = 0; kind < FC_STAGE_KINDS; kind++) {
        split->weights[kind] = fc_stage_weights(&job->model, &sharding, &split->stages[kind]);
    }
}
