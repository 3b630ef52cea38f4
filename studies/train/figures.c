/* Figures of a training forecast. */
#include "studies/train/study.h"

#include <math.h>

#include "analysis/figures/parts.h"

static const char *job_text(fc_figure *figure, const fc_case *input) {
    return fc_figure_text(figure, "%s on %s", fc_model_title(&input->scenario.model),
                          fc_figure_cluster(figure, input));
}

static const char *layout_text(fc_figure *figure, const fc_case *input, const fc_step *step) {
    const fc_layout *layout = &step->layout;
    const struct {
        const char *name;
        int64_t ranks;
    } degrees[] = {{"TP", layout->tp},
                   {"CP", layout->cp},
                   {"PP", layout->pp},
                   {"EP", layout->ep},
                   {"DP", step->dp}};
    const char *text = job_text(figure, input);
    const char *separator = ";";
    for (size_t i = 0; i < FC_COUNT_OF(degrees); i++) {
        if (degrees[i].ranks > 1) {
            text = fc_figure_text(figure, "%s%s %s %s", text, separator, degrees[i].name,
                                  fc_show((double)degrees[i].ranks, FC_UNIT_COUNT).text);
            separator = ",";
        }
    }
    return fc_figure_text(figure, "%s.", text);
}

static fc_series kind_of(fc_step_part part) {
    if (part >= FC_PART_TENSOR && part <= FC_PART_DATA) {
        return (fc_series){"communication that is not hidden", .colour = FC_COLOUR_ORANGE};
    }
    if (part == FC_PART_COMPUTE || part == FC_PART_RECOMPUTE || part == FC_PART_OPTIMIZER) {
        return (fc_series){"computing", .colour = FC_COLOUR_BLUE};
    }
    return (fc_series){"waiting", .colour = FC_COLOUR_PURPLE};
}

static fc_status step_figure(const fc_case *input, const void *train_result, fc_figure *figure,
                             FC_UNUSED fc_error *error) {
    const fc_step *step = &((const fc_train_result *)train_result)->step;
    fc_figure_part parts[FC_STEP_PARTS];
    for (fc_step_part part = FC_PART_COMPUTE; part <= FC_PART_SWITCHING; part++) {
        parts[part] = (fc_figure_part){fc_step_part_label(part), step->part_s[part], kind_of(part)};
    }
    figure->title = "Where a training step goes";
    figure->subtitle = layout_text(figure, input, step);
    figure->x = (fc_axis){"Time", .unit = FC_UNIT_SECONDS};
    fc_figure_breakdown(figure, parts, FC_STEP_PARTS, "Step");
    return FC_OK;
}

static fc_status build_memory(const fc_case *input, const void *answer, fc_figure *figure,
                              FC_UNUSED fc_error *error) {
    const fc_step *step = &((const fc_train_result *)answer)->step;
    const fc_memory *memory = &step->memory;
    const fc_series state = {"model state", .colour = FC_COLOUR_BLUE};
    const fc_series passing = {"working memory", .colour = FC_COLOUR_ORANGE};
    const fc_figure_part parts[] = {{"Weights", memory->weights_bytes, state},
                                    {"Gradients", memory->gradients_bytes, state},
                                    {"Optimiser state", memory->optimizer_bytes, state},
                                    {"Activations", memory->activations_bytes, passing},
                                    {"Workspace", memory->workspace_bytes, passing}};
    figure->title = "Memory on one GPU of the fullest stage";
    figure->subtitle = layout_text(figure, input, step);
    figure->x = (fc_axis){"Memory", .unit = FC_UNIT_MEMORY_BYTES};
    fc_figure_breakdown(figure, parts, FC_COUNT_OF(parts), "Total");
    fc_figure_mark(figure, &figure->x, memory->usable_bytes,
                   fc_figure_text(figure, "usable: %s",
                                  fc_show(memory->usable_bytes, FC_UNIT_MEMORY_BYTES).text));
    return FC_OK;
}

static void add_shares(fc_figure *figure, const char *name, double step_s, double reduction,
                       double alltoall) {
    const size_t row = fc_figure_row(figure, fc_figure_text(figure, "%s: step of %s", name,
                                                            fc_show(step_s, FC_UNIT_SECONDS).text));
    fc_figure_stack(figure, 0, row, alltoall, fc_figure_shown(figure, alltoall, FC_UNIT_FRACTION));
    fc_figure_stack(figure, 1, row, reduction,
                    fc_figure_shown(figure, reduction, FC_UNIT_FRACTION));
}

