/* The layouts that a pool's replicas may have, and how many of them a job's GPUs hold. */
#ifndef FC_WORKLOADS_SERVING_LAYOUTS_H
#define FC_WORKLOADS_SERVING_LAYOUTS_H

#include "workloads/serving/job.h"

enum { FC_MOST_REPLICA_LAYOUTS = 160 };

typedef struct {
    size_t count;
    fc_replica_layout layouts[FC_MOST_REPLICA_LAYOUTS]; /* the simpler come first */
} fc_replica_layouts;

/* Those that agree with `given`, whose members may be FC_AUTO, and take at most `gpus`. Refuses,
 * with the reason, if there is none. `prefix` is "serving." or "serving.prefill_". */
fc_status fc_replica_layouts_list(const fc_serving_job *job, const fc_replica_layout *given,
                                  int64_t gpus, const char *prefix, fc_replica_layouts *list,
                                  fc_error *error);

/* Replicas of `gpus` each that the job holds beside `others` of `other_gpus` each. None that could
 * lie inside a scale-up domain straddles two. */
int64_t fc_replicas_beside(const fc_serving_job *job, int64_t gpus, int64_t others,
                           int64_t other_gpus);

#endif
