/* Levenberg-Marquardt from GSL, which has neither bounds nor a robust loss. So each value is
 * min + (max - min) / (1 + e^-x) of a free x, and each residual is the signed root of its loss. */
#include "calibration/fit/fit.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multilarge_nlinear.h>
#include <math.h>

/* The first round uses at least this noise, since a smoother loss has fewer false minima. */
#define SMOOTH_NOISE 0.1
/* A round ends when an iteration gains less than this share of the cost. */
#define LEAST_GAIN 2e-4
/* A start at a bound moves inside by this share of itself, where x still has a slope. */
#define START_MARGIN 0.01
/* A faint pull on x towards its start, so that it cannot run off where the logistic is flat. */
#define TETHER 0.1

/* A jump must gain this share of the cost. */
#define LEAST_JUMP_GAIN 0.1

enum { ROUNDS = 3, MOST_ITERATIONS = 40, MOST_JUMPS = 4 };

typedef struct {
    fc_fit_problem problem;
    fc_loss loss;
    bool yields[FC_MAX_UNKNOWNS];
    double least_noise;
    double values[FC_MAX_UNKNOWNS];
    double anchors[FC_MAX_UNKNOWNS]; /* x at the priors */
    gsl_matrix *jacobian;            /* of the residuals by x, where it was last asked for */
    double *errors;                  /* at `values` */
} fit_state;

typedef struct {
    double low, high;
} bounds;

static bounds bounds_of(const fc_constant *constant) {
    const fc_parameter *parameter = fc_key_parameter(constant->key);
    return (bounds){fc_max(parameter->min, 0), parameter->max};
}

static double free_variable(double value, bounds range) {
    const double margin = START_MARGIN * fc_min(value, range.high - range.low);
    const double inside = fc_clamp(value, range.low + margin, range.high - margin);
    return log((inside - range.low) / (range.high - inside));
}

static void take_variables(fit_state *state, const gsl_vector *x) {
    for (size_t j = 0; j < x->size; j++) {
        const bounds range = bounds_of(&state->problem.unknowns[j]);
        const double held = fc_clamp(gsl_vector_get(x, j), -100, 100);
        state->values[j] = range.low + (range.high - range.low) / (1 + exp(-held));
    }
    fc_fit_problem_errors(&state->problem, state->values, state->errors);
}

/* The signed root of a loss at z = error / noise, and its derivative. */
typedef struct {
    double value, slope;
} loss_root;

/* With h = sqrt(1 + z^2), the loss 2 (h - 1) is 2 z^2 / (1 + h). */
static loss_root soft_l1_root(double z) {
    const double h = sqrt(1 + z * z);
    return (loss_root){z * sqrt(2 / (1 + h)), sqrt((1 + h) / 2) / h};
}

static loss_root cauchy_root(double z) {
    const double growth = z * z / 4;
    const double root = copysign(2 * sqrt(log1p(growth)), z);
    return (loss_root){root, root != 0 ? z / (root * (1 + growth)) : 1};
}

static loss_root residual_of(const fit_state *state, size_t observation) {
    const fc_weighted_row *row = &state->problem.observed[observation];
    const double noise = fc_max(row->noise, state->least_noise);
    const double z = state->errors[observation] / noise;
    const loss_root root = state->loss == FC_LOSS_CAUCHY ? cauchy_root(z) : soft_l1_root(z);
    return (loss_root){sqrt(row->weight) * root.value, sqrt(row->weight) * root.slope / noise};
}

static loss_root prior_residual(const fit_state *state, size_t j) {
    const fc_constant *unknown = &state->problem.unknowns[j];
    const double z = log(state->values[j] / unknown->prior) / unknown->prior_log_sd;
    const loss_root root = state->yields[j] ? soft_l1_root(z) : (loss_root){z, 1};
    return (loss_root){root.value, root.slope / unknown->prior_log_sd};
}

/* The residuals are the observations, then the priors, then the tethers. */
static int residuals(const gsl_vector *x, void *context, gsl_vector *out) {
    fit_state *state = context;
    const size_t observations = state->problem.observation_count;
    take_variables(state, x);
    for (size_t i = 0; i < observations; i++) {
        gsl_vector_set(out, i, residual_of(state, i).value);
    }
    for (size_t j = 0; j < x->size; j++) {
        gsl_vector_set(out, observations + j, prior_residual(state, j).value);
        gsl_vector_set(out, observations + x->size + j,
                       TETHER * (gsl_vector_get(x, j) - state->anchors[j]));
    }
    return GSL_SUCCESS;
}

