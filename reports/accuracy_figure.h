/* Measured against predicted times, with each prediction's range. */
#ifndef FC_REPORTS_ACCURACY_FIGURE_H
#define FC_REPORTS_ACCURACY_FIGURE_H

#include "reports/figure.h"

typedef struct {
    const char *group; /* chooses the colour; may be NULL */
    double measured_s;
    double predicted_s;   /* 0 or FC_ABSENT leaves the point out */
    double low_s, high_s; /* the 10th and 90th percentiles; 0 or FC_ABSENT for no range */
} fc_accuracy_point;

typedef enum {
    FC_ACCURACY_PARITY, /* predicted against measured, around the diagonal */
    FC_ACCURACY_ERROR   /* the error in percent against the measured time */
} fc_accuracy_view;

/* Fills a figure that has only its arena set. */
void fc_accuracy_figure(const fc_accuracy_point *points, size_t count, fc_accuracy_view view,
                        fc_figure *figure);

#endif
