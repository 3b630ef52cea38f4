/* A link's model turned round: how much buffer, how long a cable, how many hops, what BER. */
#ifndef FC_MODEL_LINK_LIMITS_H
#define FC_MODEL_LINK_LIMITS_H

#include "model/link.h"

enum { FC_MOST_HOPS = 4096 };

/* The most switches, up to FC_MOST_HOPS, on a route of these cables whose mean latency meets the
 * target; FC_ABSENT if even a direct cable misses it. */
double fc_link_most_hops(const fc_link *link, fc_route route, fc_message message, double target_s);

/* The longest cable that a buffer keeps at the full rate; 0 if there is none. */
double fc_link_longest_cable_m(const fc_link *link, double window_bytes);

/* Flits, or else packets, that link replay must hold for the full rate. */
double fc_link_replay_units(const fc_link *link, fc_route route);

/* The same link under another code, which if named comes with its own decoding time. */
fc_link_spec fc_link_with_fec(const fc_link_spec *spec, fc_fec_kind kind);

/* Raw bit error rates above which the lighter of two codes stops winning. Each is FC_ABSENT if the
 * light code does not win on a clean link, or never loses. */
typedef struct {
    double latency_ber; /* its mean latency, retries included, is no longer the lower */
    double goodput_ber; /* its goodput is more than FC_GOODPUT_MARGIN below the other's */
} fc_fec_break_even;

#define FC_GOODPUT_MARGIN 0.01

fc_fec_break_even fc_link_fec_break_even(const fc_link_spec *light, const fc_link_spec *strong,
                                         fc_route route, double message_bytes);

#endif
