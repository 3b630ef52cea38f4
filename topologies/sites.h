/* Several sites, each with a copy of the network, and the long links that join them in a ring. */
#ifndef FC_TOPOLOGIES_SITES_H
#define FC_TOPOLOGIES_SITES_H

#include "model/path.h"
#include "topologies/fabric.h"

enum { FC_MAX_SITES = 1024 };

typedef enum { FC_LONG_LINK_NETWORK, FC_LONG_LINK_ETHERNET } fc_long_link;

/* scenario/parameters/sites.c explains each member. */
typedef struct {
    int64_t count;
    double distance_m;
    double rate_bits_per_s;
    fc_long_link link;
    double credit_window_bytes;
    double window_bytes;
} fc_sites_spec;

/* With one site, all but the first three members are zero. */
typedef struct {
    int64_t count;
    int64_t domains; /* in the fullest site */
    int64_t gpus;
    int64_t links;            /* between all the sites, each of the network's port rate */
    double latency_s;         /* one way, between endpoints of neighbouring sites */
    double credit_share;      /* of a long link's rate, what its credits allow */
    double full_window_bytes; /* the buffer that one port needs for its full rate */
    double bytes_per_s;       /* goodput out of one site */
    double gpu_bytes_per_s;   /* the most that one GPU's window and its uplinks allow */
} fc_sites;

/* Deals the cluster's scale-up domains to the sites. */
fc_status fc_sites_divide(const fc_sites_spec *spec, int64_t gpus, int64_t domain_gpus,
                          fc_sites *sites, fc_error *error);

/* Joins the sites, given the network of one. */
fc_status fc_sites_join(const fc_sites_spec *spec, const fc_fabric_spec *network_spec,
                        const fc_fabric *network, fc_sites *sites, fc_error *error);

/* Fills the latency and bandwidths of a path whose members and ranks are set. `groups` like it
 * share each site's links, and one GPU can send `injection_bytes_per_s`. */
void fc_sites_place(const fc_sites *sites, double groups, double injection_bytes_per_s,
                    fc_site_path *path);

#endif
