/* ibnetdiscover(8): a heading for each device, then a line for each of its cabled ports.
 *   Switch 65 "S-2c5e"  # "MF0;leaf1:MQM9701/U1" enhanced port 0 lid 73 lmc 0
 *   [1] "H-e09d"[1](e09d)  # "node1 mlx5_5" lid 647 4xNDR
 * Other lines, such as key=value, the chassis of --grouping and warnings, say nothing of cables. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "topologies/files/formats/infiniband.h"

typedef struct {
    const fc_fabric_text *text;
    fc_listing *listing;
    uint32_t device; /* whose ports are being listed */
    bool has_rates;
} reader;

static fc_device_kind heading_kind(const char *line) {
    static const struct {
        const char *word;
        fc_device_kind kind;
    } headings[] = {{"Switch", FC_DEVICE_SWITCH},
                    {"Ca", FC_DEVICE_NODE},
                    {"Hca", FC_DEVICE_NODE},
                    {"Rt", FC_DEVICE_GATEWAY}};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++) {
        if (fc_starts_with(line, headings[i].word)) {
            const char *ports = line + strlen(headings[i].word);
            const char *key = ports + strspn(ports, " \t0123456789");
            return *key == '"' && key > ports ? headings[i].kind : FC_DEVICE_UNKNOWN;
        }
    }
    return FC_DEVICE_UNKNOWN;
}

static bool recognises(const char *line) {
    return heading_kind(line) != FC_DEVICE_UNKNOWN;
}

/* Cuts out the text between the next `open` and the `close` after it; NULL if there is none. */
static char *cut_between(char **rest, char open, char close) {
    char *start = strchr(*rest, open);
    char *end = start != NULL ? strchr(start + 1, close) : NULL;
    if (end == NULL) {
        return NULL;
    }
    *end = '\0';
    *rest = end + 1;
    return start + 1;
}

/* A description may hold any character, so it runs to the line's last quotation mark. */
static const char *cut_description(char **rest) {
    char *start = strchr(*rest, '"');
    char *end = strrchr(*rest, '"');
    if (start == end) {
        return NULL;
    }
    *end = '\0';
    *rest = end + 1;
    return start + 1;
}

static fc_status read_heading(reader *self, char *line, fc_device_kind kind, fc_error *error) {
    const char *key = cut_between(&line, '"', '"');
    if (key == NULL) {
        return FC_REFUSE(error, "the device's name has no closing quotation mark");
    }
    /* Topologies written for ibsim have the description in place of the key. */
    const bool is_guid = key[0] != '\0' && key[1] == '-' && strlen(key) == strlen("S-") + 16;
    const char *description = cut_description(&line);
    if (self->device != FC_NOWHERE) {
        self->listing->devices[self->device].is_described = true;
    }
    return fc_ib_device(self->listing, key, kind,
                        description != NULL || is_guid ? description : key, self->text->line,
                        &self->device, error);
}

/* "4xNDR" is among the words that end the line. Old versions print none. */
static fc_status read_rate(reader *self, char *rest, fc_cable *cable, fc_error *error) {
    for (const char *word = NULL; *(word = fc_next_word(&rest)) != '\0';) {
        char *speed = NULL;
        const long lanes = strtol(word, &speed, 10);
        if (lanes > 0 && tolower((unsigned char)*speed) == 'x' && speed[1] != '?') {
            self->has_rates = true;
            return fc_ib_rate_by_name(lanes, speed + 1, cable)
                       ? FC_OK
                       : FC_REFUSE(error, "\"%.20s\" is not a width and speed such as 4xNDR", word);
        }
    }
    return self->has_rates && self->text->is_unfinished
               ? FC_REFUSE(error, "the line has no width and speed such as 4xNDR")
               : FC_OK;
}

static fc_status read_port(reader *self, char *line, fc_error *error) {
    const char *port = cut_between(&line, '[', ']');
    const char *peer = cut_between(&line, '"', '"');
    const char *peer_port = cut_between(&line, '[', ']');
    if (port == NULL || peer == NULL || peer_port == NULL) {
        return FC_REFUSE(error, "expected a port's line, as in [1] \"S-2c5eab0300b87b40\"[7]");
    }
    if (self->device == FC_NOWHERE) {
        return FC_REFUSE(error, "a port comes before any Switch or Ca line; the start of the file "
                                "is missing");
    }
    fc_cable cable = {.end = {{self->device, port}, {0, peer_port}},
                      .line = (uint32_t)self->text->line};
    const fc_device_kind kind = fc_starts_with(peer, "S-")   ? FC_DEVICE_SWITCH
                                : fc_starts_with(peer, "H-") ? FC_DEVICE_NODE
                                                             : FC_DEVICE_UNKNOWN;
    FC_TRY(fc_ib_device(self->listing, peer, kind, cut_description(&line), cable.line,
                        &cable.end[1].device, error));
    FC_TRY(read_rate(self, line, &cable, error));
    return fc_listing_cable(self->listing, cable, error);
}

static fc_status read_line(char *line, void *context, fc_error *error) {
    if (line[0] == '[' && (isdigit((unsigned char)line[1]) || line[1] == '\0')) {
        return read_port(context, line, error);
    }
    const fc_device_kind kind = heading_kind(line);
    return kind != FC_DEVICE_UNKNOWN ? read_heading(context, line, kind, error) : FC_OK;
}

static fc_status read_file(fc_fabric_text *text, fc_listing *listing, fc_error *error) {
    const uint32_t first_device = listing->device_count;
    const uint32_t first_cable = listing->cable_count;
    reader self = {.text = text, .listing = listing, .device = FC_NOWHERE};
    listing->lists_both_ends = true;
    FC_TRY(fc_fabric_read_lines(text, read_line, &self, error));
    FC_TRY(fc_ib_name_devices(listing, first_device, error));
    return fc_ib_check_whole(text, listing, first_cable, true, 0, error);
}

const fc_fabric_format fc_ibnetdiscover_format = {"ibnetdiscover", recognises, read_file};
