/* What a recipe's choices cost: tuning, dispatcher, precision, LoRA, and the switches that save
 * memory. */
#include "tests/support/steps.h"

#define ONE_NODE                                                                \
    "cluster.gpus=8 training.tp=1 training.cp=1 training.pp=1 training.zero=1 " \
    "training.micro_batch=1 training.global_batch=8 training.recompute=none "   \
    "training.seq_len=4096 "
#define LLAMA_8B "model.preset=llama-3.1-8b " ONE_NODE
#define QWEN "model.preset=qwen3-30b-a3b " ONE_NODE "training.ep=8 training.etp=1 "

static const double llama_8b_weights = 8.03e9;

TEST(a_host_bound_layer_takes_the_hosts_time_whatever_the_micro_batch) {
    const char *job = IDEAL LLAMA_8B "training.seq_len=16 training.layer_launch_time=10ms "
                                     "training.launch_exposure=0 training.global_batch=32 "
                                     "training.stock_launch_slowdown=3";
    const struct {
        const char *settings;
        double layers_s;
    } rows[] = {{"training.micro_batch=4", 32 * 0.01},
                {"training.micro_batch=1", 4 * 32 * 0.01},
                {"training.micro_batch=4 training.tuning=stock", 3 * 32 * 0.01},
                {"training.micro_batch=4 training.recompute=full", 32 * 0.01 * 4 / 3}};
    const double output_s = 6 * 64 * 4096.0 * 128256 / 100e12;
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        const fc_step step = forecast(job, rows[i].settings).step;
        const double *part_s = step.part_s;
        assert_near(part_s[FC_PART_COMPUTE] + part_s[FC_PART_RECOMPUTE] + part_s[FC_PART_LAUNCH],
                    rows[i].layers_s + output_s, 1e-3);
    }
}

TEST(a_slow_stack_slows_all_but_the_wire) {
    const char *job = QWEN "training.overlap=off training.dispatcher=deepep";
    const fc_step usual = forecast(job, "").step;
    const fc_step slow = forecast(job, "training.stack_slowdown=2").step;
    assert_near(slow.part_s[FC_PART_COMPUTE], 2 * usual.part_s[FC_PART_COMPUTE], 1e-12);
    assert_near(slow.part_s[FC_PART_OPTIMIZER], 2 * usual.part_s[FC_PART_OPTIMIZER], 1e-12);
    assert_near(slow.part_s[FC_PART_EXPERT], usual.part_s[FC_PART_EXPERT], 1e-12);
    assert_near(slow.part_s[FC_PART_DATA], usual.part_s[FC_PART_DATA], 1e-12);
}

/* Each of 48 layers sends 8 copies of 4,096 tokens out and back in each of two passes. */
TEST(the_plain_dispatcher_is_the_librarys_all_to_all) {
    const char *job = IDEAL QWEN "training.dispatcher=alltoall training.expert_load_spread=0";
    assert_near(forecast(job, "training.expert_imbalance=3").step.expert.time_s,
                48 * 4 * collective_s("cluster.gpus=8", "alltoall", 3 * 4096.0 * 8 * 2048 * 2),
                1e-9);
}

TEST(auto_is_the_faster_dispatcher_and_stock_is_slower_than_tuned) {
    const char *const clusters[] = {QWEN,
                                    QWEN "cluster.gpus=64 training.global_batch=128 training.ep=64",
                                    "model.preset=mixtral-8x7b " ONE_NODE "training.ep=8"};
    for (size_t i = 0; i < FC_COUNT_OF(clusters); i++) {
        const double stock_s = forecast(clusters[i], "training.tuning=stock").step.time_s;
        const double alltoall_s =
            forecast(clusters[i], "training.tuning=stock training.dispatcher=alltoall").step.time_s;
        const double deepep_s =
            forecast(clusters[i], "training.tuning=stock training.dispatcher=deepep").step.time_s;
        assert_near(stock_s, fc_min(alltoall_s, deepep_s), 1e-3);
        assert_true(forecast(clusters[i], "").step.time_s < stock_s);
    }
}

