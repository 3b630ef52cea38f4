/* Figures of a plan: what time costs, and the chosen cluster. */
#include "studies/plan/study.h"

#include "analysis/figures/parts.h"
#include "studies/plan/chosen.h"
#include "studies/plan/workloads.h"
#include "studies/topology/study.h"
#include "studies/train/study.h"

static const char *const cost_labels[] = {
    [FC_COST_PURCHASE] = "Purchase price", [FC_COST_OWNERSHIP] = "Cost of ownership"};

static bool is_near(const fc_plan *plan, const fc_plan *other) {
    const double crowded_ratio = 1.4;
    const double ratio = plan->proposal.fit.span_days / other->proposal.fit.span_days;
    return ratio < crowded_ratio && ratio > 1 / crowded_ratio;
}

/* The plans that stand out get labels, and so does every other point of the frontier that is not
 * near one of them. */
static void add_plans(const fc_scenario *scenario, fc_figure *figure, fc_series look,
                      const fc_plan *plans, size_t count, const fc_plan_result *result) {
    const size_t series = count > 0 ? fc_figure_series(figure, look) : 0;
    for (size_t i = 0; i < count; i++) {
        const fc_plan *plan = &plans[i];
        const bool is_crowded = is_near(plan, result->ranked) ||
                                (result->has_confident && is_near(plan, &result->confident));
        const bool is_labelled = look.style == FC_STYLE_BIG_POINTS ||
                                 (look.style == FC_STYLE_LINE_POINTS && i % 2 == 0 && !is_crowded);
        const char *label = fc_figure_text(
            figure, "%s x %s", fc_show((double)plan->costs.paid_gpus, FC_UNIT_COUNT).text,
            plan->design.gpu_name.text);
        fc_figure_point(figure, series,
                        (fc_point){fc_plannable_of(scenario)->shown_span(
                                       scenario, plan->proposal.fit.span_days),
                                   plan->proposal.cost_usd, .label = is_labelled ? label : NULL});
    }
}

static fc_status build_frontier(const fc_case *input, const void *answer, fc_figure *figure,
                                fc_error *error) {
    const fc_plan_result *result = answer;
    const fc_scenario *scenario = &input->scenario;
    const fc_goal_spec *goal = &scenario->goal;
    const fc_plannable *workload = fc_plannable_of(scenario);
    if (result->frontier_count == 0) {
        return FC_NO_ANSWER(error, "there is no frontier, since the hardware has no price");
    }
    figure->title = fc_figure_text(figure, "%s against cost", workload->span_label);
    figure->subtitle =
        fc_figure_text(figure, "%s. No plan that was searched beats the frontier on both.",
                       fc_model_title(&scenario->model));
    figure->x = (fc_axis){workload->span_label, workload->span_unit, .is_log = true};
    figure->y = (fc_axis){cost_labels[goal->cost_basis], FC_UNIT_USD, .is_log = true};
    add_plans(scenario, figure,
              (fc_series){"frontier", FC_STYLE_LINE_POINTS, .colour = FC_COLOUR_BLUE},
              result->frontier, result->frontier_count, result);
    add_plans(scenario, figure,
              (fc_series){"runners-up", FC_STYLE_POINTS, .colour = FC_COLOUR_GREY},
              result->ranked + 1, result->ranked_count - 1, result);
    add_plans(scenario, figure,
              (fc_series){fc_figure_text(figure, "with %s confidence",
                                         fc_show(goal->confidence, FC_UNIT_FRACTION).text),
                          FC_STYLE_BIG_POINTS, .colour = FC_COLOUR_GREEN},
              &result->confident, result->has_confident, result);
    add_plans(scenario, figure,
              (fc_series){"recommended", FC_STYLE_BIG_POINTS, .colour = FC_COLOUR_RED},
              result->ranked, 1, result);
    const double deadline_days = workload->deadline_days(scenario);
    if (deadline_days > 0) {
        fc_figure_mark(figure, &figure->x, workload->shown_span(scenario, deadline_days), "goal");
    }
    if (goal->budget_usd > 0) {
        fc_figure_mark(figure, &figure->y, goal->budget_usd, "budget");
    }
    return FC_OK;
}

/* One of the figures of the workload's own study, for the recommendation. */
static fc_status build_borrowed(const char *name, const fc_case *input,
                                const fc_plan_result *result, fc_figure *figure, fc_error *error) {
    const fc_plannable *workload = fc_plannable_of(&input->scenario);
    const fc_figure_recipe *recipe = workload->figures;
    while (recipe->name != NULL && strcmp(recipe->name, name) != 0) {
        recipe++;
    }
    if (recipe->name == NULL) {
        return FC_NO_ANSWER(error, "`%s` has no figure \"%s\"", workload->study->name, name);
    }
    fc_plan_run run;
    fc_status status = fc_plan_run_open(input, &result->ranked[0].proposal, &run, error);
    status = status == FC_OK ? recipe->build(&run.chosen, run.result, figure, error) : status;
    fc_plan_run_close(&run);
    return status;
}

static fc_status build_step(const fc_case *input, const void *answer, fc_figure *figure,
                            fc_error *error) {
    return build_borrowed("step", input, answer, figure, error);
}

static fc_status build_sharing(const fc_case *input, const void *answer, fc_figure *figure,
                               fc_error *error) {
    return build_borrowed("sharing", input, answer, figure, error);
}

static fc_status build_fabric(const fc_case *input, const void *answer, fc_figure *figure,
                              fc_error *error) {
    fc_case chosen;
    FC_TRY(fc_plan_case(input, ((const fc_plan_result *)answer)->ranked, &chosen, error));
    return fc_fabric_figure(&chosen, NULL, figure, error);
}

const fc_figure_recipe fc_plan_figures[] = {
    {"frontier", "cost against time to train", build_frontier},
    {"step", "where the recommended plan's step goes", build_step},
    {"sharing", "its use of the NIC, without and with SHARP", build_sharing},
    {"fabric", "a diagram of its fabric by tier", build_fabric},
    {0}};
