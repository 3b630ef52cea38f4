/* A picture as plain data, in the units that results are held in. reports/gnuplot.h draws it.
 * Builders never fail one by one; check the arena's `exhausted` at the end. Text is borrowed. */
#ifndef FC_REPORTS_FIGURE_H
#define FC_REPORTS_FIGURE_H

#include "core/arena.h"
#include "core/numeric.h"
#include "core/unit.h"
#include "core/wiring.h"

typedef enum {
    FC_FIGURE_LINES,    /* lines and points */
    FC_FIGURE_BARS,     /* named rows of horizontal spans: breakdowns, timelines, tornado charts */
    FC_FIGURE_HEAT_MAP, /* cells at whole x and y, coloured by `z` */
    FC_FIGURE_TIERS     /* a fabric, from the GPUs upwards */
} fc_figure_kind;

/* The Okabe-Ito palette, which readers with any common colour blindness can tell apart. */
typedef enum {
    FC_COLOUR_NEXT, /* by the series' place in the figure */
    FC_COLOUR_BLUE,
    FC_COLOUR_ORANGE,
    FC_COLOUR_GREEN,
    FC_COLOUR_RED,
    FC_COLOUR_PURPLE,
    FC_COLOUR_SKY,
    FC_COLOUR_BLACK,
    FC_COLOUR_YELLOW,
    FC_COLOUR_GREY,
    FC_COLOUR_PALE
} fc_colour;

typedef enum {
    FC_STYLE_LINE,
    FC_STYLE_DASHES,
    FC_STYLE_HALO, /* a broad line to lie under the others */
    FC_STYLE_LINE_POINTS,
    FC_STYLE_SMALL_POINTS,
    FC_STYLE_POINTS,
    FC_STYLE_BIG_POINTS
} fc_style;

typedef struct {
    double at;
    const char *label;
} fc_tick;

typedef struct {
    const char *label; /* without the unit */
    fc_unit unit;
    bool is_log;
    bool is_named;         /* its values are places in a list, and every tick's name is shown */
    double floor, ceiling; /* data beyond these is cut off; 0 for no limit */
    fc_tick *ticks;        /* none for round values */
    size_t tick_count;
    fc_tick *marks; /* labelled lines across the plot */
    size_t mark_count;
} fc_axis;

/* A point with an x or y of FC_ABSENT is a gap in its line. */
typedef struct {
    double x, y;
    double low, high; /* a range around y, where low < high */
    const char *label;
} fc_point;

typedef struct {
    size_t row;
    double from, to;
    const char *label; /* inside the span if it fits, or else beyond `to` */
} fc_span;

typedef struct {
    const char *name; /* NULL keeps it out of the legend */
    fc_style style;
    fc_colour colour;
    bool named_at_end; /* beside its last point, right of the plot, and not in the legend */
    fc_point *points;
    size_t point_count;
    fc_span *spans;
    size_t span_count;
} fc_series;

typedef struct {
    size_t column, row;
    double value;      /* FC_ABSENT leaves a hole */
    const char *label; /* written in place of the value; may be NULL */
} fc_heat_cell;

/* One row of boxes, which stand for however many the detail says there are. */
typedef struct {
    const char *name;
    const char *detail;
    const char *links; /* what joins it to the GPUs or to the tier nearer them */
    size_t boxes;
    size_t blocks; /* into which the boxes fall */
    fc_wiring wiring;
    fc_peering peering;
    size_t peers; /* boxes in each set */
    const char *peer_links;
    fc_colour colour;
} fc_tier;

typedef struct fc_figure {
    fc_arena *arena;
    fc_figure_kind kind;
    const char *title;
    const char *subtitle;
    fc_axis x, y, z;
    fc_series *series;
    size_t series_count;
    fc_heat_cell *cells;
    size_t cell_count;
    fc_tier *tiers; /* the lowest first */
    size_t tier_count;
    size_t gpu_tier; /* the tiers on either side are wired towards this one */
} fc_figure;

/* Text worded in the figure's memory; "" on failure. */
const char *fc_figure_text(fc_figure *figure, const char *format, ...) FC_PRINTF(2, 3);

/* Each returns the number of what it added, from 0. */
size_t fc_figure_series(fc_figure *figure, fc_series series);
size_t fc_figure_row(fc_figure *figure, const char *name);

void fc_figure_point(fc_figure *figure, size_t series, fc_point point);
void fc_figure_span(fc_figure *figure, size_t series, fc_span span);
void fc_figure_cell(fc_figure *figure, fc_heat_cell cell);
void fc_figure_tier(fc_figure *figure, fc_tier tier);
void fc_figure_tick(fc_figure *figure, fc_axis *axis, double at, const char *label);
void fc_figure_mark(fc_figure *figure, fc_axis *axis, double at, const char *label);

/* The series of this name, which is added if there is none yet. */
size_t fc_figure_series_like(fc_figure *figure, fc_series series);

/* Adds a span of `length` at the end of those already in the row. */
void fc_figure_stack(fc_figure *figure, size_t series, size_t row, double length,
                     const char *label);

/* Makes the axis logarithmic if positive values from `low` to `high` span too much for a ruler. */
void fc_axis_fit(fc_axis *axis, double low, double high);

#endif
