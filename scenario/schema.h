/* The JSON Schema of a scenario file, from the parameter table. */
#ifndef FC_SCENARIO_SCHEMA_H
#define FC_SCENARIO_SCHEMA_H

#include "core/buffer.h"
#include "scenario/parameter.h"

fc_status fc_schema_write(fc_buffer *out, fc_error *error);

#endif
