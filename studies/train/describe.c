/* The training forecast for people. */
#include "analysis/price_notes.h"
#include "core/text.h"
#include "scenario/gpu_name.h"
#include "studies/train/failures.h"
#include "studies/train/study.h"

#define SHOW(value, unit) (fc_show((double)(value), (unit)).text)

static void say_headline(const fc_case *input, const fc_train_result *result,
                         fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    char rest[240] = "";
    if (fc_train_spilled_gpus(input, &result->step) > 0) {
        fc_text_append(
            rest, sizeof rest,
            ", but this layout needs %s bought: it leaves %s of each scale-up domain's "
            "%s idle, and so takes more racks or nodes than hold %s",
            SHOW(result->paid_gpus, FC_UNIT_COUNT), SHOW(result->step.idle_gpus, FC_UNIT_COUNT),
            SHOW(input->system.scale_up_domain, FC_UNIT_COUNT), input->allocation.size_key);
    } else if (result->used_gpus < result->gpus) {
        fc_text_append(rest, sizeof rest, ", of which it uses %s",
                       SHOW(result->used_gpus, FC_UNIT_COUNT));
    }
    FC_DOC_SAY(
        document, "%s trains on %s tokens in %s on %s x %s%s.", fc_model_title(&scenario->model),
        SHOW(scenario->training.tokens, FC_UNIT_LARGE_COUNT), SHOW(result->days, FC_UNIT_DAYS),
        SHOW(result->gpus, FC_UNIT_COUNT), fc_gpu_title(&scenario->hardware.gpu).text, rest);
    fc_train_say_batch_limit(input, result->larger_batch_days, document);
}

static void describe_answer(const fc_case *input, const fc_train_result *result,
                            fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    fc_doc_fact(document, "Time to train",
                fc_doc_format(document, "%s; %s without failures", SHOW(result->days, FC_UNIT_DAYS),
                              SHOW(result->failure_free_days, FC_UNIT_DAYS)));
    fc_doc_fact(document, "Step",
                fc_doc_format(document, "%s for %s sequences of %s tokens",
                              SHOW(result->step.time_s, FC_UNIT_SECONDS),
                              SHOW(result->global_batch, FC_UNIT_COUNT),
                              SHOW(result->seq_len, FC_UNIT_COUNT)));
    if (input->with_ranges) {
        fc_doc_fact(document, "80% range",
                    fc_doc_format(document, "%s to %s; a step of %s to %s",
                                  SHOW(result->days_p10, FC_UNIT_DAYS),
                                  SHOW(result->days_p90, FC_UNIT_DAYS),
                                  SHOW(result->step_time_p10_s, FC_UNIT_SECONDS),
                                  SHOW(result->step_time_p90_s, FC_UNIT_SECONDS)));
    }
    fc_doc_fact(document, "Basis", fc_text(result->basis));
    fc_doc_fact(document, "Throughput",
                fc_doc_format(document, "%s tokens a second; %s a GPU in %s, MFU %s",
                              SHOW(result->tokens_per_s, FC_UNIT_LARGE_COUNT),
                              SHOW(result->flops_per_s_per_gpu, FC_UNIT_FLOPS_PER_S),
                              fc_precision_names[scenario->training.precision],
                              SHOW(result->mfu, FC_UNIT_FRACTION)));
    fc_doc_fact(document, "Memory",
                fc_doc_format(document, "%s of %s on the fullest GPU",
                              SHOW(result->step.memory.total_bytes, FC_UNIT_MEMORY_BYTES),
                              SHOW(result->step.memory.usable_bytes, FC_UNIT_MEMORY_BYTES)));
    fc_doc_fact(document, "Parameters",
                result->active_parameters < result->parameters
                    ? fc_doc_format(document, "%s, %s active",
                                    SHOW(result->parameters, FC_UNIT_LARGE_COUNT),
                                    SHOW(result->active_parameters, FC_UNIT_LARGE_COUNT))
                    : fc_text(SHOW(result->parameters, FC_UNIT_LARGE_COUNT)));
    fc_doc_fact(document, "GPUs",
                fc_doc_format(document, "%s in use, %s paid for",
                              SHOW(result->used_gpus, FC_UNIT_COUNT),
                              SHOW(result->paid_gpus, FC_UNIT_COUNT)));
    fc_doc_fact(
        document, "Cost",
        fc_is_absent(result->job_cost_usd)
            ? fc_text("unknown: some of the hardware has no price")
            : fc_doc_format(
                  document,
                  "%s (%s a million tokens), its share of owning a cluster that costs %s to buy",
                  SHOW(result->job_cost_usd, FC_UNIT_USD),
                  SHOW(result->usd_per_million_tokens, FC_UNIT_USD),
                  SHOW(result->purchase_usd, FC_UNIT_USD)));
    fc_doc_fact(document, "Power", fc_text(SHOW(result->power_watts, FC_UNIT_WATTS)));
    if (!fc_is_absent(result->failures.mtbf_s)) {
        fc_doc_fact(document, "Goodput",
                    fc_doc_format(document, "%s, with a failure every %s and a checkpoint every %s",
                                  SHOW(result->goodput, FC_UNIT_FRACTION),
                                  SHOW(result->failures.mtbf_s, FC_UNIT_SECONDS),
                                  SHOW(result->failures.interval_s, FC_UNIT_SECONDS)));
    }
    fc_failures_describe(&result->failures, result->days, document);
}

