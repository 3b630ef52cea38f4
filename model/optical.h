/* Optical circuit switching: the outage of a switching, and what alternating between two networks
 * gains over splitting the transceivers between them. */
#ifndef FC_MODEL_OPTICAL_H
#define FC_MODEL_OPTICAL_H

#include "core/field.h"
#include "model/collective.h"

enum { FC_SWITCHINGS_PER_STEP = 2 };

/* What the optical study sends. Training and workloads bring their own traffic. */
typedef struct {
    double transfer_bytes;
    fc_op mesh_op;
    double mesh_bytes;
    int64_t mesh_count;
    double rail_bytes;
    double static_mesh_share;
} fc_optical_traffic;

typedef struct {
    fc_preset_id preset;
    double switching_s;
    double relock_s;
    double bring_up_s;
    double transfer_overhead_s;
    double switch_usd; /* one 1x2 switch; 0 if unknown */
    double switch_watts;
    fc_optical_traffic traffic;
} fc_optical_spec;

/* Switching + transceiver relock + link bring-up. */
double fc_optical_outage_s(const fc_optical_spec *spec);

/* One transfer over a circuit that is up: a fixed overhead, then its size at line rate. */
double fc_optical_transfer_s(const fc_optical_spec *spec, double bits_per_s, double bytes);

/* One kind of traffic, with all of a GPU's transceivers to itself. */
typedef struct {
    double time_s;
    double wire_s; /* the part of it that the transceivers are busy */
} fc_optical_phase;

/* Its time with only a share of them. */
double fc_optical_phase_s(fc_optical_phase phase, double share);

/* The mesh's share in the fastest fixed split of the transceivers. */
double fc_optical_best_mesh_share(fc_optical_phase mesh, fc_optical_phase rail);

/* The outage at which alternation, whose traffic takes `traffic_s` a step, ties with a rival;
 * FC_ABSENT if it loses even with no outage. */
double fc_optical_break_even_s(double traffic_s, double rival_s);

#endif
