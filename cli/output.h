/* Where results go. A file appears under its name only once it is whole. */
#ifndef FC_CLI_OUTPUT_H
#define FC_CLI_OUTPUT_H

#include "analysis/comparison.h"
#include "cli/command.h"

typedef struct {
    int descriptor;
    const char *name; /* for messages */
    char *target;     /* NULL when writing straight to a stream or device */
    char *temporary;
} cli_output;

/* Makes an interrupt remove the unfinished file, and a closed pipe or full disk a failed write. */
void cli_handle_signals(void);

/* NULL or "-" is standard output. */
fc_status cli_output_open(const char *path, cli_output *output, fc_error *error);
fc_status cli_output_write(cli_output *output, const fc_buffer *bytes, fc_error *error);

/* Keeps the file if `status` is FC_OK, and drops it otherwise. Returns the final status. */
fc_status cli_output_close(cli_output *output, fc_status status, fc_error *error);

/* Each writes one whole output to `path`. */
fc_status cli_write_bytes(const char *path, const fc_buffer *bytes, fc_error *error);
fc_status cli_write_and_free(const char *path, fc_buffer *bytes, fc_error *error);
fc_status cli_write_document(const char *path, const fc_document *document, fc_error *error);

fc_row_layout cli_row_layout(const cli_request *request, const char *const *names,
                             size_t column_count);

/* Writes rows to -o in the request's format, narrowed by --columns. */
fc_status cli_write_rows(const cli_request *request, const char *const *names, size_t column_count,
                         const fc_cell *cells, size_t row_count, fc_error *error);

/* A remark on standard error. */
void cli_remark(const char *format, ...) FC_PRINTF(1, 2);
void cli_remark_document(const fc_document *document);

/* One line for each note, after `subject` unless that is empty. */
void cli_remark_notes(const char *subject, const fc_document *notes);

/* Names the keys that have no effect; `varied` are those of sweeps, columns and --solve. */
void cli_remark_unread(const fc_study *study, const cli_alternatives *alternatives,
                       const fc_outcome *outcomes, const fc_key *varied, size_t varied_count);

#endif
