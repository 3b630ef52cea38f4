#include "scenario/phases_file.h"

#include "core/text.h"
#include "scenario/value.h"

#define PHASE(member) FC_FIELD(fc_phase, member)
#define BIT(op) (1U << (op))

enum {
    FOR_MOE = BIT(FC_OP_DISPATCH) | BIT(FC_OP_COMBINE),
    FOR_COLLECTIVES = BIT(FC_OPS) - 1,
    FOR_ACCESSES = BIT(FC_PHASE_LOAD) | BIT(FC_PHASE_STORE) | BIT(FC_PHASE_ATOMIC),
    FOR_SIZES = (FOR_COLLECTIVES & ~FOR_MOE & ~BIT(FC_OP_BARRIER)) | FOR_ACCESSES,
    FOR_COMPUTE = BIT(FC_PHASE_COMPUTE),
    FOR_GROUPS = FOR_COLLECTIVES | FOR_ACCESSES | BIT(FC_PHASE_FENCE) | FOR_COMPUTE,
    FOR_BLOCKS = BIT(FC_PHASE_BLOCK),
    FOR_OPERATIONS = FOR_BLOCKS - 1,
    FOR_ALL = FOR_OPERATIONS | FOR_BLOCKS
};

enum { MOST_RANKS = 1 << 24 };

typedef struct {
    unsigned ops; /* that take this key */
    fc_parameter parameter;
} phase_field;

static const phase_field fields[] = {
    {FOR_OPERATIONS,
     {"op", PHASE(op), .choices = fc_phase_op_names, .help = "What the phase does."}},
    {FOR_ALL, {"name", PHASE(name), .is_label = true, .help = "A label for the output."}},
    {FOR_ALL,
     {"repeat", PHASE(repeat), FC_UNIT_COUNT, 1, 1e12, "1",
      .help = "Times that it runs, one after another."}},
    {FOR_BLOCKS,
     {"overlap", PHASE(overlap), .initial = "off",
      .help = "A block's phases run side by side, sharing the GPU and the fabrics."}},
    {FOR_BLOCKS,
     {"hideable", PHASE(hideable), FC_UNIT_FRACTION, 0, 1, "1",
      .help = "With overlap, the share of the transfers that the software can hide."}},
    {FOR_COMPUTE,
     {"flops", PHASE(flops), FC_UNIT_LARGE_COUNT, 0, 1e24, "0",
      .help = "Floating-point operations on each GPU, at the rate of large matrix products."}},
    {FOR_COMPUTE,
     {"memory", PHASE(memory_bytes), FC_UNIT_MEMORY_BYTES, 0, 1e21, "0",
      .help = "Bytes that each GPU reads from and writes to its own memory."}},
    {FOR_COMPUTE,
     {"precision", PHASE(precision), .initial = "bf16", .choices = fc_precision_names,
      .help = "Of the arithmetic."}},
    {FOR_COMPUTE,
     {"kernels", PHASE(kernels), FC_UNIT_COUNT, 0, 1e9, "1",
      .help =
          "Kernels that the flops and memory traffic take, each costing training.kernel_time."}},
    {FOR_COMPUTE,
     {"time", PHASE(time_s), FC_UNIT_SECONDS, 0, 1e9, "0 s",
      .help = "A known time, added to that of any flops and memory traffic."}},
    {FOR_COMPUTE,
     {"part", PHASE(part), .initial = "none", .choices = fc_model_part_names,
      .help = "A part of one layer of the scenario's model, run for the phase's tokens. Its group "
              "shares the experts."}},
    {FOR_COMPUTE,
     {"context", PHASE(context), FC_UNIT_COUNT, 0, 1 << 24, "0",
      .help = "For attention: tokens that each token's own sequence has cached; 0 is one prompt."}},
    {FOR_GROUPS,
     {"group", PHASE(group), .initial = "all", .choices = fc_phase_group_names,
      .help = "The ranks that take part; tp, cp, dp, pp and ep follow the training section."}},
    {FOR_GROUPS,
     {"ranks", PHASE(ranks), FC_UNIT_COUNT, 1, MOST_RANKS, "auto", "auto",
      .help = "In place of a group's name: its ranks; auto is as many as the stride allows."}},
    {FOR_GROUPS,
     {"stride", PHASE(stride), FC_UNIT_COUNT, 1, MOST_RANKS, "1",
      .help = "In place of a group's name: GPUs from one of its ranks to the next."}},
    {FOR_SIZES,
     {"size", PHASE(size_bytes), FC_UNIT_BYTES, 1, 1e15, "auto", "auto",
      .help = "Of a collective as nccl-tests counts it, or of one access; auto is "
              "collective.size."}},
    {FOR_COLLECTIVES,
     {"algorithm", PHASE(algorithm), .initial = "auto", .choices = fc_algorithm_names,
      .help = "auto is collective.algorithm."}},
    {FOR_MOE | FOR_COMPUTE,
     {"tokens", PHASE(tokens), FC_UNIT_COUNT, 1, 1 << 30, "auto", "auto",
      .help = "Tokens on each GPU; auto is collective.tokens."}},
    {FOR_MOE,
     {"dtype", PHASE(dtype), .initial = "auto", .choices = fc_dtype_names,
      .help = "Data type of the tokens; auto is collective.dtype."}},
    {FOR_MOE,
     {"imbalance", PHASE(imbalance), FC_UNIT_NONE, 1, 1000, "auto", "auto",
      .help = "Load of the busiest rank over the mean; auto is collective.imbalance."}},
    {FOR_ACCESSES,
     {"count", PHASE(accesses), FC_UNIT_LARGE_COUNT, 1, 1e15, "1",
      .help = "Accesses that each GPU makes, spread evenly over the group's other ranks."}},
    {FOR_ACCESSES,
     {"outstanding", PHASE(outstanding), FC_UNIT_COUNT, 1, 1 << 30, "auto", "auto",
      .help = "Requests in flight; auto is as many as the ports allow."}},
    {BIT(FC_PHASE_FENCE),
     {"scope", PHASE(scope), .initial = "global", .choices = fc_fence_names,
      .help = "Who sees the writes: this GPU, the group, or the group with all knowing it."}},
};

