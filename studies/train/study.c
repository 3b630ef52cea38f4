#include "studies/train/study.h"

#include "analysis/evidence/spread.h"

fc_status fc_train_job(const fc_case *input, fc_job *job, fc_error *error) {
    const fc_scenario *scenario = &input->scenario;
    return fc_job_prepare(&input->system, &input->allocation, &scenario->model, &scenario->training,
                          &scenario->kernels, job, error);
}

double fc_train_forecast_s(const fc_case *input, const void *layout) {
    fc_job job;
    fc_step step;
    const bool runs = fc_train_job(input, &job, NULL) == FC_OK &&
                      fc_step_evaluate(&job, layout, &step, NULL) == FC_OK;
    return runs ? step.time_s : 0;
}

/* MFU is the model's own arithmetic, without masked scores or recomputation, over the peak of the
 * precision trained in. */
static void fill_rates(const fc_job *job, fc_train_result *result) {
    const fc_gpu_spec *gpu = &job->system->spec.gpu;
    const bool is_fp8 = job->training->precision == FC_PRECISION_FP8;
    result->tokens_per_s = job->tokens_per_step / result->step.time_s;
    result->flops_per_s_per_gpu =
        result->tokens_per_s * job->flops_per_token / (double)result->gpus;
    result->mfu =
        result->flops_per_s_per_gpu / (is_fp8 ? gpu->fp8_flops_per_s : gpu->bf16_flops_per_s);
    for (size_t part = FC_PART_TENSOR; part <= FC_PART_DATA; part++) {
        result->exposed_communication_s += result->step.part_s[part];
    }
}

static void fill_run(const fc_case *input, fc_train_result *result) {
    const fc_scenario *scenario = &input->scenario;
    fc_costs costs;
    fc_costs_evaluate(&scenario->costs, &input->system, result->step.idle_gpus, &costs);
    fc_job_goodput_evaluate(&scenario->reliability, &input->system, &input->allocation, &costs,
                            result->parameters, &result->failures);
    result->failure_free_days =
        scenario->training.tokens / (result->tokens_per_s * FC_SECONDS_PER_DAY);
    result->goodput = result->failures.useful;
    result->days = result->failure_free_days / result->goodput;
    result->job_cost_usd = fc_cost_of_days(costs.ownership_usd_per_day,
                                           result->days * input->allocation.cluster_share);
    result->purchase_usd = costs.purchase_usd;
    result->power_watts = costs.facility_watts;
}

static fc_status start_result(const fc_case *input, fc_job *job, fc_train_result *result,
                              fc_error *error) {
    FC_TRY(fc_train_job(input, job, error));
    result->gpus = input->allocation.gpus;
    result->seq_len = job->training->seq_len;
    result->global_batch = job->global_batch;
    result->parameters = job->model.parameters;
    result->active_parameters = job->model.active_parameters;
    return FC_OK;
}

double fc_train_forecast_days(const fc_case *input, const void *layout) {
    fc_job job;
    fc_train_result result = {0};
    if (start_result(input, &job, &result, NULL) != FC_OK ||
        fc_step_evaluate(&job, layout, &result.step, NULL) != FC_OK) {
        return 0;
    }
    fill_rates(&job, &result);
    fill_run(input, &result);
    return result.days;
}

static void fill_range(const fc_case *input, fc_forecast_fn forecast, const fc_layout *layout,
                       double point, double *p10, double *p90) {
    fc_spread spread;
    fc_spread_sample(input, FC_FORECAST_TRAINING, forecast, layout, &spread);
    *p10 = point * fc_spread_quantile(&spread, 0.1);
    *p90 = point * fc_spread_quantile(&spread, 0.9);
}

