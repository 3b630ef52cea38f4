/* Fits constants to a user's own measurements, with the values in force as priors.
 * docs/calibration.md describes the method. */
#ifndef FC_CALIBRATION_CALIBRATE_CALIBRATE_H
#define FC_CALIBRATION_CALIBRATE_CALIBRATE_H

#include "calibration/fit/fit.h"
#include "core/buffer.h"
#include "reports/document.h"

typedef enum {
    FC_IDENTIFIED,
    FC_ENTANGLED,   /* fitted, but the data fix only a combination of it and others */
    FC_UNIDENTIFIED /* left at its prior, and out of the file */
} fc_identification;

typedef struct {
    fc_constant constant;
    fc_identification identification;
    double low, high; /* the 95% interval */
} fc_estimate;

/* The nccl-tests sweep that would say most about what is still uncertain. */
typedef struct {
    fc_op op;
    int64_t nodes, gpus_per_node; /* no nodes if no sweep can be priced on this hardware */
    fc_key sharpened;             /* the constant that it would narrow most */
} fc_next_run;

/* The run on one node that tells a slow network from slow nodes. */
typedef struct {
    int64_t gpus;
    double size_bytes;        /* of an AllReduce */
    double fitted_s, rival_s; /* what it takes under each explanation */
} fc_telling_run;

/* A zeroed calibration is ready; free it with fc_calibration_free, after a failure too. */
typedef struct {
    fc_arena arena;
    fc_inputs inputs; /* the user's, with the fitted constants and the trials on top */
    bool keys_are_named;
    fc_weighted_row *rows; /* those that were fitted */
    fc_prediction *before, *after;
    size_t row_count;
    const char **omissions; /* why other rows were not */
    size_t omission_count;
    fc_estimate *estimates;
    size_t estimate_count;
    double kept_share;       /* of the fitted shifts, which scattered rows hold back */
    fc_measurements anchors; /* forecasts that the data do not speak about, and the fit keeps */
    fc_constant *rival;      /* a second explanation, as good as the fit; NULL if there is none */
    size_t rival_count;
    fc_telling_run telling; /* if there is a rival */
    fc_next_run next;       /* after fc_calibration_choose_next */
} fc_calibration;

/* Each of `wanted` is a list of KEY or KEY=START, separated by commas; with none, whatever the data
 * identify is fitted. Refuses only data that cannot be true. The calibration
 * borrows `set` and `inputs`. */
fc_status fc_calibrate(const fc_measurements *set, const fc_inputs *inputs,
                       const char *const *wanted, size_t wanted_count, fc_calibration *calibration,
                       fc_error *error);

fc_status fc_calibration_choose_next(fc_calibration *self, fc_error *error);

fc_status fc_calibration_describe(const fc_calibration *calibration, fc_document *document,
                                  fc_error *error);

/* The file that --calibration reads. It includes any calibration that this one started from. */
fc_status fc_calibration_print(const fc_calibration *calibration, fc_buffer *out, fc_error *error);

void fc_calibration_free(fc_calibration *calibration);

#endif
