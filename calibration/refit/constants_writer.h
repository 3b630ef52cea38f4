/* Writes the files that scenario/constants_file.h reads, one entry on each line. */
#ifndef FC_CALIBRATION_REFIT_CONSTANTS_WRITER_H
#define FC_CALIBRATION_REFIT_CONSTANTS_WRITER_H

#include <cjson/cJSON.h>

#include "core/buffer.h"
#include "scenario/catalog.h"

/* Sets or replaces a member, to five significant digits. Returns whether memory sufficed. */
bool fc_json_set_rounded(cJSON *object, const char *name, double value);

/* Appends an empty object; NULL if memory ran out. */
cJSON *fc_json_add_entry(cJSON *list);

/* Appends an entry with the constant's key, scope, value and any log_sd; NULL if memory ran out. */
cJSON *fc_constants_add_entry(cJSON *list, const fc_constant *constant);

/* An object with the version, the kind and `note`; NULL if memory ran out. */
cJSON *fc_constants_new_file(const char *note);

void fc_constants_print(const cJSON *root, fc_buffer *out);

#endif
