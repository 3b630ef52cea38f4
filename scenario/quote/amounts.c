#include "scenario/quote/amounts.h"

#include <math.h>
#include <strings.h>

#include "core/text.h"
#include "scenario/quote/wording.h"

/* Vendors round a price to the cent or the dollar, and a discount to a tenth of a percent. */
static const double rounding_usd = 1;
static const double rounding_of_discount = 0.0005;
static const double most_usd = 1e12;
static const double most_quantity = 1e8;

static const char digits[] = "0123456789";
static const char no_charge[] = "incl*,inkl*,bundled,free,n c,nc,no charge,foc,waived,enthalten";

/* A sign that ends in another stands before it. */
static const struct {
    const char *sign, *code;
} currencies[] = {
    {"USD", "USD"},      {"US$", "USD"}, {"EUR", "EUR"}, {"\xE2\x82\xAC", "EUR"}, {"GBP", "GBP"},
    {"\xC2\xA3", "GBP"}, {"CHF", "CHF"}, {"JPY", "JPY"}, {"CNY", "CNY"},          {"RMB", "CNY"},
    {"CAD", "CAD"},      {"CA$", "CAD"}, {"C$", "CAD"},  {"AUD", "AUD"},          {"A$", "AUD"},
    {"SGD", "SGD"},      {"S$", "SGD"},  {"SEK", "SEK"}, {"NOK", "NOK"},          {"DKK", "DKK"},
    {"INR", "INR"},      {"KRW", "KRW"}, {"AED", "AED"}, {"PLN", "PLN"},          {"$", "USD"}};

