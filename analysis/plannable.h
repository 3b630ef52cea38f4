/* A kind of job that `plan` can size a cluster for. Each has one of these beside its study, and a
 * row in studies/plan/workloads.c. workloads/workload.h defines the span. */
#ifndef FC_ANALYSIS_PLANNABLE_H
#define FC_ANALYSIS_PLANNABLE_H

#include "analysis/evidence/spread.h"
#include "analysis/figures/recipe.h"
#include "workloads/workload.h"

typedef struct {
    char text[200];
} fc_phrase;

/* Below, `chosen` is a prepared case with the choices fixed, and `result` its study's answer. */
typedef struct {
    /* Gives a plan's figures: `plan` copies the columns whose names it shares. */
    const fc_study *study;
    const fc_figure_recipe *figures;
    fc_stored stores;

    /* Whether the scenario is about this kind of job; NULL if any is that no other claims. */
    bool (*applies)(const fc_scenario *scenario);

    /* Refuses what no hardware could mend. */
    fc_status (*check)(const fc_scenario *scenario, fc_error *error);

    /* Optional: the same for what needs the inputs too. The case is not prepared. */
    fc_status (*check_parts)(const fc_case *input, fc_error *error);

    /* Optional, in place of `stores`: what it asks of a prepared cluster. */
    fc_cost_needs (*needs)(const fc_case *sized);

    /* The longest span allowed, or 0 for no limit. */
    double (*deadline_days)(const fc_scenario *scenario);

    /* Optional: a lower bound on GPUs x span for this hardware, to start the search from. */
    double (*least_gpu_days)(const fc_case *input);

    /* The best layout on the case's allocation. It may answer FC_INFEASIBLE, and sooner, if the
     * least span is not under `most_days`. `error` is NULL unless the reason is wanted. */
    fc_status (*fit)(const fc_case *input, double most_days, fc_workload_fit *fit, fc_error *error);

    /* Optional, for a load, which sizes itself and of which a part is of use: `fit->needed_gpus`
     * meet the span. `*fit` is zeroed at first; each further call is on a cluster that holds the
     * last answer, and confirms or enlarges it. */
    fc_status (*share_out)(const fc_case *input, double span_days, fc_workload_fit *fit,
                           fc_error *error);

    /* Fixes the choices in the scenario of a prepared case, so that its study searches no more. */
    void (*apply)(const fc_workload_choices *choices, fc_case *sized);

    /* Outcome over forecast, of the span. `sized` is `chosen` before `apply`. */
    void (*spread)(const fc_case *sized, const void *result, fc_spread *spread);

    /* The share of the span that is spent waiting for a fabric. */
    double (*traffic_share)(const void *result);

    /* What people are shown in place of the span: "Time", in days. */
    const char *span_label;
    fc_unit span_unit;
    double (*shown_span)(const fc_scenario *scenario, double span_days);

    /* "goal.deadline = 30 days", and what a cluster that keeps to it does: "meets the deadline". */
    fc_phrase (*deadline_setting)(const fc_scenario *scenario);
    const char *meets, *misses;

    /* Optional: why no size may do, as in "with at most 2,896 sequences in a step". */
    fc_phrase (*size_limit)(const fc_scenario *scenario);

    /* Optional: the target that binds, where `deadline_setting` stands for several. */
    fc_phrase (*binding_target)(const void *result);

    /* Optional, for titles, in place of the model's name: "a load of 5 jobs". */
    fc_phrase (*subject)(const fc_scenario *scenario);

    /* "Llama 3.1 70B trains on 15T tokens in 29.8 days" */
    fc_phrase (*outcome)(const fc_case *chosen, const void *result);

    /* The layout and the forecast, as a few facts. */
    void (*describe)(const fc_case *sized, const void *result, fc_document *document);

    /* Optional: what takes longer than in `best`, on the same GPU; empty if nothing stands out. */
    fc_phrase (*cause)(const void *result, const void *best);
} fc_plannable;

static inline fc_cost_needs fc_plannable_needs(const fc_plannable *workload, const fc_case *sized,
                                               int64_t idle_gpus) {
    return workload->needs != NULL ? workload->needs(sized)
                                   : fc_case_needs(sized, workload->stores, idle_gpus);
}

#endif
