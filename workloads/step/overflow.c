#include "workloads/step/overflow.h"

#include "core/text.h"
#include "core/unit.h"

/* A remedy is named only if it shrinks a kind of memory that is this share of the total. */
static const double worthwhile_share = 0.1;

typedef struct {
    bool applies;
    const char *advice;
} remedy;

fc_status fc_refuse_overflow(const fc_job *job, const fc_step *step, fc_error *error) {
    if (error == NULL) {
        return FC_BAD_INPUT;
    }
    const fc_memory *memory = &step->memory;
    const fc_layout *given = &job->training->layout;
    const fc_layout *layout = &step->layout;
    const double worthwhile_bytes = worthwhile_share * memory->total_bytes;
    const double passing_bytes = memory->activations_bytes + memory->workspace_bytes;
    const double state_bytes = memory->total_bytes - passing_bytes;
    const bool activations = passing_bytes > worthwhile_bytes;
    const bool state = state_bytes > worthwhile_bytes;
    const remedy remedies[] = {
        {activations && layout->recompute != FC_RECOMPUTE_FULL, "training.recompute=full"},
        {activations && layout->micro_batch > 1, "a smaller training.micro_batch"},
        {activations && !job->training->flash_attention, "training.flash_attention=on"},
        {activations && step->schedule == FC_SCHEDULE_GPIPE, "training.schedule=1f1b"},
        {state && layout->zero < 3 && step->dp * layout->cp > 1 && !job->system->alternates,
         "a higher training.zero"},
        {state && job->training->gradient_bytes > FC_HALF_BYTES, "training.gradient_bytes=2"},
        {given->tp != FC_AUTO, "a larger training.tp"},
        {state && given->pp != FC_AUTO && !job->system->alternates, "a larger training.pp"},
        {state && given->ep != FC_AUTO && layout->ep < job->model.shape.experts,
         "a larger training.ep"},
        {activations && passing_bytes > state_bytes, "a larger training.cp"},
        {state, "more GPUs"},
    };
    char advice[FC_MESSAGE_BYTES / 2] = "";
    for (size_t i = 0; i < FC_COUNT_OF(remedies); i++) {
        if (remedies[i].applies) {
            fc_text_append(advice, sizeof advice, "%s, ", remedies[i].advice);
        }
    }
    return FC_REFUSE(error,
                     "the model does not fit in memory by %s: with tp %lld and pp %lld each GPU "
                     "needs %s (%s of it for weights, gradients and optimiser) and can use %s; "
                     "try %sor a GPU with more memory",
                     fc_show(memory->total_bytes - memory->usable_bytes, FC_UNIT_MEMORY_BYTES).text,
                     (long long)layout->tp, (long long)layout->pp,
                     fc_show(memory->total_bytes, FC_UNIT_MEMORY_BYTES).text,
                     fc_show(state_bytes, FC_UNIT_MEMORY_BYTES).text,
                     fc_show(memory->usable_bytes, FC_UNIT_MEMORY_BYTES).text, advice);
}
