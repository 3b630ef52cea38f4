#include "calibration/check/bands.h"

#include <math.h>
#include <stdlib.h>

#include "calibration/logs/notes.h"
#include "calibration/predict.h"

/* The tolerances are set so that 19 in 20 published sweeps of healthy clusters pass, which
 * tests/check_accuracy_test.c requires. */
const fc_band_rule fc_band_rules[FC_SIZE_BANDS] = {
    [FC_SIZES_SMALL] = {"small", 0, 0.6},
    [FC_SIZES_MEDIUM] = {"medium", 256 << 10, 0.5},
    [FC_SIZES_LARGE] = {"large", 128 << 20, 0.3},
    [FC_SIZES_LARGEST] = {"largest", 1 << 30, 0.1},
};

/* Sends between pairs, by NCCL or MPI, depend on their tuning more than rings and trees do. */
static const double PAIRWISE_TOLERANCE = 0.2;
/* An algorithm is a reasonable choice if it takes at most this many times the fastest one's time:
 * on two nodes, a ring takes up to twice as long as a tree. */
static const double REASONABLE_SLOWDOWN = 2;
/* nccl-tests rounds a size down to whole parts for each rank, which must not change its band. */
static const double SIZE_ROUNDING = 1.01;

/* A link test has no middle: it measures either the latency or the bandwidth. */
static fc_size_band band_of(const fc_measurement *row, fc_op op, double size_bytes) {
    if (row->kind == FC_MEASURED_LINK) {
        const bool is_latency = row->probe.kind != FC_PROBE_STREAM &&
                                size_bytes < fc_band_rules[FC_SIZES_MEDIUM].from_bytes;
        return is_latency ? FC_SIZES_SMALL : FC_SIZES_LARGEST;
    }
    if (fc_op_is_moe(op)) {
        return FC_SIZES_MEDIUM;
    }
    fc_size_band band = FC_SIZES_LARGEST;
    while (SIZE_ROUNDING * size_bytes < fc_band_rules[band].from_bytes) {
        band--;
    }
    return band;
}

bool fc_case_is_unmeasured(const fc_case *input) {
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    return (input->allocation.domains > 1 && !hardware->network.link.measured) ||
           (input->system.scale_up_domain > 1 && !hardware->scale_up.link.measured);
}

/* An unmeasured link widens a tolerance in ln(time), as it widens a forecast's range. */
static double tolerance_in(const fc_case *input, const fc_measurement *row, fc_size_band band) {
    const fc_op op = input->scenario.collective.op;
    const bool is_pairwise = row->kind == FC_MEASURED_LINK
                                 ? row->notes != NULL && row->notes->times_mpi
                                 : op == FC_OP_ALLTOALL || op == FC_OP_SENDRECV;
    const double tolerance =
        fc_max(fc_band_rules[band].tolerance, is_pairwise ? PAIRWISE_TOLERANCE : 0);
    return fc_case_is_unmeasured(input)
               ? 1 - pow(1 - tolerance, input->scenario.uncertainty.unmeasured_widening)
               : tolerance;
}

static fc_status evaluate(fc_case *input, const fc_check_point *point, double stretch,
                          double *time_s, fc_error *error) {
    fc_reading reading;
    if (point->size_bytes > 0) {
        input->scenario.collective.size_bytes = stretch * point->size_bytes;
    }
    FC_TRY(fc_measurement_evaluate(point->row, input, &reading, error));
    *time_s = reading.time_s;
    return FC_OK;
}

double fc_point_time_s(fc_case *input, const fc_check_point *point, double stretch,
                       fc_algorithm algorithm) {
    fc_algorithm *chosen = &input->scenario.collective.algorithm;
    const fc_algorithm own = *chosen;
    double time_s = 0;
    *chosen = algorithm != FC_ALGORITHM_AUTO ? algorithm : own;
    const fc_status status = evaluate(input, point, stretch, &time_s, NULL);
    *chosen = own;
    return status == FC_OK ? time_s : 0;
}

