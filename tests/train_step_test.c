/* The step's terms against figures worked out by hand or published. */
#include <stdio.h>

#include "tests/support/steps.h"
#include "workloads/training/link_sharing.h"

#define GPT3                                                                                   \
    "model.layers=96 model.hidden=12288 model.heads=96 model.vocab=51200 model.gated_mlp=off " \
    "training.seq_len=2048 training.micro_batch=1 "
#define LLAMA "model.preset=llama-3.1-70b training.micro_batch=1 training.recompute=full "
#define DEEPSEEK                                                                                \
    "model.preset=deepseek-v3 cluster.gpu=h800 cluster.gpus=2048 training.global_batch=15360 "  \
    "training.tp=1 training.pp=16 training.ep=64 training.precision=fp8 training.stack=custom " \
    "training.stack_year=2024 training.schedule=dualpipe training.micro_batch=1 "               \
    "training.recompute=selective "

TEST(the_roofline_is_bound_by_the_slower_resource) {
    const fc_roofline sharp = {.s_per_flop = 1e-15, .s_per_byte = 1e-12};
    assert_near(fc_roofline_s(&sharp, 3e15, 1e12), 3, 1e-12);
    assert_near(fc_roofline_s(&sharp, 1e15, 4e12), 4, 1e-12);
    const fc_roofline rounded = {.s_per_flop = 1e-15, .s_per_byte = 1e-12, .exposure = 0.5};
    assert_near(fc_roofline_s(&rounded, 3e15, 1e12), 3.5, 1e-12);
}

TEST(overlap_is_limited_by_compute_and_by_sms) {
    assert_near(fc_overlap_of(4, 10, 1, 0).exposed_s, 0, 0);
    assert_near(fc_overlap_of(4, 1, 1, 0).exposed_s, 3, 1e-12);
    assert_near(fc_overlap_of(4, 10, 0.5, 0).exposed_s, 2, 1e-12);
    /* For 4 s compute runs at three quarters of its rate, and falls 1 s behind. */
    assert_near(fc_overlap_of(4, 10, 1, 0.25).exposed_s, 1, 1e-12);
    assert_near(fc_overlap_of(4, 10, 1, 1).exposed_s, 4, 1e-12);
}

/* Narayanan et al., SC21, equation 3: 96 B s l h^2 (1 + s / 6h + V / 16lh). */
TEST(compute_matches_the_published_flop_count) {
    const fc_step step =
        forecast(IDEAL GPT3, "cluster.gpus=64 training.global_batch=64 training.tp=8 training.pp=8 "
                             "training.vpp=1 training.recompute=full training.flash_attention=off")
            .step;
    const double h = 12288;
    const double flops =
        96.0 * 64 * 2048 * 96 * h * h * (1 + 2048 / (6 * h) + 51200 / (16 * 96 * h));
    assert_near(step.part_s[FC_PART_COMPUTE] + step.part_s[FC_PART_RECOMPUTE], flops / 64 / 100e12,
                0.002);
}

/* Korthikanti et al., arXiv 2205.05198, Table 2, less the 2 sbh of dropout masks. The first stage
 * holds 96 layers' worth, times 1 + (p - 1) / (p v) when interleaved. */
TEST(activations_match_the_published_formulas) {
    const char *job = GPT3 "cluster.gpus=64 training.global_batch=64 training.tp=8 training.pp=8 "
                           "training.flash_attention=off training.vpp=1";
    const double sbh = 2048.0 * 12288 * 96;
    const double scores = 5.0 * 96 * 2048 / 12288;
    const struct {
        const char *settings;
        double bytes;
    } rows[] = {
        {"training.recompute=none training.sequence_parallel=off", sbh * (8 + (24 + scores) / 8)},
        {"training.recompute=none", sbh * (32 + scores) / 8},
        {"training.recompute=selective", sbh * 32 / 8},
        {"training.recompute=selective training.vpp=3", sbh * 32 / 8 * (1 + 7.0 / 24)},
        {"training.recompute=full training.sequence_parallel=off", sbh * 2},
    };
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        assert_near(forecast(job, rows[i].settings).step.memory.activations_bytes, rows[i].bytes,
                    1e-9);
    }
}

/* Rajbhandari et al., arXiv 1910.02054, Figure 1: 16, 4 + 12/N, 2 + 14/N and 16/N bytes a weight.
 * The layers in use come on top. */
