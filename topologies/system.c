#include "topologies/system.h"

fc_status fc_system_prepare(const fc_hardware_spec *spec, fc_system *system, fc_error *error) {
    (void)error;
    system->spec = *spec;
    return FC_OK;
}
