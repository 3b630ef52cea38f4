/* One collective or MoE exchange, as a benchmark times it. */
#include "calibration/kinds/kinds.h"
#include "studies/collective/study.h"

static fc_status read_case(const fc_measurement *row, const fc_case *input, fc_reading *reading,
                           fc_error *error) {
    (void)row;
    fc_collective_job job;
    fc_collective_time time;
    FC_TRY(fc_collective_job_of(input, &job, error));
    FC_TRY(fc_collective_job_time(&job, input->scenario.collective.algorithm, job.size_bytes, &time,
                                  error));
    if (!(time.time_s > 0)) {
        return FC_REFUSE(error, "the model gives it no time; a collective needs two GPUs");
    }
    reading->figure_s[0] = time.time_s;
    reading->least_share = fc_collective_floor_s(&job.path, &time) / time.time_s;
    return FC_OK;
}

const fc_measured_descriptor fc_measured_collectives = {.name = "collectives",
                                                        .marker = "collective.op",
                                                        .figures = {{"", "s", false}},
                                                        .figure_count = 1,
                                                        .has_range = true,
                                                        .forecast = FC_FORECAST_COLLECTIVE,
                                                        .constants_path =
                                                            "model/constants/collectives.json",
                                                        .loss = FC_LOSS_CAUCHY,
                                                        .read = read_case};
