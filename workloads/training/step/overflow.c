#include "workloads/training/step/overflow.h"

#include "core/text.h"
#include "core/unit.h"
#include "workloads/training/step/footprint.h"

/* A direction is named only if it shrinks a kind of memory that is this share of the total. */
static const double worthwhile_share = 0.1;

enum { MOST_ADVISED_CP = 64, ADVICE_BYTES = FC_MESSAGE_BYTES / 2 };

/* Each changes one setting by a step towards less memory, and returns false if it cannot. */
static bool recompute_more(fc_training_spec *training) {
    return training->layout.recompute++ < FC_RECOMPUTE_FULL;
}

static bool halve_micro_batch(fc_training_spec *training) {
    training->layout.micro_batch /= 2;
    return training->layout.micro_batch > 0;
}

static bool narrow_gradients(fc_training_spec *training) {
    const bool is_wide = fc_gradient_bytes(training) > FC_HALF_BYTES;
    training->gradient_bytes = FC_HALF_BYTES;
    return is_wide;
}

static bool shard_more(fc_training_spec *training) {
    return training->layout.zero++ < fc_most_zero(&training->rules, training->layout.pp);
}

static bool double_context_ranks(fc_training_spec *training) {
    training->layout.cp *= 2;
    training->layout.dp /= 2;
    return training->layout.dp > 0 && training->layout.cp <= MOST_ADVISED_CP &&
           training->seq_len % (training->layout.cp * training->rules.context_chunks) == 0;
}

static const struct {
    const char *key;
    fc_field field;
    const char *const *choices;
    bool (*step)(fc_training_spec *training);
} cures[] = {
    {"recompute", FC_FIELD(fc_training_spec, layout.recompute), fc_recompute_names, recompute_more},
    {"micro_batch", FC_FIELD(fc_training_spec, layout.micro_batch), NULL, halve_micro_batch},
    {"gradient_bytes", FC_FIELD(fc_training_spec, gradient_bytes), NULL, narrow_gradients},
    {"zero", FC_FIELD(fc_training_spec, layout.zero), NULL, shard_more},
    {"cp", FC_FIELD(fc_training_spec, layout.cp), NULL, double_context_ranks},
};

static bool fits(const fc_job *job) {
    const fc_layout *layout = &job->training->layout;
    fc_split split;
    if (fc_split_prepare(job, layout, &split, NULL) != FC_OK) {
        return false;
    }
    fc_slice slice;
    fc_slice_prepare(job, layout, &slice);
    const fc_footprint footprint = fc_footprint_of(job, &slice, layout->recompute);
    fc_memory memory;
    fc_memory_evaluate(job, &split, &footprint, &memory);
    return fc_memory_fits(&memory);
}

/* The smallest change of each single setting that makes the layout fit. */
static void list_cures(const fc_job *job, const fc_layout *layout, char *advice) {
    fc_training_spec training;
    fc_job changed = *job;
    changed.training = &training;
    for (size_t i = 0; i < FC_COUNT_OF(cures); i++) {
        training = *job->training;
        training.layout = *layout;
        bool is_cured = false;
        while (!is_cured && cures[i].step(&training)) {
            is_cured = fits(&changed);
        }
        if (is_cured) {
            const double value = fc_field_number(cures[i].field, &training);
            fc_text_append(advice, ADVICE_BYTES, "%s training.%s=%s",
                           *advice == '\0' ? "it fits with" : " or", cures[i].key,
                           cures[i].choices != NULL ? cures[i].choices[(size_t)value]
                                                    : fc_show(value, FC_UNIT_NONE).text);
        }
    }
}

static double state_bytes_of(const fc_memory *memory) {
    return memory->weights_bytes + memory->gradients_bytes + memory->optimizer_bytes;
}

/* Changes that shrink what is large. Beside a cure, the settings already tried are left out. */
static void list_directions(const fc_job *job, const fc_layout *given, const fc_step *step,
                            char *advice) {
    const fc_training_spec *training = job->training;
    const fc_layout *layout = &step->layout;
    const double worthwhile_bytes = worthwhile_share * step->memory.total_bytes;
    const double state_bytes = state_bytes_of(&step->memory);
    const double passing_bytes = step->memory.total_bytes - state_bytes;
    const bool activations = passing_bytes > worthwhile_bytes;
    const bool state = state_bytes > worthwhile_bytes;
    const bool can_shard = state && step->dp * layout->cp > 1 && !job->system->alternates;
    const bool is_cured = *advice != '\0';
    const struct {
        bool applies;
        const char *words;
    } directions[] = {
        {!is_cured && activations && layout->recompute != FC_RECOMPUTE_FULL,
         "training.recompute=full"},
        {!is_cured && activations && layout->micro_batch > 1, "a smaller training.micro_batch"},
        {activations && !training->flash_attention, "training.flash_attention=on"},
        {activations && step->schedule == FC_SCHEDULE_GPIPE, "training.schedule=1f1b"},
        {!is_cured && can_shard && layout->zero < fc_most_zero(&training->rules, layout->pp),
         "a higher training.zero"},
        {can_shard && training->shard_group != FC_AUTO, "a larger training.shard_group"},
        {!is_cured && state && fc_gradient_bytes(training) > FC_HALF_BYTES,
         "training.gradient_bytes=2"},
        {given->tp != FC_AUTO && step->dp > 1, "a larger training.tp"},
        {state && given->pp != FC_AUTO && step->dp > 1 && !job->system->alternates,
         "a larger training.pp"},
        {state && given->ep != FC_AUTO && layout->ep < job->model.shape.experts,
         "a larger training.ep"},
        {!is_cured && given->cp != FC_AUTO && activations && passing_bytes > state_bytes,
         "a larger training.cp"},
        {state, "more GPUs"},
    };
    fc_text_append(advice, ADVICE_BYTES, is_cured ? "; otherwise try " : "try ");
    for (size_t i = 0; i < FC_COUNT_OF(directions); i++) {
        if (directions[i].applies) {
            fc_text_append(advice, ADVICE_BYTES, "%s, ", directions[i].words);
        }
    }
    fc_text_append(advice, ADVICE_BYTES, "or a GPU with more memory");
}

/* Some published runs were this far over the limit by the count here. */
static const double near_miss_ratio = 1.1;

fc_status fc_refuse_overflow(const fc_job *job, const fc_layout *given, const fc_step *step,
                             fc_error *error) {
    if (error == NULL) {
        return FC_BAD_INPUT;
    }
    const fc_memory *memory = &step->memory;
    char advice[ADVICE_BYTES] = "";
    list_cures(job, &step->layout, advice);
    list_directions(job, given, step, advice);
    if (memory->total_bytes < near_miss_ratio * memory->usable_bytes) {
        fc_text_append(advice, sizeof advice, "; if you know that it runs, raise cluster.memory");
    }
    return FC_REFUSE(error,
                     "the model does not fit in memory by %s: with tp %lld and pp %lld each GPU "
                     "needs %s (%s of it for weights, gradients and optimiser) and can use %s; %s",
                     fc_show(memory->total_bytes - memory->usable_bytes, FC_UNIT_MEMORY_BYTES).text,
                     (long long)step->layout.tp, (long long)step->layout.pp,
                     fc_show(memory->total_bytes, FC_UNIT_MEMORY_BYTES).text,
                     fc_show(state_bytes_of(memory), FC_UNIT_MEMORY_BYTES).text,
                     fc_show(memory->usable_bytes, FC_UNIT_MEMORY_BYTES).text, advice);
}
