/* Labels inside the plot area. Each takes the clearest of a few places near what it names, and
 * never covers another label: one with no free place is left out. */
#ifndef FC_REPORTS_PLOT_LABELS_H
#define FC_REPORTS_PLOT_LABELS_H

#include "reports/plot/canvas.h"

void fc_labels_avoid(fc_canvas *canvas, fc_box box, bool is_solid);

/* Makes labels prefer not to cross the straight line between two points, given in pixels. */
void fc_labels_avoid_line(fc_canvas *canvas, fc_point from, fc_point to);

/* Writes the clearest of the captions, the earliest among equals. */
void fc_labels_place(fc_canvas *canvas, const fc_caption *choices, size_t count);

void fc_labels_place_near(fc_canvas *canvas, const char *text, double x_px, double y_px);

/* Draws and labels the marks of both axes. */
void fc_labels_place_marks(fc_canvas *canvas);

#endif
