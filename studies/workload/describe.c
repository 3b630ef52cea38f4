#include "studies/workload/study.h"

#include "scenario/gpu_name.h"

#define SECONDS(value) fc_show((value), FC_UNIT_SECONDS).text
#define COUNT(value) fc_show((double)(value), FC_UNIT_COUNT).text

static fc_cell seconds(double time_s) {
    return fc_number(time_s, FC_UNIT_SECONDS);
}

static fc_cell share_of(double part_s, double whole_s) {
    return fc_number(whole_s > 0 ? part_s / whole_s : FC_ABSENT, FC_UNIT_FRACTION);
}

static fc_cell work_of(const fc_phase *phase, const fc_phase_detail *detail,
                       fc_document *document) {
    if (phase->op == FC_PHASE_BLOCK) {
        return fc_text(phase->overlap ? "side by side" : "in turn");
    }
    const char *op = fc_phase_op_names[phase->op];
    if (fc_phase_has_tokens(phase)) {
        return fc_doc_format(document, "%s of %s tokens", op, COUNT(detail->tokens));
    }
    if (fc_phase_is_access(phase->op)) {
        return fc_doc_format(document, "%s %ss of %s", COUNT(phase->accesses), op,
                             fc_show(detail->size_bytes, FC_UNIT_BYTES).text);
    }
    if (phase->op == FC_PHASE_FENCE) {
        return fc_doc_format(document, "%s fence", fc_fence_names[phase->scope]);
    }
    return detail->size_bytes > 0 ? fc_doc_format(document, "%s of %s", op,
                                                  fc_show(detail->size_bytes, FC_UNIT_BYTES).text)
                                  : fc_text(op);
}

/* Dots show how deep a phase lies, since not every format keeps leading spaces. */
static fc_cell indented(const fc_phase *phase, const fc_phase_detail *detail,
                        fc_document *document) {
    static const char dots[2 * FC_MAX_PHASE_DEPTH + 1] = ". . . . . . . . ";
    return fc_doc_format(document, "%.*s%s", 2 * (int)(detail->depth - 1), dots,
                         fc_phase_label(phase));
}

static void describe_phases(const fc_phase_list *list, const fc_phase_detail *details,
                            fc_document *document) {
    FC_DOC_HEADING(document, "Phases, each timed alone");
    FC_DOC_TABLE(document, "Phase", "Work", "Ranks", "Runs", "Each", "In all", "Limited by");
    for (size_t i = 1; i < list->count; i++) {
        const fc_phase *phase = &list->phases[i];
        const fc_phase_detail *detail = &details[i];
        const bool is_idle = detail->once.time_s == 0;
        FC_DOC_ROW(
            document, indented(phase, detail, document), work_of(phase, detail, document),
            detail->group.ranks > 0 ? fc_count(detail->group.ranks) : fc_text(NULL),
            fc_number(detail->runs, FC_UNIT_COUNT), seconds(detail->once.time_s),
            seconds(detail->runs * detail->once.time_s),
            fc_text(is_idle ? NULL : fc_phase_limit_names[fc_phase_limit_of(&detail->once)]));
    }
}

static void note_caveats(const fc_phase_list *list, const fc_phase_detail *details,
                         fc_document *document) {
    const fc_phase *alone = NULL;
    bool is_unmeasured = false;
    for (size_t i = 1; i < list->count; i++) {
        const fc_phase *phase = &list->phases[i];
        alone = alone == NULL && details[i].group.ranks == 1 ? phase : alone;
        is_unmeasured |= phase->op >= FC_PHASE_LOAD && phase->op <= FC_PHASE_OPTICAL_SWITCH;
    }
    if (alone != NULL) {
        FC_DOC_NOTE(document, "The group of \"%s\" has one rank, so nothing crosses a fabric.",
                    fc_phase_label(alone));
    }
    if (is_unmeasured) {
        FC_DOC_NOTE(document, "Remote accesses, fences and optical switching rest on "
                              "specifications; no public measurement checks them.");
    }
}

/* A phase's own size or tokens win over the scenario's, which may then have no effect at all. */
static void note_unused_settings(const fc_scenario *scenario, fc_document *document) {
    bool takes_size = false;
    bool takes_tokens = false;
    bool has_fixed_work = false;
    for (size_t i = 1; i < scenario->phases->count; i++) {
        const fc_phase *phase = &scenario->phases->phases[i];
        takes_size |= fc_phase_has_size(phase->op) && phase->size_bytes == FC_AUTO;
        takes_tokens |= fc_phase_has_tokens(phase) && phase->tokens == FC_AUTO;
        has_fixed_work |= phase->op == FC_PHASE_COMPUTE && phase->part == FC_MODEL_NO_PART;
    }
    if (takes_tokens && has_fixed_work) {
        FC_DOC_NOTE(document, "Compute given as flops, memory or time stays the same whatever "
                              "collective.tokens is; a \"part\" of the model follows it.");
    }
    const void *const unused[] = {takes_size ? NULL : &scenario->collective.size_bytes,
                                  takes_tokens ? NULL : &scenario->collective.tokens,
                                  &scenario->collective.op, &scenario->training.precision};
    for (size_t i = 0; i < FC_COUNT_OF(unused); i++) {
        if (unused[i] != NULL && fc_scenario_member_is_set(scenario, unused[i])) {
            FC_DOC_NOTE(document, "%s is set, but no phase takes it from the scenario.",
                        fc_key_full_name(fc_scenario_key_of(scenario, unused[i])).text);
        }
    }
}

