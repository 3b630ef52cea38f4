/* Software terms of the collective library, kept apart from the physics. */
#ifndef FC_MODEL_LIBRARY_H
#define FC_MODEL_LIBRARY_H

#include "core/field.h"

typedef enum {
    FC_PROTOCOL_AUTO,
    FC_PROTOCOL_LL,
    FC_PROTOCOL_LL128,
    FC_PROTOCOL_SIMPLE
} fc_protocol;

typedef enum {
    FC_BUFFERS_GPU,
    FC_BUFFERS_REGISTERED,
    FC_BUFFERS_HOST,
    FC_BUFFERS_SYMMETRIC /* registered at one address on every rank */
} fc_buffers;

/* The algorithms that `auto` may choose. */
typedef enum { FC_OFFER_NCCL, FC_OFFER_ALL } fc_offer;

/* What a protocol pays beyond the flag-in-data protocol LL. */
typedef struct {
    double start_s;
    double hop_factor;
} fc_protocol_cost;

/* Of the kernels that exchange tokens between experts. */
typedef struct {
    double start_s;
    double layout_s;
    double routing_scatter;
    double network_hops;
    double network_efficiency;
    double direct_efficiency;
    double per_rank_efficiency;
    double fan_out_efficiency;
    double combine_efficiency;
    double token_overhead_bytes;
    double stage_interference, forward_bytes_per_s;
    double sms;
} fc_moe_kernels;

/* Of the library on one GPU generation. */
typedef struct {
    fc_offer offer;
    fc_protocol protocol;
    fc_buffers buffers;
    bool pxn;
    bool copy_engines;
    bool orders_writes;
    double launch_s;
    fc_protocol_cost ll128, simple;
    double sms, offload_sms;
    double copy_engine_start_s;
    double buffer_bytes;
    double host_bytes_per_s, host_copy_s;

    double ring_overlap, ring_pace, ring_pace_bytes;
    double ring_bytes_per_s;
    double max_rails, least_rail_bytes;
    double gather_copy, reduce_copy;
    double tree_chain_efficiency, tree_network_efficiency, tree_fill_slices;
    double tree_relay_s;
    double tree_rail_bytes_per_s; /* 0 if unlimited */
    double doubling_efficiency;

    double channels, channel_bytes, channel_bytes_per_s;
    double peer_bytes_per_s, peer_nic_bits_per_s;
    int64_t peer_rate_domains;
    double rendezvous_s, rendezvous_bytes;

    double nvls_start_s, nvls_efficiency, nvls_tree_efficiency, nvls_fill_share;
    double nvls_tree_bytes_per_s, nvls_rail_s;
    double sharp_efficiency, sharp_gather_efficiency;

    fc_moe_kernels moe;
} fc_library_spec;

/* Of the library's transport over one fabric. */
typedef struct {
    double efficiency;
    double exchange_efficiency;
    double ll_efficiency, ll128_efficiency;
    double ll_bytes_per_s; /* of one domain; 0 if unlimited */
    bool has_ll, has_ll128;
    bool reorders;
    bool has_own_library;
    bool has_all_pairs;       /* kernels that use every link of a full mesh in one hop */
    bool is_peer_to_peer;     /* data goes from GPU to GPU without a stop in host memory */
    double stack_bits_per_s;  /* of the software behind one NIC; 0 if the NIC does the work */
    double to_nic_efficiency; /* 0 unless the GPU reaches its NIC through this fabric */
    double between_sockets_efficiency;
    double staging_efficiency;
    int64_t socket_gpus; /* 0 if this fabric does not pass through the CPUs */
    double hop_overhead_s;
    double proxy_s; /* 0 if the protocols repeat the whole hop */
    double peer_overhead_s;
    double slice_s, slice_bytes;
    double fill_s;
} fc_transport_spec;

/* The library reads and writes the caller's own memory, and needs no copy. */
static inline bool fc_library_is_registered(const fc_library_spec *library) {
    return library->buffers == FC_BUFFERS_REGISTERED || library->buffers == FC_BUFFERS_SYMMETRIC;
}

#endif
