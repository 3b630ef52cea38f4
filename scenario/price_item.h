/* What a row of a price list prices, from the buyer's own words. */
#ifndef FC_SCENARIO_PRICE_ITEM_H
#define FC_SCENARIO_PRICE_ITEM_H

#include "scenario/catalog.h"

typedef enum { FC_PRICE_OF_ANYTHING, FC_PRICE_OF_GPU, FC_PRICE_OF_LINK } fc_price_scope;

typedef struct {
    const char *name;
    const char *key; /* without a section for a link, which may serve either fabric */
    fc_price_scope scope;
    const char *zeroed_key; /* a price that this one replaces */
    bool has_ports;         /* its price may be for several */
    const char *also;       /* words that may stand beside its name and change nothing */
} fc_price_kind;

typedef struct {
    const fc_price_kind *kind;
    fc_preset_id hardware; /* a preset or a family; 0 where one price serves all */
    double gpus;           /* as in "8-GPU server"; 0 if not said */
    double ports;          /* as in "64-port", "64 x 400G" or "twin-port"; 0 if not said */
} fc_price_item;

/* Reads "switch ib-ndr" and "NDR InfiniBand switches" alike. Every word must be understood, since
 * any other could change what the price is for. */
fc_status fc_price_item_read(const char *description, fc_price_item *item, fc_error *error);

#endif
