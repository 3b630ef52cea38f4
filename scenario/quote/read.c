#include "scenario/quote/read.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/text.h"
#include "scenario/quote/amounts.h"
#include "scenario/quote/contents.h"
#include "scenario/quote/kinds.h"
#include "scenario/quote/sums.h"
#include "scenario/quote/wording.h"

enum { MOST_HEADING_WORDS = 14 };

typedef struct {
    fc_amount_reader amounts;
    const char *section; /* the last heading */
} reader;

static const fc_setting *setting_of(const fc_inputs *inputs, const char *name) {
    fc_key key;
    return fc_key_named(name, &key) ? fc_inputs_find(inputs, key) : NULL;
}

static const char *text_setting(const fc_inputs *inputs, const char *name) {
    const fc_setting *setting = setting_of(inputs, name);
    return setting != NULL ? setting->value.text : NULL;
}

static const char *kept(fc_arena *arena, const char *text) {
    const char *copy = fc_arena_copy(arena, text);
    return copy != NULL ? copy : "";
}

static bool has_words(const char *text) {
    return text[strspn(text, "0123456789.-# ")] != '\0';
}

static void add_cell(char *text, const char *separator, const char *cell) {
    if (has_words(cell)) {
        fc_text_append(text, FC_MESSAGE_BYTES, "%s%s", *text != '\0' ? separator : "", cell);
    }
}

/* Headings and the labels of sums stand in any column. */
static void take_loose_words(const reader *self, const fc_sheet_row *row, char *text) {
    size_t count = 0;
    fc_sheet_columns(self->amounts.sheet, &count);
    for (size_t i = 0; i < count; i++) {
        const char *cell = row->cells[i];
        const bool is_amount =
            cell[strspn(cell, "0123456789.,-()$% ")] == '\0' ||
            (fc_currency_in(cell) != NULL && strpbrk(cell, "0123456789") != NULL &&
             (int)i >= self->amounts.columns.at[FC_HOLDS_QUANTITY] && i > 0);
        add_cell(text, ", ", is_amount ? "" : cell);
    }
}

static void take_words(const reader *self, const fc_sheet_row *row, fc_quote_line *line) {
    static const fc_column_role naming[] = {FC_HOLDS_DESCRIPTION, FC_HOLDS_ITEM, FC_HOLDS_HARDWARE,
                                            FC_HOLDS_PART_NUMBER};
    const fc_amount_reader *cells = &self->amounts;
    fc_arena *arena = cells->arena;
    char text[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < FC_COUNT_OF(naming); i++) {
        const bool is_alone = *text == '\0';
        add_cell(text, naming[i] == FC_HOLDS_HARDWARE ? " " : ", ",
                 fc_quote_cell(cells, row, naming[i]));
        const bool joins =
            naming[i] == FC_HOLDS_HARDWARE && cells->columns.at[FC_HOLDS_DESCRIPTION] < 0;
        line->description = is_alone || joins ? kept(arena, text) : line->description;
    }
    if (*text == '\0' || (!line->has_quantity && cells->quote->has_quantities)) {
        text[0] = '\0';
        take_loose_words(self, row, text);
        line->description = kept(arena, text);
    }
    add_cell(text, ", ", line->has_quantity ? fc_quote_cell(cells, row, FC_HOLDS_NOTE) : "");
    const char *term = fc_quote_cell(cells, row, FC_HOLDS_TERM);
    if (*term != '\0') {
        fc_text_append(text, sizeof text, ", %s%s", term,
                       has_words(term)               ? ""
                       : strtol(term, NULL, 10) < 12 ? " years"
                                                     : " months");
    }
    line->text = kept(arena, text);
    line->stated_kind = kept(arena, fc_quote_cell(cells, row, FC_HOLDS_KIND));
    line->hardware = kept(arena, fc_quote_cell(cells, row, FC_HOLDS_HARDWARE));
    const char *category = fc_quote_cell(cells, row, FC_HOLDS_CATEGORY);
    line->section = *category != '\0' ? kept(arena, category) : self->section;

    text[0] = '\0';
    add_cell(text, " ", line->stated_kind);
    add_cell(text, " ", *text == '\0' ? fc_quote_cell(cells, row, FC_HOLDS_ITEM) : "");
    add_cell(text, " ", *text == '\0' ? fc_quote_cell(cells, row, FC_HOLDS_DESCRIPTION) : "");
    add_cell(text, " ", line->hardware);
    add_cell(text, " per ",
             *line->stated_kind == '\0' ? fc_quote_cell(cells, row, FC_HOLDS_PER) : "");
    line->item = kept(arena, text);
}

