/* What stragglers and failures leave of a job's time, by the GPUs that it uses. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_PACE_H
#define FC_WORKLOADS_TRAINING_SEARCH_PACE_H

#include "workloads/training/search/request.h"

typedef struct {
    int64_t gpus;
    double straggler_share;
    double stretch;       /* wall time over training time */
    double pipeline_gpus; /* how many GPUs would do as much with no stragglers or failures */
} fc_pace;

enum { FC_KEPT_PACES = 61 };

typedef struct {
    const fc_search_request *request;
    int64_t peak_gpus; /* past which failures cost more than further GPUs add */
    double peak_pipeline_gpus;
    fc_pace kept[FC_KEPT_PACES];
} fc_paces;

void fc_paces_open(const fc_search_request *request, fc_paces *paces);

void fc_pace_evaluate(const fc_search_request *request, int64_t gpus, fc_pace *pace);

/* Valid until the next call. */
static inline const fc_pace *fc_pace_at(fc_paces *paces, int64_t gpus) {
    fc_pace *pace = &paces->kept[(uint32_t)gpus % FC_KEPT_PACES];
    if (pace->gpus != gpus) {
        fc_pace_evaluate(paces->request, gpus, pace);
    }
    return pace;
}

/* The most pipeline_gpus on up to this many GPUs. */
static inline double fc_most_pipeline_gpus(fc_paces *paces, int64_t gpus) {
    return gpus >= paces->peak_gpus ? paces->peak_pipeline_gpus
                                    : fc_pace_at(paces, gpus)->pipeline_gpus;
}

#endif
