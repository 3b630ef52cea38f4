/* Slurm's sinfo(1): which nodes are in which state. It goes with a file that has the switches.
 *   PARTITION AVAIL TIMELIMIT NODES STATE NODELIST
 *   batch     up    1-00:00:00 1183 idle  n[0005,0021] */
#include <string.h>

#include "topologies/files/formats/format.h"

enum { MOST_STATES = 256 };

typedef struct {
    fc_listing *listing;
    int columns; /* 0 until the header */
    int partition, state, nodes;
} reader;

static bool recognises(const char *line) {
    return strstr(line, "NODELIST") != NULL && strstr(line, "STATE") != NULL;
}

static void read_header(reader *self, char *line) {
    *self = (reader){.listing = self->listing, .partition = -1};
    for (const char *word = NULL; *(word = fc_next_word(&line)) != '\0'; self->columns++) {
        self->partition = strcmp(word, "PARTITION") == 0 ? self->columns : self->partition;
        self->state = strcmp(word, "STATE") == 0 ? self->columns : self->state;
        self->nodes = strcmp(word, "NODELIST") == 0 ? self->columns : self->nodes;
    }
}

static fc_status read_line(char *line, void *context, fc_error *error) {
    reader *self = context;
    fc_listing *listing = self->listing;
    if (recognises(line)) {
        read_header(self, line);
        return FC_OK;
    }
    fc_node_state row = {"", "", ""};
    for (int column = 0; column < self->columns; column++) {
        const char *word = fc_arena_copy(listing->arena, fc_next_word(&line));
        row.partition = column == self->partition ? word : row.partition;
        row.state = column == self->state ? word : row.state;
        row.nodes = column == self->nodes ? word : row.nodes;
    }
    fc_node_state *states =
        fc_arena_grow(listing->arena, listing->states, listing->state_count, sizeof row);
    if (listing->arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (*row.nodes == '\0') {
        return FC_OK;
    }
    if (listing->state_count == MOST_STATES) {
        return FC_REFUSE(error, "more than the limit of %d rows; run sinfo without -N",
                         MOST_STATES);
    }
    listing->states = states;
    states[listing->state_count++] = row;
    return FC_OK;
}

static fc_status read_file(fc_fabric_text *text, fc_listing *listing, fc_error *error) {
    return fc_fabric_read_lines(text, read_line, &(reader){.listing = listing}, error);
}

const fc_fabric_format fc_sinfo_format = {"sinfo", recognises, read_file};
