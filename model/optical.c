#include "model/optical.h"

double fc_optical_outage_s(const fc_optical_spec *spec) {
    return spec->switching_s + spec->relock_s + spec->bring_up_s;
}
