#include "calibration/check/sweep.h"

#include "core/text.h"
#include "scenario/value.h"

static const fc_run_notes no_notes;

static bool same_text(const char *left, const char *right) {
    return left == right || (left != NULL && right != NULL && strcmp(left, right) == 0);
}

static bool is_size(fc_key key) {
    return fc_key_field(key).offset == offsetof(fc_scenario, collective.size_bytes);
}

static int compare_settings(const fc_measurement *left, const fc_measurement *right) {
    int order =
        (left->setting_count > right->setting_count) - (left->setting_count < right->setting_count);
    for (size_t i = 0; order == 0 && i < left->setting_count; i++) {
        const fc_setting *a = &left->settings[i];
        const fc_setting *b = &right->settings[i];
        const fc_parameter *parameter = fc_key_parameter(a->key);
        order =
            a->key.group != b->key.group ? a->key.group - b->key.group : a->key.row - b->key.row;
        if (order != 0 || is_size(a->key) || parameter->is_label) {
            continue;
        }
        order = fc_parameter_is_numeric(parameter)
                    ? (a->value.number > b->value.number) - (a->value.number < b->value.number)
                    : strcmp(fc_value_spell(parameter, a->value).text,
                             fc_value_spell(parameter, b->value).text);
    }
    return order;
}

/* A table's own column of the nodes that a row ran on; NULL if it has none. */
static const char *listed_hosts(const fc_measurement *row) {
    for (size_t i = 0; i < row->extra_count; i++) {
        if (fc_text_has_word("hosts hostnames nodelist", row->extras[i].name)) {
            return row->extras[i].text;
        }
    }
    return NULL;
}

static bool same_sweep(const fc_measurement *left, const fc_measurement *right) {
    if (left->notes != NULL || right->notes != NULL) {
        return left->notes == right->notes;
    }
    return left->kind == right->kind && same_text(left->file, right->file) &&
           same_text(left->id, right->id) && same_text(left->group, right->group) &&
           same_text(listed_hosts(left), listed_hosts(right)) && compare_settings(left, right) == 0;
}

size_t fc_sweep_length(const fc_measurement *rows, size_t count) {
    size_t length = 1;
    while (length < count && same_sweep(rows, &rows[length])) {
        length++;
    }
    return length;
}

int fc_sweep_compare_kind(const fc_sweep *left, const fc_sweep *right) {
    const int by_name = strcmp(left->operation, right->operation);
    const unsigned a = left->notes->clues & (FC_CLUE_GPU_MEMORY | FC_CLUE_TWO_WAY);
    const unsigned b = right->notes->clues & (FC_CLUE_GPU_MEMORY | FC_CLUE_TWO_WAY);
    return by_name != 0 ? by_name
           : a != b     ? (a > b) - (a < b)
                        : compare_settings(left->first, right->first);
}

static const fc_run_notes *notes_of(const fc_measurement *row, fc_arena *arena) {
    if (row->notes != NULL || listed_hosts(row) == NULL) {
        return row->notes != NULL ? row->notes : &no_notes;
    }
    fc_run_notes *notes = fc_arena_alloc(arena, 1, sizeof *notes);
    char *rest = fc_arena_copy(arena, listed_hosts(row));
    for (const char *host = NULL; !arena->exhausted && (host = strtok_r(host == NULL ? rest : NULL,
                                                                        " ,;+", &rest)) != NULL;) {
        const char **hosts = fc_arena_grow(arena, notes->hosts, notes->host_count, sizeof host);
        if (hosts != NULL) {
            notes->hosts = hosts;
            hosts[notes->host_count++] = host;
        }
    }
    return notes != NULL ? notes : &no_notes;
}

static const char *why_not_judged(const fc_measurement *row) {
    if (row->kind != FC_MEASURED_COLLECTIVE && row->kind != FC_MEASURED_LINK) {
        return "a job's speed depends on its software; compare it with `fabricast validate`";
    }
    return row->is_mpi ? "the forecast is of NCCL, not of an MPI library's collectives"
                       : row->not_judged;
}

