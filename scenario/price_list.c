#include "scenario/price_list.h"

#include "core/text.h"
#include "scenario/sheet.h"
#include "scenario/value.h"

enum { MAX_PRICES = 1000 };

typedef enum { FOR_ANYTHING, FOR_GPU, FOR_LINK } scope_kind;

typedef struct {
    const char *name;
    const char *key; /* without a section for a link, which may serve either fabric */
    scope_kind scope;
    const char *zeroed_key; /* a price that this one replaces */
} price_item;

static const price_item items[] = {
    {"server", "costs.server_price", FOR_GPU, NULL},
    {"rack", "costs.server_price", FOR_GPU, NULL},
    {"server-without-nics", "costs.server_price", FOR_GPU, "costs.included_nic_price"},
    {"rental", "costs.rental_price", FOR_GPU, NULL},
    {"switch", "switch_price", FOR_LINK, NULL},
    {"switch-port", "switch_port_price", FOR_LINK, "switch_price"},
    {"reduction-premium", "reduction_premium", FOR_LINK, NULL},
    {"nic", "nic_price", FOR_LINK, NULL},
    {"copper-cable", "copper_cable_price", FOR_LINK, NULL},
    {"active-cable", "active_cable_price", FOR_LINK, NULL},
    {"fibre", "fibre_price", FOR_LINK, NULL},
    {"fiber", "fibre_price", FOR_LINK, NULL},
    {"transceiver", "transceiver_price", FOR_LINK, NULL},
    {"optical-switch", "optical.switch_price", FOR_ANYTHING, NULL},
    {"electricity", "costs.electricity_price", FOR_ANYTHING, NULL},
    {"hosting", "costs.hosting_price", FOR_ANYTHING, NULL},
};

typedef enum { ITEM, HARDWARE, PRICE, GPUS, COLUMN_KINDS } column_kind;

static const char *const column_names[COLUMN_KINDS][5] = {
    [ITEM] = {"item", "part"},
    [HARDWARE] = {"hardware", "preset"},
    [PRICE] = {"unit price", "price", "price usd", "unit price usd"},
    [GPUS] = {"gpus"},
};

static bool is_known_column(const char *name) {
    for (size_t kind = 0; kind < COLUMN_KINDS; kind++) {
        for (const char *const *known = column_names[kind]; *known != NULL; known++) {
            if (fc_text_same_name(name, *known)) {
                return true;
            }
        }
    }
    return false;
}

typedef struct {
    fc_inputs *inputs;
    const char *path;
    fc_sheet *sheet;
    int column[COLUMN_KINDS]; /* -1 where it is absent */
    size_t first_constant;    /* that this file added */
} reader;

static const char *cell(const reader *self, const fc_sheet_row *row, column_kind kind) {
    return self->column[kind] < 0 ? "" : row->cells[self->column[kind]];
}

static fc_status find_item(const char *name, const price_item **item, fc_error *error) {
    char known[FC_MESSAGE_BYTES / 2] = "";
    for (*item = items; *item < items + FC_COUNT_OF(items); ++*item) {
        if (fc_text_same_name(name, (*item)->name)) {
            return FC_OK;
        }
        fc_text_append(known, sizeof known, "%s%s", *item == items ? "" : ", ", (*item)->name);
    }
    return FC_REFUSE(error, "item \"%.60s\" is not known; use %s", name, known);
}

/* `constant` has the key and the scope. A row may repeat what an earlier file said, not this one.
 */
static fc_status add_value(reader *self, fc_constant constant, const char *key, double value,
                           fc_error *error) {
    FC_TRY(fc_key_find(key, &constant.key, error));
    for (size_t i = self->first_constant; i < self->inputs->constant_count; i++) {
        const fc_constant *earlier = &self->inputs->constants[i];
        if (fc_key_equal(earlier->key, constant.key) && earlier->scope == constant.scope &&
            earlier->value != value) {
            return FC_REFUSE(error, "an earlier row prices the same item; keep one quote in a "
                                    "file, and compare quotes in separate runs");
        }
    }
    constant.value = constant.prior = value;
    return fc_inputs_add_constant(self->inputs, constant, error);
}

static fc_status add_checked(reader *self, fc_constant constant, const char *key, double value,
                             fc_error *error) {
    FC_TRY(fc_key_find(key, &constant.key, error));
    FC_TRY_AT(fc_value_check(fc_key_parameter(constant.key), value, error), error, "%s", key);
    if (value == 0 && fc_key_parameter(constant.key)->min > 0) {
        return FC_REFUSE(error, "%s: a price of 0 is not allowed; leave the row out", key);
    }
    return add_value(self, constant, key, value, error);
}

