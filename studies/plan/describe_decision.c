#include "studies/plan/describe.h"

#include <ctype.h>
#include <math.h>

#include "core/text.h"
#include "studies/plan/load_options.h"
#include "studies/plan/margin.h"

#define SHOW(value, unit) (fc_show((double)(value), FC_UNIT_##unit).text)

/* A plan this close to the largest size allowed was held back by it. */
static const double near_limit = 0.9;

/* Nobody buys over this many times the GPUs to be safe. */
static const int64_t far_larger = 2;

typedef struct {
    const fc_scenario *scenario;
    const fc_plannable *workload;
    const fc_plan_result *result;
    const fc_plan *best;
    const void *forecast; /* of the best, by its workload's study */
    fc_limits limits;
    fc_objective objective;
    fc_document *document;
} decision;

/* "29.9 days", "5,168 requests a second" */
static fc_phrase show_span(const decision *self, double span_days) {
    const fc_plannable *workload = self->workload;
    fc_phrase shown = {""};
    fc_text_append(
        shown.text, sizeof shown.text, "%s",
        fc_show(workload->shown_span(self->scenario, span_days), workload->span_unit).text);
    if (workload->span_unit != FC_UNIT_DAYS) {
        fc_text_append(shown.text, sizeof shown.text, " %c%s",
                       tolower((unsigned char)workload->span_label[0]), workload->span_label + 1);
    }
    return shown;
}

/* " within goal.budget = $400M and goal.power = 20 MW", or nothing. */
static void word_limits(const decision *self, char *text, size_t capacity) {
    const fc_limits *limits = &self->limits;
    const bool is_given[] = {
        [FC_OVER_SIZE] = limits->fixed_gpus != FC_AUTO ||
                         fc_scenario_member_is_set(self->scenario, &self->scenario->goal.max_gpus),
        [FC_OVER_BUDGET] = isfinite(limits->cost_usd),
        [FC_OVER_POWER] = isfinite(limits->facility_watts)};
    const char *joint = " within ";
    for (fc_breach limit = FC_OVER_SIZE; limit <= FC_OVER_POWER; limit++) {
        if (is_given[limit]) {
            fc_text_append(text, capacity, "%s%s", joint,
                           fc_limit_name(self->scenario, limits, limit).text);
            joint = " and ";
        }
    }
}

static void say_recommendation(const decision *self, const fc_plan_run *run) {
    const fc_plan *plan = self->best;
    const bool is_priced = !fc_is_absent(plan->proposal.cost_usd);
    char lead[480] = "";
    fc_text_append(lead, sizeof lead, "%s",
                   is_priced ? "" : "No design has a full price, so none is recommended. ");
    if (self->objective == FC_CHEAPEST) {
        fc_text_append(lead, sizeof lead, "The %s cluster that %s (%s)",
                       is_priced ? "cheapest" : "smallest", self->workload->meets,
                       self->workload->deadline_setting(self->scenario).text);
    } else if (self->result->is_partial) {
        fc_text_append(lead, sizeof lead, "%sThe cluster that carries the most of the load",
                       plan->proposal.fit.span_days > 1 ? "Not all of the load fits. " : "");
    } else {
        fc_text_append(lead, sizeof lead, "The fastest cluster");
    }
    word_limits(self, lead, sizeof lead);
    char price[80] = "has no price";
    if (is_priced) {
        price[0] = '\0';
        fc_text_append(price, sizeof price, "costs %s to %s", SHOW(plan->proposal.cost_usd, USD),
                       self->scenario->goal.cost_basis == FC_COST_PURCHASE ? "buy" : "own");
    }
    FC_DOC_SAY(self->document, "%s is %s x %s, which %s and draws %s. %s.", lead,
               SHOW(plan->costs.paid_gpus, COUNT), plan->design.gpu_title.text, price,
               SHOW(plan->costs.facility_watts, WATTS),
               self->workload->outcome(&run->chosen, run->result).text);
}