static void name_sweep(const fc_case *input, fc_sweep *sweep) {
    static const char *const probes[] = {[FC_PROBE_ONE_WAY] = "link latency",
                                         [FC_PROBE_ROUND_TRIP] = "link round trip",
                                         [FC_PROBE_STREAM] = "link bandwidth"};
    const fc_measurement *row = sweep->first;
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    sweep->op = input->scenario.collective.op;
    sweep->operation = row->kind == FC_MEASURED_LINK         ? probes[row->probe.kind]
                       : row->kind == FC_MEASURED_COLLECTIVE ? fc_op_names[sweep->op]
                       : row->kind == FC_MEASURED_TRAINING   ? "training step"
                                                             : "job";
    sweep->crosses_network = input->allocation.domains > 1;
    const fc_fabric_spec *outer = sweep->crosses_network ? &hardware->network : &hardware->scale_up;
    sweep->gpu = fc_gpu_name(&hardware->gpu);
    sweep->link = fc_preset_of(outer->link.preset)->name;
    sweep->gpus = input->allocation.gpus;
    sweep->nodes = input->allocation.nodes;
    sweep->nics_per_node = input->system.nics_per_node;
    sweep->is_unmeasured = fc_case_is_unmeasured(input);
    sweep->busbw_factor = row->kind == FC_MEASURED_LINK ? 1
                          : fc_op_is_moe(sweep->op)     ? 0
                                                        : fc_busbw_factor(sweep->op, sweep->gpus);
}

/* A cluster of other GPUs than the scenario's must not pass by being judged as what it is. */
static fc_status load(const fc_sweep *sweep, fc_case *input, fc_error *error) {
    FC_TRY(fc_sweep_load(sweep, input, error));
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

static double size_of(const fc_measurement *row, double otherwise) {
    for (size_t i = 0; i < row->setting_count; i++) {
        if (is_size(row->settings[i].key)) {
            return row->settings[i].value.number;
        }
    }
    return otherwise;
}

/* TCP in place of the RDMA that was ordered fails at any speed. */
static bool lacks_rdma(const fc_sweep *sweep) {
    return sweep->notes->falls_short && (sweep->notes->clues & FC_CLUE_SOCKETS) != 0;
}

void fc_sweep_judge(fc_sweep *sweep) {
    fc_points_sort(sweep->points, sweep->point_count);
    sweep->is_slow = false;
    for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
        const fc_band_points points = fc_points_in(sweep->points, sweep->point_count, band);
        if (points.count == 0) {
            continue;
        }
        fc_band_verdict *verdict = &sweep->bands[band];
        *verdict = (fc_band_verdict){.rows = points.count,
                                     .from_bytes = points.first->size_bytes,
                                     .median = *fc_band_median(points)};
        for (size_t i = 0; i < points.count; i++) {
            verdict->from_bytes = fc_min(verdict->from_bytes, points.first[i].size_bytes);
            verdict->to_bytes = fc_max(verdict->to_bytes, points.first[i].size_bytes);
        }
        verdict->is_slow =
            verdict->median.row->measured_s > verdict->median.limit_s || lacks_rdma(sweep);
        sweep->is_slow |= verdict->is_slow;
    }
}

fc_status fc_sweep_make(const fc_measurement *rows, size_t count, const fc_inputs *inputs,
                        double tolerance, fc_arena *arena, fc_sweep *sweep, fc_error *error) {
    *sweep = (fc_sweep){.first = rows,
                        .notes = notes_of(rows, arena),
                        .id = rows->id != NULL
                                  ? rows->id
                                  : fc_arena_format(arena, "%s:%zu", rows->file, rows->line),
                        .points = fc_arena_alloc(arena, count, sizeof *sweep->points)};
    if (sweep->points == NULL || arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_case input = {.inputs = inputs};
    FC_TRY_AT(load(sweep, &input, error), error, "%s:%zu", rows->file, rows->line);
    name_sweep(&input, sweep);
    const double usual_bytes = input.scenario.collective.size_bytes;
    for (const fc_measurement *row = rows; row < rows + count; row++) {
        if (why_not_judged(row) != NULL) {
            sweep->unjudged_reason =
                sweep->unjudged_rows++ == 0 ? why_not_judged(row) : sweep->unjudged_reason;
            continue;
        }
        FC_TRY_AT(fc_point_forecast(&input, row, size_of(row, usual_bytes), tolerance,
                                    &sweep->points[sweep->point_count++], error),
                  error, "%s:%zu", row->file, row->line);
    }
    fc_sweep_judge(sweep);
    return FC_OK;
}
