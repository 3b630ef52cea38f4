/* Names for the parts of a serving forecast. */
#ifndef FC_STUDIES_SERVE_WORDS_H
#define FC_STUDIES_SERVE_WORDS_H

#include "workloads/serving/deployment.h"

typedef struct {
    const char *name; /* in CSV and JSON */
    const char *label;
    const char *remedy;
} fc_serve_term;

const fc_serve_term *fc_token_part_term(fc_token_part part);
const fc_serve_term *fc_serving_bound_term(fc_serving_bound bound);

/* The largest part. */
fc_token_part fc_token_limit(const fc_serving_step *token);

typedef struct {
    char text[160];
} fc_serve_phrase;

/* "TP 2, DP 16, EP 32", or "one GPU". */
fc_serve_phrase fc_replica_phrase(const fc_replica_layout *layout);

/* "4 x (TP 8)", or "prefill 3 x (TP 4), decode 1 x (DP 32, EP 32)". */
fc_serve_phrase fc_deployment_phrase(const fc_deployment *deployment);

/* "the mean" or "p99". */
fc_serve_phrase fc_percentile_phrase(fc_percentile percentile);

#endif
