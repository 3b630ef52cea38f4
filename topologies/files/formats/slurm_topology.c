/* Slurm's topology.conf(5) and `scontrol show topology`: key=value pairs in any letter case.
 *   SwitchName=s0 Nodes=n[001-016]      SwitchName=top Switches=s[0-3]
 *   BlockName=b0 Nodes=n[001-018]       BlockSizes=18,36
 * They say what lies under what, and give neither links nor rates. */
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "topologies/files/formats/format.h"
#include "topologies/files/hostlist.h"

enum { MOST_LEVELS = 32 };

typedef struct {
    const fc_fabric_text *text;
    fc_listing *listing;
    fc_buffer held; /* of lines that ended in a backslash */
    uint32_t parent;
    uint32_t children; /* so far, repeated ones too */
    fc_device_kind child_kind;
} reader;

typedef struct {
    const char *name;
    const char *nodes;
    const char *switches;
    bool is_block;
    bool is_derived; /* scontrol's larger blocks repeat the nodes of the base ones */
} entry;

static bool recognises(const char *line) {
    static const char *const keys[] = {"SwitchName", "BlockName", "RingName"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (fc_starts_with(line, keys[i]) && *fc_text_skip_spaces(line + strlen(keys[i])) == '=') {
            return true;
        }
    }
    return false;
}

/* Switches and nodes are named apart, so one name may be both. */
static fc_status find_device(const reader *self, const char *name, fc_device_kind kind,
                             uint32_t *device, fc_error *error) {
    char key[FC_MESSAGE_BYTES] = "";
    fc_text_append(key, sizeof key, "%c%s", kind == FC_DEVICE_SWITCH ? 'S' : 'N', name);
    fc_text_keep_valid_utf8(key);
    FC_TRY(fc_listing_device(self->listing, key, self->text->line, device, error));
    fc_device *found = &self->listing->devices[*device];
    found->name += found->kind == FC_DEVICE_UNKNOWN;
    found->kind = kind;
    return FC_OK;
}

/* The cable runs from the child to the parent, whose port is named after the child. */
static fc_status add_child(const char *name, void *context, fc_error *error) {
    reader *self = context;
    if (++self->children > FC_MAX_CABLES) {
        return FC_REFUSE(error, "the hostlists hold more than the limit of %d names",
                         FC_MAX_CABLES);
    }
    fc_cable cable = {.end = {{0, NULL}, {self->parent, name}}, .line = (uint32_t)self->text->line};
    FC_TRY(find_device(self, name, self->child_kind, &cable.end[0].device, error));
    return fc_listing_cable(self->listing, cable, error);
}

static fc_status read_pairs(reader *self, char *line, entry *found, fc_error *error) {
    while (*(line += strspn(line, " \t")) != '\0') {
        char *value = strchr(line, '=');
        if (value == NULL) {
            return FC_REFUSE(error, "\"%.60s\" is not KEY=VALUE", line);
        }
        *value++ = '\0';
        const char *key = fc_text_trim(line);
        line = value;
        value = fc_next_word(&line);
        value += *value == '"';
        value[strcspn(value, "\"")] = '\0';
        const bool is_block = strcasecmp(key, "BlockName") == 0 || strcasecmp(key, "RingName") == 0;
        if (is_block || strcasecmp(key, "SwitchName") == 0) {
            found->name = value;
            found->is_block = is_block;
        } else if (strcasecmp(key, "Nodes") == 0) {
            found->nodes = strcmp(value, "(null)") == 0 ? "" : value;
        } else if (strcasecmp(key, "Switches") == 0 && strcmp(value, "(null)") != 0) {
            found->switches = value;
        } else if (strcasecmp(key, "BlockSizes") == 0) {
            self->listing->block_sizes = fc_arena_copy(self->listing->arena, value);
        }
        found->is_derived |= strcasecmp(key, "AggregatedBlock") == 0;
    }
    return FC_OK;
}

/* scontrol repeats the nodes on the upper switches, so a switch with children takes only those. */
static fc_status read_entry(reader *self, char *line, fc_error *error) {
    entry found = {0};
    FC_TRY(read_pairs(self, line, &found, error));
    const char *children = found.switches != NULL ? found.switches : found.nodes;
    if (found.is_derived || (found.name == NULL && children == NULL)) {
        return FC_OK;
    }
    if (found.name == NULL || *found.name == '\0' || (children == NULL && !found.is_block)) {
        return FC_REFUSE(error, "a line needs SwitchName= with Nodes= or Switches=, or BlockName= "
                                "with Nodes=");
    }
    FC_TRY(find_device(self, found.name, FC_DEVICE_SWITCH, &self->parent, error));
    fc_device *parent = &self->listing->devices[self->parent];
    parent->is_described = true;
    parent->tier = 1;
    self->listing->has_blocks |= found.is_block;
    self->child_kind = found.switches != NULL ? FC_DEVICE_SWITCH : FC_DEVICE_NODE;
    return fc_hostlist_expand(children != NULL ? children : "", add_child, self, error);
}

/* Lines without a pair, such as a shell's prompt, are passed over until the first entry. */
static fc_status read_line(char *line, void *context, fc_error *error) {
    reader *self = context;
    line[strcspn(line, "#")] = '\0';
    line = fc_text_trim(line);
    if (self->listing->device_count == 0 && self->held.length == 0 && strchr(line, '=') == NULL) {
        return FC_OK;
    }
    const size_t length = strlen(line);
    const bool goes_on = length > 0 && line[length - 1] == '\\';
    const bool in_list = goes_on && length > 1 && line[length - 2] == ',';
    fc_buffer_add(&self->held, line, length - goes_on);
    fc_buffer_add_text(&self->held, in_list ? "" : " ");
    if (self->held.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (goes_on && *self->text->rest != '\0') {
        return FC_OK;
    }
    self->held.length = 0;
    return read_entry(self, self->held.bytes, error);
}

/* A switch stands one tier above its highest child. */
static fc_status find_tiers(const char *path, fc_listing *listing, fc_error *error) {
    fc_device *devices = listing->devices;
    const fc_cable *raised = NULL;
    int rounds = 0;
    do {
        raised = NULL;
        for (uint32_t i = 0; i < listing->cable_count; i++) {
            const fc_cable *cable = &listing->cables[i];
            const fc_device *child = &devices[cable->end[0].device];
            fc_device *parent = &devices[cable->end[1].device];
            if (child->kind == FC_DEVICE_SWITCH && !child->is_described) {
                return FC_REFUSE(error,
                                 "%s:%u: %.80s has the child %.80s, which has no SwitchName line; "
                                 "is the file cut short?",
                                 path, cable->line, parent->name, child->name);
            }
            if (parent->tier <= child->tier) {
                parent->tier = child->tier + 1;
                raised = cable;
            }
        }
    } while (raised != NULL && ++rounds < MOST_LEVELS);
    return raised == NULL
               ? FC_OK
               : FC_REFUSE(error,
                           "%s:%u: the switches under %.80s form a circle, or over %d levels", path,
                           raised->line, devices[raised->end[1].device].name, MOST_LEVELS);
}

static fc_status read_file(fc_fabric_text *text, fc_listing *listing, fc_error *error) {
    reader self = {.text = text, .listing = listing};
    listing->is_locality = true;
    const fc_status status = fc_fabric_read_lines(text, read_line, &self, error);
    fc_buffer_free(&self.held);
    FC_TRY(status);
    return find_tiers(text->path, listing, error);
}

const fc_fabric_format fc_slurm_topology_format = {"Slurm topology", recognises, read_file};
