/* iblinkinfo(8): a heading for each device, then a line for each of its ports, dead ones too.
 *   Switch: 0xf452 MF0;leaf1:SX6036/U1:
 *      146 1[  ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 147 2[  ] "node1 mlx5_0" ( )
 * Descriptions repeat, so devices are known by LID. With -l there are no headings; each line then
 * has both GUIDs, and those are used. */
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "topologies/files/formats/infiniband.h"

typedef struct {
    const fc_fabric_text *text;
    fc_listing *listing;
    fc_device_kind kind; /* of the last heading */
    const char *description;
    uint32_t device; /* whose ports are being listed */
} reader;

/* One side of a port's line: [GUID] ["description"] LID port[external] ["description"]. */
typedef struct {
    const char *guid;
    const char *lid;
    const char *port;
    const char *description;
} side;

static bool recognises(const char *line) {
    const char *open = strstr(line, "==(");
    return open != NULL && strstr(open, ")==>") != NULL;
}

/* Cuts out the description, and leaves spaces in its place. */
static const char *lift_description(char *text, char *copy, size_t capacity) {
    char *start = strchr(text, '"');
    char *end = strrchr(text, '"');
    if (start == end) {
        return NULL;
    }
    *end = *copy = '\0';
    fc_text_append(copy, capacity, "%s", fc_text_trim(start + 1));
    fc_text_keep_valid_utf8(copy);
    memset(start, ' ', (size_t)(end - start + 1));
    return copy;
}

static side cut_side(char *text, char *description, size_t capacity) {
    side cut = {.description = lift_description(text, description, capacity)};
    text[strcspn(text, "[")] = '\0';
    cut.lid = fc_next_word(&text);
    if (fc_starts_with(cut.lid, "0x")) {
        cut.guid = cut.lid;
        cut.lid = fc_next_word(&text);
    }
    cut.port = fc_next_word(&text);
    return cut;
}

/* "4X 53.125 Gbps Active/ LinkUp". FDR10 prints the 10.0 Gbps of QDR, and counts as that. */
static fc_status read_state(const char *state, fc_cable *cable, fc_error *error) {
    char *rest = NULL;
    const long lanes = strtol(state, &rest, 10);
    cable->is_inactive = strstr(state, "Active") == NULL;
    const bool is_known =
        fc_ib_rate_by_signalling(lanes, strtod(rest + (*rest != '\0'), NULL), cable);
    return is_known || strstr(state, "undefined") != NULL
               ? FC_OK
               : FC_REFUSE(error,
                           "\"%.60s\" is not a width and a lane's rate, as in 4X 53.125 Gbps",
                           fc_text_skip_spaces(state));
}

static bool has_no_lid(const char *lid) {
    return strcmp(lid, "0") == 0 || strcmp(lid, "65535") == 0;
}

/* A port that the subnet manager has not reached has no LID. It is known by the port that it is
 * plugged into, which both of its lines name. */
static fc_status find_device(const reader *self, const side *own, const side *peer,
                             fc_device_kind kind, uint32_t *device, fc_error *error) {
    enum { MOST_ADAPTER_PORTS = 4 };
    char key[64] = "";
    kind = strtol(own->port, NULL, 10) > MOST_ADAPTER_PORTS && kind == FC_DEVICE_UNKNOWN
               ? FC_DEVICE_SWITCH
               : kind;
    if (own->guid != NULL && peer->guid != NULL) {
        fc_text_append(key, sizeof key, "%.20s", own->guid);
    } else if (!has_no_lid(own->lid)) {
        fc_text_append(key, sizeof key, "LID %.20s", own->lid);
    } else if (kind != FC_DEVICE_SWITCH && !has_no_lid(peer->lid)) {
        fc_text_append(key, sizeof key, "at LID %.20s port %.20s", peer->lid, peer->port);
    } else {
        return FC_REFUSE(error, "a switch has no LID, so it cannot be told from others; start a "
                                "subnet manager, or list the fabric with iblinkinfo -l");
    }
    return fc_ib_device(self->listing, key, kind, own->description, self->text->line, device,
                        error);
}

