/* The forward pass that training and serving share. */
#include "tests/support/cases.h"
#include "workloads/transformer/forward.h"

static const fc_sharding unsplit = {.tp = 1, .ep = 1, .etp = 1};
static const double kib = 1024;

static fc_transformer preset(const char *name) {
    fc_case loaded;
    load_case(&loaded, "model.preset=%s", name);
    fc_transformer model;
    assert_int_equal(fc_transformer_prepare(&loaded.scenario.model, &model, NULL), FC_OK);
    return model;
}

static double bytes_a_token(const char *name, int64_t tp) {
    const fc_transformer model = preset(name);
    return (double)model.shape.layers *
           (fc_cache_bytes(&model, tp, 2, 100001) - fc_cache_bytes(&model, tp, 2, 100000));
}

/* 4 x layers x KV heads x head size bytes, and 2 x layers x 576 under MLA. */
TEST(the_cache_grows_as_the_shapes_say) {
    assert_near(bytes_a_token("llama-3.1-70b", 1), 320 * kib, 1e-9);
    assert_near(bytes_a_token("llama-3.1-70b", 8), 40 * kib, 1e-9);
    assert_near(bytes_a_token("llama-3.1-70b", 16), 40 * kib, 1e-9);
    assert_near(bytes_a_token("deepseek-v3", 8), 2 * 61 * 576, 1e-9);
    assert_near(bytes_a_token("deepseek-v3.2", 8), 61 * (2 * 576 + 128), 1e-9);
    assert_near(bytes_a_token("gpt-oss-120b", 1), 36 * kib, 1e-9);
    assert_near(bytes_a_token("qwen3.5-397b-a17b", 1), 4 * 15 * 2 * 256, 1e-9);
}

TEST(a_recurrent_layer_keeps_a_state_of_fixed_size) {
    const fc_transformer model = preset("qwen3.5-397b-a17b");
    const double states = 4.0 * 64 * 128 * 128;
    const double convolution = 2.0 * 3 * (2 * 16 + 64) * 128;
    assert_near(60 * fc_cache_bytes(&model, 1, 2, 0), 45 * (states + convolution), 1e-9);
}

TEST(hybrid_presets_have_their_published_sizes) {
    assert_near(preset("deepseek-v3.2").parameters, 671.878e9, 0.001);
    assert_near(preset("qwen3.5-397b-a17b").parameters, 396.346e9, 0.001);
    assert_near(preset("qwen3.5-397b-a17b").active_parameters, 17e9, 0.03);
    assert_near(preset("nemotron-3-super").parameters, 120.669e9, 0.001);
}

static double block_weights(const fc_operations *block) {
    double weights = 0;
    for (size_t i = 0; i < block->product_count; i++) {
        weights += block->products[i].runs * fc_product_weights(&block->products[i]);
    }
    return weights;
}

/* Only the tables' lookup and the convolutions are not products. */
TEST(a_large_batch_multiplies_by_every_weight_once) {
    static const char *const names[] = {"llama-3.1-8b", "deepseek-v3.2", "gpt-oss-120b",
                                        "qwen3.5-397b-a17b", "nemotron-3-super"};
    for (size_t i = 0; i < FC_COUNT_OF(names); i++) {
        const fc_transformer model = preset(names[i]);
        const double layers = (double)model.shape.layers;
        const double expert_layers = (double)model.expert_layers;
        fc_slice slice;
        fc_operations block;
        fc_slice_of(&model, &unsplit, 1e6, 0, &slice);
        fc_projection_operations(&model, &slice, &block);
        double weights = layers * block_weights(&block);
        fc_mlp_operations(&model, &slice, &block);
        weights += (layers - expert_layers) * block_weights(&block);
        fc_expert_operations(&model, &slice, &block);
        weights += expert_layers * block_weights(&block);
        fc_output_operations(&model, &slice, 1, 0, &block);
        assert_near(weights + 2 * block_weights(&block), model.parameters, 1e-4);
    }
}

TEST(touched_experts_match_a_simulation_of_the_router) {
    enum { EXPERTS = 256, TOP_K = 8, TOKENS = 24, TRIALS = 400 };
    test_random random = {7};
    double touched = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        int last_token[EXPERTS] = {0};
        for (int token = 1; token <= TOKENS; token++) {
            for (int picked = 0; picked < TOP_K;) {
                int *expert = &last_token[random_count(&random, 0, EXPERTS - 1)];
                touched += *expert == 0;
                picked += *expert != token;
                *expert = token;
            }
        }
    }
    const fc_transformer model = preset("deepseek-v3");
    fc_slice slice;
    fc_slice_of(&model, &unsplit, TOKENS, 0, &slice);
    assert_near(slice.touched_experts, touched / TRIALS, 0.01);
    fc_slice_of(&model, &unsplit, 1, 0, &slice);
    assert_near(slice.touched_experts, TOP_K, 1e-9);
}

TEST(chunks_of_a_prompt_attend_to_the_keys_that_the_whole_does) {
    const fc_transformer model = preset("gpt-oss-120b");
    double flops = 0;
    for (int done = 0; done < 1000; done += 100) {
        flops += 100 * fc_attention_work_of(&model, (fc_token_span){100, done}).flops;
    }
    assert_near(flops, 1000 * fc_attention_work_of(&model, (fc_token_span){1000, 0}).flops, 1e-12);
}

/* Decoding attends in the latent space: 2 x 128 heads x keys x (576 + 512). */
TEST(sparse_attention_stops_growing_but_its_indexer_does_not) {
    const fc_transformer dense = preset("deepseek-v3");
    const fc_transformer sparse = preset("deepseek-v3.2");
    const fc_token_span decode = {1, 99999};
    assert_near(fc_attention_work_of(&dense, decode).flops, 2.0 * 128 * 100000 * 1088, 1e-12);
    assert_near(fc_attention_work_of(&sparse, decode).flops, 2.0 * 128 * 2048 * 1088, 1e-12);
    assert_near(fc_attention_work_of(&sparse, decode).index_flops, 2.0 * 64 * 128 * 100000, 1e-12);
}

TEST(a_gpu_without_a_format_reads_it_small_and_computes_in_16_bits) {
    fc_case loaded;
    load_case(&loaded, "cluster.gpu=h100");
    fc_kernel_rates rates;
    assert_int_equal(fc_kernel_rates_prepare(&loaded.scenario.hardware.gpu,
                                             &loaded.scenario.kernels.forward, FC_PRECISION_BF16,
                                             FC_PRECISION_FP4, &rates, NULL),
                     FC_OK);
    const fc_matmul *experts = &rates.matmul[FC_MATRIX_EXPERT];
    assert_near(experts->roofline.s_per_flop, rates.matmul[FC_MATRIX_LAYER].roofline.s_per_flop, 0);
    assert_near(experts->weight_bytes, 4.5 / 8, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_grows_as_the_shapes_say),
        cmocka_unit_test(a_recurrent_layer_keeps_a_state_of_fixed_size),
        cmocka_unit_test(hybrid_presets_have_their_published_sizes),
        cmocka_unit_test(a_large_batch_multiplies_by_every_weight_once),
        cmocka_unit_test(touched_experts_match_a_simulation_of_the_router),
        cmocka_unit_test(chunks_of_a_prompt_attend_to_the_keys_that_the_whole_does),
        cmocka_unit_test(sparse_attention_stops_growing_but_its_indexer_does_not),
        cmocka_unit_test(a_gpu_without_a_format_reads_it_small_and_computes_in_16_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
