/* What the files behind api/fabricast.h share. */
#ifndef FC_API_QUERY_H
#define FC_API_QUERY_H

#include "analysis/study.h"
#include "api/fabricast.h"
#include "core/buffer.h"

struct fc_query {
    const fc_study *study;
    fc_inputs inputs;
    fc_case input;
    bool is_resolved; /* `input.scenario` agrees with `inputs` */
    unsigned column_flags;
    void *result;
    fc_status outcome;
    fc_error error;
    fc_buffer text; /* the last that a call returned */
};

/* `text` as a call that ended in `status` returns it. */
const char *fc_query_text_or_null(fc_query *query, fc_status status);

/* A copy of the rows, with their text; NULL if memory runs out. */
fc_table *fc_table_copy(const char *const *names, size_t column_count, const fc_cell *cells,
                        size_t row_count);

#endif
