#include "calibration/check/check.h"

#include "calibration/predict.h"
#include "scenario/value.h"

typedef struct {
    const fc_inputs *inputs;
    double tolerance;
    fc_check_point *points, *scratch; /* each with room for the whole set */
    fc_error *error;
} judge;

static bool same_text(const char *left, const char *right) {
    return left == right || (left != NULL && right != NULL && strcmp(left, right) == 0);
}

static bool same_setting(const fc_setting *left, const fc_setting *right, fc_key size) {
    if (!fc_key_equal(left->key, right->key)) {
        return false;
    }
    const fc_parameter *parameter = fc_key_parameter(left->key);
    return fc_key_equal(left->key, size) || parameter->is_label ||
           strcmp(fc_value_spell(parameter, left->value).text,
                  fc_value_spell(parameter, right->value).text) == 0;
}

static bool same_sweep(const fc_measurement *left, const fc_measurement *right, fc_key size) {
    bool same = left->kind == right->kind && left->setting_count == right->setting_count &&
                same_text(left->file, right->file) && same_text(left->id, right->id);
    for (size_t i = 0; same && i < left->setting_count; i++) {
        same = same_setting(&left->settings[i], &right->settings[i], size);
    }
    return same;
}

static const char *why_not_judged(const fc_measurement *row, fc_op op) {
    if (row->has_wrong_results) {
        return NULL;
    }
    if (row->kind == FC_MEASURED_TRAINING || fc_op_is_moe(op)) {
        return "training steps and MoE exchanges depend on their software; compare them with "
               "`fabricast validate`";
    }
    return row->is_mpi ? "the forecast is of NCCL, not of an MPI library's collectives"
                       : row->not_fitted;
}

static void name_sweep(const fc_case *input, fc_sweep_verdict *sweep) {
    static const char *const probes[] = {[FC_PROBE_ONE_WAY] = "link latency",
                                         [FC_PROBE_ROUND_TRIP] = "link round trip",
                                         [FC_PROBE_STREAM] = "link bandwidth"};
    const fc_measurement *row = sweep->first;
    const fc_op op = input->scenario.collective.op;
    sweep->operation = row->kind == FC_MEASURED_LINK       ? probes[row->probe.kind]
                       : row->kind == FC_MEASURED_TRAINING ? "training step"
                                                           : fc_op_names[op];
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    const fc_fabric_spec *outer =
        input->allocation.domains > 1 ? &hardware->network : &hardware->scale_up;
    sweep->gpu = fc_gpu_name(&hardware->gpu);
    sweep->link = fc_preset_of(outer->link.preset)->name;
    sweep->gpus = input->allocation.gpus;
    sweep->nodes = input->allocation.nodes;
    sweep->busbw_factor = row->kind == FC_MEASURED_LINK ? 1 : fc_busbw_factor(op, sweep->gpus);
}

/* A cluster of other GPUs than the scenario's must not pass by being judged as what it is. */
static fc_status load_row(const fc_measurement *row, fc_case *input, fc_error *error) {
    FC_TRY(fc_case_load(input, row->settings, row->setting_count, error));
    const fc_preset_id *gpu = &input->scenario.hardware.gpu.preset;
    const fc_setting *ordered =
        fc_inputs_find(input->inputs, fc_scenario_key_of(&input->scenario, gpu));
    if (ordered != NULL && ordered->value.number != *gpu) {
        return FC_REFUSE(error, "the run was on %s GPUs, but the scenario's cluster.gpu is %s",
                         fc_preset_of(*gpu)->name,
                         fc_preset_of((fc_preset_id)ordered->value.number)->name);
    }
    return FC_OK;
}

