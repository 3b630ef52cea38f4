/* The headings are those of UFM's NDT files and of SONiC's link lists, as spreadsheets bend them.
 */
#include "scenario/fabric/cabling.h"

#include <ctype.h>
#include <strings.h>

#include "core/text.h"
#include "scenario/catalog.h"
#include "scenario/sheet.h"
#include "topologies/files/formats/infiniband.h"

/* The first six stand in the order of network.file_columns. */
typedef enum {
    START_DEVICE,
    START_PORT,
    END_DEVICE,
    END_PORT,
    RATE,
    LENGTH,
    START_TYPE,
    END_TYPE,
    LINK,
    LAYER,
    ROLES
} role;

enum { NAMED_ROLES = LENGTH + 1, HEADING_BYTES = 64 };

/* Lists of words are written with a space on each side of each. */
static const char *const side_words[] = {
    " start source src from local a near first 1 ",
    " end destination dest dst to remote b z far peer target neighbor neighbour second 2 "};
static const struct {
    const char *words;
    role roles[2];
} end_words[] = {
    {"  device devicename name hostname host node nodename switch system ",
     {START_DEVICE, END_DEVICE}},
    {" port portname portnumber portnum interface intf deviceport ", {START_PORT, END_PORT}},
    {" type devicetype role kind ", {START_TYPE, END_TYPE}}};
static const struct {
    const char *words;
    role role;
} plain_words[] = {{" bandwidth speed rate linkspeed linkrate portspeed ", RATE},
                   {" length cablelength ", LENGTH},
                   {" link ", LINK},
                   {" layer ", LAYER},
                   {" device hostname ", START_DEVICE},
                   {" port interface ", START_PORT}};

static const struct {
    const char *words; /* the first is the one that is written */
    fc_device_kind kind;
    uint32_t tier;
} types[] = {{"leaf tor ", FC_DEVICE_SWITCH, 1},
             {"switch spine core superspine aggregation ", FC_DEVICE_SWITCH, 0},
             {"node host server ", FC_DEVICE_NODE, 0},
             {"gpu ", FC_DEVICE_GPU, 0},
             {"domain ", FC_DEVICE_DOMAIN, 0},
             {"router ", FC_DEVICE_ROUTER, 0}};

const char *fc_cabling_type_name(const fc_device *device) {
    static const char *const names[] = {
        [FC_DEVICE_UNKNOWN] = "", [FC_DEVICE_SWITCH] = "switch", [FC_DEVICE_NODE] = "node",
        [FC_DEVICE_GPU] = "gpu",  [FC_DEVICE_DOMAIN] = "domain", [FC_DEVICE_ROUTER] = "router",
        [FC_DEVICE_SHARP] = "",   [FC_DEVICE_GATEWAY] = "router"};
    return device->tier == 1 ? "leaf" : names[device->kind];
}

static bool is_among(const char *word, size_t length, const char *words) {
    for (const char *at = words + (*words == ' '); *at != '\0'; at += strcspn(at, " ") + 1) {
        if (strcspn(at, " ") == length && strncasecmp(at, word, length) == 0) {
            return true;
        }
    }
    return false;
}

/* "Source Port", "src_port", "Port A" and "A-side port" are all a side and a word for a port. */
static role role_of(const char *heading) {
    char name[HEADING_BYTES];
    size_t length = 0;
    for (; *heading != '\0' && length < sizeof name; heading++) {
        if (length > 0 && strncasecmp(heading, "side", strlen("side")) == 0) {
            heading += strlen("side") - 1;
        } else if (isalnum((unsigned char)*heading)) {
            name[length++] = *heading;
        }
    }
    for (size_t i = 0; i < FC_COUNT_OF(plain_words); i++) {
        if (is_among(name, length, plain_words[i].words)) {
            return plain_words[i].role;
        }
    }
    /* A side alone, such as "From", heads its devices; a number alone is a value. */
    const bool is_number = length == 1 && isdigit((unsigned char)name[0]);
    for (size_t cut = 1; cut <= length && !is_number; cut++) {
        for (size_t i = 0; i < 2 * FC_COUNT_OF(end_words); i++) {
            const char *sides = side_words[i % 2];
            const char *words = end_words[i / 2].words;
            if ((is_among(name, cut, sides) && is_among(name + cut, length - cut, words)) ||
                (is_among(name, cut, words) && is_among(name + cut, length - cut, sides))) {
                return end_words[i / 2].roles[i % 2];
            }
        }
    }
    return ROLES;
}

static bool is_known_column(const char *name) {
    return role_of(name) != ROLES;
}

typedef struct {
    const char *path;
    fc_listing *listing;
    fc_sheet *sheet;
    const char *names[NAMED_ROLES + 1]; /* the user's */
    int column[ROLES];
} reader;

