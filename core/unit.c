#include "core/unit.h"

#include <math.h>
#include <stdio.h>

#include "core/numeric.h"

enum { MOST_STEPS = 9 };

/* Each unit's ladder of multiples, smallest first. */
static const struct {
    const char *symbol;
    fc_multiple steps[MOST_STEPS];
} units[] = {
    [FC_UNIT_NONE] = {"", {{1, ""}}},
    [FC_UNIT_COUNT] = {"", {{1, ""}}},
    [FC_UNIT_LARGE_COUNT] = {"", {{1, ""}, {1e6, "M"}, {1e9, "B"}, {1e12, "T"}}},
    [FC_UNIT_FRACTION] = {"", {{0.01, "%"}}},
    [FC_UNIT_PERCENT] = {"", {{1, "%"}}},
    [FC_UNIT_PROBABILITY] = {"", {{1, ""}}},
    [FC_UNIT_SECONDS] = {"s",
                         {{1e-9, " ns"},
                          {1e-6, " us"},
                          {1e-3, " ms"},
                          {1, " s"},
                          {60, " min"},
                          {FC_SECONDS_PER_HOUR, " h"},
                          {FC_SECONDS_PER_DAY, " days"},
                          {FC_SECONDS_PER_YEAR, " years"}}},
    [FC_UNIT_DAYS] = {"days",
                      {{1 / FC_SECONDS_PER_DAY, " s"},
                       {60 / FC_SECONDS_PER_DAY, " min"},
                       {FC_SECONDS_PER_HOUR / FC_SECONDS_PER_DAY, " h"},
                       {1, " days"}}},
    [FC_UNIT_BYTES] =
        {"B", {{1, " B"}, {0x1p10, " KiB"}, {0x1p20, " MiB"}, {0x1p30, " GiB"}, {0x1p40, " TiB"}}},
    [FC_UNIT_MEMORY_BYTES] = {"B",
                              {{1, " B"}, {1e3, " kB"}, {1e6, " MB"}, {1e9, " GB"}, {1e12, " TB"}}},
    [FC_UNIT_BYTES_PER_S] = {"B/s",
                             {{1, " B/s"},
                              {1e3, " kB/s"},
                              {1e6, " MB/s"},
                              {1e9, " GB/s"},
                              {1e12, " TB/s"},
                              {1e15, " PB/s"}}},
    [FC_UNIT_BITS_PER_S] =
        {"b/s", {{1, " b/s"}, {1e6, " Mb/s"}, {1e9, " Gb/s"}, {1e12, " Tb/s"}, {1e15, " Pb/s"}}},
    [FC_UNIT_FLOPS_PER_S] =
        {"FLOP/s", {{1, " FLOP/s"}, {1e9, " GFLOP/s"}, {1e12, " TFLOP/s"}, {1e18, " EFLOP/s"}}},
    [FC_UNIT_PER_S] = {"/s", {{1, "/s"}, {1e6, " M/s"}, {1e9, " G/s"}}},
    [FC_UNIT_METRES] = {"m", {{1, " m"}, {1e3, " km"}}},
    [FC_UNIT_WATTS] = {"W", {{1, " W"}, {1e3, " kW"}, {1e6, " MW"}, {1e9, " GW"}}},
    [FC_UNIT_USD] = {"USD", {{1, ""}, {1e6, "M"}, {1e9, "B"}}},
    [FC_UNIT_DECIBELS] = {"dB", {{1, " dB"}}},
};

const char *fc_unit_symbol(fc_unit unit) {
    return units[unit].symbol;
}

bool fc_unit_must_be_written(fc_unit unit) {
    return unit == FC_UNIT_SECONDS || unit == FC_UNIT_BITS_PER_S || unit == FC_UNIT_BYTES_PER_S;
}

/* The largest multiple that the value reaches once rounded. Minutes and longer start at two of
 * themselves: 90 s reads better than 1.5 min. */
fc_multiple fc_unit_multiple(double magnitude, fc_unit unit) {
    const fc_multiple *steps = units[unit].steps;
    const double reference = magnitude > 0 ? magnitude : 1;
    size_t at = 0;
    while (at + 1 < MOST_STEPS && steps[at + 1].size > 0) {
        const double next = steps[at + 1].size;
        if (reference < next * (unit == FC_UNIT_SECONDS && next > 1 ? 2 : 0.9995)) {
            break;
        }
        at++;
    }
    return steps[at];
}

/* Three significant digits, or every whole digit in groups of three. */
static fc_shown digits_of(double magnitude) {
    fc_shown shown = {""};
    if (magnitude < 999.5 || magnitude >= 1e12) {
        snprintf(shown.text, sizeof shown.text, "%.3g", magnitude);
        return shown;
    }
    char plain[16];
    const int length = snprintf(plain, sizeof plain, "%.0f", magnitude);
    char *out = shown.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = plain[i];
    }
    return shown;
}

fc_shown fc_show(double value, fc_unit unit) {
    fc_shown shown = {"-"};
    if (isfinite(value)) {
        const fc_multiple multiple = fc_unit_multiple(fabs(value), unit);
        const fc_shown digits = digits_of(fabs(value) / multiple.size);
        const bool is_one_day =
            strcmp(multiple.suffix, " days") == 0 && strcmp(digits.text, "1") == 0;
        snprintf(shown.text, sizeof shown.text, "%s%s%.20s%s", value < 0 ? "-" : "",
                 unit == FC_UNIT_USD ? "$" : "", digits.text,
                 is_one_day ? " day" : multiple.suffix);
    }
    return shown;
}