/* Sets `*point_count` to the rows that can be judged, whose points it fills. */
static fc_status predict_sweep(const judge *self, fc_sweep_verdict *sweep, size_t row_count,
                               size_t *point_count) {
    fc_case input = {.inputs = self->inputs};
    *point_count = 0;
    for (const fc_measurement *row = sweep->first; row < sweep->first + row_count; row++) {
        FC_TRY_AT(load_row(row, &input, self->error), self->error, "%s:%zu", row->file, row->line);
        const fc_collective_spec *collective = &input.scenario.collective;
        const bool is_collective = row->kind == FC_MEASURED_COLLECTIVE;
        const char *reason = why_not_judged(row, is_collective ? collective->op : FC_OP_SENDRECV);
        if (reason != NULL) {
            sweep->unjudged_reason = sweep->unjudged_rows++ == 0 ? reason : sweep->unjudged_reason;
            continue;
        }
        fc_reading reading;
        FC_TRY_AT(fc_measurement_evaluate(row, &input, &reading, self->error), self->error,
                  "%s:%zu", row->file, row->line);
        const double size_bytes =
            is_collective && collective->op == FC_OP_BARRIER ? 0 : collective->size_bytes;
        self->points[(*point_count)++] =
            (fc_check_point){row, fc_band_of(row, size_bytes), size_bytes, reading.time_s};
    }
    name_sweep(&input, sweep);
    return FC_OK;
}

static fc_band_verdict judge_band(fc_band_points points, double tolerance) {
    fc_band_verdict verdict = {.rows = points.count,
                               .from_bytes = points.first->size_bytes,
                               .median = *fc_band_median(points),
                               .tolerance = tolerance};
    for (size_t i = 0; i < points.count; i++) {
        verdict.from_bytes = fc_min(verdict.from_bytes, points.first[i].size_bytes);
        verdict.to_bytes = fc_max(verdict.to_bytes, points.first[i].size_bytes);
    }
    verdict.fails =
        fc_shortfall(&verdict.median) > tolerance || verdict.median.row->has_wrong_results;
    return verdict;
}

static void judge_sweep(const judge *self, size_t count, fc_sweep_verdict *sweep) {
    fc_points_sort(self->points, count);
    for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
        const fc_band_points points = fc_points_in(self->points, count, band);
        if (points.count > 0) {
            sweep->bands[band] =
                judge_band(points, fc_is_absent(self->tolerance) ? fc_band_rules[band].tolerance
                                                                 : self->tolerance);
            sweep->fails |= sweep->bands[band].fails;
        }
    }
    if (!sweep->fails) {
        return;
    }
    fc_diagnosis diagnoses[FC_SIZE_BANDS];
    fc_diagnose(self->points, count, self->inputs, self->scratch, diagnoses);
    for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
        if (sweep->bands[band].fails) {
            sweep->bands[band].diagnosis = sweep->first->has_wrong_results
                                               ? (fc_diagnosis){{&fc_wrong_results_cause}, 1}
                                               : diagnoses[band];
        }
    }
}

static fc_status add_sweep(const judge *self, const fc_measurement *first, size_t row_count,
                           fc_arena *arena, fc_check *check) {
    fc_sweep_verdict *sweeps = fc_arena_grow(arena, check->sweeps, check->count, sizeof *sweeps);
    if (sweeps == NULL) {
        return FC_OUT_OF_MEMORY(self->error);
    }
    check->sweeps = sweeps;
    fc_sweep_verdict *sweep = &sweeps[check->count++];
    *sweep = (fc_sweep_verdict){.first = first};
    size_t point_count = 0;
    FC_TRY(predict_sweep(self, sweep, row_count, &point_count));
    judge_sweep(self, point_count, sweep);
    check->judged += point_count > 0;
    check->failed += sweep->fails;
    return FC_OK;
}

fc_status fc_check_run(const fc_measurements *set, const fc_inputs *inputs, double tolerance,
                       fc_arena *arena, fc_check *check, fc_error *error) {
    const judge self = {inputs, tolerance, fc_arena_alloc(arena, set->count, sizeof *self.points),
                        fc_arena_alloc(arena, set->count, sizeof *self.points), error};
    if (self.points == NULL || self.scratch == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_key size;
    FC_TRY(fc_key_find("collective.size", &size, error));
    *check = (fc_check){0};
    for (size_t start = 0, end = 0; start < set->count; start = end) {
        while (end < set->count && same_sweep(&set->rows[start], &set->rows[end], size)) {
            end++;
        }
        FC_TRY(add_sweep(&self, &set->rows[start], end - start, arena, check));
    }
    if (check->judged == 0) {
        return FC_REFUSE(error, "nothing can be judged: %s",
                         check->count > 0 ? check->sweeps[0].unjudged_reason : "there are no rows");
    }
    return FC_OK;
}
