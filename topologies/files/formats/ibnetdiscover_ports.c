/* ibnetdiscover -p: a line for each port, with its type, LID, number, GUID, width and speed.
 *   CA 134 1 0x7cfe 4x EDR - SW 1719 10 0x7cf0 ( 'node1 HCA-1' - 'leaf1' )
 * A port without a cable has nothing after its speed but its device's description. */
#include <stdlib.h>
#include <string.h>

#include "topologies/files/formats/infiniband.h"

/* Each line stands alone, so people keep excerpts. A few loose ends are left to the audit. */
enum { LOOSE_CABLES_ALLOWED = 4 };

typedef struct {
    const fc_fabric_text *text;
    fc_listing *listing;
} reader;

typedef struct {
    fc_device_kind kind;
    const char *port;
    const char *guid;
} port_words;

static fc_device_kind kind_of(const char *word) {
    return strncmp(word, "SW", 2) == 0   ? FC_DEVICE_SWITCH
           : strncmp(word, "CA", 2) == 0 ? FC_DEVICE_NODE
           : strncmp(word, "RT", 2) == 0 ? FC_DEVICE_GATEWAY
                                         : FC_DEVICE_UNKNOWN;
}

static bool starts_port(const char *line) {
    return kind_of(line) != FC_DEVICE_UNKNOWN && (line[2] == ' ' || line[2] == '\t');
}

static bool recognises(const char *line) {
    return starts_port(line) && line[2 + strspn(line + 2, " \t0123456789")] == 'x';
}

static port_words cut_port(char **rest) {
    port_words words = {.kind = kind_of(fc_next_word(rest))};
    fc_next_word(rest);
    words.port = fc_next_word(rest);
    words.guid = fc_next_word(rest);
    words.kind = fc_starts_with(words.guid, "0x") ? words.kind : FC_DEVICE_UNKNOWN;
    return words;
}

static fc_status read_line(char *line, void *context, fc_error *error) {
    const reader *self = context;
    if (!starts_port(line)) {
        return FC_OK;
    }
    port_words ends[2] = {cut_port(&line)};
    const long lanes = strtol(fc_next_word(&line), NULL, 10);
    const char *speed = fc_next_word(&line);
    line += strspn(line, " \t");
    const bool is_cabled = *line == '-';
    line += is_cabled;
    ends[1] = is_cabled ? cut_port(&line) : ends[0];
    char *names[2] = {strchr(line, '\''), strstr(line, "' - '")};
    char *last = strrchr(line, '\'');
    if (ends[0].kind == FC_DEVICE_UNKNOWN || ends[1].kind == FC_DEVICE_UNKNOWN ||
        last == names[0] ||
        (is_cabled && (names[1] == NULL || last <= names[1] + strlen("' - ")))) {
        return FC_REFUSE(error, "expected a port's line, as in CA 134 1 0x7cfe9003003b4bde 4x EDR "
                                "- SW 17 10 0x7cfe9003009ce5b0 ( 'node1 HCA-1' - 'leaf1' )");
    }
    if (!is_cabled) {
        return FC_OK;
    }
    *last = *names[1] = '\0';
    names[1] += strlen("' - ");
    fc_cable cable = {.line = (uint32_t)self->text->line};
    for (int side = 0; side < 2; side++) {
        cable.end[side].port = ends[side].port;
        FC_TRY(fc_ib_device(self->listing, ends[side].guid, ends[side].kind, names[side] + 1,
                            cable.line, &cable.end[side].device, error));
    }
    if (*speed != '?' && !fc_ib_rate_by_name(lanes, speed, &cable)) {
        return FC_REFUSE(error, "\"%ldx %.20s\" is not a width and speed such as 4x NDR", lanes,
                         speed);
    }
    return fc_listing_cable(self->listing, cable, error);
}

static fc_status read_file(fc_fabric_text *text, fc_listing *listing, fc_error *error) {
    const uint32_t first_device = listing->device_count;
    const uint32_t first_cable = listing->cable_count;
    listing->lists_both_ends = true;
    FC_TRY(fc_fabric_read_lines(text, read_line, &(reader){text, listing}, error));
    FC_TRY(fc_ib_name_devices(listing, first_device, error));
    return fc_ib_check_whole(text, listing, first_cable, true, LOOSE_CABLES_ALLOWED, error);
}

const fc_fabric_format fc_ibnetdiscover_ports_format = {"ibnetdiscover -p", recognises, read_file};
