/* The terms behind a collective's time, for those who want to check it.
 * model/algorithms/schedule.h has the formula. */
#ifndef FC_MODEL_TERMS_H
#define FC_MODEL_TERMS_H

#include "model/moe.h"

/* Of one fabric; one that the group does not cross has at most the time of the copy channels. */
/* The part of a ring's hop time that hides behind its transfer. A ring that crosses the network
 * moves in step with its NICs, and gains only while its scale-up links wait for them: `busy_s` is
 * then those links' own transfer, and otherwise 0. */
static inline double fc_hidden_s(double overlap, double hops_s, double transfer_s, double busy_s) {
    return fc_min(overlap * fc_min(hops_s, transfer_s), transfer_s - busy_s);
}

typedef struct {
    double hops;
    double hop_s;       /* under LL */
    double handshake_s; /* the part of it that a protocol repeats */
    double slice_s;     /* that each hop adds */
    double peers;
    double bytes;
    double bytes_per_s;      /* of the library's transport to a neighbour */
    double most_bytes_per_s; /* what hosts and long links allow it; 0 if they are not on the way */
    double simple_s;         /* the algorithm's transfer under Simple */
    double protocol_s;       /* and under the protocol that runs */
    double fill_s;           /* F */
    fc_limit limit;          /* of simple_s */
} fc_fabric_terms;

/* Of a reduction or gather across sites, whose other terms are those of the stage inside one. */
typedef struct {
    fc_collective_time inside;
    double hops, hop_s;
    double bytes_per_s; /* of the transport, out of one site */
    double nic_s;       /* that each GPU's share of those bytes takes on its NIC */
    double inside_s;    /* the stage inside, with that time if it needs the NICs too */
    double between_s;
    double restart_s; /* of the stage inside, for each chunk */
    double exposed_s; /* of the shorter stage */
} fc_site_terms;

typedef struct {
    fc_site_terms sites; /* all zero if there is no such stage */
    fc_fabric_terms scale_up, network;
    double start_s; /* the algorithm's own */
    fc_protocol_cost protocol;
    double step_bytes;
    double overlap;
    double paced_hops;
    bool is_in_turn;
} fc_terms;

/* As fc_collective_evaluate and fc_moe_evaluate. `terms` may be NULL, and one rank leaves it alone.
 */
fc_status fc_collective_work_out(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_terms *terms,
                                 fc_error *error);
fc_status fc_moe_work_out(const fc_group_path *path, const fc_moe_exchange *exchange,
                          fc_collective_time *time, fc_terms *terms, fc_error *error);

#endif