void fc_workload_describe(const fc_case *input, const void *out, fc_document *document) {
    const fc_workload_result *result = out;
    const fc_phase_time *total = &result->total;
    const fc_phase_detail *details = fc_workload_details(input, &document->arena);
    FC_DOC_SAY(document, "One run of the job takes %s on %s %s GPUs, limited by %s.",
               SECONDS(total->time_s), COUNT(input->allocation.gpus),
               fc_gpu_name(&input->scenario.hardware.gpu).text,
               fc_phase_limit_names[result->limit]);
    FC_DOC_TABLE(document, "", "Time", "Of the run");
    const struct {
        const char *label;
        double time_s;
    } parts[] = {{"Compute", total->compute_s},
                 {"Exposed communication", result->exposed_s},
                 {"Communication hidden by overlap", result->hidden_s},
                 {"Scale-up ports busy", total->scale_up_busy_s},
                 {"NICs busy", total->network_busy_s},
                 {"Optical switching", total->switching_s}};
    for (size_t i = 0; i < FC_COUNT_OF(parts); i++) {
        if (parts[i].time_s > 0 || i < 2) {
            FC_DOC_ROW(document, fc_text(parts[i].label), seconds(parts[i].time_s),
                       share_of(parts[i].time_s, total->time_s));
        }
    }
    if (details != NULL) {
        describe_phases(input->scenario.phases, details, document);
        note_caveats(input->scenario.phases, details, document);
    }
    note_unused_settings(&input->scenario, document);
}

static void explain_compute(const fc_case *input, const fc_phase *phase, const char *name,
                            fc_cell time, fc_document *document) {
    if (phase->part != FC_MODEL_NO_PART) {
        fc_doc_term(
            document, name, time, "the model's %s in %s, by the forward kernels of `train`%s",
            fc_model_part_names[phase->part], fc_precision_names[phase->precision],
            phase->flops + phase->memory_bytes + phase->time_s > 0 ? ", + the work given" : "");
        return;
    }
    if (phase->flops == 0 && phase->memory_bytes == 0) {
        fc_doc_term(document, name, time, "as given");
        return;
    }
    fc_doc_term(
        document, name, time,
        "roofline of %s operations in %s and %s of memory traffic + %lld x %s a kernel + %s "
        "given",
        fc_show(phase->flops, FC_UNIT_LARGE_COUNT).text, fc_precision_names[phase->precision],
        fc_show(phase->memory_bytes, FC_UNIT_MEMORY_BYTES).text, (long long)phase->kernels,
        SECONDS(input->scenario.kernels.forward.kernel_s), SECONDS(phase->time_s));
}

static void explain_phase(const fc_case *input, const fc_phase *phase,
                          const fc_phase_detail *detail, fc_document *document) {
    const fc_phase_time *once = &detail->once;
    const fc_cell time = seconds(once->time_s);
    const char *name = indented(phase, detail, document).text;
    const char *work = work_of(phase, detail, document).text;
    if (name == NULL || work == NULL) {
        return;
    }
    if (phase->op == FC_PHASE_COMPUTE) {
        explain_compute(input, phase, name, time, document);
    } else if (phase->op == FC_PHASE_OPTICAL_SWITCH) {
        fc_doc_term(document, name, time, "switching + relock + link bring-up");
    } else if (phase->op != FC_PHASE_BLOCK) {
        const bool has_algorithm = fc_phase_is_collective(phase->op);
        fc_doc_term(document, name, time,
                    "%s%s%s on %s ranks at a stride of %s; scale-up busy %s, NICs busy %s", work,
                    has_algorithm ? " by " : "",
                    has_algorithm ? fc_algorithm_names[detail->algorithm] : "",
                    COUNT(detail->group.ranks), COUNT(detail->group.stride),
                    SECONDS(once->scale_up_busy_s), SECONDS(once->network_busy_s));
    } else if (phase->overlap) {
        fc_doc_term(
            document, name, time,
            "max(its longest phase, compute %s + the exposed part of transfers that take %s "
            "together)",
            SECONDS(once->compute_s), SECONDS(once->transfer_s));
    } else {
        fc_doc_term(document, name, time, "the sum of repeat x time over its phases");
    }
}

void fc_workload_explain(const fc_case *input, const void *out, fc_document *document) {
    const fc_workload_result *result = out;
    const fc_phase_list *list = input->scenario.phases;
    const fc_phase_detail *details = fc_workload_details(input, &document->arena);
    fc_doc_term(document, "Time", seconds(result->total.time_s),
                "the sum of repeat x time over the phases");
    for (size_t i = 1; details != NULL && i < list->count; i++) {
        explain_phase(input, &list->phases[i], &details[i], document);
    }
}
