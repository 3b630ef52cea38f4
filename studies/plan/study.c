#include "studies/plan/study.h"

#include "studies/plan/chosen.h"
#include "studies/plan/columns.h"
#include "studies/plan/describe.h"
#include "studies/plan/evaluate.h"

/* The recommendation comes first, and only there. */
static const void *row(const void *answer, size_t index) {
    const fc_plan_result *result = answer;
    if (index == 0 || result->rows == FC_ROWS_RANKING) {
        return index == 0 || index < result->ranked_count ? &result->ranked[index] : NULL;
    }
    for (size_t i = 0; i < result->frontier_count; i++) {
        if (result->frontier[i].role != FC_ROLE_RECOMMENDED && --index == 0) {
            return &result->frontier[i];
        }
    }
    return NULL;
}

const fc_study fc_plan_study = {
    .name = "plan",
    .summary = "The cheapest cluster that meets a deadline, or the fastest within a budget",
    .examples = "fabricast plan --set model.preset=llama-3.1-70b --set goal.deadline=30d\n"
                "fabricast plan --set model.preset=llama-3.1-8b --set goal.budget=20M "
                "--set goal.candidate_gpus=h100,b200,mi355x\n"
                "fabricast plan --set model.preset=qwen3-30b-a3b --set goal.power=2MW --format csv",
    .reads = {"cluster job sites scale_up network optical collective model training reliability "
              "serving costs goal uncertainty",
              FC_COLLECTIVE_QUESTION FC_OPTICAL_QUESTION},
    .columns = fc_plan_columns,
    .column_count = FC_PLAN_COLUMNS,
    .result_bytes = sizeof(fc_plan_result),
    .skips_system = true,
    .takes_load = true,
    .is_slow = true,
    .evaluate = fc_plan_evaluate,
    .describe = fc_plan_describe,
    .explain = fc_plan_explain,
    .row = row,
    .pin = fc_plan_pin,
};
