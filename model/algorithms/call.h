/* One call of a collective, reduced to the numbers that every algorithm needs.
 * Symbols in the formulas: S bytes, n ranks, m of them in each of N scale-up domains. */
#ifndef FC_MODEL_ALGORITHMS_CALL_H
#define FC_MODEL_ALGORITHMS_CALL_H

#include "model/terms.h"

/* A fabric as the library sees it.  */
typedef struct {
    const fc_fabric_path *path;
    double members;
    double others;           /* (members - 1) / members */
    double hop_s;            /* to a neighbour, software included */
    double far_hop_s;        /* to the farthest member */
    double s_per_byte;       /* that one GPU sends to a neighbour; 0 if it is not crossed */
    double least_s_per_byte; /* the least that the host allows; 0 if the data passes it by */
    fc_limit limit;          /* what sets s_per_byte */
} fc_leg;

typedef struct {
    const fc_group_path *path;
    const fc_library_spec *library;
    fc_op op;
    double size_bytes;
    double part_bytes; /* S / n */
    double even_bytes; /* S shared over the ranks of the emptiest domain */
    double rail_bytes; /* S shared over the NICs that the library drives in one domain */
    double passes;     /* 2 if the result also returns to every rank, as in AllReduce; else 1 */
    double rail_count; /* those NICs, or rather their GPUs */
    double site_share; /* what the group sends out of a site, over one GPU's network bytes */
    bool has_ll, has_ll128; /* for `auto` to choose */
    bool on_copy_engines;
    bool takes_turns;
    double start_s; /* of every algorithm, beyond the launch: optical switchings, copy engines, the
                       way to another site */
    fc_leg scale_up, network;
    fc_leg few_rails;    /* filled only if `rails` points here */
    const fc_leg *rails; /* the network, for traffic of rail_bytes */
    fc_terms *terms;     /* gets those of the winner; may be NULL */
} fc_call;

/* What an algorithm asks of one fabric. */
typedef struct {
    double hops;       /* one after another */
    double hop_s;      /* each, under the LL protocol */
    double peers;      /* whose messages it posts, one after another */
    double bytes;      /* sent by the busiest GPU */
    double transfer_s; /* for those bytes, under the Simple protocol */
    double fill_s;     /* F in the pipeline term, sqrt(F x transfer) */
    fc_limit limit;
} fc_load;

/* Everything here is filled in place: copying a struct that was just written stalls the processor.
 */
void fc_call_prepare(const fc_group_path *path, fc_op op, double size_bytes, fc_call *call);

/* The library's rate to all its peers on `leg`, as a share of its rate in a ring. */
double fc_exchange_efficiency(const fc_call *call, const fc_leg *leg);

/* The pace of one GPU's traffic over `leg` at `bytes_per_s` of goodput and such a share. */
double fc_exchange_s_per_byte(const fc_leg *leg, double bytes_per_s, double efficiency);

/* The same for an all-to-all over the network that changes rail wherever it has to. */
double fc_cross_rail_s_per_byte(const fc_call *call, double efficiency);

/* The same for the library's all-to-all inside a domain, or along a rail. */
static inline double fc_all_to_all_s_per_byte(const fc_call *call, const fc_leg *leg) {
    return fc_exchange_s_per_byte(leg, leg->path->exchange_bytes_per_s,
                                  fc_exchange_efficiency(call, leg));
}

static inline bool fc_op_gathers(fc_op op) {
    return op == FC_OP_ALLGATHER || op == FC_OP_REDUCESCATTER;
}

static inline bool fc_op_has_root(fc_op op) {
    return op == FC_OP_BROADCAST || op == FC_OP_REDUCE;
}

static inline bool fc_runs_on_copy_engines(const fc_library_spec *library, fc_op op) {
    return library->copy_engines && (op == FC_OP_ALLGATHER || op == FC_OP_ALLTOALL);
}

/* Whether every byte has one sender and one receiver, so that nothing can be merged on the way. */
static inline bool fc_op_is_exchange(fc_op op) {
    return op == FC_OP_ALLTOALL || op == FC_OP_SENDRECV || fc_op_is_moe(op);
}

/* Ranks outside the emptiest domain, whose own ranks have most to send across the network. */
static inline double fc_far_peers(const fc_group_path *path) {
    return path->network.members > 1 ? (double)(path->ranks - path->fewest_ranks) : 0;
}

/* The hops of one pass round a fabric's members. A library made for a torus goes along one axis
 * after another (Kumar and Jouppi, arXiv:2011.03605), where NCCL lays one ring through all. */
static inline double fc_ring_hops(const fc_leg *leg) {
    const fc_fabric_path *fabric = leg->path;
    return fabric->axis_hops > 0 && fabric->transport->has_own_library
               ? fc_min(fabric->axis_hops, leg->members - 1)
               : leg->members - 1;
}

/* The busiest rail's share of S in a ring or tree. The library gives a small message fewer
 * channels, and so fewer rails. */
static inline double fc_busiest_rail_bytes(const fc_call *call) {
    return fc_max(call->rail_bytes, fc_min(call->size_bytes, call->library->least_rail_bytes));
}

/* `bytes` sent to neighbours, over `hops` hops; nothing if the group does not cross the fabric. */
static inline void fc_load_near(fc_load *load, const fc_leg *leg, double hops, double bytes) {
    const bool is_crossed = leg->path->members > 1;
    load->hops = is_crossed ? hops : 0;
    load->hop_s = leg->hop_s;
    load->peers = 0;
    load->bytes = is_crossed ? bytes : 0;
    load->transfer_s = bytes * leg->s_per_byte;
    load->fill_s = leg->path->transport->fill_s;
    load->limit = leg->limit;
}

/* As fc_load_near, where the peers may be anywhere in the group. */
static inline void fc_load_far(fc_load *load, const fc_leg *leg, double hops, double bytes) {
    fc_load_near(load, leg, hops, bytes);
    load->hop_s = leg->far_hop_s;
}

/* Something other than the wire needs `transfer_s`. */
static inline void fc_load_hold(fc_load *load, double transfer_s, fc_limit limit) {
    if (transfer_s > load->transfer_s) {
        load->transfer_s = transfer_s;
        load->limit = limit;
    }
}

/* The last step of a gather or reduction copies a part out of the library's buffers. */
static inline double fc_local_copy_s(const fc_call *call) {
    const fc_library_spec *library = call->library;
    const double share = fc_op_gathers(call->op) ? library->gather_copy : library->reduce_copy;
    return fc_library_is_registered(library) ? 0
                                             : share * call->part_bytes * call->scale_up.s_per_byte;
}

#endif
