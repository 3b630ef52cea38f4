/* What a cluster costs to buy, own and rent. docs/costs.md gives the equations. */
#ifndef FC_WORKLOADS_COSTS_H
#define FC_WORKLOADS_COSTS_H

#include "topologies/parts.h"
#include "workloads/site_costs.h"

/* What is sold with more GPUs than this is called a rack. */
enum { FC_MOST_SERVER_GPUS = 16 };

typedef enum { FC_BILL_WHOLE, FC_BILL_HARDWARE } fc_bill;

/* scenario/parameters/cost.c explains each member. */
typedef struct {
    double server_usd; /* 0 if it has no price */
    int64_t server_gpus;
    double included_nic_usd;
    double included_nic_watts;
    fc_preset_id included_scale_up;
    int64_t included_domain; /* auto: the server */
    bool scale_up_is_faster; /* no parameter: than the one that the server's price includes */
    double included_scale_up_usd;
    double included_scale_up_watts;
    double host_watts;
    double spares; /* FC_UNSET follows the failures */
    double repair_s;
    double spare_margin;
    fc_bill bill;
    fc_site_cost_spec site;
    double capital_rate;
    double yearly_support;
    double service_life_s;
    double usd_per_kwh;
    double pue;
    double power_draw;
    double usd_per_kw_month;
    double fibre_usd_per_km_month;
    int64_t links_per_fibre;
    double usd_per_gpu_hour; /* 0 if it has no price */
} fc_cost_spec;

/* Every sum that needs a missing price is FC_ABSENT. */
typedef struct {
    int64_t servers;       /* or racks */
    int64_t paid_gpus;     /* in those servers, used or not */
    bool has_own_scale_up; /* which the servers do not include, so its parts count */
    double fabric_watts;
    double it_watts; /* rated */
    double facility_watts;
    double servers_usd;
    double nics_usd;            /* beyond those in the servers' price; negative for cheaper ones */
    double scale_up_credit_usd; /* for the servers' own fabric, where another replaces it */
    double fabric_usd;
    double spare_nodes; /* a fraction where costs.spares gives a share */
    double spares_usd;
    fc_site_costs site; /* its installation leaves out hardware without a price */
    double purchase_usd;
    double energy_usd, hosting_usd, support_usd, fibre_lease_usd,
        capital_usd; /* over the service life */
    double ownership_usd;
    double ownership_usd_per_day;
    double rental_usd_per_day;
} fc_costs;

/* What the jobs ask of the cluster. */
typedef struct {
    int64_t idle_gpus; /* of each scale-up domain: bought, but left out of the job by its layout */
    double checkpoint_bytes;
    double write_bytes_per_s;   /* of each GPU, to storage */
    double node_failures_per_s; /* that take one node out for repair */
} fc_cost_needs;

void fc_costs_evaluate(const fc_cost_spec *spec, const fc_system *system,
                       const fc_cost_needs *needs, fc_costs *costs);

/* The cost of `days` at a daily rate, which may be FC_ABSENT. */
static inline double fc_cost_of_days(double usd_per_day, double days) {
    return fc_is_absent(usd_per_day) ? FC_ABSENT : usd_per_day * days;
}

#endif
