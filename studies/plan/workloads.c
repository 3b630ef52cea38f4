#include "studies/plan/workloads.h"

#include "studies/serve/study.h"
#include "studies/train/study.h"

/* The last takes every scenario that no other claims. */
static const fc_plannable *const workloads[] = {&fc_serving_plannable, &fc_training_plannable};

const fc_plannable *fc_plannable_of(const fc_scenario *scenario) {
    size_t i = 0;
    while (i + 1 < FC_COUNT_OF(workloads) && !workloads[i]->applies(scenario)) {
        i++;
    }
    return workloads[i];
}
