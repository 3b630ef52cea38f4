#include "studies/plan/describe.h"

#include <math.h>

#include "core/text.h"
#include "studies/plan/margin.h"

static void add_change(const char *what, double change_usd, char *text, size_t capacity) {
    if (change_usd != 0) {
        fc_text_append(text, capacity, "%s%s %s%s", *text != '\0' ? ", " : "", what,
                       change_usd < 0 ? "-" : "+", fc_show(fabs(change_usd), FC_UNIT_USD).text);
    }
}

static double fabric_usd(const fc_costs *costs) {
    return costs->fabric_usd + costs->nics_usd - costs->scale_up_credit_usd;
}

static void add_cost_changes(const fc_costs *own, const fc_costs *best, fc_cost_basis basis,
                             char *text, size_t capacity) {
    add_change("servers", own->servers_usd - best->servers_usd, text, capacity);
    add_change("fabric", fabric_usd(own) - fabric_usd(best), text, capacity);
    if (basis == FC_COST_OWNERSHIP) {
        add_change("running",
                   own->ownership_usd - own->purchase_usd -
                       (best->ownership_usd - best->purchase_usd),
                   text, capacity);
    }
}

typedef struct {
    const fc_case *input;
    const fc_plan *best;
    const fc_plan_run *best_run;
    fc_objective objective;
    bool shows_scattered;
    fc_document *document;
} plan_table;

static void add_cause(const plan_table *self, const fc_plan *loser, char *text, size_t capacity) {
    fc_case plain = *self->input;
    plain.with_ranges = plain.with_details = false;
    fc_plan_run run;
    if (fc_plan_run_open(&plain, &loser->proposal, &run, NULL) == FC_OK &&
        run.workload->cause != NULL) {
        const fc_phrase cause = run.workload->cause(run.result, self->best_run->result);
        fc_text_append(text, capacity, "%s%s", *cause.text != '\0' ? "; " : "", cause.text);
    }
    fc_plan_run_close(&run);
}

static fc_cell why_it_lost(const plan_table *self, const fc_plan *loser) {
    const fc_plan *best = self->best;
    const fc_flaw flaw = fc_proposal_flaw(&loser->proposal);
    if (flaw == FC_HAS_NO_PRICE) {
        return fc_text("no price, so not ranked");
    }
    if (flaw > fc_proposal_flaw(&best->proposal)) {
        return fc_doc_format(self->document,
                             "wastes its NICs: the host link feeds %s of their rate",
                             fc_show(loser->proposal.nic_use, FC_UNIT_FRACTION).text);
    }
    char text[400] = "";
    const double slower = fc_plan_margin(loser, best, FC_FASTEST);
    if (slower > 0 &&
        (self->objective == FC_FASTEST || loser->proposal.cost_usd == best->proposal.cost_usd)) {
        fc_text_append(text, sizeof text, "%s slower", fc_show(slower, FC_UNIT_FRACTION).text);
    } else {
        add_cost_changes(&loser->costs, &best->costs, self->input->scenario.goal.cost_basis, text,
                         sizeof text);
    }
    if (loser->design.gpu == best->design.gpu) {
        add_cause(self, loser, text, sizeof text);
    }
    return fc_doc_format(self->document, "%s%s", loser->is_tied ? "a tie; " : "", text);
}

static void start_table(plan_table *self, const fc_plan *plans, size_t count, const char *remark) {
    self->shows_scattered = false;
    for (size_t i = 0; i < count; i++) {
        self->shows_scattered |= !fc_is_absent(plans[i].scattered_span_days);
    }
    const char *span = self->best_run->workload->span_label;
    if (self->shows_scattered) {
        FC_DOC_TABLE(self->document, "Design", "GPUs", span, "Scattered", "Cost", "Power", remark);
    } else {
        FC_DOC_TABLE(self->document, "Design", "GPUs", span, "Cost", "Power", remark);
    }
}

static fc_cell span_cell(const plan_table *self, double span_days) {
    const fc_plannable *workload = self->best_run->workload;
    return fc_number(fc_is_absent(span_days)
                         ? FC_ABSENT
                         : workload->shown_span(&self->input->scenario, span_days),
                     workload->span_unit);
}

static void add_row(const plan_table *self, const fc_plan *plan, fc_cell remark) {
    fc_cell cells[7] = {fc_doc_format(self->document, "%s", fc_design_name_of(&plan->design).text),
                        fc_count(plan->costs.paid_gpus),
                        span_cell(self, plan->proposal.fit.span_days)};
    size_t count = 3;
    if (self->shows_scattered) {
        cells[count++] = span_cell(self, plan->scattered_span_days);
    }
    cells[count++] = fc_number(plan->proposal.cost_usd, FC_UNIT_USD);
    cells[count++] = fc_number(plan->costs.facility_watts, FC_UNIT_WATTS);
    cells[count++] = remark;
    fc_doc_row(self->document, cells, count);
}

static void describe_ranking(plan_table *self, const fc_plan_result *result) {
    FC_DOC_HEADING(self->document, "Runners-up");
    start_table(self, result->ranked, result->ranked_count, "Why it lost");
    add_row(self, self->best,
            fc_text(fc_is_absent(self->best->proposal.cost_usd) ? "no price" : "recommended"));
    for (size_t i = 1; i < result->ranked_count; i++) {
        add_row(self, &result->ranked[i], why_it_lost(self, &result->ranked[i]));
    }
}

static void describe_wasteful(const fc_plan_result *result, fc_document *document) {
    char pairs[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < result->wasteful_count; i++) {
        const fc_wasteful_pair *pair = &result->wasteful[i];
        fc_text_append(pairs, sizeof pairs, "%s%s with %s (%s)", i > 0 ? ", " : "",
                       pair->design.gpu_name.text, fc_preset_of(pair->design.link)->name,
                       fc_show(pair->nic_use, FC_UNIT_FRACTION).text);
    }
    FC_DOC_SAY(
        document,
        "These waste their NICs, since the GPU's host link feeds only part of their rate, and "
        "rank after all that do not: %s.",
        pairs);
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
                                   const fc_plan_run *run, fc_document *document) {
    const fc_limits limits = fc_limits_of(&input->scenario);
    plan_table table = {.input = input,
                        .best = result->ranked,
                        .best_run = run,
                        .objective = result->is_partial ? FC_FASTEST : fc_objective_of(&limits),
                        .document = document};
    if (result->ranked_count > 1) {
        describe_ranking(&table, result);
    }
    const size_t unlisted = result->design_count - result->ranked_count - result->infeasible_count;
    if (unlisted > 0) {
        FC_DOC_SAY(document,
                   "Of the %zu designs searched, %zu more meet the goal but rank lower or hardly "
                   "differ from one above.",
                   result->design_count, unlisted);
    }
    if (result->wasteful_count > 0 && result->design_count > 1) {
        describe_wasteful(result, document);
    }
    if (result->rejected_count > 0) {
        describe_rejected(result, document);
    }
    if (result->frontier_count > 1) {
        FC_DOC_HEADING(document, "Cost against %s",
                       run->workload->share_out != NULL ? "load, for this design" : "time");
        fc_doc_mark_details(document);
        start_table(&table, result->frontier, result->frontier_count, "");
        for (size_t i = 0; i < result->frontier_count; i++) {
            add_row(&table, &result->frontier[i], fc_text(result->frontier[i].verdict));
        }
    }
}
