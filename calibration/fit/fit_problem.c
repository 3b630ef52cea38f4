#include "calibration/fit/fit_problem.h"

#include <math.h>

/* The error charged where trial values leave a row without a prediction: e^5 times too slow. */
#define FAILED_ERROR 5.0
/* In ln(value); wide enough to span the steps of a quantity held in whole credits or packets. */
#define SLOPE_STEP 0.01

/* What one unknown does to one row. */
typedef enum {
    OUT_OF_SCOPE,
    FLAT, /* in force, but without effect when last tried: a term of a losing algorithm, say */
    SLOPED
} influence;

enum { MOST_OBSERVATIONS = FC_MAX_FIGURES + 1 };

/* One run, with an observation for each figure that was measured, and one for its memory. */
typedef struct fc_bound_row {
    const fc_measurement *row; /* of the first figure */
    fc_scenario scenario;
    unsigned char given_choices[FC_MAX_CHOICE_BYTES];
    size_t first_observation;
    size_t figure_count;
    size_t observation_count;
    uint8_t *influences; /* of each unknown */
    bool is_current;     /* whether `errors` are those of `scenario` */
    double errors[MOST_OBSERVATIONS];
} bound_row;

static const fc_forecast_descriptor *forecast_of(const fc_measurement *row) {
    return fc_forecast_descriptor_of(fc_measured_descriptor_of(row->kind)->forecast);
}

static bool shares_last_run(const fc_fit_problem *problem, const fc_measurement *row) {
    if (!row->shares_run || problem->row_count == 0) {
        return false;
    }
    const bound_row *last = &problem->rows[problem->row_count - 1];
    return last->row->settings == row->settings && last->observation_count == last->figure_count &&
           last->figure_count < FC_MAX_FIGURES;
}

static void add_observation(fc_fit_problem *problem, fc_weighted_row weighted) {
    problem->rows[problem->row_count - 1].observation_count++;
    problem->observed[problem->observation_count++] = weighted;
}

static void set_unknown(const fc_fit_problem *problem, size_t unknown, double value,
                        fc_scenario *scenario) {
    memcpy((char *)scenario + problem->offsets[unknown], &value, sizeof value);
}

/* The unknowns are the last constants of the working case's inputs. */
static void bind_row(fc_fit_problem *problem, fc_weighted_row weighted, uint8_t *influences) {
    fc_case *working = problem->working;
    fc_reading reading;
    if (fc_measurement_predict(weighted.row, working, &reading, NULL) != FC_OK ||
        (reading.restated >> weighted.row->figure & 1) != 0) {
        return;
    }
    if (shares_last_run(problem, weighted.row)) {
        problem->rows[problem->row_count - 1].figure_count++;
        add_observation(problem, weighted);
        return;
    }
    fc_origins origins;
    fc_origins_of(working->inputs, &working->scenario, &origins);
    const size_t first = working->inputs->constant_count - problem->unknown_count;
    for (size_t j = 0; j < problem->unknown_count; j++) {
        const fc_key key = problem->unknowns[j].key;
        const fc_constant *in_force = origins.of[key.group][key.row].constant;
        influences[j] = in_force == &working->inputs->constants[first + j] ? SLOPED : OUT_OF_SCOPE;
    }
    bound_row *bound = &problem->rows[problem->row_count++];
    *bound = (bound_row){.row = weighted.row,
                         .scenario = working->scenario,
                         .first_observation = problem->observation_count,
                         .figure_count = 1,
                         .influences = influences};
    const fc_forecast_descriptor *forecast = forecast_of(weighted.row);
    memcpy(bound->given_choices, (const char *)&bound->scenario + forecast->choices_offset,
           forecast->choices_bytes);
    add_observation(problem, weighted);
    if (weighted.row->measured_memory_bytes > 0 && reading.memory_bytes > 0) {
        add_observation(problem, weighted);
    }
}