static void word_limit(const decision *self, char *text, size_t capacity) {
    const fc_plan_result *result = self->result;
    if (self->limits.fixed_gpus != FC_AUTO) {
        return;
    }
    if (self->objective == FC_CHEAPEST) {
        fc_text_append(text, capacity, "The limit that binds is %s. ",
                       self->workload->binding_target != NULL
                           ? self->workload->binding_target(self->forecast).text
                           : fc_limit_name(self->scenario, &self->limits, FC_WITHIN_LIMITS).text);
    } else if ((double)self->best->proposal.gpus < near_limit * (double)result->largest.gpus) {
        fc_text_append(text, capacity, "No limit binds: %s GPUs are allowed, but are no faster. ",
                       SHOW(result->largest.gpus, COUNT));
    } else if (result->next_breach == FC_UNPRICED) {
        fc_text_append(text, capacity, "A larger cluster needs parts that have no price. ");
    } else {
        fc_text_append(text, capacity, "The limit that binds is %s. ",
                       fc_limit_name(self->scenario, &self->limits, result->next_breach).text);
    }
}

static void word_rival(const decision *self, const fc_plan *rival, char *text, size_t capacity) {
    const double margin = fc_plan_margin(rival, self->best, self->objective);
    fc_text_append(
        text, capacity, "The next design%s, %s x %s, %s %s %s%s. ",
        rival == self->best + 1 ? "" : " with another GPU", SHOW(rival->costs.paid_gpus, COUNT),
        fc_design_name_of(&rival->design).text, self->objective == FC_CHEAPEST ? "costs" : "is",
        SHOW(fc_max(margin, 0), FRACTION), self->objective == FC_CHEAPEST ? "more" : "slower",
        rival->is_tied ? ": a tie, within the errors that the two do not share" : "");
    if (!fc_is_absent(rival->break_even_server_usd)) {
        const double server_usd = self->best->costs.servers_usd / (double)self->best->costs.servers;
        fc_text_append(text, capacity,
                       "It would win if each %s %s cost over %s, which is %.1f%% more than now. ",
                       self->best->design.gpu_name.text,
                       self->best->costs.paid_gpus > FC_MOST_SERVER_GPUS * self->best->costs.servers
                           ? "rack"
                           : "server",
                       SHOW(rival->break_even_server_usd, USD),
                       fc_percent_change(server_usd, rival->break_even_server_usd));
    } else if (!fc_is_absent(rival->break_even_cost_usd)) {
        fc_text_append(
            text, capacity,
            "It would win if the recommended cluster cost over %s, which is %.1f%% more than now. ",
            SHOW(rival->break_even_cost_usd, USD),
            fc_percent_change(self->best->proposal.cost_usd, rival->break_even_cost_usd));
    }
}

static void say_margin(const decision *self) {
    const fc_plan_result *result = self->result;
    char text[FC_MESSAGE_BYTES + FC_MESSAGE_BYTES / 2] = "";
    word_limit(self, text, sizeof text);
    size_t rivals = 0;
    for (const fc_plan *rival = result->ranked + 1; rival < result->ranked + result->ranked_count;
         rival++) {
        if (!fc_is_absent(rival->proposal.cost_usd) &&
            fc_proposal_flaw(&rival->proposal) == fc_proposal_flaw(&self->best->proposal) &&
            fc_plan_is_nearest_rival(result, rival)) {
            word_rival(self, rival, text, sizeof text);
            rivals++;
        }
    }
    if (rivals > 0 && self->objective == FC_FASTEST && self->scenario->goal.budget_usd == 0) {
        fc_text_append(text, sizeof text, "Without a budget, no price changes that order. ");
    }
    if (*text != '\0') {
        FC_DOC_SAY(self->document, "%.*s", (int)strlen(text) - 1, text);
    }
}

static void say_best_value(const decision *self) {
    const fc_plan *value = &self->result->value;
    if (!self->result->has_value) {
        if (!fc_is_absent(self->best->value_cost_usd) && self->limits.fixed_gpus == FC_AUTO) {
            FC_DOC_SAY(self->document,
                       "It is also the best value: within %s of its speed, no plan saves a larger "
                       "share than it loses.",
                       SHOW(self->scenario->goal.value_slack, FRACTION));
        }
        return;
    }
    const fc_proposal *best = &self->best->proposal;
    FC_DOC_SAY(self->document,
               "The best value is %s x %s: it saves %s (%s) and is %s slower, at %s.",
               SHOW(value->costs.paid_gpus, COUNT), fc_design_name_of(&value->design).text,
               SHOW(best->cost_usd - value->proposal.cost_usd, USD),
               SHOW(1 - value->proposal.cost_usd / best->cost_usd, FRACTION),
               SHOW(value->proposal.fit.span_days / best->fit.span_days - 1, FRACTION),
               show_span(self, value->proposal.fit.span_days).text);
}

