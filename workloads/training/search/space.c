#include "workloads/training/search/space.h"

#include "core/counts.h"
#include "workloads/training/step/layout.h"

/* The search may idle one GPU in this many of a domain: 8 of an NVL72's 72, but none of a node. */
enum { IDLE_ONE_IN = 9 };

/* The user's value, or the divisors of `number` up to `limit`. */
static void list_options(int64_t given, int64_t number, int64_t limit, fc_layout_values *list) {
    list->values[0] = fc_max_count(given, 1);
    list->count = 1;
    const int64_t last = given == FC_AUTO ? fc_min_count(number, limit) : 0;
    for (int64_t value = 2; value <= last && list->count < FC_MOST_LAYOUT_VALUES; value++) {
        if (fc_divides(value, number)) {
            list->values[list->count++] = value;
        }
    }
}

void fc_layout_space_vpp(const fc_job *job, int64_t pp, fc_layout_values *list) {
    const int64_t stage_layers = fc_quotient(job->model.shape.layers + pp - 1, pp);
    list_options(job->training->layout.vpp, pp == 1 ? 1 : stage_layers, FC_MOST_AUTO_VPP, list);
}

/* Where the batch is free, so is the micro-batch. */
static void list_micro_batches(const fc_job *job, fc_layout_space *space) {
    const int64_t given = job->training->layout.micro_batch;
    fc_layout_values *list = &space->micro_batch;
    list_options(given, space->most_batch, FC_MOST_AUTO_MICRO_BATCH, list);
    if (given == FC_AUTO && space->least_batch < space->most_batch) {
        for (list->count = 0; list->count < FC_MOST_AUTO_MICRO_BATCH; list->count++) {
            list->values[list->count] = (int64_t)list->count + 1;
        }
    }
}

static fc_layout lean_layout(const fc_job *job, const fc_layout_space *space) {
    fc_layout layout = job->training->layout;
    layout.tp = space->tp.values[0];
    layout.ep = space->ep.values[0];
    layout.pp = space->pp.values[0];
    layout.micro_batch = space->micro_batch.values[0];
    layout.vpp = fc_max_count(layout.vpp, 1);
    layout.zero = space->least_zero;
    layout.recompute = space->most_recompute;
    return layout;
}

void fc_layout_space_of(const fc_job *job, fc_search_options options, fc_layout_space *space) {
    const fc_layout *given = &job->training->layout;
    const fc_model_spec *shape = &job->model.shape;
    const int64_t gpus = job->allocation.gpus;
    space->most_batch = job->global_batch;
    space->least_batch = options.least_batch > 0 ? options.least_batch : job->global_batch;
    list_options(given->tp, fc_gcd(shape->heads, gpus), FC_MOST_AUTO_TP, &space->tp);
    list_options(given->ep, shape->experts > 0 ? fc_gcd(shape->experts, gpus) : 1,
                 shape->experts + 1, &space->ep);
    list_options(given->pp, gpus, shape->layers, &space->pp);
    list_micro_batches(job, space);
    space->least_zero = options.choose_zero ? 0 : given->zero;
    space->most_zero = options.choose_zero ? FC_LAST_ZERO_STAGE : given->zero;
    const bool chooses_recompute = given->recompute == FC_RECOMPUTE_AUTO;
    space->least_recompute = chooses_recompute ? FC_RECOMPUTE_NONE : given->recompute;
    space->most_recompute = chooses_recompute ? FC_RECOMPUTE_FULL : given->recompute;
    space->lean = lean_layout(job, space);
    space->most_idle_gpus =
        fc_max_count(fc_idle_gpus(job->system->scale_up_domain, gpus, &space->lean),
                     options.fill_domains ? 0 : job->system->scale_up_domain / IDLE_ONE_IN);
}
