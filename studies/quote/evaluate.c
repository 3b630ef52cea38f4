#include <float.h>
#include <stdlib.h>

#include "scenario/quote/read.h"
#include "studies/plan/designs.h"
#include "studies/plan/margin.h"
#include "studies/plan/workloads.h"
#include "studies/quote/audit.h"
#include "studies/quote/bill.h"
#include "studies/quote/cluster.h"
#include "workloads/transformer/precision.h"

static const double flops_per_petaflop = 1e15;

static bool names_a_load(const fc_scenario *scenario) {
    return scenario->model.preset != 0 || scenario->model.layers != 0 ||
           scenario->load.jobs.count > 0;
}

static fc_cell figure_of(const fc_study *study, const char *name, const void *result) {
    const fc_column *column = fc_study_column(study, name);
    return column != NULL ? fc_study_cell(study, column, result, 0, FC_OK) : fc_text(NULL);
}

/* The workload's study prices a token by the cluster's cost of ownership, so the quote's own takes
 * its place by a ratio. */
static fc_status run_load(fc_case *cluster, const fc_costs *costs, void *result, fc_bid *bid) {
    const fc_plannable *workload = fc_plannable_of(&cluster->scenario);
    fc_workload_fit fit;
    FC_TRY(workload->fit(cluster, FLT_MAX, &fit, &bid->reason));
    const double deadline_days = workload->deadline_days(&cluster->scenario);
    workload->apply(&fit.choices, cluster);
    FC_TRY(fc_study_evaluate(workload->study, cluster, result, &bid->reason));
    const double usd = figure_of(workload->study, "usd_per_million_tokens", result).number;
    if (!fc_is_absent(usd) && !fc_is_absent(bid->ownership_usd)) {
        bid->usd_per_million_tokens = usd * bid->ownership_usd / costs->ownership_usd;
    }
    bid->days = figure_of(workload->study, "days", result).number;
    bid->basis = figure_of(workload->study, "basis", result).text;
    bid->traffic_share = workload->traffic_share(result);
    bid->outcome = workload->outcome(cluster, result);
    if (deadline_days > 0 && fit.span_days > deadline_days && bid->flaw < FC_BID_TOO_SLOW) {
        bid->flaw = FC_BID_TOO_SLOW;
    }
    return FC_OK;
}

static void price(const fc_case *cluster, const fc_costs *costs, fc_bid *bid) {
    const fc_scenario *scenario = &cluster->scenario;
    const fc_goal_spec *goal = &scenario->goal;
    if (fc_is_absent(bid->missing_usd) || fc_is_absent(costs->ownership_usd)) {
        bid->flaw = FC_BID_UNPRICED;
        return;
    }
    fc_bid_add_bill(&scenario->costs, costs, bid);
    bid->usd_per_gpu_hour =
        bid->ownership_usd / bid->gpus / (scenario->costs.service_life_s / FC_SECONDS_PER_HOUR);
    bid->usd_per_petaflop_hour = bid->usd_per_gpu_hour * flops_per_petaflop /
                                 fc_peak_flops_per_s(&scenario->hardware.gpu, FC_PRECISION_BF16);
    const double cost_usd =
        goal->cost_basis == FC_COST_PURCHASE ? bid->purchase_usd : bid->ownership_usd;
    bid->flaw = fc_supply_short(&bid->audit.of[FC_NEED_SERVERS]) > 0  ? FC_BID_LACKS_SERVERS
                : goal->budget_usd > 0 && cost_usd > goal->budget_usd ? FC_BID_OVER_BUDGET
                : goal->power_watts > 0 && bid->power_watts > goal->power_watts ? FC_BID_OVER_POWER
                                                                                : FC_BID_SOUND;
}

static fc_bid bid_of(const fc_quote *quote) {
    const double none = FC_ABSENT;
    return (fc_bid){.quote = quote,
                    .name = quote->name,
                    .gpus = none,
                    .total_usd = quote->total_usd,
                    .stated_total_usd = quote->stated_total_usd,
                    .missing_usd = none,
                    .unquoted_usd = none,
                    .other_usd = quote->contents.of[FC_LINE_OTHER].usd,
                    .purchase_usd = none,
                    .ownership_usd = none,
                    .usd_per_gpu_hour = none,
                    .usd_per_petaflop_hour = none,
                    .usd_per_million_tokens = none,
                    .days = none,
                    .power_watts = none,
                    .margin = none,
                    .break_even_usd = none,
                    .problems = (int64_t)quote->problem_count,
                    .flaw = FC_BID_NO_CLUSTER};
}

/* Only a failure of the machine is an error: a quote that cannot be used ranks last. */
static fc_status assess(const fc_case *input, const fc_quote *quote, fc_bid *bid) {
    *bid = bid_of(quote);
    fc_case cluster;
    fc_status status = fc_quote_cluster(input, quote, &cluster, &bid->reason);
    if (status != FC_OK) {
        return status == FC_FAILED ? status : FC_OK;
    }
    const fc_plannable *workload = fc_plannable_of(&cluster.scenario);
    fc_costs costs;
    fc_take_going_rates(input, quote, &cluster.scenario.costs);
    const fc_cost_needs needs = fc_plannable_needs(workload, &cluster, 0);
    fc_costs_evaluate(&cluster.scenario.costs, &cluster.system, &needs, &costs);
    bid->design = fc_design_of(&cluster);
    bid->gpu = fc_preset_of(bid->design.gpu)->name;
    bid->link = cluster.system.network.is_built ? fc_preset_of(bid->design.link)->name : NULL;
    bid->gpus = (double)cluster.system.gpus;
    bid->node_gpus = (double)cluster.system.gpus_per_node;
    bid->power_watts = costs.facility_watts;
    bid->audit = fc_quote_audit_of(&quote->contents, &cluster, &costs);
    bid->missing_usd = bid->audit.missing_usd;
    bid->problems += fc_audit_finding_count(&bid->audit);
    price(&cluster, &costs, bid);
    if (names_a_load(&input->scenario)) {
        void *result = malloc(workload->study->result_bytes);
        status = result != NULL ? run_load(&cluster, &costs, result, bid)
                                : FC_OUT_OF_MEMORY(&bid->reason);
        free(result);
        bid->flaw = status != FC_OK ? FC_BID_CANNOT_RUN : bid->flaw;
    }
    return status == FC_FAILED ? status : FC_OK;
}

