/* One link technology, from its data sheet to the latency and goodput of a route. */
#ifndef FC_MODEL_LINK_H
#define FC_MODEL_LINK_H

#include "core/field.h"
#include "core/status.h"

typedef struct {
    fc_preset_id preset;
    double rate_bits_per_s; /* of one port, already net of line coding and standard FEC */
    double cable_length_m;  /* endpoint to first switch */
    double load;            /* background load, as a share of capacity */
} fc_link_spec;

/* The spec reduced to a few numbers. */
typedef struct {
    double port_bytes_per_s;
} fc_link;

/* A way through a fabric: `switches` + 1 cables, of which the first and last are edge cables and
 * the rest are trunks. Without switches it is one edge cable. A mean route may be fractional. */
typedef struct {
    double switches;
    double edge_cable_m;
    double trunk_cable_m;
} fc_route;

fc_status fc_link_prepare(const fc_link_spec *spec, fc_link *link, fc_error *error);

/* One way, endpoint to endpoint, for a small message. */
double fc_link_latency_s(const fc_link *link, fc_route route);

/* Payload through one port along this route, after framing, retries, credits and load. */
double fc_link_goodput_bytes_per_s(const fc_link *link, fc_route route);

#endif