static void say_confidence(const decision *self) {
    const fc_plan *confident = &self->result->confident;
    if (fc_is_absent(self->best->chance)) {
        return;
    }
    char text[400] = "";
    fc_text_append(text, sizeof text, "The chance that it %s is %s", self->workload->meets,
                   SHOW(self->best->chance, FRACTION));
    const fc_shown wanted = fc_show(self->scenario->goal.confidence, FC_UNIT_FRACTION);
    if (!self->result->has_confident) {
        fc_text_append(text, sizeof text, ", and no size reaches %s", wanted.text);
    } else if (confident->proposal.paid_gpus > far_larger * self->best->proposal.paid_gpus) {
        fc_text_append(text, sizeof text,
                       ". For %s it would take %.2g times the GPUs, so narrow the range with a "
                       "trial and `calibrate` instead",
                       wanted.text,
                       (double)confident->proposal.paid_gpus /
                           (double)self->best->proposal.paid_gpus);
    } else if (confident->role != FC_ROLE_RECOMMENDED) {
        const fc_proposal *proposal = &confident->proposal;
        fc_text_append(text, sizeof text, ". For %s, buy %s GPUs", wanted.text,
                       SHOW(proposal->paid_gpus, COUNT));
        if (!fc_is_absent(proposal->cost_usd)) {
            fc_text_append(text, sizeof text, " at %s", SHOW(proposal->cost_usd, USD));
        }
        fc_text_append(text, sizeof text, " (%s)", show_span(self, proposal->fit.span_days).text);
        const fc_breach breach = fc_proposal_breach(proposal, &self->limits);
        if (breach != FC_WITHIN_LIMITS) {
            fc_text_append(text, sizeof text, ", which exceed %s",
                           fc_limit_name(self->scenario, &self->limits, breach).text);
        }
    }
    FC_DOC_SAY(self->document, "%s.", text);
}

static void say_cautions(const decision *self) {
    const fc_plan *best = self->best;
    if (fc_plan_gpu_is_unmeasured(best)) {
        FC_DOC_SAY(self->document,
                   "The winner is an unmeasured device: no published run of this kind on the %s "
                   "stands behind its speed. Ask for a trial, and calibrate on it, before you buy.",
                   best->design.gpu_title.text);
    }
    if (best->proposal.nic_use < 1) {
        FC_DOC_SAY(self->document,
                   "It wastes its NICs: the GPU's host link feeds only %s of their rate. A slower "
                   "network.link would do nearly as well.",
                   SHOW(best->proposal.nic_use, FRACTION));
    }
    if (!fc_is_absent(best->scattered_span_days)) {
        const bool is_late = best->scattered_span_days > self->limits.span_days;
        FC_DOC_SAY(
            self->document,
            "On this fabric it matters where the job lies. With its ranks scattered "
            "(job.placement=scattered) it is %s slower, at %s%s%s.",
            SHOW(fc_max(best->scattered_span_days / best->proposal.fit.span_days - 1, 0), FRACTION),
            show_span(self, best->scattered_span_days).text, is_late ? ", and " : "",
            is_late ? self->workload->misses : "");
    }
}

void fc_plan_describe_decision(const fc_case *input, const fc_plan_result *result,
                               const fc_plan_run *run, fc_document *document) {
    decision self = {.scenario = &input->scenario,
                     .workload = run->workload,
                     .result = result,
                     .best = &result->ranked[0],
                     .forecast = run->result,
                     .limits = fc_limits_of(&input->scenario),
                     .document = document};
    self.limits.span_days = result->is_partial ? (double)INFINITY : self.limits.span_days;
    self.objective = fc_objective_of(&self.limits);
    say_recommendation(&self, run);
    say_margin(&self);
    fc_plan_describe_headroom(input, result, document);
    say_best_value(&self);
    say_confidence(&self);
    say_cautions(&self);
}
