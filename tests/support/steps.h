/* Training steps for tests that compare them with figures worked out by hand. */
#ifndef FC_TESTS_SUPPORT_STEPS_H
#define FC_TESTS_SUPPORT_STEPS_H

#include "studies/train/study.h"
#include "tests/support/cases.h"

/* A GPU of 100 TFLOP/s whose memory, kernels and host cost next to nothing. */
#define IDEAL                                                                                   \
    "cluster.bf16_flops=100TFLOP/s cluster.matmul_ceiling=1 cluster.memory_bandwidth=1000TB/s " \
    "training.matmul_efficiency=1 training.attention_efficiency=1 training.softmax_flops=0 "    \
    "training.attention_startup_keys=0 training.kernel_time=0s training.layer_launch_time=0s "  \
    "training.routing_launch_time=0s training.expert_launch_time=0s "                           \
    "training.step_overhead=0s training.straggler_spread=0 training.recompute_share=1 "         \
    "training.scale_up_slowdown=1 training.streaming_efficiency=1 training.matmul_ageing=0 "

/* Of two lists of assignments, whether or not the layout fits in memory. */
fc_train_result forecast(const char *job, const char *more);

/* What the collective study says. */
double collective_s(const char *hardware, const char *op, double bytes);

static inline double state_bytes(const fc_memory *memory) {
    return memory->weights_bytes + memory->gradients_bytes + memory->optimizer_bytes;
}

#endif
