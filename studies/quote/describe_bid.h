/* What people are told of one quote. */
#ifndef FC_STUDIES_QUOTE_DESCRIBE_BID_H
#define FC_STUDIES_QUOTE_DESCRIBE_BID_H

#include "studies/quote/study.h"

/* "8 switches and optics for 512 switch ports"; empty if it lacks nothing. */
fc_phrase fc_bid_lacks(const fc_bid *bid);

/* Its problems, its parts against those needed, and how each line was read. */
void fc_bid_describe(const fc_bid *bid, fc_document *document);

#endif
