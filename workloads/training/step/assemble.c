#include "workloads/training/step/assemble.h"

#include "core/counts.h"
#include "workloads/training/step/replicas.h"

/* One member of the layers' costs, summed over a stage. */
#define STAGE_SUM(stage, costs, member)              \
    ((stage)->dense_layers * (costs)->dense.member + \
     (stage)->expert_layers * (costs)->expert.member + (stage)->outputs * (costs)->ends.member)

static double pipeline_s(const fc_job *job, const fc_split *split, const fc_layer_costs *costs) {
    const fc_pipeline pipeline = fc_split_pipeline(split);
    const fc_pipeline_load load = fc_load_of(job, &pipeline, split->stages, costs);
    return fc_pipeline_s(&pipeline, &load);
}

double fc_step_floor_s(const fc_job *job, const fc_split *split, const fc_layer_costs *costs) {
    return pipeline_s(job, split, costs) * (1 + split->straggler_share);
}

/* `passes` is how often the mean GPU runs each of the model's layers. */
static void add_layer_traffic(const fc_stage *whole, const fc_layer_costs *costs, double passes,
                              fc_step *step) {
    const double dense = passes * whole->dense_layers;
    const double expert = passes * whole->expert_layers;
    if (step->layout.tp > 1 || step->layout.etp > 1) {
        fc_traffic_add(&step->tensor, &costs->dense.tensor, dense);
        fc_traffic_add(&step->tensor, &costs->expert.tensor, expert);
        fc_traffic_add(&step->tensor, &costs->ends.tensor, passes);
    }
    if (step->layout.cp > 1) {
        fc_traffic_add(&step->context, &costs->dense.context, dense);
        fc_traffic_add(&step->context, &costs->expert.context, expert);
    }
    fc_traffic_add(&step->expert, &costs->expert.expert, expert);
}

/* Each virtual stage sends an activation on and a gradient back for every micro-batch. Under GPipe
 * and 1F1B the neighbour is waiting for it; the other schedules have other work to run meanwhile.
 * The first micro-batch's way down and the last one's way back are never hidden, and few of
 * their hops lie between sites. */
static fc_status add_pipeline_traffic(const fc_job *job, const fc_split *split,
                                      const fc_siting *siting, const fc_slice *slice,
                                      fc_cover *cover, fc_step *step, fc_error *error) {
    const fc_layout *layout = &split->layout;
    fc_rank_grid grid = fc_layout_grid(layout);
    grid.dp = fc_quotient(siting->one_part.gpus, layout->tp * layout->cp * layout->pp);
    const fc_group group = fc_rank_group(grid, FC_RANKS_PIPELINE);
    fc_group_path path;
    fc_system_place(job->system, &siting->one_part, group, &path);
    const double bytes =
        slice->tokens * slice->per_tp * (double)job->model.shape.hidden * job->bytes.plain;
    const double sends = 2 * (double)layout->vpp;
    fc_traffic each = {0};
    FC_TRY(fc_traffic_price(job, &path, FC_OP_SENDRECV, bytes, sends, &each, error));

    const bool has_other_work = layout->vpp > 1 || split->schedule == FC_SCHEDULE_ZERO_BUBBLE ||
                                split->schedule == FC_SCHEDULE_DUALPIPE;
    const fc_overlap overlap = fc_traffic_overlap(job, &each, cover->forward_s + cover->backward_s,
                                                  has_other_work ? job->hideable.pipeline : 0);
    const double micro_batches = (double)split->micro_batches;
    const int64_t slowest_hops = path.sites.members > 1 ? path.sites.members - 1 : layout->pp - 1;
    fc_traffic_add(&step->pipeline, &each, 2 * (double)slowest_hops / sends);
    if (slowest_hops < layout->pp - 1) {
        const fc_group_path in_site = fc_path_in_site(&path);
        FC_TRY(fc_traffic_price(job, &in_site, FC_OP_SENDRECV, bytes,
                                2 * (double)(layout->pp - 1 - slowest_hops), &step->pipeline,
                                error));
    }
    step->part_s[FC_PART_PIPELINE] = micro_batches * overlap.exposed_s + step->pipeline.time_s;
    fc_traffic_add(&step->pipeline, &each, micro_batches);
    cover->network_taken_s += fc_network_taken_s(&each, overlap);
    return FC_OK;
}

