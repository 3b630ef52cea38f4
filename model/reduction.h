/* Reduction and multicast inside switches: SHARP, NVLS and their kin. */
#ifndef FC_MODEL_REDUCTION_H
#define FC_MODEL_REDUCTION_H

#include "core/counts.h"
#include "core/field.h"
#include "core/status.h"

typedef enum { FC_REDUCTION_AUTO, FC_REDUCTION_OFF, FC_REDUCTION_ON } fc_reduction_use;

/* What a fabric's switches can do. */
typedef enum {
    FC_ENGINE_NONE,
    FC_ENGINE_SHARP_V1,
    FC_ENGINE_SHARP_V2,
    FC_ENGINE_SHARP_V3,
    FC_ENGINE_SHARP_V4,
    FC_ENGINE_NVLS,
    FC_ENGINE_GENERIC
} fc_reduction_engine;

extern const char *const fc_reduction_engine_names[];

typedef struct {
    double llt_payload_bytes; /* of one low-latency operation */
    int64_t streaming_trees;  /* in each switch */
    int64_t max_tenants;      /* jobs that may stream through one switch */
} fc_reduction_limits;

typedef struct {
    fc_reduction_use use; /* scale_up.nvls, network.sharp */
    fc_reduction_engine engine;
    bool multicast;
    fc_reduction_limits limits; /* each is FC_AUTO for the engine's own */
    int64_t tenants;
    int64_t trees_per_tenant;
    double llt_outstanding;
    double level_s;
    double stream_start_s;
    double chunk_bytes, header_bytes;
    double window_bytes; /* 0 if credits never run out */
    double fan_in_loss;
    int64_t least_fan_in;
} fc_reduction_spec;

/* Refuses `on` where the fabric has no packet switches or they cannot reduce. `section` is
 * "scale_up" or "network", and `flag` is "nvls" or "sharp". */
fc_status fc_reduction_check(const fc_reduction_spec *spec, bool has_switches, const char *section,
                             const char *flag, fc_error *error);

static inline bool fc_reduction_is_enabled(const fc_reduction_spec *spec) {
    return spec->use != FC_REDUCTION_OFF && spec->engine != FC_ENGINE_NONE;
}

/* The engine's limits under the spec's overrides. */
fc_reduction_limits fc_reduction_limits_of(const fc_reduction_spec *spec);

/* Whether a streaming tree is left for this job after the other tenants, and its
 * `neighbours` on average, have taken theirs. */
bool fc_reduction_has_free_tree(const fc_reduction_spec *spec, double neighbours);

/* Whether the engine also does AllGather and ReduceScatter. */
bool fc_reduction_gathers(const fc_reduction_spec *spec);

/* How much longer a stream takes than its bare bytes: each chunk has a header, and leaves a switch
 * only when the slowest child's copy is in. */
static inline double fc_reduction_stretch(const fc_reduction_spec *spec, int64_t members) {
    return (1 + spec->header_bytes / spec->chunk_bytes) *
           (1 +
            spec->fan_in_loss * (double)fc_ceil_log2(fc_max_count(members, spec->least_fan_in)));
}

/* The least time that credits allow for `bytes`: one window in each round trip. */
static inline double fc_reduction_credit_s(const fc_reduction_spec *spec, double bytes,
                                           double round_trip_s) {
    return spec->window_bytes > 0 ? bytes * round_trip_s / spec->window_bytes : 0;
}

#endif
