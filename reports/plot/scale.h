/* An axis made ready to draw: its range, its ticks and where it lies on the page, in pixels. */
#ifndef FC_REPORTS_PLOT_SCALE_H
#define FC_REPORTS_PLOT_SCALE_H

#include "reports/figure.h"

enum { FC_MAX_TICKS = 256 };

typedef struct {
    const fc_axis *axis;
    bool has_data;
    double low, high;
    double start_px, end_px;
    const char *title; /* the label, with the unit if the ticks lack it */
    fc_tick ticks[FC_MAX_TICKS];
    size_t tick_count;
} fc_scale;

/* Whether the value has a place on this kind of axis. */
bool fc_scale_accepts(const fc_scale *scale, double value);

/* Stretches the range to the value, as far as the axis's floor and ceiling allow. */
void fc_scale_include(fc_scale *scale, double value);

/* Takes in the marks, then adds these shares of the range at its ends; an end at zero stays. */
void fc_scale_pad(fc_scale *scale, double below, double above);

/* Takes the axis's own ticks, or chooses about `wanted` round ones. */
void fc_scale_choose_ticks(fc_scale *scale, size_t wanted, fc_arena *arena);

/* Keeps every k-th tick, for the least k that leaves `spacing_px` between them. */
void fc_scale_thin_ticks(fc_scale *scale, double spacing_px);

double fc_scale_pixel(const fc_scale *scale, double value);
bool fc_scale_shows(const fc_scale *scale, double value);

#endif
