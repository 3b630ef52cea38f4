/* Reduction and multicast inside switches: SHARP, NVLS and their kin. */
#ifndef FC_MODEL_REDUCTION_H
#define FC_MODEL_REDUCTION_H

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
    fc_reduction_use use; /* scale_up.nvls, network.sharp */
    fc_reduction_engine engine;
    bool multicast;
} fc_reduction_spec;

/* Refuses `on` where the fabric has no packet switches or they cannot reduce. `section` is
 * "scale_up" or "network", and `flag` is "nvls" or "sharp". */
fc_status fc_reduction_check(const fc_reduction_spec *spec, bool has_switches, const char *section,
                             const char *flag, fc_error *error);

static inline bool fc_reduction_is_enabled(const fc_reduction_spec *spec) {
    return spec->use != FC_REDUCTION_OFF && spec->engine != FC_ENGINE_NONE;
}

#endif
