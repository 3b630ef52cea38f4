/* The JSON Schema of a scenario file, from the parameter table. */
#ifndef FC_SCENARIO_SCHEMA_H
#define FC_SCENARIO_SCHEMA_H

#include <cjson/cJSON.h>

#include "core/buffer.h"
#include "scenario/parameter.h"

/* Adds one parameter to a schema's "properties" object. */
void fc_schema_add_parameter(cJSON *properties, const fc_parameter *parameter);

/* Makes `schema` that of an object with no unknown keys but "note"; returns its "properties". */
cJSON *fc_schema_make_object(cJSON *schema);

fc_status fc_schema_write(fc_buffer *out, fc_error *error);

#endif
