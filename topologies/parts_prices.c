#include "topologies/parts_prices.h"

#include "core/numeric.h"

/* Ethernet parts at each rate on sale, as in topologies/presets/link_prices.json, which gives their
 * sources. Only the ratios are read. Switch ports and copper cost and draw by the lane. */
typedef struct {
    double bits_per_s;
    double nic_usd, transceiver_usd, nic_watts, transceiver_watts;
} generation;

static const generation generations[] = {{100e9, 659, 99, 15, 3.5},
                                         {200e9, 1079, 165, 20, 5},
                                         {400e9, 1599, 275, 24.9, 8},
                                         {800e9, 1779, 550, 40, 16}};
static const generation *const fastest = &generations[FC_COUNT_OF(generations) - 1];

/* Linear between generations and past the last. A slower link needs the parts of the first. */
static generation generation_at(double bits_per_s) {
    const generation *low = generations;
    while (low + 1 < fastest && bits_per_s > low[1].bits_per_s) {
        low++;
    }
    const generation *high = low + 1;
    const double rate = fc_max(bits_per_s, low->bits_per_s);
    const double way = (rate - low->bits_per_s) / (high->bits_per_s - low->bits_per_s);
    return (generation){rate, low->nic_usd + way * (high->nic_usd - low->nic_usd),
                        low->transceiver_usd + way * (high->transceiver_usd - low->transceiver_usd),
                        low->nic_watts + way * (high->nic_watts - low->nic_watts),
                        low->transceiver_watts +
                            way * (high->transceiver_watts - low->transceiver_watts)};
}

fc_parts_spec fc_parts_at_rate(const fc_parts_spec *parts, double priced_bits_per_s,
                               double bits_per_s) {
    const generation priced = generation_at(priced_bits_per_s);
    const generation wanted = generation_at(bits_per_s);
    const double on_sale = bits_per_s <= fc_max(fastest->bits_per_s, priced_bits_per_s) ? 1 : 0;
    const double lanes = wanted.bits_per_s / priced.bits_per_s;
    const double optics = on_sale * wanted.transceiver_usd / priced.transceiver_usd;
    fc_parts_spec scaled = *parts;
    scaled.switch_usd *= on_sale * lanes;
    scaled.switch_port_usd *= on_sale * lanes;
    scaled.copper_cable_usd *= on_sale * lanes;
    scaled.active_cable_usd *= on_sale * lanes;
    scaled.nic_usd *= on_sale * wanted.nic_usd / priced.nic_usd;
    scaled.transceiver_usd *= optics;
    scaled.switch_transceiver_usd *= optics;
    scaled.long_transceiver_usd *= optics;
    scaled.switch_port_watts *= lanes;
    scaled.active_cable_watts *= lanes;
    scaled.nic_watts *= wanted.nic_watts / priced.nic_watts;
    scaled.transceiver_watts *= wanted.transceiver_watts / priced.transceiver_watts;
    return scaled;
}

/* The reaches are those of NVIDIA's LinkX modules, IEEE 802.3 and OIF 400ZR. Price and power are
 * multiples of a multimode module's. Single-mode modules of up to 2 km draw 15 to 17 W for 800G,
 * like it (NVIDIA; SemiAnalysis, 2025). The other multiples are assumed. */
typedef struct {
    const char *name;
    double reach_m;
    double price, power;
} reach_class;

static const reach_class reaches[] = {{"multimode", 50, 1, 1},
                                      {"DR single-mode", 500, 1.5, 1.05},
                                      {"FR single-mode", 2e3, 2, 1.05},
                                      {"LR single-mode", 10e3, 4, 1.25},
                                      {"ZR coherent", 120e3, 16, 2.5}};
static const reach_class *const farthest = &reaches[FC_COUNT_OF(reaches) - 1];

/* Assumed: a campus. Longer fibre crosses other people's land. */
static const double longest_laid_fibre_m = 10e3;

static const reach_class *class_of(double length_m) {
    const reach_class *found = reaches;
    while (found < farthest && length_m > found->reach_m) {
        found++;
    }
    return found;
}

double fc_known_usd(double usd) {
    return usd > 0 ? usd : FC_ABSENT;
}

/* Past the farthest class a link needs a line of amplifiers, which has no price here. */
fc_optics fc_optics_for(const fc_parts_spec *parts, double length_m) {
    const reach_class *priced = class_of(parts->optics_reach_m);
    if (length_m <= parts->optics_reach_m) {
        return (fc_optics){priced->name, fc_known_usd(parts->transceiver_usd),
                           parts->transceiver_watts};
    }
    const reach_class *needed = class_of(length_m);
    const bool reaches_it = length_m <= needed->reach_m;
    const double by_reach_usd =
        reaches_it ? parts->transceiver_usd * needed->price / priced->price : 0;
    return (fc_optics){
        reaches_it ? needed->name : "amplified coherent",
        fc_known_usd(parts->long_transceiver_usd > 0 ? parts->long_transceiver_usd : by_reach_usd),
        parts->transceiver_watts * needed->power / priced->power};
}

/* A fibre's price holds up to the reach of its optics, and grows in proportion beyond. */
double fc_fibre_usd(const fc_parts_spec *parts, double length_m) {
    if (length_m <= parts->optics_reach_m) {
        return fc_known_usd(parts->fibre_usd);
    }
    if (parts->long_fibre_usd > 0 || length_m > longest_laid_fibre_m) {
        return fc_known_usd(parts->long_fibre_usd);
    }
    return fc_known_usd(parts->fibre_usd * length_m / parts->optics_reach_m);
}

fc_optics fc_leased_optics_for(const fc_parts_spec *parts, double length_m) {
    return fc_optics_for(parts, fc_max(length_m, farthest->reach_m));
}

/* Leasing begins where laying the fibre would cost more than the coherent optics that let links
 * share one, so that a longer link is never the cheaper to buy. The user's prices are taken to be
 * for the way that the user means to build it. */
bool fc_fibre_is_leased(const fc_parts_spec *parts, double length_m) {
    if (length_m <= parts->optics_reach_m || parts->long_fibre_usd > 0) {
        return false;
    }
    const double laid_usd = fc_fibre_usd(parts, length_m) + 2 * fc_optics_for(parts, length_m).usd;
    return length_m > longest_laid_fibre_m ||
           (parts->long_transceiver_usd == 0 &&
            laid_usd > 2 * fc_leased_optics_for(parts, length_m).usd);
}