static const char *cell_of(const reader *self, const fc_sheet_row *row, role wanted) {
    return self->column[wanted] >= 0 ? row->cells[self->column[wanted]] : "";
}

/* Where two columns could have a role, the one that names its side has it. */
static fc_status find_columns(reader *self, fc_error *error) {
    size_t count = 0;
    const fc_sheet_column *columns = fc_sheet_columns(self->sheet, &count);
    memset(self->column, 0xFF, sizeof self->column);
    for (size_t i = 0; i < count; i++) {
        const role found = role_of(columns[i].name);
        if (found != ROLES && self->column[found] < 0) {
            self->column[found] = (int)i;
        }
    }
    for (int i = 0; self->names[i] != NULL; i++) {
        self->column[i] = *self->names[i] != '\0' ? fc_sheet_find(self->sheet, self->names[i]) : -1;
        if (self->column[i] < 0 && *self->names[i] != '\0') {
            return FC_REFUSE(error,
                             "%s: no column is headed \"%.60s\", which network.file_columns names",
                             self->path, self->names[i]);
        }
    }
    return self->column[START_DEVICE] >= 0 && self->column[END_DEVICE] >= 0
               ? FC_OK
               : FC_REFUSE(error,
                           "%s:1: no columns name the devices at both ends of a cable; head them "
                           "StartDevice, StartPort, EndDevice and EndPort, or give their headings "
                           "in that order in network.file_columns",
                           self->path);
}

static fc_status read_end(reader *self, const fc_sheet_row *row, int side, fc_cable_end *end,
                          fc_error *error) {
    const char *name = cell_of(self, row, side == 0 ? START_DEVICE : END_DEVICE);
    const char *port = cell_of(self, row, side == 0 ? START_PORT : END_PORT);
    const char *type = cell_of(self, row, side == 0 ? START_TYPE : END_TYPE);
    if (*name == '\0') {
        return FC_REFUSE(error, "the cable has no device at its %s", side == 0 ? "start" : "end");
    }
    end->port = *port != '\0' ? port : NULL;
    FC_TRY(fc_listing_device(self->listing, name, row->line, &end->device, error));
    fc_device *device = &self->listing->devices[end->device];
    for (size_t i = 0; i < FC_COUNT_OF(types) && device->kind == FC_DEVICE_UNKNOWN; i++) {
        if (is_among(type, strlen(type), types[i].words)) {
            device->kind = types[i].kind;
            device->tier = types[i].tier;
        }
    }
    return FC_OK;
}

/* A bare number is in Mb/s, as SONiC's are. "400G" and InfiniBand's "NDR" and "2xNDR" are rates
 * too. */
static fc_status read_rate(const reader *self, const fc_sheet_row *row, fc_cable *cable,
                           fc_error *error) {
    enum { SLOWEST_BARE_MBITS = 1000, USUAL_LANES = 4 };
    const char *text = cell_of(self, row, RATE);
    const bool has_lanes =
        isdigit((unsigned char)text[0]) && tolower((unsigned char)text[1]) == 'x';
    if (*text == '\0' ||
        fc_ib_rate_by_name(has_lanes ? text[0] - '0' : USUAL_LANES,
                           has_lanes ? fc_text_skip_spaces(text + 2) : text, cable)) {
        return FC_OK;
    }
    size_t count = 0;
    fc_notation notation = fc_sheet_columns(self->sheet, &count)[self->column[RATE]].notation;
    const bool is_assumed =
        notation.bare_unit == NULL && isdigit((unsigned char)text[strlen(text) - 1]);
    notation.bare_unit = notation.bare_unit != NULL ? notation.bare_unit : "Mb/s";
    char spelled[HEADING_BYTES] = "";
    const size_t number = strspn(text, "0123456789., ");
    const bool is_short =
        number > 0 && is_among(text + number, strlen(text + number), " g gb ge gbe ");
    fc_text_append(spelled, sizeof spelled, "%.*s%s", is_short ? (int)number : HEADING_BYTES, text,
                   is_short ? "Gb/s" : "");
    FC_TRY(fc_quantity_parse(spelled, FC_UNIT_BITS_PER_S, &notation, &cable->bits_per_s, error));
    if (is_assumed && cable->bits_per_s < SLOWEST_BARE_MBITS * 1e6) {
        return FC_REFUSE(error,
                         "the speed \"%.20s\" has no unit, and is too slow to be Mb/s; write "
                         "it as \"400 Gb/s\", or put (Gb/s) after the heading",
                         text);
    }
    return cable->bits_per_s >= 1e6 && cable->bits_per_s <= 1e15
               ? FC_OK
               : FC_REFUSE(error, "the speed \"%.20s\" is not from 1 Mb/s to 1,000 Tb/s", text);
}

