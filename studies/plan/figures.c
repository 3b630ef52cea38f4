/* Figures of a plan: what time costs, and the chosen cluster. */
#include "studies/plan/study.h"

#include <math.h>

#include "analysis/figures/parts.h"
#include "studies/plan/chosen.h"
#include "studies/plan/workloads.h"
#include "studies/topology/study.h"

static const char *const cost_labels[] = {
    [FC_COST_PURCHASE] = "Purchase price", [FC_COST_OWNERSHIP] = "Cost of ownership"};

/* A curve has this many steps each way, to half and to twice the recommendation's cost. */
enum { MOST_CURVES = 5, STEPS_EACH_WAY = 4 };

typedef struct {
    const fc_case *input;
    const fc_plannable *workload;
    const fc_plan_result *result;
    fc_limits limits;
    fc_figure *figure;
} drawing;

static void add_point(const drawing *self, size_t series, const fc_proposal *proposal,
                      const char *label) {
    const double span = self->workload->shown_span(&self->input->scenario, proposal->fit.span_days);
    fc_figure_point(self->figure, series, (fc_point){proposal->cost_usd, span, .label = label});
}

/* The design's fastest plan at each budget, and its ranked one. */
static fc_status add_curve(const drawing *self, const fc_plan *plan, fc_error *error) {
    const fc_proposal *own = &plan->proposal;
    const size_t series = fc_figure_series(
        self->figure,
        (fc_series){fc_figure_text(self->figure, "%s", fc_design_name_of(&plan->design).text),
                    FC_STYLE_LINE_POINTS, .named_at_end = true});
    fc_designs designs;
    fc_sizes sizes;
    FC_TRY(fc_designs_read(&self->input->scenario, &designs, error));
    FC_TRY(fc_sizes_load(self->input, &designs, own->design_index, &self->limits, &sizes, error));
    double drawn_usd = 0;
    for (int step = -STEPS_EACH_WAY; step <= STEPS_EACH_WAY && !sizes.is_fixed; step++) {
        const double budget_usd =
            self->result->ranked[0].proposal.cost_usd * exp2((double)step / STEPS_EACH_WAY);
        const fc_limits limits = fc_limits_of_budget(&self->limits, budget_usd);
        fc_scan scan;
        fc_scan_roughly(&sizes, &limits, (double)INFINITY, &scan);
        fc_scan_trim(&sizes, &scan);
        const fc_proposal *points[] = {own, &scan.best};
        for (size_t i = 0; i < FC_COUNT_OF(points); i++) {
            if (points[i]->cost_usd > drawn_usd && points[i]->cost_usd <= budget_usd) {
                drawn_usd = points[i]->cost_usd;
                add_point(self, series, points[i], NULL);
            }
        }
    }
    if (drawn_usd == 0) {
        add_point(self, series, own, NULL);
    }
    return FC_OK;
}

/* The best design with each GPU is drawn, then the best of the rest. */
static fc_status add_curves(const drawing *self, fc_error *error) {
    const fc_plan *ranked = self->result->ranked;
    bool is_drawn[FC_MAX_RANKED_PLANS] = {false};
    size_t drawn = 0;
    for (size_t turn = 0; turn < 2 * self->result->ranked_count && drawn < MOST_CURVES; turn++) {
        const size_t i = turn % self->result->ranked_count;
        bool repeats_gpu = false;
        for (size_t earlier = 0; earlier < i && turn == i; earlier++) {
            repeats_gpu |= ranked[earlier].design.gpu == ranked[i].design.gpu;
        }
        if (!is_drawn[i] && !repeats_gpu &&
            fc_proposal_flaw(&ranked[i].proposal) == fc_proposal_flaw(&ranked[0].proposal)) {
            is_drawn[i] = true;
            drawn++;
            FC_TRY(add_curve(self, &ranked[i], error));
        }
    }
    return FC_OK;
}

static void mark_plan(const drawing *self, const char *name, fc_colour colour,
                      const fc_plan *plan) {
    fc_figure *figure = self->figure;
    const char *words = fc_figure_text(figure, "%s: %s x %s", name,
                                       fc_show((double)plan->costs.paid_gpus, FC_UNIT_COUNT).text,
                                       plan->design.gpu_name.text);
    add_point(self,
              fc_figure_series(figure, (fc_series){words, FC_STYLE_BIG_POINTS, .colour = colour}),
              &plan->proposal, NULL);
}

static fc_status build_frontier(const fc_case *input, const void *answer, fc_figure *figure,
                                fc_error *error) {
    const fc_scenario *scenario = &input->scenario;
    const fc_goal_spec *goal = &scenario->goal;
    const drawing self = {input, fc_plannable_of(scenario), answer, fc_limits_of(scenario), figure};
    const fc_plan_result *result = answer;
    if (fc_is_absent(result->ranked[0].proposal.cost_usd)) {
        return FC_NO_ANSWER(error, "there is no frontier, since the hardware has no price");
    }
    figure->title = fc_figure_text(figure, "%s against cost", self.workload->span_label);
    figure->subtitle =
        fc_figure_text(figure, "For %s. Each curve is one design at its best for each cost.",
                       fc_plan_subject(scenario).text);
    figure->x = (fc_axis){cost_labels[goal->cost_basis], FC_UNIT_USD, .is_log = false};
    figure->y = (fc_axis){self.workload->span_label, self.workload->span_unit, .is_log = false};
    FC_TRY(add_curves(&self, error));
    mark_plan(&self, "recommended", FC_COLOUR_BLACK, result->ranked);
    if (result->has_confident && result->confident.role == FC_ROLE_CONFIDENT &&
        result->confident.proposal.cost_usd <= 2 * result->ranked[0].proposal.cost_usd) {
        mark_plan(&self,
                  fc_figure_text(figure, "with %s confidence",
                                 fc_show(goal->confidence, FC_UNIT_FRACTION).text),
                  FC_COLOUR_GREY, &result->confident);
    }
    if (result->has_value) {
        mark_plan(&self, "best value", FC_COLOUR_GREY, &result->value);
    }
    if (isfinite(self.limits.span_days)) {
        fc_figure_mark(figure, &figure->y,
                       self.workload->shown_span(scenario, self.limits.span_days), "goal");
    }
    if (goal->budget_usd > 0) {
        fc_figure_mark(figure, &figure->x, goal->budget_usd, "budget");
    }
    if (result->next_breach == FC_OVER_POWER &&
        result->largest.cost_usd <= 2 * result->ranked[0].proposal.cost_usd) {
        fc_figure_mark(
            figure, &figure->x, result->largest.cost_usd,
            fc_figure_text(figure, "power cap for %s", result->ranked[0].design.gpu_name.text));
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

static fc_status build_jobs(const fc_case *input, const void *answer, fc_figure *figure,
                            fc_error *error) {
    return build_borrowed("jobs", input, answer, figure, error);
}

static fc_status build_fabric(const fc_case *input, const void *answer, fc_figure *figure,
                              fc_error *error) {
    fc_case chosen;
    FC_TRY(fc_plan_case(input, ((const fc_plan_result *)answer)->ranked, &chosen, error));
    return fc_fabric_figure(&chosen, NULL, figure, error);
}

const fc_figure_recipe fc_plan_figures[] = {
    {"frontier", "each design's speed against its cost", build_frontier},
    {"jobs", "who has the GPUs, in a load", build_jobs},
    {"step", "where the recommended plan's step goes", build_step},
    {"sharing", "its use of the NIC, without and with SHARP", build_sharing},
    {"fabric", "a diagram of its fabric by tier", build_fabric},
    {0}};
