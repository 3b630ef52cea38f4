/* What each column of a quote holds, from the words of its heading. */
#ifndef FC_SCENARIO_QUOTE_COLUMNS_H
#define FC_SCENARIO_QUOTE_COLUMNS_H

#include "scenario/sheet.h"

typedef enum {
    FC_HOLDS_NOTHING,
    FC_HOLDS_DESCRIPTION,
    FC_HOLDS_ITEM, /* a short name, or only the line's number */
    FC_HOLDS_PART_NUMBER,
    FC_HOLDS_CATEGORY,
    FC_HOLDS_NOTE,
    FC_HOLDS_KIND,
    FC_HOLDS_HARDWARE,
    FC_HOLDS_PER,
    FC_HOLDS_CURRENCY,
    FC_HOLDS_GPUS, /* from here on they are numbers */
    FC_HOLDS_PORTS,
    FC_HOLDS_TERM,
    FC_HOLDS_QUANTITY,
    FC_HOLDS_DISCOUNT,
    FC_HOLDS_LIST_PRICE, /* from here on they are money */
    FC_HOLDS_UNIT_PRICE,
    FC_HOLDS_PRICE, /* of one or of all: the heading does not say */
    FC_HOLDS_NET_PRICE,
    FC_HOLDS_LIST_TOTAL,
    FC_HOLDS_TOTAL,
    FC_COLUMN_ROLES
} fc_column_role;

typedef struct {
    int at[FC_COLUMN_ROLES]; /* -1 where there is none */
} fc_quote_columns;

fc_column_role fc_column_role_of(const char *heading);

fc_quote_columns fc_quote_columns_of(const fc_sheet *sheet);

bool fc_quote_columns_suffice(const fc_quote_columns *columns);

/* For fc_sheet_options. */
bool fc_quote_heading_is_known(const char *heading);
bool fc_quote_row_is_header(const char *const *cells, size_t count);

#endif
