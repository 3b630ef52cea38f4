#include "workloads/training/search/memo.h"

/* Copies `value` over `kept`, and returns whether they were the same. */
static bool keep(void *kept, const void *value, size_t bytes) {
    const bool is_same = fc_same_bytes(kept, value, bytes);
    if (!is_same) {
        memcpy(kept, value, bytes);
    }
    return is_same;
}

fc_search_memo *fc_memo_recall(const fc_search_request *request) {
    fc_search_memo *memo = request->memo;
    if (memo == NULL || request->really_ran) {
        return NULL;
    }
    const fc_job *job = request->job;
    memo->hardware.gpus = job->system->spec.gpus;
    bool is_same = keep(&memo->hardware, &job->system->spec, sizeof memo->hardware);
    is_same &= keep(&memo->model, &job->model.shape, sizeof memo->model);
    is_same &= keep(&memo->training, job->training, sizeof memo->training);
    is_same &= keep(&memo->kernels, job->kernels, sizeof memo->kernels);
    is_same &= keep(&memo->batches, &request->batches, sizeof memo->batches);
    const bool is_full = memo->group_count == FC_MEMO_GROUPS || memo->pool.used == FC_MEMO_SLICES;
    if ((!is_same || is_full) && memo->group_count > 0) {
        memo->group_count = memo->pool.used = 0;
        memset(memo->slots, 0, sizeof memo->slots);
    }
    memo->pool.slices = memo->slices;
    memo->pool.capacity = FC_MEMO_SLICES;
    memo->last_gpus = is_same ? memo->last_gpus : 0;
    return is_same ? memo : NULL;
}

fc_group_memo *fc_memo_of_groups(fc_search_memo *memo, const fc_layout *layout) {
    if (memo == NULL) {
        return NULL;
    }
    const uint64_t hash =
        (uint64_t)(((layout->ep * 31 + layout->etp) * 37 + layout->tp) * 41 + layout->cp);
    size_t slot = hash % FC_MEMO_SLOTS;
    for (; memo->slots[slot] != 0; slot = (slot + 1) % FC_MEMO_SLOTS) {
        fc_group_memo *group = &memo->groups[memo->slots[slot] - 1];
        if (group->tp == layout->tp && group->cp == layout->cp && group->ep == layout->ep &&
            group->etp == layout->etp) {
            return group;
        }
    }
    if (memo->group_count == FC_MEMO_GROUPS) {
        return NULL;
    }
    fc_group_memo *group = &memo->groups[memo->group_count++];
    memo->slots[slot] = (uint16_t)memo->group_count;
    group->tp = layout->tp;
    group->cp = layout->cp;
    group->ep = layout->ep;
    group->etp = layout->etp;
    group->probed_gpus = 0;
    memset(&group->layers, 0, sizeof group->layers);
    group->layers.pool = &memo->pool;
    return group;
}
