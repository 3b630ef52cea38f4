/* One link technology, from its data sheet to the latency and goodput of a route. */
#ifndef FC_MODEL_LINK_H
#define FC_MODEL_LINK_H

#include "core/field.h"
#include "core/status.h"
#include "model/cable.h"
#include "model/credits.h"
#include "model/fec.h"
#include "model/framing.h"
#include "model/queueing.h"
#include "model/replay.h"

typedef enum {
    FC_SWITCHING_CUT_THROUGH,
    FC_SWITCHING_STORE_AND_FORWARD,
    FC_SWITCHING_WORMHOLE
} fc_switching;

extern const char *const fc_switching_names[];

/* What model/remote_memory.h needs to know of the endpoints. */
typedef struct {
    bool is_native;      /* loads and stores cross the link without software */
    bool switch_fences;  /* switches spread a fence and merge its answers */
    int64_t outstanding; /* requests that one port keeps in flight */
    double latency_s;    /* of the target's memory */
    double atomics_per_s;
} fc_memory_spec;

typedef struct {
    fc_preset_id preset;
    bool measured; /* forecasts for this family were checked against public measurements */
    fc_switching switching;
    double rate_bits_per_s; /* of one port, already net of line coding and standard FEC */
    double cable_length_m;  /* endpoint to first switch */
    double load;            /* background load, as a share of capacity */
    double packet_size_cv;  /* of the background load */
    double endpoint_s;      /* both endpoints, without SerDes and FEC */
    double serdes_s;        /* both ends of one cable */
    double switch_s;        /* one switch, without SerDes and FEC */
    double software_s;      /* posting a message and noticing its arrival */
    double turnaround_s;    /* from data arriving to its credit or acknowledgement leaving */
    double design_round_trip_s;
    double crossbar_speed; /* a switch's inner capacity over the sum of its ports */
    fc_cable_spec cable;
    fc_fec_spec fec;
    fc_framing_spec framing;
    fc_credit_spec credits;
    fc_retry_spec retry;
    fc_memory_spec memory;
} fc_link_spec;

/* A message, as the wire sees it. */
typedef struct {
    double first_packet_s; /* sending its first packet */
    double rest_s;         /* sending the others at the full rate */
    double loss;           /* of that packet, on one cable */
} fc_message;

/* The spec reduced to a few numbers. */
typedef struct {
    fc_link_spec spec;
    double port_bytes_per_s; /* after FEC, before framing */
    fc_fec fec;
    fc_credits credits;
    fc_queue queue;
    double capacity;          /* the load that saturates a switch */
    double phy_s;             /* SerDes and FEC of one cable */
    double packet_bytes;      /* a full packet on the wire */
    double packet_s;          /* sending it */
    double replay_unit_bytes; /* a flit, or else a full packet */
    double framing_share;
    double packet_rate_share;
    fc_message small_message;
} fc_link;

/* A way through a fabric: `switches` + 1 cables, of which the first and last are edge cables and
 * the rest are trunks. Without switches it is one edge cable. A mean route may be fractional. */
typedef struct {
    double switches;
    double edge_cable_m;
    double trunk_cable_m;
} fc_route;

#define FC_SMALL_MESSAGE_BYTES 64.0

/* FC_INFEASIBLE if the link is saturated or loses nearly every packet; `fec`, `packet_bytes` and
 * `capacity` are filled even then. Messages name keys without their section. */
fc_status fc_link_prepare(const fc_link_spec *spec, fc_link *link, fc_error *error);

/* The same for a link that was prepared before. Its FEC, the costly part, is kept if it can be. */
fc_status fc_link_update(const fc_link_spec *spec, fc_link *link, fc_error *error);

fc_message fc_link_message(const fc_link *link, double bytes);

/* The mean time from a message's first bit leaving to its last bit arriving, item by item. */
typedef struct {
    double endpoint_s, serdes_s, fec_s, optics_s, cable_s, switch_s;
    double first_bit_s; /* the sum of the six above */
    double serialisation_s, queueing_s, retry_s;
    double total_s;
} fc_latency_budget;

fc_latency_budget fc_link_budget(const fc_link *link, fc_route route, fc_message message);

/* One way, endpoint to endpoint, for a small message. Software time is not in it. */
double fc_link_latency_s(const fc_link *link, fc_route route);

/* A quantile of the time whose mean is `budget`. */
double fc_link_latency_quantile_s(const fc_link *link, fc_route route, fc_message message,
                                  const fc_latency_budget *budget, double probability);

/* The loop that credits and link replay must cover, on the route's slowest cable. */
double fc_link_round_trip_s(const fc_link *link, fc_route route);

/* The part of it that is neither optics nor flight. */
double fc_link_cableless_round_trip_s(const fc_link *link);

/* Each share is of the port's data rate, or of what the ones before it leave. */
typedef struct {
    double framing;
    double packet_rate, credits, replay_buffer, crossbar;
    double ceiling;      /* the lowest of those four */
    double loss, resent; /* of a flit or packet, and those in flight that are resent with it */
    double retries;
    double load;
    double bytes_per_s;
} fc_goodput;

fc_goodput fc_link_goodput(const fc_link *link, fc_route route);

/* Payload through one port along this route, after framing, retries, credits and load. */
double fc_link_goodput_bytes_per_s(const fc_link *link, fc_route route);

/* The same for a stream of messages of one size. */
double fc_link_stream_bytes_per_s(const fc_link *link, const fc_goodput *goodput,
                                  double message_bytes);

/* One message from one program to another: software + latency + size / goodput. The path's
 * figures come from the two functions above, or from an fc_fabric_path. */
double fc_link_message_time_s(const fc_link *link, double latency_s, double bytes_per_s,
                              double message_bytes);

#endif
