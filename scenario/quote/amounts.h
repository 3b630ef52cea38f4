/* The numbers of one row of a quote, and what the line costs. */
#ifndef FC_SCENARIO_QUOTE_AMOUNTS_H
#define FC_SCENARIO_QUOTE_AMOUNTS_H

#include "scenario/quote/columns.h"
#include "scenario/quote/quote.h"

typedef struct {
    fc_quote *quote;
    fc_arena *arena;
    const fc_sheet *sheet;
    fc_quote_columns columns;
    const char *exchange_rates; /* as in quote.exchange_rates; may be NULL */
    const char *currency;       /* that the title names, or NULL */
    bool refused_currency;
} fc_amount_reader;

/* The ISO code of the first currency that the text names, or NULL. */
const char *fc_currency_in(const char *text);

/* "" where the sheet has no such column. */
const char *fc_quote_cell(const fc_amount_reader *self, const fc_sheet_row *row,
                          fc_column_role role);

/* Fills the line's quantity and money, and adds a problem for what is unreadable or does not
 * multiply out. */
void fc_amounts_read(fc_amount_reader *self, const fc_sheet_row *row, fc_quote_line *line);

#endif
