/* What the parts of a fabric cost and draw, as the user gives it. */
#ifndef FC_TOPOLOGIES_PARTS_SPEC_H
#define FC_TOPOLOGIES_PARTS_SPEC_H

#include <stdint.h>

/* scenario/parameters/parts.c explains each member. A price of zero is unknown, or auto where a
 * comment says so. Cables are priced whole, transceivers for one end of one link. */
typedef struct {
    int64_t price_year;
    int64_t switches_per_rack;
    double rack_cable_m;
    double rack_pitch_m;
    double optics_reach_m;
    double switch_usd; /* auto: radix x switch_port_usd */
    double switch_port_usd;
    double reduction_premium_usd;
    double nic_usd;
    double copper_cable_usd;
    double active_cable_usd;
    double fibre_usd;
    double long_fibre_usd; /* auto: by length */
    double transceiver_usd;
    double switch_transceiver_usd; /* auto: transceiver_usd */
    double long_transceiver_usd;   /* auto: by reach */
    double switch_port_watts;
    double nic_watts;
    double active_cable_watts;
    double transceiver_watts;
} fc_parts_spec;

#endif
