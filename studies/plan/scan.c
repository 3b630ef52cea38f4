#include "studies/plan/scan.h"

#include <math.h>

/* The rough scan stops once it has the cheapest size to within this share. */
static const double rough_share = 0.01;

/* Its first guess is this many times the GPUs that the arithmetic alone needs. */
static const double first_guess = 2;

/* A size that takes this many times the deadline is just too slow: it need not be laid out. */
static const double far_too_slow = 2;

/* A bound lets the same layout pass on a smaller fabric, where it may be a hair slower. */
static const double inclusive = 1 + 1e-3;

fc_status fc_sizes_load(const fc_case *input, const fc_designs *designs, size_t design_index,
                        const fc_limits *limits, fc_sizes *sizes, fc_error *error) {
    FC_TRY(fc_design_load(input, designs, design_index, &sizes->sized, error));
    fc_sizes_open(design_index, limits, sizes);
    return FC_OK;
}

/* Idle nodes shift a fabric's failures among the GPUs, but are never worth buying for that. */
static void offer(const fc_proposal *proposal, fc_scan *scan) {
    const fc_proposal *best = &scan->best;
    const bool is_trimmed =
        proposal->gpus < best->gpus &&
        fc_same_bytes(&proposal->fit.choices, &best->fit.choices, sizeof best->fit.choices);
    if (proposal->fit.span_days <= scan->limits.span_days &&
        fc_proposal_breach(proposal, &scan->limits) == FC_WITHIN_LIMITS &&
        (is_trimmed || fc_proposal_beats(proposal, best, fc_objective_of(&scan->limits)))) {
        scan->best = *proposal;
    }
}

/* The next smaller size that may have another answer, or the same answer for less. */
static int64_t size_below(const fc_sizes *sizes, int64_t size, const fc_proposal *proposal) {
    return fc_min_count(size - 1, fc_size_holding(sizes, (double)proposal->fit.needed_gpus));
}

/* A load says itself which size its shares need. */
static void offer_as_shared(fc_sizes *sizes, fc_workload_fit fit, fc_scan *scan) {
    const int64_t least = fc_size_holding(sizes, (double)fit.needed_gpus);
    fc_proposal proposal;
    if (least <= scan->next_size && fc_size_build(sizes, least, least, &proposal) != FC_NO_SIZE) {
        proposal.fit = fit;
        offer(&proposal, scan);
    }
    scan->next_size = FC_NO_SIZE;
}

static void scan_shared(fc_sizes *sizes, int64_t largest, fc_scan *scan) {
    fc_proposal proposal;
    fc_workload_fit fit = {0};
    fc_size_build(sizes, largest, largest, &proposal);
    for (bool is_first = true;
         sizes->workload->share_out(&sizes->sized, scan->limits.span_days, &fit, NULL) == FC_OK;
         is_first = false) {
        if (!is_first && fit.needed_gpus <= proposal.gpus) {
            proposal.fit = fit;
            offer(&proposal, scan);
            return;
        }
        int64_t size = fc_size_holding(sizes, (double)fit.needed_gpus);
        while (size <= largest && fc_size_build(sizes, size, size, &proposal) == FC_NO_SIZE) {
            size++;
        }
        if (size > largest || fit.needed_gpus > proposal.gpus) {
            return;
        }
    }
}

static void scan_fastest(fc_sizes *sizes, int64_t largest, double most_days, fc_scan *scan) {
    fc_proposal proposal;
    fc_size_build(sizes, largest, largest, &proposal);
    if (fc_size_fit(sizes, most_days, &proposal)) {
        offer(&proposal, scan);
        scan->next_size = size_below(sizes, largest, &proposal);
        if (sizes->workload->share_out != NULL) {
            offer_as_shared(sizes, proposal.fit, scan);
        }
        scan->hope = proposal;
        scan->hope.fit.span_days = proposal.fit.least_span_days;
    }
}

/* What the rough scan for the cheapest knows: `slow` misses the deadline and `fast` meets it. */
typedef struct {
    int64_t slow, fast;
    int64_t hopeless; /* even its least span misses */
} bracket;

static bool is_narrow(const fc_sizes *sizes, const bracket *known) {
    return known->fast - known->slow <= 1 ||
           (known->slow != FC_NO_SIZE &&
            (double)fc_size_gpus(sizes, known->slow) >=
                (1 - rough_share) * (double)fc_size_gpus(sizes, known->fast));
}

/* Each guess takes the span to fall in proportion to the GPUs, and aims a little past the deadline
 * to close the bracket. Where the span hardly falls, the guesses grow ever bolder. */
