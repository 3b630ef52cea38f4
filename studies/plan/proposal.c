#include "studies/plan/proposal.h"

#include <math.h>

enum { RELAXED_GPUS = 1 << 17 };

/* Sequences are split over context-parallel ranks only while each keeps this many tokens, as
 * Llama 3 did (arXiv 2407.21783, table 4). */
enum { LEAST_CONTEXT_TOKENS = 8192 };

static double or_no_limit(double limit) {
    return limit > 0 ? limit : (double)INFINITY;
}

fc_limits fc_limits_of(const fc_scenario *scenario) {
    const fc_goal_spec *goal = &scenario->goal;
    const int64_t fixed_gpus = scenario->hardware.gpus;
    const bool is_capped =
        fixed_gpus == FC_AUTO || fc_scenario_member_is_set(scenario, &goal->max_gpus);
    return (fc_limits){.days = or_no_limit(goal->deadline_s / FC_SECONDS_PER_DAY),
                       .cost_usd = or_no_limit(goal->budget_usd),
                       .facility_watts = or_no_limit(goal->power_watts),
                       .most_gpus = is_capped ? goal->max_gpus : INT64_MAX,
                       .fixed_gpus = fixed_gpus};
}

fc_limits fc_limits_relaxed(const fc_limits *limits) {
    const int64_t asked = limits->fixed_gpus != FC_AUTO ? limits->fixed_gpus : limits->most_gpus;
    return (fc_limits){.days = limits->days,
                       .cost_usd = (double)INFINITY,
                       .facility_watts = (double)INFINITY,
                       .most_gpus = fc_max_count(asked, RELAXED_GPUS)};
}

fc_breach fc_proposal_breach(const fc_proposal *proposal, const fc_limits *limits) {
    if (isfinite(limits->cost_usd) && fc_is_absent(proposal->cost_usd)) {
        return FC_UNPRICED;
    }
    if (!fc_is_absent(proposal->cost_usd) && proposal->cost_usd > limits->cost_usd) {
        return FC_OVER_BUDGET;
    }
    if (proposal->facility_watts > limits->facility_watts) {
        return FC_OVER_POWER;
    }
    const bool is_resized = limits->fixed_gpus != FC_AUTO && proposal->gpus != limits->fixed_gpus;
    return is_resized || proposal->paid_gpus > limits->most_gpus ? FC_OVER_SIZE : FC_WITHIN_LIMITS;
}

/* Negative if the first costs less. */
static double compare_costs(const fc_proposal *proposal, const fc_proposal *other) {
    const bool unpriced = fc_is_absent(proposal->cost_usd);
    if (unpriced != fc_is_absent(other->cost_usd)) {
        return unpriced ? 1 : -1;
    }
    return unpriced ? (double)(proposal->paid_gpus - other->paid_gpus)
                    : proposal->cost_usd - other->cost_usd;
}

bool fc_proposal_beats(const fc_proposal *proposal, const fc_proposal *other,
                       fc_objective objective) {
    if (!fc_proposal_runs(other)) {
        return true;
    }
    const double dearer = compare_costs(proposal, other);
    const double slower = proposal->days - other->days;
    const double first = objective == FC_CHEAPEST ? dearer : slower;
    return first != 0 ? first < 0 : dearer + slower < 0;
}

fc_batch_range fc_batch_range_of(const fc_scenario *scenario) {
    const fc_training_spec *training = &scenario->training;
    const fc_goal_spec *goal = &scenario->goal;
    if (training->global_batch != FC_AUTO) {
        return (fc_batch_range){training->global_batch, training->global_batch};
    }
    /* By default the same band as the automatic batch of `train`. */
    const double usual =
        fc_clamp(M_SQRT2 * training->batch_tokens / (double)training->seq_len, 1, FC_MOST_BATCH);
    const int64_t most = goal->max_batch != FC_AUTO ? goal->max_batch
                                                    : fc_max_count((int64_t)usual, goal->min_batch);
    return (fc_batch_range){goal->min_batch != FC_AUTO ? goal->min_batch : (most + 1) / 2, most};
}

static void price(const fc_case *sized, fc_proposal *proposal, fc_costs *costs) {
    const fc_scenario *scenario = &sized->scenario;
    fc_costs_evaluate(&scenario->costs, &sized->system, proposal->idle_gpus, costs);
    proposal->paid_gpus = costs->paid_gpus;
    proposal->facility_watts = costs->facility_watts;
    proposal->cost_usd =
        scenario->goal.cost_basis == FC_COST_PURCHASE ? costs->purchase_usd : costs->ownership_usd;
}

fc_status fc_proposal_build(fc_case *sized, fc_proposal *proposal, fc_costs *costs,
                            fc_error *error) {
    sized->scenario.hardware.gpus = proposal->gpus;
    FC_TRY(fc_case_refresh(sized, error));
    price(sized, proposal, costs);
    return FC_OK;
}

/* Keeps the fastest layout in the proposal if it takes under `most_days`. */
static fc_status keep_faster_layout(const fc_job *job, fc_search_options options, double goodput,
                                    double most_days, fc_proposal *proposal, fc_error *error) {
    const double days_per_token_s = job->training->tokens / (FC_SECONDS_PER_DAY * goodput);
    const double most_step_s = most_days / days_per_token_s * job->tokens_per_step;
    options.beat_s = isfinite(most_step_s) ? most_step_s : 0;
    fc_step step;
    FC_TRY(fc_layout_search(job, options, &step, error));
    proposal->idle_gpus = step.idle_gpus;
    proposal->layout = step.layout;
    proposal->global_batch = fc_step_batch(&step);
    proposal->days = days_per_token_s * step.time_s /
                     ((double)proposal->global_batch * (double)job->training->seq_len);
    return FC_OK;
}

fc_status fc_proposal_lay_out(const fc_case *sized, fc_costs *costs, double most_days,
                              fc_proposal *proposal, fc_error *error) {
    const fc_scenario *scenario = &sized->scenario;
    const fc_layout *given = &scenario->training.layout;
    const fc_batch_range range = fc_batch_range_of(scenario);
    const int64_t priced_idle_gpus = proposal->idle_gpus;
    fc_training_spec training = scenario->training;
    training.global_batch = range.most;
    fc_job job;
    FC_TRY(fc_job_prepare(&sized->system, &sized->allocation, &scenario->model, &training,
                          &scenario->kernels, &job, error));
    fc_job_goodput goodput;
    fc_job_goodput_evaluate(&scenario->reliability, &sized->system, &sized->allocation, costs,
                            job.model.parameters, &goodput);
    const fc_search_options options = {.choose_zero =
                                           !fc_scenario_member_is_set(scenario, &given->zero),
                                       .fill_domains = proposal->idle_gpus == 0,
                                       .least_batch = range.least};
    const fc_status status =
        keep_faster_layout(&job, options, goodput.useful, most_days, proposal, error);
    const bool choose_cp = !fc_scenario_member_is_set(scenario, &given->cp);
    while (choose_cp && 2 * training.layout.cp * LEAST_CONTEXT_TOKENS <= training.seq_len) {
        training.layout.cp *= 2;
        keep_faster_layout(&job, options, goodput.useful,
                           fc_proposal_runs(proposal) ? proposal->days : most_days, proposal, NULL);
    }
    if (proposal->idle_gpus != priced_idle_gpus) {
        price(sized, proposal, costs);
    }
    return fc_proposal_runs(proposal) ? FC_OK : status;
}
