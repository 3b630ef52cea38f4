/* Reads the step time of each job in a Megatron log. scenario/megatron/ reads its lines. */
#include "calibration/logs/formats/formats.h"
#include "scenario/megatron/settings.h"

static void state_settings(fc_log_builder *builder, const fc_megatron_job *job, fc_log_run *run) {
    fc_job_settings settings;
    fc_error problem;
    if (fc_megatron_settings(job, &settings, &problem) != FC_OK) {
        run->unmodelled = fc_arena_copy(&builder->log->arena, problem.message);
        return;
    }
    for (size_t i = 0; i < settings.count; i++) {
        fc_log_add_setting(builder, run, settings.items[i]);
    }
}

static fc_status close_job(void *state, fc_log_builder *builder) {
    fc_megatron_job job = *(fc_megatron_job *)state;
    *(fc_megatron_job *)state = (fc_megatron_job){0};
    if (job.step_count == 0 && !fc_megatron_has_arguments(&job)) {
        return FC_OK;
    }
    fc_log_run *run = NULL;
    FC_TRY(fc_log_open_run(builder, (fc_log_run){.kind = FC_MEASURED_TRAINING, .line = job.line},
                           &run));
    size_t count = 0;
    const fc_megatron_step step = fc_megatron_typical_step(&job, &count);
    if (count == 0) {
        run->unmodelled = "it logs no iteration after the first, which warms up";
        return FC_OK;
    }
    run->test = fc_arena_format(&builder->log->arena, "step, the median of %zu logged", count);
    state_settings(builder, &job, run);
    if (step.global_batch > 0) {
        fc_log_state(builder, run, "training.global_batch", "%lld", (long long)step.global_batch);
    }
    return fc_log_add_row(builder, run, (fc_log_row){.time_s = step.time_s, .line = job.line});
}

static fc_status read_line(void *state, fc_log_builder *builder, const fc_log_line *line) {
    if (fc_megatron_job_ends_at(state, line)) {
        FC_TRY(close_job(state, builder));
    }
    fc_megatron_read_line(state, line, &builder->log->arena);
    return FC_OK;
}

const fc_log_format fc_megatron_format = {
    .name = "Megatron",
    .state_bytes = sizeof(fc_megatron_job),
    .read_line = read_line,
    .finish = close_job,
    .needs = "cluster.gpu cluster.gpus|job.gpus model.preset|model.hf_config|model.layers "
             "training.seq_len training.global_batch"};
