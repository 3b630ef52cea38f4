/* Reads the OSU micro-benchmarks. */
#ifndef FC_CALIBRATION_LOGS_OSU_H
#define FC_CALIBRATION_LOGS_OSU_H

#include "calibration/logs/reader.h"

typedef struct {
    fc_log_run titled; /* what the title says; `test` is NULL until there is one */
    double directions; /* that the printed bandwidth adds up */
    int64_t ranks;     /* from the command line or the job's banner */
    int64_t ranks_per_node;
    bool in_table;
    bool has_sizes;
    size_t margin;
} fc_osu_reader;

fc_status fc_osu_read_line(fc_osu_reader *reader, fc_log_builder *builder, const fc_log_line *line);

#endif
