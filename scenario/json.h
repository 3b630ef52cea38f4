/* Strict JSON reading on cJSON: no trailing text, duplicate keys, NULs or invalid UTF-8. */
#ifndef FC_SCENARIO_JSON_H
#define FC_SCENARIO_JSON_H

#include <cjson/cJSON.h>

#include "core/arena.h"
#include "core/buffer.h"
#include "scenario/parameter.h"

enum { FC_MAX_JSON_BYTES = 4 << 20, FC_MAX_JSON_DEPTH = 32 };

/* Free `*root` with cJSON_Delete. Messages give `name`, the line and the column. */
fc_status fc_json_parse(const char *text, const char *name, cJSON **root, fc_error *error);
fc_status fc_json_read_file(const char *path, const char *encoding, cJSON **root, fc_error *error);

/* Python writes Infinity and NaN, which JSON lacks. They become values that no size accepts. */
void fc_json_respell_python(char *text);

/* Appends the tree as text, and deletes it. */
fc_status fc_json_write_and_delete(cJSON *root, fc_buffer *out, fc_error *error);

/* The line on which an object's member has its key. It is kept in cJSON's `valueint`. */
int fc_json_line(const cJSON *member);

/* Converts a JSON value as `parameter` asks; text is copied into `arena`. */
fc_status fc_json_value(const cJSON *item, const fc_parameter *parameter, fc_arena *arena,
                        fc_value *value, fc_error *error);

#endif