/* A row of words alone goes on with the description above it if it counts something, and is
 * otherwise a heading if it is short. */
static void take_remark(reader *self, fc_quote_line *line) {
    fc_quote *quote = self->amounts.quote;
    fc_wording words;
    words.count = 0;
    fc_wording_add(&words, line->text);
    fc_quote_line *above = line;
    while (above > quote->lines && above->kind == FC_LINE_REMARK &&
           line - above < MOST_HEADING_WORDS) {
        above--;
    }
    const bool goes_on = (fc_wording_number(&words, 0) > 0 && fc_wording_is_at(&words, 1, "x")) ||
                         fc_wording_is_at(&words, 0, "incl*,with,each,note*");
    if (goes_on && above->has_quantity && !fc_wording_is_at(&words, 0, "note*")) {
        const char *text =
            fc_arena_format(self->amounts.arena, "%s, with %s", above->text, line->text);
        above->text = text != NULL ? text : above->text;
    } else if (!goes_on && words.count <= MOST_HEADING_WORDS) {
        self->section = line->text;
    }
}

static double percent_in(const char *text) {
    fc_wording words;
    words.count = 0;
    fc_wording_add(&words, text);
    return fc_min(fc_wording_number_before(&words, "%") / 100, 1);
}

static void take_row(reader *self, const fc_sheet_row *row, fc_quote_line *line) {
    fc_quote *quote = self->amounts.quote;
    *line = (fc_quote_line){.row = row->line, .description = ""};
    fc_amounts_read(&self->amounts, row, line);
    take_words(self, row, line);
    if (row->is_overfull && (line->has_price || line->has_quantity)) {
        fc_quote_add_problem(quote, self->amounts.arena,
                             (fc_quote_problem){row->line, .is_fatal = true},
                             "it has more cells than the header; quote any cell that holds the "
                             "separator, as in \"1,5\"");
    }
    const bool is_reduction =
        fc_text_has_phrase(line->description, "discount,rebate,rabatt,remise") &&
        !fc_text_has_phrase(line->description, "after,before,incl*,with,nach");
    const bool names_sum =
        fc_text_states_sum(line->description) &&
        (!line->has_quantity || strchr(line->description, ' ') == NULL ||
         fc_text_has_phrase(line->description,
                            "grand total,subtotal,quote total,total price,total amount,total net"));
    const bool is_charge = fc_text_has_phrase(line->description, "total tax,tax total,total vat,"
                                                                 "total freight,total shipping");
    if (!line->has_price && is_reduction && line->off_share == 0 &&
        fc_text_has_phrase(line->description, "less,additional,extra")) {
        line->off_share = percent_in(line->description);
    }
    if (names_sum && !is_reduction && !is_charge && *line->stated_kind == '\0') {
        line->kind = FC_LINE_TOTAL;
        self->section = "";
    } else if (!line->has_price && !line->has_quantity && !(is_reduction && line->off_share > 0)) {
        line->kind = FC_LINE_REMARK;
        take_remark(self, line);
    }
}

static fc_status read_rows(reader *self, fc_sheet *sheet, fc_error *error) {
    fc_quote *quote = self->amounts.quote;
    for (;;) {
        fc_sheet_row row;
        FC_TRY(fc_sheet_next(sheet, &row, error));
        if (row.cells == NULL) {
            return FC_OK;
        }
        size_t width = 0;
        fc_sheet_columns(sheet, &width);
        if (*fc_quote_cell(&self->amounts, &row, FC_HOLDS_QUANTITY) != '\0' &&
            fc_column_role_of(fc_quote_cell(&self->amounts, &row, FC_HOLDS_QUANTITY)) ==
                FC_HOLDS_QUANTITY &&
            fc_quote_row_is_header(row.cells, width)) {
            continue;
        }
        if (quote->line_count == FC_MAX_QUOTE_LINES) {
            return FC_REFUSE(error, "%s: it may have at most %d rows", quote->path,
                             FC_MAX_QUOTE_LINES);
        }
        quote->lines = fc_arena_grow(self->amounts.arena, quote->lines, quote->line_count,
                                     sizeof *quote->lines);
        if (quote->lines == NULL) {
            return FC_OUT_OF_MEMORY(error);
        }
        take_row(self, &row, &quote->lines[quote->line_count++]);
    }
}

