/* What prompts cost a replica that is decoding, and how many requests a second it can hold. */
#ifndef FC_WORKLOADS_SERVING_BATCHING_H
#define FC_WORKLOADS_SERVING_BATCHING_H

#include "workloads/serving/step.h"

/* A step that prefills k mean prompts takes `setup_s + k x prompt_s` beyond any decoding. */
typedef struct {
    double decode_s;  /* one step without prompts; 0 where the replica never decodes */
    double carried_s; /* that step's time where prefill steps decode too, else 0 */
    double setup_s;   /* may be negative: a small chunk rides on a step that waits for memory */
    double prompt_s;
    double per_step;   /* prompts that fill a step; under 1 where a prompt needs several */
    double lone_steps; /* that a prompt takes when it has the replica to itself */
    double least_s;    /* of a prefill step beyond any decoding, which the host's launches take */
    double spread;     /* of the prompts' lengths */
} fc_prompt_costs;

/* Beside `sequences` that decode, which may be 0. The line leaves out `least_s`. */
fc_prompt_costs fc_prompt_costs_of(const fc_replica *replica, double sequences);

/* The same beside another number of sequences, which changes no prompt's own time. */
fc_prompt_costs fc_prompt_costs_moved(const fc_replica *replica, fc_prompt_costs costs,
                                      double sequences);

/* A number of other prompts that fills every step. */
#define FC_ENDLESS_PROMPTS 1e12

/* The line that touches the true cost, `least_s` included, where `others` start with each prompt.
 */
fc_prompt_costs fc_prompt_costs_among(const fc_prompt_costs *costs, double others);

/* The mean of a Poisson count, given that it is not 0: m / (1 - e^-m), as a Pade form. */
static inline double fc_poisson_given_any(double mean) {
    return 1 + mean * (3 + mean) / (6 + mean);
}

/* Prefill steps for each prompt, when `others` prompts on average start in the same step. */
double fc_steps_per_prompt(const fc_prompt_costs *costs, double others);

/* How long one such prompt holds up decoding. */
static inline double fc_stall_s(const fc_prompt_costs *costs, double steps_per_prompt) {
    return costs->prompt_s + steps_per_prompt * costs->setup_s;
}

/* The same for the costs of fc_prompt_costs_of, where `others` start with each prompt. */
double fc_stall_among_s(const fc_prompt_costs *costs, double others);

/* Of `prompts` that arrive together, when the first and the last have their first token. */
typedef struct {
    double first_s, last_s;
} fc_wave;

fc_wave fc_wave_of(const fc_prompt_costs *costs, double prompts);

/* What keeps a batch from growing. */
typedef enum { FC_BATCH_CACHE, FC_BATCH_ENGINE, FC_BATCH_BUDGET } fc_batch_bound;

/* A replica that is never short of requests. */
typedef struct {
    double requests_per_s;
    double sequences; /* in the batch */
    fc_batch_bound bound;
    double recomputed; /* prompts evicted and prefilled again for each request, while others wait */
} fc_capacity;

/* The most requests that a replica which prefills and decodes can have running, and why. */
fc_capacity fc_batch_limit(const fc_replica *replica);

fc_capacity fc_shared_capacity(const fc_replica *replica);
fc_capacity fc_decode_capacity(const fc_replica *replica);

#endif
