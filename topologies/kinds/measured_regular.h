/* A fabric file that holds one of the regular topologies. */
#ifndef FC_TOPOLOGIES_KINDS_MEASURED_REGULAR_H
#define FC_TOPOLOGIES_KINDS_MEASURED_REGULAR_H

#include "topologies/topology.h"

/* Builds the grid, dragonfly or alternating network that the file was recognised as, and makes that
 * the fabric's kind. */
fc_status fc_measured_build_regular(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error);

#endif