typedef struct {
    fc_arena *arena;
    fc_phase *phases;
    size_t count;
    fc_phase defaults;
    int line; /* of what is being read */
    fc_error *error;
} phase_reader;

const fc_parameter *fc_phase_field_at(size_t index) {
    return index < FC_COUNT_OF(fields) ? &fields[index].parameter : NULL;
}

static const cJSON *member_named(const cJSON *object, const char *name) {
    const cJSON *member = object->child;
    while (member != NULL && !fc_text_same_name(member->string, name)) {
        member = member->next;
    }
    return member;
}

static fc_status read_field(phase_reader *reader, const phase_field *field, const cJSON *member,
                            fc_phase *phase) {
    fc_value value;
    reader->line = fc_json_line(member);
    FC_TRY_AT(fc_json_value(member, &field->parameter, reader->arena, &value, reader->error),
              reader->error, "%s", field->parameter.name);
    fc_field_store(field->parameter.field, phase, value);
    return FC_OK;
}

static fc_status refuse_key(const fc_phase *phase, const char *key, fc_error *error) {
    char allowed[FC_MESSAGE_BYTES / 2] = "";
    const char *nearest = NULL;
    for (size_t i = 0; i < FC_COUNT_OF(fields); i++) {
        const char *name = fields[i].parameter.name;
        if ((fields[i].ops & BIT(phase->op)) != 0) {
            fc_text_append(allowed, sizeof allowed, "%s, ", name);
            nearest = fc_text_distance(key, name) <= 2 && strlen(name) > 2 ? name : nearest;
        }
    }
    const bool is_block = phase->op == FC_PHASE_BLOCK;
    return FC_REFUSE(error, "%s takes no key \"%.80s\"%s%s%s; use %s%snote",
                     is_block ? "a block" : fc_phase_op_names[phase->op], key,
                     nearest != NULL ? " (did you mean " : "", nearest != NULL ? nearest : "",
                     nearest != NULL ? "?)" : "", allowed, is_block ? "phases, " : "");
}

static fc_status read_member(phase_reader *reader, const cJSON *object, const cJSON *member,
                             fc_phase *phase) {
    const char *key = member->string;
    reader->line = fc_json_line(member);
    if (member_named(object, key) != member) {
        return FC_REFUSE(reader->error, "duplicate key \"%.80s\"", key);
    }
    if (fc_text_same_name(key, "note") || fc_text_same_name(key, "phases")) {
        return FC_OK;
    }
    for (size_t i = 0; i < FC_COUNT_OF(fields); i++) {
        if ((fields[i].ops & BIT(phase->op)) != 0 &&
            fc_text_same_name(key, fields[i].parameter.name)) {
            return read_field(reader, &fields[i], member, phase);
        }
    }
    return refuse_key(phase, key, reader->error);
}

static fc_status check_compute(const cJSON *object, const fc_phase *phase, fc_error *error) {
    const bool has_work = phase->flops > 0 || phase->memory_bytes > 0;
    const bool has_part = phase->part != FC_MODEL_NO_PART;
    if (!has_work && !has_part && phase->time_s == 0) {
        return FC_REFUSE(
            error,
            "compute needs \"flops\", \"memory\" or \"time\" above 0, or a \"part\" of the model");
    }
    const struct {
        const char *key;
        bool applies;
        const char *needs;
    } keys[] = {{"kernels", has_work, "\"flops\" or \"memory\""},
                {"precision", has_work || has_part, "\"flops\", \"memory\" or a \"part\""},
                {"tokens", has_part, "a \"part\""},
                {"context", phase->part == FC_MODEL_ATTENTION, "the part \"attention\""},
                {"group", phase->part == FC_MODEL_EXPERTS, "the part \"experts\""},
                {"ranks", phase->part == FC_MODEL_EXPERTS, "the part \"experts\""},
                {"stride", phase->part == FC_MODEL_EXPERTS, "the part \"experts\""}};
    for (size_t i = 0; i < FC_COUNT_OF(keys); i++) {
        if (!keys[i].applies && member_named(object, keys[i].key) != NULL) {
            return FC_REFUSE(error, "in compute, \"%s\" needs %s", keys[i].key, keys[i].needs);
        }
    }
    return FC_OK;
}

