/* The accuracy that `make refit` last measured, compiled in so that it needs no data. */
#ifndef FC_CALIBRATION_VALIDATE_SHIPPED_H
#define FC_CALIBRATION_VALIDATE_SHIPPED_H

#include "calibration/validate/accuracy.h"
#include "reports/accuracy_figure.h"
#include "reports/document.h"

typedef struct {
    fc_accuracy left_out; /* each group predicted by a fit without it */
    fc_accuracy fitted;   /* under the shipped constants */
} fc_class_figures;

typedef struct {
    fc_forecast_kind kind;
    fc_accuracy_point point;
} fc_published_point;

/* calibration/validate/shipped_figures.c, which `make refit` writes, defines these. The points are
 * the rows of calibration/published.csv, each predicted by a fit without its group. */
extern const fc_class_figures fc_shipped_figures[FC_ROW_CLASSES];
extern const fc_published_point fc_published_points[];
extern const size_t fc_published_point_count;

enum { FC_MAX_PUBLISHED_POINTS = 128 };

/* Fills `points`, which has room for FC_MAX_PUBLISHED_POINTS, and returns how many there are. */
size_t fc_shipped_points(fc_forecast_kind kind, fc_accuracy_point *points);

/* A table of the classes that have rows, left-out errors first. Bit n of `kinds` selects the
 * classes of fc_measured_kind n. */
void fc_class_figures_describe(const fc_class_figures *figures, unsigned kinds,
                               fc_document *document);

/* A sentence and a table on the accuracy of this kind of forecast. */
void fc_shipped_accuracy_describe(fc_forecast_kind kind, fc_document *document);

#endif
