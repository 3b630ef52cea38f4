/* Measurements bound to the constants that are being fitted. Each row is resolved once, and a
 * constant is only ever tried on the rows in its scope. */
#ifndef FC_CALIBRATION_FIT_FIT_PROBLEM_H
#define FC_CALIBRATION_FIT_FIT_PROBLEM_H

#include <gsl/gsl_matrix.h>

#include "calibration/predict.h"

/* Every row holds a resolved scenario, so this bounds a fit's memory. */
enum { FC_MAX_FIT_ROWS = 30000, FC_MAX_UNKNOWNS = 256 };

typedef struct {
    const fc_measurement *row;
    double weight; /* how many independent observations it is worth */
    double noise;  /* the usual size of its error, in ln(time) */
} fc_weighted_row;

/* A row gives one observation for its time and, if that was measured, one for its memory. */
typedef struct {
    fc_arena arena;
    const fc_constant *unknowns;
    size_t unknown_count;
    double values[FC_MAX_UNKNOWNS];  /* those last tried */
    size_t offsets[FC_MAX_UNKNOWNS]; /* of each unknown, a real, in fc_scenario */
    struct fc_bound_row *rows;
    size_t row_count;
    size_t observation_count;
    fc_weighted_row *observed; /* the row of each observation */
    fc_case *working;
} fc_fit_problem;

/* Rows that cannot be predicted are left out. The problem borrows its arguments; free it with
 * fc_arena_free(&problem->arena), after a failure too. */
fc_status fc_fit_problem_open(const fc_inputs *inputs, const fc_weighted_row *rows,
                              size_t row_count, const fc_constant *unknowns, size_t unknown_count,
                              fc_fit_problem *problem, fc_error *error);

/* Searches the layouts that rows leave on auto, and holds them until the next call. */
void fc_fit_problem_choose_layouts(fc_fit_problem *problem, const double *values);

/* ln(predicted / measured) for each observation. */
void fc_fit_problem_errors(fc_fit_problem *problem, const double *values, double *errors);

/* d ln(predicted) / d ln(value), by observation and unknown, given the errors at `values`. */
void fc_fit_problem_slopes(fc_fit_problem *problem, const double *values, const double *errors,
                           gsl_matrix *slopes);

#endif
