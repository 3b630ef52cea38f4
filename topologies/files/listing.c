#include "topologies/files/listing.h"

#include <strings.h>

const char fc_mesh_phase_layer[] = "mesh phase";
const char fc_rail_phase_layer[] = "rail phase";

fc_status fc_listing_device(fc_listing *listing, const char *key, size_t line, uint32_t *device,
                            fc_error *error) {
    *device = fc_name_find(&listing->device_keys, 0, key);
    if (*device != FC_NOWHERE) {
        return FC_OK;
    }
    if (listing->device_count == FC_MAX_DEVICES) {
        return FC_REFUSE(error, "more than the limit of %d devices", FC_MAX_DEVICES);
    }
    fc_arena *arena = listing->arena;
    const char *name = fc_arena_copy(arena, key);
    fc_device *devices =
        fc_arena_grow(arena, listing->devices, listing->device_count, sizeof *devices);
    if (devices == NULL ||
        !fc_name_add(&listing->device_keys, arena, 0, name, listing->device_count)) {
        return FC_OUT_OF_MEMORY(error);
    }
    listing->devices = devices;
    *device = listing->device_count++;
    devices[*device] = (fc_device){.name = name, .line = (uint32_t)line};
    return FC_OK;
}

static bool is_same_end(fc_cable_end one, fc_cable_end other) {
    return one.device == other.device &&
           (one.port == NULL || other.port == NULL ? one.port == other.port
                                                   : strcasecmp(one.port, other.port) == 0);
}

/* `again` is a second mention of the port `again->end[side]`, which `known` is plugged into. */
static fc_status merge(const fc_listing *listing, fc_cable *known, const fc_cable *again, int side,
                       fc_error *error) {
    const fc_cable_end port = again->end[side];
    const int known_side = !is_same_end(known->end[0], port);
    const fc_cable_end far = known->end[!known_side];
    if (!is_same_end(far, again->end[!side])) {
        return FC_REFUSE(error,
                         "port %.40s of %.80s goes to %.80s here, but to another port, on %.80s, "
                         "on line %u; a port takes one cable",
                         port.port, listing->devices[port.device].name,
                         listing->devices[again->end[!side].device].name,
                         listing->devices[far.device].name, known->line);
    }
    known->is_confirmed |= side != known_side;
    known->is_inactive |= again->is_inactive;
    if (again->bits_per_s > 0 &&
        (known->bits_per_s == 0 || again->bits_per_s < known->bits_per_s)) {
        known->bits_per_s = again->bits_per_s;
        known->speed = again->speed;
        known->lanes = again->lanes;
    }
    return FC_OK;
}

fc_status fc_listing_cable(fc_listing *listing, fc_cable cable, fc_error *error) {
    for (int side = 0; side < 2; side++) {
        const fc_cable_end end = cable.end[side];
        const uint32_t known =
            end.port != NULL ? fc_name_find(&listing->ports, end.device, end.port) : FC_NOWHERE;
        if (known != FC_NOWHERE) {
            return merge(listing, &listing->cables[known], &cable, side, error);
        }
    }
    if (listing->cable_count == FC_MAX_CABLES) {
        return FC_REFUSE(error, "more than the limit of %d cables", FC_MAX_CABLES);
    }
    fc_arena *arena = listing->arena;
    for (int side = 0; side < 2; side++) {
        fc_cable_end *end = &cable.end[side];
        listing->devices[end->device].cables++;
        if (end->port != NULL) {
            end->port = fc_arena_copy(arena, end->port);
            fc_name_add(&listing->ports, arena, end->device, end->port, listing->cable_count);
        }
    }
    fc_cable *cables = fc_arena_grow(arena, listing->cables, listing->cable_count, sizeof cable);
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    listing->cables = cables;
    cables[listing->cable_count++] = cable;
    return FC_OK;
}

bool fc_cable_is_internal(const fc_listing *listing, const fc_cable *cable) {
    return listing->devices[cable->end[0].device].kind == FC_DEVICE_SHARP ||
           listing->devices[cable->end[1].device].kind == FC_DEVICE_SHARP;
}