/* The update reads and rewrites the optimiser's state, reads each gradient twice (once for the
 * norm) and writes the working weight. Then the gradients are cleared. */
static double optimizer_traffic_bytes(const fc_job *job, const fc_split *split,
                                      const fc_replica_cost *replicas) {
    const fc_element_bytes *bytes = &job->bytes;
    const double updated = replicas->updated_weights;
    const double cleared = split->layout.zero >= 2 ? updated : replicas->trained_weights;
    return updated * (2 * bytes->optimizer + bytes->plain) +
           (2 * updated + cleared) * bytes->gradient;
}

static void start_step(const fc_split *split, fc_step *step) {
    step->layout = split->layout;
    step->schedule = split->schedule;
    step->dp = split->dp;
    step->micro_batches = split->micro_batches;
    step->idle_gpus = split->idle_gpus;
    step->part_s[FC_PART_PIPELINE] = step->part_s[FC_PART_BUBBLE] = step->time_s = 0;
    step->tensor = step->context = step->expert = step->pipeline = (fc_traffic){0};
}

static fc_status assemble(const fc_job *job, const fc_split *split, const fc_siting *siting,
                          const fc_slice *slice, const fc_layer_costs *costs, fc_step *step,
                          fc_error *error) {
    start_step(split, step);
    step->site_split = siting->split;
    step->neighbour_duty = job->allocation.neighbour_duty;
    const fc_stage *whole = &job->whole;
    const double per_stage = 1 / (double)split->layout.pp;
    const double passes = (double)split->micro_batches * per_stage;
    for (size_t part = 0; part < FC_LAYER_PARTS; part++) {
        step->part_s[part] = passes * STAGE_SUM(whole, costs, part_s[part]);
    }
    add_layer_traffic(whole, costs, passes, step);

    const double kernels_s = STAGE_SUM(whole, costs, part_s[FC_PART_COMPUTE]) +
                             STAGE_SUM(whole, costs, part_s[FC_PART_RECOMPUTE]);
    const double forward_s = STAGE_SUM(whole, costs, forward_s);
    fc_cover cover = {.forward_s = per_stage * forward_s,
                      .backward_s = per_stage * (kernels_s - forward_s),
                      .network_taken_s = per_stage * STAGE_SUM(whole, costs, hidden_network_s)};
    const double working_s = pipeline_s(job, split, costs);
    if (split->layout.pp > 1) {
        step->part_s[FC_PART_BUBBLE] =
            fc_max(working_s - passes * STAGE_SUM(whole, costs, total_s), 0);
        FC_TRY(add_pipeline_traffic(job, split, siting, slice, &cover, step, error));
    }

    fc_replica_cost replicas;
    FC_TRY(fc_replica_cost_evaluate(job, split, siting, &cover, &replicas, error));
    step->gradients = replicas.gradients;
    step->weights = replicas.weights;
    step->part_s[FC_PART_DATA] = replicas.exposed_s;
    step->optimizer_traffic_bytes = optimizer_traffic_bytes(job, split, &replicas);
    step->part_s[FC_PART_OPTIMIZER] = step->optimizer_traffic_bytes *
                                          job->rates.streaming_s_per_byte *
                                          job->kernels->stack_slowdown +
                                      job->host.step_s;
    step->part_s[FC_PART_STRAGGLERS] = working_s * split->straggler_share;
    step->part_s[FC_PART_SWITCHING] = job->switching_s;
    for (size_t part = 0; part < FC_STEP_PARTS; part++) {
        step->time_s += step->part_s[part];
    }
    return FC_OK;
}

fc_status fc_step_assemble(const fc_job *job, const fc_split *split, const fc_slice *slice,
                           const fc_layer_costs *costs, fc_step *step, fc_error *error) {
    fc_layer_costs scheduled;
    costs = fc_layer_costs_scheduled(job, &split->layout, costs, &scheduled);
    fc_siting sitings[FC_MOST_SITINGS];
    size_t count = 0;
    FC_TRY(fc_sitings_of(job, split, sitings, &count, error));
    FC_TRY(assemble(job, split, &sitings[0], slice, costs, step, error));
    if (count > 1) {
        fc_step other = *step;
        FC_TRY(assemble(job, split, &sitings[1], slice, costs, &other, error));
        *step = other.time_s < step->time_s ? other : *step;
    }
    return FC_OK;
}
