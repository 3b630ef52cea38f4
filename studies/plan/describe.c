#include "studies/plan/describe.h"

#include "analysis/placement.h"
#include "core/text.h"

static void describe_cluster(const fc_plan *plan, const fc_plan_run *run, fc_document *document) {
    fc_doc_fact(document, "Design", fc_text(fc_design_name_of(&plan->design).text));
    const double idle_gpus = (double)plan->costs.paid_gpus - plan->job.used_gpus;
    if (idle_gpus > 0) {
        fc_doc_fact(document, "GPUs in use",
                    fc_doc_format(document, "%s; %s more are paid for but idle",
                                  fc_show(plan->job.used_gpus, FC_UNIT_COUNT).text,
                                  fc_show(idle_gpus, FC_UNIT_COUNT).text));
    }
    if (run->chosen.allocation.domains > 1) {
        fc_doc_fact(document, "Placement",
                    fc_doc_format(document, "%s", fc_placement_in_words(&run->chosen).text));
    }
    if (!fc_is_absent(plan->job.usd_per_million_tokens)) {
        fc_doc_fact(document, "A million tokens",
                    fc_number(plan->job.usd_per_million_tokens, FC_UNIT_USD));
    }
    run->workload->describe(&run->sized, run->result, document);
}

static void note_search(const fc_case *input, fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    fc_designs designs;
    if (fc_designs_read(scenario, &designs, NULL) != FC_OK) {
        return;
    }
    for (size_t i = 0; i < FC_PLAN_CHOICES; i++) {
        if (designs.of[i].is_overridden) {
            FC_DOC_NOTE(document, "%s is set, so %s was not searched.",
                        fc_scenario_is_set(scenario, designs.of[i].key)
                            ? fc_key_full_name(designs.of[i].key).text
                            : "network.file",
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
}

void fc_plan_describe(const fc_case *input, const void *answer, fc_document *document) {
    const fc_plan_result *result = answer;
    const fc_plan *plan = &result->ranked[0];
    fc_plan_run run;
    if (fc_plan_run_open(input, &plan->proposal, &run, NULL) == FC_OK) {
        fc_plan_describe_decision(input, result, &run, document);
        describe_cluster(plan, &run, document);
        fc_plan_describe_costs(&run.chosen, plan, document);
        fc_plan_describe_alternatives(input, result, &run, document);
    }
    fc_plan_run_close(&run);
    fc_plan_describe_default_prices(input, result, document);
    note_search(input, document);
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
    if (fc_is_absent(plan->job.days)) {
        return;
    }
    fc_doc_term(document, "job's share", fc_number(plan->job.job_cost_usd, FC_UNIT_USD),
                "ownership x %s / %s", fc_show(plan->job.days, FC_UNIT_DAYS).text, life.text);
    fc_doc_term(document, "renting", fc_number(plan->rental_usd, FC_UNIT_USD),
                "%lld GPUs x costs.rental_price x the job's hours", (long long)costs->paid_gpus);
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
