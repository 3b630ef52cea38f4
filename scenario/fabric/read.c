#include "scenario/fabric/read.h"

#include <sys/stat.h>

#include "core/source.h"
#include "core/text.h"
#include "scenario/fabric/cabling.h"
#include "scenario/fabric/device_kinds.h"

static const fc_fabric_format *const formats[] = {
    &fc_ibnetdiscover_format, &fc_ibnetdiscover_ports_format,
    &fc_iblinkinfo_format,    &fc_slurm_topology_format,
    &fc_sinfo_format,         &fc_cabling_format};

/* A format shows itself in the start of one of the first lines. */
enum { TELLING_LINES = 5000, TELLING_BYTES = 1024 };

static const fc_fabric_format *format_of(const char *text) {
    for (int lines = 0; *text != '\0' && lines < TELLING_LINES; lines++) {
        char line[TELLING_BYTES] = "";
        const size_t length = strcspn(text, "\r\n");
        memcpy(line, text, length < sizeof line ? length : sizeof line - 1);
        const char *trimmed = fc_text_trim(line);
        for (size_t i = 0; i < FC_COUNT_OF(formats); i++) {
            /* UFM's header starts as a remark does. */
            const bool is_remark = trimmed[0] == '#' && strpbrk(trimmed, ",;\t") == NULL;
            if (!is_remark && formats[i]->recognises(trimmed)) {
                return formats[i];
            }
        }
        text += length + strspn(text + length, "\r\n");
    }
    return NULL;
}

static fc_status refuse_foreign(fc_fabric_text *text, fc_error *error) {
    char *line = NULL;
    while ((line = fc_fabric_next_line(text)) != NULL && (*line == '\0' || *line == '#')) {
    }
    if (line == NULL) {
        return FC_REFUSE(error, "%s:%zu: the file is empty%s", text->path,
                         text->line + (text->line == 0),
                         text->line > 0 ? ", apart from remarks and blank lines" : "");
    }
    fc_error_set(
        error,
        "%s:%zu: \"%.60s\" does not start a fabric file. Give the output of ibnetdiscover, "
        "iblinkinfo or scontrol show topology, a topology.conf, or a cabling CSV headed "
        "StartDevice,StartPort,EndDevice,EndPort (network.file_columns names other headings)",
        text->path, text->line, line);
    if (error != NULL) {
        fc_text_keep_valid_utf8(error->message);
    }
    return FC_BAD_INPUT;
}

/* Files of one format may be joined, as UFM's plans of hosts and of trunks are. */
static fc_status read_text(fc_fabric_text *text, fc_listing *listing, fc_error *error) {
    const fc_fabric_format *format = format_of(text->rest);
    format = format == NULL && text->columns != NULL ? &fc_cabling_format : format;
    if (format == NULL) {
        return refuse_foreign(text, error);
    }
    if (format != &fc_sinfo_format) {
        if (listing->format != NULL &&
            (listing->format != format->name || format != &fc_cabling_format)) {
            return FC_REFUSE(error,
                             "%s:1: only cabling sheets can be joined, and sinfo's output added",
                             text->path);
        }
        listing->format = format->name;
    }
    return format->read(text, listing, error);
}

static fc_status read_file(const fc_fabric_source *source, const char *path, fc_listing *listing,
                           fc_error *error) {
    const char *suffix = strrchr(path, '.');
    if (suffix != NULL && strcmp(suffix, ".gz") == 0) {
        return FC_REFUSE(error,
                         "%s:1: the file is compressed; unpack it, or pipe it in: zcat FILE | "
                         "fabricast ... --set network.file=-",
                         path);
    }
    fc_buffer bytes = {0};
    fc_status status = fc_source_read_all(path, source->encoding,
                                          (size_t)FC_MAX_FABRIC_FILE_MIB << 20, &bytes, error);
    if (status == FC_OK) {
        fc_fabric_text text = {.path = path, .rest = bytes.bytes, .columns = source->columns};
        status = read_text(&text, listing, error);
    }
    fc_buffer_free(&bytes);
    return status;
}

static bool is_regular_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

fc_status fc_fabric_read(const fc_fabric_source *source, fc_arena *arena, const fc_survey **survey,
                         fc_error *error) {
    fc_survey *made = fc_arena_alloc(arena, 1, sizeof *made);
    const char *paths = fc_arena_copy(arena, source->paths);
    char *rest = fc_arena_copy(arena, source->paths);
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    *made = (fc_survey){.path = paths, .listing.arena = arena};
    fc_listing *listing = &made->listing;
    if (is_regular_file(paths)) {
        FC_TRY(read_file(source, paths, listing, error));
    } else {
        for (const char *path = NULL; (path = fc_text_next_item(&rest)) != NULL;) {
            FC_TRY(read_file(source, path, listing, error));
        }
    }
    if (listing->format == NULL) {
        return FC_REFUSE(
            error,
            "%s:1: sinfo gives the states of nodes, but no switches; name it after the "
            "topology, as in network.file=topology.conf,sinfo.txt",
            paths);
    }
    if (listing->cable_count == 0) {
        return FC_REFUSE(
            error, "%s:%u: the file ends before its first %s; is it cut short?", paths,
            listing->device_count > 0 ? listing->devices[listing->device_count - 1].line : 1,
            listing->is_locality ? "node" : "cable");
    }
    FC_TRY(listing->format == fc_cabling_format.name ? fc_listing_guess_kinds(listing, error)
                                                     : FC_OK);
    FC_TRY(fc_survey_make(made, error));
    *survey = made;
    return FC_OK;
}

bool fc_is_fabric_file(const char *path, const char *encoding) {
    fc_source *source = NULL;
    fc_buffer start = {0};
    const bool is_fabric =
        is_regular_file(path) && fc_source_open(path, encoding, &source, NULL) == FC_OK &&
        fc_source_read(source, &start, NULL) == FC_OK && format_of(start.bytes) != NULL;
    fc_source_close(source);
    fc_buffer_free(&start);
    return is_fabric;
}
