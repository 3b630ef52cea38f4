/* What the readers of the three tools share. Each sees every line of a log, and ignores what is not
 * its own. */
#ifndef FC_CALIBRATION_LOGS_READER_H
#define FC_CALIBRATION_LOGS_READER_H

#include "calibration/logs/line.h"
#include "calibration/logs/log.h"

#define FC_LOG_MICROSECOND 1e-6

typedef struct {
    fc_log *log;
    size_t row_count; /* of all runs */
    fc_error *error;
} fc_log_builder;

/* Starts a run. The pointer holds until the next run starts. */
fc_status fc_log_open_run(fc_log_builder *builder, fc_log_run run, fc_log_run **opened);

/* The newest run if it is this tool's, or NULL. */
fc_log_run *fc_log_newest_run(const fc_log_builder *builder, fc_log_tool tool);

/* A row whose time is not that of any real transfer is counted as damaged. */
fc_status fc_log_add_row(fc_log_builder *builder, fc_log_run *run, fc_log_row row);
void fc_log_add_damage(fc_log_run *run, size_t line);

/* The words from `first` up to `end` with spaces between, in the log's memory. */
const char *fc_log_join(fc_log_builder *builder, const fc_log_line *line, size_t first, size_t end);

#endif
