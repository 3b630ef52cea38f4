#include "studies/plan/review.h"

#include "analysis/figures/parts.h"
#include "studies/plan/workloads.h"

fc_status fc_plan_cluster(const fc_case *input, const void *answer, fc_case *cluster,
                          fc_error *error) {
    const fc_plan_result *result = answer;
    return fc_plan_case(input, &result->ranked[0], cluster, error);
}

const char *fc_plan_title(fc_figure *words, const fc_case *cluster) {
    return fc_figure_text(words, "A cluster for %s", fc_plan_subject(&cluster->scenario).text);
}

/* The summary counts the GPUs bought, and the diagrams those that the job runs on. */
const char *fc_plan_subtitle(fc_figure *words, const fc_case *cluster, const void *answer) {
    const fc_plan_result *result = answer;
    const char *running = fc_figure_cluster(words, cluster);
    const int64_t paid_gpus = result->ranked[0].costs.paid_gpus;
    return paid_gpus == result->ranked[0].proposal.gpus
               ? running
               : fc_figure_text(words, "%s GPUs to buy, running as %s",
                                fc_show((double)paid_gpus, FC_UNIT_COUNT).text, running);
}
