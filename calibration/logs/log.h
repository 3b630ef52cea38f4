/* What a benchmark log says, before any scenario is applied: nccl-tests, rccl-tests, the OSU
 * micro-benchmarks and perftest. */
#ifndef FC_CALIBRATION_LOGS_LOG_H
#define FC_CALIBRATION_LOGS_LOG_H

#include "calibration/logs/probe.h"
#include "core/arena.h"
#include "model/collective.h"

enum {
    FC_MAX_LOG_BYTES = 256 << 20,
    FC_MAX_LOG_ROWS = 100000,
    FC_MAX_LOG_RUNS = 10000,
    FC_MAX_LOG_RANKS = 1 << 20
};

typedef enum { FC_LOG_NCCL_TESTS, FC_LOG_OSU, FC_LOG_PERFTEST } fc_log_tool;

typedef struct {
    double size_bytes; /* as printed */
    double time_s;     /* out of place; for a bandwidth test, size / bandwidth */
    size_t line;
} fc_log_row;

#define FC_OP_BIT(op) (1U << (op))

/* One table. Counts that the log does not state are 0, and texts NULL. */
typedef struct {
    fc_log_tool tool;
    size_t line;            /* of the column header */
    const char *test;       /* the tool's own name for it */
    const char *unmodelled; /* why no model describes this test */
    unsigned ops;           /* FC_OP_BIT of each collective that fits the table; 0 for a probe */
    fc_probe_kind probe;
    bool size_is_per_rank; /* nccl-tests would count the ranks times this size */

    int64_t fewest_ranks, most_ranks; /* equal where the log settles the count */
    int64_t listed_ranks;
    int64_t ranks_per_node;
    int64_t gpus_per_thread;
    const char *gpu_name;
    const char *forced_algorithm; /* NCCL_ALGO */

    bool has_wrong_results;
    bool is_loopback;
    bool stopped_early;

    fc_log_row *rows;
    size_t row_count;
    size_t damaged_rows; /* not among `rows` */
    size_t first_damaged_line;
} fc_log_run;

/* Start from a zeroed fc_log; free it with fc_arena_free(&log.arena). */
typedef struct {
    fc_arena arena;
    fc_log_run *runs;
    size_t run_count;
} fc_log;

/* Overwrites `text`. Refuses a text without a table, or with one that contradicts itself. */
fc_status fc_log_parse(char *text, const char *name, fc_log *log, fc_error *error);
fc_status fc_log_read(const char *path, const char *encoding, fc_log *log, fc_error *error);

const char *fc_log_tool_name(fc_log_tool tool);

#endif
