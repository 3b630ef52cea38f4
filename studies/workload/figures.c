/* Where the time of a job written as phases goes. */
#include "studies/workload/study.h"

#include <stdlib.h>

#include "analysis/figures/parts.h"

enum { MOST_ROWS = 20 };

static int longest_first(const void *left, const void *right) {
    const double a = ((const fc_figure_part *)left)->value;
    const double b = ((const fc_figure_part *)right)->value;
    return (a < b) - (a > b);
}

static fc_status build_phases(const fc_case *input, const void *answer, fc_figure *figure,
                              fc_error *error) {
    const fc_workload_result *result = answer;
    const fc_phase_list *list = input->scenario.phases;
    const fc_phase_detail *details = fc_workload_details(input, figure->arena);
    fc_figure_part *parts = fc_arena_alloc(figure->arena, list->count, sizeof *parts);
    if (details == NULL || parts == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const fc_series compute = {"compute", .colour = FC_COLOUR_BLUE};
    const fc_series transfer = {"communication", .colour = FC_COLOUR_ORANGE};
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const fc_phase *phase = &list->phases[i];
        if (phase->op != FC_PHASE_BLOCK) {
            parts[count++] =
                (fc_figure_part){fc_phase_label(phase), details[i].runs * details[i].once.time_s,
                                 phase->op == FC_PHASE_COMPUTE ? compute : transfer};
        }
    }
    if (count > MOST_ROWS) {
        qsort(parts, count, sizeof *parts, longest_first);
        fc_figure_part *rest = &parts[MOST_ROWS - 1];
        rest->name = fc_figure_text(figure, "%zu shorter phases", count - MOST_ROWS + 1);
        rest->kind = (fc_series){.colour = FC_COLOUR_PALE};
        for (; count > MOST_ROWS; count--) {
            rest->value += parts[count - 1].value;
        }
    }
    const bool overlaps = result->hidden_s > 0;
    figure->title = "Where the job's time goes";
    figure->subtitle =
        fc_figure_text(figure, "%s. Each phase is timed alone, with all its repeats.",
                       fc_figure_cluster(figure, input));
    figure->x = (fc_axis){"Time", .unit = FC_UNIT_SECONDS};
    fc_figure_breakdown(figure, parts, count, "One after another");
    if (overlaps) {
        fc_figure_bar(figure, fc_figure_series(figure, (fc_series){.colour = FC_COLOUR_BLACK}),
                      "With overlap", result->total.time_s);
    }
    return FC_OK;
}

const fc_figure_recipe fc_workload_figures[] = {{"phases", "the time in each phase", build_phases},
                                                {0}};
