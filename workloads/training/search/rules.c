#include "workloads/training/search/rules.h"

#include <inttypes.h>

#include "core/counts.h"

fc_status fc_stack_check_context(const fc_training_spec *training, int64_t cp, fc_error *error) {
    const int64_t chunks = training->rules.context_chunks;
    if (cp > 1 && !fc_divides(chunks * cp, training->seq_len)) {
        return FC_REFUSE(error,
                         "training.cp is %" PRId64 ", and the stack cuts a sequence into %" PRId64
                         " x cp equal pieces (training.context_chunks); training.seq_len, %" PRId64
                         ", must be a multiple of %" PRId64,
                         cp, chunks, training->seq_len, chunks * cp);
    }
    return FC_OK;
}

static bool breaks(const fc_training_spec *training, const fc_step *step, fc_interleaving rule) {
    return step->layout.vpp > 1 && training->rules.interleaving == rule &&
           !fc_interleaves(rule, step->layout.pp, step->micro_batches);
}

fc_status fc_stack_check(const fc_training_spec *training, const fc_step *step, fc_error *error) {
    FC_TRY(fc_stack_check_context(training, step->layout.cp, error));
    if (breaks(training, step, FC_INTERLEAVING_ROUNDS)) {
        return FC_REFUSE(error,
                         "with training.vpp above 1 the stack runs floor(micro-batches / pp) equal "
                         "rounds (training.interleaving), and %" PRId64 " does not divide %" PRId64
                         " micro-batches; change training.global_batch or training.micro_batch",
                         step->micro_batches / step->layout.pp, step->micro_batches);
    }
    return FC_OK;
}

bool fc_stages_are_even(const fc_job *job, int64_t pp, int64_t vpp) {
    return fc_divides(pp * vpp, job->model.shape.layers);
}

bool fc_stack_demand(const fc_job *job, const fc_step *step, fc_unusual kind, fc_error *words) {
    const fc_training_spec *training = job->training;
    const fc_layout *layout = &step->layout;
    switch (kind) {
    case FC_UNUSUAL_GROUPS:
        fc_error_set(words,
                     "By default the stack refuses to interleave %" PRId64
                     " micro-batches on %" PRId64
                     " stages, which do not divide them. It runs them if told to send groups of "
                     "%" PRId64 ", and the memory is counted for that",
                     step->micro_batches, layout->pp,
                     fc_interleaved_group(FC_INTERLEAVING_GROUPS, layout->pp, step->micro_batches));
        return breaks(training, step, FC_INTERLEAVING_GROUPS);
    case FC_UNUSUAL_INTERLEAVING:
        fc_error_set(words, "The stack has no virtual stages. They are priced as if it had");
        return breaks(training, step, FC_INTERLEAVING_NONE);
    case FC_UNUSUAL_ZERO:
        fc_error_set(words,
                     "As it comes, the stack runs at most ZeRO %" PRId64 "%s. ZeRO %" PRId64
                     " is priced as FSDP runs it",
                     fc_most_zero(&training->rules, layout->pp),
                     layout->pp > 1 ? " with a pipeline" : "", layout->zero);
        return layout->zero > fc_most_zero(&training->rules, layout->pp);
    case FC_UNUSUAL_SCHEDULE:
        fc_error_set(words,
                     "The stack does not come with the %s schedule. It is priced as published",
                     fc_schedule_names[step->schedule]);
        return layout->pp > 1 && !training->rules.defers_weight_gradients &&
               (step->schedule == FC_SCHEDULE_ZERO_BUBBLE ||
                step->schedule == FC_SCHEDULE_DUALPIPE);
    case FC_UNUSUAL_STAGES:
        fc_error_set(
            words,
            "%" PRId64 " layers do not fill %" PRId64 " %sstages evenly, so the stack must "
            "be told which layers each holds",
            job->model.shape.layers, layout->pp * layout->vpp, layout->vpp > 1 ? "virtual " : "");
        return !fc_stages_are_even(job, layout->pp, layout->vpp);
    }
    return false;
}