static fc_status evaluate(const fc_case *input, void *answer, fc_error *error) {
    fc_train_result *result = answer;
    fc_job job;
    FC_TRY(start_result(input, &job, result, error));
    const fc_search_options options = {.allow_overflow = input->really_ran};
    FC_TRY(fc_layout_search(&job, options, &result->step, error));
    fill_rates(&job, result);
    fill_run(input, result);
    result->basis = fc_forecast_basis(input, FC_FORECAST_TRAINING);
    if (input->with_ranges) {
        const fc_layout *layout = &result->step.layout;
        fill_range(input, fc_train_forecast_s, layout, result->step.time_s,
                   &result->step_time_p10_s, &result->step_time_p90_s);
        fill_range(input, fc_train_forecast_days, layout, result->days, &result->days_p10,
                   &result->days_p90);
    }
    result->sharing = fc_no_link_sharing();
    if (input->with_details) {
        /* Where the switches cannot reduce, the columns stay empty and `describe` says why. */
        fc_train_sharing(input, &result->step.layout, &result->sharing, NULL);
    }
    return FC_OK;
}

fc_status fc_train_pin(const fc_scenario *scenario, const fc_layout *layout, int64_t global_batch,
                       fc_inputs *pinned, fc_error *error) {
    const fc_training_spec *training = &scenario->training;
    const struct {
        const void *member;
        int64_t value;
    } choices[] = {
        {&training->global_batch, global_batch},
        {&training->layout.micro_batch, layout->micro_batch},
        {&training->layout.tp, layout->tp},
        {&training->layout.pp, layout->pp},
        {&training->layout.ep, layout->ep},
        {&training->layout.vpp, layout->vpp},
        {&training->layout.zero, layout->zero},
        {&training->layout.recompute, layout->recompute},
    };
    for (size_t i = 0; i < FC_COUNT_OF(choices); i++) {
        const fc_setting setting = {.key = fc_scenario_key_of(scenario, choices[i].member),
                                    .value = {.number = (double)choices[i].value},
                                    .origin = "the layout search"};
        FC_TRY(fc_inputs_add_setting(pinned, setting, error));
    }
    return FC_OK;
}

static fc_status pin(const fc_case *input, const void *answer, fc_inputs *pinned, fc_error *error) {
    const fc_train_result *result = answer;
    return fc_train_pin(&input->scenario, &result->step.layout, result->global_batch, pinned,
                        error);
}

#define RESULT(member) FC_FIELD(fc_train_result, member)
#define PART(name, part, label, help) \
    { name, RESULT(step.part_s[part]), FC_UNIT_SECONDS, 0, NULL, label, help }
#define RANGE(name, member, unit, label) \
    { name, RESULT(member), unit, FC_COLUMN_RANGE, NULL, label, "One end of the 80% range." }
#define MEMORY(name, member, label, help) \
    { name, RESULT(step.memory.member), FC_UNIT_MEMORY_BYTES, 0, NULL, label, help }
#define SHARING(name, member, unit, label, help) \
    { name, RESULT(sharing.member), unit, FC_COLUMN_DETAIL, NULL, label, help }