/* A scenario that asks for SHARP or NVLS is owed it at the largest sizes, and a run whose log
 * shows less than was ordered has no benefit of the doubt. */
static bool library_chooses(const fc_case *input, const fc_check_point *point) {
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    const bool is_owed_switches =
        hardware->scale_up.reduction.use == FC_REDUCTION_ON ||
        (input->allocation.domains > 1 && fc_reduction_is_enabled(&hardware->network.reduction));
    const fc_run_notes *notes = point->row->notes;
    return point->row->kind == FC_MEASURED_COLLECTIVE && point->size_bytes > 0 &&
           (notes == NULL || !notes->falls_short) &&
           input->scenario.collective.algorithm == FC_ALGORITHM_AUTO &&
           !(is_owed_switches && point->band == FC_SIZES_LARGEST);
}

/* Libraries fall back on a ring at any size, and on a tree across the network below the largest. */
static double fall_back(fc_case *input, fc_check_point *point) {
    static const fc_algorithm fallbacks[] = {FC_ALGORITHM_RING, FC_ALGORITHM_TREE};
    const fc_op op = input->scenario.collective.op;
    const size_t count =
        op == FC_OP_ALLTOALL || op == FC_OP_SENDRECV ? 0
        : op == FC_OP_ALLREDUCE && point->band < FC_SIZES_LARGEST && input->allocation.domains > 1
            ? 2
            : 1;
    double slowest_s = point->predicted_s;
    for (size_t i = 0; i < count && library_chooses(input, point); i++) {
        const double time_s = fc_point_time_s(input, point, 1, fallbacks[i]);
        if (time_s > slowest_s && time_s <= REASONABLE_SLOWDOWN * point->predicted_s) {
            slowest_s = time_s;
            point->fallback = fallbacks[i];
        }
    }
    return slowest_s;
}

fc_status fc_point_forecast(fc_case *input, const fc_measurement *row, double size_bytes,
                            double tolerance, fc_check_point *point, fc_error *error) {
    const fc_op op = input->scenario.collective.op;
    const bool has_size =
        row->kind == FC_MEASURED_LINK || (op != FC_OP_BARRIER && !fc_op_is_moe(op));
    *point = (fc_check_point){.row = row, .size_bytes = has_size ? size_bytes : 0};
    point->band = band_of(row, op, point->size_bytes);
    FC_TRY(evaluate(input, point, 1, &point->predicted_s, error));
    point->tolerance = fc_is_absent(tolerance) ? tolerance_in(input, row, point->band) : tolerance;
    point->limit_s = point->predicted_s / (1 - point->tolerance);
    if (fc_is_absent(tolerance)) {
        /* The wider tolerances of the smaller sizes already allow for a library's choices. */
        const double slowest_s = fall_back(input, point);
        point->limit_s =
            fc_max(point->limit_s, slowest_s / (1 - tolerance_in(input, row, FC_SIZES_LARGEST)));
    }
    return FC_OK;
}

static int compare_points(const void *left, const void *right) {
    const fc_check_point *a = left;
    const fc_check_point *b = right;
    if (a->band != b->band) {
        return a->band < b->band ? -1 : 1;
    }
    const double gap = a->row->measured_s / a->limit_s - b->row->measured_s / b->limit_s;
    return gap != 0 ? (gap > 0) - (gap < 0) : (a->row > b->row) - (a->row < b->row);
}

void fc_points_sort(fc_check_point *points, size_t count) {
    qsort(points, count, sizeof *points, compare_points);
}

fc_band_points fc_points_in(const fc_check_point *sorted, size_t count, fc_size_band band) {
    fc_band_points points = {sorted, 0};
    for (size_t i = 0; i < count; i++) {
        points.first += sorted[i].band < band;
        points.count += sorted[i].band == band;
    }
    return points;
}
