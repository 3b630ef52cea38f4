/* Reads a log of any format in the table. */
#ifndef FC_CALIBRATION_LOGS_LOG_H
#define FC_CALIBRATION_LOGS_LOG_H

#include "calibration/logs/format.h"

/* Overwrites `text`. Refuses a text without a run. */
fc_status fc_log_parse(char *text, const char *name, fc_log *log, fc_error *error);
fc_status fc_log_read(const char *path, const char *encoding, fc_log *log, fc_error *error);

/* Whether the regular file at `path` is JSON that some format claims, and so no scenario. */
bool fc_log_claims_json(const char *path);

#endif