/* The derivatives of the observations and the priors by ln(value); the tethers' rows are zero. */
static void slopes_by_log_value(fit_state *state, gsl_matrix *out) {
    const size_t observations = state->problem.observation_count;
    fc_fit_problem_slopes(&state->problem, state->values, state->errors, out);
    for (size_t i = 0; i < observations; i++) {
        gsl_vector_view row = gsl_matrix_row(out, i);
        gsl_vector_scale(&row.vector, residual_of(state, i).slope);
    }
    for (size_t j = 0; j < out->size2; j++) {
        gsl_matrix_set(out, observations + j, j, prior_residual(state, j).slope);
    }
}

static void take_jacobian(fit_state *state, const gsl_vector *x) {
    gsl_matrix *out = state->jacobian;
    take_variables(state, x);
    slopes_by_log_value(state, out);
    for (size_t j = 0; j < x->size; j++) {
        const bounds range = bounds_of(&state->problem.unknowns[j]);
        const double value = state->values[j];
        gsl_vector_view column = gsl_matrix_column(out, j);
        gsl_vector_scale(&column.vector, (value - range.low) * (range.high - value) /
                                             ((range.high - range.low) * value));
        gsl_matrix_set(out, state->problem.observation_count + x->size + j, j, TETHER);
    }
}

/* J'J. A row feels only a few of the constants, which makes this ten times as fast as BLAS. */
static void multiply_by_itself(const gsl_matrix *jacobian, gsl_matrix *product) {
    gsl_matrix_set_zero(product);
    for (size_t i = 0; i < jacobian->size1; i++) {
        const double *row = gsl_matrix_const_ptr(jacobian, i, 0);
        for (size_t j = 0; j < jacobian->size2; j++) {
            double *sums = row[j] != 0 ? gsl_matrix_ptr(product, j, 0) : NULL;
            for (size_t k = 0; sums != NULL && k < jacobian->size2; k++) {
                sums[k] += row[j] * row[k];
            }
        }
    }
}

/* GSL asks for J'J whenever x has moved, and for products with the same J in between. */
static int apply_jacobian(CBLAS_TRANSPOSE_t transpose, const gsl_vector *x, const gsl_vector *in,
                          void *context, gsl_vector *out, gsl_matrix *product) {
    fit_state *state = context;
    if (product != NULL) {
        take_jacobian(state, x);
        multiply_by_itself(state->jacobian, product);
    }
    return out != NULL ? gsl_blas_dgemv(transpose, 1, state->jacobian, in, 0, out) : GSL_SUCCESS;
}

/* The models choose among algorithms, so the cost has kinks and its gradient need not vanish: a
 * round ends when the cost stops falling. */
static void descend(gsl_multilarge_nlinear_workspace *solver) {
    double norm = gsl_blas_dnrm2(gsl_multilarge_nlinear_residual(solver));
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        const int status = gsl_multilarge_nlinear_iterate(solver);
        const double before = norm;
        norm = gsl_blas_dnrm2(gsl_multilarge_nlinear_residual(solver));
        if (status != GSL_SUCCESS || norm * norm > before * before * (1 - LEAST_GAIN)) {
            return;
        }
    }
}

static double cost_of_values(fit_state *state) {
    fc_fit_problem_errors(&state->problem, state->values, state->errors);
    double cost = 0;
    for (size_t i = 0; i < state->problem.observation_count; i++) {
        cost += pow(residual_of(state, i).value, 2);
    }
    for (size_t j = 0; j < state->problem.unknown_count; j++) {
        cost += pow(prior_residual(state, j).value, 2);
    }
    return cost;
}

/* A time is the largest of several limits, so a constant has no slope until it becomes the limit: a
 * link at half its rate hides behind the copy channels. This makes the one long move of a yielding
 * constant that lowers the cost most, and tells whether there was one. */
static bool jump(fit_state *state) {
    static const double factors[] = {0.125, 0.25, 0.35, 0.5, 0.6, 0.7, 0.8, 1.4, 2, 4, 8};
    double best_cost = (1 - LEAST_JUMP_GAIN) * cost_of_values(state);
    double *best = NULL;
    double best_value = 0;
    for (size_t j = 0; j < state->problem.unknown_count; j++) {
        const double held = state->values[j];
        const bounds range = bounds_of(&state->problem.unknowns[j]);
        for (size_t f = 0; state->yields[j] && f < FC_COUNT_OF(factors); f++) {
            state->values[j] = fc_clamp(held * factors[f], range.low, range.high);
            const double cost = cost_of_values(state);
            if (cost < best_cost) {
                best_cost = cost;
                best = &state->values[j];
                best_value = *best;
            }
        }
        state->values[j] = held;
    }
    if (best != NULL) {
        *best = best_value;
    }
    return best != NULL;
}

