/* Lossless flow control across one cable. A round trip here runs from the sending of a credit's
 * first byte until that credit, if returned at once, could be spent again. */
#ifndef FC_MODEL_CREDITS_H
#define FC_MODEL_CREDITS_H

#include "core/numeric.h"
#include "core/status.h"

typedef enum { FC_FLOW_CREDITS, FC_FLOW_PFC } fc_flow_control;

typedef struct {
    fc_flow_control kind;
    double
        window_bytes; /* payload that the receiver holds, in all channels; auto never throttles */
    double credit_bytes;
    int64_t batch;    /* credits returned together */
    int64_t channels; /* that split the buffer evenly; a flow uses one */
} fc_credit_spec;

/* One flow's credits, on a port that sends full packets. */
typedef struct {
    double credits; /* 0 if the window is auto */
    double batch;
    double credit_s;         /* how long the bytes under one credit take to send */
    double bytes_per_credit; /* of the whole buffer, all channels counted */
} fc_credits;

fc_status fc_credits_prepare(const fc_credit_spec *spec, double payload_bytes, double packet_s,
                             fc_credits *credits, fc_error *error);

/* The share of the port's rate that the window allows. */
double fc_credits_share(const fc_credits *credits, double round_trip_s);

/* The smallest buffer that allows the full rate. */
double fc_credits_full_window_bytes(const fc_credits *credits, double round_trip_s);

/* The longest round trip at which a buffer allows the full rate. */
double fc_credits_longest_round_trip_s(const fc_credits *credits, double window_bytes);

/* Buffer that one lossless priority needs above its pause threshold. */
double fc_pfc_headroom_bytes(double port_bytes_per_s, double round_trip_s, double frame_bytes);

#endif
