/* Figures of a plan: what time costs, and the chosen cluster. */
#include "studies/plan/study.h"

#include "analysis/figures/parts.h"
#include "studies/topology/study.h"

static const char *const cost_labels[] = {
    [FC_COST_PURCHASE] = "Purchase price", [FC_COST_OWNERSHIP] = "Cost of ownership"};

static bool is_near(const fc_plan *plan, const fc_plan *other) {
    const double crowded_ratio = 1.4;
    const double ratio = plan->train.days / other->train.days;
    return ratio < crowded_ratio && ratio > 1 / crowded_ratio;
}

/* The plans that stand out get labels, and so does every other point of the frontier that is not
 * near one of them. */
static void add_plans(fc_figure *figure, fc_series look, const fc_plan *plans, size_t count,
                      const fc_plan_result *result) {
    const size_t series = count > 0 ? fc_figure_series(figure, look) : 0;
    for (size_t i = 0; i < count; i++) {
        const fc_plan *plan = &plans[i];
        const bool is_crowded = is_near(plan, result->ranked) ||
                                (result->has_confident && is_near(plan, &result->confident));
        const bool is_labelled = look.style == FC_STYLE_BIG_POINTS ||
                                 (look.style == FC_STYLE_LINE_POINTS && i % 2 == 0 && !is_crowded);
        const char *label = fc_figure_text(
            figure, "%s x %s", fc_show((double)plan->costs.paid_gpus, FC_UNIT_COUNT).text,
            fc_preset_of(plan->design.gpu)->name);
        fc_figure_point(
            figure, series,
            (fc_point){plan->train.days, plan->cost_usd, .label = is_labelled ? label : NULL});
    }
}

static fc_status build_frontier(const fc_case *input, const void *answer, fc_figure *figure,
                                fc_error *error) {
    const fc_plan_result *result = answer;
    const fc_goal_spec *goal = &input->scenario.goal;
    if (result->frontier_count == 0) {
        return FC_NO_ANSWER(error, "there is no frontier, since the hardware has no price");
    }
    figure->title = "Cost against time to train";
    figure->subtitle = fc_figure_text(
        figure, "%s on %s tokens. No plan that was searched beats the frontier on both.",
        fc_model_title(&input->scenario.model),
        fc_show(input->scenario.training.tokens, FC_UNIT_LARGE_COUNT).text);
    figure->x = (fc_axis){"Time to train", FC_UNIT_DAYS, .is_log = true};
    figure->y = (fc_axis){cost_labels[goal->cost_basis], FC_UNIT_USD, .is_log = true};
    add_plans(figure, (fc_series){"frontier", FC_STYLE_LINE_POINTS, .colour = FC_COLOUR_BLUE},
              result->frontier, result->frontier_count, result);
    add_plans(figure, (fc_series){"runners-up", FC_STYLE_POINTS, .colour = FC_COLOUR_GREY},
              result->ranked + 1, result->ranked_count - 1, result);
    add_plans(figure,
              (fc_series){fc_figure_text(figure, "on time with %s confidence",
                                         fc_show(goal->confidence, FC_UNIT_FRACTION).text),
                          FC_STYLE_BIG_POINTS, .colour = FC_COLOUR_GREEN},
              &result->confident, result->has_confident, result);
    add_plans(figure, (fc_series){"recommended", FC_STYLE_BIG_POINTS, .colour = FC_COLOUR_RED},
              result->ranked, 1, result);
    if (goal->deadline_s > 0) {
        fc_figure_mark(figure, &figure->x, goal->deadline_s / FC_SECONDS_PER_DAY, "deadline");
    }
    if (goal->budget_usd > 0) {
        fc_figure_mark(figure, &figure->y, goal->budget_usd, "budget");
    }
    return FC_OK;
}

static fc_status build_for_chosen(fc_figure_builder build, const fc_case *input,
                                  const fc_plan_result *result, fc_figure *figure,
                                  fc_error *error) {
    fc_case chosen;
    FC_TRY(fc_plan_case(input, &result->ranked[0], &chosen, error));
    return build(&chosen, &result->ranked[0].train, figure, error);
}

static fc_status build_step(const fc_case *input, const void *answer, fc_figure *figure,
                            fc_error *error) {
    return build_for_chosen(fc_step_figure, input, answer, figure, error);
}

static fc_status build_sharing(const fc_case *input, const void *answer, fc_figure *figure,
                               fc_error *error) {
    return build_for_chosen(fc_sharing_figure, input, answer, figure, error);
}

static fc_status build_fabric(const fc_case *input, const void *answer, fc_figure *figure,
                              fc_error *error) {
    return build_for_chosen(fc_fabric_figure, input, answer, figure, error);
}

const fc_figure_recipe fc_plan_figures[] = {
    {"frontier", "cost against time to train", build_frontier},
    {"step", "where the recommended plan's step goes", build_step},
    {"sharing", "its use of the NIC, without and with SHARP", build_sharing},
    {"fabric", "a diagram of its fabric by tier", build_fabric},
    {0}};
