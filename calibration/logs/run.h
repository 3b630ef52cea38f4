/* What a log says, before any scenario is applied. */
#ifndef FC_CALIBRATION_LOGS_RUN_H
#define FC_CALIBRATION_LOGS_RUN_H

#include "calibration/logs/notes.h"
#include "calibration/measurements.h"
#include "model/collective.h"

enum {
    FC_MAX_LOG_BYTES = 256 << 20,
    FC_MAX_LOG_ROWS = 100000,
    FC_MAX_LOG_RUNS = 10000,
    FC_MAX_LOG_RANKS = 1 << 20
};

typedef struct {
    double size_bytes; /* as printed */
    double time_s;     /* out of place; for a bandwidth test, size / bandwidth */
    size_t line;
    size_t figure; /* of a job: which of its kind's; a rate is held as its reciprocal */
} fc_log_row;

#define FC_OP_BIT(op) (1U << (op))

/* One table of a benchmark, or one job. Counts that the log does not state are 0, and texts NULL.
 */
typedef struct {
    const struct fc_log_format *format;
    fc_measured_kind kind; /* of a job; a table's follows from `probe` */
    fc_setting *settings;  /* what the log states as parameters */
    size_t setting_count;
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
    bool in_one_node; /* whatever the scenario's size */
    fc_algorithm forced_algorithm;
    fc_protocol forced_protocol;

    const char *timing;   /* how a mode of the benchmark changes what is timed */
    double timing_bytes;  /* from this size up it no longer matters */
    bool timing_flatters; /* so a run that is slow all the same is slow */

    fc_run_notes notes;
    bool is_loopback;

    fc_log_row *rows;
    size_t row_count;
    size_t damaged_rows; /* not among `rows` */
    size_t first_damaged_line;
} fc_log_run;

static inline void fc_run_gave_wrong_results(fc_log_run *run) {
    run->notes.outcome = FC_RUN_WRONG;
    run->notes.symptom = "its own check found wrong values";
}

static inline bool fc_log_run_is_job(const fc_log_run *run) {
    return run->kind != FC_MEASURED_COLLECTIVE;
}

/* Start from a zeroed fc_log; free it with fc_arena_free(&log.arena). */
typedef struct {
    fc_arena arena;
    fc_log_run *runs;
    size_t run_count;
} fc_log;

#endif
