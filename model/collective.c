/* Chooses among the algorithms of model/algorithms/. */
#include "model/collective.h"

#include <math.h>
#include <stdio.h>

#include "model/algorithms/algorithm.h"
#include "model/algorithms/sms.h"

const char *const fc_op_names[] = {
    "allreduce", "allgather", "reducescatter", "alltoall", "broadcast", "reduce",
    "barrier",   "sendrecv",  "dispatch",      "combine",  NULL};
const char *const fc_algorithm_names[] = {
    "auto",         "ring",      "tree",      "halving-doubling",
    "hierarchical", "direct",    "multicast", "nvls",
    "nvls-tree",    "sharp-llt", "sharp-sat", "nvls-sharp",
    "sharp",        "per-rank",  "symmetric", NULL};
const char *const fc_dtype_names[] = {"auto", "fp4", "fp8", "bf16", "fp16", "fp32", NULL};
const char *const fc_protocol_names[] = {"auto", "ll", "ll128", "simple", NULL};
const char *const fc_limit_names[] = {"latency", "scale-up",    "network", "channels",
                                      "switch",  "host-memory", NULL};

static const fc_algorithm_descriptor *const descriptors[] = {&fc_ring_algorithm,
                                                             &fc_tree_algorithm,
                                                             &fc_halving_doubling_algorithm,
                                                             &fc_hierarchical_algorithm,
                                                             &fc_direct_algorithm,
                                                             &fc_pairwise_algorithm,
                                                             &fc_pxn_algorithm,
                                                             &fc_multicast_algorithm,
                                                             &fc_nvls_algorithm,
                                                             &fc_nvls_tree_algorithm,
                                                             &fc_sharp_llt_algorithm,
                                                             &fc_sharp_sat_algorithm,
                                                             &fc_nvls_sharp_algorithm,
                                                             &fc_one_shot_algorithm,
                                                             &fc_two_shot_algorithm,
                                                             &fc_symmetric_gather_algorithm};

/* Names that stand for the fastest of several algorithms. */
static const unsigned also_meant[FC_ALGORITHMS] = {
    [FC_ALGORITHM_NVLS] = 1U << FC_ALGORITHM_NVLS_TREE | 1U << FC_ALGORITHM_NVLS_SHARP,
    [FC_ALGORITHM_SHARP] = 1U << FC_ALGORITHM_SHARP_LLT | 1U << FC_ALGORITHM_SHARP_SAT |
                           1U << FC_ALGORITHM_NVLS_SHARP};

static const unsigned free_trees = FC_HAS_NVLS_TREE | FC_HAS_SHARP_TREE;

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

