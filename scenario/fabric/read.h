/* Reads the user's fabric files, whichever their formats. */
#ifndef FC_SCENARIO_FABRIC_READ_H
#define FC_SCENARIO_FABRIC_READ_H

#include "topologies/files/survey.h"

typedef struct {
    const char *paths;    /* one, or several separated by commas; "-" is standard input */
    const char *columns;  /* network.file_columns, or NULL */
    const char *encoding; /* NULL for UTF-8 */
} fc_fabric_source;

/* The survey lives in `arena`. */
fc_status fc_fabric_read(const fc_fabric_source *source, fc_arena *arena, const fc_survey **survey,
                         fc_error *error);

/* Whether the path names a regular file that starts as a fabric file does. */
bool fc_is_fabric_file(const char *path, const char *encoding);

#endif
