/* What a reader of the training forecast should know about its settings. */
#include "analysis/evidence/basis.h"
#include "studies/train/study.h"

/* Published runs stop near this batch; much larger ones are not known to converge as well. */
static const double largest_usual_batch_tokens = 70e6;

/* Published runs split sequences of this many tokens over context-parallel ranks. */
enum { LONG_SEQUENCE = 32768 };

static void note_idle_settings(const fc_scenario *scenario, const fc_step *step,
                               fc_document *document) {
    const fc_training_spec *training = &scenario->training;
    const fc_layout *layout = &step->layout;
    const struct {
        const void *member;
        bool is_idle;
        const char *reason;
    } rows[] = {
        {&training->batch_tokens, training->global_batch != FC_AUTO,
         "training.global_batch is set"},
        {&training->schedule, layout->pp == 1, "there is no pipeline"},
        {&training->context_exchange, layout->cp == 1, "training.cp is 1"},
        {&training->alltoall_offload, layout->ep == 1, "there is no expert all-to-all"},
        {&training->fp8_activations, training->precision != FC_PRECISION_FP8,
         "training.precision is not fp8"},
        {&training->gradient_collective, step->gradients.time_s == 0,
         "there is one copy of the model"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        if (rows[i].is_idle && fc_scenario_member_is_set(scenario, rows[i].member)) {
            FC_DOC_NOTE(document, "%s changes nothing here, since %s.",
                        fc_key_full_name(fc_scenario_key_of(scenario, rows[i].member)).text,
                        rows[i].reason);
        }
    }
}

void fc_train_describe_notes(const fc_case *input, const fc_train_result *result,
                             fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    note_idle_settings(scenario, &result->step, document);
    if (scenario->model.experts > 0 &&
        !fc_scenario_member_is_set(scenario, &scenario->kernels.forward.expert_load_spread)) {
        FC_DOC_NOTE(document, "Routing is taken as nearly balanced, as benchmarks force it to be. "
                              "Real routing was 8 to 20%% slower in the one source with both; set "
                              "training.expert_load_spread to yours.");
    }
    if (fc_forecast_exposure(input, FC_FORECAST_TRAINING).slow_widening > 1) {
        FC_DOC_NOTE(document,
                    "With this many experts on small scale-up domains, published recipes differ by "
                    "up to twice, and most are slower than the best layout here. The range allows "
                    "for that: plan on its slow end, or calibrate on your own stack.");
    }
    if (result->seq_len >= LONG_SEQUENCE && result->gpus > 1 &&
        !fc_scenario_member_is_set(scenario, &scenario->training.layout.cp)) {
        FC_DOC_NOTE(document, "Sequences this long often train faster split over GPUs, which auto "
                              "does not try. Compare with --sweep training.cp=1..16:x2.");
    }
    const double batch_tokens = (double)result->global_batch * (double)result->seq_len;
    if (scenario->training.global_batch == FC_AUTO && batch_tokens > largest_usual_batch_tokens) {
        FC_DOC_NOTE(document,
                    "To keep this many GPUs busy the batch grew to %s tokens, more than published "
                    "runs use. Set training.global_batch to what your recipe allows.",
                    fc_show(batch_tokens, FC_UNIT_LARGE_COUNT).text);
    }
}