static const fc_column columns[] = {
    {"step_time_s", RESULT(step.time_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT, NULL, "Step time",
     "One optimiser step."},
    {"days", RESULT(days), FC_UNIT_DAYS, FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE, NULL,
     "Time to train", "For training.tokens, with failures and checkpoints."},
    {"failure_free_days", RESULT(failure_free_days), FC_UNIT_DAYS, FC_COLUMN_DEFAULT, NULL,
     "Without failures", "The same if nothing failed."},
    {"tokens_per_s", RESULT(tokens_per_s), FC_UNIT_LARGE_COUNT, 0, NULL, "Tokens a second",
     "Of the whole job while it runs."},
    {"mfu", RESULT(mfu), FC_UNIT_FRACTION, FC_COLUMN_DEFAULT, NULL, "MFU",
     "The model's arithmetic, without masked scores, over the peak of its precision."},
    {"parameters", RESULT(parameters), FC_UNIT_LARGE_COUNT, FC_COLUMN_DEFAULT | FC_COLUMN_KEPT,
     NULL, "Parameters", "Of the whole model."},
    {"memory_bytes", RESULT(step.memory.total_bytes), FC_UNIT_MEMORY_BYTES,
     FC_COLUMN_DEFAULT | FC_COLUMN_KEPT, NULL, "Memory", "Peak on one GPU of the fullest stage."},
    {"tp", RESULT(step.layout.tp), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "TP",
     "Tensor-parallel ranks."},
    {"pp", RESULT(step.layout.pp), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "PP",
     "Pipeline stages."},
    {"ep", RESULT(step.layout.ep), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "EP",
     "Expert-parallel ranks."},
    {"vpp", RESULT(step.layout.vpp), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "VPP",
     "Virtual stages on each rank."},
    {"micro_batch", RESULT(step.layout.micro_batch), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL,
     "Micro-batch", "Sequences in one forward pass."},
    {"global_batch", RESULT(global_batch), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "Global batch",
     "Sequences in one step."},
    {"recompute", RESULT(step.layout.recompute), FC_UNIT_NONE, FC_COLUMN_DEFAULT,
     fc_recompute_names, "Recompute", "Forward work repeated to save memory."},
    {"basis", RESULT(basis), FC_UNIT_NONE, FC_COLUMN_DEFAULT, NULL, "Basis",
     "Whether measurements stand behind the forecast."},
    RANGE("step_time_p10_s", step_time_p10_s, FC_UNIT_SECONDS, "Step time, p10"),
    RANGE("step_time_p90_s", step_time_p90_s, FC_UNIT_SECONDS, "Step time, p90"),
    RANGE("days_p10", days_p10, FC_UNIT_DAYS, "Time to train, p10"),
    RANGE("days_p90", days_p90, FC_UNIT_DAYS, "Time to train, p90"),
    {"gpus", RESULT(gpus), FC_UNIT_COUNT, 0, NULL, "GPUs", "In the job."},
    {"dp", RESULT(step.dp), FC_UNIT_COUNT, 0, NULL, "DP", "GPUs / (tp x cp x pp)."},
    {"schedule", RESULT(step.schedule), FC_UNIT_NONE, 0, fc_schedule_names, "Schedule",
     "The pipeline schedule."},
    {"micro_batches", RESULT(step.micro_batches), FC_UNIT_COUNT, 0, NULL, "Micro-batches",
     "That each pipeline runs in a step."},
    {"seq_len", RESULT(seq_len), FC_UNIT_COUNT, 0, NULL, "Sequence", "Tokens in one sequence."},
    {"active_parameters", RESULT(active_parameters), FC_UNIT_LARGE_COUNT, FC_COLUMN_KEPT, NULL,
     "Active parameters", "That one token meets."},
    {"flops_per_s_per_gpu", RESULT(flops_per_s_per_gpu), FC_UNIT_FLOPS_PER_S, 0, NULL,
     "Rate of one GPU", "The model's arithmetic, as MFU counts it."},
    {"goodput", RESULT(goodput), FC_UNIT_FRACTION, 0, NULL, "Goodput",
     "Share of wall time that survives failures and checkpoints."},
    {"job_cost_usd", RESULT(job_cost_usd), FC_UNIT_USD, 0, NULL, "Cost of the job",
     "This job's share of the cost of ownership."},
    {"purchase_usd", RESULT(purchase_usd), FC_UNIT_USD, 0, NULL, "Purchase price",
     "Of the cluster."},
    {"power_watts", RESULT(power_watts), FC_UNIT_WATTS, 0, NULL, "Power", "At the facility."},
    PART("compute_s", FC_PART_COMPUTE, "Compute", "Forward and backward kernels."),
    PART("recompute_s", FC_PART_RECOMPUTE, "Recomputation", "Forward kernels run again."),
    PART("launch_s", FC_PART_LAUNCH, "Kernel launches", "The GPU waiting for the host."),
    PART("exposed_tp_s", FC_PART_TENSOR, "Tensor traffic", "That compute does not hide."),
    PART("exposed_cp_s", FC_PART_CONTEXT, "Context traffic", "That compute does not hide."),
    PART("exposed_ep_s", FC_PART_EXPERT, "Expert all-to-all", "That compute does not hide."),
    PART("exposed_pp_s", FC_PART_PIPELINE, "Pipeline traffic", "That compute does not hide."),
    PART("exposed_dp_s", FC_PART_DATA, "Data traffic", "That compute does not hide."),
    PART("bubble_s", FC_PART_BUBBLE, "Pipeline bubble", "Filling, draining and uneven stages."),
    PART("optimizer_s", FC_PART_OPTIMIZER, "Optimiser", "The update and the step's fixed work."),
    PART("stragglers_s", FC_PART_STRAGGLERS, "Stragglers", "Waiting for the slowest GPU."),
    PART("switching_s", FC_PART_SWITCHING, "Optical switching", "Outages of the optical switches."),
    {"exposed_communication_s", RESULT(exposed_communication_s), FC_UNIT_SECONDS, 0, NULL,
     "Exposed traffic", "The five kinds together."},
    MEMORY("weights_bytes", weights_bytes, "Weights", "Part of memory_bytes."),
    MEMORY("gradients_bytes", gradients_bytes, "Gradients", "Part of memory_bytes."),
    MEMORY("optimizer_bytes", optimizer_bytes, "Optimiser state", "Part of memory_bytes."),
    MEMORY("activations_bytes", activations_bytes, "Activations", "Part of memory_bytes."),
    MEMORY("workspace_bytes", workspace_bytes, "Workspace", "Logits and one layer's temporaries."),
    SHARING("reduction_share_off", reduction_share_off, FC_UNIT_FRACTION, "Reduction's share",
            "Of the link that it shares with the all-to-all, without in-network reduction."),
    SHARING("reduction_share_on", reduction_share_on, FC_UNIT_FRACTION, "Reduction's share, SHARP",
            "The same with in-network reduction."),
    SHARING("alltoall_share_off", alltoall_share_off, FC_UNIT_FRACTION, "All-to-all's share",
            "Of that link, without in-network reduction."),
    SHARING("alltoall_share_on", alltoall_share_on, FC_UNIT_FRACTION, "All-to-all's share, SHARP",
            "The same with in-network reduction."),
    SHARING("freed_bytes_per_s", freed_bytes_per_s, FC_UNIT_BYTES_PER_S, "Bandwidth freed",
            "For each GPU, by in-network reduction."),
    SHARING("alltoall_speedup", alltoall_speedup, FC_UNIT_NONE, "All-to-all speed-up",
            "While the two share the link."),
    SHARING("sms_freed", sms_freed, FC_UNIT_NONE, "SMs freed",
            "That the gradient reduction gives back while it runs."),
    SHARING("step_time_off_s", step_off_s, FC_UNIT_SECONDS, "Step without SHARP",
            "This layout without in-network reduction."),
    SHARING("step_time_on_s", step_on_s, FC_UNIT_SECONDS, "Step with SHARP",
            "This layout with in-network reduction."),
    SHARING("sharp_speedup", step_speedup, FC_UNIT_NONE, "Speed-up from SHARP",
            "The step without in-network reduction over the step with it."),
    SHARING("exposed_dp_share_off", exposed_share_off, FC_UNIT_FRACTION, "Exposed data traffic",
            "Its share of the step without in-network reduction."),
};

const fc_study fc_train_study = {
    .name = "train",
    .summary = "Step time and where it goes, memory, what SHARP frees, days and cost",
    .examples =
        "fabricast train --set model.preset=llama-3.1-405b --set cluster.gpus=8192\n"
        "fabricast train --set model.preset=llama-3.1-70b --sweep cluster.gpus=256..8192:x2\n"
        "fabricast train --set model.preset=deepseek-v3 --set cluster.gpus=2048 "
        "--versus network.link=ib-hdr",
    .reads.sections =
        "cluster scale_up network optical collective model training reliability costs uncertainty",
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_train_result),
    .evaluate = evaluate,
    .describe = fc_train_describe,
    .explain = fc_train_explain,
    .pin = pin,
};
