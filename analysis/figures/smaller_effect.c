#include "analysis/figures/smaller_effect.h"

#include <math.h>

#include "analysis/figures/parts.h"

/* An effect is hard to see below this share of the other's span, in logarithms. */
static const double visible_share = 0.15;

/* The results as rows of columns. */
typedef struct {
    fc_figure *figure;
    size_t rows, columns;
} grid;

static double *value_at(const grid *self, size_t row, size_t column) {
    return self->figure->kind == FC_FIGURE_HEAT_MAP
               ? &self->figure->cells[row * self->columns + column].value
               : &self->figure->series[row].points[column].y;
}

typedef struct {
    double least, most;
} extremes;

/* Of one column, or of one row. Gaps and values that are not positive are left out. */
static extremes extremes_of(const grid *self, bool is_column, size_t index) {
    extremes found = {INFINITY, 0};
    for (size_t i = 0; i < (is_column ? self->rows : self->columns); i++) {
        const double value = is_column ? *value_at(self, i, index) : *value_at(self, index, i);
        if (value > 0) {
            found = (extremes){fc_min(found.least, value), fc_max(found.most, value)};
        }
    }
    return found;
}

/* The widest span within any column, or any row. */
static double effect_within(const grid *self, bool is_column) {
    double widest = 0;
    for (size_t i = 0; i < (is_column ? self->columns : self->rows); i++) {
        const extremes found = extremes_of(self, is_column, i);
        widest = found.most > 0 ? fmax(widest, log(found.most / found.least)) : widest;
    }
    return widest;
}

static bool is_hidden(double effect, double other) {
    return effect > 0 && effect < visible_share * other;
}

/* Each cell keeps its value as a label, and is coloured by how far it lies above the least of its
 * column or row. */
static void shade_within(const grid *self, bool is_column) {
    fc_figure *figure = self->figure;
    for (size_t i = 0; i < (is_column ? self->columns : self->rows); i++) {
        const double least = extremes_of(self, is_column, i).least;
        for (size_t at = 0; at < (is_column ? self->rows : self->columns); at++) {
            fc_heat_cell *cell =
                &figure->cells[is_column ? at * self->columns + i : i * self->columns + at];
            cell->label = fc_figure_shown(figure, cell->value, figure->z.unit);
            cell->value = cell->value > 0 ? cell->value / least - 1 : FC_ABSENT;
        }
    }
    figure->z =
        (fc_axis){is_column ? "Above the least of its column" : "Above the least of its row",
                  .unit = FC_UNIT_FRACTION};
}

/* The lines stay, and the legend says how far each lies from the first. */
static void name_gaps(const grid *self) {
    fc_figure *figure = self->figure;
    for (size_t row = 1; row < self->rows; row++) {
        double least = INFINITY;
        double most = -INFINITY;
        for (size_t column = 0; column < self->columns; column++) {
            const double change =
                100 * (*value_at(self, row, column) / *value_at(self, 0, column) - 1);
            least = isfinite(change) ? fmin(least, change) : least;
            most = isfinite(change) ? fmax(most, change) : most;
        }
        if (least <= most) {
            fc_series *line = &figure->series[row];
            line->name = fc_figure_text(figure, "%s: %+.1f%% to %+.1f%%", line->name, least, most);
        }
    }
    figure->subtitle = fc_figure_text(
        figure, "%s The legend gives each line's distance from the first.", figure->subtitle);
}

void fc_show_smaller_effect(fc_figure *figure) {
    const bool is_map = figure->kind == FC_FIGURE_HEAT_MAP;
    if (figure->arena->exhausted ||
        !(is_map || (figure->kind == FC_FIGURE_LINES && figure->series_count > 1))) {
        return;
    }
    const grid self = {figure, is_map ? figure->y.tick_count : figure->series_count,
                       is_map ? figure->x.tick_count : figure->series[0].point_count};
    const double down = effect_within(&self, true);
    const double across = effect_within(&self, false);
    if (is_map && (is_hidden(down, across) || is_hidden(across, down))) {
        shade_within(&self, down < across);
    } else if (is_hidden(down, across)) {
        name_gaps(&self);
    }
}
