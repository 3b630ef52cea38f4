/* What in-network reduction is worth to a training step, and why. */
#include "studies/train/study.h"

/* A change in the step below this share is called small. */
static const double small_gain = 0.02;

static fc_shown show_share(double share) {
    return fc_show(fc_rounded_share(share), FC_UNIT_FRACTION);
}

static fc_cell share_cell(double share) {
    return fc_number(fc_rounded_share(share), FC_UNIT_FRACTION);
}

static bool reduces_by_scatter(const fc_case *input, const fc_step *step) {
    return step->layout.zero > 0 &&
           input->scenario.training.gradient_collective == FC_GRADIENTS_AUTO;
}

static void describe_shares(const fc_link_sharing *sharing, fc_document *document) {
    FC_DOC_TABLE(document, "", "Without", "With");
    FC_DOC_ROW(document, fc_text("Step"), fc_number(sharing->step_off_s, FC_UNIT_SECONDS),
               fc_number(sharing->step_on_s, FC_UNIT_SECONDS));
    if (!fc_is_absent(sharing->alltoall_speedup)) {
        FC_DOC_ROW(document, fc_text("Reduction's share of the link"),
                   share_cell(sharing->reduction_share_off),
                   share_cell(sharing->reduction_share_on));
        FC_DOC_ROW(document, fc_text("All-to-all's share of the link"),
                   share_cell(sharing->alltoall_share_off), share_cell(sharing->alltoall_share_on));
        fc_doc_fact(document, "Bandwidth freed for each GPU",
                    fc_number(sharing->freed_bytes_per_s, FC_UNIT_BYTES_PER_S));
        fc_doc_fact(document, "All-to-all speed-up while both run",
                    fc_number(sharing->alltoall_speedup, FC_UNIT_NONE));
    }
    fc_doc_fact(document, "SMs given back during the reduction",
                fc_number(sharing->sms_freed, FC_UNIT_NONE));
    fc_doc_fact(document, "Step time saved", share_cell(1 - 1 / sharing->step_speedup));
}

static void describe_small_gain(const fc_step *step, const fc_link_sharing *sharing,
                                fc_document *document) {
    const char *experts = step->expert.time_s == 0 ? ""
                          : fc_is_absent(sharing->alltoall_speedup)
                              ? " The experts' all-to-all does not use this fabric."
                              : " The experts' all-to-all is not a reduction, so switches cannot "
                                "shrink it or take over its SMs.";
    FC_DOC_SAY(document,
               "The gain is small: without it, exposed data-parallel traffic is %s of the step.%s",
               show_share(sharing->exposed_share_off).text, experts);
}

static void describe_plain_allreduce(const fc_case *input, const fc_step *step,
                                     fc_document *document) {
    fc_case changed = *input;
    changed.scenario.training.gradient_collective = FC_GRADIENTS_ALLREDUCE;
    fc_link_sharing plain;
    if (fc_train_sharing(&changed, &step->layout, &plain, NULL) == FC_OK) {
        FC_DOC_SAY(document,
                   "With training.gradient_collective=allreduce the step would take %s without it "
                   "and %s with it.",
                   fc_show(plain.step_off_s, FC_UNIT_SECONDS).text,
                   fc_show(plain.step_on_s, FC_UNIT_SECONDS).text);
    }
}

static void describe_offload(const fc_case *input, const fc_step *step, fc_document *document) {
    fc_case changed = *input;
    changed.scenario.training.alltoall_offload = true;
    const double offloaded_s = fc_train_forecast_s(&changed, &step->layout);
    FC_DOC_SAY(document,
               "The all-to-all holds %.0f of the %lld SMs. A co-processor for it "
               "(training.alltoall_offload=on), which SHARP is not, would shorten the step by %s.",
               step->expert.sms, (long long)input->system.spec.gpu.sms,
               show_share(1 - offloaded_s / step->time_s).text);
}

void fc_train_describe_sharing(const fc_case *input, const fc_step *step, fc_document *document) {
    if (input->allocation.gpus == 1) {
        return;
    }
    FC_DOC_HEADING(document, "In-network reduction (%s)",
                   input->allocation.domains > 1 ? "network.sharp" : "scale_up.nvls");
    if (!fc_scenario_member_is_set(&input->scenario,
                                   &input->scenario.hardware.network.reduction.use) &&
        !fc_scenario_member_is_set(&input->scenario,
                                   &input->scenario.hardware.scale_up.reduction.use)) {
        fc_doc_mark_details(document);
    }
    fc_link_sharing sharing;
    fc_error reason;
    if (fc_train_sharing(input, &step->layout, &sharing, &reason) == FC_OK) {
        describe_shares(&sharing, document);
        if (sharing.step_on_s > (1 - small_gain) * sharing.step_off_s) {
            describe_small_gain(step, &sharing, document);
        }
        if (reduces_by_scatter(input, step) && step->gradients.time_s > 0) {
            describe_plain_allreduce(input, step, document);
        }
    } else {
        FC_DOC_SAY(document, "Not available here. If it were asked for: %s.", reason.message);
    }
    if (step->expert.sms > 0) {
        describe_offload(input, step, document);
    }
}
