/* Numbers with units, as people type them: 400 Gb/s, 3.1 us, 8GiB, 15T, $1,200, 40%. */
#ifndef FC_SCENARIO_QUANTITY_H
#define FC_SCENARIO_QUANTITY_H

#include "core/status.h"
#include "core/unit.h"

typedef enum {
    FC_DECIMAL_POINT,  /* 1,234.5 */
    FC_DECIMAL_COMMA,  /* 1.234,5 */
    FC_DECIMAL_UNKNOWN /* either; 1,234 and 1.234 are refused as ambiguous */
} fc_decimal_mark;

typedef struct {
    fc_decimal_mark mark;
    const char *bare_unit; /* the unit of a bare number, from a column header; may be NULL */
} fc_notation;

/* Gives a finite value in `unit`. NULL `notation` means a decimal point and no implied unit. */
fc_status fc_quantity_parse(const char *text, fc_unit unit, const fc_notation *notation,
                            double *value, fc_error *error);

/* The decimal mark that this text proves, if it is a number that can be read only one way. */
fc_decimal_mark fc_quantity_mark(const char *text);

#endif