TEST(zero_shards_as_published) {
    const char *job = LLAMA "cluster.gpus=64 training.tp=1 training.pp=1 training.gradient_bytes=2";
    const struct {
        const char *settings;
        double bytes;
    } rows[] = {
        {"training.zero=0", 16},
        {"training.zero=1", 4 + 12.0 / 64},
        {"training.zero=2", 2 + 14.0 / 64 + 2.0 / 80},
        {"training.zero=3", 16.0 / 64 + 6.0 / 80},
        {"training.zero=3 training.shard_group=8", 16.0 / 8 + 6.0 / 80},
    };
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        const fc_memory memory = forecast(job, rows[i].settings).step.memory;
        assert_near(state_bytes(&memory), rows[i].bytes * 70.55e9, 0.001);
    }
}

TEST(transfers_cost_what_the_collective_study_says) {
    const char *job = IDEAL LLAMA "cluster.gpus=8 training.pp=1 training.overlap=off";
    const fc_step split = forecast(job, "training.tp=8 training.global_batch=1 "
                                        "training.sequence_parallel=off")
                              .step;
    /* Two AllReduces in each of a layer's three passes, and two at the ends. */
    assert_near(split.part_s[FC_PART_TENSOR],
                (80 * 6 + 2) * collective_s("cluster.gpus=8", "allreduce", 8192.0 * 8192 * 2),
                1e-9);
    /* With sequence parallelism each is a gather and a scatter, and the backward pass gathers
     * again. */
    const fc_step scattered = forecast(job, "training.tp=8 training.global_batch=1").step;
    assert_near(scattered.part_s[FC_PART_TENSOR],
                (80 * 8 + 3) * collective_s("cluster.gpus=8", "allgather", 8192.0 * 8192 * 2) +
                    (80 * 6 + 2) *
                        collective_s("cluster.gpus=8", "reducescatter", 8192.0 * 8192 * 2),
                1e-9);
    const fc_step sharded =
        forecast(job, "training.tp=1 training.global_batch=16 training.zero=3").step;
    const double layer_weights = 70.55e9 / 80;
    assert_near(sharded.part_s[FC_PART_DATA],
                2 * 80 *
                    (2 * collective_s("cluster.gpus=8", "allgather", 2 * layer_weights) +
                     collective_s("cluster.gpus=8", "reducescatter", 4 * layer_weights)),
                0.001);
}

/* A pipeline's first sends and last ones are never hidden, and count as traffic. */
TEST(no_more_traffic_is_exposed_than_is_sent) {
    const char *const jobs[] = {
        "model.preset=llama-3.1-405b cluster.gpus=4096 training.pp=16 training.schedule=1f1b",
        LLAMA "cluster.gpus=256 training.tp=2 training.cp=4 training.pp=4 training.stack=fsdp",
        DEEPSEEK "training.tuning=stock", DEEPSEEK "training.overlap=off training.etp=2"};
    for (size_t i = 0; i < FC_COUNT_OF(jobs); i++) {
        const fc_step step = forecast(jobs[i], "").step;
        const double sent_s[] = {step.tensor.time_s, step.context.time_s, step.expert.time_s,
                                 step.pipeline.time_s, step.gradients.time_s + step.weights.time_s};
        for (size_t kind = 0; kind < FC_COUNT_OF(sent_s); kind++) {
            assert_between(step.part_s[FC_PART_TENSOR + kind], 0, sent_s[kind] * (1 + 1e-12));
        }
    }
}

TEST(hsdp_keeps_the_gathers_off_the_network) {
    const char *job = LLAMA "cluster.gpus=128 training.tp=1 training.pp=1 training.zero=3";
    assert_true(forecast(job, "").step.weights.network_busy_s > 0);
    const fc_step hybrid = forecast(job, "training.shard_group=8").step;
    assert_true(hybrid.weights.network_busy_s == 0 && hybrid.gradients.network_busy_s > 0);
}