/* `section` is the prefix of the item's keys, and `selector` the key that names its hardware. */
static fc_status add_price(reader *self, const price_item *item, const char *section,
                           const char *selector, const char *hardware, double price, double gpus,
                           fc_error *error) {
    fc_constant constant = {.source = self->path};
    if (selector != NULL) {
        FC_TRY(fc_key_find(selector, &constant.selector, error));
        const fc_parameter *parameter = fc_key_parameter(constant.selector);
        constant.scope = fc_preset_find(parameter->preset_kind, hardware);
        if (constant.scope == 0) {
            return FC_REFUSE(error, "hardware \"%.60s\" is not allowed for a %s; use %s", hardware,
                             item->name, fc_value_allowed(parameter).text);
        }
    }
    fc_key_name key = {""};
    fc_text_append(key.text, sizeof key.text, "%s%s", section, item->key);
    FC_TRY(add_checked(self, constant, key.text, price, error));
    if (item->zeroed_key != NULL) {
        key = (fc_key_name){""};
        fc_text_append(key.text, sizeof key.text, "%s%s", section, item->zeroed_key);
        FC_TRY(add_value(self, constant, key.text, 0, error));
    }
    return gpus > 0 ? add_checked(self, constant, "costs.server_gpus", gpus, error) : FC_OK;
}

static fc_status add_row(reader *self, const fc_sheet_row *row, double price, double gpus,
                         fc_error *error) {
    const price_item *item = NULL;
    FC_TRY(find_item(cell(self, row, ITEM), &item, error));
    const char *hardware = cell(self, row, HARDWARE);
    if (gpus > 0 && strcmp(item->key, items[0].key) != 0) {
        return FC_REFUSE(error, "only a server or a rack has GPUs; leave that cell empty");
    }
    if (gpus == 0 && strcmp(item->name, "rack") == 0) {
        return FC_REFUSE(error, "a rack needs its number of GPUs in a column named gpus");
    }
    if (item->scope == FOR_GPU) {
        return add_price(self, item, "", "cluster.gpu", hardware, price, gpus, error);
    }
    if (item->scope == FOR_LINK) {
        FC_TRY(add_price(self, item, "network.", "network.link", hardware, price, 0, error));
        return add_price(self, item, "scale_up.", "scale_up.link", hardware, price, 0, error);
    }
    if (*hardware != '\0') {
        return FC_REFUSE(error, "%s has one price for all hardware; leave \"%.60s\" out",
                         item->name, hardware);
    }
    return add_price(self, item, "", NULL, hardware, price, 0, error);
}

static fc_status read_row(reader *self, const fc_sheet_row *row, fc_error *error) {
    double price = 0;
    double gpus = 0;
    FC_TRY(fc_sheet_quantity(self->sheet, row, (size_t)self->column[PRICE], FC_UNIT_USD, &price,
                             error));
    if (*cell(self, row, GPUS) != '\0') {
        FC_TRY(fc_sheet_quantity(self->sheet, row, (size_t)self->column[GPUS], FC_UNIT_COUNT, &gpus,
                                 error));
    }
    FC_TRY_AT(add_row(self, row, price, gpus, error), error, "%s:%zu", self->path, row->line);
    return FC_OK;
}

static fc_status read_rows(reader *self, fc_error *error) {
    for (size_t kind = 0; kind < COLUMN_KINDS; kind++) {
        self->column[kind] = -1;
        for (const char *const *name = column_names[kind]; *name != NULL && self->column[kind] < 0;
             name++) {
            self->column[kind] = fc_sheet_find(self->sheet, *name);
        }
    }
    if (self->column[ITEM] < 0 || self->column[PRICE] < 0) {
        return FC_REFUSE(error, "%s: a price list needs the columns item, hardware and price",
                         self->path);
    }
    for (size_t count = 0; count <= MAX_PRICES; count++) {
        fc_sheet_row row;
        FC_TRY(fc_sheet_next(self->sheet, &row, error));
        if (row.cells == NULL) {
            return count > 0 ? FC_OK : FC_REFUSE(error, "%s: it lists no prices", self->path);
        }
        FC_TRY(read_row(self, &row, error));
    }
    return FC_REFUSE(error, "%s: a price list may have at most %d rows", self->path, MAX_PRICES);
}

/* Later constants win, so a family's price moves ahead of its members'. */
static void put_families_first(fc_constant *constants, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const fc_constant moved = constants[i];
        size_t place = 0;
        while (place < i && (constants[place].scope == moved.scope ||
                             !fc_preset_descends(constants[place].scope, moved.scope))) {
            place++;
        }
        memmove(constants + place + 1, constants + place, (i - place) * sizeof moved);
        constants[place] = moved;
    }
}

fc_status fc_inputs_read_prices(fc_inputs *inputs, const char *path, fc_error *error) {
    reader self = {.inputs = inputs,
                   .path = fc_arena_copy(&inputs->arena, path),
                   .first_constant = inputs->constant_count};
    if (self.path == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const fc_sheet_options options = {.is_known_column = is_known_column,
                                      .expected = "the columns item, hardware and price",
                                      .encoding = inputs->encoding};
    FC_TRY(fc_sheet_open(path, &options, &self.sheet, error));
    const fc_status status = read_rows(&self, error);
    fc_sheet_close(self.sheet);
    FC_TRY(status);
    put_families_first(inputs->constants + self.first_constant,
                       inputs->constant_count - self.first_constant);
    return FC_OK;
}
