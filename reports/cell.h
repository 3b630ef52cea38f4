/* One value of a result table. */
#ifndef FC_REPORTS_CELL_H
#define FC_REPORTS_CELL_H

#include <math.h>
#include <stddef.h>

#include "core/numeric.h"
#include "core/unit.h"

typedef struct {
    const char *text; /* NULL for a number */
    double number;    /* FC_ABSENT for an empty cell */
    fc_unit unit;
} fc_cell;

static inline fc_cell fc_number(double value, fc_unit unit) {
    return (fc_cell){.number = value, .unit = unit};
}

static inline fc_cell fc_count(int64_t value) {
    return fc_number((double)value, FC_UNIT_COUNT);
}

/* NULL gives an empty cell. */
static inline fc_cell fc_text(const char *text) {
    return (fc_cell){.text = text, .number = FC_ABSENT};
}

static inline bool fc_cell_is_number(fc_cell cell) {
    return cell.text == NULL && isfinite(cell.number);
}

#endif
