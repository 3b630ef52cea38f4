/* Writes small logs in the form of nccl-tests. */
#ifndef FC_TESTS_SUPPORT_NCCL_LOG_H
#define FC_TESTS_SUPPORT_NCCL_LOG_H

#include <stdbool.h>

/* An AllReduce at a flat bus bandwidth, after a fixed latency. Members that are left out take the
 * value in their comment. */
typedef struct {
    const char *gpu;   /* an H100 */
    const char *hosts; /* one letter for each node: "a" */
    int per_node;      /* 8 */
    double busbw_gb_per_s;
    double latency_us;
    long long from_bytes, to_bytes; /* 1 GiB to 4 GiB */
    long long cut_bytes;            /* the log ends before this size: never */
    const char *before;             /* lines above the preamble */
    const char *options;            /* the end of the line of options, and lines under it */
    const char *after;              /* lines at the end */
} nccl_log;

/* Appends the run to $SCRATCH/name, and returns that path. */
const char *append_nccl_log(const char *name, nccl_log log);

#endif
