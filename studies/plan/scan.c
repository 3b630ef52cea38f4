/* Time is far from monotonic in the size, since the divisors of a size decide its layouts. So every
 * size is tried that could win: from the fewest GPUs that could do the arithmetic in time up to the
 * first that cost more than the best so far, or downwards from the limits for the fastest. */
#include "studies/plan/scan.h"

#include <math.h>

#include "core/counts.h"
#include "workloads/training/step/layout.h"

/* Sizes are tried in blocks. All in a block are pruned against the best of the earlier blocks, so
 * threads share nothing and their order does not matter. */
enum { BLOCK_SIZES = 64 };

/* Past this many nodes or racks the step doubles with each doubling, which keeps it under 0.1%. */
enum { EXACT_UNITS = 2048, UNITS_PER_OCTAVE = EXACT_UNITS / 2 };

/* A design that never runs is refused with the reason at this size. */
enum { TYPICAL_GPUS = 2048 };

static int64_t units_at(int64_t index) {
    const int64_t octave = fc_max_count((index + 1) / UNITS_PER_OCTAVE - 1, 0);
    return (index + 1 - octave * UNITS_PER_OCTAVE) << octave;
}

static int64_t domain_of(const fc_hardware_spec *hardware) {
    return hardware->scale_up_domain != FC_AUTO ? hardware->scale_up_domain
                                                : hardware->gpus_per_node;
}

int64_t fc_size_unit(const fc_scenario *scenario, int64_t idle_gpus) {
    const int64_t domain = domain_of(&scenario->hardware);
    const int64_t server = scenario->costs.server_gpus;
    if (idle_gpus > 0) {
        return domain - idle_gpus;
    }
    return fc_max_count(scenario->hardware.gpus_per_node,
                        domain <= server ? domain : fc_gcd(domain, server));
}

/* No layout does the model's arithmetic faster than the fastest of its kernels. 0 if the job cannot
 * be prepared, which every size will then report. */
static double least_gpu_days(const fc_case *design) {
    fc_job job;
    if (!design->system.prepared || fc_train_job(design, &job, NULL) != FC_OK) {
        return 0;
    }
    const double s_per_flop = fc_min(fc_min(job.rates.matmul[FC_MATRIX_LAYER].roofline.s_per_flop,
                                            job.rates.matmul[FC_MATRIX_WIDE].roofline.s_per_flop),
                                     job.rates.attention_s_per_flop);
    return job.training->tokens * job.flops_per_token * s_per_flop / FC_SECONDS_PER_DAY;
}

typedef struct {
    fc_case design; /* with its links prepared, so that a size redoes only the wiring */
    const fc_limits *limits;
    fc_objective objective;
    double gpu_days;
    fc_proposal blank;
    int64_t unit;
    int64_t breach_gpus;
    fc_scan found;
} scanner;

typedef struct {
    fc_proposal proposal;
    bool is_built;
    fc_breach breach;
    bool could_win;
} attempt;

static attempt try_size(const scanner *self, int64_t gpus) {
    attempt tried = {.proposal = self->blank};
    tried.proposal.gpus = gpus;
    fc_case sized = self->design;
    fc_costs costs;
    tried.is_built = fc_proposal_build(&sized, &tried.proposal, &costs, NULL) == FC_OK;
    if (!tried.is_built) {
        return tried;
    }
    const fc_proposal *best = &self->found.best;
    fc_proposal ideal = tried.proposal;
    ideal.days = self->gpu_days / (double)gpus;
    tried.breach = fc_proposal_breach(&ideal, self->limits);
    tried.could_win =
        tried.breach == FC_WITHIN_LIMITS && fc_proposal_beats(&ideal, best, self->objective);
    const bool races = self->objective == FC_FASTEST && fc_proposal_runs(best);
    const double most_days = races ? best->days : self->limits->days;
    if (tried.could_win && ideal.days <= most_days && gpus >= self->limits->least_gpus) {
        fc_proposal_lay_out(&sized, &costs, most_days, &tried.proposal, NULL);
        tried.breach = fc_proposal_breach(&tried.proposal, self->limits);
    }
    return tried;
}

