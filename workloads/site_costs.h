/* What a cluster needs around its servers and fabric. docs/costs.md gives the equations. */
#ifndef FC_WORKLOADS_SITE_COSTS_H
#define FC_WORKLOADS_SITE_COSTS_H

#include <stdint.h>

/* scenario/parameters/cost.c explains each member. */
typedef struct {
    double kept_checkpoints;
    double data_bytes_per_gpu;
    double usd_per_terabyte;
    double usd_per_gigabyte_s;
    double watts_per_terabyte;
    double front_end_usd, front_end_watts; /* this pair and the next are for each GPU */
    double management_usd, management_watts;
    double rack_usd;
    double installation;
    double licence_usd_per_gpu_year;
} fc_site_cost_spec;

typedef enum {
    FC_SITE_STORAGE,
    FC_SITE_FRONT_END,
    FC_SITE_MANAGEMENT,
    FC_SITE_RACKS,
    FC_SITE_INSTALLATION, /* from here on they are not hardware */
    FC_SITE_LICENCES
} fc_site_item;

enum { FC_SITE_ITEMS = FC_SITE_LICENCES + 1 };

/* For people: "Storage". */
extern const char *const fc_site_item_labels[FC_SITE_ITEMS];

typedef struct {
    double gpus;
    int64_t racks;
    double hardware_usd; /* servers, fabric and spares */
    double checkpoint_bytes;
    double write_bytes_per_s; /* of the whole cluster */
    double years;
} fc_site_needs;

typedef struct {
    double storage_bytes;
    int64_t racks;
    double item_usd[FC_SITE_ITEMS];
    double hardware_usd; /* of the items that are hardware */
    double usd;
    double watts;
} fc_site_costs;

fc_site_costs fc_site_costs_of(const fc_site_cost_spec *spec, const fc_site_needs *needs);

#endif
