/* A sweep as lines, as bars when its one parameter takes names, or as a heat map. */
#include <math.h>
#include <stdlib.h>

#include "analysis/alternative.h"
#include "analysis/figures/any_study.h"
#include "analysis/figures/parts.h"
#include "analysis/figures/smaller_effect.h"
#include "scenario/key_words.h"
#include "scenario/value.h"

enum {
    MOST_LINES = 8,
    MOST_NATURAL_LINES = 3, /* for a second axis of numbers; with more, a heat map reads better */
    MOST_POINTS = 400,
    MOST_CELLS_ACROSS = 48,
    MOST_SEARCHES_ACROSS = 16, /* for a study that searches */
    MOST_MARKED_POINTS = 48,
    MOST_OWN_TICKS = 9,
    MOST_NAMED_SETTINGS = 6
};

typedef struct {
    const fc_study *study;
    const fc_sweep *sweep;
    const fc_column *column;
    fc_case input;
    void *result;
    fc_setting settings[FC_MAX_SWEEP_AXES];
    double low, high; /* of the results */
    size_t sampled, gaps;
} sampler;

static bool takes_names(const fc_sweep_axis *axis) {
    const fc_parameter *parameter = fc_key_parameter(axis->key);
    bool named = parameter->field.type != FC_TYPE_REAL && parameter->field.type != FC_TYPE_COUNT;
    for (uint64_t i = 0; !named && axis->listed != NULL && i < axis->count; i++) {
        named = fc_value_word(parameter, axis->listed[i]) != NULL;
    }
    return named;
}

/* The axis that runs across the picture: the longest, numbers before names. */
static const fc_sweep_axis *across_axis(const fc_sweep *sweep) {
    const fc_sweep_axis *best = &sweep->axes[0];
    for (const fc_sweep_axis *axis = best + 1; axis < sweep->axes + sweep->axis_count; axis++) {
        const bool same_kind = takes_names(axis) == takes_names(best);
        if (best->count == 1 ||
            (same_kind ? axis->count > best->count : takes_names(best) && axis->count > 1)) {
            best = axis;
        }
    }
    return best;
}

static uint64_t line_count(const fc_sweep *sweep) {
    return fc_sweep_rows(sweep) / across_axis(sweep)->count;
}

static fc_sweep_view chosen_view(const fc_sweep *sweep, fc_sweep_view view) {
    if (view != FC_SWEEP_NATURAL || sweep->axis_count != 2) {
        return view == FC_SWEEP_NATURAL ? FC_SWEEP_LINES : view;
    }
    const fc_sweep_axis *across = across_axis(sweep);
    const fc_sweep_axis *other = &sweep->axes[across == sweep->axes];
    const bool is_short =
        takes_names(other) ? other->count <= MOST_LINES
                           : other->count <= MOST_NATURAL_LINES && across->count > 2 * other->count;
    return is_short && !takes_names(across) ? FC_SWEEP_LINES : FC_SWEEP_HEAT_MAP;
}

fc_status fc_sweep_figure_check(const fc_sweep *sweep, fc_sweep_view view, fc_error *error) {
    view = chosen_view(sweep, view);
    if (view == FC_SWEEP_HEAT_MAP && sweep->axis_count != 2) {
        return FC_REFUSE(error, "a heat map needs two swept parameters, not %zu",
                         sweep->axis_count);
    }
    if (view == FC_SWEEP_LINES && line_count(sweep) > MOST_LINES) {
        return FC_REFUSE(error,
                         "this sweep would need %llu lines, and a plot holds %d; sweep fewer "
                         "values, or two parameters for a heat map",
                         (unsigned long long)line_count(sweep), MOST_LINES);
    }
    return FC_OK;
}

static size_t sample_count(const sampler *self, const fc_sweep_axis *axis, size_t most) {
    most = self->study->is_slow ? MOST_SEARCHES_ACROSS : most;
    return axis->count < most ? axis->count : most;
}

/* The index-th of `count` values taken evenly from the axis, both ends included. */
static fc_value sampled_value(const fc_sweep_axis *axis, size_t index, size_t count) {
    return fc_sweep_value(axis, count > 1 ? index * (axis->count - 1) / (count - 1) : 0);
}

static void choose(sampler *self, const fc_sweep_axis *axis, fc_value value) {
    self->settings[axis - self->sweep->axes].value = value;
}

/* The column under the chosen settings; FC_ABSENT if there is no answer. */
static double sample(sampler *self) {
    const fc_status status = fc_resolve(self->input.inputs, self->settings, self->sweep->axis_count,
                                        &self->input.scenario, NULL);
    const double value =
        status == FC_OK ? fc_study_number(self->study, self->column, &self->input, self->result)
                        : FC_ABSENT;
    self->sampled++;
    self->gaps += fc_is_absent(value);
    /* A probability too small for a double must not cost the others their logarithmic axis. */
    if (!fc_is_absent(value) && (value > 0 || self->column->unit != FC_UNIT_PROBABILITY)) {
        self->low = fc_min(self->low, value);
        self->high = fc_max(self->high, value);
    }
    return value;
}

