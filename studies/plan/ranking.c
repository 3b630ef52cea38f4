#include "studies/plan/ranking.h"

#include <math.h>

#include "core/parallel.h"

/* Plans on the same GPUs that are this close are one plan to a buyer. */
static const double twin_cost_share = 1e-4;
static const double twin_days_share = 5e-3;

/* Insertion sort, which keeps equal proposals in the order of their designs. */
static size_t sort_proposals(const fc_planner *self, fc_proposal *proposals) {
    size_t count = 0;
    for (size_t i = 0; i < self->designs.count; i++) {
        const fc_proposal *proposal = &self->scans[i].best;
        if (fc_proposal_runs(proposal)) {
            size_t place = count++;
            for (; place > 0 && fc_proposal_beats(proposal, &proposals[place - 1], self->objective);
                 place--) {
                proposals[place] = proposals[place - 1];
            }
            proposals[place] = *proposal;
        }
    }
    return count;
}

static bool is_near(double value, double other, double share) {
    return fc_is_absent(value) || fc_is_absent(other) ? fc_is_absent(value) == fc_is_absent(other)
                                                      : fc_is_within(value, other, share);
}

static bool has_earlier_twin(const fc_proposal *proposals, size_t index) {
    const fc_proposal *proposal = &proposals[index];
    for (const fc_proposal *other = proposals; other < proposal; other++) {
        if (proposal->gpus == other->gpus &&
            is_near(proposal->cost_usd, other->cost_usd, twin_cost_share) &&
            is_near(proposal->facility_watts, other->facility_watts, twin_cost_share) &&
            is_near(proposal->fit.span_days, other->fit.span_days, twin_days_share)) {
            return true;
        }
    }
    return false;
}

/* Whether this is the best proposal with one of its candidate values. */
static bool brings_new_value(const fc_designs *designs, const fc_proposal *proposals,
                             size_t index) {
    fc_setting own[FC_PLAN_CHOICES];
    const size_t count = fc_design_settings(designs, proposals[index].design_index, own);
    unsigned seen = 0;
    for (size_t earlier = 0; earlier < index; earlier++) {
        fc_setting other[FC_PLAN_CHOICES];
        fc_design_settings(designs, proposals[earlier].design_index, other);
        for (size_t i = 0; i < count; i++) {
            seen |= (unsigned)(own[i].value.number == other[i].value.number) << i;
        }
    }
    return index == 0 || seen != (1U << count) - 1;
}

/* Keeps the best proposal with each candidate value, then the best of the rest, in their order. */
static size_t keep_different(const fc_designs *designs, fc_proposal *proposals, size_t count) {
    bool is_kept[FC_MAX_DESIGNS] = {false};
    size_t kept = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count && kept < FC_MAX_RANKED_PLANS; i++) {
            if (!is_kept[i] && !has_earlier_twin(proposals, i) &&
                (pass == 1 || brings_new_value(designs, proposals, i))) {
                is_kept[i] = true;
                kept++;
            }
        }
    }
    kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_kept[i]) {
            proposals[kept++] = proposals[i];
        }
    }
    return kept;
}

static fc_status scan_roughly(const void *planner, size_t index, fc_error *error) {
    const fc_planner *self = planner;
    fc_sizes sizes;
    FC_TRY(fc_sizes_load(self->input, &self->designs, index, &self->limits, &sizes, error));
    fc_scan_roughly(&sizes, &self->limits, (double)INFINITY, &self->scans[index]);
    return FC_OK;
}

typedef struct {
    const fc_planner *planner;
    size_t count;
    size_t designs[FC_MAX_DESIGNS];
} unfinished;

static fc_status finish_scan(const void *context, size_t index, fc_error *error) {
    const unfinished *self = context;
    const fc_planner *planner = self->planner;
    const size_t design = self->designs[index];
    fc_sizes sizes;
    FC_TRY(
        fc_sizes_load(planner->input, &planner->designs, design, &planner->limits, &sizes, error));
    fc_scan_finish(&sizes, &planner->scans[design]);
    return FC_OK;
}

/* The designs that are listed, and those that could still come first. */
static void find_unfinished(const fc_proposal *proposals, size_t kept, unfinished *left) {
    const fc_planner *planner = left->planner;
    left->count = 0;
    for (size_t design = 0; design < planner->designs.count; design++) {
        const fc_scan *scan = &planner->scans[design];
        if (scan->next_size == FC_NO_SIZE) {
            continue;
        }
        bool matters = !fc_proposal_beats(proposals, &scan->hope, planner->objective);
        for (size_t i = 0; i < kept; i++) {
            matters |= proposals[i].design_index == design;
        }
        if (matters) {
            left->designs[left->count++] = design;
        }
    }
}

fc_status fc_plan_rank(const fc_planner *self, fc_proposal *proposals, size_t *kept,
                       fc_error *error) {
    FC_TRY(fc_parallel_each(self->designs.count, scan_roughly, self, error));
    unfinished left = {.planner = self};
    do {
        FC_TRY(fc_parallel_each(left.count, finish_scan, &left, error));
        *kept = keep_different(&self->designs, proposals, sort_proposals(self, proposals));
        find_unfinished(proposals, *kept, &left);
    } while (left.count > 0);
    return FC_OK;
}
