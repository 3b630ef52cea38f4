/* The figures that make a GPU or a link what its preset says it is. A scenario keeps them as they
 * were before the user's overrides, since measurements of the preset say little about other ones.
 */
#ifndef FC_SCENARIO_NOMINAL_H
#define FC_SCENARIO_NOMINAL_H

#include "topologies/system.h"

typedef struct {
    double rate_bits_per_s;
    double electronics_s; /* endpoints, one cable's SerDes and one switch */
    double ber;
    fc_fec_kind fec;
} fc_nominal_link;

typedef struct {
    double bf16_flops_per_s, fp8_flops_per_s, memory_bytes_per_s;
    fc_nominal_link scale_up, network;
} fc_nominal;

fc_nominal fc_nominal_of(const fc_hardware_spec *hardware);

bool fc_gpu_is_nominal(const fc_gpu_spec *gpu, const fc_nominal *nominal);
bool fc_link_is_nominal(const fc_link_spec *link, const fc_nominal_link *nominal);

#endif
