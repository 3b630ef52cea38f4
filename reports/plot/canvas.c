#include "reports/plot/canvas.h"

#include <math.h>

enum {
    TEXT_WIDTH_PX = FC_PAGE_WIDTH_PX - 2 * FC_PAGE_EDGE_PX,
    TITLE_PX = 40,
    MOST_SUBTITLE_LINES = 3,
    LEGEND_SAMPLE_PX = 40,
    LEGEND_ROW_PX = 21,
    WIDEST_NAME_PX = 300,
    GAP_PX = 12
};

static const char dark_ink[] = "#222222";
static const char soft_ink[] = "#555555";
static const char white_ink[] = "#FFFFFF";

static const struct {
    const char *code;
    const char *ink;
} colours[] = {
    [FC_COLOUR_NEXT] = {"#0072B2", white_ink},  [FC_COLOUR_BLUE] = {"#0072B2", white_ink},
    [FC_COLOUR_ORANGE] = {"#E69F00", dark_ink}, [FC_COLOUR_GREEN] = {"#009E73", white_ink},
    [FC_COLOUR_RED] = {"#D55E00", white_ink},   [FC_COLOUR_PURPLE] = {"#CC79A7", dark_ink},
    [FC_COLOUR_SKY] = {"#56B4E9", dark_ink},    [FC_COLOUR_BLACK] = {"#222222", white_ink},
    [FC_COLOUR_YELLOW] = {"#F0E442", dark_ink}, [FC_COLOUR_GREY] = {"#707070", white_ink},
    [FC_COLOUR_PALE] = {"#D4D4D4", dark_ink},
};

const char *fc_colour_code(fc_colour colour) {
    return colours[colour].code;
}

const char *fc_colour_ink(fc_colour colour) {
    return colours[colour].ink;
}

static void write_text(fc_canvas *canvas, fc_caption caption, const char *extra) {
    static const char *const alignments[] = {"left", "center", "right"};
    fc_buffer_format(&canvas->settings,
                     "set label %s at screen %.4f,%.4f %s front textcolor rgb \"%s\"%s\n",
                     fc_lettering_quote(&canvas->arena, caption.text),
                     caption.x_px / FC_PAGE_WIDTH_PX, caption.y_px / canvas->height_px,
                     alignments[caption.alignment], caption.ink ? caption.ink : dark_ink, extra);
}

void fc_canvas_caption(fc_canvas *canvas, fc_caption caption) {
    write_text(canvas, caption, caption.is_bold ? " font bold_font" : "");
}

fc_buffer *fc_canvas_plot(fc_canvas *canvas) {
    fc_buffer_add_text(&canvas->plots, canvas->plots.length > 0 ? ", \\\n     " : "plot ");
    return &canvas->plots;
}

static bool is_in_legend(const fc_series *series) {
    return series->name != NULL && !series->named_at_end;
}

static const char *legend_name(fc_canvas *canvas, size_t series) {
    return fc_lettering_shorten(&canvas->arena, canvas->figure->series[series].name,
                                TEXT_WIDTH_PX - LEGEND_SAMPLE_PX - GAP_PX);
}

/* Flows the legend's entries, up to `count`, in rows; gives the rows used and the last one's x. */
static size_t flow_legend(fc_canvas *canvas, size_t count, double *last_x_px) {
    size_t rows = 0;
    double used_px = TEXT_WIDTH_PX;
    for (size_t i = 0; i < count; i++) {
        if (!is_in_legend(&canvas->figure->series[i])) {
            continue;
        }
        const double width_px = LEGEND_SAMPLE_PX + fc_lettering_width(legend_name(canvas, i));
        if (used_px + width_px > TEXT_WIDTH_PX) {
            rows++;
            used_px = 0;
        }
        *last_x_px = FC_PAGE_EDGE_PX + used_px + LEGEND_SAMPLE_PX;
        used_px += width_px + GAP_PX;
    }
    return rows;
}

const char *fc_canvas_legend_entry(fc_canvas *canvas, size_t series) {
    if (!is_in_legend(&canvas->figure->series[series])) {
        return "notitle";
    }
    double x_px = 0;
    const size_t rows = flow_legend(canvas, canvas->figure->series_count, &x_px);
    const size_t rows_below = rows - flow_legend(canvas, series + 1, &x_px);
    const double y_px = canvas->area.top + GAP_PX + ((double)rows_below + 0.5) * LEGEND_ROW_PX;
    const char *entry =
        fc_arena_format(&canvas->arena, "title %s at screen %.4f,%.4f",
                        fc_lettering_quote(&canvas->arena, legend_name(canvas, series)),
                        x_px / FC_PAGE_WIDTH_PX, y_px / canvas->height_px);
    return entry != NULL ? entry : "notitle";
}

