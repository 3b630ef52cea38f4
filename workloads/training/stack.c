/* Megatron sends m micro-batches in groups of n, by default p, and stops unless m mod n is 0 or at
 * least p (core/pipeline_parallel/schedules.py). PyTorch makes r = floor(m / p) groups, and stops
 * unless r divides m (torch/distributed/pipelining/schedules.py). */
#include "workloads/training/stack.h"

#include "core/counts.h"

bool fc_interleaves(fc_interleaving rule, int64_t stages, int64_t micro_batches) {
    if (micro_batches < stages || rule == FC_INTERLEAVING_NONE) {
        return false;
    }
    return rule == FC_INTERLEAVING_ANY ||
           fc_divides(rule == FC_INTERLEAVING_GROUPS ? stages : fc_quotient(micro_batches, stages),
                      micro_batches);
}

int64_t fc_interleaved_group(fc_interleaving rule, int64_t stages, int64_t micro_batches) {
    int64_t group = stages;
    if (rule == FC_INTERLEAVING_ROUNDS && micro_batches >= stages) {
        return fc_quotient(micro_batches, fc_quotient(micro_batches, stages));
    }
    while (rule == FC_INTERLEAVING_GROUPS && group < micro_batches &&
           !fc_divides(group, micro_batches) && micro_batches % group < stages) {
        group++;
    }
    return group;
}

int64_t fc_interleaved_at_most(fc_interleaving rule, int64_t stages, int64_t most) {
    if (most < stages || rule == FC_INTERLEAVING_NONE) {
        return 0;
    }
    if (rule == FC_INTERLEAVING_ANY) {
        return most;
    }
    const int64_t unit = rule == FC_INTERLEAVING_GROUPS ? stages : fc_quotient(most, stages);
    return fc_quotient(most, unit) * unit;
}

int64_t fc_interleaved_at_least(fc_interleaving rule, int64_t stages, int64_t least) {
    const int64_t count = fc_max_count(least, stages);
    const int64_t whole_groups = fc_quotient(count + stages - 1, stages) * stages;
    if (rule != FC_INTERLEAVING_ROUNDS) {
        return rule == FC_INTERLEAVING_ANY ? count : whole_groups;
    }
    const int64_t rounds = fc_quotient(count, stages);
    return fc_min_count(fc_quotient(count + rounds - 1, rounds) * rounds, whole_groups);
}
