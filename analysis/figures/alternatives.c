/* One result under other inputs: alternatives as bars, and input ranges as a tornado chart. */
#include "analysis/figures/any_study.h"
#include "analysis/figures/parts.h"

fc_status fc_comparison_figure(const fc_study *study, const fc_outcome *outcomes, size_t count,
                               const fc_column *column, fc_figure *figure, fc_error *error) {
    FC_TRY(fc_column_axis(column, &figure->x, error));
    figure->kind = FC_FIGURE_BARS;
    figure->title = fc_figure_text(figure, "%s of each alternative", figure->x.label);
    const size_t base = fc_figure_series(figure, (fc_series){.colour = FC_COLOUR_GREY});
    const size_t others = fc_figure_series(figure, (fc_series){.colour = FC_COLOUR_BLUE});
    for (size_t i = 0; i < count; i++) {
        const double value =
            fc_study_cell(study, column, outcomes[i].result, 0, outcomes[i].status).number;
        fc_figure_bar(figure, i == 0 ? base : others, outcomes[i].name, value);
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

void fc_sensitivity_figure(const fc_sensitivity *sensitivity, fc_figure *figure) {
    const fc_unit unit = sensitivity->column->unit;
    figure->kind = FC_FIGURE_BARS;
    figure->x = (fc_axis){sensitivity->column->label, .unit = unit};
    figure->title = fc_figure_text(figure, "Sensitivity: %s", figure->x.label);
    figure->subtitle = "Each input is moved to the ends of its range while the others stay. "
                       "Bars are labelled with the input's value.";
    const size_t low =
        fc_figure_series(figure, (fc_series){"input at its low end", .colour = FC_COLOUR_BLUE});
    const size_t high =
        fc_figure_series(figure, (fc_series){"input at its high end", .colour = FC_COLOUR_ORANGE});
    for (size_t i = 0; i < sensitivity->swing_count; i++) {
        const fc_swing *swing = &sensitivity->swings[i];
        const fc_key key = swing->range.key;
        const fc_parameter *parameter = fc_key_parameter(key);
        const size_t row =
            fc_figure_row(figure, fc_figure_text(figure, "%s", fc_key_full_name(key).text));
        add_swing_end(figure, low,
                      (fc_span){row, sensitivity->base, swing->at_low,
                                fc_figure_shown(figure, swing->range.low, parameter->unit)},
                      swing->at_high);
        add_swing_end(figure, high,
                      (fc_span){row, sensitivity->base, swing->at_high,
                                fc_figure_shown(figure, swing->range.high, parameter->unit)},
                      swing->at_low);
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
