#include <stdlib.h>

#include "calibration/logs/formats/nccl.h"

static const char PROGRAM_SUFFIX[] = "_perf";

static const char *const programs[] = {
    [FC_OP_ALLREDUCE] = "all_reduce", [FC_OP_ALLGATHER] = "all_gather",
    [FC_OP_ALLTOALL] = "alltoall",    [FC_OP_REDUCESCATTER] = "reduce_scatter",
    [FC_OP_BROADCAST] = "broadcast",  [FC_OP_REDUCE] = "reduce",
    [FC_OP_SENDRECV] = "sendrecv"};

unsigned fc_nccl_program_ops(const char *name, size_t length) {
    for (size_t op = 0; op < FC_COUNT_OF(programs); op++) {
        if (programs[op] != NULL && strlen(programs[op]) == length &&
            memcmp(programs[op], name, length) == 0) {
            return FC_OP_BIT(op);
        }
    }
    return 0;
}

bool fc_nccl_names_program(const fc_log_line *line) {
    for (size_t i = 0; i < line->count; i++) {
        if (strstr(line->words[i], PROGRAM_SUFFIX) != NULL) {
            return true;
        }
    }
    return false;
}

static void read_programs(fc_nccl_preamble *preamble, fc_log_builder *builder,
                          const fc_log_line *line) {
    if (fc_line_has(line, "concluded:")) {
        return;
    }
    for (size_t i = 0; i < line->count; i++) {
        const char *slash = strrchr(line->words[i], '/');
        const char *name = slash != NULL ? slash + 1 : line->words[i];
        const char *suffix = strstr(name, PROGRAM_SUFFIX);
        if (suffix == NULL) {
            continue;
        }
        const size_t length = (size_t)(suffix - name);
        if (fc_line_word(line, i + 1)[0] == '-') {
            preamble->launched = 0; /* of an earlier command */
        }
        fc_log_read_launch(line, i, &preamble->launched, &(int64_t){0});
        preamble->mentioned |= fc_nccl_program_ops(name, length);
        if (i > 0 && strcmp(line->words[i - 1], "starting:") == 0) {
            preamble->test = fc_arena_format(&builder->log->arena, "%.*s", (int)length, name);
        }
    }
}

/* "Rank 3 [Group 0] [Pid 77] on HOST device 3 [BUS] GPU NAME" */
static void read_rank(fc_nccl_preamble *preamble, fc_log_builder *builder,
                      const fc_log_line *line) {
    const size_t at = fc_line_find(line, "Rank");
    const size_t device = fc_line_find(line, "device");
    int64_t rank = 0;
    if (!fc_word_count(fc_line_word(line, at + 1), &rank) || rank >= FC_MAX_LOG_RANKS ||
        device < at + 4 || device == line->count || strcmp(line->words[device - 2], "on") != 0) {
        return;
    }
    if (rank == 0 || preamble->rank_count == FC_MAX_LOG_RANKS) {
        preamble->rank_count = 0;
        preamble->gpu_name = NULL;
        preamble->has_groups = preamble->mixes_gpus = false;
    }
    fc_nccl_rank *ranks =
        fc_arena_grow(&builder->log->arena, preamble->ranks, preamble->rank_count, sizeof *ranks);
    if (ranks == NULL) {
        return;
    }
    preamble->ranks = ranks;
    fc_nccl_rank *added = &ranks[preamble->rank_count++];
    *added = (fc_nccl_rank){.rank = rank, .host = fc_log_join(builder, line, device - 1, device)};
    fc_word_count(fc_line_word(line, device + 1), &added->device);
    if (strchr(fc_line_word(line, device + 2), ':') != NULL) {
        added->bus = fc_log_join(builder, line, device + 2, device + 3);
    }
    preamble->is_shortened = false;

    int64_t group = 0;
    fc_word_count(fc_line_word(line, fc_line_find(line, "Group") + 1), &group);
    preamble->has_groups |= group > 0;
    if (device + 3 < line->count && !fc_line_has(line, "NCCL")) {
        const char *name = fc_log_join(builder, line, device + 3, line->count);
        preamble->mixes_gpus |= preamble->gpu_name != NULL && strcmp(preamble->gpu_name, name) != 0;
        preamble->gpu_name = name;
    }
}

static void read_count(const fc_log_line *line, const char *phrase, int64_t *count) {
    fc_word_count(fc_line_word(line, fc_line_after(line, phrase)), count);
}

/* "nThread 1 nGpus 1 minBytes 8 maxBytes 1024 step: 2(factor) ... agg iters: 1 ... graph: 0" */
static void read_options(fc_nccl_preamble *preamble, const fc_log_line *line) {
    read_count(line, "nThread", &preamble->threads);
    read_count(line, "nGpus", &preamble->gpus_per_thread);
    read_count(line, "maxBytes", &preamble->most_bytes);
    read_count(line, "agg iters:", &preamble->fused_operations);
    read_count(line, "graph:", &preamble->graph_launches);
    read_count(line, "unalign:", &preamble->misalignment);
    const char *step = fc_line_word(line, fc_line_after(line, "step:"));
    preamble->step = strtoll(step, NULL, 10);
    preamble->step_multiplies = strstr(step, "factor") != NULL;
    preamble->line = preamble->gpus_per_thread > 0 ? line->number : preamble->line;
}

bool fc_nccl_elides(const fc_log_line *line) {
    return !fc_line_has(line, "NCCL") &&
           (fc_line_says(line, "...") || fc_line_says(line, "\u2026") ||
            fc_line_has(line, "[...]") || fc_line_has(line, "<snip>"));
}

void fc_nccl_read_preamble(fc_nccl_preamble *preamble, fc_log_builder *builder,
                           const fc_log_line *line) {
    if (fc_line_has(line, "nGpus")) {
        read_options(preamble, line);
    }
    read_count(line, "Reducing maxBytes to", &preamble->most_bytes);
    preamble->is_blocking |= fc_line_says(line, "Blocking Enabled");
    read_programs(preamble, builder, line);
    read_rank(preamble, builder, line);
    preamble->is_shortened |= preamble->rank_count > 0 && fc_nccl_elides(line);
}
