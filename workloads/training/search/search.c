#include "workloads/training/search/search.h"

#include <math.h>

#include "workloads/training/search/bound.h"
#include "workloads/training/step/layout.h"
#include "workloads/training/step/overflow.h"

/* Layouts this close in memory are equally lean: the memory model cannot tell them apart. */
static const double memory_tie = 0.02;

/* Words the refusal of the plainest candidate, which has a pipeline if the settings need one. */
static fc_status refuse_all(const fc_job *job, const fc_layout_space *space, fc_error *error) {
    const fc_training_spec *training = job->training;
    fc_layout layout = space->lean;
    if (training->layout.pp == FC_AUTO &&
        (layout.vpp > 1 || training->schedule == FC_SCHEDULE_DUALPIPE)) {
        layout.pp = 2;
    }
    fc_split split;
    fc_split_prepare(job, &layout, &split, error);
    if (space->tp.count > 1 || space->pp.count > 1) {
        fc_error_prefix(error, "no layout can run; for example, with tp %lld and pp %lld",
                        (long long)layout.tp, (long long)layout.pp);
    }
    return FC_BAD_INPUT;
}

static fc_status refuse_slower(fc_search_options options, fc_error *error) {
    return FC_NO_ANSWER(error, "no layout that fits has a step shorter than %g s", options.beat_s);
}

/* Leaves the fastest layout that fits in `best`, or failing that the leanest. */
static fc_status choose(const fc_job *job, fc_search_options options, fc_step *best,
                        fc_error *error) {
    fc_layout_space space;
    fc_layout_space_of(job, options, &space);
    if (fc_search_fastest(job, &space, options.beat_s > 0 ? options.beat_s : (double)INFINITY,
                          best)) {
        return FC_OK;
    }
    if (options.beat_s > 0) {
        return refuse_slower(options, error);
    }
    if (!fc_search_leanest(job, &space, best)) {
        return refuse_all(job, &space, error);
    }
    if (options.allow_overflow && !fc_memory_fits(&best->memory)) {
        fc_job roomier = *job;
        roomier.usable_bytes = best->memory.total_bytes * (1 + memory_tie);
        fc_search_fastest(&roomier, &space, (double)INFINITY, best);
    }
    const fc_layout leanest = best->layout;
    fc_job batched = *job;
    batched.global_batch = fc_step_batch(best);
    return fc_step_evaluate(&batched, &leanest, best, error);
}

fc_status fc_layout_search(const fc_job *job, fc_search_options options, fc_step *best,
                           fc_error *error) {
    fc_layout given = job->training->layout;
    if (given.ep == FC_AUTO && job->model.shape.experts == 0) {
        given.ep = 1;
    }
    if (given.vpp == FC_AUTO && given.pp == 1) {
        given.vpp = 1;
    }
    const bool is_complete = !options.choose_zero && options.least_batch == 0 &&
                             given.tp != FC_AUTO && given.pp != FC_AUTO && given.ep != FC_AUTO &&
                             given.vpp != FC_AUTO && given.micro_batch != FC_AUTO &&
                             given.recompute != FC_RECOMPUTE_AUTO;
    FC_TRY(is_complete ? fc_step_evaluate(job, &given, best, error)
                       : choose(job, options, best, error));
    if (!fc_memory_fits(&best->memory) && !options.allow_overflow) {
        return fc_refuse_overflow(job, best, error);
    }
    if (options.beat_s > 0 && best->time_s >= options.beat_s) {
        return refuse_slower(options, error);
    }
    return FC_OK;
}