double fc_busbw_factor(fc_op op, int64_t ranks) {
    const double others = (double)(ranks - 1) / (double)ranks;
    if (op == FC_OP_ALLREDUCE) {
        return 2 * others;
    }
    return fc_op_gathers(op) || op == FC_OP_ALLTOALL ? others : 1;
}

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
        features |= FC_HAS_NVLS | feature_if(fc_reduction_has_free_tree(path->scale_up.reduction),
                                             FC_HAS_NVLS_TREE);
    }
    if (reduces(&path->network)) {
        const fc_reduction_spec *engine = path->network.reduction;
        features |=
            FC_HAS_SHARP |
            feature_if(!fc_op_gathers(op) || fc_reduction_gathers(engine), FC_HAS_SHARP_OP) |
            feature_if(fc_reduction_limits_of(engine).streaming_trees > 0, FC_HAS_STREAMING) |
            feature_if(fc_reduction_has_free_tree(engine), FC_HAS_SHARP_TREE);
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

static inline unsigned features_of(const fc_group_path *path, fc_op op) {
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
           switch_features(path, op);
}

static bool answers_to(const fc_algorithm_descriptor *descriptor, fc_op op, fc_algorithm name) {
    return (descriptor->ops >> op & 1) &&
           (name == descriptor->algorithm || (also_meant[name] >> descriptor->algorithm & 1));
}

/* Whether the name `asked` covers this descriptor for the operation. No stock library drives
 * alternating fabrics, so there `auto` may take anything. */
static inline bool is_meant(const fc_algorithm_descriptor *descriptor, const fc_group_path *path,
                            fc_op op, fc_algorithm asked, unsigned features) {
    if (asked != FC_ALGORITHM_AUTO) {
        return answers_to(descriptor, op, asked);
    }
    if (path->library->offer == FC_OFFER_ALL ||
        (features & (FC_HAS_TURNS | descriptor->always_if))) {
        return descriptor->ops >> op & 1;
    }
    const unsigned wanted =
        descriptor->offered_if | (fc_op_gathers(op) ? descriptor->gathers_if : 0);
    return (descriptor->offered_ops >> op & 1) && (wanted & ~features) == 0;
}

/* What became of the algorithms meant. */
typedef struct {
    bool trees_ran_out; /* one lacked nothing but a free tree */
    bool can_offload;   /* one streams through the switches of the outermost fabric */
} contest;

static contest compete(const fc_call *call, fc_algorithm asked, unsigned features,
                       fc_collective_time *best) {
    contest outcome = {false, false};
    for (size_t i = 0; i < FC_COUNT_OF(descriptors); i++) {
        const fc_algorithm_descriptor *descriptor = descriptors[i];
        if (!(descriptor->ops >> call->op & 1)) {
            continue;
        }
        const unsigned missing = descriptor->needs & ~features;
        if ((missing & ~free_trees) != 0 ||
            !is_meant(descriptor, call->path, call->op, asked, features)) {
            continue;
        }
        if (missing != 0) {
            outcome.trees_ran_out = true;
            continue;
        }
        outcome.can_offload |=
            (descriptor->style & FC_STYLE_OFFLOADED) && (descriptor->needs & free_trees);
        fc_schedule schedule;
        fc_schedule_begin(call, &schedule, descriptor->style);
        descriptor->plan(call, &schedule);
        fc_schedule_compete(call, &schedule, descriptor->algorithm, best);
    }
    return outcome;
}

static fc_status refuse_op(fc_op op, fc_algorithm asked, fc_error *error) {
    char allowed[FC_MESSAGE_BYTES / 4] = "auto";
    for (fc_algorithm algorithm = FC_ALGORITHM_RING; (int)algorithm < FC_ALGORITHMS; algorithm++) {
        if (fc_algorithm_formula(op, algorithm) != NULL) {
            const size_t used = strlen(allowed);
            (void)snprintf(allowed + used, sizeof allowed - used, ", %s",
                           fc_algorithm_names[algorithm]);
        }
    }
    return FC_REFUSE(error, "collective.algorithm: %s does not do %s; allowed: %s",
                     fc_algorithm_names[asked], fc_op_names[op], allowed);
}

/* Of the algorithms meant, the one that comes nearest to running gives the reason. */
static fc_status refuse(const fc_group_path *path, fc_op op, fc_algorithm asked, unsigned features,
                        fc_error *error) {
    const char *reason = NULL;
    size_t nearest = 0;
    for (size_t i = 0; i < FC_COUNT_OF(descriptors); i++) {
        if (!is_meant(descriptors[i], path, op, asked, features)) {
            continue;
        }
        size_t first = 0;
        while (first + 1 < FC_COUNT_OF(lacks) &&
               (descriptors[i]->needs & ~features & lacks[first].feature) == 0) {
            first++;
        }
        if (reason == NULL || (asked != FC_ALGORITHM_AUTO && first > nearest)) {
            reason = lacks[first].lack;
            nearest = first;
        }
    }
    return reason == NULL ? refuse_op(op, asked, error)
                          : FC_REFUSE(error, "collective.algorithm: %s cannot run this %s: %s",
                                      fc_algorithm_names[asked], fc_op_names[op], reason);
}

/* Copy engines can only write a part to a peer (NCCL 2.30, docs/userguide, "Zero-CTA"). */
static fc_status choose_for_copy_engines(const fc_group_path *path, fc_op op,
                                         fc_algorithm *algorithm, fc_error *error) {
    const fc_algorithm theirs =
        op == FC_OP_ALLGATHER ? FC_ALGORITHM_SYMMETRIC : FC_ALGORITHM_DIRECT;
    if (!is_symmetric(path)) {
        return FC_REFUSE(error, "collective.copy_engines: on needs collective.buffers=symmetric, "
                                "and peer_to_peer on each fabric");
    }
    if (*algorithm != FC_ALGORITHM_AUTO && *algorithm != theirs) {
        return FC_REFUSE(error,
                         "collective.algorithm: %s needs SMs, and collective.copy_engines is on; "
                         "allowed: auto, %s",
                         fc_algorithm_names[*algorithm], fc_algorithm_names[theirs]);
    }
    *algorithm = theirs;
    return FC_OK;
}

fc_status fc_collective_evaluate(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error) {
    if (path->ranks <= 1) {
        *time = (fc_collective_time){.algorithm = algorithm};
        return FC_OK;
    }
    if (path->library->protocol == FC_PROTOCOL_LL128 && !fc_path_has_ll128(path)) {
        return FC_REFUSE(error, "collective.protocol: ll128 needs scale_up.ll128 and network.ll128 "
                                "on; allowed: auto, ll, simple");
    }
    if (fc_runs_on_copy_engines(path->library, op)) {
        FC_TRY(choose_for_copy_engines(path, op, &algorithm, error));
    }
    fc_call call;
    fc_call_prepare(path, op, size_bytes, &call);
    const unsigned features = features_of(path, op);
    time->time_s = INFINITY;
    time->algorithm = algorithm;
    contest outcome = compete(&call, algorithm, features, time);
    if (outcome.trees_ran_out && algorithm != FC_ALGORITHM_AUTO) {
        outcome = compete(&call, FC_ALGORITHM_AUTO, features, time);
    }
    time->sms =
        fc_sms_held(path, op, outcome.can_offload || time->algorithm == FC_ALGORITHM_SHARP_LLT);
    return time->time_s < INFINITY ? FC_OK : refuse(path, op, algorithm, features, error);
}

static double wire_s(const fc_fabric_path *fabric, double bytes) {
    return fabric->members > 1 ? fabric->neighbour_latency_s + bytes / fabric->injection_bytes_per_s
                               : 0;
}

double fc_collective_floor_s(const fc_group_path *path, const fc_collective_time *time) {
    return fc_min(time->time_s, fc_max(wire_s(&path->scale_up, time->scale_up_bytes),
                                       wire_s(&path->network, time->network_bytes)));
}

bool fc_algorithm_is_offered(const fc_group_path *path, fc_op op, fc_algorithm algorithm) {
    const unsigned features = features_of(path, op);
    for (size_t i = 0; i < FC_COUNT_OF(descriptors); i++) {
        if (descriptors[i]->algorithm == algorithm &&
            is_meant(descriptors[i], path, op, FC_ALGORITHM_AUTO, features)) {
            return true;
        }
    }
    return false;
}

const char *fc_algorithm_formula(fc_op op, fc_algorithm algorithm) {
    for (size_t i = 0; i < FC_COUNT_OF(descriptors); i++) {
        if (answers_to(descriptors[i], op, algorithm)) {
            return descriptors[i]->formula;
        }
    }
    return NULL;
}
