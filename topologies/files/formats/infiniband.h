/* What the listings of infiniband-diags have in common. */
#ifndef FC_TOPOLOGIES_FILES_FORMATS_INFINIBAND_H
#define FC_TOPOLOGIES_FILES_FORMATS_INFINIBAND_H

#include "topologies/files/formats/format.h"

/* Each sets the cable's lanes, speed and rate, or is false if it does not know the speed. */
bool fc_ib_rate_by_name(long lanes, const char *speed, fc_cable *cable);
bool fc_ib_rate_by_signalling(long lanes, double lane_gbits_per_s, fc_cable *cable);

/* The link preset nearest to a speed such as "FDR". */
const char *fc_ib_link_of(const char *speed);

/* Finds or adds the device with this key. Its kind and its description may be unknown or NULL. */
fc_status fc_ib_device(fc_listing *listing, const char *key, fc_device_kind kind,
                       const char *description, size_t line, uint32_t *device, fc_error *error);

/* Turns the descriptions of the devices from `first` on into names of switches, hosts and adapters.
 * A device of unknown kind is a switch if it has several cables. */
fc_status fc_ib_name_devices(fc_listing *listing, uint32_t first, fc_error *error);

/* Refuses a file in which more than `allowed` of the cables from `first` on lead to a port that
 * has no line, on a device that is not wholly described. Cables to adapters count only if
 * `lists_adapters`. */
fc_status fc_ib_check_whole(const fc_fabric_text *text, const fc_listing *listing, uint32_t first,
                            bool lists_adapters, uint32_t allowed, fc_error *error);

#endif
