/* A cluster's parts list as a request for quotation. Once its prices are filled in, it reads back
 * as a quote and as a price list. */
#ifndef FC_STUDIES_QUOTE_REQUEST_H
#define FC_STUDIES_QUOTE_REQUEST_H

#include "analysis/case.h"
#include "core/buffer.h"

/* Appends the sheet for a prepared case. */
void fc_write_quote_request(const fc_case *cluster, bool decimal_comma, fc_buffer *out);

#endif