static void scan_cheapest(fc_sizes *sizes, int64_t largest, fc_scan *scan) {
    const double deadline = scan->limits.span_days;
    const fc_plannable *workload = sizes->workload;
    fc_proposal proposal;
    fc_size_build(sizes, largest, largest, &proposal);
    double gpus = workload->least_gpu_days != NULL
                      ? first_guess * workload->least_gpu_days(&sizes->sized) / deadline
                      : 1;
    bracket known = {.slow = FC_NO_SIZE, .fast = largest + 1, .hopeless = FC_NO_SIZE};
    double boldness = 1;
    bool was_fast = false;
    for (int turn = 0; known.fast > largest ? known.slow < largest : !is_narrow(sizes, &known);
         turn++) {
        int64_t guess = fc_size_holding(sizes, gpus);
        if (guess <= known.slow || guess >= known.fast) {
            const bool is_closed = known.fast <= largest && known.slow != FC_NO_SIZE;
            guess = is_closed ? (known.slow + known.fast) / 2
                              : fc_max_count(fc_min_count(guess, known.fast - 1), known.slow + 1);
        }
        const int64_t size = fc_size_build(sizes, guess, known.slow + 1, &proposal);
        const bool runs =
            size != FC_NO_SIZE && fc_size_fit(sizes, far_too_slow * deadline, &proposal);
        const double lateness = runs ? proposal.fit.span_days / deadline : far_too_slow;
        const bool is_fast = lateness <= 1;
        if (is_fast) {
            offer(&proposal, scan);
            known.fast = size;
        } else {
            known.slow = guess;
            known.hopeless =
                !runs || proposal.fit.least_span_days > deadline ? guess : known.hopeless;
        }
        boldness = turn > 0 && is_fast == was_fast && runs ? 2 * boldness : 1;
        was_fast = is_fast;
        const double aim = lateness * (is_fast ? 1 - rough_share / 3 : 1 + rough_share / 3);
        gpus = (double)fc_size_gpus(sizes, guess) * pow(aim, boldness);
    }
    if (known.hopeless + 1 < known.fast) {
        scan->next_size = known.fast - 1;
        fc_size_build(sizes, fc_max_count(known.hopeless, 0), 0, &scan->hope);
        scan->hope.fit.span_days = deadline;
    }
}

static void scan_within(fc_sizes *sizes, const fc_limits *limits, double most_days, fc_scan *scan) {
    *scan = (fc_scan){.limits = *limits, .next_size = FC_NO_SIZE};
    const int64_t largest = fc_largest_size(sizes, limits, &scan->largest, &scan->breach);
    if (largest == FC_NO_SIZE) {
        return;
    }
    if (fc_objective_of(limits) == FC_FASTEST) {
        scan_fastest(sizes, largest, most_days, scan);
    } else if (sizes->workload->share_out != NULL) {
        scan_shared(sizes, largest, scan);
    } else {
        scan_cheapest(sizes, largest, scan);
    }
    if (!fc_proposal_runs(&scan->best) || scan->next_size == FC_NO_SIZE) {
        fc_scan_finish(sizes, scan);
    }
}

/* Long cables may take a large size past every known price. A design is held to its priced sizes,
 * unless they miss the goal or have no network. */
void fc_scan_roughly(fc_sizes *sizes, const fc_limits *limits, double most_days, fc_scan *scan) {
    fc_limits priced = *limits;
    priced.needs_price = true;
    scan_within(sizes, &priced, most_days, scan);
    const bool is_one_domain = scan->largest.gpus <= sizes->sized.system.scale_up_domain;
    if (!limits->needs_price && scan->breach == FC_UNPRICED &&
        (!fc_proposal_runs(&scan->best) ||
         (is_one_domain && fc_objective_of(limits) == FC_FASTEST))) {
        scan_within(sizes, limits, most_days, scan);
    }
}

static void try_next_size(fc_sizes *sizes, fc_scan *scan) {
    const bool is_race =
        fc_objective_of(&scan->limits) == FC_FASTEST && fc_proposal_runs(&scan->best);
    const double most_days = is_race ? scan->best.fit.span_days : scan->limits.span_days;
    fc_proposal proposal;
    const int64_t size = fc_size_build(sizes, scan->next_size, 0, &proposal);
    scan->next_size = FC_NO_SIZE;
    if (size != FC_NO_SIZE && fc_size_fit(sizes, most_days * inclusive, &proposal)) {
        offer(&proposal, scan);
        scan->next_size = size_below(sizes, size, &proposal);
    }
}

void fc_scan_trim(fc_sizes *sizes, fc_scan *scan) {
    if (scan->best.fit.own_gpus > 0) {
        scan->next_size =
            fc_min_count(scan->next_size, fc_size_holding(sizes, (double)scan->best.fit.own_gpus));
    }
    try_next_size(sizes, scan);
}

void fc_scan_finish(fc_sizes *sizes, fc_scan *scan) {
    while (scan->next_size != FC_NO_SIZE) {
        try_next_size(sizes, scan);
    }
    scan->hope = scan->best;
}

fc_status fc_scan_design(const fc_case *input, const fc_designs *designs, size_t design_index,
                         const fc_limits *limits, fc_scan *scan, fc_error *error) {
    fc_sizes sizes;
    FC_TRY(fc_sizes_load(input, designs, design_index, limits, &sizes, error));
    fc_scan_roughly(&sizes, limits, (double)INFINITY, scan);
    fc_scan_finish(&sizes, scan);
    return FC_OK;
}