/* Four bytes each for the weight, its gradient and Adam's two moments. */
TEST(fp32_doubles_activations_and_needs_no_master_weights) {
    const char *job = IDEAL LLAMA_8B "training.zero=0 cluster.fp32_flops=25TFLOP/s";
    const fc_step half = forecast(job, "").step;
    const fc_step single = forecast(job, "training.precision=fp32").step;
    assert_near(state_bytes(&single.memory), 16 * llama_8b_weights, 1e-3);
    assert_near(single.memory.activations_bytes, 2 * half.memory.activations_bytes, 1e-12);
    assert_near(single.part_s[FC_PART_COMPUTE], 4 * half.part_s[FC_PART_COMPUTE], 1e-3);
}

/* The layers' 6.98 billion weights run at each peak; attention and the output layer do not. */
TEST(fp4_speeds_up_the_layers_products_alone) {
    const char *job = IDEAL LLAMA_8B "cluster.fp4_flops=400TFLOP/s cluster.fp4_matmul_ceiling=1 "
                                     "training.fp4_matmul_efficiency=1";
    assert_near(forecast(job, "").step.part_s[FC_PART_COMPUTE] -
                    forecast(job, "training.precision=fp4").step.part_s[FC_PART_COMPUTE],
                6 * 6.979e9 * 4096 * (1 / 100e12 - 1 / 400e12), 0.005);
}

/* Rank 16 on Llama 3.1 8B's four matrices, with queries, keys and values as one, and the MLP's gate
 * and expansion as one. */
TEST(lora_trains_and_sends_only_its_adapters) {
    const double adapters =
        32 * 16.0 * ((4096 + 6144) + (4096 + 4096) + (4096 + 28672) + (14336 + 4096));
    const char *job = IDEAL LLAMA_8B "training.zero=0";
    const fc_step whole = forecast(job, "").step;
    const fc_step lora = forecast(job, "training.lora_rank=16").step;
    assert_near(state_bytes(&lora.memory), 2 * llama_8b_weights + 18 * adapters, 1e-3);
    assert_near(lora.gradients.time_s, collective_s("cluster.gpus=8", "allreduce", 4 * adapters),
                1e-6);
    const double multiplied = llama_8b_weights - 128256 * 4096.0;
    assert_near(whole.part_s[FC_PART_COMPUTE] - lora.part_s[FC_PART_COMPUTE],
                (2 * multiplied - 6 * adapters) * 4096 / 100e12, 0.005);
    const fc_step sharded = forecast(job, "training.lora_rank=16 training.zero=3").step;
    assert_near(sharded.weights.time_s, forecast(job, "training.zero=3").step.weights.time_s,
                1e-12);
}

TEST(a_slow_link_runs_at_its_benchmarks_rate) {
    const char *job = LLAMA_8B "cluster.gpus=16 training.global_batch=16 training.zero=3 "
                               "network.link=tcp-100g network.nics_per_node=1 "
                               "training.contended_rate=100GB/s";
    /* Three passes over 16 GB of weights and gradients, the last in 32 bits. */
    const fc_step plain = forecast(job, "training.network_slowdown=1").step;
    const fc_step slowed = forecast(job, "training.network_slowdown=2").step;
    assert_near(slowed.part_s[FC_PART_DATA] - plain.part_s[FC_PART_DATA],
                (2 + 2 + 4) * llama_8b_weights / 100e9, 0.01);
}

TEST(weights_handed_out_by_tensor_cost_time_for_each_rank) {
    const char *job = LLAMA_8B "cluster.gpus=1024 training.global_batch=1024 "
                               "training.shard_broadcast_time=100us";
    assert_near(forecast(job, "training.broadcasts_shards=on").step.weights.time_s -
                    forecast(job, "").step.weights.time_s,
                32 * 1024 * 100e-6, 1e-9);
}

/* torchtitan's Llama 3.1 8B on 262,144 tokens took 59.8 s and 91 GB. */
TEST(a_long_context_run_on_fsdp_is_as_published) {
    const fc_step step =
        forecast(LLAMA_8B
                 "cluster.memory=96GB cluster.memory_bandwidth=2.4TB/s training.stack=fsdp "
                 "training.stack_year=2024 training.zero=3 training.cp=8 "
                 "training.seq_len=262144 training.global_batch=1 training.recompute=full",
                 "training.precision=fp8")
            .step;
    assert_near(step.time_s, 59.8, 0.08);
    assert_near(step.memory.total_bytes, 91e9, 0.05);
}

