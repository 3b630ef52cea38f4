#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/unread.h"
#include "cli/progress.h"
#include "core/text.h"
#include "reports/terminal.h"

/* The unfinished file that a signal must remove. One output is open at a time. */
static const char *volatile unfinished;

/* The handler stays in place until the file is gone: a second signal may reach another thread. */
static void remove_unfinished(int signal_number) {
    if (unfinished != NULL) {
        unlink(unfinished);
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void cli_handle_signals(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    const struct sigaction removing = {.sa_handler = remove_unfinished};
    for (size_t i = 0; i < FC_COUNT_OF(fatal); i++) {
        if (signal(fatal[i], SIG_IGN) != SIG_IGN) {
            sigaction(fatal[i], &removing, NULL);
        }
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* A reader that has seen enough, such as `head`, needs no message. */
static fc_status write_failure(const cli_output *output, fc_error *error) {
    return errno == EPIPE ? FC_FAIL(error, "%s", "")
                          : FC_FAIL(error, "cannot write %s: %s", output->name, strerror(errno));
}

/* The new file takes the old one's permissions, and a symbolic link keeps pointing at it. */
static fc_status open_temporary(const char *path, const struct stat *old, cli_output *output,
                                fc_error *error) {
    if (old != NULL && access(path, W_OK) != 0) {
        return write_failure(output, error);
    }
    output->target = old != NULL ? realpath(path, NULL) : strdup(path);
    fc_buffer name = {0};
    fc_buffer_format(&name, "%s.part-XXXXXX", output->target != NULL ? output->target : "");
    output->temporary = name.bytes;
    unfinished = output->temporary; /* mkstemp names the file before it makes it */
    output->descriptor = output->target != NULL && name.bytes != NULL ? mkstemp(name.bytes) : -1;
    if (output->descriptor < 0) {
        return cli_output_close(output, write_failure(output, error), error);
    }
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(output->descriptor, old != NULL ? old->st_mode & 0777 : 0666 & ~mask);
    return FC_OK;
}

fc_status cli_output_open(const char *path, cli_output *output, fc_error *error) {
    *output = (cli_output){.descriptor = STDOUT_FILENO, .name = "standard output"};
    if (path == NULL || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        return FC_OK;
    }
    output->name = path;
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists || S_ISREG(old.st_mode)) {
        return open_temporary(path, exists ? &old : NULL, output, error);
    }
    output->descriptor = open(path, O_WRONLY);
    return output->descriptor >= 0 ? FC_OK : write_failure(output, error);
}

fc_status cli_output_write(cli_output *output, const fc_buffer *bytes, fc_error *error) {
    if (bytes->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (output->descriptor == STDOUT_FILENO && isatty(STDOUT_FILENO)) {
        cli_progress_wipe();
    }
    for (size_t done = 0; done < bytes->length;) {
        const ssize_t written =
            write(output->descriptor, bytes->bytes + done, bytes->length - done);
        if (written < 0) {
            return write_failure(output, error);
        }
        done += (size_t)written;
    }
    return FC_OK;
}

fc_status cli_output_close(cli_output *output, fc_status status, fc_error *error) {
    const bool opened = output->descriptor >= 0;
    if (opened && output->descriptor != STDOUT_FILENO && close(output->descriptor) != 0 &&
        status == FC_OK) {
        status = write_failure(output, error);
    }
    if (opened && output->temporary != NULL) {
        if (status == FC_OK && rename(output->temporary, output->target) != 0) {
            status = write_failure(output, error);
        }
        if (status != FC_OK) {
            unlink(output->temporary);
        }
    }
    unfinished = NULL;
    free(output->temporary);
    free(output->target);
    *output = (cli_output){.descriptor = -1};
    return status;
}

fc_status cli_write_bytes(const char *path, const fc_buffer *bytes, fc_error *error) {
    cli_progress_wipe(); /* a pipe may lead to the same terminal */
    cli_output output;
    FC_TRY(cli_output_open(path, &output, error));
    return cli_output_close(&output, cli_output_write(&output, bytes, error), error);
}

fc_status cli_write_and_free(const char *path, fc_buffer *bytes, fc_error *error) {
    const fc_status status = cli_write_bytes(path, bytes, error);
    fc_buffer_free(bytes);
    return status;
}

fc_status cli_write_document(const char *path, const fc_document *document, fc_error *error) {
    fc_buffer text = {0};
    fc_write_document(document, &text);
    return cli_write_and_free(path, &text, error);
}

void cli_remark_document(const fc_document *document) {
    fc_buffer text = {0};
    fc_write_document(document, &text);
    cli_progress_wipe();
    fputs(text.bytes != NULL ? text.bytes : "", stderr);
    fc_buffer_free(&text);
}

void cli_remark_notes(const char *subject, const fc_document *notes) {
    for (size_t i = 0; !notes->arena.exhausted && i < notes->block_count; i++) {
        cli_remark("%s%s%s", subject, *subject != '\0' ? ": " : "", notes->blocks[i].text);
    }
}

void cli_remark_unread(const fc_study *study, const cli_alternatives *alternatives,
                       const fc_outcome *outcomes, const fc_key *varied, size_t varied_count) {
    fc_document notes = {0};
    fc_unread_describe(&(fc_asked){study, alternatives->items, alternatives->count, varied,
                                   varied_count, outcomes},
                       &notes);
    cli_remark_notes("", &notes);
    fc_arena_free(&notes.arena);
}

fc_row_layout cli_row_layout(const cli_request *request, const char *const *names,
                             size_t column_count) {
    return (fc_row_layout){request->format, cli_option_value(request, CLI_DECIMAL_COMMA) != NULL,
                           names, column_count};
}

static fc_status write_all_columns(const cli_request *request, const char *const *names,
                                   size_t column_count, const fc_cell *cells, size_t row_count,
                                   fc_error *error) {
    const fc_row_layout layout = cli_row_layout(request, names, column_count);
    fc_buffer text = {0};
    fc_write_rows(&layout, cells, row_count, &text);
    return cli_write_and_free(cli_option_value(request, CLI_OUTPUT), &text, error);
}

static fc_status find_column(const char *name, const char *const *names, size_t count,
                             size_t *index, fc_error *error) {
    char known[FC_MESSAGE_BYTES] = "";
    for (*index = 0; *index < count; ++*index) {
        if (fc_text_same_name(name, names[*index])) {
            return FC_OK;
        }
        fc_text_append(known, sizeof known, "%s%s", *index > 0 ? ", " : "", names[*index]);
    }
    return FC_REFUSE(error, "--columns: there is no \"%.80s\"; use %s", name, known);
}

static fc_status write_some_columns(const cli_request *request, const char *const *names,
                                    size_t column_count, const fc_cell *cells, size_t row_count,
                                    fc_arena *arena, fc_error *error) {
    char *rest = fc_arena_copy(arena, cli_option_value(request, CLI_COLUMNS));
    size_t count = 1;
    for (const char *comma = rest; comma != NULL && (comma = strchr(comma, ',')) != NULL; comma++) {
        count++;
    }
    const char **chosen_names = fc_arena_alloc(arena, count, sizeof *chosen_names);
    fc_cell *chosen_cells = fc_arena_alloc(arena, count * row_count, sizeof *chosen_cells);
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        size_t column = 0;
        FC_TRY(find_column(fc_text_next_item(&rest), names, column_count, &column, error));
        chosen_names[i] = names[column];
        for (size_t row = 0; row < row_count; row++) {
            chosen_cells[row * count + i] = cells[row * column_count + column];
        }
    }
    return write_all_columns(request, chosen_names, count, chosen_cells, row_count, error);
}

fc_status cli_write_rows(const cli_request *request, const char *const *names, size_t column_count,
                         const fc_cell *cells, size_t row_count, fc_error *error) {
    const char *chosen = cli_option_value(request, CLI_COLUMNS);
    if (chosen == NULL || fc_text_same_name(chosen, "all")) {
        return write_all_columns(request, names, column_count, cells, row_count, error);
    }
    fc_arena arena = {0};
    const fc_status status =
        write_some_columns(request, names, column_count, cells, row_count, &arena, error);
    fc_arena_free(&arena);
    return status;
}

void cli_remark(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cli_progress_wipe();
    fputs("fabricast: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}
