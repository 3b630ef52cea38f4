/* Replicas that a fleet keeps beyond its load, for those that are down. */
#ifndef FC_WORKLOADS_SERVING_SPARES_H
#define FC_WORKLOADS_SERVING_SPARES_H

#include <stdint.h>

/* A zeroed policy keeps none. */
typedef struct {
    double down_per_gpu; /* the share of the time that one GPU has its replica down */
    double shortfall;    /* the share of the time that a pool may have more down than its spares */
    double deviate;      /* of the standard normal distribution, at that chance */
} fc_spare_policy;

fc_spare_policy fc_spare_policy_of(double down_per_gpu, double availability);

/* Of `replicas` with `gpus` each. */
int64_t fc_spares_among(const fc_spare_policy *policy, int64_t replicas, int64_t gpus);

#endif
