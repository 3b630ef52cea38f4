/* The figures that make a GPU or a link what its preset says it is. A scenario keeps them as they
 * were before the user's overrides: measurements of the preset say little about other figures, and
 * some figures follow an override of another. */
#ifndef FC_SCENARIO_NOMINAL_H
#define FC_SCENARIO_NOMINAL_H

#include "workloads/costs.h"

typedef struct {
    double rate_bits_per_s;
    double electronics_s; /* endpoints, one cable's SerDes and one switch */
    double ber;
    fc_fec_kind fec;
    int64_t ports;
    fc_parts_spec parts;
    uint32_t given_parts; /* a bit for each member of `parts` that the user set */
} fc_nominal_link;

typedef struct {
    fc_gpu_spec gpu;
    bool gave_fp8, gave_fp4, gave_fp32, gave_server_price;
    fc_nominal_link scale_up, network;
} fc_nominal;

fc_nominal fc_nominal_of(const fc_hardware_spec *hardware);

/* Call it after the user has set the member at `changed`. What derives from that member follows it,
 * unless the user set that too: the other peaks follow the BF16 one, and prices and power follow a
 * link's rate. The order of the overrides does not matter. */
void fc_nominal_follow(fc_nominal *nominal, const void *changed, fc_hardware_spec *hardware,
                       fc_cost_spec *costs);

bool fc_gpu_is_nominal(const fc_gpu_spec *gpu, const fc_nominal *nominal);
bool fc_link_is_nominal(const fc_link_spec *link, const fc_nominal_link *nominal);

#endif