static fc_status read_port(reader *self, char *line, char *state, fc_error *error) {
    enum { DESCRIPTION_BYTES = 128 };
    char descriptions[2][DESCRIPTION_BYTES];
    char *far_text = strstr(state, ")==>");
    if (far_text == NULL) {
        return FC_REFUSE(error, "the port's line has no \")==>\"");
    }
    *state = *far_text = '\0';
    state += strlen("==(");
    side near = cut_side(line, descriptions[0], DESCRIPTION_BYTES);
    const side far = cut_side(far_text + strlen(")==>"), descriptions[1], DESCRIPTION_BYTES);
    if (strstr(state, "LinkUp") == NULL || (*far.port == '\0' && far.description != NULL)) {
        return FC_OK;
    }
    if (*near.port == '\0' || far.description == NULL) {
        return FC_REFUSE(error, "expected a LID and a port on each side, then a description");
    }
    fc_cable cable = {.end = {{0, near.port}, {0, far.port}}, .line = (uint32_t)self->text->line};
    near.description = near.description != NULL ? near.description : self->description;
    FC_TRY(read_state(state, &cable, error));
    FC_TRY(find_device(self, &near, &far, self->kind, &cable.end[0].device, error));
    FC_TRY(find_device(self, &far, &near, FC_DEVICE_UNKNOWN, &cable.end[1].device, error));
    if (self->device != FC_NOWHERE && self->device != cable.end[0].device) {
        self->listing->devices[self->device].is_described = true;
    }
    self->device = cable.end[0].device;
    return fc_listing_cable(self->listing, cable, error);
}

/* "CA: description:", or "Switch: GUID description:", whose first colon old versions omit. */
static void read_heading(reader *self, char *line) {
    const bool is_switch = fc_starts_with(line, "Switch");
    if (!is_switch && !fc_starts_with(line, "CA:")) {
        return;
    }
    line[strlen(line) - 1] = '\0';
    fc_next_word(&line);
    if (fc_starts_with(fc_text_skip_spaces(line), "0x")) {
        fc_next_word(&line);
    }
    self->kind = is_switch ? FC_DEVICE_SWITCH : FC_DEVICE_NODE;
    self->description = line;
}

static fc_status read_line(char *line, void *context, fc_error *error) {
    char *state = strstr(line, "==(");
    if (state != NULL) {
        return read_port(context, line, state, error);
    }
    if (*line != '\0' && line[strlen(line) - 1] == ':') {
        read_heading(context, line);
    }
    return FC_OK;
}

/* With --switches-only no adapter has a line of its own. */
static bool lists_adapters(const fc_listing *listing, uint32_t first) {
    bool lists = false;
    for (uint32_t i = first; i < listing->cable_count; i++) {
        const fc_cable *cable = &listing->cables[i];
        lists |=
            listing->devices[cable->end[0].device].kind == FC_DEVICE_NODE ||
            (cable->is_confirmed && listing->devices[cable->end[1].device].kind == FC_DEVICE_NODE);
    }
    return lists;
}

static fc_status read_file(fc_fabric_text *text, fc_listing *listing, fc_error *error) {
    const uint32_t first_device = listing->device_count;
    const uint32_t first_cable = listing->cable_count;
    FC_TRY(fc_fabric_read_lines(
        text, read_line, &(reader){.text = text, .listing = listing, .device = FC_NOWHERE}, error));
    FC_TRY(fc_ib_name_devices(listing, first_device, error));
    return fc_ib_check_whole(text, listing, first_cable, lists_adapters(listing, first_cable), 0,
                             error);
}

const fc_fabric_format fc_iblinkinfo_format = {"iblinkinfo", recognises, read_file};
