/* Lines and points, with ranges as bands behind lines and as whiskers on points. */
#include <stdlib.h>

#include "reports/plot/labels.h"

enum { AREA_HEIGHT_PX = 370, RIGHT_MARGIN_PX = 36, NAME_GAP_PX = 8 };

static const struct {
    const char *drawing;
    bool has_line;
    double point_size;
} styles[] = {
    [FC_STYLE_LINE] = {"lines linewidth 2.2", true, 0},
    [FC_STYLE_DASHES] = {"lines linewidth 1.8 dashtype (5,4)", true, 0},
    [FC_STYLE_HALO] = {"lines linewidth 9", true, 0},
    [FC_STYLE_LINE_POINTS] = {"linespoints linewidth 2.2", true, 1.1},
    [FC_STYLE_SMALL_POINTS] = {"points", false, 0.7},
    [FC_STYLE_POINTS] = {"points", false, 1.1},
    [FC_STYLE_BIG_POINTS] = {"points", false, 2},
};

static bool is_drawn(const fc_canvas *canvas, const fc_point *point) {
    return fc_scale_accepts(&canvas->x, point->x) && fc_scale_accepts(&canvas->y, point->y);
}

static bool has_range(const fc_canvas *canvas, const fc_point *point) {
    return point->low < point->high && fc_scale_accepts(&canvas->y, point->low) &&
           fc_scale_accepts(&canvas->y, point->high);
}

/* Returns whether any point has a label. */
static bool find_ranges(fc_canvas *canvas) {
    bool any_label = false;
    for (size_t s = 0; s < canvas->figure->series_count; s++) {
        const fc_series *series = &canvas->figure->series[s];
        for (size_t i = 0; i < series->point_count; i++) {
            const fc_point *point = &series->points[i];
            any_label |= point->label != NULL;
            fc_scale_include(&canvas->x, point->x);
            if (is_drawn(canvas, point)) {
                fc_scale_include(&canvas->y, point->y);
            }
            if (is_drawn(canvas, point) && has_range(canvas, point)) {
                fc_scale_include(&canvas->y, point->low);
                fc_scale_include(&canvas->y, point->high);
            }
        }
    }
    return any_label;
}

static fc_point pixel_of(const fc_canvas *canvas, const fc_point *point) {
    return (fc_point){.x = fc_scale_pixel(&canvas->x, point->x),
                      .y = fc_scale_pixel(&canvas->y, point->y)};
}

/* Writes "x y low high" lines, with a blank line at each gap. Returns whether any has a range. */
static bool write_points(fc_canvas *canvas, const fc_series *series) {
    bool any_range = false;
    const fc_point *previous = NULL;
    for (size_t i = 0; i < series->point_count; i++) {
        const fc_point *point = &series->points[i];
        if (!is_drawn(canvas, point)) {
            fc_buffer_add_text(&canvas->data, previous != NULL ? "\n" : "");
            previous = NULL;
            continue;
        }
        const bool ranged = has_range(canvas, point);
        any_range |= ranged;
        fc_buffer_format(&canvas->data, "%.9g %.9g %.9g %.9g\n", point->x, point->y,
                         ranged ? point->low : point->y, ranged ? point->high : point->y);
        const bool joined = previous != NULL && styles[series->style].has_line;
        fc_labels_avoid_line(canvas, pixel_of(canvas, joined ? previous : point),
                             pixel_of(canvas, point));
        previous = point;
    }
    return any_range;
}

/* Shapes back up the colours: circle, square, triangle, diamond, inverted triangle. */
static int point_type_of(size_t series) {
    static const int types[] = {7, 5, 9, 13, 11};
    return types[series % FC_COUNT_OF(types)];
}

/* Writes the series' data and draws its ranges, faintly, since they lie under every series. */
static void draw_ranges(fc_canvas *canvas, size_t number) {
    const fc_series *series = &canvas->figure->series[number];
    fc_buffer_format(&canvas->data, "$series%zu << END\n", number);
    const bool any_range = write_points(canvas, series);
    fc_buffer_add_text(&canvas->data, "END\n");
    if (any_range) {
        fc_buffer_format(
            fc_canvas_plot(canvas), "$series%zu using %s%s\" notitle", number,
            styles[series->style].has_line
                ? "1:3:4 with filledcurves fillstyle transparent solid 0.18 noborder "
                  "linecolor rgb \"#"
                : "1:2:3:4 with yerrorbars pointsize 0 linewidth 1.4 linecolor rgb \"#60",
            fc_colour_code(series->colour) + 1);
    }
}

