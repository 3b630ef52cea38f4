/* A kind of measurement: how a table gives it, what predicts it, and which constants it fits. */
#ifndef FC_CALIBRATION_KINDS_KIND_H
#define FC_CALIBRATION_KINDS_KIND_H

#include "analysis/evidence/forecast.h"
#include "calibration/fit/loss.h"
#include "calibration/measurements.h"

/* Its columns are measured_STEMSUFFIX, predicted_STEMSUFFIX and STEMerror_pct. Inside the library
 * every figure is a time, so a rate is held as its reciprocal. */
typedef struct {
    const char *stem;   /* "" or "ttft_" */
    const char *suffix; /* "s" or "per_s" */
    bool is_rate;
} fc_measured_figure;

/* Runs with the same job differ only in their layout. */
typedef struct {
    double parameters;
    double tokens_per_step;
    int64_t seq_len;
    fc_precision precision;
    double flops_per_gpu; /* the model's work in one step */
} fc_job_size;

enum { FC_MAX_FIGURES = 4, FC_MAX_CHOICE_BYTES = 128 };

/* What the models say of one case. */
typedef struct {
    double time_s;                   /* of the measurement's own figure */
    double figure_s[FC_MAX_FIGURES]; /* 0 where the case has no such figure */
    unsigned restated;  /* a bit for each figure that only repeats an input, so tests nothing */
    double least_share; /* these two as in fc_forecast */
    double traffic_share;
    double memory_bytes; /* 0 if the kind predicts none */
    fc_job_size job;     /* zero if the kind has no layouts to rank */
    _Alignas(max_align_t) unsigned char choices[FC_MAX_CHOICE_BYTES]; /* see fc_forecast */
} fc_reading;

/* A parameter that differs between clusters, so that `calibrate` always tries it. */
typedef struct {
    const char *name;
    double log_sd;         /* of its prior */
    const char *holds_for; /* the key of the preset that its fitted value goes with */
} fc_cluster_trait;

enum { FC_MAX_TRAITS = 3 };

typedef struct {
    const char *name;   /* also its step of `make refit` */
    const char *marker; /* a row that sets this key is of this kind; NULL takes what none claims */
    fc_measured_figure figures[FC_MAX_FIGURES];
    size_t figure_count; /* 0 if only logs give it; it then has one time */
    size_t chief_figure; /* which a report shows as evidence */
    bool has_range;      /* and a basis, as forecasts of the next member's kind have */
    fc_forecast_kind forecast;
    const char *constants_path; /* the shipped constants that it fits; may be NULL */
    fc_loss loss;
    double least_noise; /* in ln(time), by which reruns differ; 0 if as little as any benchmark */
    double row_weight;  /* of each measurement in a refit; 0 gives every group the same weight */
    fc_cluster_trait traits[FC_MAX_TRAITS]; /* the list ends at one without a name */
    const char *software; /* the key of the preset that the user's fit holds for; NULL if the GPU */

    /* Fills the zeroed reading, apart from time_s, for a prepared case. */
    fc_status (*read)(const fc_measurement *row, const fc_case *input, fc_reading *reading,
                      fc_error *error);
} fc_measured_descriptor;

/* Each kind builds on the constants of those before it. */
const fc_measured_descriptor *fc_measured_descriptor_of(fc_measured_kind kind);

typedef struct {
    char text[64];
} fc_column_name;

/* "PREFIXSTEMINFIXSUFFIX", as in predicted_ ttft_ p90_ s. */
fc_column_name fc_figure_column(const char *prefix, const fc_measured_figure *figure,
                                const char *infix);

#endif
