/* For files that word many figures: SHOW(time_s, SECONDS) is text, CELL(time_s, SECONDS) a cell. */
#ifndef FC_ANALYSIS_SHORTHAND_H
#define FC_ANALYSIS_SHORTHAND_H

#include "reports/cell.h"

#define SHOW(value, unit) fc_show(value, FC_UNIT_##unit).text
#define CELL(value, unit) fc_number(value, FC_UNIT_##unit)

#endif
