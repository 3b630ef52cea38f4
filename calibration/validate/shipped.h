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

/* The largest run of one kind of work in one series, predicted without its publisher. */
typedef struct {
    fc_forecast_kind kind;
    const char *work;
    const char *gpu, *link; /* presets' names; no link inside one scale-up domain */
    double gpus;
    fc_accuracy_point point;
} fc_published_run;

/* calibration/validate/shipped_figures.c, which `make refit` writes, defines these. */
extern const fc_class_figures fc_shipped_figures[FC_ROW_CLASSES];
extern const fc_published_run fc_published_runs[];
extern const size_t fc_published_run_count;

/* A table of the classes that have rows, left-out errors first. Bit n of `kinds` selects the
 * classes of fc_measured_kind n. */
void fc_class_figures_describe(const fc_class_figures *figures, unsigned kinds,
                               fc_document *document);

/* A sentence and a table on the accuracy of this kind of forecast. */
void fc_shipped_accuracy_describe(fc_forecast_kind kind, fc_document *document);

#endif
