/* What a cluster costs to buy, own and rent. */
#ifndef FC_WORKLOADS_COSTS_H
#define FC_WORKLOADS_COSTS_H

typedef struct {
    double pue;
} fc_cost_spec;

#endif
