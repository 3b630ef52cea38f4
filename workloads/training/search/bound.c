/* The outer part of the search: tp, cp, ep and etp. */
#include "workloads/training/search/bound.h"

#include "core/counts.h"
#include "workloads/training/search/descent.h"

/* The walk starts near these, which are seldom far from the best, to have a step to beat early. */
enum { LIKELY_DENSE_TP = 4, LIKELY_MOST_TP = 8, LIKELY_EP = 16 };

enum { GUESSES = 8 };
static const double first_margin = 0.125;

/* The last search's time is a guess for up to this many times more or fewer GPUs. The margins are
 * for a larger fabric's failures, and for a layout that no longer fits. */
static const double farthest_guess = 1.25;
static const double larger_margin = 1.002;
static const double smaller_margin = 1.02;

typedef enum {
    GROUPS_OPEN,
    GROUPS_REFUSED,
    GROUPS_LOSE /* even on all the GPUs with no bubble, as wider ones then do */
} groups_state;

static double work_gpu_s(const fc_walk *walk, const fc_layer_costs *largest) {
    const fc_layout *layout = &walk->layers.split.layout;
    return fc_stage_s(&walk->job->whole, largest) * (double)(layout->tp * layout->cp) /
           (double)walk->layers.largest->micro_batch;
}

/* Moves the walk to this layout's groups, and gives their costs in its micro-batch, the largest. */
static groups_state open_groups(fc_walk *walk, const fc_layout *layout,
                                const fc_layer_costs **largest) {
    const fc_job *job = walk->job;
    const fc_recompute recompute = walk->space->least_recompute;
    const int64_t width = layout->tp * layout->cp;
    if (width > job->allocation.gpus || layout->ep * layout->etp > job->allocation.gpus ||
        fc_check_groups(job, layout, NULL) != FC_OK) {
        return GROUPS_REFUSED;
    }
    walk->group_memo = fc_memo_of_groups(walk->memo, layout);
    fc_layer_cache_open(job, layout, walk->group_memo != NULL ? &walk->group_memo->layers : NULL,
                        &walk->layers);
    *largest = fc_layers_costs(&walk->layers, walk->layers.largest, recompute,
                               fc_may_pair(walk, recompute));
    if (*largest == NULL) {
        return GROUPS_REFUSED;
    }
    walk->complexity = (layout->tp > 1 ? FC_HAS_TP : 0) | (layout->cp > 1 ? FC_HAS_CP : 0) |
                       (layout->etp > 1 ? FC_HAS_ETP : 0);
    if (work_gpu_s(walk, *largest) >=
        fc_ledger_ceiling_s(walk->ledger, walk->complexity) * walk->paces.peak_pipeline_gpus) {
        return GROUPS_LOSE;
    }
    walk->packing = fc_packing_of(walk->request, layout);
    walk->split.layout = *layout;
    return GROUPS_OPEN;
}

/* Bit i is set if the i-th value is a multiple of the one at `index`. */
static uint64_t multiples_of(const fc_ways *ways, size_t index) {
    uint64_t multiples = 0;
    for (size_t i = index; i < ways->count; i++) {
        multiples |= (uint64_t)fc_divides(ways->values[index], ways->values[i]) << i;
    }
    return multiples;
}

/* Returns false if these groups lose at the least cp. A `hasty` try goes on to the others only once
 * there is a step to beat. */
static bool try_context_ranks(fc_walk *walk, fc_layout layout, bool is_hasty) {
    const fc_ways *ways = &walk->space->cp;
    const fc_layer_costs *largest = NULL;
    layout.cp = ways->values[0];
    const groups_state state = open_groups(walk, &layout, &largest);
    if (state != GROUPS_OPEN) {
        return state != GROUPS_LOSE;
    }
    fc_lanes lanes;
    fc_lanes_open(walk, largest, &lanes);
    fc_lanes_walk(walk, largest, &lanes);
    uint64_t lost = 0;
    for (size_t i = 1; i < ways->count && (!is_hasty || walk->ledger->count > 0); i++) {
        if ((lost >> i & 1) != 0) {
            continue;
        }
        if (fc_lanes_are_empty(&lanes)) {
            break;
        }
        layout.cp = ways->values[i];
        if (open_groups(walk, &layout, &largest) != GROUPS_OPEN ||
            !fc_lanes_walk(walk, largest, &lanes)) {
            lost |= multiples_of(ways, i);
        }
    }
    return true;
}

/* The index of the last value up to `most`, or of the first. */
static size_t nearest_below(const fc_ways *ways, int64_t most) {
    size_t index = 0;
    while (index + 1 < ways->count && ways->values[index + 1] <= most) {
        index++;
    }
    return index;
}

/* The indices from `first` down to 0, and then those above it. */
static size_t outwards(size_t first, size_t turn) {
    return turn <= first ? first - turn : turn;
}

/* `done` has a bit for each tp to pass over at the least etp. */
static void try_expert_ranks(fc_walk *walk, fc_layout layout, uint64_t done) {
    const fc_layout_space *space = walk->space;
    uint64_t lost[FC_MOST_WAYS]; /* for each etp, a bit for each tp */
    memset(lost, 0, space->etp.count * sizeof *lost);
    lost[0] = done;
    for (size_t etp = 0; etp < space->etp.count; etp++) {
        layout.etp = space->etp.values[etp];
        for (size_t tp = 0; tp < space->tp.count; tp++) {
            layout.tp = space->tp.values[tp];
            if ((lost[etp] >> tp & 1) != 0 || try_context_ranks(walk, layout, false)) {
                continue;
            }
            const uint64_t wider_tp = multiples_of(&space->tp, tp);
            for (uint64_t wider = multiples_of(&space->etp, etp); wider != 0; wider &= wider - 1) {
                lost[__builtin_ctzll(wider)] |= wider_tp;
            }
        }
    }
}

