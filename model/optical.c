#include "model/optical.h"

#include <math.h>

double fc_optical_outage_s(const fc_optical_spec *spec) {
    return spec->switching_s + spec->relock_s + spec->bring_up_s;
}

double fc_optical_transfer_s(const fc_optical_spec *spec, double bits_per_s, double bytes) {
    return spec->transfer_overhead_s + bytes * FC_BITS_PER_BYTE / bits_per_s;
}

/* Only the time on the wire stretches. */
double fc_optical_phase_s(fc_optical_phase phase, double share) {
    return phase.time_s + phase.wire_s * (1 / share - 1);
}

/* a / s + b / (1 - s) is least at s = sqrt(a) / (sqrt(a) + sqrt(b)). */
double fc_optical_best_mesh_share(fc_optical_phase mesh, fc_optical_phase rail) {
    return 1 / (1 + sqrt(rail.wire_s / mesh.wire_s));
}

double fc_optical_break_even_s(double traffic_s, double rival_s) {
    return rival_s > traffic_s ? (rival_s - traffic_s) / FC_SWITCHINGS_PER_STEP : FC_ABSENT;
}