TEST(stragglers_and_imbalance_grow_with_scale) {
    const char *job =
        "training.grouped_kernel_time=0s "
        "model.preset=qwen3-30b-a3b training.tp=1 training.pp=1 training.micro_batch=1 "
        "training.recompute=none training.expert_load_spread=0.2";
    const fc_step small =
        forecast(job, "cluster.gpus=8 training.global_batch=8 training.ep=8").step;
    const fc_step large =
        forecast(job, "cluster.gpus=4096 training.global_batch=4096 training.ep=8").step;
    assert_near(large.part_s[FC_PART_STRAGGLERS] / small.part_s[FC_PART_STRAGGLERS], 2, 0.01);
    const char *wide = "cluster.gpus=4096 training.global_batch=4096 training.ep=128";
    assert_true(forecast(job, wide).step.part_s[FC_PART_COMPUTE] > large.part_s[FC_PART_COMPUTE]);
}

/* Mixtral 8x7B has 32 layers of 8 experts, and each layer's experts run six products. */
TEST(each_expert_on_a_gpu_costs_a_launch_and_a_start) {
    const char *job = IDEAL "model.preset=mixtral-8x7b cluster.gpus=8 training.global_batch=8 "
                            "training.tp=1 training.pp=1 training.ep=2 training.micro_batch=1 "
                            "training.recompute=none training.seq_len=256";
    const fc_step plain = forecast(job, "training.grouped_kernel_time=0s").step;
    const fc_step grouped = forecast(job, "training.grouped_kernel_time=1ms").step;
    assert_near(grouped.part_s[FC_PART_COMPUTE] - plain.part_s[FC_PART_COMPUTE],
                32 * 6 * (4 - 1) * 1e-3, 1e-9);
    const fc_step launched = forecast(job, "training.expert_launch_time=100ms").step;
    assert_near(launched.part_s[FC_PART_LAUNCH] + launched.part_s[FC_PART_COMPUTE] +
                    launched.part_s[FC_PART_EXPERT],
                32 * 4 * 0.1, 1e-3); /* the output layer adds 2 ms */
}

TEST(halving_a_reduction_of_40_percent_lifts_the_all_to_all_from_60_to_80) {
    const fc_link_shares shares = fc_link_shares_of(0.4, 0.2, 0.6);
    assert_near(shares.reduction_off, 0.4, 1e-12);
    assert_near(shares.alltoall_off, 0.6, 1e-12);
    assert_near(shares.alltoall_on, 0.8, 1e-12);
    assert_near(shares.alltoall_speedup, 4.0 / 3, 1e-12);
}

TEST(sharp_frees_bandwidth_under_allreduce) {
    const char *job = "model.preset=qwen3-30b-a3b cluster.gpus=512 training.global_batch=512 "
                      "training.tp=1 training.pp=1 training.ep=16 training.micro_batch=1";
    const fc_link_sharing plain = forecast(job, "training.gradient_collective=allreduce").sharing;
    assert_between(plain.reduction_share_on / plain.reduction_share_off, 0.5, 0.8);
    assert_true(plain.alltoall_speedup > 1.05 && plain.step_speedup > 1.02);
    assert_true(plain.freed_bytes_per_s > 0 && plain.sms_freed > 0);
}

/* Megatron Core's table for a group over NVLink and InfiniBand: 16 SMs, and 6 with SHARP. */
TEST(sharp_frees_sms_in_gathers_and_takes_the_collective_study_s_time) {
    const char *job = LLAMA "cluster.gpus=2048 training.zero=3 training.pp=1 training.tp=1 "
                            "training.global_batch=2048 training.network_slowdown=1";
    assert_near(forecast(job, "").sharing.sms_freed, 16 - 6, 0);
    const double layer_weights = 70.55e9 / 80;
    const char *const uses[] = {"cluster.gpus=2048 network.sharp=off",
                                "cluster.gpus=2048 network.sharp=on"};
    for (size_t i = 0; i < FC_COUNT_OF(uses); i++) {
        const fc_step step = forecast(job, uses[i]).step;
        assert_near(step.weights.time_s,
                    2 * 80 * collective_s(uses[i], "allgather", 2 * layer_weights), 0.001);
        assert_near(step.gradients.time_s,
                    80 * collective_s(uses[i], "reducescatter", 4 * layer_weights), 0.001);
    }
}

/* Insights into DeepSeek-V3, ISCA 2025, Table 4: 19.926 s. */
TEST(deepseek_gains_little_from_sharp_and_more_from_offload) {
    const fc_train_result result = forecast(DEEPSEEK, "");
    assert_near(result.step.time_s, 19.926, 0.1);
    assert_true(fc_memory_fits(&result.step.memory));
    assert_between(result.sharing.step_speedup, 1, 1.005);
    assert_near(result.step.expert.sms, 20, 0);
    const double offloaded_s = forecast(DEEPSEEK, "training.alltoall_offload=on").step.time_s;
    assert_between(offloaded_s / result.step.time_s, 1 - 20.0 / 132, 0.98);
}