static void run_rounds(fit_state *state, const fc_fit_data *data,
                       gsl_multilarge_nlinear_workspace *solver) {
    const size_t count = state->problem.unknown_count;
    double start[FC_MAX_UNKNOWNS];
    gsl_vector_view x = gsl_vector_view_array(start, count);
    for (size_t j = 0; j < count; j++) {
        const fc_constant *unknown = &state->problem.unknowns[j];
        state->values[j] = unknown->value;
        state->anchors[j] = free_variable(unknown->prior, bounds_of(unknown));
    }
    gsl_multilarge_nlinear_fdf functions = {.f = residuals,
                                            .df = apply_jacobian,
                                            .n = state->problem.observation_count + 2 * count,
                                            .p = count,
                                            .params = state};
    for (int round = data->starts_close ? 1 : 0; round < ROUNDS; round++) {
        state->least_noise = round == 0 ? SMOOTH_NOISE : 0;
        fc_fit_problem_choose_layouts(&state->problem, state->values);
        for (int jumps = 0;
             !data->starts_close && round + 1 < ROUNDS && jumps < MOST_JUMPS && jump(state);
             jumps++) {
        }
        for (size_t j = 0; j < count; j++) {
            start[j] = free_variable(state->values[j], bounds_of(&state->problem.unknowns[j]));
        }
        if (gsl_multilarge_nlinear_init(&x.vector, &functions, solver) == GSL_SUCCESS) {
            descend(solver);
            gsl_vector_memcpy(&x.vector, gsl_multilarge_nlinear_position(solver));
        }
        take_variables(state, &x.vector);
    }
}

static fc_status solve(fit_state *state, const fc_fit_data *data, fc_constant *constants,
                       gsl_matrix *information, fc_error *error) {
    const size_t count = state->problem.unknown_count;
    const size_t observations = state->problem.observation_count;
    gsl_multilarge_nlinear_parameters method = gsl_multilarge_nlinear_default_parameters();
    method.scale = gsl_multilarge_nlinear_scale_levenberg;
    method.solver = gsl_multilarge_nlinear_solver_cholesky;
    fc_arena *arena = &state->problem.arena;
    state->errors = fc_arena_alloc(arena, observations + 1, sizeof(double));
    double *cells = fc_arena_alloc(arena, observations + 2 * count, count * sizeof *cells);
    gsl_multilarge_nlinear_workspace *solver =
        arena->exhausted ? NULL
                         : gsl_multilarge_nlinear_alloc(gsl_multilarge_nlinear_trust, &method,
                                                        observations + 2 * count, count);
    if (solver == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    gsl_matrix_view view = gsl_matrix_view_array(cells, observations + 2 * count, count);
    gsl_matrix *slopes = &view.matrix;
    state->jacobian = slopes;
    run_rounds(state, data, solver);
    state->jacobian = NULL;
    slopes_by_log_value(state, slopes);
    for (size_t j = 0; j < count; j++) {
        const gsl_vector_view column = gsl_matrix_column(slopes, j);
        constants[j].value = state->values[j];
        constants[j].log_sd = 1 / gsl_blas_dnrm2(&column.vector);
    }
    if (information != NULL) {
        multiply_by_itself(slopes, information);
    }
    gsl_multilarge_nlinear_free(solver);
    return FC_OK;
}

static fc_status check_fittable(const fc_constant *constant, fc_error *error) {
    const fc_parameter *parameter = fc_key_parameter(constant->key);
    if (parameter->field.type != FC_TYPE_REAL) {
        return FC_REFUSE(error, "%s cannot be fitted: it is not a continuous quantity",
                         fc_key_full_name(constant->key).text);
    }
    if (!(constant->prior > 0 && constant->value > 0 && constant->prior_log_sd > 0)) {
        return FC_REFUSE(error, "%s cannot be fitted: its prior and prior_log_sd must be above 0",
                         fc_key_full_name(constant->key).text);
    }
    return FC_OK;
}

fc_status fc_fit(const fc_fit_data *data, fc_constant *constants, size_t count,
                 gsl_matrix *information, fc_error *error) {
    for (size_t j = 0; j < count; j++) {
        FC_TRY(check_fittable(&constants[j], error));
    }
    if (count == 0) {
        return FC_OK;
    }
    fit_state state = {.loss = data->loss};
    for (size_t j = 0; data->prior_yields != NULL && j < count; j++) {
        state.yields[j] = data->prior_yields(constants[j].key);
    }
    fc_status status = fc_fit_problem_open(data->inputs, data->rows, data->row_count, constants,
                                           count, &state.problem, error);
    if (status == FC_OK) {
        status = solve(&state, data, constants, information, error);
    }
    fc_arena_free(&state.problem.arena);
    return status;
}