static const char *value_text(fc_figure *figure, const fc_sweep_axis *axis, fc_value value) {
    return fc_figure_text(figure, "%s", fc_value_in_words(axis->key, value).text);
}

static const char *key_text(fc_figure *figure, const fc_sweep_axis *axis) {
    return fc_figure_text(figure, "%s", fc_key_in_words(axis->key).text);
}

/* An axis on which the values stand at 0, 1, 2 and so on. */
static void list_values(fc_figure *figure, fc_axis *plotted, const fc_sweep_axis *axis,
                        size_t count) {
    *plotted = (fc_axis){key_text(figure, axis), .is_named = takes_names(axis)};
    for (size_t i = 0; i < count; i++) {
        fc_figure_tick(figure, plotted, (double)i,
                       value_text(figure, axis, sampled_value(axis, i, count)));
    }
}

static void measure_values(fc_figure *figure, const fc_sweep_axis *axis, size_t count) {
    figure->x = (fc_axis){key_text(figure, axis), .unit = fc_key_parameter(axis->key)->unit};
    double low = INFINITY;
    double high = -INFINITY;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = sampled_value(axis, i, count).number;
        low = fc_min(low, value);
        high = fc_max(high, value);
        sum += value;
    }
    /* A list such as 1,2,4,8 bunches at its low end, as an even one does not. */
    const double bunched_share = 0.44;
    const bool bunched = sum / (double)count - low < bunched_share * (high - low);
    figure->x.is_log = low > 0 && (axis->listed != NULL ? bunched : axis->is_geometric);
}

/* Chooses the line-th combination of the other axes, and names it. */
static const char *choose_line(sampler *self, const fc_sweep_axis *across, uint64_t line,
                               fc_figure *figure) {
    fc_setting others[FC_MAX_SWEEP_AXES];
    size_t first = FC_MAX_SWEEP_AXES;
    for (size_t i = self->sweep->axis_count; i > 0; i--) {
        const fc_sweep_axis *axis = &self->sweep->axes[i - 1];
        if (axis != across) {
            choose(self, axis, fc_sweep_value(axis, line % axis->count));
            line /= axis->count;
            others[--first] = self->settings[i - 1];
        }
    }
    return first < FC_MAX_SWEEP_AXES
               ? fc_settings_in_words(others + first, FC_MAX_SWEEP_AXES - first, figure->arena)
               : NULL;
}

static int by_x(const void *left, const void *right) {
    const double a = ((const fc_point *)left)->x;
    const double b = ((const fc_point *)right)->x;
    return (a > b) - (a < b);
}

/* Orders the points, and marks them where they are few or where one stands alone between gaps. */
static void finish_line(fc_series *line) {
    const fc_point *points = line->points;
    qsort(line->points, line->point_count, sizeof *points, by_x);
    bool marked = line->point_count <= MOST_MARKED_POINTS;
    for (size_t i = 0; i < line->point_count; i++) {
        marked |= !fc_is_absent(points[i].y) && (i == 0 || fc_is_absent(points[i - 1].y)) &&
                  (i + 1 == line->point_count || fc_is_absent(points[i + 1].y));
    }
    line->style = marked ? FC_STYLE_LINE_POINTS : FC_STYLE_LINE;
}

static void draw_lines(sampler *self, const fc_sweep_axis *across, fc_figure *figure) {
    const bool named = takes_names(across);
    const size_t count = sample_count(self, across, named ? MOST_CELLS_ACROSS : MOST_POINTS);
    if (named) {
        list_values(figure, &figure->x, across, count);
    } else {
        measure_values(figure, across, count);
    }
    for (uint64_t line = 0; line < line_count(self->sweep); line++) {
        const size_t series =
            fc_figure_series(figure, (fc_series){.name = choose_line(self, across, line, figure)});
        for (size_t i = 0; i < count; i++) {
            const fc_value value = sampled_value(across, i, count);
            choose(self, across, value);
            fc_figure_point(figure, series,
                            (fc_point){named ? (double)i : value.number, .y = sample(self)});
        }
        if (!figure->arena->exhausted) {
            finish_line(&figure->series[series]);
        }
    }
    const bool ticks_at_values =
        !named && count <= MOST_OWN_TICKS && figure->x.is_log && !figure->arena->exhausted;
    for (size_t i = 0; ticks_at_values && i < count; i++) {
        const double x = figure->series[0].points[i].x;
        fc_figure_tick(figure, &figure->x, x, fc_figure_shown(figure, x, figure->x.unit));
    }
    fc_axis_fit(&figure->y, self->low, self->high);
}

