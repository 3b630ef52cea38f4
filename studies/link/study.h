/* The link study's result, and what it is asked about. */
#ifndef FC_STUDIES_LINK_STUDY_H
#define FC_STUDIES_LINK_STUDY_H

#include "analysis/figures/recipe.h"
#include "model/incast.h"
#include "model/link_limits.h"
#include "model/remote_memory.h"

/* The fabric and route that a scenario's `link` section picks. It borrows from the scenario. */
typedef struct {
    fc_probed_fabric which; /* never auto */
    const char *section;
    const fc_link_spec *spec;
    fc_route route;
} fc_link_subject;

fc_link_subject fc_link_subject_of(const fc_scenario *scenario);

/* Filled only under fc_case.with_details. */
typedef struct {
    double most_hops;
    double control_latency_s;
    double output_ber;
    double tolerated_ber;
    double coding_gain_db;
    double fabric_cables;
    double time_between_losses_s;
    fc_fec_kind light_fec, strong_fec;
    fc_fec_break_even break_even;
    double longest_cable_m;
    double stream_bytes_per_s;
    fc_access access[FC_ACCESS_KINDS];
    double access_bytes_per_s[FC_ACCESS_KINDS];
    double message_wins_bytes[FC_ACCESS_KINDS];
    double fence_s[FC_FENCE_SCOPES];
    fc_incast incast;
} fc_link_details;

typedef struct {
    fc_link link;
    fc_probed_fabric fabric;
    fc_latency_budget budget;
    fc_goodput goodput;
    double latency_p50_s;
    double latency_p99_s;
    double message_time_s;
    double round_trip_s;
    double codeword_loss;
    double frame_loss;
    double efficiency;
    double full_window_bytes;
    double pfc_headroom_bytes;
    double replay_units;
    double replay_bytes;
    const char *limit;
    fc_link_details details;
} fc_link_result;

extern const fc_study fc_link_study;
extern const fc_figure_recipe fc_link_figures[];

#endif
