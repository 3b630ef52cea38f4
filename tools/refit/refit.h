/* The steps of `make refit`. Each rewrites files of the source tree. */
#ifndef FC_TOOLS_REFIT_REFIT_H
#define FC_TOOLS_REFIT_REFIT_H

#include "calibration/refit.h"
#include "core/buffer.h"

fc_status refit_write_file(const char *path, const fc_buffer *text, fc_error *error);

/* Fits one stage's constants, rewrites their file and prints the errors. */
fc_status refit_constants(const fc_stage *stage, const fc_measurements *set, fc_error *error);

/* Leaves each group out in turn, and rewrites the ranges' constants. */
fc_status refit_ranges(const fc_measurements *set, const fc_prediction *left_out, fc_error *error);

#endif
