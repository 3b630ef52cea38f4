/* The page that a gnuplot script is laid out on, in pixels from its lower left corner. Margins are
 * set here, not by gnuplot, so that the place of everything is known and labels can be kept apart.
 */
#ifndef FC_REPORTS_PLOT_CANVAS_H
#define FC_REPORTS_PLOT_CANVAS_H

#include "core/buffer.h"
#include "reports/plot/lettering.h"
#include "reports/plot/scale.h"

enum { FC_PAGE_WIDTH_PX = 900, FC_PAGE_EDGE_PX = 18 };

typedef struct {
    double left, bottom, right, top;
} fc_box;

typedef struct {
    fc_box box;
    bool is_solid; /* no label may cover it; labels only prefer to avoid the others */
} fc_obstacle;

typedef struct {
    const fc_figure *figure;
    fc_arena arena;
    fc_buffer settings; /* the commands before `plot` */
    fc_buffer data;
    fc_buffer plots; /* the arguments of `plot` */
    double height_px;
    fc_box area; /* inside the axes */
    fc_scale x, y;
    fc_obstacle *obstacles;
    size_t obstacle_count;
} fc_canvas;

typedef enum { FC_ALIGN_LEFT, FC_ALIGN_CENTRE, FC_ALIGN_RIGHT } fc_alignment;

typedef struct {
    const char *text;
    double x_px, y_px;
    fc_alignment alignment;
    bool is_bold;
    const char *ink; /* NULL for the usual dark grey */
} fc_caption;

/* "#0072B2". */
const char *fc_colour_code(fc_colour colour);

/* The ink that can be read on this colour. */
const char *fc_colour_ink(fc_colour colour);

/* Sizes the page around a plot area of this height, and writes the title above it. */
void fc_canvas_open(fc_canvas *canvas, double area_height_px, double foot_px);

/* Opens the page with ticked and titled axes, from scales whose ranges are final. */
void fc_canvas_open_with_axes(fc_canvas *canvas, double area_height_px, double right_px);

/* The `title` clause of a series' plot, which puts it in the legend. */
const char *fc_canvas_legend_entry(fc_canvas *canvas, size_t series);

void fc_canvas_ticks(fc_canvas *canvas, const char *axis_name, const fc_scale *scale);
void fc_canvas_caption(fc_canvas *canvas, fc_caption caption);

/* Starts one more argument of `plot`. */
fc_buffer *fc_canvas_plot(fc_canvas *canvas);

/* Each kind of figure; false if the figure holds nothing that can be drawn. */
bool fc_draw_lines(fc_canvas *canvas);
bool fc_draw_bars(fc_canvas *canvas);
bool fc_draw_heat_map(fc_canvas *canvas);
bool fc_draw_tiers(fc_canvas *canvas);

#endif
