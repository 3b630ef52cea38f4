/* Tells hosts from switches in a cabling sheet that does not say which is which. */
#ifndef FC_SCENARIO_FABRIC_DEVICE_KINDS_H
#define FC_SCENARIO_FABRIC_DEVICE_KINDS_H

#include "topologies/files/listing.h"

/* Gives a kind to every device that has none. */
fc_status fc_listing_guess_kinds(fc_listing *listing, fc_error *error);

#endif
