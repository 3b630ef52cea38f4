#include "model/reduction.h"

const char *const fc_reduction_engine_names[] = {"none",     "sharp-v1", "sharp-v2", "sharp-v3",
                                                 "sharp-v4", "nvls",     "generic",  NULL};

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