static fc_status check_phase(const cJSON *object, const fc_phase *phase, fc_error *error) {
    if (member_named(object, "group") != NULL &&
        (member_named(object, "ranks") != NULL || member_named(object, "stride") != NULL)) {
        return FC_REFUSE(error, "give either \"group\", or \"ranks\" and \"stride\"");
    }
    if (member_named(object, "hideable") != NULL && !phase->overlap) {
        return FC_REFUSE(error, "\"hideable\" needs \"overlap\": true");
    }
    return phase->op == FC_PHASE_COMPUTE ? check_compute(object, phase, error) : FC_OK;
}

static fc_status read_keys(phase_reader *reader, const cJSON *object, fc_phase *phase) {
    const bool is_object = cJSON_IsObject(object);
    const cJSON *op = is_object ? member_named(object, "op") : NULL;
    if (!is_object || (op == NULL) == (member_named(object, "phases") == NULL)) {
        return FC_REFUSE(
            reader->error,
            "a phase is an object with either \"phases\", a list, or \"op\": one of %s",
            fc_value_allowed(&fields[0].parameter).text);
    }
    if (op != NULL) {
        FC_TRY(read_field(reader, &fields[0], op, phase));
    }
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        FC_TRY(read_member(reader, object, member, phase));
    }
    reader->line = fc_json_line(object->child);
    return check_phase(object, phase, reader->error);
}

static fc_status append(phase_reader *reader, const fc_phase *phase) {
    if (reader->count > FC_MAX_PHASES) {
        return FC_REFUSE(reader->error, "a job may list at most %d phases; use \"repeat\"",
                         FC_MAX_PHASES);
    }
    fc_phase *phases = fc_arena_grow(reader->arena, reader->phases, reader->count, sizeof *phase);
    if (phases == NULL) {
        return FC_OUT_OF_MEMORY(reader->error);
    }
    reader->phases = phases;
    phases[reader->count++] = *phase;
    return FC_OK;
}

static fc_status read_block(phase_reader *reader, const fc_phase *block, const cJSON *list,
                            size_t depth, double runs);

static fc_status read_phase(phase_reader *reader, const cJSON *object, size_t depth, double runs) {
    fc_phase phase = reader->defaults;
    reader->line = fc_json_line(object->child != NULL ? object->child : object);
    FC_TRY(read_keys(reader, object, &phase));
    runs *= (double)phase.repeat;
    if (runs > FC_MAX_PHASE_RUNS) {
        return FC_REFUSE(reader->error,
                         "with the blocks around it, it runs %.3g times; at most %.0e", runs,
                         FC_MAX_PHASE_RUNS);
    }
    return phase.op == FC_PHASE_BLOCK
               ? read_block(reader, &phase, member_named(object, "phases"), depth + 1, runs)
               : append(reader, &phase);
}

static fc_status read_block(phase_reader *reader, const fc_phase *block, const cJSON *list,
                            size_t depth, double runs) {
    if (!cJSON_IsArray(list) || list->child == NULL) {
        return FC_REFUSE(reader->error, "\"phases\" must be a list of one or more, such as "
                                        "[{\"op\": \"allreduce\", \"size\": \"1 MiB\"}]");
    }
    if (depth > FC_MAX_PHASE_DEPTH) {
        return FC_REFUSE(reader->error, "blocks may nest at most %d deep", FC_MAX_PHASE_DEPTH);
    }
    if (block->overlap && list->child->next == NULL) {
        return FC_REFUSE(reader->error, "\"overlap\" runs a block's own phases side by side, so it "
                                        "needs two or more");
    }
    const size_t index = reader->count;
    FC_TRY(append(reader, block));
    size_t number = 1;
    for (const cJSON *item = list->child; item != NULL; item = item->next, number++) {
        FC_TRY_AT(read_phase(reader, item, depth, runs), reader->error, "phase %zu", number);
    }
    reader->phases[index].descendants = reader->count - index - 1;
    return FC_OK;
}

fc_status fc_phases_read(const cJSON *list, fc_arena *arena, const fc_phase_list **phases,
                         fc_error *error) {
    phase_reader reader = {.arena = arena,
                           .defaults = {.op = FC_PHASE_BLOCK},
                           .line = fc_json_line(list),
                           .error = error};
    for (size_t i = 0; i < FC_COUNT_OF(fields); i++) {
        const fc_parameter *parameter = &fields[i].parameter;
        fc_value value;
        if (parameter->initial != NULL) {
            FC_TRY(fc_value_parse(parameter, parameter->initial, NULL, &value, error));
            fc_field_store(parameter->field, &reader.defaults, value);
        }
    }
    FC_TRY_AT(read_block(&reader, &reader.defaults, list, 0, 1), error, "phases, at line %d",
              reader.line);
    fc_phase_list *read = fc_arena_alloc(arena, 1, sizeof *read);
    if (read == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    *read = (fc_phase_list){reader.phases, reader.count};
    *phases = read;
    return FC_OK;
}
