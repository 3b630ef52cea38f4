#include "workloads/training/search/lean.h"

#include <math.h>

#include "workloads/training/search/batches.h"
#include "workloads/training/step/footprint.h"

typedef struct {
    const fc_layout_space *space;
    fc_layout leanest;
    double least_bytes;
} lean_walk;

/* With the most copies, the fewest micro-batches and the highest ZeRO stage. */
static void try_pipelines(lean_walk *self, const fc_layout *layout) {
    const fc_search_request *request = self->space->request;
    const fc_job *job = request->job;
    const fc_packing packing = fc_packing_of(request, layout);
    fc_slice slice;
    fc_slice_prepare(job, layout, &slice);
    const fc_footprint footprint = fc_footprint_of(job, &slice, layout->recompute);
    fc_split split = {.layout = *layout};
    for (size_t i = 0; i < 2 * self->space->pipeline_count; i++) {
        const fc_pipeline_option *option = &self->space->pipelines[i / 2];
        split.layout.pp = option->pp;
        split.layout.zero = option->most_zero;
        split.layout.vpp = i % 2 == 0 ? option->least_vpp : option->most_vpp;
        fc_batch_walk batches;
        if ((i % 2 == 1 && option->most_zero < 2) ||
            !fc_batch_walk_start(request, &packing, &split.layout, &batches)) {
            continue;
        }
        memcpy(split.stages, option->stages, sizeof split.stages);
        fc_split_weigh(job, &split);
        fc_split_replicate(job, batches.dp, &split);
        fc_split_schedule(job, fc_fewest_micro_batches(&batches), split.layout.vpp, &split);
        fc_memory memory;
        fc_memory_evaluate(job, &split, &footprint, &memory);
        if (memory.total_bytes < self->least_bytes) {
            self->least_bytes = memory.total_bytes;
            self->leanest = split.layout;
        }
    }
}

bool fc_search_leanest(const fc_layout_space *space, fc_layout *leanest) {
    const fc_job *job = space->request->job;
    lean_walk self = {.space = space, .least_bytes = (double)INFINITY};
    fc_layout layout = fc_plainest_layout(&space->request->given);
    for (size_t i = 0; i < space->tp.count * space->cp.count * space->ep.count; i++) {
        layout.tp = space->tp.values[i % space->tp.count];
        layout.cp = space->cp.values[i / space->tp.count % space->cp.count];
        layout.ep = space->ep.values[i / space->tp.count / space->cp.count];
        if (layout.tp * layout.cp <= job->allocation.gpus &&
            layout.ep * layout.etp <= job->allocation.gpus &&
            fc_check_groups(job, &layout, NULL) == FC_OK) {
            try_pipelines(&self, &layout);
        }
    }
    *leanest = self.leanest;
    return isfinite(self.least_bytes);
}
