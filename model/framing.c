#include "model/framing.h"

#include <math.h>

#include "core/numeric.h"

fc_status fc_framing_check(const fc_framing_spec *framing, fc_error *error) {
    if (framing->flit_bytes == 0 && framing->flit_overhead_bytes > 0) {
        return FC_REFUSE(error,
                         "flit_overhead is %g B, which needs a flit_size; set one, or make it 0",
                         framing->flit_overhead_bytes);
    }
    if (framing->flit_bytes > 0 && framing->flit_overhead_bytes >= framing->flit_bytes) {
        return FC_REFUSE(error, "flit_overhead is %g B; it must be less than flit_size, %g B",
                         framing->flit_overhead_bytes, framing->flit_bytes);
    }
    return FC_OK;
}

double fc_framing_packets(const fc_framing_spec *framing, double message_bytes) {
    return message_bytes <= framing->payload_bytes ? 1
                                                   : ceil(message_bytes / framing->payload_bytes);
}

static double packet_bytes(const fc_framing_spec *framing, double payload_bytes) {
    return ceil(payload_bytes / framing->padding_bytes) * framing->padding_bytes +
           framing->header_bytes;
}

/* The sum over packets of (padded payload + header), times flit / (flit - overhead). Packets
 * straddle flits, so no flit is left part empty. */
double fc_framing_wire_bytes(const fc_framing_spec *framing, double message_bytes) {
    const double full_packets = fc_framing_packets(framing, message_bytes) - 1;
    double bytes = packet_bytes(framing, message_bytes - full_packets * framing->payload_bytes);
    if (full_packets > 0) {
        bytes += full_packets * packet_bytes(framing, framing->payload_bytes);
    }
    if (framing->flit_bytes > 0) {
        bytes *= framing->flit_bytes / (framing->flit_bytes - framing->flit_overhead_bytes);
    }
    return bytes;
}

double fc_framing_busy_s(const fc_framing_spec *framing, double port_bytes_per_s,
                         double message_bytes) {
    const double wire_s = fc_framing_wire_bytes(framing, message_bytes) / port_bytes_per_s;
    if (framing->packets_per_s == 0) {
        return wire_s;
    }
    return fc_max(wire_s, fc_framing_packets(framing, message_bytes) / framing->packets_per_s);
}
