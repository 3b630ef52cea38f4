#include "tests/support/formula.h"

#include <ctype.h>
#include <gsl/gsl_cdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 8, LINE_BYTES = 512 };

static const struct {
    const char *name;
    double size;
} units[] = {{"%", 0.01},     {"ns", 1e-9},      {"us", 1e-6},    {"ms", 1e-3},
             {"min", 60},     {"h", 3600},       {"KiB", 0x1p10}, {"MiB", 0x1p20},
             {"GiB", 0x1p30}, {"TiB", 0x1p40},   {"kB/s", 1e3},   {"MB/s", 1e6},
             {"GB/s", 1e9},   {"TB/s", 1e12},    {"Mb/s", 1e6},   {"Gb/s", 1e9},
             {"Tb/s", 1e12},  {"kB", 1e3},       {"MB", 1e6},     {"GB", 1e9},
             {"TB", 1e12},    {"TFLOP/s", 1e12}, {"days", 86400}, {"years", 365.25 * 86400}};

static size_t word_length(const char *at) {
    return isalpha((unsigned char)*at) ? strcspn(at, " (),;^") : *at == '%';
}

static bool is_word(const char *at, const char *word) {
    return word_length(at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

/* Passes over blanks and labels, up to a number, an operator or a function. */
static char peek(const char **at) {
    for (;;) {
        *at += strspn(*at, " ");
        const size_t length = word_length(*at);
        if (length == 0 || is_word(*at, "x") || (*at)[length] == '(') {
            return **at;
        }
        *at += length;
    }
}

static bool takes(const char **at, char symbol) {
    const bool is_next = peek(at) == symbol;
    *at += is_next;
    return is_next;
}

static double number(const char **at) {
    char *end = NULL;
    double value = strtod(*at, &end);
    assert_true(end != *at);
    while (end[0] == ',' && isdigit((unsigned char)end[1])) {
        value = value * 1000 + strtod(end + 1, &end);
    }
    static const char thousands[] = "kMBT"; /* as in "15T" */
    const char *multiple = word_length(end) == 1 ? strchr(thousands, *end) : NULL;
    if (multiple != NULL) {
        value *= pow(1000, (double)(multiple - thousands + 1));
        end++;
    }
    *at = end + strspn(end, " ");
    for (size_t i = 0; i < FC_COUNT_OF(units); i++) {
        if (is_word(*at, units[i].name)) {
            *at += strlen(units[i].name);
            return value * units[i].size;
        }
    }
    return value;
}

static double sum(const char **at);

static double function(const char **at) {
    const char *name = *at;
    double values[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    *at += word_length(name) + 1;
    do {
        values[count++] = sum(at);
    } while (count < MOST_ARGUMENTS && takes(at, ','));
    assert_true(takes(at, ')'));
    if (is_word(name, "binomial_tail")) {
        return gsl_cdf_binomial_Q((unsigned)values[0], values[2], (unsigned)values[1]);
    }
    if (is_word(name, "ln")) {
        return log(values[0]);
    }
    if (is_word(name, "sqrt") || is_word(name, "ceil")) {
        return is_word(name, "sqrt") ? sqrt(values[0]) : ceil(values[0]);
    }
    assert_true(*name == '(' || is_word(name, "min") || is_word(name, "max"));
    for (size_t i = 1; i < count; i++) {
        values[0] = is_word(name, "min") ? fmin(values[0], values[i]) : fmax(values[0], values[i]);
    }
    return values[0];
}

static double power(const char **at) {
    const double base = isdigit((unsigned char)peek(at)) ? number(at) : function(at);
    return takes(at, '^') ? pow(base, power(at)) : base;
}

static double product(const char **at) {
    double value = power(at);
    while (peek(at) == 'x' || peek(at) == '/') {
        const bool divides = *(*at)++ == '/';
        value = divides ? value / power(at) : value * power(at);
    }
    return value;
}

static double sum(const char **at) {
    double value = product(at);
    while (peek(at) == '+' || peek(at) == '-') {
        const bool subtracts = *(*at)++ == '-';
        value += subtracts ? -product(at) : product(at);
    }
    return value;
}

double formula_value(const char *text) {
    const double value = sum(&text);
    assert_true(peek(&text) == '\0' || peek(&text) == ';');
    return value;
}

/* Columns are set apart by two blanks or more. */
static char *next_column(char *cell) {
    char *gap = strstr(cell, "  ");
    if (gap == NULL) {
        return cell + strlen(cell);
    }
    *gap = '\0';
    return gap + 1 + strspn(gap + 1, " ");
}

int assert_terms_work_out(const char *output, const char *given) {
    static const double rounding = 0.015;
    static const double negligible = 1e-15;
    const char *heading = "Formula\n";
    assert_contains(output, heading);
    int terms = 0;
    for (const char *at = strstr(output, heading) + strlen(heading); *at == ' ';
         at += strcspn(at, "\n") + 1) {
        char name[LINE_BYTES];
        char marked[LINE_BYTES + 2];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(at + 2, "\n"), at + 2);
        char *value = next_column(name);
        const char *formula = next_column(value);
        (void)snprintf(marked, sizeof marked, "|%s|", name);
        if (strstr(given, marked) == NULL) {
            const double printed = formula_value(value);
            const double slack = rounding * printed + negligible;
            check_between(formula_value(formula), printed - slack, printed + slack, formula,
                          __FILE__, __LINE__);
            terms++;
        }
    }
    return terms;
}