static fc_status read_length(const reader *self, const fc_sheet_row *row, fc_cable *cable,
                             fc_error *error) {
    const char *text = cell_of(self, row, LENGTH);
    if (*text == '\0') {
        return FC_OK;
    }
    size_t count = 0;
    fc_notation notation = fc_sheet_columns(self->sheet, &count)[self->column[LENGTH]].notation;
    notation.bare_unit = notation.bare_unit != NULL ? notation.bare_unit : "m";
    FC_TRY(fc_quantity_parse(text, FC_UNIT_METRES, &notation, &cable->length_m, error));
    return cable->length_m == 0 || (cable->length_m >= 0.01 && cable->length_m <= 1e6)
               ? FC_OK
               : FC_REFUSE(error, "the length \"%.20s\" is not from 1 cm to 1,000 km", text);
}

/* Sheets that were joined end to end repeat their header, and UFM's remarks start with #. */
static bool is_remark(const reader *self, const fc_sheet_row *row) {
    size_t count = 0;
    const fc_sheet_column *columns = fc_sheet_columns(self->sheet, &count);
    return row->cells[0][0] == '#' ||
           strcmp(cell_of(self, row, END_DEVICE), columns[self->column[END_DEVICE]].title) == 0;
}

static fc_status read_row(reader *self, const fc_sheet_row *row, fc_error *error) {
    fc_listing *listing = self->listing;
    fc_cable cable = {.line = (uint32_t)row->line};
    FC_TRY(read_end(self, row, 0, &cable.end[0], error));
    FC_TRY(read_end(self, row, 1, &cable.end[1], error));
    FC_TRY(read_rate(self, row, &cable, error));
    FC_TRY(read_length(self, row, &cable, error));
    const char *layer = cell_of(self, row, LAYER);
    cable.layer = fc_text_same_name(layer, fc_mesh_phase_layer)   ? fc_mesh_phase_layer
                  : fc_text_same_name(layer, fc_rail_phase_layer) ? fc_rail_phase_layer
                                                                  : NULL;
    const fc_preset_id link =
        listing->cable_count == 0 ? fc_preset_find(FC_PRESET_LINK, cell_of(self, row, LINK)) : 0;
    if (link != 0 && !fc_preset_of(link)->is_family) {
        listing->link = fc_preset_of(link)->name;
    }
    return fc_listing_cable(listing, cable, error);
}

static fc_status read_rows(reader *self, fc_error *error) {
    FC_TRY(find_columns(self, error));
    for (;;) {
        fc_sheet_row row;
        FC_TRY(fc_sheet_next(self->sheet, &row, error));
        if (row.cells == NULL) {
            return FC_OK;
        }
        if (!is_remark(self, &row)) {
            FC_TRY_AT(read_row(self, &row, error), error, "%s:%zu", self->path, row.line);
        }
    }
}

static fc_status split_names(reader *self, const char *columns, fc_error *error) {
    char *rest = fc_arena_copy(self->listing->arena, columns);
    if (rest == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    int count = 0;
    while (count < NAMED_ROLES && (self->names[count] = fc_text_next_item(&rest)) != NULL) {
        count++;
    }
    return count > END_PORT && fc_text_next_item(&rest) == NULL
               ? FC_OK
               : FC_REFUSE(error,
                           "network.file_columns = \"%.80s\" must give four to six headings: start "
                           "device, start port, end device, end port, then speed and length",
                           columns);
}

static fc_status read_file(fc_fabric_text *text, fc_listing *listing, fc_error *error) {
    reader self = {.path = text->path, .listing = listing};
    FC_TRY(text->columns != NULL ? split_names(&self, text->columns, error) : FC_OK);
    const fc_sheet_options options = {.is_known_column = is_known_column,
                                      .expected = "the headings that network.file_columns names"};
    FC_TRY(fc_sheet_open_text(text->path, text->rest, self.names, &options, &self.sheet, error));
    const fc_status status = read_rows(&self, error);
    fc_sheet_close(self.sheet);
    return status;
}

/* Two different headings among the line's cells, however they are separated. */
static bool recognises(const char *line) {
    role first = ROLES;
    while (*line != '\0') {
        char heading[HEADING_BYTES] = "";
        const size_t length = strcspn(line, ",;\t|");
        fc_text_append(heading, sizeof heading, "%.*s",
                       (int)fc_min_count((int64_t)length, HEADING_BYTES), line);
        const role found = role_of(heading);
        if (found <= END_PORT && first != ROLES && found != first) {
            return true;
        }
        first = found <= END_PORT ? found : first;
        line += length + (line[length] != '\0');
    }
    return false;
}

const fc_fabric_format fc_cabling_format = {"cabling sheet", recognises, read_file};
