/* Named rows of horizontal spans. */
#include <math.h>

#include "reports/plot/labels.h"

enum { RIGHT_MARGIN_PX = 30, LABEL_GAP_PX = 6 };

static const double half_bar = 0.34; /* in rows */

static bool is_drawn(const fc_canvas *canvas, const fc_span *span) {
    return fc_scale_accepts(&canvas->x, span->from) && fc_scale_accepts(&canvas->x, span->to);
}

static fc_box box_of(const fc_canvas *canvas, const fc_span *span) {
    return (fc_box){fc_scale_pixel(&canvas->x, fc_min(span->from, span->to)),
                    fc_scale_pixel(&canvas->y, (double)span->row + half_bar),
                    fc_scale_pixel(&canvas->x, fc_max(span->from, span->to)),
                    fc_scale_pixel(&canvas->y, (double)span->row - half_bar)};
}

static void draw_series(fc_canvas *canvas, size_t number) {
    const fc_series *series = &canvas->figure->series[number];
    fc_buffer_format(&canvas->data, "$series%zu << END\n", number);
    for (size_t i = 0; i < series->span_count; i++) {
        const fc_span *span = &series->spans[i];
        if (is_drawn(canvas, span)) {
            fc_buffer_format(&canvas->data, "%zu %.9g %.9g\n", span->row, span->from, span->to);
            fc_labels_avoid(canvas, box_of(canvas, span), true);
        }
    }
    fc_buffer_add_text(&canvas->data, "END\n");
    fc_buffer_format(fc_canvas_plot(canvas),
                     "$series%zu using 2:1:2:3:($1-%g):($1+%g) with boxxyerror fillstyle solid 1 "
                     "linewidth 0.6 linecolor rgb \"%s\" %s",
                     number, half_bar, half_bar, fc_colour_code(series->colour),
                     fc_canvas_legend_entry(canvas, number));
}

static void label_span(fc_canvas *canvas, const fc_span *span, fc_colour colour) {
    const fc_box box = box_of(canvas, span);
    const double y_px = (box.bottom + box.top) / 2;
    if (fc_lettering_width(span->label) + LABEL_GAP_PX <= box.right - box.left) {
        fc_canvas_caption(canvas, (fc_caption){span->label, (box.left + box.right) / 2, y_px,
                                               FC_ALIGN_CENTRE, .ink = fc_colour_ink(colour)});
        return;
    }
    const fc_caption after = {span->label, box.right + LABEL_GAP_PX, .y_px = y_px};
    const fc_caption before = {span->label, box.left - LABEL_GAP_PX, y_px,
                               .alignment = FC_ALIGN_RIGHT};
    const bool forwards = span->to >= span->from;
    const fc_caption choices[] = {forwards ? after : before, forwards ? before : after};
    fc_labels_place(canvas, choices, FC_COUNT_OF(choices));
}

static void find_range(fc_canvas *canvas) {
    for (size_t s = 0; s < canvas->figure->series_count; s++) {
        const fc_series *series = &canvas->figure->series[s];
        for (size_t i = 0; i < series->span_count; i++) {
            fc_scale_include(&canvas->x, series->spans[i].from);
            fc_scale_include(&canvas->x, series->spans[i].to);
        }
    }
}

bool fc_draw_bars(fc_canvas *canvas) {
    const fc_figure *figure = canvas->figure;
    find_range(canvas);
    if (!canvas->x.has_data) {
        return false;
    }
    fc_scale_pad(&canvas->x, 0.18, 0.2);
    /* Marks get a row of their own, above the others, for their labels. */
    canvas->y.low = figure->x.mark_count > 0 ? -1.3 : -0.6;
    canvas->y.high = (double)figure->y.tick_count - 0.4;
    const double rows = canvas->y.high - canvas->y.low;
    fc_canvas_open_with_axes(canvas, rows * fc_clamp(330 / rows, 28, 56), RIGHT_MARGIN_PX);
    fc_buffer_add_text(&canvas->settings, "set grid xtics linestyle 1\nset ytics scale 0\n");
    for (size_t s = 0; s < figure->series_count; s++) {
        draw_series(canvas, s);
    }
    fc_labels_place_marks(canvas);
    for (size_t s = 0; s < figure->series_count; s++) {
        const fc_series *series = &figure->series[s];
        for (size_t i = 0; i < series->span_count; i++) {
            if (series->spans[i].label != NULL && is_drawn(canvas, &series->spans[i])) {
                label_span(canvas, &series->spans[i], series->colour);
            }
        }
    }
    return true;
}
