/* Chooses the next benchmark by the information that it would add about the collective constants:
 * gain = ln det(known + S'S) - ln det(known), where S holds the slopes of its predictions in units
 * of noise and prior (a D-optimal design; Atkinson and Donev, Optimum Experimental Designs). */
#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

#include "calibration/calibrate/steps.h"

/* A sweep is priced at 8 B, 64 B, ... 8 GiB. */
enum { SWEEP_SIZES = 11, SIZE_FACTOR = 8, KNOWN_ROWS = 250, MOST_SETTINGS = 64 };

/* The error of one point in a sweep, for which three doublings count as one. */
#define POINT_NOISE 0.1
/* A run on more nodes than the user has shown must gain this many times as much. */
#define MORE_NODES_PREMIUM 2.0

typedef struct {
    fc_calibration *calibration;
    fc_case base; /* the largest run so far */
    const fc_measurement *base_row;
    fc_unknowns unknowns;
    gsl_matrix_view known, trial;
    double best_gain;
} search;

static fc_status add_slopes(const search *self, fc_fit_problem *problem, gsl_matrix *information,
                            fc_error *error) {
    const size_t count = self->unknowns.count;
    const size_t observations = problem->observation_count;
    double *errors = fc_arena_alloc(&problem->arena, observations * (count + 1), sizeof *errors);
    if (errors == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    gsl_matrix_view slopes = gsl_matrix_view_array(errors + observations, observations, count);
    double values[FC_MAX_UNKNOWNS];
    for (size_t j = 0; j < count; j++) {
        values[j] = self->unknowns.items[j].value;
    }
    fc_fit_problem_errors(problem, values, errors);
    fc_fit_problem_slopes(problem, values, errors, &slopes.matrix);
    for (size_t i = 0; i < observations; i++) {
        for (size_t j = 0; j < count; j++) {
            *gsl_matrix_ptr(&slopes.matrix, i, j) *= sqrt(problem->observed[i].weight) *
                                                     self->unknowns.items[j].prior_log_sd /
                                                     POINT_NOISE;
        }
    }
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, &slopes.matrix, &slopes.matrix, 1, information);
    return FC_OK;
}

static fc_status add_information(const search *self, const fc_weighted_row *rows, size_t row_count,
                                 gsl_matrix *information, fc_error *error) {
    fc_fit_problem problem;
    fc_status status =
        fc_fit_problem_open(&self->calibration->inputs, rows, row_count, self->unknowns.items,
                            self->unknowns.count, &problem, error);
    if (status == FC_OK && problem.observation_count > 0) {
        status = add_slopes(self, &problem, information, error);
    }
    fc_arena_free(&problem.arena);
    return status;
}

/* Overwrites the matrix, which the priors keep positive definite. */
static double log_determinant(gsl_matrix *matrix) {
    gsl_linalg_cholesky_decomp1(matrix);
    double sum = 0;
    for (size_t j = 0; j < matrix->size1; j++) {
        sum += 2 * log(gsl_matrix_get(matrix, j, j));
    }
    return sum;
}

static fc_setting setting_of(const search *self, const void *member, double value) {
    return (fc_setting){fc_scenario_key_of(&self->base.scenario, member), {value}, "next run"};
}

/* The base row's hardware, with the candidate's operation and scale. The size comes last. */
static size_t sweep_settings(const search *self, fc_next_run run, fc_setting *settings) {
    const fc_scenario *scenario = &self->base.scenario;
    size_t count = 0;
    for (size_t i = 0; i < self->base_row->setting_count && count + 4 < MOST_SETTINGS; i++) {
        if (strcmp(fc_key_section(self->base_row->settings[i].key), "collective") != 0) {
            settings[count++] = self->base_row->settings[i];
        }
    }
    settings[count++] =
        setting_of(self, fc_scenario_job_gpus(scenario), (double)(run.nodes * run.gpus_per_node));
    settings[count++] = setting_of(self, &scenario->collective.op, run.op);
    settings[count++] = setting_of(self, &scenario->collective.algorithm, FC_ALGORITHM_AUTO);
    settings[count++] = setting_of(self, &scenario->collective.size_bytes, 0);
    return count;
}

static fc_key most_sharpened(const search *self) {
    size_t best = 0;
    double best_ratio = 0;
    for (size_t j = 0; j < self->unknowns.count; j++) {
        const double ratio =
            gsl_matrix_get(&self->trial.matrix, j, j) / gsl_matrix_get(&self->known.matrix, j, j);
        if (ratio > best_ratio) {
            best_ratio = ratio;
            best = j;
        }
    }
    return self->unknowns.items[best].key;
}

