/* libfabricast: forecasts of what an AI cluster's interconnect will deliver.
 *
 *     cc program.c $(pkg-config --cflags --libs fabricast)
 *
 * A query holds one study, its inputs and its last result. Parameters and columns have the names
 * that `fabricast list` prints. The library never prints or exits. Queries share nothing, so each
 * thread may run its own. Keep LC_NUMERIC at "C". */
#ifndef FABRICAST_H
#define FABRICAST_H

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct fc_query fc_query;
typedef struct fc_table fc_table;

/* The same numbers as the program's exit status. */
typedef enum {
    FC_QUERY_OK = 0,
    FC_QUERY_FAILED = 1, /* no answer, such as an infeasible plan */
    FC_QUERY_REFUSED = 2 /* bad input */
} fc_query_status;

/* Such as "1.0.0". */
const char *fc_version(void);

/* `study` is a command's name, such as "train", "serve" or "plan". Returns NULL if it is no study,
 * or if memory runs out. */
fc_query *fc_query_new(const char *study);
void fc_query_free(fc_query *query);

/* Why the last call on this query failed. Valid until the next call. */
const char *fc_query_message(const fc_query *query);

/* Each adds a layer of inputs over the earlier ones. */
fc_query_status fc_query_read_file(fc_query *query, const char *path);
fc_query_status fc_query_read_json(fc_query *query, const char *json);
fc_query_status fc_query_read_calibration(fc_query *query, const char *path);
fc_query_status fc_query_read_prices(fc_query *query, const char *path);

/* As --set does: fc_query_set(query, "network.rate", "400 Gb/s"). */
fc_query_status fc_query_set(fc_query *query, const char *parameter, const char *value);

/* As --range does: fc_query_set_range(query, "network.load=0..0.5"). */
fc_query_status fc_query_set_range(fc_query *query, const char *range);

/* For loops: look a numeric parameter up once, then set it without any parsing. The handle is
 * negative if there is no such parameter. Values are in seconds, bytes, metres, watts and dollars;
 * a link's rate is in bits per second. */
int fc_query_parameter(fc_query *query, const char *parameter);
fc_query_status fc_query_set_number(fc_query *query, int parameter, double value);

/* A handle for a result column, negative if there is none. Look columns up before running: ranges
 * and other costly results are worked out only once their column has been asked for. */
int fc_query_column(fc_query *query, const char *column);

/* Evaluates the study. Only what the changed inputs affect is prepared again. */
fc_query_status fc_query_run(fc_query *query);

/* A result of the last run; for `plan`, of the best plan. NaN, or NULL for text, where the cell is
 * empty. Text stays valid for the life of the program. */
double fc_query_number(const fc_query *query, int column);
const char *fc_query_text(const fc_query *query, int column);

/* The rows of the last run, best first: every plan, or else one. 0 after a failure. */
int fc_query_rows(const fc_query *query);
double fc_query_row_number(const fc_query *query, int row, int column);
const char *fc_query_row_text(const fc_query *query, int row, int column);

/* Text that stays valid until the next of these three calls; NULL after a failure, with a message.
 * The answer in words, as the program prints it; the keys that have no effect on it, one sentence
 * on each line; and the scenario with every choice fixed, as --save writes it. */
const char *fc_query_describe(fc_query *query);
const char *fc_query_unread(fc_query *query);
const char *fc_query_save(fc_query *query);

/* Each takes measurement tables and benchmark logs, on top of the query's inputs; its study does
 * not matter. Each turns off GSL's error handler, which would abort the program.
 *
 * The rows of `validate --format csv`; NULL after a failure, with a message. */
fc_table *fc_query_validate(fc_query *query, const char *const *paths, int path_count);

/* The rows of `check --format csv`, whose "verdict" says what passed; NULL for bad input. */
fc_table *fc_query_check(fc_query *query, const char *const *paths, int path_count);

/* Fits the measurements and adds the fit to the query as a layer. Returns the text of the file that
 * `calibrate -o` writes, valid as fc_query_describe's is; NULL after a failure, with a message. */
const char *fc_query_calibrate(fc_query *query, const char *const *paths, int path_count);

/* What `fabricast list TOPIC NAME` prints: "presets", "parameters" or "columns". `name` may be NULL
 * for all. Returns NULL for an unknown topic or name. */
fc_table *fc_list(const char *topic, const char *name);

/* Rows and columns count from 0. Outside the table, and in an empty cell, a number is NaN and text
 * is NULL; a cell holds one or the other. Text stays valid until the table is freed. */
int fc_table_rows(const fc_table *table);
int fc_table_columns(const fc_table *table);
const char *fc_table_name(const fc_table *table, int column);
int fc_table_column(const fc_table *table, const char *name); /* negative if there is none */
double fc_table_number(const fc_table *table, int row, int column);
const char *fc_table_text(const fc_table *table, int row, int column);
void fc_table_free(fc_table *table);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
