#include "studies/plan/describe.h"

#include "core/text.h"
#include "studies/plan/planner.h"
#include "studies/train/failures.h"

/* A plan this close to the largest size allowed was probably held back by it. */
static const double near_limit = 0.9;

/* Shares of the fastest plan's cost and time at which another plan is worth naming beside it. */
static const double much_cheaper = 0.6;
static const double little_slower = 1.2;

static void say_recommendation(const fc_case *input, const fc_plan *plan, fc_document *document) {
    const fc_goal_spec *goal = &input->scenario.goal;
    const bool is_priced = !fc_is_absent(plan->cost_usd);
    char lead[160] = "";
    if (fc_objective_of(goal) == FC_CHEAPEST) {
        fc_text_append(lead, sizeof lead, "The %s cluster that meets the deadline of %s",
                       is_priced ? "cheapest" : "smallest",
                       fc_show(goal->deadline_s / FC_SECONDS_PER_DAY, FC_UNIT_DAYS).text);
    } else {
        fc_text_append(lead, sizeof lead, "The fastest cluster within the limits");
    }
    char price[80] = "";
    if (is_priced) {
        fc_text_append(price, sizeof price, "costs %s to %s",
                       fc_show(plan->cost_usd, FC_UNIT_USD).text,
                       goal->cost_basis == FC_COST_PURCHASE ? "buy" : "own");
    }
    FC_DOC_SAY(document, "%s is %s x %s, which %s and draws %s. %s trains on %s tokens in %s.",
               lead, fc_show((double)plan->costs.paid_gpus, FC_UNIT_COUNT).text,
               fc_preset_of(plan->design.gpu)->title, is_priced ? price : "has no price",
               fc_show(plan->costs.facility_watts, FC_UNIT_WATTS).text,
               fc_model_title(&input->scenario.model),
               fc_show(input->scenario.training.tokens, FC_UNIT_LARGE_COUNT).text,
               fc_show(plan->train.days, FC_UNIT_DAYS).text);
}

/* The fastest cluster may be far past the size at which more GPUs stop paying. */
static void say_cheaper_alternative(const fc_plan_result *result, fc_document *document) {
    const fc_plan *best = &result->ranked[0];
    for (size_t i = 0; i < result->frontier_count && !fc_is_absent(best->cost_usd); i++) {
        const fc_plan *other = &result->frontier[i];
        if (other->cost_usd <= much_cheaper * best->cost_usd &&
            other->train.days <= little_slower * best->train.days) {
            FC_DOC_SAY(document, "The last GPUs add little: %s (%s) cost %s and take %s.",
                       fc_show((double)other->costs.paid_gpus, FC_UNIT_COUNT).text,
                       fc_design_name_of(&other->design).text,
                       fc_show(other->cost_usd, FC_UNIT_USD).text,
                       fc_show(other->train.days, FC_UNIT_DAYS).text);
            return;
        }
    }
}

static void say_confidence(const fc_case *input, const fc_plan_result *result,
                           fc_document *document) {
    const fc_plan *plan = &result->ranked[0];
    const fc_plan *confident = &result->confident;
    if (fc_is_absent(plan->chance)) {
        return;
    }
    const fc_shown chance = fc_show(plan->chance, FC_UNIT_FRACTION);
    const fc_shown wanted = fc_show(input->scenario.goal.confidence, FC_UNIT_FRACTION);
    if (!result->has_confident) {
        FC_DOC_SAY(document, "The chance of meeting the deadline is %s, and no size reaches %s.",
                   chance.text, wanted.text);
        return;
    }
    if (confident->role == FC_ROLE_RECOMMENDED) {
        FC_DOC_SAY(document, "The chance of meeting the deadline is %s.", chance.text);
        return;
    }
    const fc_limits limits = fc_limits_of(&input->scenario);
    const fc_proposal proposal = fc_proposal_of(confident);
    const fc_breach breach = fc_proposal_breach(&proposal, &limits);
    const bool is_priced = !fc_is_absent(confident->cost_usd);
    FC_DOC_SAY(
        document,
        "The chance of meeting the deadline is %s. For %s, buy %s GPUs%s%s, which should "
        "take %s%s%s.",
        chance.text, wanted.text, fc_show((double)confident->costs.paid_gpus, FC_UNIT_COUNT).text,
        is_priced ? " at " : "", is_priced ? fc_show(confident->cost_usd, FC_UNIT_USD).text : "",
        fc_show(confident->train.days, FC_UNIT_DAYS).text,
        breach != FC_WITHIN_LIMITS ? " but exceed " : "",
        breach != FC_WITHIN_LIMITS ? fc_limit_name_of(&limits, breach).text : "");
}