static fc_status try_run(search *self, fc_next_run run, double premium, fc_error *error) {
    fc_setting settings[SWEEP_SIZES][MOST_SETTINGS];
    fc_measurement points[SWEEP_SIZES];
    fc_weighted_row rows[SWEEP_SIZES];
    for (size_t i = 0; i < SWEEP_SIZES; i++) {
        const size_t count = sweep_settings(self, run, settings[i]);
        settings[i][count - 1].value.number = pow(SIZE_FACTOR, (double)i + 1);
        points[i] =
            (fc_measurement){.settings = settings[i], .setting_count = count, .measured_s = 1};
        rows[i] = (fc_weighted_row){&points[i], 1, POINT_NOISE};
    }
    gsl_matrix *trial = &self->trial.matrix;
    gsl_matrix_memcpy(trial, &self->known.matrix);
    const double known = log_determinant(trial);
    gsl_matrix_memcpy(trial, &self->known.matrix);
    FC_TRY(add_information(self, rows, SWEEP_SIZES, trial, error));
    run.sharpened = most_sharpened(self);
    const double gain = (log_determinant(trial) - known) / premium;
    if (gain > self->best_gain) {
        self->best_gain = gain;
        self->calibration->next = run;
    }
    return FC_OK;
}

static fc_status take_known(search *self, fc_error *error) {
    fc_calibration *calibration = self->calibration;
    const size_t count = self->unknowns.count;
    size_t row_count = 0;
    fc_weighted_row *rows = fc_calibration_sample(calibration, KNOWN_ROWS, &row_count);
    double *cells = fc_arena_alloc(&calibration->arena, 2 * count * count, sizeof *cells);
    if (calibration->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    self->known = gsl_matrix_view_array(cells, count, count);
    self->trial = gsl_matrix_view_array(cells + count * count, count, count);
    gsl_matrix_set_identity(&self->known.matrix);
    size_t collectives = 0;
    for (size_t i = 0; i < row_count; i++) {
        if (i + calibration->anchors.count < row_count &&
            rows[i].row->kind == FC_MEASURED_COLLECTIVE) {
            rows[collectives++] = rows[i];
        }
    }
    return add_information(self, rows, collectives, &self->known.matrix, error);
}

/* A link test names a pair of NICs, not the cluster, so then the scenario alone is the base. */
static const fc_measurement *largest_run(const fc_calibration *calibration) {
    static const fc_measurement scenario_alone = {0};
    const fc_measurement *largest = &scenario_alone;
    double most_gpus = 0;
    for (size_t i = 0; i < calibration->row_count; i++) {
        const fc_prediction *run = &calibration->before[i];
        if (run->row->kind != FC_MEASURED_LINK && run->setup.gpus > most_gpus) {
            most_gpus = run->setup.gpus;
            largest = run->row;
        }
    }
    return largest;
}

fc_status fc_calibration_choose_next(fc_calibration *self, fc_error *error) {
    static const fc_op ops[] = {FC_OP_ALLREDUCE, FC_OP_ALLGATHER, FC_OP_ALLTOALL};
    search state = {
        .calibration = self, .base = {.inputs = &self->inputs}, .base_row = largest_run(self)};
    FC_TRY(
        fc_case_load(&state.base, state.base_row->settings, state.base_row->setting_count, error));
    FC_TRY(fc_unknowns_add_usual(&state.unknowns, &state.base.scenario, FC_MEASURED_COLLECTIVE,
                                 error));
    if (state.unknowns.count == 0) {
        return FC_OK;
    }
    FC_TRY(take_known(&state, error));
    const fc_system *system = &state.base.system;
    const int64_t nodes = state.base.allocation.nodes;
    const int64_t node_counts[] = {1, 2, nodes, 2 * nodes};
    for (size_t o = 0; o < FC_COUNT_OF(ops); o++) {
        for (size_t n = 0; n < FC_COUNT_OF(node_counts); n++) {
            const fc_next_run run = {ops[o], node_counts[n], system->gpus_per_node, {0}};
            FC_TRY(try_run(&state, run, run.nodes > nodes ? MORE_NODES_PREMIUM : 1, error));
        }
    }
    return FC_OK;
}
