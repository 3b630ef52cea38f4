/* The network's cables, port by port. */
#ifndef FC_STUDIES_TOPOLOGY_CABLING_H
#define FC_STUDIES_TOPOLOGY_CABLING_H

#include "analysis/case.h"
#include "core/buffer.h"
#include "topologies/files/listing.h"

/* Fills a listing that has only its arena set with the wiring of one site of a design. */
fc_status fc_design_wire(const fc_system *system, fc_listing *listing, fc_error *error);

/* Appends a cabling sheet that network.file reads: of the design, or of the case's own file. */
fc_status fc_cabling_write(const fc_case *input, bool decimal_comma, fc_buffer *out,
                           fc_error *error);

#endif
