#include "topologies/files/formats/infiniband.h"

#include <ctype.h>
#include <strings.h>

#include "core/numeric.h"
#include "core/text.h"

/* One lane's signalling and data rates in Gb/s (InfiniBand Architecture Specification, volume 2).
 * FDR10 is Mellanox's own. */
static const struct {
    const char *name;
    double signalling;
    double data;
    const char *link;
} speeds[] = {{"SDR", 2.5, 2, "ib-edr"},         {"DDR", 5, 4, "ib-edr"},
              {"QDR", 10, 8, "ib-edr"},          {"FDR10", 10.3125, 10, "ib-edr"},
              {"FDR", 14.0625, 13.64, "ib-edr"}, {"EDR", 25.78125, 25, "ib-edr"},
              {"HDR", 53.125, 50, "ib-hdr"},     {"NDR", 106.25, 100, "ib-ndr"},
              {"XDR", 212.5, 200, "ib-xdr"}};

enum { MOST_LANES = 12 };

/* Versions of iblinkinfo print a lane's rate with fewer digits, or print its data rate. */
static const double printed_rate_tolerance = 0.01;

static bool set_rate(long lanes, size_t speed, fc_cable *cable) {
    if (speed == FC_COUNT_OF(speeds) || lanes < 1 || lanes > MOST_LANES) {
        return false;
    }
    cable->lanes = (uint32_t)lanes;
    cable->speed = speeds[speed].name;
    cable->bits_per_s = (double)lanes * speeds[speed].data * 1e9;
    return true;
}

static size_t speed_named(const char *name) {
    size_t speed = 0;
    while (speed < FC_COUNT_OF(speeds) && strcasecmp(name, speeds[speed].name) != 0) {
        speed++;
    }
    return speed;
}

bool fc_ib_rate_by_name(long lanes, const char *speed, fc_cable *cable) {
    return set_rate(lanes, speed_named(speed), cable);
}

bool fc_ib_rate_by_signalling(long lanes, double lane_gbits_per_s, fc_cable *cable) {
    size_t speed = 0;
    while (speed < FC_COUNT_OF(speeds) &&
           !fc_is_within(lane_gbits_per_s, speeds[speed].signalling, printed_rate_tolerance) &&
           !fc_is_within(lane_gbits_per_s, speeds[speed].data, printed_rate_tolerance)) {
        speed++;
    }
    return set_rate(lanes, speed, cable);
}

const char *fc_ib_link_of(const char *speed) {
    const size_t row = speed_named(speed);
    return row < FC_COUNT_OF(speeds) ? speeds[row].link : NULL;
}

/* Until fc_ib_name_devices, `adapter` holds the whole description. */
fc_status fc_ib_device(fc_listing *listing, const char *key, fc_device_kind kind,
                       const char *description, size_t line, uint32_t *device, fc_error *error) {
    FC_TRY(fc_listing_device(listing, key, line, device, error));
    fc_device *found = &listing->devices[*device];
    if (found->kind == FC_DEVICE_UNKNOWN) {
        found->kind = kind;
    }
    if (found->adapter == NULL && description != NULL) {
        found->adapter = fc_arena_copy(listing->arena, description);
    }
    return listing->arena->exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

/* A managed switch calls itself "MF0;name:model/U1", and a chip of a chassis
 * "MF0;name:model/L01/U1". Unmanaged ones all have the vendor's words, so they keep their keys. */
static const char *switch_name(fc_arena *arena, const char *key, char *description) {
    char *model = strchr(description, ':');
    if (fc_starts_with(description, "MF0;") && model != NULL) {
        const char *slot = strchr(model, '/');
        const char *unit = strrchr(model, '/');
        *model = '\0';
        return fc_arena_format(arena, "%s%.*s", description + strlen("MF0;"),
                               slot != NULL ? (int)(unit - slot) : 0, slot != NULL ? slot : "");
    }
    return *description == '\0' || strstr(description, "Mellanox") != NULL ? key : description;
}

/* An adapter keeps its vendor's description until its host's software replaces it. */
static bool names_no_host(const char *description) {
    return *description == '\0' || strstr(description, "Mellanox") != NULL ||
           fc_starts_with(description, "localhost") || fc_starts_with(description, "QLogic ") ||
           fc_starts_with(description, "HCA-") ||
           (strncmp(description, "MT", 2) == 0 && isdigit((unsigned char)description[2]));
}

static void name_device(fc_arena *arena, fc_device *device, char *description) {
    if (device->kind == FC_DEVICE_UNKNOWN) {
        const bool is_switch = device->cables > 1 || fc_starts_with(description, "MF0;");
        device->kind = is_switch ? FC_DEVICE_SWITCH : FC_DEVICE_NODE;
    }
    if (device->kind != FC_DEVICE_NODE) {
        device->name = switch_name(arena, device->name, description);
    } else if (strstr(description, "Aggregation Node") != NULL) {
        device->kind = FC_DEVICE_SHARP;
    } else if (names_no_host(description)) {
        device->is_unnamed = true;
    } else {
        device->name = fc_next_word(&description);
        device->adapter = fc_text_trim(description);
    }
}

fc_status fc_ib_name_devices(fc_listing *listing, uint32_t first, fc_error *error) {
    for (uint32_t i = first; i < listing->device_count; i++) {
        fc_device *device = &listing->devices[i];
        char *description =
            fc_arena_copy(listing->arena, device->adapter != NULL ? device->adapter : "");
        if (description == NULL) {
            return FC_OUT_OF_MEMORY(error);
        }
        device->adapter = NULL;
        name_device(listing->arena, device, fc_text_trim(description));
    }
    return listing->arena->exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

fc_status fc_ib_check_whole(const fc_fabric_text *text, const fc_listing *listing, uint32_t first,
                            bool lists_adapters, uint32_t allowed, fc_error *error) {
    const fc_cable *example = NULL;
    uint32_t loose = 0;
    for (uint32_t i = first; i < listing->cable_count; i++) {
        const fc_cable *cable = &listing->cables[i];
        const fc_device *far = &listing->devices[cable->end[1].device];
        if (!cable->is_confirmed && !far->is_described &&
            (far->kind == FC_DEVICE_SWITCH || (lists_adapters && far->kind == FC_DEVICE_NODE))) {
            example = loose++ == 0 ? cable : example;
        }
    }
    if (example == NULL || loose <= allowed) {
        return FC_OK;
    }
    return FC_REFUSE(error,
                     "%s:%zu: the file ends here, but seems cut short: %u cable%s listed from one "
                     "end only, as on line %u, whose far end on %.80s never appears; capture the "
                     "whole listing again",
                     text->path, text->line, loose, loose == 1 ? " is" : "s are", example->line,
                     listing->devices[example->end[1].device].name);
}