static void record(scanner *self, const attempt *tried) {
    fc_scan *found = &self->found;
    const fc_proposal *proposal = &tried->proposal;
    if (fc_proposal_runs(proposal) && tried->breach == FC_WITHIN_LIMITS &&
        fc_proposal_beats(proposal, &found->best, self->objective)) {
        found->best = *proposal;
    }
    if (tried->breach == FC_WITHIN_LIMITS && proposal->gpus > found->largest.gpus) {
        found->largest = *proposal;
    }
    if (tried->breach != FC_WITHIN_LIMITS && proposal->gpus < self->breach_gpus) {
        self->breach_gpus = proposal->gpus;
        found->breach = tried->breach;
    }
}

/* Tries the sizes at `first`, `first + step`, ... Returns whether those further on could win. */
static bool try_block(scanner *self, int64_t first, int64_t step, int64_t count) {
    attempt attempts[BLOCK_SIZES];
#pragma omp parallel for schedule(dynamic)
    for (int64_t i = 0; i < count; i++) {
        attempts[i] = try_size(self, units_at(first + i * step) * self->unit);
    }
    bool any_could_win = false;
    bool any_lost = false;
    for (int64_t i = 0; i < count; i++) {
        const attempt *tried = &attempts[i];
        if (tried->is_built) {
            record(self, tried);
            any_could_win |= tried->could_win;
            any_lost |= !tried->could_win && (step > 0 || tried->breach == FC_WITHIN_LIMITS);
        }
    }
    return any_could_win || !any_lost;
}

static void scan_packing(scanner *self, int64_t idle_gpus) {
    self->blank.idle_gpus = idle_gpus;
    if (self->limits->fixed_gpus != FC_AUTO) {
        const attempt tried = try_size(self, self->limits->fixed_gpus);
        if (tried.is_built) {
            record(self, &tried);
        }
        return;
    }
    self->unit = fc_size_unit(&self->design.scenario, idle_gpus);
    int64_t sizes = 1;
    while (units_at(sizes) * self->unit <= self->limits->most_gpus) {
        sizes++;
    }
    const int64_t step = self->objective == FC_CHEAPEST ? 1 : -1;
    bool goes_on = true;
    for (int64_t done = 0; done < sizes && goes_on; done += BLOCK_SIZES) {
        goes_on = try_block(self, step > 0 ? done : sizes - 1 - done, step,
                            fc_min_count(BLOCK_SIZES, sizes - done));
    }
}

fc_scan fc_scan_sizes(const fc_case *design, size_t design_index, const fc_limits *limits,
                      fc_objective objective) {
    scanner self = {.design = *design,
                    .limits = limits,
                    .objective = objective,
                    .blank = {.design_index = design_index},
                    .breach_gpus = INT64_MAX,
                    .found = {.breach = FC_OVER_SIZE}};
    fc_case_refresh(&self.design, NULL);
    self.gpu_days = least_gpu_days(&self.design);
    scan_packing(&self, 0);
    return self.found;
}

static fc_status probe_size(const fc_case *design, int64_t gpus, fc_error *error) {
    fc_proposal proposal = {.gpus = gpus};
    fc_case sized = *design;
    fc_costs costs;
    FC_TRY(fc_proposal_build(&sized, &proposal, &costs, error));
    FC_TRY_AT(fc_proposal_lay_out(&sized, &costs, (double)INFINITY, &proposal, error), error,
              "on %s GPUs", fc_show((double)gpus, FC_UNIT_COUNT).text);
    return FC_OK;
}

fc_status fc_scan_probe(const fc_case *design, const fc_limits *limits, int64_t most_gpus,
                        fc_error *error) {
    if (limits->fixed_gpus != FC_AUTO) {
        return probe_size(design, limits->fixed_gpus, error);
    }
    const fc_layout *given = &design->scenario.training.layout;
    const int64_t node = design->scenario.hardware.gpus_per_node;
    const int64_t stage = fc_max_count(given->tp, 1) * fc_max_count(given->cp, 1);
    const int64_t smallest = node / fc_gcd(node, stage) * stage * fc_max_count(given->pp, 1);
    int64_t typical = smallest;
    for (int64_t gpus = smallest; gpus <= most_gpus; gpus *= 2) {
        if (probe_size(design, gpus, NULL) == FC_OK) {
            return FC_OK;
        }
        typical = gpus <= TYPICAL_GPUS ? gpus : typical;
    }
    return probe_size(design, fc_min_count(typical, FC_MAX_GPUS), error);
}
