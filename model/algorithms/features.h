/* What a group's hardware and library give an algorithm to work with. */
#ifndef FC_MODEL_ALGORITHMS_FEATURES_H
#define FC_MODEL_ALGORITHMS_FEATURES_H

#include "model/algorithms/call.h"

/* What may be true of a call. A refusal names the lowest one that is missing. */
typedef enum {
    FC_HAS_DOMAINS = 1 << 0, /* more than one */
    FC_HAS_ONE_DOMAIN = 1 << 1,
    FC_HAS_NEIGHBOURS = 1 << 2, /* more than one rank in a domain */
    FC_HAS_ROUTES = 1 << 3,     /* from each rank straight to each other */
    FC_HAS_PXN = 1 << 4,
    FC_HAS_MULTICAST = 1 << 5,
    FC_HAS_NVLS = 1 << 6,
    FC_HAS_SHARP = 1 << 7,
    FC_HAS_SHARP_OP = 1 << 8,
    FC_HAS_STREAMING = 1 << 9,
    FC_HAS_SIMPLE = 1 << 10,
    FC_HAS_PIPELINE = 1 << 11,  /* through all the fabrics that it crosses, at once */
    FC_HAS_NVLS_TREE = 1 << 12, /* a free one, as is the next */
    FC_HAS_SHARP_TREE = 1 << 13,
    FC_HAS_ALL_PAIRS = 1 << 14,     /* one full mesh, whose library has kernels for it */
    FC_HAS_LONE_RANKS = 1 << 15,    /* one rank in each domain */
    FC_HAS_TURNS = 1 << 16,         /* its two fabrics alternate */
    FC_HAS_SYMMETRIC = 1 << 17,     /* buffers, which every peer can reach */
    FC_HAS_OWN_LIBRARY = 1 << 18,   /* on a fabric that it crosses */
    FC_HAS_COLLNET_RANKS = 1 << 19, /* no more in a domain than NCCL's CollNet takes */
    FC_HAS_GATHER_RANKS = 1 << 20,  /* likewise for its NVLS gathers */
    FC_HAS_OWN_NICS = 1 << 21,      /* one for each rank of a node */
    FC_HAS_SWITCHED_DOMAIN = 1 << 22
} fc_feature;

enum {
    FC_NEEDS_NVLS = FC_HAS_NEIGHBOURS | FC_HAS_NVLS | FC_HAS_SIMPLE | FC_HAS_NVLS_TREE,
    FC_NEEDS_STREAM = FC_HAS_DOMAINS | FC_HAS_SHARP | FC_HAS_SHARP_OP | FC_HAS_STREAMING |
                      FC_HAS_SIMPLE | FC_HAS_SHARP_TREE
};

unsigned fc_features_of(const fc_group_path *path, fc_op op);

/* Why an algorithm that lacks these features cannot run. The higher `rank`, the nearer it came. */
const char *fc_features_lack(unsigned missing, size_t *rank);

#endif