static void draw_bars(sampler *self, const fc_sweep_axis *axis, fc_figure *figure) {
    figure->kind = FC_FIGURE_BARS;
    figure->x = figure->y;
    figure->y = (fc_axis){0};
    const size_t series = fc_figure_series(figure, (fc_series){0});
    const size_t count = sample_count(self, axis, MOST_CELLS_ACROSS);
    for (size_t i = 0; i < count; i++) {
        const fc_value value = sampled_value(axis, i, count);
        choose(self, axis, value);
        fc_figure_bar(figure, series, value_text(figure, axis, value), sample(self));
    }
}

static void draw_heat_map(sampler *self, const fc_sweep_axis *across, fc_figure *figure) {
    const fc_sweep_axis *up = &self->sweep->axes[across == self->sweep->axes];
    const size_t columns = sample_count(self, across, MOST_CELLS_ACROSS);
    const size_t rows = sample_count(self, up, MOST_CELLS_ACROSS);
    figure->kind = FC_FIGURE_HEAT_MAP;
    figure->z = figure->y;
    list_values(figure, &figure->x, across, columns);
    list_values(figure, &figure->y, up, rows);
    for (size_t row = 0; row < rows; row++) {
        choose(self, up, sampled_value(up, row, rows));
        for (size_t column = 0; column < columns; column++) {
            choose(self, across, sampled_value(across, column, columns));
            fc_figure_cell(figure, (fc_heat_cell){column, row, .value = sample(self)});
        }
    }
    fc_axis_fit(&figure->z, self->low, self->high);
    figure->title = fc_figure_text(figure, "%s and %s", figure->title,
                                   fc_figure_lower(figure, figure->y.label));
}

static bool is_swept(const fc_sweep *sweep, fc_key key) {
    bool swept = false;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        swept |= fc_key_equal(sweep->axes[i].key, key);
    }
    return swept;
}

/* The first few of the user's settings that the sweep leaves alone. */
static const char *fixed_settings(const sampler *self, fc_figure *figure) {
    const fc_inputs *inputs = self->input.inputs;
    fc_setting named[MOST_NAMED_SETTINGS];
    size_t count = 0;
    for (size_t i = 0; i < inputs->setting_count; i++) {
        const fc_setting *setting = &inputs->settings[i];
        if (!is_swept(self->sweep, setting->key) && !fc_key_parameter(setting->key)->is_label &&
            count++ < MOST_NAMED_SETTINGS) {
            named[count - 1] = *setting;
        }
    }
    const char *text = fc_settings_in_words(
        named, count < MOST_NAMED_SETTINGS ? count : MOST_NAMED_SETTINGS, figure->arena);
    text = text != NULL ? text : "";
    return count > MOST_NAMED_SETTINGS
               ? fc_figure_text(figure, "%s and %zu more.", text, count - MOST_NAMED_SETTINGS)
               : fc_figure_text(figure, "%s%s", text, count > 0 ? "." : "");
}

static const char *subtitle_of(const sampler *self, fc_figure *figure) {
    const char *text = fixed_settings(self, figure);
    if (self->sampled < fc_sweep_rows(self->sweep)) {
        text = fc_figure_text(figure, "%s An even sample of %s of the %s rows.", text,
                              fc_show((double)self->sampled, FC_UNIT_COUNT).text,
                              fc_show((double)fc_sweep_rows(self->sweep), FC_UNIT_COUNT).text);
    }
    if (self->gaps > 0) {
        text = fc_figure_text(figure, "%s Gaps are rows with no answer.", text);
    }
    return text + (text[0] == ' ');
}

fc_status fc_sweep_figure(const fc_study *study, const fc_inputs *inputs, const fc_sweep *sweep,
                          const fc_column *column, fc_sweep_view view, fc_figure *figure,
                          fc_error *error) {
    FC_TRY(fc_sweep_figure_check(sweep, view, error));
    FC_TRY(fc_column_axis(column, &figure->y, error));
    sampler self = {study,
                    sweep,
                    column,
                    .input = {inputs, .with_ranges = (column->flags & FC_COLUMN_RANGE) != 0,
                              .with_details = (column->flags & FC_COLUMN_DETAIL) != 0},
                    .result = fc_arena_alloc(figure->arena, 1, study->result_bytes),
                    .low = INFINITY,
                    .high = -INFINITY};
    if (self.result == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_sweep_settings(sweep, 0, self.settings);
    const fc_sweep_axis *across = across_axis(sweep);
    figure->title = fc_figure_text(figure, "%s by %s", figure->y.label,
                                   fc_figure_lower(figure, key_text(figure, across)));
    if (chosen_view(sweep, view) == FC_SWEEP_HEAT_MAP) {
        draw_heat_map(&self, across, figure);
    } else if (sweep->axis_count == 1 && takes_names(across) && view == FC_SWEEP_NATURAL) {
        draw_bars(&self, across, figure);
    } else {
        draw_lines(&self, across, figure);
    }
    figure->subtitle = subtitle_of(&self, figure);
    fc_show_smaller_effect(figure);
    return self.gaps < self.sampled
               ? FC_OK
               : FC_NO_ANSWER(error, "there is nothing to draw: no row has a %s", column->name);
}