/* torchtitan's DeepSeek 16B ran in about 77 GB. */
TEST(recomputation_by_operation_fits_as_published) {
    const char *job =
        ONE_NODE "model.layers=27 model.hidden=2048 model.heads=16 model.head_dim=128 "
                 "model.vocab=102400 model.ffn_hidden=10944 model.dense_layers=1 "
                 "model.experts=64 model.top_k=6 model.shared_experts=2 "
                 "model.expert_ffn_hidden=1408 model.kv_lora_rank=512 "
                 "model.qk_rope_dim=64 training.stack=fsdp training.stack_year=2025 "
                 "training.zero=3 training.ep=1 training.etp=1 training.global_batch=64 "
                 "training.micro_batch=8";
    assert_near(forecast(job, "training.recompute=selective").step.memory.total_bytes, 77e9, 0.05);
}

static bool economises(const char *settings, fc_memory *memory) {
    const fc_step usual = forecast(LLAMA_8B "training.memory_savers=off", settings).step;
    assert_false(fc_memory_fits(&usual.memory));
    *memory = forecast(LLAMA_8B, settings).step.memory;
    return fc_memory_fits(memory);
}

TEST(savers_are_turned_on_only_as_far_as_needed) {
    const double usual_bytes =
        forecast(LLAMA_8B, "training.memory_savers=off").step.memory.total_bytes;
    fc_memory memory;
    assert_true(economises("cluster.memory=75GB", &memory));
    assert_int_equal(memory.savers, 1U << FC_SAVER_HALF_GRADIENTS);
    assert_near(usual_bytes - memory.total_bytes, 2 * llama_8b_weights, 1e-3);
    assert_false(economises("cluster.memory=75GB training.gradient_bytes=4", &memory));
    assert_false(economises("cluster.memory=70GB", &memory)); /* further than any published run */
    assert_false(economises("cluster.memory=28GB training.zero=3", &memory));
    assert_true(economises("cluster.memory=28GB training.zero=3 cluster.gpu=gh200", &memory));
    assert_true((memory.savers & 1U << FC_SAVER_OFFLOAD) != 0 && fc_memory_fits(&memory));
}

/* 24 layers on each of two stages, for 16 micro-batches and a bubble of half of one. */
TEST(interleaving_fine_grained_experts_is_bound_by_the_host) {
    const char *job = QWEN
        "cluster.gpus=16 training.pp=2 training.vpp=2 training.global_batch=128 "
        "training.interleaved_launch_time=100ms training.straggler_spread=0 training.seq_len=128";
    assert_near(forecast(job, "").step.time_s, 16.5 * 2.4, 0.01);
    assert_true(forecast(job, "training.vpp=1").step.time_s < 10);
    assert_true(forecast(job, "cluster.gpu=gb200").step.time_s < 10);
}

TEST(lora_aims_for_a_fine_tuning_batch_unless_one_is_given) {
    const char *job = "model.preset=llama-3.1-8b cluster.gpus=8 training.lora_rank=16";
    assert_between((double)forecast(job, "").step.layout.global_batch * 8192, 0.7e6, 1.5e6);
    assert_between((double)forecast(job, "training.batch_tokens=8M").step.layout.global_batch *
                       8192,
                   5.6e6, 11.4e6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_bound_layer_takes_the_hosts_time_whatever_the_micro_batch),
        cmocka_unit_test(a_slow_stack_slows_all_but_the_wire),
        cmocka_unit_test(the_plain_dispatcher_is_the_librarys_all_to_all),
        cmocka_unit_test(auto_is_the_faster_dispatcher_and_stock_is_slower_than_tuned),
        cmocka_unit_test(fp32_doubles_activations_and_needs_no_master_weights),
        cmocka_unit_test(fp4_speeds_up_the_layers_products_alone),
        cmocka_unit_test(lora_trains_and_sends_only_its_adapters),
        cmocka_unit_test(a_slow_link_runs_at_its_benchmarks_rate),
        cmocka_unit_test(weights_handed_out_by_tensor_cost_time_for_each_rank),
        cmocka_unit_test(a_long_context_run_on_fsdp_is_as_published),
        cmocka_unit_test(recomputation_by_operation_fits_as_published),
        cmocka_unit_test(savers_are_turned_on_only_as_far_as_needed),
        cmocka_unit_test(interleaving_fine_grained_experts_is_bound_by_the_host),
        cmocka_unit_test(lora_aims_for_a_fine_tuning_batch_unless_one_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