static fc_cell layout_cell(const fc_step *step, fc_document *document) {
    const fc_layout *layout = &step->layout;
    const struct {
        const char *name;
        int64_t value;
    } ways[] = {{"tp", layout->tp},   {"cp", layout->cp}, {"pp", layout->pp},
                {"vpp", layout->vpp}, {"ep", layout->ep}, {"etp", layout->etp}};
    char text[160] = "";
    for (size_t i = 0; i < FC_COUNT_OF(ways); i++) {
        if (ways[i].value > 1) {
            fc_text_append(text, sizeof text, "%s %lld, ", ways[i].name, (long long)ways[i].value);
        }
    }
    return fc_doc_format(document, "%sdp %lld, ZeRO %lld, recompute %s", text, (long long)step->dp,
                         (long long)layout->zero, fc_recompute_names[layout->recompute]);
}

static void describe_cluster(const fc_case *input, const fc_plan *plan, fc_document *document) {
    const fc_train_result *train = &plan->train;
    fc_doc_fact(document, "Design", fc_text(fc_design_name_of(&plan->design).text));
    if (plan->costs.paid_gpus > train->gpus) {
        fc_doc_fact(
            document, "GPUs in use",
            fc_doc_format(
                document, "%s, in scale-up domains of %lld; %s more are paid for but idle",
                fc_show((double)train->gpus, FC_UNIT_COUNT).text, (long long)plan->scale_up_domain,
                fc_show((double)(plan->costs.paid_gpus - train->gpus), FC_UNIT_COUNT).text));
    }
    fc_doc_fact(document, "Layout", layout_cell(&train->step, document));
    const fc_batch_range range = fc_batch_range_of(&input->scenario);
    char allowed[120] = "";
    if (range.least < range.most) {
        fc_text_append(allowed, sizeof allowed, " (%s to %s allowed)",
                       fc_show((double)range.least, FC_UNIT_COUNT).text,
                       fc_show((double)range.most, FC_UNIT_COUNT).text);
    }
    fc_doc_fact(document, "Batch",
                fc_doc_format(document, "%s sequences%s of %s tokens, micro-batch %lld",
                              fc_show((double)train->global_batch, FC_UNIT_COUNT).text, allowed,
                              fc_show((double)train->seq_len, FC_UNIT_COUNT).text,
                              (long long)train->step.layout.micro_batch));
    fc_doc_fact(document, "Step",
                fc_doc_format(document, "%s, MFU %s, %s of memory",
                              fc_show(train->step.time_s, FC_UNIT_SECONDS).text,
                              fc_show(train->mfu, FC_UNIT_FRACTION).text,
                              fc_show(train->step.memory.total_bytes, FC_UNIT_MEMORY_BYTES).text));
    fc_doc_fact(document, "Time to train",
                fc_doc_format(document, "%s; %s without failures",
                              fc_show(train->days, FC_UNIT_DAYS).text,
                              fc_show(train->failure_free_days, FC_UNIT_DAYS).text));
    if (!fc_is_absent(train->days_p10)) {
        fc_doc_fact(document, "80% range",
                    fc_doc_format(document, "%s to %s", fc_show(train->days_p10, FC_UNIT_DAYS).text,
                                  fc_show(train->days_p90, FC_UNIT_DAYS).text));
    }
    fc_failures_describe(&train->failures, train->days, document);
    fc_doc_fact(document, "Basis", fc_text(train->basis));
}

