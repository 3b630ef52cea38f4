#include "model/cable.h"

#include <math.h>

#include "core/unit.h"

const char *const fc_medium_names[] = {"auto",  "copper",      "active-copper",
                                       "fibre", "hollow-core", NULL};

/* Twinax and glass: Arista, "Copper is Faster than Fiber". Active copper: NVIDIA MCA7J70 data
 * sheet. Hollow core: the low end of the range in Broadcom's Scale-Up Ethernet framework. */
static const struct {
    double s_per_m;
    bool is_optical;
} media[] = {
    [FC_MEDIUM_COPPER] = {4.60e-9, false},
    [FC_MEDIUM_ACTIVE_COPPER] = {4.5e-9, false},
    [FC_MEDIUM_FIBRE] = {4.96e-9, true},
    [FC_MEDIUM_HOLLOW_CORE] = {3.5e-9, true},
};

bool fc_medium_is_optical(fc_medium medium) {
    return media[medium].is_optical;
}

double fc_medium_s_per_m(fc_medium medium) {
    return media[medium].s_per_m;
}

static double reach_m(const fc_cable_spec *cable, fc_medium medium) {
    if (media[medium].is_optical) {
        return INFINITY;
    }
    return medium == FC_MEDIUM_COPPER ? cable->copper_reach_m : cable->active_copper_reach_m;
}

fc_medium fc_cable_medium(const fc_cable_spec *cable, double length_m) {
    fc_medium medium = cable->medium == FC_MEDIUM_AUTO ? FC_MEDIUM_COPPER : cable->medium;
    while (length_m > reach_m(cable, medium)) {
        medium++;
    }
    return medium;
}

fc_status fc_cable_check(const fc_cable_spec *cable, double length_m, fc_error *error) {
    if (cable->medium == FC_MEDIUM_AUTO || length_m <= reach_m(cable, cable->medium)) {
        return FC_OK;
    }
    return FC_REFUSE(error,
                     "cable_length is %s, but medium %s reaches %s; shorten the cable, raise %s "
                     "or leave medium on auto",
                     fc_show(length_m, FC_UNIT_METRES).text, fc_medium_names[cable->medium],
                     fc_show(reach_m(cable, cable->medium), FC_UNIT_METRES).text,
                     cable->medium == FC_MEDIUM_COPPER ? "copper_reach" : "active_copper_reach");
}

static double optics_s(const fc_cable_spec *cable, fc_medium medium) {
    return media[medium].is_optical ? cable->optics_s : 0;
}

fc_cable_delay fc_cable_delay_at(const fc_cable_spec *cable, double length_m) {
    const fc_medium medium = fc_cable_medium(cable, length_m);
    return (fc_cable_delay){optics_s(cable, medium), length_m * media[medium].s_per_m};
}

double fc_cable_longest_m(const fc_cable_spec *cable, double delay_s) {
    double longest_m = 0;
    for (fc_medium medium = FC_MEDIUM_COPPER; medium <= FC_MEDIUM_HOLLOW_CORE; medium++) {
        const double length_m = fc_min((delay_s - optics_s(cable, medium)) / media[medium].s_per_m,
                                       reach_m(cable, medium));
        if (fc_cable_medium(cable, length_m) == medium) {
            longest_m = fc_max(longest_m, length_m);
        }
    }
    return longest_m;
}
