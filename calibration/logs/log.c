#include "calibration/logs/log.h"

#include "calibration/logs/formats/nccl.h"
#include "calibration/logs/formats/osu.h"
#include "calibration/logs/formats/perftest.h"
#include "core/source.h"

typedef struct {
    fc_log_builder builder;
    fc_nccl_reader nccl;
    fc_osu_reader osu;
    fc_perftest_reader perftest;
} readers;

const char *fc_log_tool_name(fc_log_tool tool) {
    static const char *const names[] = {
        [FC_LOG_NCCL_TESTS] = "nccl-tests", [FC_LOG_OSU] = "OSU", [FC_LOG_PERFTEST] = "perftest"};
    return names[tool];
}

static fc_status read_line(readers *all, const fc_log_line *line) {
    FC_TRY(fc_nccl_read_line(&all->nccl, &all->builder, line));
    FC_TRY(fc_osu_read_line(&all->osu, &all->builder, line));
    return fc_perftest_read_line(&all->perftest, &all->builder, line);
}

fc_status fc_log_parse(char *text, const char *name, fc_log *log, fc_error *error) {
    readers all = {.builder = {.log = log, .error = error}};
    fc_log_line line = {0};
    while (fc_log_line_next(&text, &line)) {
        FC_TRY_AT(read_line(&all, &line), error, "%s", name);
    }
    FC_TRY_AT(fc_nccl_close_table(&all.nccl, &all.builder), error, "%s", name);
    if (log->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (log->run_count == 0) {
        return FC_REFUSE(error,
                         "%s: found no measurements: expected a table with a measured_s column, or "
                         "the output of nccl-tests, rccl-tests, an OSU test or perftest with its "
                         "column header",
                         name);
    }
    return FC_OK;
}

fc_status fc_log_read(const char *path, const char *encoding, fc_log *log, fc_error *error) {
    fc_buffer text = {0};
    char nothing[] = "";
    fc_status status = fc_source_read_all(path, encoding, FC_MAX_LOG_BYTES, &text, error);
    if (status == FC_OK) {
        status = fc_log_parse(text.bytes != NULL ? text.bytes : nothing, path, log, error);
    }
    fc_buffer_free(&text);
    return status;
}