static bool is_letter(char byte) {
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

/* The place in `currencies` of the first that the text names; `*at` is where, or NULL. */
static size_t find_currency(const char *text, const char **at) {
    for (*at = text; **at != '\0'; ++*at) {
        for (size_t i = 0; i < FC_COUNT_OF(currencies); i++) {
            const size_t length = strlen(currencies[i].sign);
            if (strncasecmp(*at, currencies[i].sign, length) == 0 && !is_letter((*at)[length]) &&
                (*at == text || !is_letter((*at)[-1]) || length == 1)) {
                return i;
            }
        }
    }
    *at = NULL;
    return 0;
}

const char *fc_currency_in(const char *text) {
    const char *at = NULL;
    const size_t found = find_currency(text, &at);
    return at != NULL ? currencies[found].code : NULL;
}

const char *fc_quote_cell(const fc_amount_reader *self, const fc_sheet_row *row,
                          fc_column_role role) {
    return self->columns.at[role] < 0 ? "" : row->cells[self->columns.at[role]];
}

static const fc_sheet_column *column_of(const fc_amount_reader *self, fc_column_role role) {
    size_t count = 0;
    return &fc_sheet_columns(self->sheet, &count)[self->columns.at[role]];
}

#define FATAL(self, row, ...)                          \
    fc_quote_add_problem((self)->quote, (self)->arena, \
                         (fc_quote_problem){(row)->line, .is_fatal = true}, __VA_ARGS__)

/* A bare dollar sign yields to a column or a title that names another dollar. */
static double usd_for_one(fc_amount_reader *self, const fc_sheet_row *row, fc_column_role role) {
    const char *stated = fc_quote_cell(self, row, FC_HOLDS_CURRENCY);
    const char *code = fc_currency_in(fc_quote_cell(self, row, role));
    const char *wider = fc_currency_in(stated) != NULL ? fc_currency_in(stated)
                        : *stated != '\0' && strlen(stated) <= 3
                            ? stated
                            : fc_currency_in(column_of(self, role)->title);
    wider = wider != NULL ? wider : self->currency;
    if (wider != NULL &&
        (code == NULL || (strcmp(code, "USD") == 0 &&
                          (*stated != '\0' || fc_text_has_word("CAD AUD SGD", wider))))) {
        code = wider;
    }
    if (code == NULL || strcmp(code, "USD") == 0) {
        return 1;
    }
    fc_wording rates;
    rates.count = 0;
    fc_wording_add(&rates, self->exchange_rates != NULL ? self->exchange_rates : "");
    for (size_t at = 0; at < rates.count; at++) {
        const double rate =
            fc_max(fc_wording_number(&rates, at + 1),
                   fc_wording_is_at(&rates, at + 1, ":,|") ? fc_wording_number(&rates, at + 2) : 0);
        if (fc_text_same_name(rates.at[at], code) && rate > 0) {
            return rate;
        }
    }
    if (!self->refused_currency) {
        FATAL(self, row,
              "the prices are in %.3s; convert them to US dollars, or give the dollars for one "
              "%.3s, as in --set quote.exchange_rates=%.3s:1.10",
              code, code, code);
    }
    self->refused_currency = true;
    return 1;
}

/* The cell without its currency, brackets, signs and percent sign. Accountants write a negative
 * amount as (5), 5- or -$5. */
static bool bare_number(const char *cell, char *text, size_t capacity) {
    const char *sign = NULL;
    const size_t sign_bytes = strlen(currencies[find_currency(cell, &sign)].sign);
    const size_t first = strcspn(cell, digits);
    bool is_negative = false;
    text[0] = '\0';
    for (const char *at = cell; *at != '\0'; at++) {
        if (at == sign) {
            at += sign_bytes - 1;
        } else if (strncmp(at, ",-", 2) == 0 || strncmp(at, ".-", 2) == 0) {
            at++;
        } else if (strncmp(at, "\xE2\x88\x92", 3) == 0) {
            is_negative = true;
            at += 2;
        } else if (*at == '-' && (at < cell + first || strpbrk(at, digits) == NULL)) {
            is_negative = true;
        } else if (strchr("()%", *at) != NULL) {
            is_negative |= *at == '(' && at < cell + first;
        } else {
            fc_text_append(text, capacity, "%c", *at);
        }
    }
    return is_negative;
}

/* FC_ABSENT for a cell without a number. In a row that is only words, a cell that cannot be read is
 * part of a sentence. */
static double read_number(fc_amount_reader *self, const fc_sheet_row *row, fc_column_role role,
                          fc_unit unit) {
    const char *cell = fc_quote_cell(self, row, role);
    const char *first = strpbrk(cell, digits);
    if (first == NULL) {
        return FC_ABSENT;
    }
    char text[FC_MESSAGE_BYTES / 8];
    const bool is_negative = bare_number(cell, text, sizeof text);
    char *number = fc_text_trim(text);
    if (is_letter(number[0]) && is_letter(number[1])) {
        return FC_ABSENT;
    }
    for (size_t end = strlen(number); unit == FC_UNIT_COUNT && end > 0; end--) {
        if (!is_letter(number[end - 1]) && number[end - 1] != '.') {
            number[end] = '\0';
            break;
        }
    }
    fc_notation notation = column_of(self, role)->notation;
    double scale = 0;
    if (notation.bare_unit != NULL &&
        (unit != FC_UNIT_USD || fc_quantity_parse("1", unit, &notation, &scale, NULL) != FC_OK)) {
        notation.bare_unit = NULL;
    }
    if (notation.mark == FC_DECIMAL_UNKNOWN && *cell == '$' && strchr(cell, '.') == NULL) {
        notation.mark = FC_DECIMAL_POINT;
    }
    double value = 0;
    fc_error error;
    if (fc_quantity_parse(fc_text_trim(number), unit, &notation, &value, &error) != FC_OK) {
        FATAL(self, row, "%.40s: %s", column_of(self, role)->name, error.message);
        return FC_ABSENT;
    }
    if (unit == FC_UNIT_COUNT && value != floor(value)) {
        notation.mark = FC_DECIMAL_UNKNOWN; /* 1.024 pieces are 1,024 */
        fc_quantity_parse(fc_text_trim(number), unit, &notation, &value, NULL);
    }
    if (value > (unit == FC_UNIT_USD ? most_usd : most_quantity)) {
        FATAL(self, row, "%.40s: \"%.40s\" is too large", column_of(self, role)->name, cell);
        return FC_ABSENT;
    }
    return is_negative ? -value : value;
}

static double read_money(fc_amount_reader *self, const fc_sheet_row *row, fc_column_role role) {
    const double amount = read_number(self, row, role, FC_UNIT_USD);
    return fc_is_absent(amount) ? amount : amount * usd_for_one(self, row, role);
}

static double first_given(double first, double second) {
    return fc_is_absent(first) ? second : first;
}

/* A row's money. Each is FC_ABSENT where the row does not give it. */
typedef struct {
    double before_usd; /* of one, before the discount */
    double net_usd;    /* of one */
    double list_total_usd, total_usd;
    double discount;
    bool is_listed;
} figures;

static figures read_figures(fc_amount_reader *self, const fc_sheet_row *row, fc_quote_line *line) {
    const double list = read_money(self, row, FC_HOLDS_LIST_PRICE);
    const double unit = read_money(self, row, FC_HOLDS_UNIT_PRICE);
    double price = read_money(self, row, FC_HOLDS_PRICE);
    figures given = {.net_usd = read_money(self, row, FC_HOLDS_NET_PRICE),
                     .list_total_usd = read_money(self, row, FC_HOLDS_LIST_TOTAL),
                     .total_usd = read_money(self, row, FC_HOLDS_TOTAL),
                     .discount = fabs(read_number(self, row, FC_HOLDS_DISCOUNT, FC_UNIT_USD)),
                     .is_listed = !fc_is_absent(list)};
    given.discount = given.discount > 0 ? given.discount : 0;
    const double each = first_given(list, unit);
    if (self->columns.at[FC_HOLDS_TOTAL] < 0 && line->quantity > 1 && !fc_is_absent(each)) {
        double *last = fc_is_absent(given.net_usd) ? &price : &given.net_usd;
        if (!fc_is_absent(*last) && fabs(*last) > fabs(each)) {
            given.total_usd = *last;
            *last = FC_ABSENT;
        }
    }
    given.before_usd = first_given(each, price);
    given.net_usd =
        first_given(given.net_usd, given.is_listed ? first_given(unit, price) : FC_ABSENT);
    line->price_is_doubtful = !fc_is_absent(price) && fc_is_absent(each) &&
                              fc_is_absent(given.total_usd) && line->quantity > 1;
    return given;
}

/* A bare 12 may be a percentage, and 0.12 a share; 5,000 an amount off each or off the line. What
 * the row's net figure agrees with settles it, and otherwise the size of the number. */
static double discounted_usd(const fc_amount_reader *self, const fc_sheet_row *row,
                             double gross_usd, double quantity, double off, double net_usd) {
    if (off == 0) {
        return gross_usd;
    }
    const char *cell = fc_quote_cell(self, row, FC_HOLDS_DISCOUNT);
    const char *heading = column_of(self, FC_HOLDS_DISCOUNT)->title;
    const bool is_amount = fc_currency_in(cell) != NULL || off > 100;
    const double as_percent = gross_usd * (1 - off / 100);
    if (strchr(cell, '%') != NULL) {
        return as_percent;
    }
    const double readings[] = {as_percent, gross_usd * (1 - off), gross_usd - off,
                               gross_usd - off * quantity};
    for (size_t i = 0; i < FC_COUNT_OF(readings) && !fc_is_absent(net_usd); i++) {
        if (fabs(readings[i] - net_usd) <= rounding_usd + rounding_of_discount * fabs(gross_usd)) {
            return readings[i];
        }
    }
    return is_amount ? readings[fc_text_has_phrase(heading, "unit,each") ? 3 : 2]
                     : readings[off < 1 ? 1 : 0];
}

static void check(fc_amount_reader *self, fc_quote_line *line, double due_usd, double slack_usd,
                  const char *sum) {
    if (fabs(due_usd - line->usd) > slack_usd && line->due_usd == line->usd) {
        line->due_usd = due_usd;
        fc_quote_add_problem(self->quote, self->arena,
                             (fc_quote_problem){line->row, .is_arithmetic = true},
                             "%s is %s, which is not the total of the line, %s", sum,
                             fc_show_cents(due_usd).text, fc_show_cents(line->usd).text);
    }
}

/* line = quantity x price x (1 - discount). The line's own total is what the vendor will bill, so
 * it holds where the two differ. */
static void multiply_out(fc_amount_reader *self, const fc_sheet_row *row, const figures *given,
                         fc_quote_line *line) {
    const double quantity = line->quantity;
    const double gross_usd =
        fc_is_absent(given->before_usd) ? given->list_total_usd : quantity * given->before_usd;
    const double net_usd = fc_is_absent(given->net_usd) ? FC_ABSENT : quantity * given->net_usd;
    const double stated_usd = first_given(given->total_usd, net_usd);
    const double due_usd = fc_is_absent(gross_usd) ? FC_ABSENT
                                                   : discounted_usd(self, row, gross_usd, quantity,
                                                                    given->discount, stated_usd);
    line->has_price = !fc_is_absent(first_given(stated_usd, due_usd));
    line->usd = line->due_usd = line->has_price ? first_given(stated_usd, due_usd) : 0;
    line->list_usd = first_given(gross_usd, line->usd);
    if (!line->has_quantity || !line->has_price) {
        return;
    }
    const bool is_whole =
        !fc_is_absent(net_usd) && given->net_usd == floor(given->net_usd) && given->discount > 0;
    const double slack_usd = rounding_usd + quantity * (is_whole ? 0.5 : 0.005);
    char sum[FC_MESSAGE_BYTES / 8] = "";
    if (!fc_is_absent(net_usd)) {
        fc_text_append(sum, sizeof sum, "%g x %s", quantity, fc_show_cents(given->net_usd).text);
        check(self, line, net_usd, slack_usd, sum);
    }
    const bool hides_discount = given->discount == 0 && self->columns.at[FC_HOLDS_DISCOUNT] < 0 &&
                                (given->is_listed || !fc_is_absent(net_usd)) &&
                                line->usd < gross_usd;
    if (!fc_is_absent(due_usd) && !hides_discount && (line->usd != 0 || given->discount > 0)) {
        sum[0] = '\0';
        fc_text_append(sum, sizeof sum, "%g x %s%s%.20s", quantity,
                       fc_show_cents(gross_usd / fc_max(quantity, 1)).text,
                       given->discount > 0 ? " less " : "",
                       given->discount > 0 ? fc_quote_cell(self, row, FC_HOLDS_DISCOUNT) : "");
        const char *off = fc_quote_cell(self, row, FC_HOLDS_DISCOUNT);
        const bool is_rounded = given->discount != floor(given->discount) && *off != '$';
        check(self, line, due_usd,
              slack_usd + (is_rounded ? rounding_of_discount * fabs(gross_usd) : 0), sum);
    }
}

static bool costs_nothing(const fc_amount_reader *self, const fc_sheet_row *row) {
    bool is_free = false;
    for (fc_column_role role = FC_HOLDS_LIST_PRICE; role < FC_COLUMN_ROLES; role++) {
        const char *cell = fc_quote_cell(self, row, role);
        is_free |=
            (fc_text_has_phrase(cell, no_charge) && !fc_text_has_phrase(cell, "not,nicht")) ||
            (strchr(cell, '-') != NULL && cell[strspn(cell, "-$ ")] == '\0');
    }
    return is_free;
}

/* A row with a price and a total says its quantity even if that cell does not. */
static void recover_quantity(fc_amount_reader *self, const fc_sheet_row *row, const figures *given,
                             fc_quote_line *line) {
    const double each_usd =
        first_given(given->net_usd, given->discount > 0 ? FC_ABSENT : given->before_usd);
    const double quantity = round(given->total_usd / each_usd);
    if (line->has_quantity || !self->quote->has_quantities || !(quantity > 1) ||
        quantity > most_quantity || fabs(quantity * each_usd - given->total_usd) > rounding_usd) {
        return;
    }
    line->quantity = quantity;
    line->has_quantity = true;
    fc_quote_add_problem(self->quote, self->arena, (fc_quote_problem){.row = row->line},
                         "it has no quantity that can be read; its price and total make it %g",
                         quantity);
}

void fc_amounts_read(fc_amount_reader *self, const fc_sheet_row *row, fc_quote_line *line) {
    const double quantity = read_number(self, row, FC_HOLDS_QUANTITY, FC_UNIT_COUNT);
    line->has_quantity = !fc_is_absent(quantity);
    line->quantity = line->has_quantity ? quantity : 1;
    line->gpus = first_given(read_number(self, row, FC_HOLDS_GPUS, FC_UNIT_COUNT), 0);
    line->ports = first_given(read_number(self, row, FC_HOLDS_PORTS, FC_UNIT_COUNT), 0);
    const figures given = read_figures(self, row, line);
    recover_quantity(self, row, &given, line);
    multiply_out(self, row, &given, line);
    if (!line->has_price && !line->has_quantity && given.discount > 0 && given.discount <= 100) {
        line->off_share = given.discount < 1 ? given.discount : given.discount / 100;
    }
    line->has_price |= costs_nothing(self, row) && line->has_quantity;
}
