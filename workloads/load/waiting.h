/* A stream of jobs that arrive at random and start in order, at most `slots` at once: an M/G/c
 * queue. tests/load_waiting_test.c holds it against a simulated scheduler. */
#ifndef FC_WORKLOADS_LOAD_WAITING_H
#define FC_WORKLOADS_LOAD_WAITING_H

#include <stdint.h>

typedef struct {
    double arrivals_per_s;
    double run_s;  /* mean */
    double spread; /* its standard deviation over its mean */
} fc_stream;

/* The mean number of jobs that run (Little's law). */
static inline double fc_stream_running(fc_stream stream) {
    return stream.arrivals_per_s * stream.run_s;
}

/* The chance that a job finds every slot taken. */
double fc_stream_wait_chance(fc_stream stream, int64_t slots);

/* The mean wait of all jobs; infinite if the queue grows without end. */
double fc_stream_wait_s(fc_stream stream, int64_t slots);

/* The fewest slots with at most this mean wait; 0 if more than `most` are needed. */
int64_t fc_stream_slots(fc_stream stream, double wait_s, int64_t most);

#endif
