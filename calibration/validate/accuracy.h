/* Error figures over sets of predictions. */
#ifndef FC_CALIBRATION_VALIDATE_ACCURACY_H
#define FC_CALIBRATION_VALIDATE_ACCURACY_H

#include "calibration/predict.h"

/* Sorts the values; FC_ABSENT if there are none. */
double fc_quantile(double *values, size_t count, double probability);

/* The mean of |ln(predicted / measured)|, in which a row without a prediction counts as 0. */
double fc_mean_log_error(const fc_prediction *predictions, size_t count);

/* Errors are shares of the measured value. Each figure is FC_ABSENT where no row gives it. */
typedef struct {
    size_t rows;
    size_t failed; /* rows without a prediction, which no figure includes */
    double median; /* of the absolute errors, as is the next */
    double p90;
    double bias;               /* the median signed error; positive if predictions are too long */
    double coverage;           /* the share of rows inside their 80% range */
    double publisher_coverage; /* the mean of that share over the publishers */
    size_t publishers;
} fc_accuracy;

typedef struct {
    const char *label;
    fc_measured_kind kind;
    bool (*accepts)(const fc_prediction *prediction); /* NULL accepts every row of the kind */
    bool is_memory;                                   /* the figures are for memory, not time */
    const char *headline; /* its name among the few figures that sum up its kind; may be NULL */
    bool sizes_a_range;   /* its ranges are held to the target for coverage */
    unsigned figures;     /* a bit for each figure that it takes; 0 takes all */
} fc_row_class;

typedef enum {
    FC_CLASS_COLLECTIVES,
    FC_CLASS_SMALL,
    FC_CLASS_MEDIUM,
    FC_CLASS_LARGE,
    FC_CLASS_NETWORK,
    FC_CLASS_SHARP,
    FC_CLASS_EXCHANGE,
    FC_CLASS_FAR_COLLECTIVES,
    FC_CLASS_STEPS,
    FC_CLASS_DENSE,
    FC_CLASS_ANY_MOE,
    FC_CLASS_MOE,
    FC_CLASS_STOCK_MOE,
    FC_CLASS_FAR_STEPS,
    FC_CLASS_MEMORY,
    FC_CLASS_TPOT,
    FC_CLASS_TTFT,
    FC_CLASS_THROUGHPUT,
    FC_CLASS_SEPARATE_TPOT,
    FC_CLASS_SEPARATE_TTFT,
    FC_CLASS_SEPARATE_THROUGHPUT,
    FC_CLASS_TTFT_P99,
    FC_CLASS_LINK
} fc_class_id;

enum { FC_ROW_CLASSES = FC_CLASS_LINK + 1 };
extern const fc_row_class fc_row_classes[FC_ROW_CLASSES];

/* Either member may be NULL, which does not narrow the rows. */
typedef struct {
    const fc_row_class *row_class;
    const char *group; /* or several, with commas between */
} fc_row_filter;

bool fc_row_passes(fc_row_filter filter, const fc_prediction *prediction);

fc_status fc_accuracy_of(const fc_prediction *predictions, size_t count, fc_row_filter filter,
                         fc_accuracy *accuracy, fc_error *error);

/* How well the predictions order training runs. */
typedef struct {
    size_t runs;
    double rank_correlation; /* Spearman's, of model work per GPU-second; FC_ABSENT under 3 runs */
    size_t pairs;          /* of one group's runs, with one model on the same GPUs, over 5% apart */
    size_t pairs_in_order; /* whose faster run, for each token, was predicted to be faster */
} fc_ordering;

fc_status fc_ordering_of(const fc_prediction *predictions, size_t count, fc_row_filter filter,
                         fc_ordering *ordering, fc_error *error);

#endif
