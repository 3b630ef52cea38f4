#include "model/algorithms/choice.h"

#include <math.h>
#include <stdio.h>

#include "model/algorithms/algorithm.h"
#include "model/algorithms/sms.h"

/* The algorithms that do each operation, in lists that end in NULL. */
static const fc_algorithm_descriptor *const allreduces[] = {&fc_ring_algorithm,
                                                            &fc_tree_algorithm,
                                                            &fc_halving_doubling_algorithm,
                                                            &fc_hierarchical_algorithm,
                                                            &fc_direct_algorithm,
                                                            &fc_nvls_algorithm,
                                                            &fc_nvls_tree_algorithm,
                                                            &fc_sharp_llt_algorithm,
                                                            &fc_sharp_sat_algorithm,
                                                            &fc_nvls_sharp_algorithm,
                                                            &fc_one_shot_algorithm,
                                                            &fc_two_shot_algorithm,
                                                            NULL};
static const fc_algorithm_descriptor *const gathers[] = {&fc_ring_algorithm,
                                                         &fc_halving_doubling_algorithm,
                                                         &fc_hierarchical_algorithm,
                                                         &fc_direct_algorithm,
                                                         &fc_nvls_algorithm,
                                                         &fc_sharp_sat_algorithm,
                                                         &fc_nvls_sharp_algorithm,
                                                         &fc_symmetric_gather_algorithm,
                                                         NULL};
static const fc_algorithm_descriptor *const all_to_alls[] = {&fc_pairwise_algorithm,
                                                             &fc_pxn_algorithm, NULL};
static const fc_algorithm_descriptor *const broadcasts[] = {&fc_ring_algorithm,
                                                            &fc_tree_algorithm,
                                                            &fc_multicast_algorithm,
                                                            &fc_nvls_algorithm,
                                                            &fc_sharp_llt_algorithm,
                                                            &fc_sharp_sat_algorithm,
                                                            NULL};
static const fc_algorithm_descriptor *const reduces[] = {
    &fc_ring_algorithm,      &fc_tree_algorithm,      &fc_nvls_algorithm,
    &fc_sharp_llt_algorithm, &fc_sharp_sat_algorithm, NULL};
static const fc_algorithm_descriptor *const barriers[] = {
    &fc_ring_algorithm,      &fc_tree_algorithm,     &fc_halving_doubling_algorithm,
    &fc_direct_algorithm,    &fc_nvls_algorithm,     &fc_nvls_tree_algorithm,
    &fc_sharp_llt_algorithm, &fc_one_shot_algorithm, NULL};
static const fc_algorithm_descriptor *const sends[] = {&fc_pairwise_algorithm, NULL};
static const fc_algorithm_descriptor *const none[] = {NULL};

static const fc_algorithm_descriptor *const *const lists[FC_OPS] = {
    [FC_OP_ALLREDUCE] = allreduces, [FC_OP_ALLGATHER] = gathers,    [FC_OP_REDUCESCATTER] = gathers,
    [FC_OP_ALLTOALL] = all_to_alls, [FC_OP_BROADCAST] = broadcasts, [FC_OP_REDUCE] = reduces,
    [FC_OP_BARRIER] = barriers,     [FC_OP_SENDRECV] = sends,       [FC_OP_DISPATCH] = none,
    [FC_OP_COMBINE] = none};

/* Names that stand for the fastest of several algorithms. */
static const unsigned also_meant[FC_ALGORITHMS] = {
    [FC_ALGORITHM_NVLS] = 1U << FC_ALGORITHM_NVLS_TREE | 1U << FC_ALGORITHM_NVLS_SHARP,
    [FC_ALGORITHM_SHARP] = 1U << FC_ALGORITHM_SHARP_LLT | 1U << FC_ALGORITHM_SHARP_SAT |
                           1U << FC_ALGORITHM_NVLS_SHARP};

static const unsigned free_trees = FC_HAS_NVLS_TREE | FC_HAS_SHARP_TREE;

static bool answers_to(const fc_algorithm_descriptor *descriptor, fc_algorithm name) {
    return name == descriptor->algorithm || (also_meant[name] >> descriptor->algorithm & 1);
}

/* Whether the name `asked` covers this descriptor for the operation. No stock library drives
 * alternating fabrics, so there `auto` may take anything. */
static inline bool is_meant(const fc_algorithm_descriptor *descriptor, const fc_group_path *path,
                            fc_op op, fc_algorithm asked, unsigned features) {
    if (asked != FC_ALGORITHM_AUTO) {
        return answers_to(descriptor, asked);
    }
    if (path->library->offer == FC_OFFER_ALL ||
        (features & (FC_HAS_TURNS | descriptor->always_if))) {
        return true;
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
    for (const fc_algorithm_descriptor *const *each = lists[call->op]; *each != NULL; each++) {
        const fc_algorithm_descriptor *descriptor = *each;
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
    for (const fc_algorithm_descriptor *const *each = lists[op]; *each != NULL; each++) {
        if (!is_meant(*each, path, op, asked, features)) {
            continue;
        }
        size_t rank = 0;
        const char *lack = fc_features_lack((*each)->needs & ~features, &rank);
        if (reason == NULL || (asked != FC_ALGORITHM_AUTO && rank > nearest)) {
            reason = lack;
            nearest = rank;
        }
    }
    return reason == NULL ? refuse_op(op, asked, error)
                          : FC_REFUSE(error, "collective.algorithm: %s cannot run this %s: %s",
                                      fc_algorithm_names[asked], fc_op_names[op], reason);
}

/* Copy engines can only write a part to a peer (NCCL 2.30, docs/userguide, "Zero-CTA"). */
static fc_status choose_for_copy_engines(unsigned features, fc_op op, fc_algorithm *algorithm,
                                         fc_error *error) {
    const fc_algorithm theirs =
        op == FC_OP_ALLGATHER ? FC_ALGORITHM_SYMMETRIC : FC_ALGORITHM_DIRECT;
    if (!(features & FC_HAS_SYMMETRIC)) {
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

fc_status fc_choose(const fc_group_path *path, fc_op op, fc_algorithm algorithm, double size_bytes,
                    fc_collective_time *time, fc_terms *terms, fc_error *error) {
    if (path->ranks <= 1) {
        *time = (fc_collective_time){.algorithm = algorithm};
        return FC_OK;
    }
    if (path->library->protocol == FC_PROTOCOL_LL128 && !fc_path_has_ll128(path)) {
        return FC_REFUSE(error, "collective.protocol: ll128 needs scale_up.ll128 and network.ll128 "
                                "on; allowed: auto, ll, simple");
    }
    const unsigned features = fc_features_of(path, op);
    if (fc_runs_on_copy_engines(path->library, op)) {
        FC_TRY(choose_for_copy_engines(features, op, &algorithm, error));
    }
    fc_call call;
    fc_call_prepare(path, op, size_bytes, &call);
    call.terms = terms;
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

bool fc_choice_includes(const fc_group_path *path, fc_op op, fc_algorithm algorithm) {
    const unsigned features = fc_features_of(path, op);
    for (const fc_algorithm_descriptor *const *each = lists[op]; *each != NULL; each++) {
        if ((*each)->algorithm == algorithm &&
            is_meant(*each, path, op, FC_ALGORITHM_AUTO, features)) {
            return true;
        }
    }
    return false;
}

const char *fc_algorithm_formula(fc_op op, fc_algorithm algorithm) {
    for (const fc_algorithm_descriptor *const *each = lists[op]; *each != NULL; each++) {
        if (answers_to(*each, algorithm)) {
            return (*each)->formula;
        }
    }
    return NULL;
}