/* Each item of quote.kinds is ROW:KIND, or QUOTE:ROW:KIND for one quote among several. */
static fc_status override_kinds(fc_quote *quote, const char *list, fc_arena *arena,
                                fc_error *error) {
    char *rest = list != NULL ? fc_arena_copy(arena, list) : NULL;
    for (char *item = NULL; rest != NULL && (item = fc_text_next_item(&rest)) != NULL;) {
        char *name = strrchr(item, ':');
        fc_line_kind kind = FC_LINE_OTHER;
        if (name == NULL || !fc_line_kind_named(fc_text_trim(name + 1), &kind)) {
            return FC_REFUSE(error,
                             "quote.kinds: \"%.60s\" is not ROW:KIND or QUOTE:ROW:KIND with a "
                             "kind such as server, switch, storage or other",
                             item);
        }
        *name++ = '\0';
        char *number = strrchr(item, ':');
        if (number != NULL) {
            *number++ = '\0';
            if (strcmp(item, quote->name) != 0 && strcmp(item, quote->path) != 0) {
                continue;
            }
        }
        const size_t row = strtoul(number != NULL ? number : item, NULL, 10);
        fc_quote_line *line = quote->lines;
        while (line < quote->lines + quote->line_count && line->row != row) {
            line++;
        }
        if (line == quote->lines + quote->line_count) {
            return FC_REFUSE(error, "quote.kinds: %s has no line in row %.20s of its file",
                             quote->path, number != NULL ? number : item);
        }
        line->stated_kind = fc_line_kind_names[kind];
        line->kind = FC_LINE_OTHER;
    }
    return FC_OK;
}

/* A part of a server with an empty price comes with it. Anything else is never free. */
static void read_kinds(fc_quote *quote, fc_arena *arena) {
    for (fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count; line++) {
        const fc_quote_problem problem = {.row = line->row};
        if (line->kind != FC_LINE_OTHER) {
            continue;
        }
        if (!fc_line_read_kind(line)) {
            fc_quote_add_problem(quote, arena, problem,
                                 "the kind \"%.40s\" is not known, so it is read as %s",
                                 line->stated_kind, fc_line_kind_names[line->kind]);
        }
        line->has_price |= !line->kind_is_stated &&
                           (line->kind == FC_LINE_GPU || line->kind == FC_LINE_SERVER_PART ||
                            line->kind == FC_LINE_NIC);
        if (!line->has_price && line->kind < FC_LINE_DISCOUNT && !line->is_optional) {
            fc_quote_add_problem(quote, arena, problem, "\"%.60s\" has no price",
                                 line->description);
        }
        if (line->quantity < 0 && line->kind != FC_LINE_DISCOUNT) {
            fc_quote_add_problem(quote, arena, (fc_quote_problem){line->row, .is_fatal = true},
                                 "the quantity is negative, and the amount is not");
        }
    }
}

static const char *name_of(const char *path, fc_arena *arena) {
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    char *copy = fc_arena_copy(arena, name);
    char *dot = copy != NULL ? strrchr(copy, '.') : NULL;
    if (dot != NULL && dot > copy) {
        *dot = '\0';
    }
    if (copy != NULL) {
        fc_text_keep_valid_utf8(copy);
    }
    return copy != NULL ? copy : "";
}

static int by_row(const void *left, const void *right) {
    const fc_quote_problem *first = left;
    const fc_quote_problem *second = right;
    return first->row != second->row ? (first->row > second->row) - (first->row < second->row)
                                     : strcmp(first->text, second->text);
}

