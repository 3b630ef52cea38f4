/* A query's answer as text. */
#include "analysis/comparison.h"
#include "analysis/placement.h"
#include "analysis/unread.h"
#include "api/query.h"
#include "reports/terminal.h"

typedef fc_status (*outcome_writer)(const fc_study *study, const fc_outcome *outcome,
                                    fc_buffer *out, fc_error *error);

/* Words need the ranges and details that a run leaves out, so the study runs again. */
static const char *write_outcome(fc_query *query, outcome_writer write) {
    fc_outcome outcome;
    fc_buffer_free(&query->text);
    fc_status status = fc_outcome_run(query->study, &query->inputs, "", &outcome);
    if (status == FC_OK) {
        status = write(query->study, &outcome, &query->text, &query->error);
    } else {
        query->error = outcome.error;
    }
    fc_outcome_free(&outcome);
    return fc_query_text_or_null(query, status);
}

static fc_status describe(const fc_study *study, const fc_outcome *outcome, fc_buffer *out,
                          fc_error *error) {
    fc_document document = {0};
    fc_study_describe(study, &outcome->input, outcome->result, &document);
    fc_doc_drop_details(&document);
    fc_write_document(&document, out);
    const bool is_whole = !document.arena.exhausted;
    fc_arena_free(&document.arena);
    return is_whole ? FC_OK : FC_OUT_OF_MEMORY(error);
}

const char *fc_query_describe(fc_query *query) {
    return write_outcome(query, describe);
}

const char *fc_query_save(fc_query *query) {
    return write_outcome(query, fc_outcome_save);
}

const char *fc_query_unread(fc_query *query) {
    const fc_alternative base = {.inputs = query->inputs};
    fc_document notes = {0};
    fc_unread_describe(&(fc_asked){query->study, &base, .alternative_count = 1}, &notes);
    fc_buffer_free(&query->text);
    query->text.exhausted = notes.arena.exhausted;
    for (size_t i = 0; !notes.arena.exhausted && i < notes.block_count; i++) {
        fc_buffer_format(&query->text, "%s\n", notes.blocks[i].text);
    }
    fc_arena_free(&notes.arena);
    return fc_query_text_or_null(query, FC_OK);
}