static bool beats(const fc_quote_result *result, const fc_bid *bid, const fc_bid *other) {
    const double merit = fc_bid_merit(result, bid);
    const double other_merit = fc_bid_merit(result, other);
    if (bid->flaw != other->flaw) {
        return bid->flaw < other->flaw;
    }
    return fc_is_absent(merit) || merit == other_merit ? bid->total_usd < other->total_usd
                                                       : merit < other_merit;
}

static fc_plan plan_like(const fc_bid *bid) {
    return (fc_plan){
        .design = bid->design, .traffic_share = bid->traffic_share, .job.basis = bid->basis};
}

/* A cut in the quote's prices cuts in proportion all that is reckoned from them, which is all but
 * energy and hosting, if the small items at default prices are let go with it. */
static void compare(const fc_scenario *scenario, const fc_quote_result *result, fc_bid *bid) {
    const fc_bid *best = &result->ranked[0];
    const double ratio = fc_bid_merit(result, bid) / fc_bid_merit(result, best);
    if (!isfinite(ratio) || ratio <= 0) {
        return;
    }
    bid->margin = ratio - 1;
    if (bid == best || bid->flaw != best->flaw) {
        return;
    }
    const double running_usd = bid->bill[FC_BILL_RUNNING].counted_usd;
    const double share =
        (bid->ownership_usd / ratio - running_usd) / (bid->ownership_usd - running_usd);
    bid->break_even_usd = share > 0 ? share * bid->total_usd : FC_ABSENT;
    const fc_plan own = plan_like(bid);
    const fc_plan leader = plan_like(best);
    bid->is_tied =
        result->has_load && log(ratio) <= fc_plan_unshared_width(scenario, &own, &leader);
}

static const char *verdict_on(const fc_case *input, const fc_quote_result *result,
                              const fc_bid *bid) {
    static const char *const flaws[] = {[FC_BID_OVER_POWER] = "over the power limit",
                                        [FC_BID_OVER_BUDGET] = "over the budget",
                                        [FC_BID_LACKS_SERVERS] = "does not price its servers",
                                        [FC_BID_UNPRICED] = "a part has no price",
                                        [FC_BID_CANNOT_RUN] = "cannot run the load",
                                        [FC_BID_NO_CLUSTER] = "builds no cluster"};
    if (bid->flaw != FC_BID_SOUND) {
        return bid->flaw == FC_BID_TOO_SLOW ? fc_plannable_of(&input->scenario)->misses
                                            : flaws[bid->flaw];
    }
    const bool is_whole = bid->missing_usd == 0;
    return bid == result->ranked ? is_whole ? "best" : "best once completed"
           : bid->is_tied        ? is_whole ? "tied" : "tied once completed"
           : is_whole            ? "costs more"
                                 : "incomplete; costs more";
}

static fc_status refuse_all(const fc_quote_result *result, fc_error *error) {
    fc_error all = {""};
    for (const fc_bid *bid = result->ranked; bid < result->ranked + result->count; bid++) {
        fc_error_add_line(&all, "%s: %s", bid->quote->path, bid->reason.message);
    }
    return FC_REFUSE(error, "%s", all.message);
}

fc_status fc_quote_evaluate(const fc_case *input, void *answer, fc_error *error) {
    fc_quote_result *result = answer;
    const fc_scenario *scenario = &input->scenario;
    if (input->inputs->quote_count == 0) {
        return FC_REFUSE(error,
                         "name at least one quote: fabricast quote [FILE.json...] QUOTE.csv...");
    }
    result->has_load = names_a_load(scenario);
    if (result->has_load) {
        const fc_plannable *workload = fc_plannable_of(scenario);
        FC_TRY(workload->check(scenario, error));
        FC_TRY(workload->check_parts != NULL ? workload->check_parts(input, error) : FC_OK);
    }
    for (; result->count < input->inputs->quote_count; result->count++) {
        fc_bid bid;
        if (assess(input, &input->inputs->quotes[result->count], &bid) != FC_OK) {
            return FC_FAIL(error, "%s", bid.reason.message);
        }
        size_t place = result->count;
        for (; place > 0 && beats(result, &bid, &result->ranked[place - 1]); place--) {
            result->ranked[place] = result->ranked[place - 1];
        }
        result->ranked[place] = bid;
    }
    if (result->ranked[0].flaw == FC_BID_NO_CLUSTER) {
        return refuse_all(result, error);
    }
    for (fc_bid *bid = result->ranked; bid < result->ranked + result->count; bid++) {
        compare(scenario, result, bid);
        bid->verdict = verdict_on(input, result, bid);
    }
    return FC_OK;
}

fc_status fc_quote_best_cluster(const fc_case *input, const void *answer, fc_case *cluster,
                                fc_error *error) {
    return fc_quote_cluster(input, ((const fc_quote_result *)answer)->ranked[0].quote, cluster,
                            error);
}