/* With no step to beat, nothing would be dropped. So likely groups are tried first, against their
 * own work and a margin that is doubled until some step meets it. Returns whether all that tie with
 * that step were within the margin too, which finishes these groups. */
static bool find_step_to_beat(fc_walk *walk, fc_layout layout, bool is_hasty) {
    fc_ledger *ledger = walk->ledger;
    const double limit_s = ledger->limit_s;
    const fc_layer_costs *largest = NULL;
    if (open_groups(walk, &layout, &largest) != GROUPS_OPEN) {
        return false;
    }
    const double work_s = work_gpu_s(walk, largest) * walk->per_gpu;
    double guess_s = 0;
    for (int guess = 0; guess < GUESSES && ledger->count == 0 && guess_s < limit_s; guess++) {
        guess_s = fc_min(work_s * (1 + first_margin * (double)(1 << guess)), limit_s);
        ledger->limit_s = guess_s;
        try_context_ranks(walk, layout, is_hasty);
    }
    ledger->limit_s = limit_s;
    if (ledger->count == 0) {
        return false;
    }
    const double fastest_s = ledger->contenders[ledger->count - 1].sequence_s;
    ledger->limit_s = fc_min(limit_s, fastest_s * (1 + ledger->tie));
    return ledger->limit_s <= guess_s;
}

/* `done` has a bit for each tp that is finished at the first ep. */
static void try_all_groups(fc_walk *walk, fc_layout layout, size_t first_ep, uint64_t done) {
    for (size_t turn = 0; turn < walk->space->ep.count; turn++) {
        layout.ep = walk->space->ep.values[outwards(first_ep, turn)];
        try_expert_ranks(walk, layout, turn == 0 ? done : 0);
    }
}

static void walk_from_likely_groups(fc_walk *walk, fc_layout layout) {
    const fc_layout_space *space = walk->space;
    const size_t first_ep =
        nearest_below(&space->ep, fc_max_count(walk->job->system->scale_up_domain, LIKELY_EP));
    layout.ep = space->ep.values[first_ep];
    size_t first_tp = layout.ep > 1 ? 0 : nearest_below(&space->tp, LIKELY_DENSE_TP);
    layout.tp = space->tp.values[first_tp];
    bool is_done = find_step_to_beat(walk, layout, true);
    if (walk->ledger->count == 0) {
        first_tp = nearest_below(&space->tp, LIKELY_MOST_TP);
        layout.tp = space->tp.values[first_tp];
        is_done = find_step_to_beat(walk, layout, false);
    }
    try_all_groups(walk, layout, first_ep, is_done ? UINT64_C(1) << first_tp : 0);
}

/* Guesses that the last search's time can be met again, or on fewer GPUs a time longer in
 * proportion. Returns false, with the ledger as it was, if that left out any layout that ties. */
static bool walk_from_last_answer(fc_walk *walk, fc_layout layout) {
    const fc_layout_space *space = walk->space;
    const fc_search_memo *memo = walk->memo;
    fc_ledger *ledger = walk->ledger;
    const double limit_s = ledger->limit_s;
    const double shrinking = (double)memo->last_gpus / (double)walk->job->allocation.gpus;
    const double guess_s = memo->last_fastest_s * (1 + ledger->tie) *
                           (shrinking > 1 ? shrinking * smaller_margin : larger_margin);
    const size_t first_ep = nearest_below(&space->ep, memo->last_fastest.ep);
    const size_t first_tp = nearest_below(&space->tp, memo->last_fastest.tp);
    if (guess_s >= limit_s || shrinking < 1 / farthest_guess || shrinking > farthest_guess) {
        return false;
    }
    layout.ep = space->ep.values[first_ep];
    layout.tp = space->tp.values[first_tp];
    ledger->limit_s = guess_s;
    try_context_ranks(walk, layout, false);
    try_all_groups(walk, layout, first_ep, UINT64_C(1) << first_tp);
    if (ledger->limit_s < guess_s) {
        return true;
    }
    ledger->limit_s = limit_s;
    ledger->count = 0;
    return false;
}

void fc_search_fastest(const fc_layout_space *space, fc_ledger *ledger) {
    const fc_search_request *request = space->request;
    fc_walk walk; /* too large to clear: its caches are marked as they come into use */
    walk.request = request;
    walk.job = request->job;
    fc_job undisturbed;
    if (request->job->allocation.has_neighbours) {
        undisturbed = *request->job;
        undisturbed.allocation.neighbour_duty = 0;
        walk.job = &undisturbed;
    }
    walk.space = space;
    walk.ledger = ledger;
    walk.per_batch = 1 / (double)request->batches.most;
    fc_paces_open(request, &walk.paces);
    walk.per_gpu = 1 / walk.paces.peak_pipeline_gpus;
    walk.memo = fc_memo_recall(request);
    fc_layout layout = fc_plainest_layout(&request->given);
    layout.micro_batch = space->micro_batches[space->micro_batch_count - 1];
    fc_search_memo *memo = walk.memo;
    if (memo == NULL || memo->last_gpus == 0 || !walk_from_last_answer(&walk, layout)) {
        walk_from_likely_groups(&walk, layout);
    }
    if (memo != NULL && ledger->count > 0) {
        memo->last_gpus = walk.job->allocation.gpus;
        memo->last_fastest = ledger->contenders[ledger->count - 1].layout;
        memo->last_fastest_s = ledger->contenders[ledger->count - 1].sequence_s;
    }
}
