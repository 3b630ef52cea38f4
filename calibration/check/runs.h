/* The few benchmark runs that test a cluster whole. */
#ifndef FC_CALIBRATION_CHECK_RUNS_H
#define FC_CALIBRATION_CHECK_RUNS_H

#include "analysis/case.h"

typedef enum {
    FC_ON_EACH_DOMAIN,
    FC_ON_EACH_PAIR,
    FC_REDUCE_ON_ALL,
    FC_EXCHANGE_ON_ALL
} fc_run_role;
enum { FC_RUN_ROLES = FC_EXCHANGE_ON_ALL + 1 };

typedef struct {
    fc_op op;
    int64_t gpus; /* 0 if the cluster has no use for this run */
    double largest_bytes;
    const char *where; /* "on each pair of nodes" */
    const char *tests; /* what it is for */
    char command[256];
} fc_acceptance_run;

/* `whole` is a case whose job has the whole cluster. */
fc_acceptance_run fc_acceptance_run_of(const fc_case *whole, fc_run_role role);

#endif
