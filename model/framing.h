/* What packets and flits add to a payload, and how fast a port can handle them. */
#ifndef FC_MODEL_FRAMING_H
#define FC_MODEL_FRAMING_H

#include "core/status.h"

typedef struct {
    double payload_bytes; /* the most that one packet carries */
    double header_bytes;  /* all that each packet adds, preamble and gap included */
    double padding_bytes; /* a payload is padded to a multiple of this */
    double flit_bytes;    /* the data-link unit that packets are packed into; 0 if there is none */
    double flit_overhead_bytes;
    double packets_per_s; /* of one port; 0 if there is no ceiling */
} fc_framing_spec;

fc_status fc_framing_check(const fc_framing_spec *framing, fc_error *error);

/* Packets that a message takes: at least one. */
double fc_framing_packets(const fc_framing_spec *framing, double message_bytes);

/* Bytes of the port's data rate that a message takes. */
double fc_framing_wire_bytes(const fc_framing_spec *framing, double message_bytes);

/* How long a message occupies a port: its bytes or its packets, whichever take longer. */
double fc_framing_busy_s(const fc_framing_spec *framing, double port_bytes_per_s,
                         double message_bytes);

#endif
