/* Writes inputs as a scenario file that reads back to the same values. */
#ifndef FC_SCENARIO_SCENARIO_WRITER_H
#define FC_SCENARIO_SCENARIO_WRITER_H

#include "core/buffer.h"
#include "scenario/inputs.h"

/* The user's constants that are in force become plain settings, so that the file stands alone. */
fc_status fc_scenario_write(const fc_inputs *inputs, fc_buffer *out, fc_error *error);

#endif
