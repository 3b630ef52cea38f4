#include "scenario/price_list.h"

#include <math.h>

#include "core/text.h"
#include "scenario/price_item.h"
#include "scenario/price_split.h"
#include "scenario/quote/facts.h"
#include "scenario/quote/prices.h"
#include "scenario/quote/read.h"
#include "scenario/value.h"
#include "workloads/costs.h"

/* A line's total may differ by this share from quantity x price, through rounding. */
static const double rounding_share = 0.005;

typedef struct {
    fc_inputs *inputs;
    const char *path;
    size_t first_constant; /* that this file's rows added */
} reader;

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
        (strcmp(item.kind->name, "rack") == 0 ||
         fc_usual_server_gpus(item.hardware) > FC_MOST_SERVER_GPUS)) {
        return FC_REFUSE(error, "say how many GPUs this price buys, in a column named gpus");
    }
    if (item.kind->scope == FC_PRICE_OF_LINK) {
        FC_TRY(add_price(self, &item, "network.", "network.link", price, error));
        return add_price(self, &item, "scale_up.", "scale_up.link", price, error);
    }
    return add_price(self, &item, "", item.kind->scope == FC_PRICE_OF_GPU ? "cluster.gpu" : NULL,
                     price, error);
}

static bool names_an_item(const fc_quote_line *line) {
    fc_price_item item;
    return fc_price_item_read(line->item, &item, NULL) == FC_OK;
}

static bool is_row(const fc_quote_line *line) {
    return fc_line_is_bought(line->kind) || names_an_item(line);
}

static fc_status add_row(reader *self, const fc_quote_line *line, fc_error *error) {
    if (!line->has_price || line->quantity <= 0) {
        return FC_REFUSE(error, "the row needs a price, or a quantity and a total");
    }
    return add_item(self, line->item, (line->usd < 0 ? line->usd : line->paid_usd) / line->quantity,
                    (item_sizes){line->gpus, line->ports}, error);
}

/* A price list names each item in words that are all known. A quote has quantities and free words,
 * and describes a cluster. */
static bool is_quote(const fc_quote *quote) {
    bool has_free_words = false;
    for (const fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count;
         line++) {
        has_free_words |= is_row(line) && (!names_an_item(line) || line->kind_is_stated);
    }
    const fc_quote_contents *contents = &quote->contents;
    return has_free_words && quote->has_quantities && (contents->gpu != 0 || contents->link != 0);
}

/* A quote's row with a stated kind and any hardware that it needs also holds as that row of a price
 * list, which can tell apart what words cannot, such as long-reach optics. */
static fc_status add_quote(reader *self, const fc_quote *quote, fc_error *error) {
    const fc_quote_contents *contents = &quote->contents;
    FC_TRY(fc_quote_price_hardware(quote, contents->gpu, contents->link, self->inputs, error));
    FC_TRY(fc_quote_price_site(quote, self->inputs, error));
    if (self->inputs->constant_count == self->first_constant) {
        return FC_REFUSE(error, "%s: it lists no prices; fill in the column of unit prices",
                         self->path);
    }
    self->first_constant = self->inputs->constant_count;
    for (const fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count;
         line++) {
        if (line->kind_is_stated && line->usd > 0 && names_an_item(line)) {
            FC_TRY_AT(add_row(self, line, error), error, "%s:%zu", self->path, line->row);
        }
    }
    return FC_OK;
}

static fc_status add_list(reader *self, const fc_quote *quote, fc_error *error) {
    fc_error all = {""};
    for (const fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count;
         line++) {
        fc_error own = {""};
        const fc_status status = is_row(line) ? add_row(self, line, &own) : FC_OK;
        if (status == FC_FAILED) {
            return FC_OUT_OF_MEMORY(error);
        }
        if (status != FC_OK) {
            fc_error_add_line(&all, "%s:%zu: %s", self->path, line->row, own.message);
        }
    }
    if (*all.message != '\0') {
        return FC_REFUSE(error, "%s", all.message);
    }
    return self->inputs->constant_count > self->first_constant
               ? FC_OK
               : FC_REFUSE(error, "%s: it lists no prices", self->path);
}

/* A price that its own row contradicts is not used. */
static fc_status check_amounts(const fc_quote *quote, fc_error *error) {
    bool is_doubtful = false;
    for (const fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count;
         line++) {
        is_doubtful |= line->price_is_doubtful ||
                       (line->kind < FC_LINE_DISCOUNT &&
                        fabs(line->due_usd - line->usd) > rounding_share * fabs(line->usd));
    }
    fc_error all = {""};
    return fc_quote_list_problems(quote, is_doubtful, &all) > 0
               ? FC_REFUSE(error, "%s", all.message)
               : FC_OK;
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
    fc_quote quote;
    FC_TRY(fc_quote_read(inputs, path, &quote, error));
    FC_TRY(check_amounts(&quote, error));
    reader self = {inputs, quote.path, inputs->constant_count};
    FC_TRY(is_quote(&quote) ? add_quote(&self, &quote, error) : add_list(&self, &quote, error));
    put_families_first(inputs->constants + self.first_constant,
                       inputs->constant_count - self.first_constant);
    return fc_prices_split_switches(inputs, self.first_constant, error);
}