TEST(the_all_to_all_crowds_the_gradients_off_the_nic) {
    const char *job = "model.preset=qwen3-30b-a3b cluster.gpus=512 training.global_batch=1024 "
                      "training.tp=1 training.pp=1 training.ep=16 training.micro_batch=1 "
                      "training.recompute=none";
    assert_true(forecast(job, "training.expert_overlap=1").step.part_s[FC_PART_DATA] >
                forecast(job, "training.expert_overlap=0").step.part_s[FC_PART_DATA]);
}

TEST(optical_alternation_switches_twice_and_hides_no_gradients) {
    const char *job = LLAMA "cluster.gpus=256 network.topology=optical-alternating training.tp=8";
    const fc_step step = forecast(job, "").step;
    assert_int_equal(step.layout.pp, 1);
    assert_near(step.part_s[FC_PART_SWITCHING], 2 * (3.1e-6 + 1e-3), 1e-9);
    assert_near(step.part_s[FC_PART_DATA], step.gradients.time_s + step.weights.time_s, 1e-12);
    assert_true(step.tensor.network_busy_s == 0 && step.gradients.scale_up_busy_s == 0);
}

/* Two norms a layer, each reading and writing 8,192 x 4,096 values of 2 bytes, in 32 layers. */
TEST(memory_savers_cost_their_time) {
    const char *job =
        "model.preset=llama-3.1-8b cluster.gpus=8 training.tp=1 training.pp=1 "
        "training.zero=3 training.recompute=none training.micro_batch=1 "
        "training.global_batch=8 training.gradient_bytes=4 training.optimizer_bytes=6 "
        "training.offload_share=1 training.offload_bandwidth=100MB/s "
        "cluster.memory_bandwidth=2TB/s training.memory_efficiency=1 "
        "training.streaming_efficiency=1 training.yearly_overhead=0";
    const fc_step usual = forecast(job, "cluster.memory=1TB").step;
    char memory[64];
    snprintf(memory, sizeof memory, "cluster.memory=%.0f", usual.memory.total_bytes - 1e9);
    const fc_step rebuilt = forecast(job, memory).step;
    assert_near(rebuilt.part_s[FC_PART_RECOMPUTE], 2.0 * 32 * 8192 * 4096 * 2 * 2 / 2e12, 1e-9);
    assert_true(rebuilt.time_s > usual.time_s);
    /* 10 GB more leave and return at 100 MB/s, beside which the compute is little. */
    snprintf(memory, sizeof memory, "cluster.memory=%.0f", rebuilt.memory.total_bytes - 10e9);
    assert_near(forecast(job, memory).step.part_s[FC_PART_RECOMPUTE], 2 * 10e9 / 1e8, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_roofline_is_bound_by_the_slower_resource),
        cmocka_unit_test(overlap_is_limited_by_compute_and_by_sms),
        cmocka_unit_test(compute_matches_the_published_flop_count),
        cmocka_unit_test(activations_match_the_published_formulas),
        cmocka_unit_test(zero_shards_as_published),
        cmocka_unit_test(transfers_cost_what_the_collective_study_says),
        cmocka_unit_test(no_more_traffic_is_exposed_than_is_sent),
        cmocka_unit_test(hsdp_keeps_the_gathers_off_the_network),
        cmocka_unit_test(stragglers_and_imbalance_grow_with_scale),
        cmocka_unit_test(each_expert_on_a_gpu_costs_a_launch_and_a_start),
        cmocka_unit_test(halving_a_reduction_of_40_percent_lifts_the_all_to_all_from_60_to_80),
        cmocka_unit_test(sharp_frees_bandwidth_under_allreduce),
        cmocka_unit_test(sharp_frees_sms_in_gathers_and_takes_the_collective_study_s_time),
        cmocka_unit_test(deepseek_gains_little_from_sharp_and_more_from_offload),
        cmocka_unit_test(memory_savers_cost_their_time),
        cmocka_unit_test(the_all_to_all_crowds_the_gradients_off_the_nic),
        cmocka_unit_test(optical_alternation_switches_twice_and_hides_no_gradients),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
