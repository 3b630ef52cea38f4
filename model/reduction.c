#include "model/reduction.h"

#include <math.h>

const char *const fc_reduction_engine_names[] = {"none",     "sharp-v1", "sharp-v2", "sharp-v3",
                                                 "sharp-v4", "nvls",     "generic",  NULL};

typedef struct {
    fc_reduction_limits limits;
    bool gathers;
} engine_facts;

/* Payloads and operations are from NVIDIA's SHARP Collective Library manual (2.6.1 and 3.10), the
 * tree of v2 from its note on virtual lanes, and the multicast groups of NVLS from
 * stas00/ml-engineering. The limits of v3, v4 and the generic engine are assumed. */
static const engine_facts engines[] = {
    [FC_ENGINE_NONE] = {.gathers = false},
    [FC_ENGINE_SHARP_V1] = {{.llt_payload_bytes = 256, .streaming_trees = 0, .max_tenants = 1},
                            .gathers = false},
    [FC_ENGINE_SHARP_V2] = {{.llt_payload_bytes = 1024, .streaming_trees = 1, .max_tenants = 1},
                            .gathers = false},
    [FC_ENGINE_SHARP_V3] = {{.llt_payload_bytes = 1024, .streaming_trees = 64, .max_tenants = 64},
                            .gathers = true},
    [FC_ENGINE_SHARP_V4] = {{.llt_payload_bytes = 1024, .streaming_trees = 64, .max_tenants = 64},
                            .gathers = true},
    [FC_ENGINE_NVLS] = {{.llt_payload_bytes = 1024, .streaming_trees = 1024, .max_tenants = 1024},
                        .gathers = true},
    [FC_ENGINE_GENERIC] = {{.llt_payload_bytes = 1024,
                            .streaming_trees = 1024,
                            .max_tenants = 1024},
                           .gathers = true},
};

fc_status fc_reduction_check(const fc_reduction_spec *spec, bool has_switches, const char *section,
                             const char *flag, fc_error *error) {
    if (spec->use != FC_REDUCTION_ON) {
        return FC_OK;
    }
    if (!has_switches) {
        return FC_REFUSE(error,
                         "%s.%s is on, but %s.topology has no packet switches to reduce in; set it "
                         "to off or auto, or choose a switched topology",
                         section, flag, section);
    }
    if (spec->engine == FC_ENGINE_NONE) {
        return FC_REFUSE(
            error,
            "%s.%s is on, but the switches of this %s.link cannot reduce; set it to off or auto, "
            "or describe a switch that can with %s.switch_reduction=generic",
            section, flag, section, section);
    }
    return FC_OK;
}

fc_reduction_limits fc_reduction_limits_of(const fc_reduction_spec *spec) {
    const fc_reduction_limits *own = &engines[spec->engine].limits;
    const fc_reduction_limits *set = &spec->limits;
    return (fc_reduction_limits){
        .llt_payload_bytes =
            set->llt_payload_bytes > 0 ? set->llt_payload_bytes : own->llt_payload_bytes,
        .streaming_trees =
            set->streaming_trees != FC_AUTO ? set->streaming_trees : own->streaming_trees,
        .max_tenants = set->max_tenants != FC_AUTO ? set->max_tenants : own->max_tenants};
}

bool fc_reduction_has_free_tree(const fc_reduction_spec *spec, double neighbours) {
    const fc_reduction_limits limits = fc_reduction_limits_of(spec);
    const int64_t tenants = spec->tenants + (neighbours > 0 ? llround(neighbours) : 0);
    return tenants <= limits.max_tenants &&
           tenants * spec->trees_per_tenant <= limits.streaming_trees;
}

bool fc_reduction_gathers(const fc_reduction_spec *spec) {
    return engines[spec->engine].gathers;
}
