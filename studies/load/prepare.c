/* A cluster whose size is on auto grows to hold the load. */
#include "studies/load/sizing.h"
#include "studies/load/study.h"

/* Sizes that a fabric does not come in are passed over, up to this many in a row. */
enum { MOST_SKIPPED_SIZES = 64 };

static fc_status build(fc_case *input, int64_t gpus, fc_error *error) {
    fc_hardware_spec hardware = input->scenario.hardware;
    const fc_allocation_spec whole = {0};
    hardware.gpus = gpus;
    return fc_allocate(&hardware, &whole, &input->system, &input->allocation, error);
}

static fc_status grow(fc_jobs *jobs, fc_case *input, fc_error *error) {
    const int64_t rack_gpus = jobs->load.rack_gpus;
    fc_error unwanted;
    fc_shares shares;
    FC_TRY(fc_jobs_size(jobs, 1, &shares, error != NULL ? error : &unwanted));
    while (fc_load_gpus(&jobs->load, &shares) > input->system.gpus) {
        int64_t gpus = fc_ceil_div(fc_load_gpus(&jobs->load, &shares), rack_gpus) * rack_gpus;
        if (gpus > FC_MAX_GPUS) {
            return FC_NO_ANSWER(error, "the load needs over %d GPUs", FC_MAX_GPUS);
        }
        for (int skipped = 0; skipped < MOST_SKIPPED_SIZES && gpus + rack_gpus <= FC_MAX_GPUS &&
                              build(input, gpus, NULL) != FC_OK;
             skipped++) {
            gpus += rack_gpus;
        }
        FC_TRY(build(input, gpus, error));
        FC_TRY(fc_jobs_confirm(jobs, &shares, error != NULL ? error : &unwanted));
    }
    return FC_OK;
}

fc_status fc_load_prepare(fc_case *input, fc_error *error) {
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    FC_TRY(build(input, hardware->gpus, error));
    if (hardware->gpus != FC_AUTO ||
        input->system.gpus > input->system.scale_up_domain * hardware->sites.count) {
        return FC_OK;
    }
    fc_jobs jobs;
    fc_status status = fc_jobs_open(input, &jobs, error);
    status = status == FC_OK ? grow(&jobs, input, error) : status;
    fc_jobs_close(&jobs);
    return status;
}
