/* Waiting behind other traffic. Each port is an M/G/1 queue: packets arrive at random, and their
 * sending times have a gamma distribution, which includes the fixed size of M/D/1. */
#ifndef FC_MODEL_QUEUEING_H
#define FC_MODEL_QUEUEING_H

typedef struct {
    double utilisation; /* below 1 */
    double service_s;   /* mean time to send a packet */
    double service_cv;  /* its standard deviation over its mean */
} fc_queue;

double fc_queue_mean_wait_s(fc_queue queue);

/* A quantile of the total wait at `ports` such queues, each with cross traffic of its own. */
double fc_queue_wait_quantile_s(fc_queue queue, double ports, double probability);

/* The mean wait of the `share` of the traffic that goes first, without cutting a packet short. */
double fc_queue_priority_wait_s(fc_queue queue, double share);

#endif
