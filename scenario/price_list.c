#include "scenario/price_list.h"

#include <math.h>

#include "core/text.h"
#include "scenario/price_item.h"
#include "scenario/price_split.h"
#include "scenario/sheet.h"
#include "scenario/value.h"
#include "workloads/costs.h"

enum { MAX_PRICES = 1000 };

/* A line's total may differ by this share from quantity x price, through rounding. */
static const double rounding_share = 0.005;

typedef enum {
    ITEM,
    HARDWARE,
    PER,
    UNIT_PRICE,
    PRICE,
    QUANTITY,
    TOTAL,
    GPUS,
    PORTS,
    CURRENCY,
    DISCOUNT,
    COLUMN_KINDS
} column_kind;

static const char *const column_names[COLUMN_KINDS][7] = {
    [ITEM] = {"item", "part", "component", "product", "description"},
    [HARDWARE] = {"hardware", "preset"},
    [PER] = {"per", "unit"},
    [UNIT_PRICE] = {"unit price", "unit price usd", "unit cost", "price each", "price per unit"},
    [PRICE] = {"price", "price usd", "cost", "cost usd"},
    [QUANTITY] = {"quantity", "qty"},
    [TOTAL] = {"total", "total usd", "total price", "line total", "extended price", "amount"},
    [GPUS] = {"gpus"},
    [PORTS] = {"ports", "radix", "port count", "number of ports"},
    [CURRENCY] = {"currency"},
    [DISCOUNT] = {"discount", "discount %"},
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

static fc_key_name key_in(const char *section, const char *name) {
    fc_key_name key = {""};
    fc_text_append(key.text, sizeof key.text, "%s%s", section, name);
    return key;
}

/* `section` is the prefix of the item's keys, and `selector` the key that names its hardware. A
 * switch whose ports are given sets the radix and is priced by the port, so that its price holds
 * for no other size. */
static fc_status add_price(reader *self, const fc_price_item *item, const char *section,
                           const char *selector, double price, fc_error *error) {
    fc_constant constant = {.source = self->path, .scope = item->hardware};
    if (selector != NULL) {
        FC_TRY(fc_key_find(selector, &constant.selector, error));
    }
    const char *key = item->kind->key;
    const char *zeroed_key = item->kind->zeroed_key;
    if (item->ports > 0 && strcmp(key, "switch_price") == 0) {
        FC_TRY(add_checked(self, constant, key_in(section, "radix").text, item->ports, error));
        zeroed_key = key;
        key = "switch_port_price";
    }
    FC_TRY(add_checked(self, constant, key_in(section, key).text, price / fc_max(item->ports, 1),
                       error));
    if (zeroed_key != NULL) {
        FC_TRY(add_value(self, constant, key_in(section, zeroed_key).text, 0, error));
    }
    return item->gpus > 0 ? add_checked(self, constant, "costs.server_gpus", item->gpus, error)
                          : FC_OK;
}

/* Whether the GPU's default price is that of a rack, which "server" may or may not mean. */
static bool is_sold_by_rack(fc_preset_id gpu) {
    fc_key server_gpus;
    return fc_key_find("costs.server_gpus", &server_gpus, NULL) == FC_OK &&
           fc_preset_number(gpu, server_gpus) > FC_MOST_SERVER_GPUS;
}

/* What a row's columns say that its price buys; 0 where they are empty. */
typedef struct {
    double gpus, ports;
} item_sizes;

static fc_status merge_count(const char *column, double in_column, double *count, fc_error *error) {
    if (in_column > 0 && *count > 0 && in_column != *count) {
        return FC_REFUSE(error, "the item says %g %s and that column %g", *count, column,
                         in_column);
    }
    if (in_column < 0 || in_column != floor(in_column)) {
        return FC_REFUSE(error, "%g %s are not allowed; use a whole number", in_column, column);
    }
    *count = fc_max(*count, in_column);
    return FC_OK;
}

static fc_status add_item(reader *self, const char *description, double price, item_sizes sizes,
                          fc_error *error) {
    fc_price_item item;
    FC_TRY(fc_price_item_read(description, &item, error));
    FC_TRY(merge_count("GPUs", sizes.gpus, &item.gpus, error));
    FC_TRY(merge_count("ports", sizes.ports, &item.ports, error));
    const bool is_server = strcmp(item.kind->key, "costs.server_price") == 0;
    if (item.gpus > 0 && !is_server) {
        return FC_REFUSE(error, "only a server or a rack has GPUs; leave that cell empty");
    }
    if (item.ports > 1 && !item.kind->has_ports) {
        return FC_REFUSE(error, "only a whole switch, a NIC or a transceiver has several ports; "
                                "leave that count out");
    }
    if (item.gpus == 0 && is_server &&
        (strcmp(item.kind->name, "rack") == 0 || is_sold_by_rack(item.hardware))) {
        return FC_REFUSE(error, "say how many GPUs this price buys, in a column named gpus");
    }
    if (item.kind->scope == FC_PRICE_OF_LINK) {
        FC_TRY(add_price(self, &item, "network.", "network.link", price, error));
        return add_price(self, &item, "scale_up.", "scale_up.link", price, error);
    }
    return add_price(self, &item, "", item.kind->scope == FC_PRICE_OF_GPU ? "cluster.gpu" : NULL,
                     price, error);
}

/* Leaves `value` alone where the cell is empty. */
static fc_status read_number(const reader *self, const fc_sheet_row *row, column_kind kind,
                             fc_unit unit, double *value, fc_error *error) {
    if (*cell(self, row, kind) == '\0') {
        return FC_OK;
    }
    return fc_sheet_quantity(self->sheet, row, (size_t)self->column[kind], unit, value, error);
}

typedef struct {
    double each_usd, total_usd, quantity; /* FC_ABSENT where the row does not say */
    bool is_unit_price;                   /* by its column's name */
} amounts;

static fc_status price_of_one(const amounts *given, double *price, fc_error *error) {
    const bool has_quantity = !fc_is_absent(given->quantity) && given->quantity > 0;
    const bool has_line = has_quantity && !fc_is_absent(given->total_usd);
    if (fc_is_absent(given->each_usd) && !has_line) {
        return FC_REFUSE(error, "the row needs a price, or a quantity and a total");
    }
    *price = fc_is_absent(given->each_usd) ? given->total_usd / given->quantity : given->each_usd;
    if (has_line && fabs(*price * given->quantity - given->total_usd) >
                        rounding_share * fabs(given->total_usd)) {
        return FC_REFUSE(error,
                         "%g x %.2f is not the total, %.2f; empty the cell that you do not pay",
                         given->quantity, *price, given->total_usd);
    }
    if (has_quantity && given->quantity > 1 && !has_line && !given->is_unit_price) {
        return FC_REFUSE(
            error,
            "the price may be for one or for all %g; name its column \"unit price\" or \"total\"",
            given->quantity);
    }
    return FC_OK;
}

static fc_status check_terms(const reader *self, const fc_sheet_row *row, fc_error *error) {
    const char *currency = cell(self, row, CURRENCY);
    if (*currency != '\0' && !fc_text_same_name(currency, "usd") && strcmp(currency, "$") != 0) {
        return FC_REFUSE(error, "the currency is %.20s; convert the prices to USD", currency);
    }
    if (strpbrk(cell(self, row, DISCOUNT), "123456789") != NULL) {
        return FC_REFUSE(
            error, "a discount is not applied; give the price that you pay, and empty that cell");
    }
    return FC_OK;
}

static fc_status read_row(reader *self, const fc_sheet_row *row, fc_error *error) {
    char description[FC_MESSAGE_BYTES] = "";
    for (column_kind kind = ITEM; kind <= PER; kind++) {
        const char *text = cell(self, row, kind);
        if (*text != '\0') {
            fc_text_append(description, sizeof description, "%s%s%s",
                           *description != '\0' ? " " : "", kind == PER ? "per " : "", text);
        }
    }
    if (fc_price_item_is_sum(description)) {
        return FC_OK;
    }
    amounts given = {FC_ABSENT, FC_ABSENT, FC_ABSENT, self->column[UNIT_PRICE] >= 0};
    item_sizes sizes = {0};
    FC_TRY(read_number(self, row, given.is_unit_price ? UNIT_PRICE : PRICE, FC_UNIT_USD,
                       &given.each_usd, error));
    FC_TRY(read_number(self, row, TOTAL, FC_UNIT_USD, &given.total_usd, error));
    FC_TRY(read_number(self, row, QUANTITY, FC_UNIT_COUNT, &given.quantity, error));
    FC_TRY(read_number(self, row, GPUS, FC_UNIT_COUNT, &sizes.gpus, error));
    FC_TRY(read_number(self, row, PORTS, FC_UNIT_COUNT, &sizes.ports, error));
    double price = 0;
    FC_TRY_AT(check_terms(self, row, error), error, "%s:%zu", self->path, row->line);
    FC_TRY_AT(price_of_one(&given, &price, error), error, "%s:%zu", self->path, row->line);
    FC_TRY_AT(add_item(self, description, price, sizes, error), error, "%s:%zu", self->path,
              row->line);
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
    if (self->column[ITEM] < 0 ||
        (self->column[UNIT_PRICE] < 0 && self->column[PRICE] < 0 && self->column[TOTAL] < 0)) {
        return FC_REFUSE(error, "%s: a price list needs the columns item, hardware and price",
                         self->path);
    }
    for (size_t count = 0; count <= MAX_PRICES; count++) {
        fc_sheet_row row;
        FC_TRY(fc_sheet_next(self->sheet, &row, error));
        if (row.cells == NULL) {
            return self->inputs->constant_count > self->first_constant
                       ? FC_OK
                       : FC_REFUSE(error, "%s: it lists no prices", self->path);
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
    return fc_prices_split_switches(inputs, self.first_constant, error);
}