void fc_canvas_open(fc_canvas *canvas, double area_height_px, double foot_px) {
    const fc_figure *figure = canvas->figure;
    const char *lines[MOST_SUBTITLE_LINES];
    const size_t line_count =
        fc_lettering_wrap(&canvas->arena, figure->subtitle ? figure->subtitle : "", TEXT_WIDTH_PX,
                          lines, MOST_SUBTITLE_LINES);
    double unused_px = 0;
    const size_t legend_rows = flow_legend(canvas, figure->series_count, &unused_px);
    const size_t head_px = TITLE_PX + line_count * FC_LINE_PX + legend_rows * LEGEND_ROW_PX +
                           (size_t)(legend_rows > 0 ? 3 : 2) * GAP_PX / 2;
    canvas->area.bottom = foot_px;
    canvas->area.top = foot_px + area_height_px;
    canvas->height_px = ceil(canvas->area.top + (double)head_px);

    const double bold_widening = 1.06;
    const char *title =
        fc_lettering_shorten(&canvas->arena, figure->title ? figure->title : "",
                             TEXT_WIDTH_PX / bold_widening * FC_FONT_PX / FC_TITLE_FONT_PX);
    fc_caption caption = {title, FC_PAGE_EDGE_PX, .y_px = canvas->height_px - 2.0 * GAP_PX};
    write_text(canvas, caption, " font title_font");
    caption.ink = soft_ink;
    for (size_t i = 0; i < line_count; i++) {
        caption.text = lines[i];
        caption.y_px = canvas->height_px - TITLE_PX - ((double)i + 0.4) * FC_LINE_PX;
        write_text(canvas, caption, "");
    }
}

void fc_canvas_ticks(fc_canvas *canvas, const char *axis_name, const fc_scale *scale) {
    fc_buffer *out = &canvas->settings;
    const bool reversed = scale->start_px > scale->end_px;
    if (scale->axis->is_log) {
        fc_buffer_format(out, "set logscale %s\n", axis_name);
    }
    fc_buffer_format(out, "set %srange [%.9e:%.9e]\nset %stics (", axis_name,
                     reversed ? scale->high : scale->low, reversed ? scale->low : scale->high,
                     axis_name);
    for (size_t i = 0; i < scale->tick_count; i++) {
        fc_buffer_format(out, "%s%s %.10g", i > 0 ? ", " : "",
                         fc_lettering_quote_tick(&canvas->arena, scale->ticks[i].label),
                         scale->ticks[i].at);
    }
    fc_buffer_add_text(out, ")\n");
}

/* Shortens the tick labels that are too wide, and returns the width of the widest. */
static double fit_tick_labels(fc_canvas *canvas, fc_scale *scale, double limit_px) {
    double widest_px = 0;
    for (size_t i = 0; i < scale->tick_count; i++) {
        fc_tick *tick = &scale->ticks[i];
        tick->label = fc_lettering_shorten(&canvas->arena, tick->label, limit_px);
        widest_px = fc_max(widest_px, fc_lettering_width(tick->label));
    }
    return widest_px;
}

static void write_axis_titles(fc_canvas *canvas) {
    const fc_box *area = &canvas->area;
    const fc_caption across = {
        fc_lettering_shorten(&canvas->arena, canvas->x.title, area->right - area->left),
        (area->left + area->right) / 2, FC_PAGE_EDGE_PX, .alignment = FC_ALIGN_CENTRE};
    const fc_caption upward = {fc_lettering_shorten(&canvas->arena, canvas->y.title, area->top),
                               FC_PAGE_EDGE_PX + GAP_PX / 2.0, (area->bottom + area->top) / 2,
                               .alignment = FC_ALIGN_CENTRE};
    write_text(canvas, across, "");
    write_text(canvas, upward, " rotate by 90");
}

void fc_canvas_open_with_axes(fc_canvas *canvas, double area_height_px, double right_px) {
    enum { X_TICKS = 9, Y_TICKS = 8, FOOT_PX = 66 };
    fc_scale *x = &canvas->x;
    fc_scale *y = &canvas->y;
    fc_scale_choose_ticks(x, X_TICKS, &canvas->arena);
    fc_scale_choose_ticks(y, Y_TICKS, &canvas->arena);
    if (canvas->arena.exhausted) {
        return;
    }
    const double x_label_px = fit_tick_labels(canvas, x, WIDEST_NAME_PX / 2.0);
    x->start_px = canvas->area.left = FC_PAGE_EDGE_PX + (y->title[0] != '\0' ? 2 * GAP_PX : 0) +
                                      fit_tick_labels(canvas, y, WIDEST_NAME_PX) + GAP_PX;
    x->end_px = canvas->area.right = FC_PAGE_WIDTH_PX - right_px;

    /* Names cannot be left out as numbers can, so crowded ones are turned upright. */
    const bool turned = x->axis->is_named &&
                        (x_label_px + GAP_PX) * (double)x->tick_count > x->end_px - x->start_px;
    fc_canvas_open(canvas, area_height_px, FOOT_PX + (turned ? x_label_px - FC_LINE_PX : 0));
    const bool downwards = canvas->figure->kind == FC_FIGURE_BARS;
    y->start_px = downwards ? canvas->area.top : canvas->area.bottom;
    y->end_px = downwards ? canvas->area.bottom : canvas->area.top;
    fc_scale_thin_ticks(x, turned ? FC_LINE_PX : x_label_px + GAP_PX);
    fc_scale_thin_ticks(y, FC_LINE_PX);
    fc_canvas_ticks(canvas, "x", x);
    fc_canvas_ticks(canvas, "y", y);
    if (turned) {
        fc_buffer_add_text(&canvas->settings, "set xtics rotate by 90 right\n");
    }
    write_axis_titles(canvas);
}