static fc_status bind_rows(const fc_inputs *inputs, const fc_weighted_row *rows, size_t row_count,
                           fc_fit_problem *problem, fc_error *error) {
    fc_arena *arena = &problem->arena;
    const size_t count = problem->unknown_count;
    fc_inputs *layered = fc_arena_alloc(arena, 1, sizeof *layered);
    fc_constant *constants =
        fc_arena_alloc(arena, inputs->constant_count + count + 1, sizeof *constants);
    uint8_t *influences = fc_arena_alloc(arena, row_count + 1, count + 1);
    problem->working = fc_arena_alloc(arena, 1, sizeof *problem->working);
    problem->rows = fc_arena_alloc(arena, row_count + 1, sizeof *problem->rows);
    problem->observed = fc_arena_alloc(arena, 2 * row_count + 1, sizeof *problem->observed);
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < inputs->constant_count + count; i++) {
        constants[i] = i < inputs->constant_count ? inputs->constants[i]
                                                  : problem->unknowns[i - inputs->constant_count];
    }
    *layered = *inputs;
    layered->constants = constants;
    layered->constant_count += count;
    problem->working->inputs = layered;
    for (size_t i = 0; i < row_count; i++) {
        bind_row(problem, rows[i], influences + i * count);
    }
    return FC_OK;
}

fc_status fc_fit_problem_open(const fc_inputs *inputs, const fc_weighted_row *rows,
                              size_t row_count, const fc_constant *unknowns, size_t unknown_count,
                              fc_fit_problem *problem, fc_error *error) {
    *problem = (fc_fit_problem){.unknowns = unknowns, .unknown_count = unknown_count};
    if (row_count > FC_MAX_FIT_ROWS || unknown_count > FC_MAX_UNKNOWNS) {
        return FC_REFUSE(error,
                         "%zu measurements and %zu constants are too many for one fit; allowed: "
                         "%d and %d",
                         row_count, unknown_count, FC_MAX_FIT_ROWS, FC_MAX_UNKNOWNS);
    }
    for (size_t j = 0; j < unknown_count; j++) {
        problem->offsets[j] = fc_key_field(unknowns[j].key).offset;
    }
    return bind_rows(inputs, rows, row_count, problem, error);
}

/* Writes the values that differ from the last ones into the rows in their scope. */
static void take_values(fc_fit_problem *problem, const double *values) {
    const size_t bytes = problem->unknown_count * sizeof *values;
    if (fc_same_bytes(values, problem->values, bytes)) {
        return;
    }
    for (size_t i = 0; i < problem->row_count; i++) {
        bound_row *bound = &problem->rows[i];
        for (size_t j = 0; j < problem->unknown_count; j++) {
            if (bound->influences[j] != OUT_OF_SCOPE && values[j] != problem->values[j]) {
                set_unknown(problem, j, values[j], &bound->scenario);
                bound->is_current = false;
            }
        }
    }
    memcpy(problem->values, values, bytes);
}

void fc_fit_problem_choose_layouts(fc_fit_problem *problem, const double *values) {
    take_values(problem, values);
    for (size_t i = 0; i < problem->row_count; i++) {
        bound_row *bound = &problem->rows[i];
        const fc_measurement *row = bound->row;
        if (forecast_of(row)->choices_bytes > 0) {
            bound->is_current = false;
            problem->working->scenario = bound->scenario;
            fc_hold_choices(row->kind, bound->given_choices, &problem->working->scenario);
            fc_reading reading;
            if (fc_measurement_evaluate(row, problem->working, &reading, NULL) == FC_OK) {
                fc_hold_choices(row->kind, reading.choices, &bound->scenario);
            }
        }
    }
}

static double error_of(double predicted, double measured) {
    return predicted > 0 && isfinite(predicted) ? log(predicted / measured) : FAILED_ERROR;
}

