/* One optimiser step, and its peak memory. */
#include "calibration/kinds/kinds.h"
#include "studies/train/study.h"

_Static_assert(sizeof(fc_layout) <= FC_MAX_CHOICE_BYTES, "a reading holds a layout");

static fc_status read_case(const fc_measurement *row, const fc_case *input, fc_reading *reading,
                           fc_error *error) {
    (void)row;
    fc_train_result result;
    FC_TRY(fc_study_evaluate(&fc_train_study, input, &result, error));
    const fc_step *step = &result.step;
    reading->figure_s[0] = step->time_s;
    reading->least_share = result.mfu;
    reading->traffic_share = result.exposed_communication_s / step->time_s;
    reading->memory_bytes = step->memory.total_bytes;
    reading->job =
        (fc_job_size){.parameters = result.parameters,
                      .tokens_per_step = (double)result.global_batch * (double)result.seq_len,
                      .seq_len = result.seq_len,
                      .precision = input->scenario.training.precision,
                      .flops_per_gpu = result.flops_per_s_per_gpu * step->time_s};
    memcpy(reading->choices, &step->layout, sizeof step->layout);
    return FC_OK;
}

const fc_measured_descriptor fc_measured_training = {
    .name = "training",
    .figures = {{"", "s", false}},
    .figure_count = 1,
    .has_range = true,
    .forecast = FC_FORECAST_TRAINING,
    .constants_path = "workloads/constants/training.json",
    .loss = FC_LOSS_SOFT_L1,
    .traits = {{"training.stack_slowdown", 0.1, "training.stack"},
               {"training.network_slowdown", 0.05, "network.link"}},
    .software = "training.stack",
    .read = read_case,
};
