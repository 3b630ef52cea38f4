/* What a number measures, and how people read it. Values are held in the unit named here. */
#ifndef FC_CORE_UNIT_H
#define FC_CORE_UNIT_H

#include <stdbool.h>

typedef enum {
    FC_UNIT_NONE,        /* a plain number or ratio */
    FC_UNIT_COUNT,       /* shown whole: 8,192 */
    FC_UNIT_LARGE_COUNT, /* tokens and parameters, shown as 15T or 70.6B */
    FC_UNIT_FRACTION,    /* 0.4, shown as 40% */
    FC_UNIT_PERCENT,     /* 40, shown as 40% */
    FC_UNIT_PROBABILITY, /* shown as 2.4e-04 */
    FC_UNIT_SECONDS,
    FC_UNIT_DAYS,
    FC_UNIT_BYTES,        /* messages and buffers, shown as KiB, MiB, GiB */
    FC_UNIT_MEMORY_BYTES, /* device memory, shown as GB */
    FC_UNIT_BYTES_PER_S,
    FC_UNIT_BITS_PER_S,
    FC_UNIT_FLOPS_PER_S,
    FC_UNIT_PER_S,
    FC_UNIT_METRES,
    FC_UNIT_WATTS,
    FC_UNIT_USD,
    FC_UNIT_DECIBELS
} fc_unit;

typedef struct {
    char text[40];
} fc_shown;

/* Three significant digits in a fitting unit, for use as `fc_show(t, FC_UNIT_SECONDS).text`.
 * FC_ABSENT shows as "-". */
fc_shown fc_show(double value, fc_unit unit);

typedef struct {
    double size;
    const char *suffix; /* " KiB" */
} fc_multiple;

/* The multiple in which fc_show gives a value of this size. */
fc_multiple fc_unit_multiple(double magnitude, fc_unit unit);

/* The unit that values are held in, as a scenario spells it: "s", "B/s", or "" for none. */
const char *fc_unit_symbol(fc_unit unit);

/* Times and rates: a bare number could be in any of several usual units. */
bool fc_unit_must_be_written(fc_unit unit);

#endif
