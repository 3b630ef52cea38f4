#include "workloads/training/search/pace.h"

#include "workloads/training/step/layout.h"

void fc_pace_evaluate(const fc_search_request *request, int64_t gpus, fc_pace *pace) {
    fc_job_goodput goodput;
    fc_job_goodput_evaluate(&request->hazards, gpus, &goodput);
    pace->gpus = gpus;
    pace->straggler_share = fc_straggler_share(request->job, gpus);
    pace->stretch = 1 / goodput.useful;
    pace->pipeline_gpus = (double)gpus * goodput.useful / (1 + pace->straggler_share);
}

/* Where a job would never end, its goodput is next to nothing at every size. */
static bool gains_from_last_gpu(fc_paces *paces, int64_t gpus) {
    const double without = gpus > 1 ? fc_pace_at(paces, gpus - 1)->pipeline_gpus : 0;
    return fc_pace_at(paces, gpus)->pipeline_gpus > fc_max(without, 1e-9);
}

/* The work done rises with the GPUs to one peak, which is bisected. */
void fc_paces_open(const fc_search_request *request, fc_paces *paces) {
    paces->request = request;
    for (size_t i = 0; i < FC_KEPT_PACES; i++) {
        paces->kept[i].gpus = 0;
    }
    int64_t high = request->job->allocation.gpus;
    int64_t low = gains_from_last_gpu(paces, high) ? high : 1;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(gains_from_last_gpu(paces, middle) ? &low : &high) = middle;
    }
    paces->peak_gpus = low;
    paces->peak_pipeline_gpus = fc_pace_at(paces, low)->pipeline_gpus;
}
