/* A cabling sheet: one row for each cable, with the device and port at each end. */
#ifndef FC_SCENARIO_FABRIC_CABLING_H
#define FC_SCENARIO_FABRIC_CABLING_H

#include "topologies/files/formats/format.h"

extern const fc_fabric_format fc_cabling_format;

/* The word for a device in a sheet's StartType and EndType columns. */
const char *fc_cabling_type_name(const fc_device *device);

#endif
