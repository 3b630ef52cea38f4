/* How the price and the power of a link's parts follow its rate and its reach. */
#ifndef FC_TOPOLOGIES_PARTS_PRICES_H
#define FC_TOPOLOGIES_PARTS_PRICES_H

#include <stdbool.h>

#include "topologies/parts_spec.h"

/* The parts of a link priced at one rate, at another. Past the fastest rate on sale they have no
 * price. */
fc_parts_spec fc_parts_at_rate(const fc_parts_spec *parts, double priced_bits_per_s,
                               double bits_per_s);

typedef struct {
    const char *name; /* "coherent" */
    double usd;       /* FC_ABSENT if it has no price */
    double watts;
} fc_optics;

/* The transceiver at one end of one link of this length. */
fc_optics fc_optics_for(const fc_parts_spec *parts, double length_m);

/* Whether links between sites this far apart share leased fibre, and the optics that they then
 * need. */
bool fc_fibre_is_leased(const fc_parts_spec *parts, double length_m);
fc_optics fc_leased_optics_for(const fc_parts_spec *parts, double length_m);

/* The fibre of one link; FC_ABSENT past the length that a buyer lays rather than leases. */
double fc_fibre_usd(const fc_parts_spec *parts, double length_m);

/* A price as given, or FC_ABSENT for an unknown one. */
double fc_known_usd(double usd);

#endif
