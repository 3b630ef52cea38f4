/* The terms of the recommendation's forecast and of its cost. */
#include "studies/plan/describe.h"

#define USD(value) (fc_show((value), FC_UNIT_USD).text)

static void explain_costs(const fc_cost_spec *spec, const fc_plan *plan, fc_document *document) {
    const fc_costs *costs = &plan->costs;
    const fc_shown life = fc_show(spec->service_life_s, FC_UNIT_SECONDS);
    fc_doc_term(document, "rated power", fc_number(costs->it_watts, FC_UNIT_WATTS),
                "%lld GPUs x (cluster.gpu_power + costs.host_power) + fabric %s, with %.3g spare "
                "nodes, + the site's %s",
                (long long)costs->paid_gpus, fc_show(costs->fabric_watts, FC_UNIT_WATTS).text,
                costs->spare_nodes, fc_show(costs->site.watts, FC_UNIT_WATTS).text);
    fc_doc_term(document, "facility power", fc_number(costs->facility_watts, FC_UNIT_WATTS),
                "rated power x PUE %g", spec->pue);
    fc_doc_term(
        document, "purchase", fc_number(costs->purchase_usd, FC_UNIT_USD),
        "servers %s + extra NICs %s - replaced fabric %s + fabric %s + spares %s + the site's %s",
        USD(costs->servers_usd), USD(costs->nics_usd), USD(costs->scale_up_credit_usd),
        USD(costs->fabric_usd), USD(costs->spares_usd), USD(costs->site.usd));
    fc_doc_term(document, "energy", fc_number(costs->energy_usd, FC_UNIT_USD),
                "facility power x draw %g x $%g a kWh x %s", spec->power_draw, spec->usd_per_kwh,
                life.text);
    fc_doc_term(document, "hosting", fc_number(costs->hosting_usd, FC_UNIT_USD),
                "rated power x $%g a kW-month x %s", spec->usd_per_kw_month, life.text);
    fc_doc_term(document, "support", fc_number(costs->support_usd, FC_UNIT_USD),
                "the hardware's price x %g a year x %s", spec->yearly_support, life.text);
    fc_doc_term(document, "capital", fc_number(costs->capital_usd, FC_UNIT_USD),
                "purchase / 2 x the yearly cost of capital x %s", life.text);
    fc_doc_term(document, "ownership", fc_number(costs->ownership_usd, FC_UNIT_USD),
                "purchase + energy + hosting + support + leased fibre + capital");
    if (fc_is_absent(plan->job.days)) {
        return;
    }
    fc_doc_term(document, "job's share", fc_number(plan->job.job_cost_usd, FC_UNIT_USD),
                "ownership x the job's share of the GPUs x %s / %s",
                fc_show(plan->job.days, FC_UNIT_DAYS).text, life.text);
    fc_doc_term(document, "renting", fc_number(plan->rental_usd, FC_UNIT_USD),
                "the job's GPUs x costs.rental_price x its hours");
}

void fc_plan_explain(const fc_case *input, const void *answer, fc_document *document) {
    const fc_plan *plan = &((const fc_plan_result *)answer)->ranked[0];
    fc_plan_run run;
    if (fc_plan_run_open(input, &plan->proposal, &run, NULL) == FC_OK) {
        run.workload->study->explain(&run.chosen, run.result, document);
        explain_costs(&run.chosen.scenario.costs, plan, document);
    }
    fc_plan_run_close(&run);
}