static const char *const remedies[FC_STEP_PARTS] = {
    [FC_PART_RECOMPUTE] = "more GPUs or more memory would let the activations be kept",
    [FC_PART_LAUNCH] = "a larger micro-batch gives each launch more work",
    [FC_PART_TENSOR] = "it falls with a smaller training.tp",
    [FC_PART_CONTEXT] = "it falls with a smaller training.cp",
    [FC_PART_EXPERT] = "it falls with a smaller training.ep",
    [FC_PART_PIPELINE] = "it falls with fewer stages or virtual stages",
    [FC_PART_DATA] = "it falls with a larger batch",
    [FC_PART_BUBBLE] = "it falls with more micro-batches, more virtual stages or evener stages",
    [FC_PART_OPTIMIZER] = "a larger batch spreads it over more tokens",
    [FC_PART_STRAGGLERS] = "every step waits for the slowest GPU",
    [FC_PART_SWITCHING] = "it falls with burst-mode receivers or a larger batch",
};

static const char *hardware_remedy(const fc_traffic *traffic) {
    return traffic->time_s == 0          ? ""
           : traffic->network_busy_s > 0 ? ", a faster network or a larger scale-up domain"
                                         : " or a faster scale-up fabric";
}

static void describe_time(const fc_step *step, fc_document *document) {
    fc_traffic traffic[FC_STEP_PARTS] = {[FC_PART_TENSOR] = step->tensor,
                                         [FC_PART_CONTEXT] = step->context,
                                         [FC_PART_EXPERT] = step->expert,
                                         [FC_PART_PIPELINE] = step->pipeline,
                                         [FC_PART_DATA] = step->gradients};
    fc_traffic_add(&traffic[FC_PART_DATA], &step->weights, 1);
    FC_DOC_HEADING(document, "Where the step goes");
    FC_DOC_TABLE(document, "Part", "Time", "Share", "Before overlap");
    fc_step_part worst = FC_PART_RECOMPUTE;
    for (fc_step_part part = FC_PART_COMPUTE; part <= FC_PART_SWITCHING; part++) {
        const double part_s = step->part_s[part];
        const double whole_s = traffic[part].time_s;
        if (part_s > 0 || whole_s > 0) {
            FC_DOC_ROW(document, fc_text(fc_step_part_label(part)),
                       fc_number(part_s, FC_UNIT_SECONDS),
                       fc_number(fc_rounded_share(part_s / step->time_s), FC_UNIT_FRACTION),
                       fc_number(whole_s > 0 ? whole_s : FC_ABSENT, FC_UNIT_SECONDS));
        }
        if (part != FC_PART_COMPUTE && part_s > step->part_s[worst]) {
            worst = part;
        }
    }
    FC_DOC_SAY(document, "The largest loss is \"%s\", %s of the step: %s%s.",
               fc_step_part_label(worst),
               SHOW(step->part_s[worst] / step->time_s, FC_UNIT_FRACTION), remedies[worst],
               hardware_remedy(&traffic[worst]));
}

static void describe_memory(const fc_memory *memory, fc_document *document) {
    FC_DOC_HEADING(document, "Memory on one GPU of the fullest stage");
    fc_doc_mark_details(document);
    const struct {
        const char *label;
        double bytes;
    } rows[] = {
        {"Weights", memory->weights_bytes},
        {"Gradients", memory->gradients_bytes},
        {"Optimiser state", memory->optimizer_bytes},
        {"Activations", memory->activations_bytes},
        {"Workspace", memory->workspace_bytes},
        {"Total", memory->total_bytes},
        {"Usable", memory->usable_bytes},
    };
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        fc_doc_fact(document, rows[i].label, fc_number(rows[i].bytes, FC_UNIT_MEMORY_BYTES));
    }
}

void fc_train_describe(const fc_case *input, const void *answer, fc_document *document) {
    const fc_train_result *result = answer;
    say_headline(input, result, document);
    describe_answer(input, result, document);
    fc_train_describe_layout(input, &result->step, document);
    describe_time(&result->step, document);
    describe_memory(&result->step.memory, document);
    fc_train_describe_sharing(input, &result->step, document);
    fc_doc_end_details(document);
    fc_train_note_demands(input, &result->step, document);
    fc_train_note_basis(input, result, document);
    fc_train_describe_notes(input, result, document);
    fc_note_cluster_prices(input, document);
    fc_note_case_unused_prices(input, document);
}
