#include "studies/plan/load_options.h"

#include <math.h>

#include "core/parallel.h"
#include "studies/load/jobs.h"
#include "studies/plan/margin.h"

#define SHOW(value, unit) (fc_show((double)(value), FC_UNIT_##unit).text)

/* The ranked designs, which hold the best with each candidate value, under another question. */
typedef struct {
    const fc_case *input;
    const fc_plan_result *result;
    fc_designs designs;
    fc_limits limits;
    fc_proposal *proposals;
} contest;

static fc_status scan_ranked(const void *context, size_t index, fc_error *error) {
    const contest *self = context;
    const fc_plan *ranked = self->result->ranked;
    self->proposals[index] = (fc_proposal){0};
    /* The most that fits is slow to find, and hardly depends on the fabric. */
    if (fc_objective_of(&self->limits) == FC_FASTEST &&
        !fc_plan_leads_its_gpu(self->result, &ranked[index])) {
        return FC_OK;
    }
    fc_scan scan;
    FC_TRY(fc_scan_design(self->input, &self->designs, ranked[index].proposal.design_index,
                          &self->limits, &scan, error));
    self->proposals[index] = scan.best;
    return FC_OK;
}

/* Returns the ranked plan whose design wins, or NULL if none has an answer with a price. */
static const fc_plan *best_design(const fc_case *input, const fc_plan_result *result,
                                  fc_limits limits, fc_proposal *best) {
    fc_proposal proposals[FC_MAX_RANKED_PLANS];
    contest self = {.input = input, .result = result, .limits = limits, .proposals = proposals};
    const fc_plan *winner = NULL;
    *best = (fc_proposal){0};
    if (fc_designs_read(&input->scenario, &self.designs, NULL) != FC_OK ||
        fc_parallel_each(result->ranked_count, scan_ranked, &self, NULL) != FC_OK) {
        return NULL;
    }
    for (size_t i = 0; i < result->ranked_count; i++) {
        if (fc_proposal_runs(&proposals[i]) && !fc_is_absent(proposals[i].cost_usd) &&
            fc_proposal_beats(&proposals[i], best, fc_objective_of(&limits))) {
            *best = proposals[i];
            winner = &result->ranked[i];
        }
    }
    return winner;
}

void fc_plan_describe_headroom(const fc_case *input, const fc_plan_result *result,
                               fc_document *document) {
    fc_limits limits = fc_limits_of(&input->scenario);
    if (!fc_scenario_is_load(&input->scenario) || result->is_partial) {
        return;
    }
    if (limits.fixed_gpus != FC_AUTO && result->ranked[0].proposal.fit.span_days < 1) {
        FC_DOC_SAY(document, "It has room for %s of this load.",
                   SHOW(1 / result->ranked[0].proposal.fit.span_days, FRACTION));
    }
    limits.span_days = (double)INFINITY;
    fc_proposal most;
    const bool is_capped = isfinite(limits.cost_usd) || isfinite(limits.facility_watts);
    const fc_plan *plan = is_capped && limits.fixed_gpus == FC_AUTO
                              ? best_design(input, result, limits, &most)
                              : NULL;
    if (plan != NULL && most.fit.span_days < 1) {
        FC_DOC_SAY(document, "The limits have room for %s of this load: %s x %s, at %s and %s.",
                   SHOW(1 / most.fit.span_days, FRACTION), SHOW(most.paid_gpus, COUNT),
                   fc_design_name_of(&plan->design).text, SHOW(most.cost_usd, USD),
                   SHOW(most.facility_watts, WATTS));
    }
}

static fc_job_set services_of(const fc_case *input, fc_job_set *others) {
    fc_job_set services = 0;
    fc_jobs jobs;
    const bool is_open = fc_jobs_open(input, &jobs, NULL) == FC_OK;
    for (size_t job = 0; is_open && job < jobs.load.count; job++) {
        *(jobs.load.jobs[job].kind == FC_JOB_SERVICE ? &services : others) |= 1U << job;
    }
    fc_jobs_close(&jobs);
    return services;
}

static void add_cluster(const char *name, const fc_design *design, const fc_proposal *proposal,
                        fc_document *document) {
    FC_DOC_ROW(document, fc_text(name),
               fc_doc_format(document, "%s", design != NULL ? fc_design_name_of(design).text : ""),
               fc_count(proposal->paid_gpus), fc_number(proposal->cost_usd, FC_UNIT_USD),
               fc_number(proposal->facility_watts, FC_UNIT_WATTS));
}

static void say_verdict(const fc_case *input, const fc_proposal *pool, const fc_proposal *both,
                        fc_document *document) {
    const double saved_usd = pool->cost_usd - both->cost_usd;
    const fc_limits limits = fc_limits_of(&input->scenario);
    const fc_breach breach = fc_proposal_breach(both, &limits);
    const bool is_past = breach == FC_OVER_BUDGET || breach == FC_OVER_POWER;
    FC_DOC_SAY(document, "%s %s less (%s)%s%s.",
               saved_usd > 0 ? "Separate clusters for training and serving cost"
                             : "Against separate clusters for training and serving, one pool costs",
               SHOW(fabs(saved_usd), USD),
               SHOW(fabs(saved_usd) / fc_max(pool->cost_usd, both->cost_usd), FRACTION),
               is_past ? "; together the two exceed " : "",
               is_past ? fc_limit_name(&input->scenario, &limits, breach).text : "");
}

/* Each part has a design and a size of its own, and carries as much of its jobs as the pool does.
 */
void fc_plan_describe_separate(const fc_case *input, const fc_plan_result *result,
                               fc_document *document) {
    const fc_plan *pool = &result->ranked[0];
    fc_job_set trainers = 0;
    const fc_job_set services =
        input->scenario.load.jobs.count > 1 ? services_of(input, &trainers) : 0;
    if (services == 0 || trainers == 0 || fc_is_absent(pool->proposal.cost_usd)) {
        return;
    }
    const fc_limits given = fc_limits_of(&input->scenario);
    fc_limits limits = fc_limits_relaxed(&given);
    limits.span_days = fc_max(pool->proposal.fit.span_days, 1);
    fc_case part = *input;
    fc_proposal training;
    fc_proposal serving;
    part.scenario.load.left_out = services;
    const fc_plan *for_training = best_design(&part, result, limits, &training);
    part.scenario.load.left_out = trainers;
    const fc_plan *for_serving = best_design(&part, result, limits, &serving);
    if (for_training == NULL || for_serving == NULL) {
        return;
    }
    const fc_proposal both = {.paid_gpus = training.paid_gpus + serving.paid_gpus,
                              .cost_usd = training.cost_usd + serving.cost_usd,
                              .facility_watts = training.facility_watts + serving.facility_watts};
    FC_DOC_HEADING(document, "One pool or two");
    say_verdict(input, &pool->proposal, &both, document);
    FC_DOC_TABLE(document, "Cluster", "Design", "GPUs", "Cost", "Power");
    add_cluster("One pool", &pool->design, &pool->proposal, document);
    add_cluster("Training alone", &for_training->design, &training, document);
    add_cluster("Serving alone", &for_serving->design, &serving, document);
    add_cluster("Those two", NULL, &both, document);
}
