#include "scenario/unit_suffix.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/numeric.h"

typedef struct {
    const char *spellings; /* each followed by '|'; any letter case */
    fc_scale scale;
} suffix_row;

static const suffix_row plain[] = {{"|x|", {0, 1}}, {"%|", {-2, 1}}, {0}};
static const suffix_row percent[] = {{"|%|", {0, 1}}, {0}};
static const suffix_row counts[] = {{"|", {0, 1}}, {"ki|", {0, 0x1p10}}, {"mi|", {0, 0x1p20}}, {0}};
static const suffix_row large_counts[] = {{"|tokens|", {0, 1}},     {"k|thousand|", {3, 1}},
                                          {"m|million|", {6, 1}},   {"b|g|bn|billion|", {9, 1}},
                                          {"t|trillion|", {12, 1}}, {0}};
static const suffix_row times[] = {{"s|sec|second|seconds|", {0, 1}},
                                   {"ms|msec|", {-3, 1}},
                                   {"us|usec|\xC2\xB5s|\xCE\xBCs|", {-6, 1}},
                                   {"ns|nsec|", {-9, 1}},
                                   {"ps|", {-12, 1}},
                                   {"min|minute|minutes|", {0, 60}},
                                   {"h|hr|hour|hours|", {0, FC_SECONDS_PER_HOUR}},
                                   {"d|day|days|", {0, FC_SECONDS_PER_DAY}},
                                   {"week|weeks|", {0, 7 * FC_SECONDS_PER_DAY}},
                                   {"month|months|", {0, FC_SECONDS_PER_YEAR / 12}},
                                   {"y|yr|year|years|", {0, FC_SECONDS_PER_YEAR}},
                                   {0}};
static const suffix_row lengths[] = {{"|m|metre|metres|meter|meters|", {0, 1}},
                                     {"km|", {3, 1}},
                                     {"cm|", {-2, 1}},
                                     {"mm|", {-3, 1}},
                                     {"ft|", {0, 0.3048}},
                                     {0}};
static const suffix_row dollars[] = {{"|$|usd|", {0, 1}},
                                     {"k|k$|k usd|thousand|", {3, 1}},
                                     {"m|m$|m usd|million|", {6, 1}},
                                     {"b|bn|billion|", {9, 1}},
                                     {0}};
static const suffix_row watts[] = {
    {"|w|watts|", {0, 1}}, {"kw|", {3, 1}}, {"mw|", {6, 1}}, {"gw|", {9, 1}}, {0}};
static const suffix_row decibels[] = {{"|db|", {0, 1}}, {0}};
static const suffix_row flops[] = {{"|flop/s|flops|", {0, 1}}, {0}};
static const suffix_row per_second[] = {{"|/s|pps|hz|", {0, 1}}, {0}};

