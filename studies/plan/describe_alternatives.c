#include "studies/plan/describe.h"

#include <math.h>

#include "core/text.h"
#include "studies/plan/planner.h"

/* A part of the step is named as a cause if its share grew by this much. */
static const double notable_share = 0.01;

static void add_change(const char *what, double change_usd, char *text, size_t capacity) {
    if (change_usd != 0) {
        fc_text_append(text, capacity, "%s%s %s%s", *text != '\0' ? ", " : "", what,
                       change_usd < 0 ? "-" : "+", fc_show(fabs(change_usd), FC_UNIT_USD).text);
    }
}

static void add_cost_changes(const fc_costs *own, const fc_costs *best, fc_cost_basis basis,
                             char *text, size_t capacity) {
    add_change("servers", own->servers_usd - best->servers_usd, text, capacity);
    add_change("fabric", own->fabric_usd + own->nics_usd - (best->fabric_usd + best->nics_usd),
               text, capacity);
    if (basis == FC_COST_OWNERSHIP) {
        add_change("running",
                   own->ownership_usd - own->purchase_usd -
                       (best->ownership_usd - best->purchase_usd),
                   text, capacity);
    }
}

static void add_cause(const fc_train_result *loser, const fc_train_result *best, char *text,
                      size_t capacity) {
    size_t worst = FC_PART_COMPUTE;
    double most_growth = notable_share;
    for (size_t part = FC_PART_COMPUTE + 1; part < FC_STEP_PARTS; part++) {
        const double growth = loser->step.part_s[part] / loser->step.time_s -
                              best->step.part_s[part] / best->step.time_s;
        if (growth > most_growth) {
            most_growth = growth;
            worst = part;
        }
    }
    if (worst != FC_PART_COMPUTE) {
        fc_text_append(
            text, capacity, "; %s: %s of the step against %s",
            fc_step_part_label((fc_step_part)worst),
            fc_show(loser->step.part_s[worst] / loser->step.time_s, FC_UNIT_FRACTION).text,
            fc_show(best->step.part_s[worst] / best->step.time_s, FC_UNIT_FRACTION).text);
    }
}

static fc_cell why_it_lost(const fc_plan *loser, const fc_plan *best, const fc_goal_spec *goal,
                           fc_document *document) {
    const fc_objective objective = fc_objective_of(goal);
    char text[240] = "";
    if (objective == FC_CHEAPEST && fc_is_absent(loser->cost_usd)) {
        return fc_text("no price, so not ranked by cost");
    }
    if (objective == FC_FASTEST || loser->cost_usd == best->cost_usd) {
        fc_text_append(text, sizeof text, "%s slower",
                       fc_show(loser->train.days / best->train.days - 1, FC_UNIT_FRACTION).text);
    } else {
        add_cost_changes(&loser->costs, &best->costs, goal->cost_basis, text, sizeof text);
    }
    if (loser->design.gpu == best->design.gpu) {
        add_cause(&loser->train, &best->train, text, sizeof text);
    }
    return fc_doc_format(document, "%s", text);
}

static void start_plan_table(const char *last_header, fc_document *document) {
    FC_DOC_TABLE(document, "Design", "GPUs", "Time", "Cost", "Power", last_header);
}

static void add_plan_row(const fc_plan *plan, fc_cell remark, fc_document *document) {
    FC_DOC_ROW(document, fc_text(fc_design_name_of(&plan->design).text),
               fc_count(plan->costs.paid_gpus), fc_number(plan->train.days, FC_UNIT_DAYS),
               fc_number(plan->cost_usd, FC_UNIT_USD),
               fc_number(plan->costs.facility_watts, FC_UNIT_WATTS), remark);
}

static void describe_ranking(const fc_plan_result *result, const fc_goal_spec *goal,
                             fc_document *document) {
    const fc_plan *best = &result->ranked[0];
    FC_DOC_HEADING(document, "Runners-up");
    start_plan_table("Why it lost", document);
    add_plan_row(best, fc_text("recommended"), document);
    for (size_t i = 1; i < result->ranked_count; i++) {
        add_plan_row(&result->ranked[i], why_it_lost(&result->ranked[i], best, goal, document),
                     document);
    }
}

static void describe_rejected(const fc_plan_result *result, fc_document *document) {
    FC_DOC_HEADING(document, "Designs without a plan: %zu", result->infeasible_count);
    for (size_t i = 0; i < result->rejected_count; i++) {
        const fc_rejected_design *rejected = &result->rejected[i];
        char others[40] = "";
        if (rejected->others > 0) {
            fc_text_append(others, sizeof others, ", and %zu more", rejected->others);
        }
        FC_DOC_SAY(document, "%s%s: %s.", fc_design_name_of(&rejected->design).text, others,
                   rejected->reason);
    }
}

void fc_plan_describe_alternatives(const fc_case *input, const fc_plan_result *result,
                                   fc_document *document) {
    if (result->ranked_count > 1) {
        describe_ranking(result, &input->scenario.goal, document);
    }
    const size_t unlisted = result->design_count - result->ranked_count - result->infeasible_count;
    if (unlisted > 0) {
        FC_DOC_SAY(document,
                   "Of the %zu designs searched, %zu more meet the goal but rank lower or hardly "
                   "differ from one above.",
                   result->design_count, unlisted);
    }
    if (result->rejected_count > 0) {
        describe_rejected(result, document);
    }
    if (result->frontier_count > 1) {
        FC_DOC_HEADING(document, "Cost against time");
        start_plan_table("", document);
        for (size_t i = 0; i < result->frontier_count; i++) {
            add_plan_row(&result->frontier[i], fc_text(result->frontier[i].verdict), document);
        }
    }
}