static void draw_series(fc_canvas *canvas, size_t number) {
    const fc_series *series = &canvas->figure->series[number];
    const char *colour = fc_colour_code(series->colour);
    bool is_empty = true;
    for (size_t i = 0; is_empty && i < series->point_count; i++) {
        is_empty = !is_drawn(canvas, &series->points[i]);
    }
    fc_buffer *plot = fc_canvas_plot(canvas);
    if (is_empty) {
        fc_buffer_add_text(plot, "keyentry");
    } else {
        fc_buffer_format(plot, "$series%zu using 1:2", number);
    }
    fc_buffer_format(plot, " with %s linecolor rgb \"%s\"", styles[series->style].drawing, colour);
    if (styles[series->style].point_size > 0) {
        fc_buffer_format(plot, " pointtype %d pointsize %g * point_scale", point_type_of(number),
                         styles[series->style].point_size);
    }
    fc_buffer_format(plot, " %s", fc_canvas_legend_entry(canvas, number));
}

static void label_points(fc_canvas *canvas, const fc_series *series) {
    for (size_t i = 0; i < series->point_count; i++) {
        const fc_point *point = &series->points[i];
        if (point->label != NULL && is_drawn(canvas, point)) {
            const fc_point pixel = pixel_of(canvas, point);
            fc_labels_place_near(canvas, point->label, pixel.x, pixel.y);
        }
    }
}

static double right_margin_px(const fc_figure *figure) {
    double margin_px = RIGHT_MARGIN_PX;
    for (size_t i = 0; i < figure->series_count; i++) {
        if (figure->series[i].named_at_end) {
            margin_px =
                fc_max(margin_px, FC_PAGE_EDGE_PX + fc_lettering_width(figure->series[i].name));
        }
    }
    return margin_px;
}

static int by_height(const void *left, const void *right) {
    const double a = ((const fc_caption *)left)->y_px;
    const double b = ((const fc_caption *)right)->y_px;
    return (a > b) - (a < b);
}

/* Names keep the order of their lines' ends, and push each other apart. */
static void name_line_ends(fc_canvas *canvas) {
    const fc_figure *figure = canvas->figure;
    fc_caption *names = fc_arena_alloc(&canvas->arena, figure->series_count, sizeof *names);
    if (names == NULL) {
        return;
    }
    size_t count = 0;
    for (size_t s = 0; s < figure->series_count; s++) {
        const fc_series *series = &figure->series[s];
        size_t end = series->named_at_end ? series->point_count : 0;
        while (end > 0 && !is_drawn(canvas, &series->points[end - 1])) {
            end--;
        }
        if (end > 0) {
            names[count++] = (fc_caption){series->name, canvas->area.right + NAME_GAP_PX,
                                          pixel_of(canvas, &series->points[end - 1]).y,
                                          .ink = fc_colour_code(series->colour)};
        }
    }
    qsort(names, count, sizeof *names, by_height);
    for (size_t pass = 0; pass < count * count; pass++) {
        for (size_t i = 1; i < count; i++) {
            const double overlap_px = fc_max(0, FC_LINE_PX - (names[i].y_px - names[i - 1].y_px));
            names[i - 1].y_px = fc_max(names[i - 1].y_px - overlap_px / 2, canvas->area.bottom);
            names[i].y_px += overlap_px / 2;
        }
    }
    for (size_t i = 0; i < count; i++) {
        fc_canvas_caption(canvas, names[i]);
    }
}

bool fc_draw_lines(fc_canvas *canvas) {
    const fc_figure *figure = canvas->figure;
    const bool any_label = find_ranges(canvas);
    if (!canvas->y.has_data) {
        return false;
    }
    /* A ruler starts at zero, unless that would flatten the whole picture. */
    const double flattest_ratio = 0.7;
    if (canvas->y.low < flattest_ratio * canvas->y.high || canvas->y.low == canvas->y.high) {
        fc_scale_include(&canvas->y, 0);
    }
    fc_scale_pad(&canvas->x, 0.02, any_label && figure->x.ceiling == 0 ? 0.14 : 0.02);
    fc_scale_pad(&canvas->y, 0.06, figure->x.mark_count > 0 ? 0.14 : 0.08);
    fc_canvas_open_with_axes(canvas, AREA_HEIGHT_PX, right_margin_px(figure));
    fc_buffer_add_text(&canvas->settings, "set grid xtics ytics linestyle 1\n");
    for (size_t i = 0; i < figure->series_count; i++) {
        draw_ranges(canvas, i);
    }
    for (size_t i = 0; i < figure->series_count; i++) {
        draw_series(canvas, i);
    }
    name_line_ends(canvas);
    fc_labels_place_marks(canvas);
    /* What is drawn on top is labelled first. */
    for (size_t i = figure->series_count; i > 0; i--) {
        label_points(canvas, &figure->series[i - 1]);
    }
    return true;
}