fc_status fc_quote_read(fc_inputs *inputs, const char *path, fc_quote *quote, fc_error *error) {
    fc_arena *arena = &inputs->arena;
    const fc_sheet_options options = {
        .is_known_column = fc_quote_heading_is_known,
        .is_header = fc_quote_row_is_header,
        .has_remarks = true,
        .expected = "a description or item and a price or total: a price list needs the columns "
                    "item, hardware and price",
        .encoding = inputs->encoding};
    fc_sheet *sheet = NULL;
    *quote = (fc_quote){.path = kept(arena, path), .name = name_of(path, arena)};
    FC_TRY(fc_sheet_open(path, &options, &sheet, error));
    quote->title = kept(arena, fc_sheet_title(sheet));
    reader self = {{quote, arena, sheet, fc_quote_columns_of(sheet),
                    text_setting(inputs, "quote.exchange_rates"), fc_currency_in(quote->title),
                    false},
                   ""};
    quote->has_quantities = self.amounts.columns.at[FC_HOLDS_QUANTITY] >= 0;
    const fc_status status = read_rows(&self, sheet, error);
    fc_sheet_close(sheet);
    FC_TRY(status);
    if (quote->line_count == 0) {
        return FC_REFUSE(error, "%s: it lists no prices", path);
    }
    FC_TRY(override_kinds(quote, text_setting(inputs, "quote.kinds"), arena, error));
    read_kinds(quote, arena);
    fc_quote_add_up(quote, arena);
    const fc_setting *link = setting_of(inputs, "network.link");
    const bool overrides = link != NULL && inputs->quotes != NULL && fc_setting_is_option(link);
    fc_quote_find_contents(quote, (fc_preset_id)(overrides ? link->value.number : 0), arena);
    if (quote->problem_count > 0) {
        qsort(quote->problems, quote->problem_count, sizeof *quote->problems, by_row);
    }
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

void fc_error_add_line(fc_error *error, const char *format, ...) {
    static const char more[] = "\n  and more";
    char line[FC_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    char *message = error->message;
    if (*message == '\0' ||
        strlen(message) + strlen(line) + 2 * sizeof more < sizeof error->message) {
        fc_text_append(message, sizeof error->message, "%s%s", *message != '\0' ? "\n  " : "",
                       line);
    } else if (strstr(message, more) == NULL) {
        fc_text_append(message, sizeof error->message, "%s", more);
    }
}

size_t fc_quote_list_problems(const fc_quote *quote, bool with_arithmetic, fc_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < quote->problem_count; i++) {
        const fc_quote_problem *problem = &quote->problems[i];
        if (problem->is_fatal || (with_arithmetic && problem->is_arithmetic)) {
            fc_error_add_line(error, "%s:%zu: %s", quote->path, problem->row, problem->text);
            count++;
        }
    }
    return count;
}

/* Files of one name in different folders keep their paths. */
static void tell_apart(fc_quote *quotes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *name = quotes[i].name;
        for (size_t other = i + 1; other < count; other++) {
            if (strcmp(name, quotes[other].name) == 0) {
                quotes[i].name = quotes[i].path;
                quotes[other].name = quotes[other].path;
            }
        }
    }
}

fc_status fc_inputs_read_quotes(fc_inputs *inputs, const char *const *paths, size_t count,
                                fc_error *error) {
    if (count == 0) {
        return FC_OK;
    }
    if (count > FC_MAX_QUOTES) {
        return FC_REFUSE(error, "at most %d quotes may be compared at once", FC_MAX_QUOTES);
    }
    fc_quote *quotes = fc_arena_alloc(&inputs->arena, count, sizeof *quotes);
    if (quotes == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    inputs->quotes = quotes;
    fc_error all = {""};
    for (size_t i = 0; i < count; i++) {
        fc_error own = {""};
        const fc_status status = fc_quote_read(inputs, paths[i], &quotes[i], &own);
        if (status == FC_FAILED) {
            return FC_FAIL(error, "%s", own.message);
        }
        if (status != FC_OK) {
            fc_error_add_line(&all, "%s", own.message);
        } else if (fc_quote_list_problems(&quotes[i], false, &own) > 0) {
            fc_quote_list_problems(&quotes[i], true, &all);
        } else if (!quotes[i].has_quantities) {
            fc_error_add_line(&all,
                              "%s: a quote needs a column of quantities; pass a price list "
                              "to another command with --prices",
                              paths[i]);
        }
    }
    if (*all.message != '\0') {
        return FC_REFUSE(error, "%s", all.message);
    }
    tell_apart(quotes, count);
    inputs->quote_count = count;
    return FC_OK;
}
