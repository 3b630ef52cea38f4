/* A training run, as `plan` sees it. Its span is the days to train, and its choices an fc_layout.
 */
#include "core/text.h"
#include "studies/train/failures.h"
#include "studies/train/study.h"
#include "workloads/training/run.h"

#define SHOW(value, unit) (fc_show((double)(value), FC_UNIT_##unit).text)

_Static_assert(sizeof(fc_layout) <= sizeof(fc_workload_choices), "no room for a layout");

/* A part of the step is named as a cause if its share grew by this much. */
static const double notable_share = 0.01;

static fc_status check(const fc_scenario *scenario, fc_error *error) {
    fc_transformer model;
    FC_TRY(fc_transformer_prepare(&scenario->model, &model, error));
    const fc_layout *layout = &scenario->training.layout;
    const int64_t width =
        fc_max_count(layout->tp, 1) * fc_max_count(layout->cp, 1) * fc_max_count(layout->pp, 1);
    if (width > FC_MAX_GPUS) {
        return FC_REFUSE(error, "training.tp x cp x pp is %lld; a cluster has at most %d GPUs",
                         (long long)width, FC_MAX_GPUS);
    }
    const fc_goal_spec *goal = &scenario->goal;
    fc_batch_window batches;
    FC_TRY(fc_train_batches(scenario, &batches, error));
    if (batches.least < goal->min_batch ||
        (goal->max_batch > 0 && batches.most > goal->max_batch)) {
        return FC_REFUSE(error,
                         "training.global_batch is %lld, outside goal.min_batch to goal.max_batch; "
                         "leave it on auto to let the plan choose",
                         (long long)batches.most);
    }
    return FC_OK;
}

static double deadline_days(const fc_scenario *scenario) {
    return scenario->goal.deadline_s / FC_SECONDS_PER_DAY;
}

static double least_gpu_days(const fc_case *input) {
    fc_job job;
    if (fc_train_job(input, &job, NULL) != FC_OK) {
        return 0;
    }
    const double peak = fc_peak_flops_per_s(&input->system.spec.gpu, job.training->precision);
    return fc_run_days(job.training, (double)job.training->seq_len * job.flops_per_token / peak);
}

static fc_status fit(const fc_case *input, double most_days, fc_workload_fit *found,
                     fc_error *error) {
    const fc_scenario *scenario = &input->scenario;
    fc_train_setup setup;
    FC_TRY(fc_train_setup_prepare(input, &setup, error));
    setup.request.most_days = error == NULL ? most_days : 0;
    setup.request.size_is_free = scenario->job.gpus == FC_AUTO && scenario->job.nodes == NULL &&
                                 !fc_scenario_member_is_set(scenario, &scenario->hardware.gpus);
    fc_layout_choice choice;
    FC_TRY(fc_layout_search(&setup.request, &choice, error));
    const fc_step *step = &choice.step;
    *found = (fc_workload_fit){.span_days = choice.days,
                               .least_span_days = choice.fastest_days,
                               .needed_gpus = choice.needed_gpus,
                               .own_gpus = fc_gpus_to_hold(&input->system, &step->layout),
                               .spilled_idle_gpus =
                                   fc_train_spilled_gpus(input, step) > 0 ? step->idle_gpus : 0};
    /* Without its padding, since the planner compares choices byte by byte. */
    memcpy(&found->choices, &step->layout, offsetof(fc_layout, recompute) + sizeof(fc_recompute));
    return FC_OK;
}

static void apply(const fc_workload_choices *choices, fc_case *sized) {
    memcpy(&sized->scenario.training.layout, choices, sizeof(fc_layout));
}

static void spread(const fc_case *sized, const void *result, fc_spread *days) {
    fc_train_spread(sized, result, FC_TRAIN_DAYS, days);
}

static double traffic_share(const void *answer) {
    const fc_train_result *result = answer;
    return result->exposed_communication_s / result->step.time_s;
}

static double shown_span(__attribute__((unused)) const fc_scenario *scenario, double span_days) {
    return span_days;
}

static fc_phrase deadline_setting(const fc_scenario *scenario) {
    fc_phrase phrase = {""};
    fc_text_append(phrase.text, sizeof phrase.text, "goal.deadline = %s",
                   SHOW(deadline_days(scenario), DAYS));
    return phrase;
}

static fc_phrase size_limit(const fc_scenario *scenario) {
    fc_phrase phrase = {""};
    fc_batch_window batches;
    fc_train_batches(scenario, &batches, NULL);
    fc_text_append(phrase.text, sizeof phrase.text, "with at most %s sequences in a step (%s)",
                   SHOW(batches.most, COUNT),
                   scenario->training.layout.global_batch != FC_AUTO ? "training.global_batch"
                                                                     : "goal.max_batch");
    return phrase;
}

static fc_phrase outcome(const fc_case *chosen, const void *answer) {
    const fc_train_result *result = answer;
    fc_phrase phrase = {""};
    fc_text_append(phrase.text, sizeof phrase.text, "%.100s trains on %s tokens in %s",
                   fc_model_title(&chosen->scenario.model),
                   SHOW(chosen->scenario.training.tokens, LARGE_COUNT), SHOW(result->days, DAYS));
    return phrase;
}

