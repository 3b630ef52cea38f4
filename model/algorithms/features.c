#include "model/algorithms/features.h"

static const struct {
    fc_feature feature;
    const char *lack;
} lacks[] = {
    {FC_HAS_DOMAINS, "it joins scale-up domains and these GPUs are all in one; raise cluster.gpus"},
    {FC_HAS_ONE_DOMAIN, "it works inside one scale-up domain and these GPUs span several"},
    {FC_HAS_NEIGHBOURS, "it needs more than one rank in each scale-up domain"},
    {FC_HAS_ROUTES, "the rails of this network.topology do not meet, so it needs PXN: set "
                    "collective.pxn=on and collective.algorithm=auto"},
    {FC_HAS_PXN, "collective.pxn is off"},
    {FC_HAS_MULTICAST,
     "no switch on the way copies packets; see scale_up.multicast and network.multicast"},
    {FC_HAS_NVLS, "scale_up.nvls is off or the scale-up fabric has no switches that reduce"},
    {FC_HAS_SHARP,
     "network.sharp is off or the network has no switches that reduce; set network.sharp=on"},
    {FC_HAS_SHARP_OP,
     "this network.switch_reduction lacks the operation, which came with sharp-v3"},
    {FC_HAS_STREAMING,
     "this network.switch_reduction has no streaming trees, which came with sharp-v2"},
    {FC_HAS_SIMPLE, "it needs collective.protocol=simple or auto"},
    {FC_HAS_SYMMETRIC, "it needs collective.buffers=symmetric, and peer_to_peer on each fabric"},
    {FC_HAS_PIPELINE, "it needs both fabrics at once and optical-alternating gives one at a time"},
};

static unsigned feature_if(bool condition, fc_feature feature) {
    return condition ? (unsigned)feature : 0;
}

static bool reduces(const fc_fabric_path *fabric) {
    return fabric->switch_levels > 0 && fc_reduction_is_enabled(fabric->reduction);
}

static bool has_own_library(const fc_fabric_path *fabric) {
    return fabric->members > 1 && fabric->transport->has_own_library;
}

static bool is_symmetric(const fc_group_path *path) {
    return path->library->buffers == FC_BUFFERS_SYMMETRIC &&
           (path->scale_up.members == 1 || path->scale_up.transport->is_peer_to_peer) &&
           (path->network.members == 1 || path->network.transport->is_peer_to_peer);
}

static unsigned switch_features(const fc_group_path *path, fc_op op) {
    unsigned features = 0;
    if (reduces(&path->scale_up)) {
        features |=
            FC_HAS_NVLS |
            feature_if(fc_reduction_has_free_tree(path->scale_up.reduction, 0), FC_HAS_NVLS_TREE);
    }
    if (reduces(&path->network)) {
        const fc_reduction_spec *engine = path->network.reduction;
        features |=
            FC_HAS_SHARP |
            feature_if(!fc_op_gathers(op) || fc_reduction_gathers(engine), FC_HAS_SHARP_OP) |
            feature_if(fc_reduction_limits_of(engine).streaming_trees > 0, FC_HAS_STREAMING) |
            feature_if(fc_reduction_has_free_tree(engine, path->network.neighbour_jobs),
                       FC_HAS_SHARP_TREE);
    }
    return features |
           feature_if(fc_fabric_multicasts(&path->scale_up) || fc_fabric_multicasts(&path->network),
                      FC_HAS_MULTICAST);
}

/* NCCL's limits (2.30, src/enqueue.cc, src/include/device.h and src/graph/tuning.cc) count a whole
 * NVLink domain as local, and CollNetDirect wants NVSwitch: a switch that keeps LL128's stores
 * whole. A library of a fabric's own is taken to have none of them. */
static unsigned library_features(const fc_group_path *path) {
    enum { COLLNET_RANKS = 8, NVLS_GATHER_RANKS = 32 };
    const fc_fabric_path *domain = &path->scale_up;
    const bool is_mesh = path->network.members == 1 && domain->is_full_mesh;
    if (has_own_library(domain) || has_own_library(&path->network)) {
        return FC_HAS_OWN_LIBRARY | FC_HAS_COLLNET_RANKS | FC_HAS_GATHER_RANKS | FC_HAS_OWN_NICS |
               FC_HAS_SWITCHED_DOMAIN | feature_if(is_mesh, FC_HAS_ALL_PAIRS);
    }
    const double nics = path->nics_per_gpu * (double)path->gpus_per_node;
    return feature_if(domain->members <= COLLNET_RANKS, FC_HAS_COLLNET_RANKS) |
           feature_if(domain->members <= NVLS_GATHER_RANKS, FC_HAS_GATHER_RANKS) |
           feature_if(nics >= (double)path->ranks_per_node, FC_HAS_OWN_NICS) |
           feature_if(domain->members == 1 ||
                          (domain->switch_levels > 0 && domain->transport->has_ll128),
                      FC_HAS_SWITCHED_DOMAIN) |
           feature_if(is_mesh && (domain->transport->has_all_pairs || path->alternates),
                      FC_HAS_ALL_PAIRS);
}

unsigned fc_features_of(const fc_group_path *path, fc_op op) {
    const fc_protocol protocol = path->library->protocol;
    const bool one_domain = path->network.members == 1;
    return (one_domain ? FC_HAS_ONE_DOMAIN : FC_HAS_DOMAINS) |
           (path->scale_up.members > 1 ? FC_HAS_NEIGHBOURS : FC_HAS_LONE_RANKS) |
           feature_if(op == FC_OP_SENDRECV || fc_path_joins_all(path), FC_HAS_ROUTES) |
           (fc_path_takes_turns(path) ? FC_HAS_TURNS : FC_HAS_PIPELINE) |
           feature_if(path->library->pxn, FC_HAS_PXN) |
           feature_if(protocol == FC_PROTOCOL_AUTO || protocol == FC_PROTOCOL_SIMPLE,
                      FC_HAS_SIMPLE) |
           feature_if(is_symmetric(path), FC_HAS_SYMMETRIC) | library_features(path) |
           (fc_op_is_exchange(op) ? 0 : switch_features(path, op));
}

const char *fc_features_lack(unsigned missing, size_t *rank) {
    *rank = 0;
    while (*rank + 1 < FC_COUNT_OF(lacks) && (missing & lacks[*rank].feature) == 0) {
        ++*rank;
    }
    return lacks[*rank].lack;
}
