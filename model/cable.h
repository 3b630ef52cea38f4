/* Which medium a cable of a given length uses, and how long a signal takes through it. */
#ifndef FC_MODEL_CABLE_H
#define FC_MODEL_CABLE_H

#include "core/numeric.h"
#include "core/status.h"

typedef enum {
    FC_MEDIUM_AUTO,
    FC_MEDIUM_COPPER,
    FC_MEDIUM_ACTIVE_COPPER,
    FC_MEDIUM_FIBRE,
    FC_MEDIUM_HOLLOW_CORE
} fc_medium;

extern const char *const fc_medium_names[];

typedef struct {
    fc_medium medium;
    double copper_reach_m;
    double active_copper_reach_m;
    double optics_s; /* both optical modules of one cable */
} fc_cable_spec;

/* Refuses an edge cable that its chosen medium cannot reach. */
fc_status fc_cable_check(const fc_cable_spec *cable, double length_m, fc_error *error);

/* The chosen medium where it reaches, else the simplest one that does. Never FC_MEDIUM_AUTO. */
fc_medium fc_cable_medium(const fc_cable_spec *cable, double length_m);

bool fc_medium_is_optical(fc_medium medium);
double fc_medium_s_per_m(fc_medium medium);

typedef struct {
    double optics_s;
    double flight_s;
} fc_cable_delay;

fc_cable_delay fc_cable_delay_at(const fc_cable_spec *cable, double length_m);

/* The longest cable whose optics and flight take at most `delay_s`; 0 if there is none. */
double fc_cable_longest_m(const fc_cable_spec *cable, double delay_s);

#endif
