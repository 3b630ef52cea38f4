/* The `link` section: what the link study is asked. */
#ifndef FC_SCENARIO_LINK_PROBE_H
#define FC_SCENARIO_LINK_PROBE_H

#include "model/fec.h"

/* A rival is always a named code, which frees the place of `custom` for `auto`. */
#define FC_RIVAL_AUTO FC_FEC_CUSTOM

typedef enum { FC_PROBE_AUTO, FC_PROBE_NETWORK, FC_PROBE_SCALE_UP } fc_probed_fabric;

extern const char *const fc_probed_fabric_names[];

typedef struct {
    fc_probed_fabric fabric;
    int64_t switches;
    double size_bytes;
    double latency_target_s;
    double target_ber;
    fc_fec_kind rival_fec;
    int64_t cables;
    double control_share;
    int64_t fence_members;
    int64_t incast_senders;
    double incast_bytes;
    double switch_buffer_bytes;
    bool congestion_control;
} fc_link_probe_spec;

#endif
