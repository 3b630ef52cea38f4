#include "workloads/training/search/choice.h"

#include "workloads/training/run.h"
#include "workloads/training/step/layout.h"

static int64_t gpus_with_idle(int64_t gpus, int64_t domain, int64_t idle_gpus) {
    return idle_gpus == 0
               ? gpus
               : fc_max_count(gpus, (fc_ceil_div(gpus, domain - idle_gpus) - 1) * domain + 1);
}

int64_t fc_gpus_to_hold(const fc_system *system, const fc_layout *layout) {
    const int64_t gpus = fc_layout_gpus(layout);
    const int64_t domain = system->scale_up_domain;
    return gpus_with_idle(gpus, domain, fc_idle_gpus(domain, gpus, layout));
}

fc_status fc_layout_evaluate(const fc_search_request *request, const fc_layout *layout,
                             fc_layout_choice *choice, fc_error *error) {
    const fc_job *job = request->job;
    fc_step *step = &choice->step;
    FC_TRY(fc_step_evaluate(job, layout, step, error));
    const int64_t gpus = fc_layout_gpus(&step->layout);
    fc_job_goodput_evaluate(&request->hazards, gpus, &choice->goodput);
    choice->days = choice->fastest_days = fc_run_days(
        job->training, step->time_s / ((double)layout->global_batch * choice->goodput.useful));
    choice->fastest = step->layout;
    choice->needed_gpus = gpus_with_idle(gpus, job->system->scale_up_domain, step->idle_gpus);
    return FC_OK;
}
