/* The layout for people, and what limited its choice. */
#include "studies/train/study.h"
#include "workloads/training/search/rules.h"

#define SHOW(value, unit) (fc_show((double)(value), (unit)).text)

void fc_train_describe_layout(const fc_case *input, const fc_step *step, fc_document *document) {
    fc_train_setup setup;
    if (fc_train_setup_prepare(input, &setup, NULL) != FC_OK) {
        return;
    }
    const fc_layout *given = &setup.request.given;
    const fc_layout *layout = &step->layout;
    const bool has_experts = input->scenario.model.experts > 0;
    const struct {
        const char *label;
        int64_t value;
        bool is_chosen;
        bool is_shown;
    } rows[] = {
        {"Tensor parallel (tp)", layout->tp, given->tp == FC_AUTO, true},
        {"Context parallel (cp)", layout->cp, given->cp == FC_AUTO, layout->cp > 1},
        {"Pipeline stages (pp)", layout->pp, given->pp == FC_AUTO, true},
        {"Virtual stages (vpp)", layout->vpp, given->vpp == FC_AUTO, layout->pp > 1},
        {"Expert parallel (ep)", layout->ep, given->ep == FC_AUTO, has_experts},
        {"Expert tensor parallel (etp)", layout->etp, given->etp == FC_AUTO, layout->etp > 1},
        {"Data parallel", step->dp, false, true},
        {"ZeRO stage", layout->zero, given->zero == FC_UNSET, true},
        {"Micro-batch", layout->micro_batch, given->micro_batch == FC_AUTO, true},
        {"Micro-batches in a step", step->micro_batches, false, true},
    };
    FC_DOC_HEADING(document, "Layout");
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        if (rows[i].is_shown) {
            fc_doc_fact(document, rows[i].label,
                        fc_doc_format(document, "%s%s", SHOW(rows[i].value, FC_UNIT_COUNT),
                                      rows[i].is_chosen ? " (auto)" : ""));
        }
    }
    fc_doc_fact(document, "Recomputation",
                fc_doc_format(document, "%s%s", fc_recompute_names[layout->recompute],
                              given->recompute == FC_RECOMPUTE_AUTO ? " (auto)" : ""));
    if (layout->pp > 1) {
        fc_doc_fact(document, "Schedule", fc_text(fc_schedule_names[step->schedule]));
    }
    if (step->idle_gpus > 0) {
        fc_doc_fact(document, "Packing",
                    fc_doc_format(document,
                                  "%s of each domain's %s GPUs are idle, so that groups stay whole",
                                  SHOW(step->idle_gpus, FC_UNIT_COUNT),
                                  SHOW(input->system.scale_up_domain, FC_UNIT_COUNT)));
    }
}

void fc_train_say_batch_limit(const fc_case *input, double larger_batch_days,
                              fc_document *document) {
    fc_batch_window batches;
    if (fc_is_absent(larger_batch_days) ||
        fc_train_batches(&input->scenario, &batches, NULL) != FC_OK) {
        return;
    }
    FC_DOC_SAY(document,
               "The batch limit binds: a step may have at most %s sequences (%s tokens). With "
               "twice that, the run would take %s; raise %s if the model trains as well.",
               SHOW(batches.most, FC_UNIT_COUNT),
               SHOW(batches.most * input->scenario.training.seq_len, FC_UNIT_LARGE_COUNT),
               SHOW(larger_batch_days, FC_UNIT_DAYS),
               input->scenario.goal.max_batch != FC_AUTO ? "goal.max_batch"
                                                         : "training.batch_tokens");
}

void fc_train_note_demands(const fc_case *input, const fc_step *step, fc_document *document) {
    fc_job job;
    if (fc_train_job(input, &job, NULL) != FC_OK) {
        return;
    }
    for (fc_unusual kind = 0; kind < (fc_unusual)FC_UNUSUAL_KINDS; kind++) {
        fc_error words;
        if (fc_stack_demand(&job, step, kind, &words)) {
            FC_DOC_NOTE(document, "%s (training.stack=%s).", words.message,
                        fc_preset_of(job.training->stack)->name);
        }
    }
}
