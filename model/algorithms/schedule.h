/* From what an algorithm asks of the fabrics to its time:
 *
 *     time = launch + start + hops + transfer + sqrt(F x transfer)
 *
 * The root is the cost of filling and draining a pipeline whose chunk size suits the message: h
 * stages of overhead a and k chunks take (h + k)(a + transfer / k), which is least at
 * h a + transfer + 2 sqrt(h a x transfer). Each hop also stores and forwards one slice. */
#ifndef FC_MODEL_ALGORITHMS_SCHEDULE_H
#define FC_MODEL_ALGORITHMS_SCHEDULE_H

#include "model/algorithms/call.h"

typedef struct {
    fc_load scale_up, network;
    double start_s;     /* beyond the launch */
    double step_bytes;  /* that one hop carries */
    double overlap;     /* share of the hops' time that can hide behind the transfer */
    bool in_turn;       /* the fabrics work one after the other, not as a pipeline */
    bool has_protocols; /* it may use LL and LL128; otherwise Simple alone */
    bool hops_are_flat; /* its hops cost the same as under LL */
    bool is_offloaded;  /* switches do the arithmetic */
} fc_schedule;

/* Prices the schedule under its best protocol, and replaces `best` if that is faster. */
void fc_schedule_compete(const fc_call *call, const fc_schedule *schedule, fc_algorithm algorithm,
                         fc_collective_time *best);

#endif
