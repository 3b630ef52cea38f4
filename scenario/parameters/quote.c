#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"kinds", FC_FIELD(fc_quote_spec, kinds), .initial = "auto", "auto", .is_list = true,
     .is_label = true,
     .help = "Your reading of lines of a quote, by their row in the file: 7:storage, or "
             "dell:7:storage for one quote among several."},
    {"exchange_rates", FC_FIELD(fc_quote_spec, exchange_rates), .initial = "none", "none",
     .is_list = true, .is_label = true,
     .help = "US dollars for one unit of each other currency in a quote or price list: EUR:1.10."},
};

FC_DEFINE_PARAMETERS(fc_quote_parameters, rows);
