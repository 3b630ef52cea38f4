#include "calibration/check/runs.h"

#include "core/text.h"

enum { GIBIBYTE = 1 << 30, LARGEST_GIBIBYTES = 8, BUFFERS = 4 /* nccl-tests holds three */ };

static const struct {
    fc_op op;
    const char *program;
    const char *on_nodes, *on_domains;
    const char *tests;
} roles[FC_RUN_ROLES] = {
    [FC_ON_EACH_DOMAIN] = {FC_OP_ALLREDUCE, "all_reduce_perf", "on each node",
                           "on each scale-up domain", "the scale-up fabric"},
    [FC_ON_EACH_PAIR] = {FC_OP_ALLGATHER, "all_gather_perf", "on pairs of nodes",
                         "on pairs of scale-up domains", "each NIC, its PCIe path and its cable"},
    [FC_REDUCE_ON_ALL] = {FC_OP_ALLREDUCE, "all_reduce_perf", "on all nodes", "on all nodes",
                          "all links together, and their latency"},
    [FC_EXCHANGE_ON_ALL] = {FC_OP_ALLTOALL, "alltoall_perf", "on all nodes", "on all nodes",
                            "the spine, and the paths between rails"},
};

fc_acceptance_run fc_acceptance_run_of(const fc_case *whole, fc_run_role role) {
    const fc_system *system = &whole->system;
    const fc_hardware_spec *hardware = &whole->scenario.hardware;
    const int64_t all = whole->allocation.gpus;
    const int64_t domain = fc_min_count(system->scale_up_domain, all);
    const int64_t gpus[FC_RUN_ROLES] = {[FC_ON_EACH_DOMAIN] = domain > 1 ? domain : 0,
                                        [FC_ON_EACH_PAIR] =
                                            all > domain ? fc_min_count(2 * domain, all) : 0,
                                        [FC_REDUCE_ON_ALL] = all > domain ? all : 0,
                                        [FC_EXCHANGE_ON_ALL] = all > 2 * domain ? all : 0};
    int gibibytes = LARGEST_GIBIBYTES;
    while (gibibytes > 1 && (double)gibibytes * GIBIBYTE * BUFFERS > hardware->gpu.memory_bytes) {
        gibibytes /= 2;
    }
    fc_acceptance_run run = {.op = roles[role].op,
                             .gpus = gpus[role],
                             .largest_bytes = (double)gibibytes * GIBIBYTE,
                             .where = domain > system->gpus_per_node ? roles[role].on_domains
                                                                     : roles[role].on_nodes,
                             .tests = roles[role].tests};
    const bool wants_sharp =
        role == FC_REDUCE_ON_ALL && fc_reduction_is_enabled(&hardware->network.reduction);
    fc_text_append(run.command, sizeof run.command, "mpirun -np %lld -N %lld %s%s -b 8 -e %dG -f 2",
                   (long long)run.gpus, (long long)fc_min_count(system->gpus_per_node, run.gpus),
                   wants_sharp ? "-x NCCL_COLLNET_ENABLE=1 " : "", roles[role].program, gibibytes);
    return run;
}
