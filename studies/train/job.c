#include "studies/train/study.h"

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
