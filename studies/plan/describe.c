#include "studies/plan/describe.h"

#include "analysis/placement.h"
#include "core/text.h"
#include "studies/plan/load_options.h"

static void describe_cluster(const fc_plan *plan, const fc_plan_run *run, fc_document *document) {
    fc_doc_fact(document, "Design", fc_text(fc_design_name_of(&plan->design).text));
    const int64_t job_gpus = run->chosen.allocation.gpus;
    const double idle_gpus =
        (double)(job_gpus < plan->proposal.gpus ? job_gpus : plan->costs.paid_gpus) -
        plan->job.used_gpus;
    const bool is_one_job = run->workload->share_out == NULL;
    if (is_one_job && idle_gpus > 0) {
        fc_doc_fact(document, "GPUs in use",
                    fc_doc_format(document, "%s; %s more are paid for but idle",
                                  fc_show(plan->job.used_gpus, FC_UNIT_COUNT).text,
                                  fc_show(idle_gpus, FC_UNIT_COUNT).text));
    }
    if (is_one_job && run->chosen.allocation.domains > 1) {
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
        fc_plan_describe_separate(input, result, document);
        fc_plan_describe_costs(&run.chosen, plan, document);
        fc_plan_describe_alternatives(input, result, &run, document);
    }
    fc_plan_run_close(&run);
    fc_plan_describe_default_prices(input, result, document);
    note_search(input, document);
}
