#include "scenario/parameters/groups.h"

#define PART(member) FC_FIELD(fc_parts_spec, member)
#define PRICE FC_UNIT_USD, 0.01, 1e9, "unknown", "unknown"
#define AUTO_PRICE FC_UNIT_USD, 0.01, 1e9, "auto", "auto"

static const fc_parameter rows[] = {
    {"price_year", PART(price_year), FC_UNIT_NONE, 1990, 2100, "unknown", "unknown",
     .help = "The year of this fabric's prices."},
    {"switch_price", PART(switch_usd), AUTO_PRICE,
     .help = "Price of one switch; auto is the radix times the price of a port."},
    {"switch_port_price", PART(switch_port_usd), PRICE,
     .help = "Price of a switch, per port. Like each price and power of a part, it follows the "
             "link's rate unless it is set."},
    {"reduction_premium", PART(reduction_premium_usd), FC_UNIT_USD, 0, 1e9, "0",
     .help = "Added to the price of each switch while SHARP or NVLS is enabled."},
    {"nic_price", PART(nic_usd), PRICE,
     .help = "Price of a NIC, per port. Server prices include the NICs."},
    {"copper_cable_price", PART(copper_cable_usd), PRICE,
     .help = "Price of a passive copper cable for one link."},
    {"active_cable_price", PART(active_cable_usd), PRICE,
     .help = "Price of an active copper cable for one link."},
    {"fibre_price", PART(fibre_usd), PRICE,
     .help = "Price of the fibre for one link within optics_reach, without its transceivers."},
    {"long_fibre_price", PART(long_fibre_usd), AUTO_PRICE,
     .help = "The same for a longer link; auto is in proportion to its length up to 10 km, and "
             "unknown beyond."},
    {"transceiver_price", PART(transceiver_usd), PRICE,
     .help = "Price of the optics at one end of one link; halve that of a twin-port module."},
    {"switch_transceiver_price", PART(switch_transceiver_usd), AUTO_PRICE,
     .help = "The same at a switch, where that end has other modules; auto is transceiver_price."},
    {"long_transceiver_price", PART(long_transceiver_usd), AUTO_PRICE,
     .help = "The same beyond optics_reach; auto is a multiple of transceiver_price for the reach "
             "needed, up to 120 km, and unknown beyond."},
    {"optics_reach", PART(optics_reach_m), FC_UNIT_METRES, 1, 1e7, "50 m", .standing = FC_PUBLISHED,
     .source = "NVIDIA LinkX, multimode NDR modules",
     .help = "The longest link that transceiver_price and fibre_price buy."},
    {"switch_port_power", PART(switch_port_watts), FC_UNIT_WATTS, 0, 1e4, "12 W",
     .standing = FC_ASSUMED, .help = "Power of a switch without optics, per port."},
    {"nic_power", PART(nic_watts), FC_UNIT_WATTS, 0, 1e4, "25 W", .standing = FC_ASSUMED,
     .help = "Power of a NIC without optics, per port. Server power includes the NICs."},
    {"active_cable_power", PART(active_cable_watts), FC_UNIT_WATTS, 0, 1e4, "1.5 W",
     .standing = FC_ASSUMED, .help = "Power of an active copper cable, both ends together."},
    {"transceiver_power", PART(transceiver_watts), FC_UNIT_WATTS, 0, 1e4, "8 W",
     .standing = FC_ASSUMED, .help = "Power of the optics at one end of one link."},
    {"switches_per_rack", PART(switches_per_rack), FC_UNIT_COUNT, 1, 1024, "16",
     .standing = FC_ASSUMED, .help = "Switches in each rack of the network."},
    {"rack_cable_length", PART(rack_cable_m), FC_UNIT_METRES, 0, 100, "2 m", .standing = FC_ASSUMED,
     .source = "the height of a rack",
     .help = "The part inside the racks of a cable that joins two racks of one scale-up domain."},
    {"rack_pitch", PART(rack_pitch_m), FC_UNIT_METRES, 0, 100, "0.6 m", .standing = FC_ASSUMED,
     .source = "the width of a rack",
     .help = "What each rack in a row adds to the cables of a scale-up domain that spans it."},
};

FC_DEFINE_PARAMETERS(fc_parts_parameters, rows);
