#include "studies/plan/proposal.h"

#include <math.h>

#include "workloads/step/counts.h"

enum { RELAXED_GPUS = 1 << 17, MAX_BATCHES = 512 };

/* The batch is fitted to every micro-batch up to this, and to powers of two beyond. */
enum { FINE_MICRO_BATCH = 8 };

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

typedef struct {
    int64_t values[MAX_BATCHES];
    size_t count;
} batch_list;

static void add_largest_multiple(batch_list *batches, fc_batch_range range, int64_t at_once) {
    const int64_t batch = range.most - range.most % at_once;
    size_t i = 0;
    while (i < batches->count && batches->values[i] != batch) {
        i++;
    }
    if (batch >= range.least && i == batches->count && i < MAX_BATCHES) {
        batches->values[batches->count++] = batch;
    }
}

/* A layout only gains from more micro-batches in a step, so each number of sequences that can run
 * at once needs just its largest multiple. */
static void list_batches(const fc_job *job, fc_batch_range range, batch_list *batches) {
    const fc_layout *given = &job->training->layout;
    const int64_t gpus = job->system->gpus;
    const int64_t fixed_width = fc_max_count(given->tp, 1) * given->cp * fc_max_count(given->pp, 1);
    const int64_t most_width =
        fc_min_count(gpus, fixed_width * (given->tp == FC_AUTO ? FC_MOST_AUTO_TP : 1) *
                               (given->pp == FC_AUTO ? job->model.shape.layers : 1));
    const int64_t least_micro_batch = fc_max_count(given->micro_batch, 1);
    const int64_t most_micro_batch =
        given->micro_batch == FC_AUTO ? FC_MOST_AUTO_MICRO_BATCH : given->micro_batch;
    batches->count = 0;
    if (range.least == range.most) {
        batches->values[batches->count++] = range.most;
        return;
    }
    for (int64_t width = fixed_width; width <= most_width; width += fixed_width) {
        if (fc_divides(width, gpus)) {
            for (int64_t micro = least_micro_batch; micro <= most_micro_batch;
                 micro += micro < FINE_MICRO_BATCH ? 1 : micro) {
                add_largest_multiple(batches, range, gpus / width * micro);
            }
        }
    }
}

typedef struct {
    fc_case *sized;
    fc_batch_range range;
    fc_search_options options;
    double goodput;
    double most_days;
    fc_proposal *proposal;
} layout_hunt;

static fc_status try_batch(layout_hunt *self, int64_t batch, fc_error *error) {
    fc_training_spec *training = &self->sized->scenario.training;
    training->global_batch = batch;
    fc_job job;
    FC_TRY(fc_train_job(self->sized, &job, error));
    const double days_per_step_s =
        training->tokens / (job.tokens_per_step * FC_SECONDS_PER_DAY * self->goodput);
    const double most_step_s = self->most_days / days_per_step_s;
    self->options.beat_s = isfinite(most_step_s) ? most_step_s : 0;
    fc_step step;
    FC_TRY(fc_layout_search(&job, self->options, &step, error));
    self->proposal->idle_gpus = step.idle_gpus;
    self->most_days = step.time_s * days_per_step_s;
    self->proposal->days = self->most_days;
    self->proposal->layout = step.layout;
    self->proposal->global_batch = batch;
    return FC_OK;
}

/* The status and message are those of the last batch, if none runs. */
static fc_status try_batches(layout_hunt *self, const fc_job *job, fc_error *error) {
    batch_list batches;
    list_batches(job, self->range, &batches);
    fc_status status = batches.count == 0 ? try_batch(self, self->range.most, error) : FC_OK;
    for (size_t i = 0; i < batches.count; i++) {
        status = try_batch(self, batches.values[i], error);
    }
    return status;
}

fc_status fc_proposal_lay_out(fc_case *sized, fc_costs *costs, double most_days,
                              fc_proposal *proposal, fc_error *error) {
    fc_scenario *scenario = &sized->scenario;
    fc_training_spec *training = &scenario->training;
    const fc_training_spec given = *training;
    const int64_t priced_idle_gpus = proposal->idle_gpus;
    fc_job job;
    FC_TRY(fc_train_job(sized, &job, error));
    fc_job_goodput goodput;
    fc_job_goodput_evaluate(&scenario->reliability, &sized->system, costs, job.model.parameters,
                            &goodput);
    layout_hunt self = {
        .sized = sized,
        .range = fc_batch_range_of(scenario),
        .options = {.choose_zero = !fc_scenario_member_is_set(scenario, &training->layout.zero),
                    .fill_domains = proposal->idle_gpus == 0},
        .goodput = goodput.useful,
        .most_days = most_days,
        .proposal = proposal};
    const fc_status status = try_batches(&self, &job, error);
    const bool choose_cp = !fc_scenario_member_is_set(scenario, &training->layout.cp);
    while (choose_cp && 2 * training->layout.cp * LEAST_CONTEXT_TOKENS <= training->seq_len) {
        training->layout.cp *= 2;
        try_batches(&self, &job, NULL);
    }
    *training = given;
    if (proposal->idle_gpus != priced_idle_gpus) {
        price(sized, proposal, costs);
    }
    return fc_proposal_runs(proposal) ? FC_OK : status;
}
