/* Prompts waiting for the steps of one replica: an M/G/1 queue with gated service. Whatever arrives
 * during a step is prefilled in the next, as far as the token budget allows. */
#ifndef FC_WORKLOADS_SERVING_PROMPT_QUEUE_H
#define FC_WORKLOADS_SERVING_PROMPT_QUEUE_H

#include "workloads/serving/batching.h"
#include "workloads/serving/delay.h"

typedef struct {
    double per_s;
    double companions; /* that arrive at the same instant as a given request */
    double spread;     /* of the prompts' lengths, which have a gamma distribution */
} fc_arrivals;

typedef struct {
    double stall_s;    /* for which each prompt holds up decoding */
    double residual_s; /* of the step that an arrival finds running */
    double partial_s;  /* the length of a step that is not full, as an arrival finds it */
} fc_prompt_queue;

fc_prompt_queue fc_prompt_queue_of(const fc_prompt_costs *costs, const fc_arrivals *arrivals);

typedef struct {
    fc_cumulants time; /* from arrival to the end of the step that holds the prompt's last chunk */
    double backlog_s;  /* of other prompts that are then waiting */
} fc_prompt_passage;

fc_prompt_passage fc_prompt_passage_of(const fc_prompt_costs *costs, const fc_arrivals *arrivals,
                                       const fc_prompt_queue *queue);

#endif
