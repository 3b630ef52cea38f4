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

typedef struct fc_query fc_query;

/* The same numbers as the program's exit status. */
typedef enum {
    FC_QUERY_OK = 0,
    FC_QUERY_FAILED = 1, /* no answer, such as an infeasible plan */
    FC_QUERY_REFUSED = 2 /* bad input */
} fc_query_status;

/* "1.0.0" */
const char *fc_version(void);

/* `study` is "link", "topology", "collective", "optical", "train", "workload" or "plan". Returns
 * NULL for any other name, or if memory runs out. */
fc_query *fc_query_new(const char *study);
void fc_query_free(fc_query *query);

/* Why the last call on this query failed. Valid until the next call. */
const char *fc_query_message(const fc_query *query);

/* Each adds a layer of inputs over the earlier ones. */
fc_query_status fc_query_read_file(fc_query *query, const char *path);
fc_query_status fc_query_read_json(fc_query *query, const char *json);
fc_query_status fc_query_read_calibration(fc_query *query, const char *path);

/* As --set does: fc_query_set(query, "network.rate", "400 Gb/s"). */
fc_query_status fc_query_set(fc_query *query, const char *parameter, const char *value);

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

#ifdef __cplusplus
}
#endif

#endif
