/* Sending again what was lost: what it costs a stream, and what it costs one message. */
#ifndef FC_MODEL_REPLAY_H
#define FC_MODEL_REPLAY_H

typedef enum {
    FC_RETRY_LINK,      /* each cable replays from the lost unit on */
    FC_RETRY_GO_BACK_N, /* the endpoint resends from the lost packet on */
    FC_RETRY_SELECTIVE  /* the endpoint resends only the lost packet */
} fc_retry_kind;

extern const char *const fc_retry_names[];

typedef struct {
    fc_retry_kind kind;
    double buffer_bytes; /* the sender's copy for link replay; auto never throttles */
    double timeout_s;    /* until an endpoint resends a message that nothing followed */
} fc_retry_spec;

/* The share of slots that deliver, when each loss also wastes the `in_flight` units sent behind
 * it. Selective repeat has none in flight. */
double fc_replay_share(double loss, double in_flight);

/* Whole units that cover a round trip. */
double fc_replay_buffer_units(double bytes_per_s, double round_trip_s, double unit_bytes);

/* Repeats that a message needs to pass `stages` stages, each of which loses it with chance `loss`
 * and repeats it until it gets through. */
double fc_replay_mean_repeats(double loss, double stages);
double fc_replay_repeats_quantile(double loss, double stages, double probability);

#endif