static bool spelled_as(const char *suffix, const char *spellings) {
    const size_t length = strlen(suffix);
    for (const char *bar = NULL; (bar = strchr(spellings, '|')) != NULL; spellings = bar + 1) {
        if ((size_t)(bar - spellings) == length && strncasecmp(suffix, spellings, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool look_up(const char *suffix, const suffix_row *rows, fc_scale *scale) {
    for (; rows->spellings != NULL; rows++) {
        if (spelled_as(suffix, rows->spellings)) {
            *scale = rows->scale;
            return true;
        }
    }
    return false;
}

/* Steps over k, M, G, T or P, and gives its power of 1,000; 0 if there is none. */
static int take_prefix(const char **suffix) {
    static const char prefixes[] = "kmgtp";
    const char *found = strchr(prefixes, **suffix | 0x20);
    if (found == NULL) {
        return 0;
    }
    ++*suffix;
    return (int)(found - prefixes) + 1;
}

static bool look_up_prefixed(const char *suffix, const suffix_row *rows, fc_scale *scale) {
    if (look_up(suffix, rows, scale)) {
        return true;
    }
    const int thousands = take_prefix(&suffix);
    const bool found = look_up(suffix, rows, scale);
    scale->exponent = 3 * thousands;
    return found;
}

static fc_scale binary_scale(int thousands) {
    return (fc_scale){0, ldexp(1, 10 * thousands)};
}

/* GB is decimal; GiB and nccl-tests' plain G are binary; Gb would be bits. */
static bool size_scale(const char *suffix, fc_scale *scale) {
    const bool capital_prefix = *suffix >= 'A' && *suffix <= 'Z';
    const int thousands = take_prefix(&suffix);
    if (spelled_as(suffix, thousands > 0 ? "|i|ib|" : "|")) {
        *scale = binary_scale(thousands);
        return true;
    }
    *scale = (fc_scale){3 * thousands, 1};
    return spelled_as(suffix, "b|byte|bytes|") &&
           !(capital_prefix && strcmp(suffix, "b") == 0 && thousands > 0);
}

/* In bytes per second. Only letter case tells Gb/s from GB/s, so gb/s and GB/S are refused. */
static bool rate_scale(const char *suffix, fc_scale *scale) {
    const bool lost_case = *suffix != '\0' && strchr("mgtp", *suffix) != NULL;
    const int thousands = take_prefix(&suffix);
    *scale = (fc_scale){3 * thousands, 1};
    if (thousands > 0 && spelled_as(suffix, "ib/s|")) {
        *scale = binary_scale(thousands);
        return true;
    }
    if (strcmp(suffix, "bps") == 0 || spelled_as(suffix, "bit/s|bits/s|bit|") ||
        (!lost_case && (strcmp(suffix, "b/s") == 0 || strcmp(suffix, "b/sec") == 0))) {
        scale->factor = 1 / FC_BITS_PER_BYTE;
        return true;
    }
    return strcmp(suffix, "B/s") == 0 || strcmp(suffix, "Bps") == 0 ||
           strcmp(suffix, "B/sec") == 0 || spelled_as(suffix, "byte/s|bytes/s|");
}

static bool bit_rate_scale(const char *suffix, fc_scale *scale) {
    const bool found = rate_scale(suffix, scale);
    scale->factor *= FC_BITS_PER_BYTE;
    return found;
}

static bool days_scale(const char *suffix, fc_scale *scale) {
    const bool found = look_up(*suffix == '\0' ? "days" : suffix, times, scale);
    scale->factor /= FC_SECONDS_PER_DAY;
    return found;
}

static bool power_scale(const char *suffix, fc_scale *scale) {
    const bool found = look_up(suffix, watts, scale);
    scale->exponent = strcmp(suffix, "mW") == 0 ? -3 : scale->exponent;
    return found;
}

static bool flops_scale(const char *suffix, fc_scale *scale) {
    return look_up_prefixed(suffix, flops, scale);
}

static bool frequency_scale(const char *suffix, fc_scale *scale) {
    return look_up_prefixed(suffix, per_second, scale);
}

static const char size_advice[] = "a size such as 4096, 64 KiB or 80 GB";
static const char rate_advice[] = "a rate that tells bits from bytes, such as 400 Gb/s or 50 GB/s";
static const char fraction_advice[] = "a plain number or a percentage, such as 0.4 or 40%";

/* Each unit has either a list of suffixes or a function. */
static const struct {
    const suffix_row *rows;
    bool (*read)(const char *suffix, fc_scale *scale);
    const char *advice;
} units[] = {
    [FC_UNIT_NONE] = {plain, NULL, "a plain number"},
    [FC_UNIT_COUNT] = {counts, NULL, "a whole number in full, such as 8000 or 8192"},
    [FC_UNIT_LARGE_COUNT] = {large_counts, NULL, "a number such as 300B or 15T"},
    [FC_UNIT_FRACTION] = {plain, NULL, fraction_advice},
    [FC_UNIT_PERCENT] = {percent, NULL, "a percentage such as 15%"},
    [FC_UNIT_PROBABILITY] = {plain, NULL, "a plain number such as 1e-6"},
    [FC_UNIT_SECONDS] = {times, NULL,
                         "a time with its unit: ns, us, ms, s, min, h, days, weeks or years"},
    [FC_UNIT_DAYS] = {NULL, days_scale, "a time such as 30 days"},
    [FC_UNIT_BYTES] = {NULL, size_scale, size_advice},
    [FC_UNIT_MEMORY_BYTES] = {NULL, size_scale, size_advice},
    [FC_UNIT_BYTES_PER_S] = {NULL, rate_scale, rate_advice},
    [FC_UNIT_BITS_PER_S] = {NULL, bit_rate_scale, rate_advice},
    [FC_UNIT_FLOPS_PER_S] = {NULL, flops_scale, "a rate such as 989 TFLOP/s"},
    [FC_UNIT_PER_S] = {NULL, frequency_scale, "a rate such as 200 M/s"},
    [FC_UNIT_METRES] = {lengths, NULL, "a length such as 30 m or 2 km"},
    [FC_UNIT_WATTS] = {NULL, power_scale, "a power such as 700 W or 20 MW"},
    [FC_UNIT_USD] =
        {dollars, NULL,
         "an amount in US dollars, such as $1,200 or $50M; convert other currencies first"},
    [FC_UNIT_DECIBELS] = {decibels, NULL, "a number of dB"},
};

bool fc_suffix_scale(const char *suffix, fc_unit unit, fc_scale *scale) {
    *scale = (fc_scale){0, 1};
    return units[unit].rows != NULL ? look_up(suffix, units[unit].rows, scale)
                                    : units[unit].read(suffix, scale);
}

const char *fc_suffix_advice(fc_unit unit) {
    return units[unit].advice;
}