static void note_search(const fc_case *input, const fc_plan *plan, fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    fc_designs designs;
    if (fc_designs_read(scenario, &designs, NULL) != FC_OK) {
        return;
    }
    for (size_t i = 0; i < FC_PLAN_CHOICES; i++) {
        if (designs.of[i].is_overridden) {
            FC_DOC_NOTE(document, "%s is set, so %s was not searched.",
                        fc_key_full_name(designs.of[i].key).text,
                        fc_key_full_name(designs.of[i].list_key).text);
        }
    }
    if (scenario->hardware.gpus != FC_AUTO) {
        FC_DOC_NOTE(document, "cluster.gpus is set, so no other size was searched; "
                              "cluster.gpus=auto lets the plan choose.");
    }
    if (designs.count == 1) {
        FC_DOC_NOTE(document, "One design was searched. goal.candidate_gpus, goal.candidate_links "
                              "and their kin allow others.");
    }
    if (fc_objective_of(&scenario->goal) == FC_FASTEST && scenario->hardware.gpus == FC_AUTO &&
        !fc_scenario_member_is_set(scenario, &scenario->goal.max_gpus) &&
        (double)plan->costs.paid_gpus > near_limit * (double)scenario->goal.max_gpus) {
        FC_DOC_NOTE(document, "The search stopped at goal.max_gpus = %s; more may be faster.",
                    fc_show((double)scenario->goal.max_gpus, FC_UNIT_COUNT).text);
    }
}

void fc_plan_describe(const fc_case *input, const void *answer, fc_document *document) {
    const fc_plan_result *result = answer;
    const fc_plan *plan = &result->ranked[0];
    say_recommendation(input, plan, document);
    say_confidence(input, result, document);
    if (fc_objective_of(&input->scenario.goal) == FC_FASTEST) {
        say_cheaper_alternative(result, document);
    }
    describe_cluster(input, plan, document);
    fc_case chosen;
    if (fc_plan_case(input, plan, &chosen, NULL) == FC_OK) {
        fc_plan_describe_costs(&chosen, plan, document);
    }
    fc_plan_describe_alternatives(input, result, document);
    fc_plan_describe_default_prices(input, result, document);
    note_search(input, plan, document);
}

static void explain_costs(const fc_cost_spec *spec, const fc_plan *plan, fc_document *document) {
    const fc_costs *costs = &plan->costs;
    const fc_shown life = fc_show(spec->service_life_s, FC_UNIT_SECONDS);
    fc_doc_term(document, "rated power", fc_number(costs->it_watts, FC_UNIT_WATTS),
                "%lld GPUs x (cluster.gpu_power + costs.host_power) + fabric %s",
                (long long)costs->paid_gpus, fc_show(costs->fabric_watts, FC_UNIT_WATTS).text);
    fc_doc_term(document, "facility power", fc_number(costs->facility_watts, FC_UNIT_WATTS),
                "rated power x PUE %g", spec->pue);
    fc_doc_term(document, "purchase", fc_number(costs->purchase_usd, FC_UNIT_USD),
                "(servers %s + extra NICs %s + fabric %s) x (1 + spares %g)",
                fc_show(costs->servers_usd, FC_UNIT_USD).text,
                fc_show(costs->nics_usd, FC_UNIT_USD).text,
                fc_show(costs->fabric_usd, FC_UNIT_USD).text, spec->spares);
    fc_doc_term(document, "energy", fc_number(costs->energy_usd, FC_UNIT_USD),
                "facility power x draw %g x $%g a kWh x %s", spec->power_draw, spec->usd_per_kwh,
                life.text);
    fc_doc_term(document, "hosting", fc_number(costs->hosting_usd, FC_UNIT_USD),
                "rated power x $%g a kW-month x %s", spec->usd_per_kw_month, life.text);
    fc_doc_term(document, "support", fc_number(costs->support_usd, FC_UNIT_USD),
                "purchase x %g a year x %s", spec->yearly_support, life.text);
    fc_doc_term(document, "ownership", fc_number(costs->ownership_usd, FC_UNIT_USD),
                "purchase + energy + hosting + support");
    fc_doc_term(document, "job's share", fc_number(plan->train.job_cost_usd, FC_UNIT_USD),
                "ownership x %s / %s", fc_show(plan->train.days, FC_UNIT_DAYS).text, life.text);
    fc_doc_term(document, "renting", fc_number(plan->rental_usd, FC_UNIT_USD),
                "%lld GPUs x costs.rental_price x the job's hours", (long long)costs->paid_gpus);
}

void fc_plan_explain(const fc_case *input, const void *answer, fc_document *document) {
    const fc_plan *plan = &((const fc_plan_result *)answer)->ranked[0];
    fc_case chosen;
    if (fc_plan_case(input, plan, &chosen, NULL) == FC_OK) {
        fc_train_study.explain(&chosen, &plan->train, document);
        explain_costs(&chosen.scenario.costs, plan, document);
    }
}
