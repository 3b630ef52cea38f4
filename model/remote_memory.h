/* Memory semantics: loads, stores, atomics and fences across a fabric. On a link without native
 * memory semantics each is an RDMA operation, and pays the software latency. */
#ifndef FC_MODEL_REMOTE_MEMORY_H
#define FC_MODEL_REMOTE_MEMORY_H

#include "model/link.h"

/* From fc_link_latency_s and fc_link_goodput_bytes_per_s, or from an fc_fabric_path. */
typedef struct {
    const fc_link *link;
    double latency_s;   /* one way */
    double bytes_per_s; /* goodput of all the ports together */
    double ports;
} fc_access_path;

typedef enum { FC_ACCESS_LOAD, FC_ACCESS_STORE, FC_ACCESS_ATOMIC } fc_access_kind;
enum { FC_ACCESS_KINDS = FC_ACCESS_ATOMIC + 1 };
extern const char *const fc_access_names[];

typedef enum { FC_LIMIT_WIRE, FC_LIMIT_OUTSTANDING, FC_LIMIT_ATOMIC_RATE } fc_access_limit;

typedef struct {
    double latency_s; /* until a load or atomic has its answer, or a store is visible */
    double per_s;     /* independent accesses in a stream */
    fc_access_limit limit;
} fc_access;

/* `outstanding` is the requests in flight; FC_AUTO is as many as the ports allow. */
fc_access fc_access_of(const fc_access_path *path, fc_access_kind kind, double size_bytes,
                       int64_t outstanding);

/* The time of `count` such accesses, at least one. */
double fc_access_time_s(fc_access access, double count);

/* The transfer size above which one message beats these accesses; FC_ABSENT if it never does. */
double fc_message_wins_above_bytes(const fc_access_path *path, fc_access access, double size_bytes);

typedef enum {
    FC_FENCE_LOCAL,  /* a GPU's writes are visible in its own memory */
    FC_FENCE_GLOBAL, /* they are visible to every member */
    FC_FENCE_CLUSTER /* every member's are, and every member knows it */
} fc_fence_scope;
enum { FC_FENCE_SCOPES = FC_FENCE_CLUSTER + 1 };
extern const char *const fc_fence_names[];

/* `with_switch` is usually path->link->spec.memory.switch_fences. */
double fc_fence_time_s(const fc_access_path *path, fc_fence_scope scope, int64_t members,
                       bool with_switch);

#endif
