/* Reads perftest: ib_write_bw, ib_read_lat and their kin. */
#ifndef FC_CALIBRATION_LOGS_PERFTEST_H
#define FC_CALIBRATION_LOGS_PERFTEST_H

#include "calibration/logs/reader.h"

/* The LIDs, or the GIDs, of the two ends. */
typedef struct {
    const char *first;
    bool has_local, has_remote, differ;
} fc_perftest_addresses;

typedef struct {
    const struct fc_perftest_verb *verb; /* NULL until a banner or a command names it */
    bool is_two_way;
    bool in_remote_address;
    fc_perftest_addresses lids, gids;
    bool in_table;
    size_t margin;
    size_t value_column;
    size_t column_count;
    double scale; /* of the value, to seconds or bytes per second */
} fc_perftest_reader;

fc_status fc_perftest_read_line(fc_perftest_reader *reader, fc_log_builder *builder,
                                const fc_log_line *line);

#endif
