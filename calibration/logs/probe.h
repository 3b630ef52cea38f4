/* A measurement of one network link, without a collective library: perftest, or OSU's
 * point-to-point tests. */
#ifndef FC_CALIBRATION_LOGS_PROBE_H
#define FC_CALIBRATION_LOGS_PROBE_H

#include "topologies/placement.h"

typedef enum {
    FC_PROBE_NONE,
    FC_PROBE_ONE_WAY,    /* one message from end to end */
    FC_PROBE_ROUND_TRIP, /* a request and its reply, as in an RDMA read */
    FC_PROBE_STREAM      /* the interval between messages while many are in flight */
} fc_probe_kind;

typedef struct {
    fc_probe_kind kind;
    double size_bytes;
} fc_link_probe;

/* The time that the probe should measure between the NICs of one GPU in each of the system's first
 * two scale-up domains. */
double fc_link_probe_time_s(const fc_system *system, fc_link_probe probe);

#endif