static fc_status sharing_figure(const fc_case *input, const void *train_result, fc_figure *figure,
                                fc_error *error) {
    const fc_step *step = &((const fc_train_result *)train_result)->step;
    fc_link_sharing sharing;
    if (fc_train_sharing(input, &step->layout, &sharing, error) != FC_OK) {
        fc_error_prefix(error, "this figure turns in-network reduction on");
        return FC_INFEASIBLE;
    }
    const bool on_network = input->allocation.domains > 1;
    const char *feature = on_network ? "SHARP" : "NVLS";
    if (fc_is_absent(sharing.alltoall_share_off)) {
        return FC_NO_ANSWER(error, "no experts' all-to-all shares a link with the reductions here");
    }
    figure->kind = FC_FIGURE_BARS;
    figure->title = fc_figure_text(figure, "How the %s is shared, without and with %s",
                                   on_network ? "NIC" : "scale-up link", feature);
    const double least_speedup = 1.005;
    const char *gain =
        sharing.alltoall_speedup < least_speedup
            ? "next to nothing here"
            : fc_figure_text(figure, "%s for each GPU, and the all-to-all runs %.2f times as fast",
                             fc_show(sharing.freed_bytes_per_s, FC_UNIT_BYTES_PER_S).text,
                             sharing.alltoall_speedup);
    figure->subtitle =
        fc_figure_text(figure, "%s\n%s frees %s.", layout_text(figure, input, step), feature, gain);
    figure->x = (fc_axis){"Share of the link", FC_UNIT_FRACTION, .ceiling = 1};
    fc_figure_series(figure, (fc_series){.name = "experts' all-to-all"});
    fc_figure_series(figure, (fc_series){.name = "gradient reduction"});
    add_shares(figure, fc_figure_text(figure, "%s off", feature), sharing.step_off_s,
               sharing.reduction_share_off, sharing.alltoall_share_off);
    add_shares(figure, fc_figure_text(figure, "%s on", feature), sharing.step_on_s,
               sharing.reduction_share_on, sharing.alltoall_share_on);
    return FC_OK;
}

/* Halves and doubles the cluster. What the user fixed stays fixed, and the rest is chosen anew. */
static fc_status build_scaling(const fc_case *input, const void *answer, fc_figure *figure,
                               FC_UNUSED fc_error *error) {
    enum { DOUBLINGS = 3 };
    const fc_train_result *given = answer;
    figure->title = "Time to train against cluster size";
    figure->subtitle = fc_figure_text(
        figure,
        "%s tokens of %s.\nThe band is the 10th to 90th percentile; sizes that cannot run "
        "the given settings are left out.",
        fc_show(input->scenario.training.tokens, FC_UNIT_LARGE_COUNT).text,
        job_text(figure, input));
    figure->x = (fc_axis){"GPUs", FC_UNIT_COUNT, .is_log = true};
    figure->y = (fc_axis){"Time to train", FC_UNIT_DAYS, .is_log = true};
    const size_t forecast = fc_figure_series(
        figure, (fc_series){"forecast, with failures", .style = FC_STYLE_LINE_POINTS});
    const size_t perfect = fc_figure_series(
        figure, (fc_series){"perfect scaling", FC_STYLE_DASHES, .colour = FC_COLOUR_GREY});
    fc_case resized = {.inputs = input->inputs, .scenario = input->scenario, .with_ranges = true};
    double first_gpu_days = 0;
    for (int doublings = -DOUBLINGS; doublings <= DOUBLINGS; doublings++) {
        const double gpus = ldexp((double)given->gpus, doublings);
        const bool is_shared = input->scenario.job.gpus != FC_AUTO;
        *(is_shared ? &resized.scenario.job.gpus : &resized.scenario.hardware.gpus) = (int64_t)gpus;
        fc_train_result at;
        if (gpus != floor(gpus) || gpus > FC_MAX_GPUS ||
            fc_study_run(&fc_train_study, &resized, &at, NULL) != FC_OK) {
            continue;
        }
        first_gpu_days = first_gpu_days > 0 ? first_gpu_days : gpus * at.days;
        fc_figure_tick(figure, &figure->x, gpus, fc_figure_shown(figure, gpus, FC_UNIT_COUNT));
        fc_figure_point(
            figure, forecast,
            (fc_point){gpus, at.days, at.days_p10, at.days_p90,
                       fc_figure_text(figure, "%s, MFU %.0f%%", fc_show(at.days, FC_UNIT_DAYS).text,
                                      100 * at.mfu)});
        fc_figure_point(figure, perfect, (fc_point){gpus, .y = first_gpu_days / gpus});
    }
    fc_figure_mark(figure, &figure->x, (double)given->gpus, "this cluster");
    return FC_OK;
}

const char *fc_train_title(fc_figure *words, const fc_case *cluster) {
    return fc_figure_text(words, "Training %s", fc_model_title(&cluster->scenario.model));
}

const fc_figure_recipe fc_train_figures[] = {
    {"step", "where the step's time goes", step_figure},
    {"scaling", "time to train against cluster size", build_scaling},
    {"sharing", "a mixture of experts' use of the NIC, without and with SHARP", sharing_figure},
    {"memory", "memory on one GPU, by kind", build_memory},
    {0}};
