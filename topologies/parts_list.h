/* What a fabric is built from, with its cost and power. */
#ifndef FC_TOPOLOGIES_PARTS_LIST_H
#define FC_TOPOLOGIES_PARTS_LIST_H

#include "topologies/topology.h"

typedef enum {
    FC_PART_SWITCH,
    FC_PART_COPPER_CABLE,
    FC_PART_ACTIVE_CABLE,
    FC_PART_FIBRE,
    FC_PART_LONG_FIBRE, /* beyond the reach of the usual optics */
    FC_PART_TRANSCEIVER,
    FC_PART_SWITCH_TRANSCEIVER, /* only where that end has a price of its own */
    FC_PART_LONG_TRANSCEIVER,
    FC_PART_OPTICAL_SWITCH,
    FC_PART_NIC,
    FC_PART_KINDS
} fc_part_kind;

/* Plural, for people: "Switches". */
extern const char *const fc_part_labels[FC_PART_KINDS];

typedef struct {
    int64_t count;
    double unit_usd; /* the mean; FC_ABSENT if it has no price */
    double unit_watts;
    size_t price_offset; /* of the parameter that prices it, in fc_hardware_spec */
} fc_part;

typedef struct {
    int64_t switches;
    int64_t nics;
    int64_t cables;
    int64_t fibres; /* of those cables */
    int64_t transceivers;
    int64_t trunk_links;  /* between switches or routers: every link but the endpoints' own */
    int64_t leased_links; /* between sites, on fibre that is not bought */
    int64_t switch_racks;
    double cost_usd;     /* without the NICs; FC_ABSENT if a part has no price */
    double power_watts;  /* without the NICs */
    double nic_cost_usd; /* server prices and power include these two */
    double nic_power_watts;
    double longest_m;
    const char *longest_optics; /* their kind, if that link is past the usual ones' reach */
    fc_part part[FC_PART_KINDS];
    size_t layer_count;
    fc_layer layer[FC_MAX_TIERS]; /* from the endpoints up */
    fc_medium medium[FC_MAX_TIERS];
} fc_parts;

#endif
