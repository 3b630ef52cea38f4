/* One log format. Each has a file in formats/ and a row of the table in log.c. */
#ifndef FC_CALIBRATION_LOGS_FORMAT_H
#define FC_CALIBRATION_LOGS_FORMAT_H

#include <cjson/cJSON.h>

#include "calibration/logs/run.h"
#include "core/line.h"
#include "scenario/scenario.h"

typedef struct {
    fc_log *log;
    const struct fc_log_format *format; /* that is reading */
    size_t row_count;                   /* of all runs */
    fc_error *error;
} fc_log_builder;

typedef fc_status (*fc_log_line_reader)(void *state, fc_log_builder *builder,
                                        const fc_log_line *line);

/* Every member but the name may be left out. */
typedef struct fc_log_format {
    const char *name; /* of the tool */

    /* Text: every format sees every line, and ignores what is not its own. `state` starts as
     * `state_bytes` of zeros. A line's words last until `finish` returns. */
    size_t state_bytes;
    fc_log_line_reader read_line;
    fc_status (*finish)(void *state, fc_log_builder *builder);

    /* JSON, or JSON lines: each document goes to the first format that claims it. */
    bool (*claims_json)(const cJSON *document);
    fc_status (*read_json)(const cJSON *document, size_t line, fc_log_builder *builder);
    bool reads_cut_json; /* also a document that breaks off, as far as it goes */

    /* The keys that a job needs from its log or else from the scenario, with spaces between them;
     * "a|b" takes either. */
    const char *needs;
    bool times_mpi; /* its collectives are an MPI library's, not NCCL's */
    /* Why a row of this size says nothing of the hardware, or NULL. */
    const char *(*why_not_fitted)(const fc_log_run *run, double size_bytes);
    /* What the run's times are multiplied by, once its scenario is known. */
    double (*time_factor)(const fc_scenario *scenario);
} fc_log_format;

#endif
