/* From what an algorithm asks of the fabrics to its time:
 *
 *     time = launch + start + hops + transfer + sqrt(F x transfer)
 *
 * The root is the cost of filling and draining a pipeline whose chunk size suits the message: h
 * stages of overhead a and k chunks take (h + k)(a + transfer / k), which is least at
 * h a + transfer + 2 sqrt(h a x transfer). By the same law, what a hop adds for storing and
 * forwarding grows as the root of its step, up to one slice. */
#ifndef FC_MODEL_ALGORITHMS_SCHEDULE_H
#define FC_MODEL_ALGORITHMS_SCHEDULE_H

#include "model/algorithms/call.h"

typedef enum {
    FC_STYLE_SIMPLE = 0,         /* it runs under the Simple protocol alone */
    FC_STYLE_PROTOCOLS = 1 << 0, /* it may also use LL and LL128 */
    FC_STYLE_FLAT = 1 << 1,      /* its data has Simple's rate, and its hops cost as under LL */
    FC_STYLE_IN_TURN = 1 << 2,   /* the fabrics work one after the other, not as a pipeline */
    FC_STYLE_OFFLOADED = 1 << 3  /* switches do the arithmetic */
} fc_style;

typedef struct {
    fc_load scale_up, network;
    double start_s;    /* beyond the launch */
    double step_bytes; /* that each hop stores and forwards */
    double overlap;    /* share of the hops' time that can hide behind the transfer */
    double paced_hops; /* network hops that it lasts at least, however much else overlaps */
    unsigned style;
} fc_schedule;

/* An algorithm then fills in both loads, and whatever else it needs; it adds to the start. */
static inline void fc_schedule_begin(const fc_call *call, fc_schedule *schedule, unsigned style) {
    schedule->start_s = call->start_s;
    schedule->step_bytes = schedule->overlap = schedule->paced_hops = 0;
    schedule->style = call->takes_turns ? style | FC_STYLE_IN_TURN : style;
}

/* Prices the schedule under its best protocol, and replaces `best` if that is faster. */
void fc_schedule_compete(const fc_call *call, const fc_schedule *schedule, fc_algorithm algorithm,
                         fc_collective_time *best);

#endif
