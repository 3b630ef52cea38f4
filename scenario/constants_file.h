/* Reads a file of constants: a user's calibration or the shipped fit. docs/calibration.md gives
 * the format. */
#ifndef FC_SCENARIO_CONSTANTS_FILE_H
#define FC_SCENARIO_CONSTANTS_FILE_H

#include "scenario/inputs.h"

enum { FC_CALIBRATION_VERSION = 1 };

fc_status fc_inputs_read_constants(fc_inputs *inputs, const char *path, fc_error *error);

/* The same, held in memory; `name` stands for the file. */
fc_status fc_inputs_read_constants_json(fc_inputs *inputs, const char *json, const char *name,
                                        fc_error *error);

/* The scope as a file spells it: "cluster.gpu=hopper". The constant must have one. */
fc_key_name fc_constant_scope(const fc_constant *constant);

#endif
