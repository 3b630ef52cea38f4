#include "reports/figure.h"

#include <string.h>

/* Appends `item` to an arena array, or leaves the array alone if memory has run out. */
#define APPEND(figure, array, count, item)                                           \
    do {                                                                             \
        void *grown = fc_arena_grow((figure)->arena, array, count, sizeof *(array)); \
        if (grown != NULL) {                                                         \
            (array) = grown;                                                         \
            (array)[(count)++] = (item);                                             \
        }                                                                            \
    } while (0)

const char *fc_figure_text(fc_figure *figure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = fc_arena_vformat(figure->arena, format, arguments);
    va_end(arguments);
    return text != NULL ? text : "";
}

size_t fc_figure_series(fc_figure *figure, fc_series series) {
    const size_t number = figure->series_count;
    if (series.colour == FC_COLOUR_NEXT) {
        series.colour = (fc_colour)(FC_COLOUR_BLUE + number % FC_COLOUR_YELLOW);
    }
    APPEND(figure, figure->series, figure->series_count, series);
    return number;
}

size_t fc_figure_series_like(fc_figure *figure, fc_series series) {
    for (size_t i = 0; series.name != NULL && i < figure->series_count; i++) {
        if (figure->series[i].name != NULL && strcmp(figure->series[i].name, series.name) == 0) {
            return i;
        }
    }
    return fc_figure_series(figure, series);
}

size_t fc_figure_row(fc_figure *figure, const char *name) {
    const size_t row = figure->y.tick_count;
    fc_figure_tick(figure, &figure->y, (double)row, name);
    return row;
}

void fc_figure_point(fc_figure *figure, size_t series, fc_point point) {
    if (series < figure->series_count) {
        APPEND(figure, figure->series[series].points, figure->series[series].point_count, point);
    }
}

void fc_figure_span(fc_figure *figure, size_t series, fc_span span) {
    if (series < figure->series_count) {
        APPEND(figure, figure->series[series].spans, figure->series[series].span_count, span);
    }
}

void fc_figure_stack(fc_figure *figure, size_t series, size_t row, double length,
                     const char *label) {
    double end = 0;
    for (size_t i = 0; i < figure->series_count; i++) {
        for (size_t j = 0; j < figure->series[i].span_count; j++) {
            const fc_span *span = &figure->series[i].spans[j];
            end = span->row == row ? fc_max(end, span->to) : end;
        }
    }
    fc_figure_span(figure, series, (fc_span){row, end, end + length, label});
}

void fc_figure_cell(fc_figure *figure, fc_heat_cell cell) {
    APPEND(figure, figure->cells, figure->cell_count, cell);
}

void fc_figure_tier(fc_figure *figure, fc_tier tier) {
    APPEND(figure, figure->tiers, figure->tier_count, tier);
}

void fc_figure_tick(fc_figure *figure, fc_axis *axis, double at, const char *label) {
    const fc_tick tick = {at, label};
    APPEND(figure, axis->ticks, axis->tick_count, tick);
}

void fc_figure_mark(fc_figure *figure, fc_axis *axis, double at, const char *label) {
    const fc_tick mark = {at, label};
    APPEND(figure, axis->marks, axis->mark_count, mark);
}

void fc_axis_fit(fc_axis *axis, double low, double high) {
    const double widest_linear_ratio = 50;
    axis->is_log = low > 0 && high > widest_linear_ratio * low;
}