static fc_cell layout_cell(const fc_layout *layout, fc_document *document) {
    const struct {
        const char *name;
        int64_t value;
    } ways[] = {{"tp", layout->tp},   {"cp", layout->cp}, {"pp", layout->pp},
                {"vpp", layout->vpp}, {"ep", layout->ep}, {"etp", layout->etp}};
    char text[160] = "";
    for (size_t i = 0; i < FC_COUNT_OF(ways); i++) {
        if (ways[i].value > 1) {
            fc_text_append(text, sizeof text, "%s %lld, ", ways[i].name, (long long)ways[i].value);
        }
    }
    return fc_doc_format(document, "%sdp %lld, ZeRO %lld, recompute %s", text,
                         (long long)layout->dp, (long long)layout->zero,
                         fc_recompute_names[layout->recompute]);
}

static void describe_batch(const fc_case *sized, const fc_train_result *result,
                           fc_document *document) {
    fc_batch_window batches;
    fc_train_batches(&sized->scenario, &batches, NULL);
    char allowed[120] = "";
    if (batches.least < batches.most) {
        fc_text_append(allowed, sizeof allowed, " (%s to %s allowed)", SHOW(batches.least, COUNT),
                       SHOW(batches.most, COUNT));
    }
    fc_doc_fact(document, "Batch",
                fc_doc_format(document, "%s sequences%s of %s tokens, micro-batch %lld",
                              SHOW(result->global_batch, COUNT), allowed,
                              SHOW(result->seq_len, COUNT),
                              (long long)result->step.layout.micro_batch));
}

static void describe(const fc_case *sized, const void *answer, fc_document *document) {
    const fc_train_result *result = answer;
    fc_doc_fact(document, "Layout", layout_cell(&result->step.layout, document));
    describe_batch(sized, result, document);
    fc_doc_fact(document, "Step",
                fc_doc_format(document, "%s, MFU %s, %s of memory",
                              SHOW(result->step.time_s, SECONDS), SHOW(result->mfu, FRACTION),
                              SHOW(result->step.memory.total_bytes, MEMORY_BYTES)));
    fc_doc_fact(document, "Time to train",
                fc_doc_format(document, "%s; %s without failures", SHOW(result->days, DAYS),
                              SHOW(result->failure_free_days, DAYS)));
    if (sized->with_ranges) {
        fc_doc_fact(document, "80% range",
                    fc_doc_format(document, "%s to %s", SHOW(result->days_p10, DAYS),
                                  SHOW(result->days_p90, DAYS)));
    }
    if (!fc_is_absent(result->stock_days) && sized->scenario.training.tuning != FC_TUNING_STOCK) {
        fc_doc_fact(document, "With a stock recipe",
                    fc_doc_format(document, "%s in this layout", SHOW(result->stock_days, DAYS)));
    }
    fc_failures_describe(&result->failures, result->days, document);
    fc_doc_fact(document, "Basis", fc_text(result->basis));
    fc_train_say_batch_limit(sized, fc_train_days_with_larger_batch(sized, result), document);
    fc_train_note_demands(sized, &result->step, document);
    fc_train_note_basis(sized, result, document);
}

static fc_phrase cause(const void *answer, const void *best_answer) {
    const fc_step *own = &((const fc_train_result *)answer)->step;
    const fc_step *best = &((const fc_train_result *)best_answer)->step;
    fc_phrase phrase = {""};
    double most_growth = notable_share;
    for (size_t part = FC_PART_COMPUTE + 1; part < FC_STEP_PARTS; part++) {
        const double own_share = own->part_s[part] / own->time_s;
        const double best_share = best->part_s[part] / best->time_s;
        if (own_share - best_share > most_growth) {
            most_growth = own_share - best_share;
            phrase.text[0] = '\0';
            fc_text_append(phrase.text, sizeof phrase.text, "%s: %s of the step against %s",
                           fc_step_part_label((fc_step_part)part), SHOW(own_share, FRACTION),
                           SHOW(best_share, FRACTION));
        }
    }
    return phrase;
}

const fc_plannable fc_training_plannable = {.study = &fc_train_study,
                                            .figures = fc_train_figures,
                                            .stores = FC_STORES_CHECKPOINTS,
                                            .check = check,
                                            .deadline_days = deadline_days,
                                            .least_gpu_days = least_gpu_days,
                                            .fit = fit,
                                            .apply = apply,
                                            .spread = spread,
                                            .traffic_share = traffic_share,
                                            .span_label = "Time to train",
                                            .span_unit = FC_UNIT_DAYS,
                                            .shown_span = shown_span,
                                            .deadline_setting = deadline_setting,
                                            .meets = "meets the deadline",
                                            .misses = "misses the deadline",
                                            .size_limit = size_limit,
                                            .outcome = outcome,
                                            .describe = describe,
                                            .cause = cause};
