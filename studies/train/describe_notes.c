/* What a reader of the training forecast should know about its settings. */
#include "core/text.h"
#include "studies/train/study.h"
#include "workloads/training/step/savers.h"

static void note_idle_settings(const fc_scenario *scenario, const fc_step *step,
                               fc_document *document) {
    const fc_training_spec *training = &scenario->training;
    const fc_layout *layout = &step->layout;
    const struct {
        const void *member;
        bool is_idle;
        const char *reason;
    } rows[] = {
        {&training->batch_tokens, training->layout.global_batch != FC_AUTO,
         "training.global_batch is set"},
        {&training->site_split, step->site_split == FC_SITE_SPLIT_AUTO,
         "the layout lies in one site"},
        {&training->sync_steps, step->site_split == FC_SITE_SPLIT_AUTO,
         "the layout lies in one site"},
        {&training->schedule, layout->pp == 1, "there is no pipeline"},
        {&training->context_exchange, layout->cp == 1, "training.cp is 1"},
        {&training->alltoall_offload, layout->ep == 1, "there is no expert all-to-all"},
        {&training->fp8_activations, fc_precision_bytes(training->precision) >= FC_HALF_BYTES,
         "training.precision is neither fp8 nor fp4"},
        {&training->dispatcher, layout->ep == 1, "there is no expert all-to-all"},
        {&training->expert_imbalance, layout->ep == 1, "every GPU holds all the experts"},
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

static void note_savers(const fc_memory *memory, fc_document *document) {
    char list[256] = "";
    for (fc_saver saver = FC_SAVER_FUSED_LOSS; saver <= FC_SAVER_OFFLOAD; saver++) {
        if ((memory->savers & 1U << saver) != 0) {
            fc_text_append(list, sizeof list, "%s%s", list[0] != '\0' ? ", " : "",
                           fc_saver_label(saver));
        }
    }
    if (memory->savers != 0) {
        FC_DOC_NOTE(
            document,
            "This layout does not fit with the stack's defaults. The memory shown needs: %s. "
            "training.memory_savers=off refuses it instead.",
            list);
    }
}

static void note_sites(const fc_training_spec *training, const fc_step *step,
                       fc_document *document) {
    if (step->site_split == FC_SITE_SPLIT_AUTO) {
        return;
    }
    FC_DOC_NOTE(document, "%s cross between the sites (training.site_split=%s).",
                step->site_split == FC_SITE_SPLIT_DP ? "The replicas' updates"
                                                     : "The pipeline's activations",
                fc_site_split_names[step->site_split]);
    if (training->sync_steps > 1) {
        FC_DOC_NOTE(document,
                    "The sites average their weights only every %lld steps. Convergence is not "
                    "modelled: the same quality may need more tokens.",
                    (long long)training->sync_steps);
    }
}

static void note_stock(const fc_train_result *result, fc_document *document) {
    FC_DOC_NOTE(document,
                "This is a tuned recipe's speed. With the framework's stock settings "
                "(training.tuning=stock) this layout takes %s a step and %s in all.",
                fc_show(result->stock_step_s, FC_UNIT_SECONDS).text,
                fc_show(result->stock_days, FC_UNIT_DAYS).text);
}

/* docs/training.md gives the size of the gap. */
static void note_unconfirmed_layout(const fc_scenario *scenario, fc_document *document) {
    const fc_kernel_spec *kernels = &scenario->kernels;
    if (scenario->model.top_k >= kernels->dropless_top_k && !kernels->graphs_capture_exchange &&
        scenario->training.layout.ep == FC_AUTO) {
        FC_DOC_NOTE(document,
                    "On such nodes, most published recipes for fine-grained experts use a slower "
                    "layout than auto finds, and no run confirms the gain. Set the layout of a "
                    "recipe that you know to compare.");
    }
}

void fc_train_describe_notes(const fc_case *input, const fc_train_result *result,
                             fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    note_idle_settings(scenario, &result->step, document);
    note_sites(&scenario->training, &result->step, document);
    note_savers(&result->step.memory, document);
    if (!fc_is_absent(result->stock_step_s) && scenario->training.tuning == FC_TUNING_TUNED) {
        note_stock(result, document);
    }
    note_unconfirmed_layout(scenario, document);
    if (scenario->model.experts > 0 && scenario->training.expert_imbalance == 1 &&
        !fc_scenario_member_is_set(scenario, &scenario->kernels.forward.expert_load_spread)) {
        FC_DOC_NOTE(document, "Routing is taken as nearly balanced, as benchmarks force it to be. "
                              "Real routing was 8 to 20%% slower in the one source with both; set "
                              "training.expert_load_spread to yours.");
    }
}
