/* What the formats share to build their runs. */
#ifndef FC_CALIBRATION_LOGS_READER_H
#define FC_CALIBRATION_LOGS_READER_H

#include "calibration/logs/format.h"

#define FC_LOG_MICROSECOND 1e-6

/* Starts a run. The pointer holds until the next run starts. */
fc_status fc_log_open_run(fc_log_builder *builder, fc_log_run run, fc_log_run **opened);

/* The newest run if it is the reading format's, or NULL. */
fc_log_run *fc_log_newest_run(const fc_log_builder *builder);

/* A row whose time is not that of any real transfer is counted as damaged. */
fc_status fc_log_add_row(fc_log_builder *builder, fc_log_run *run, fc_log_row row);
void fc_log_add_damage(fc_log_run *run, size_t line);

/* Replaces the run's setting of the same key. */
void fc_log_add_setting(fc_log_builder *builder, fc_log_run *run, fc_setting setting);

/* Adds a parameter to a job, its value written as in a scenario. A value that the parameter does
 * not allow leaves the run unmodelled. */
void fc_log_state(fc_log_builder *builder, fc_log_run *run, const char *key, const char *format,
                  ...) FC_PRINTF(4, 5);

/* The counts among a launcher's options, which stand before word `program`. One that is not there
 * is left as it was. */
void fc_log_read_launch(const fc_log_line *line, size_t program, int64_t *processes,
                        int64_t *processes_per_node);

/* The words from `first` up to `end` with spaces between, in the log's memory. */
const char *fc_log_join(fc_log_builder *builder, const fc_log_line *line, size_t first, size_t end);

#endif
