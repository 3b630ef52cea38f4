#include "workloads/training/search/search.h"

#include <ctype.h>
#include <math.h>

#include "core/counts.h"
#include "workloads/training/run.h"
#include "workloads/training/search/batches.h"
#include "workloads/training/search/bound.h"
#include "workloads/training/search/lean.h"
#include "workloads/training/search/rules.h"
#include "workloads/training/search/simplify.h"
#include "workloads/training/step/overflow.h"

/* Layouts this close in memory are equally lean: the memory model cannot tell them apart. */
static const double memory_tie = 0.02;

/* The window is one doubling wide, so that it holds a multiple of every smaller number. */
fc_batch_window fc_batch_window_of(const fc_training_spec *training, int64_t least, int64_t most) {
    if (training->layout.global_batch != FC_AUTO) {
        return (fc_batch_window){training->layout.global_batch, training->layout.global_batch};
    }
    const double usual =
        fc_clamp(M_SQRT2 * fc_batch_tokens(training) / (double)training->seq_len, 1, FC_MOST_BATCH);
    const int64_t top = most != FC_AUTO ? most : fc_max_count((int64_t)usual, least);
    return (fc_batch_window){least != FC_AUTO ? least : (top + 1) / 2, top};
}

/* Given tp and pp describe a run on all the GPUs, so they must divide them. */
static bool must_fill(const fc_search_request *request) {
    const fc_layout *given = &request->given;
    return given->tp != FC_AUTO && given->pp != FC_AUTO && given->dp == FC_AUTO &&
           !request->size_is_free;
}

/* Words the refusal of the plainest candidate, which has a pipeline if the settings need one. */
static fc_status refuse_all(const fc_search_request *request, fc_error *error) {
    const fc_job *job = request->job;
    const fc_layout *given = &request->given;
    fc_layout layout = fc_plainest_layout(given);
    if (given->pp == FC_AUTO &&
        (layout.vpp > 1 || job->training->schedule == FC_SCHEDULE_DUALPIPE)) {
        layout.pp = 2;
    }
    const int64_t dp = given->dp != FC_AUTO
                           ? given->dp
                           : job->allocation.gpus / (layout.tp * layout.cp * layout.pp);
    if (given->global_batch == FC_AUTO) {
        const int64_t least =
            fc_least_micro_batches(job->training->schedule, layout.pp, layout.vpp);
        layout.global_batch =
            fc_min_count(fc_max_count(dp, 1) * layout.micro_batch * least, FC_MOST_BATCH);
    }
    layout.dp = must_fill(request) ? given->dp : dp;
    fc_split split;
    if (fc_split_prepare(job, &layout, &split, error) != FC_OK) {
        if (given->tp == FC_AUTO || given->pp == FC_AUTO) {
            fc_error_prefix(error, "no layout can run; for example, with tp %lld and pp %lld",
                            (long long)layout.tp, (long long)layout.pp);
        }
        return FC_BAD_INPUT;
    }
    return FC_REFUSE(
        error,
        "no layout with these settings has a batch of %lld to %lld sequences%s; change "
        "%s, or leave more of the layout on auto",
        (long long)request->batches.least, (long long)request->batches.most,
        layout.vpp > 1 ? " whose micro-batches the stack interleaves by default "
                         "(training.interleaving)"
                       : "",
        given->global_batch != FC_AUTO ? "training.global_batch"
                                       : "training.batch_tokens or goal.max_batch");
}

static fc_status refuse_slower(const fc_search_request *request, fc_error *error) {
    return FC_NO_ANSWER(error, "no layout that fits takes under %g days", request->most_days);
}

/* Returns false if no layout fits and is fast enough. */
static bool choose(const fc_layout_space *space, fc_layout_choice *choice) {
    const fc_search_request *request = space->request;
    const fc_training_spec *training = request->job->training;
    const double most_s =
        request->most_days > 0 ? request->most_days / fc_run_days(training, 1) : (double)INFINITY;
    fc_ledger ledger;
    fc_ledger_open(&ledger, training->layout_tie, most_s);
    fc_search_fastest(space, &ledger);
    return ledger.count > 0 && ledger.contenders[ledger.count - 1].sequence_s < most_s &&
           fc_choose_simplest(request, &ledger, choice) == FC_OK;
}

/* Leaves the best layout that fits in `choice`, or failing that the leanest. */
static fc_status search(const fc_search_request *request, fc_layout_choice *choice,
                        fc_error *error) {
    fc_layout_space space;
    fc_layout_space_of(request, &space);
    if (choose(&space, choice)) {
        return FC_OK;
    }
    if (request->most_days > 0) {
        return refuse_slower(request, error);
    }
    fc_layout leanest;
    if (!fc_search_leanest(&space, &leanest)) {
        return refuse_all(request, error);
    }
    FC_TRY(fc_layout_evaluate(request, &leanest, choice, error));
    const fc_memory *memory = &choice->step.memory;
    if (request->really_ran || fc_memory_fits(memory)) { /* by savers: many others are as lean */
        fc_job roomier = *request->job;
        roomier.usable_bytes = (memory->total_bytes + memory->saved_bytes) * (1 + memory_tie);
        fc_search_request again = *request;
        again.job = &roomier;
        again.memo = NULL;
        space.request = &again;
        fc_layout_choice faster;
        if (choose(&space, &faster)) {
            const fc_layout layout = faster.step.layout;
            if (fc_layout_evaluate(request, &layout, &faster, NULL) == FC_OK &&
                (request->really_ran || fc_memory_fits(&faster.step.memory))) {
                *choice = faster;
            }
        }
    }
    return FC_OK;
}

