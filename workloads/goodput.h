/* The share of wall time that survives failures, checkpoints and restarts. */
#ifndef FC_WORKLOADS_GOODPUT_H
#define FC_WORKLOADS_GOODPUT_H

typedef struct {
    double restart_s;
} fc_reliability_spec;

#endif
