/* What each format of fabric file provides. To add one, write its descriptor in a file of its own
 * and add it to the table in scenario/fabric/read.c. */
#ifndef FC_TOPOLOGIES_FILES_FORMATS_FORMAT_H
#define FC_TOPOLOGIES_FILES_FORMATS_FORMAT_H

#include "topologies/files/listing.h"

/* A whole file, which its reader may cut up in place. */
typedef struct {
    const char *path;
    char *rest;          /* the text that has not been read */
    size_t line;         /* the number of the line last read */
    bool is_unfinished;  /* that line had no end: it may have been cut */
    const char *columns; /* the user's names for a cabling sheet's columns, or NULL */
} fc_fabric_text;

typedef struct {
    const char *name;

    /* Whether this trimmed line could come only from such a file. */
    bool (*recognises)(const char *line);

    /* Adds to the listing. A message names the file and the line. */
    fc_status (*read)(fc_fabric_text *text, fc_listing *listing, fc_error *error);
} fc_fabric_format;

extern const fc_fabric_format fc_ibnetdiscover_format, fc_ibnetdiscover_ports_format,
    fc_iblinkinfo_format, fc_slurm_topology_format, fc_sinfo_format;

/* Cuts off the next line and trims it; NULL after the last. */
char *fc_fabric_next_line(fc_fabric_text *text);

/* Hands each line to `take`, and puts the file and the line before its message. */
typedef fc_status (*fc_line_reader)(char *line, void *reader, fc_error *error);
fc_status fc_fabric_read_lines(fc_fabric_text *text, fc_line_reader take, void *reader,
                               fc_error *error);

/* Cuts off the next word of a line; "" after the last. */
char *fc_next_word(char **rest);

/* Whether the text starts with `start`, in any letter case. */
bool fc_starts_with(const char *text, const char *start);

#endif
