/* One result under other inputs: alternatives as bars, and input ranges as a tornado chart. */
#include "analysis/figures/any_study.h"
#include "analysis/figures/parts.h"
#include "scenario/key_words.h"

static fc_status draw_outcomes(const fc_study *study, const fc_outcome *outcomes, size_t count,
                               const fc_column *column, fc_colour of_first, fc_figure *figure,
                               fc_error *error) {
    FC_TRY(fc_column_axis(column, &figure->x, error));
    figure->kind = FC_FIGURE_BARS;
    const size_t first = fc_figure_series(figure, (fc_series){.colour = of_first});
    const size_t others = fc_figure_series(figure, (fc_series){.colour = FC_COLOUR_BLUE});
    for (size_t i = 0; i < count; i++) {
        const double value =
            fc_study_cell(study, column, outcomes[i].result, 0, outcomes[i].status).number;
        fc_figure_bar(figure, i == 0 ? first : others, outcomes[i].words, value);
    }
    return FC_OK;
}

fc_status fc_comparison_figure(const fc_study *study, const fc_outcome *outcomes, size_t count,
                               const fc_column *column, fc_figure *figure, fc_error *error) {
    FC_TRY(draw_outcomes(study, outcomes, count, column, FC_COLOUR_GREY, figure, error));
    figure->title = fc_figure_text(figure, "%s of each alternative", figure->x.label);
    return FC_OK;
}

fc_status fc_cases_figure(const fc_study *study, const fc_case_rows *rows, const fc_column *column,
                          fc_figure *figure, fc_error *error) {
    FC_TRY(
        draw_outcomes(study, rows->outcomes, rows->count, column, FC_COLOUR_BLUE, figure, error));
    figure->title = fc_figure_text(figure, "%s of each case", figure->x.label);
    if (rows->has_more) {
        figure->subtitle = fc_figure_text(figure, "The first %zu rows of the table.", rows->count);
    }
    return FC_OK;
}

/* Where both ends of a range move the result the same way, the longer bar starts after the other.
 */
static void add_swing_end(fc_figure *figure, size_t series, fc_span span, double other_end) {
    if ((other_end - span.from) * (span.to - other_end) > 0) {
        span.from = other_end;
    }
    fc_figure_span(figure, series, span);
}

/* An end without an answer stops at the last value that has one, in a colour of its own. */
static void add_swing(fc_figure *figure, double base, const fc_swing *swing) {
    static const fc_series kinds[] = {{"input at its low end", .colour = FC_COLOUR_BLUE},
                                      {"input at its high end", .colour = FC_COLOUR_ORANGE}};
    static const fc_series cut_short = {"infeasible past this value", .colour = FC_COLOUR_RED};
    const fc_key key = swing->range.key;
    const fc_unit unit = fc_key_parameter(key)->unit;
    const size_t row =
        fc_figure_row(figure, fc_figure_text(figure, "%s", fc_key_in_words(key).text));
    for (size_t side = 0; side < FC_COUNT_OF(kinds); side++) {
        const fc_swing_end *end = &swing->ends[side];
        const char *label = fc_figure_shown(figure, end->last_input, unit);
        const bool is_cut = fc_is_absent(end->result);
        if (is_cut) {
            label =
                fc_figure_text(figure, "infeasible %s %s", side == 0 ? "below" : "above", label);
        }
        add_swing_end(figure, fc_figure_series_like(figure, is_cut ? cut_short : kinds[side]),
                      (fc_span){row, base, end->last_result, label},
                      swing->ends[1 - side].last_result);
    }
}

void fc_sensitivity_figure(const fc_sensitivity *sensitivity, fc_figure *figure) {
    const fc_unit unit = sensitivity->column->unit;
    figure->kind = FC_FIGURE_BARS;
    figure->x = (fc_axis){sensitivity->column->label, .unit = unit};
    figure->title = fc_figure_text(figure, "Sensitivity: %s", figure->x.label);
    figure->subtitle = "Each input is moved to the ends of its range while the others stay. "
                       "Bars are labelled with the input's value.";
    for (size_t i = 0; i < sensitivity->swing_count; i++) {
        add_swing(figure, sensitivity->base, &sensitivity->swings[i]);
    }
    const size_t together =
        fc_figure_series(figure, (fc_series){"10th to 90th percentile", .colour = FC_COLOUR_GREY});
    fc_figure_span(
        figure, together,
        (fc_span){fc_figure_row(figure, "all at once"), sensitivity->p10, sensitivity->p90,
                  fc_figure_text(figure, "%s to %s", fc_show(sensitivity->p10, unit).text,
                                 fc_show(sensitivity->p90, unit).text)});
    fc_figure_mark(figure, &figure->x, sensitivity->base,
                   fc_figure_text(figure, "as given: %s", fc_show(sensitivity->base, unit).text));
}
