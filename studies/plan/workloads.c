#include "studies/plan/workloads.h"

#include "studies/serve/study.h"
#include "studies/train/study.h"

/* The last takes every scenario that no other claims. */
static const fc_plannable *const workloads[] = {&fc_serving_plannable, &fc_training_plannable};

const fc_plannable *fc_plannable_of(const fc_scenario *scenario) {
    const fc_plannable *const *workload = workloads;
    while ((*workload)->applies != NULL && !(*workload)->applies(scenario)) {
        workload++;
    }
    return *workload;
}
