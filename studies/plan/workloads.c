#include "studies/plan/workloads.h"

#include "studies/load/study.h"
#include "studies/serve/study.h"
#include "studies/train/study.h"

/* The last takes every scenario that no other claims. */
static const fc_plannable *const workloads[] = {&fc_load_plannable, &fc_serving_plannable,
                                                &fc_training_plannable};

const fc_plannable *fc_plannable_of(const fc_scenario *scenario) {
    size_t i = 0;
    while (i + 1 < FC_COUNT_OF(workloads) && !workloads[i]->applies(scenario)) {
        i++;
    }
    return workloads[i];
}

fc_phrase fc_plan_subject(const fc_scenario *scenario) {
    const fc_plannable *workload = fc_plannable_of(scenario);
    fc_phrase model = {""};
    fc_text_append(model.text, sizeof model.text, "%s", fc_model_title(&scenario->model));
    return workload->subject != NULL ? workload->subject(scenario) : model;
}