static bool is_complete(const fc_layout *given) {
    return given->tp != FC_AUTO && given->cp != FC_AUTO && given->pp != FC_AUTO &&
           given->ep != FC_AUTO && given->etp != FC_AUTO && given->vpp != FC_AUTO &&
           given->micro_batch != FC_AUTO && given->zero != FC_UNSET &&
           given->recompute != FC_RECOMPUTE_AUTO;
}

/* The share of a step that the largest batch could save, by spreading what is paid once a step. */
static double batch_gain(const fc_search_request *request, const fc_step *step) {
    double once_s = step->time_s;
    for (size_t part = 0; part <= FC_PART_EXPERT; part++) {
        once_s -= step->part_s[part];
    }
    return once_s / step->time_s *
           (1 - (double)step->layout.global_batch / (double)request->batches.most);
}

/* A complete layout with a free batch. Fewer copies gain only by a larger batch, so the most copies
 * at their usual batch, or else at their largest, will do unless that could be worth over a tie. */
static bool settles_on_most_copies(const fc_search_request *request, fc_layout_choice *choice) {
    fc_layout layout = request->given;
    if (fc_check_groups(request->job, &layout, NULL) != FC_OK) {
        return false;
    }
    const fc_packing packing = fc_packing_of(request, &layout);
    fc_batch_walk batches;
    if (!fc_batch_walk_start(request, &packing, &layout, &batches)) {
        return false;
    }
    layout.dp = batches.dp;
    const int64_t largest = layout.global_batch =
        batches.dp * batches.micro_batches * layout.micro_batch;
    const double tie = request->job->training->layout_tie;
    layout.global_batch = fc_usual_batch(request, &layout);
    if (fc_layout_evaluate(request, &layout, choice, NULL) != FC_OK ||
        !fc_memory_fits(&choice->step.memory)) {
        return false;
    }
    const double usual_days = choice->days;
    double fastest_days = usual_days * (1 - batch_gain(request, &choice->step));
    if (usual_days > fastest_days * (1 + tie) && layout.global_batch < largest) {
        fc_layout_choice larger;
        layout.global_batch = largest;
        if (fc_layout_evaluate(request, &layout, &larger, NULL) != FC_OK ||
            !fc_memory_fits(&larger.step.memory)) {
            return false;
        }
        fastest_days = larger.days * (1 - batch_gain(request, &larger.step));
        *choice = usual_days > fastest_days * (1 + tie) ? larger : *choice;
    }
    choice->fastest_days = fastest_days;
    return choice->days <= fastest_days * (1 + tie);
}

static fc_status check_given(const fc_search_request *request, fc_error *error) {
    const fc_layout *given = &request->given;
    if (!request->really_ran && given->cp > 1 &&
        fc_divides(given->cp, request->job->training->seq_len)) {
        FC_TRY(fc_stack_check_context(request->job->training, given->cp, error));
    }
    const int64_t gpus = request->job->allocation.gpus;
    const fc_layout plainest = fc_plainest_layout(given);
    const int64_t copy_gpus = plainest.tp * plainest.cp * plainest.pp;
    return copy_gpus > gpus || plainest.ep * plainest.etp > gpus ||
                   (must_fill(request) && !fc_divides(copy_gpus, gpus))
               ? refuse_all(request, error)
               : FC_OK;
}

/* Where the stack's rule is what swells the activations, the rule comes first. */
static fc_status refuse_overflow(const fc_search_request *request, const fc_step *step,
                                 fc_error *error) {
    const fc_status status = fc_refuse_overflow(request->job, &request->given, step, error);
    fc_error rule;
    if (error != NULL && fc_stack_demand(request->job, step, FC_UNUSUAL_GROUPS, &rule)) {
        fc_error_prefix(error, "%c%s (training.interleaving)",
                        tolower((unsigned char)rule.message[0]), rule.message + 1);
    }
    return status;
}

fc_status fc_layout_search(const fc_search_request *request, fc_layout_choice *choice,
                           fc_error *error) {
    const fc_layout *given = &request->given;
    FC_TRY(check_given(request, error));
    if (is_complete(given) && given->global_batch != FC_AUTO && fc_dp_is_fixed(request)) {
        FC_TRY(fc_layout_evaluate(request, given, choice, error));
    } else if (!is_complete(given) || !settles_on_most_copies(request, choice)) {
        FC_TRY(search(request, choice, error));
    }
    if (!request->really_ran) {
        FC_TRY(fc_stack_check(request->job->training, &choice->step, error));
        if (!fc_memory_fits(&choice->step.memory)) {
            return refuse_overflow(request, &choice->step, error);
        }
    }
    return request->most_days > 0 && choice->fastest_days >= request->most_days
               ? refuse_slower(request, error)
               : FC_OK;
}
