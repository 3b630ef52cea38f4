/* Weights and arithmetic of transformer shapes against published figures and counts by hand. */
#include "tests/support/cases.h"
#include "workloads/transformer/attention.h"

static fc_transformer model_of(const char *assignments) {
    fc_case loaded;
    fc_transformer model;
    fc_error error;
    load_case(&loaded, "%s", assignments);
    if (fc_transformer_prepare(&loaded.scenario.model, &model, &error) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return model;
}

static void assert_refused(const char *assignments, const char *part) {
    fc_case loaded;
    fc_transformer model;
    fc_error error;
    load_case(&loaded, "%s", assignments);
    assert_int_equal(fc_transformer_prepare(&loaded.scenario.model, &model, &error), FC_BAD_INPUT);
    assert_contains(error.message, part);
}

/* As the models' papers and cards state them. Mixtral's and Qwen's active counts include both
 * tables, as ours do. */
static double training_flops(const fc_transformer *model, double length) {
    const fc_attention_work attention = fc_attention_work_of(model, (fc_token_span){length, 0});
    return 3 * fc_forward_flops(model, &attention);
}

TEST(presets_have_their_published_sizes) {
    static const struct {
        const char *preset;
        double total_b, active_b;
    } published[] = {
        {"model.preset=gpt-3-175b", 175, 175},
        {"model.preset=bert-large", 0.335, 0.335},
        {"model.preset=llama-3.1-8b", 8.03, 8.03},
        {"model.preset=llama-3.1-70b", 70.6, 70.6},
        {"model.preset=llama-3.1-405b", 405, 405},
        {"model.preset=mixtral-8x7b", 46.7, 12.9},
        {"model.preset=mixtral-8x22b", 141, 39},
        {"model.preset=deepseek-v3", 671, 37},
        {"model.preset=qwen3-32b", 32.8, 32.8},
        {"model.preset=qwen3-30b-a3b", 30.5, 3.3},
        {"model.preset=qwen3-235b-a22b", 235, 22},
        {"model.preset=kimi-k2", 1026, 32.6},
        {"model.preset=gpt-oss-20b", 20.9, 3.6 + 0.58},
        {"model.preset=gpt-oss-120b", 116.8, 5.1 + 0.58},
    };
    for (size_t i = 0; i < FC_COUNT_OF(published); i++) {
        const fc_transformer model = model_of(published[i].preset);
        assert_near(model.parameters, published[i].total_b * 1e9, 0.005);
        assert_near(model.active_parameters, published[i].active_b * 1e9, 0.02);
    }
}

/* 685B with the prediction module, whose file holds its own copies of both tables. */
TEST(multi_token_prediction_is_counted_apart) {
    const fc_transformer model = model_of("model.preset=deepseek-v3");
    assert_near(model.parameters + model.mtp_parameters + 2 * model.embedding_weights, 685e9,
                0.002);
}

#define TINY "model.layers=4 model.hidden=64 model.heads=4 model.vocab=100"

TEST(a_bare_shape_takes_the_usual_values) {
    const fc_transformer plain = model_of(TINY " model.gated_mlp=off");
    assert_int_equal(plain.shape.head_dim, 16);
    assert_int_equal(plain.shape.kv_heads, 4);
    assert_near(plain.parameters, 4 * 12 * 64 * 64 + 2 * 6400, 0);
    assert_near(model_of(TINY).parameters, plain.parameters, 0.01);
    assert_near(model_of(TINY " model.gated_mlp=off model.tied_embeddings=on").parameters,
                plain.parameters - 6400, 0);
}

TEST(dense_layers_lead_unless_they_are_half) {
    assert_int_equal(model_of("model.preset=deepseek-v3").shape.dense_placement, FC_DENSE_LEADING);
    const fc_transformer half =
        model_of(TINY " model.experts=8 model.top_k=1 model.dense_layers=2");
    assert_int_equal(half.shape.dense_placement, FC_DENSE_ALTERNATING);
    assert_int_equal(half.expert_layers, 2);
}

/* DeepSeek's hardware paper (arXiv 2505.09343, table 4) gives 385 TFLOP/s on each of 2,048 GPUs, or
 * 432 counting masked scores, for 15,360 sequences of 4,096 tokens in 19.926 s. */
TEST(arithmetic_matches_published_rates) {
    const double flops_per_tflops = 1e12 * 2048 * 19.926 / (15360.0 * 4096);
    const fc_transformer causal = model_of("model.preset=deepseek-v3 model.mtp_layers=0");
    assert_near(training_flops(&causal, 4096), 385 * flops_per_tflops, 0.005);
    const fc_transformer full =
        model_of("model.preset=deepseek-v3 model.mtp_layers=0 model.causal=off");
    assert_near(training_flops(&full, 4096), 432 * flops_per_tflops, 0.005);
}

TEST(mean_keys_match_a_count_over_positions) {
    test_random random = {5};
    for (int trial = 0; trial < 50; trial++) {
        const int64_t length = random_count(&random, 1, 300);
        fc_model_spec shape = model_of(TINY).shape;
        shape.sliding_window = random_count(&random, 1, 400);
        shape.sliding_layers = random_count(&random, 1, 4);
        fc_transformer model;
        assert_int_equal(fc_transformer_prepare(&shape, &model, NULL), FC_OK);
        int64_t keys = 0;
        for (int64_t position = 1; position <= length; position++) {
            keys += shape.sliding_layers * fc_min_count(position, shape.sliding_window) +
                    (4 - shape.sliding_layers) * position;
        }
        assert_near(fc_attention_work_of(&model, (fc_token_span){(double)length, 0}).mean_keys,
                    (double)keys / (double)(4 * length), 1e-12);
    }
    const fc_transformer bert = model_of("model.preset=bert-large");
    assert_near(fc_attention_work_of(&bert, (fc_token_span){(double)512, 0}).mean_keys, 512, 0);
}

TEST(contradictory_shapes_are_refused) {
    assert_refused("cluster.gpus=8", "model.preset");
    assert_refused("model.layers=4 model.hidden=64 model.heads=4", "model.vocab is not set");
    assert_refused(TINY " model.heads=5", "must divide model.hidden");
    assert_refused(TINY " model.kv_heads=3", "model.kv_heads is 3");
    assert_refused(TINY " model.top_k=2", "needs model.experts");
    assert_refused(TINY " model.experts=8", "needs model.top_k");
    assert_refused(TINY " model.experts=8 model.top_k=9", "at most model.experts, 8");
    assert_refused(TINY " model.experts=8 model.top_k=2 model.dense_layers=4", "dense_layers is 4");
    assert_refused(TINY " model.q_lora_rank=8", "needs model.kv_lora_rank");
    assert_refused(TINY " model.sliding_layers=2", "needs model.sliding_window");
    assert_refused(TINY " model.sliding_window=8 model.sliding_layers=5", "sliding_layers is 5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_have_their_published_sizes),
        cmocka_unit_test(multi_token_prediction_is_counted_apart),
        cmocka_unit_test(a_bare_shape_takes_the_usual_values),
        cmocka_unit_test(dense_layers_lead_unless_they_are_half),
        cmocka_unit_test(arithmetic_matches_published_rates),
        cmocka_unit_test(mean_keys_match_a_count_over_positions),
        cmocka_unit_test(contradictory_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
