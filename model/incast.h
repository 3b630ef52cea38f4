/* Many senders writing to one receiver at once, in a lossless fabric. */
#ifndef FC_MODEL_INCAST_H
#define FC_MODEL_INCAST_H

#include <stdbool.h>

typedef struct {
    double senders;
    double bytes;        /* from each */
    double bytes_per_s;  /* of every port */
    double latency_s;    /* one way */
    double buffer_bytes; /* that the receiver's switch port can fill */
    bool congestion_control;
} fc_incast_spec;

typedef struct {
    double time_s;      /* until the last byte arrives */
    double queue_bytes; /* at its peak */
    double queue_s;     /* the wait of a packet that arrives then */
    double blocked_s;   /* how long the full buffer stalls traffic to other receivers too */
} fc_incast;

fc_incast fc_incast_evaluate(const fc_incast_spec *spec);

#endif