/* The run's errors under the working scenario. */
static void observe(const fc_fit_problem *problem, const bound_row *bound, double *errors) {
    fc_reading reading;
    if (fc_measurement_evaluate(bound->row, problem->working, &reading, NULL) != FC_OK) {
        reading = (fc_reading){0};
    }
    for (size_t k = 0; k < bound->observation_count; k++) {
        const fc_measurement *row = problem->observed[bound->first_observation + k].row;
        errors[k] = k < bound->figure_count
                        ? error_of(reading.figure_s[row->figure], row->measured_s)
                        : error_of(reading.memory_bytes, row->measured_memory_bytes);
    }
}

void fc_fit_problem_errors(fc_fit_problem *problem, const double *values, double *errors) {
    take_values(problem, values);
    for (size_t i = 0; i < problem->row_count; i++) {
        bound_row *bound = &problem->rows[i];
        if (!bound->is_current) {
            problem->working->scenario = bound->scenario;
            observe(problem, bound, bound->errors);
            bound->is_current = true;
        }
        memcpy(errors + bound->first_observation, bound->errors,
               bound->observation_count * sizeof *errors);
    }
}

/* The trial values of one set of slopes. */
typedef struct {
    const double *values;
    double moved[FC_MAX_UNKNOWNS];
    double steps[FC_MAX_UNKNOWNS];
    const double *errors;
    gsl_matrix *slopes;
} probe;

static void set_flat_unknowns(const fc_fit_problem *problem, const bound_row *bound,
                              const double *values) {
    for (size_t j = 0; j < problem->unknown_count; j++) {
        if (bound->influences[j] == FLAT) {
            set_unknown(problem, j, values[j], &problem->working->scenario);
        }
    }
}

/* Most unknowns in a row's scope are flat. One evaluation with all of them moved confirms that. */
static void confirm_flat(const fc_fit_problem *problem, bound_row *bound, const probe *trial) {
    set_flat_unknowns(problem, bound, trial->moved);
    double after[MOST_OBSERVATIONS] = {0};
    observe(problem, bound, after);
    set_flat_unknowns(problem, bound, trial->values);
    if (!fc_same_bytes(after, trial->errors + bound->first_observation,
                       bound->observation_count * sizeof *after)) {
        for (size_t j = 0; j < problem->unknown_count; j++) {
            bound->influences[j] = bound->influences[j] == FLAT ? SLOPED : bound->influences[j];
        }
    }
}

static void take_slope(const fc_fit_problem *problem, bound_row *bound, size_t unknown,
                       const probe *trial) {
    set_unknown(problem, unknown, trial->moved[unknown], &problem->working->scenario);
    double after[MOST_OBSERVATIONS] = {0};
    observe(problem, bound, after);
    set_unknown(problem, unknown, trial->values[unknown], &problem->working->scenario);
    bound->influences[unknown] = FLAT;
    for (size_t k = 0; k < bound->observation_count; k++) {
        const size_t at = bound->first_observation + k;
        const double before = trial->errors[at];
        if (after[k] != before && after[k] != FAILED_ERROR && before != FAILED_ERROR) {
            gsl_matrix_set(trial->slopes, at, unknown, (after[k] - before) / trial->steps[unknown]);
            bound->influences[unknown] = SLOPED;
        }
    }
}

void fc_fit_problem_slopes(fc_fit_problem *problem, const double *values, const double *errors,
                           gsl_matrix *slopes) {
    probe trial = {.values = values, .errors = errors, .slopes = slopes};
    for (size_t j = 0; j < problem->unknown_count; j++) {
        const double most = fc_key_parameter(problem->unknowns[j].key)->max;
        trial.steps[j] = values[j] * exp(SLOPE_STEP) <= most ? SLOPE_STEP : -SLOPE_STEP;
        trial.moved[j] = values[j] * exp(trial.steps[j]);
    }
    take_values(problem, values);
    gsl_matrix_set_zero(slopes);
    for (size_t i = 0; i < problem->row_count; i++) {
        bound_row *bound = &problem->rows[i];
        problem->working->scenario = bound->scenario;
        confirm_flat(problem, bound, &trial);
        for (size_t j = 0; j < problem->unknown_count; j++) {
            if (bound->influences[j] == SLOPED) {
                take_slope(problem, bound, j, &trial);
            }
        }
    }
}
