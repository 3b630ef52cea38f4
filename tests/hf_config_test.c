/* Hugging Face configurations against their models' published sizes. */
#include <stdio.h>

#include "scenario/hf_config.h"
#include "studies/train/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

/* The fixtures are written with ' for ". */
static const char *config_file(const char *members) {
    char text[1024];
    snprintf(text, sizeof text, "{%s}", members);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return scratch_file("config.json", text);
}

static fc_transformer read_model(const char *path) {
    fc_model_spec shape = {0};
    fc_transformer model = {0};
    fc_error error;
    if (fc_hf_config_read(path, &shape, &error) != FC_OK ||
        fc_transformer_prepare(&shape, &model, &error) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return model;
}

static void assert_refused(const char *members, const char *part) {
    fc_model_spec shape = {0};
    fc_error error;
    assert_int_equal(fc_hf_config_read(config_file(members), &shape, &error), FC_BAD_INPUT);
    assert_contains(error.message, "config.json");
    assert_contains(error.message, part);
}

TEST(the_real_samples_give_their_recomputed_sizes) {
    const char *sources = shell_ok("cat '%s'", shared_path("samples/hf/SOURCES.csv"));
    assert_true(csv_row_count(sources) >= 15);
    for (size_t row = 0; row < csv_row_count(sources); row++) {
        char name[128];
        snprintf(name, sizeof name, "samples/hf/%s", csv_text(sources, row, "file"));
        const fc_transformer model = read_model(shared_path(name));
        assert_near(model.parameters, 1e9 * csv_number(sources, row, "recomputed_total_b"), 0.002);
        assert_near(model.active_parameters, 1e9 * csv_number(sources, row, "recomputed_active_b"),
                    0.005);
    }
}

#define SHAPE(type, layers, hidden, ffn, heads, kv_heads, vocab)                     \
    "'model_type':'" type "','num_hidden_layers':" #layers ",'hidden_size':" #hidden \
    ",'intermediate_size':" #ffn ",'num_attention_heads':" #heads                    \
    ",'num_key_value_heads':" #kv_heads ",'vocab_size':" #vocab
#define MISTRAL_7B SHAPE("mistral", 32, 4096, 14336, 32, 8, 32000)
#define QWEN_2_7B SHAPE("qwen2", 28, 3584, 18944, 28, 4, 152064)
#define GEMMA_2_9B SHAPE("gemma2", 42, 3584, 14336, 16, 8, 256000)
#define GEMMA_3_4B                                                                        \
    "'model_type':'gemma3','text_config':{'model_type':'gemma3_text','hidden_size':2560," \
    "'intermediate_size':10240,'num_hidden_layers':34,'sliding_window':1024}"
#define QWEN_MOE                                       \
    SHAPE("qwen2_moe", 24, 2048, 5632, 16, 16, 151936) \
    ",'num_experts':60,'num_experts_per_tok':4,'moe_intermediate_size':1408"

TEST(common_architectures_give_their_published_sizes) {
    static const struct {
        const char *members;
        double billions;
    } models[] = {
        {MISTRAL_7B, 7.24},
        {QWEN_2_7B, 7.62},
        {GEMMA_2_9B, 9.24},
        {GEMMA_3_4B, 3.88},
        {QWEN_MOE ",'shared_expert_intermediate_size':5632", 14.3},
        {SHAPE("llama", 16, 2048, 8192, 32, 8, 128256) ",'tie_word_embeddings':true", 1.24},
        {SHAPE("phi", 32, 2560, 10240, 32, null, 51200), 2.78},
        {SHAPE("phi3", 32, 3072, 8192, 32, 32, 32064), 3.82},
        {SHAPE("gpt_neox", 44, 6144, 24576, 64, null, 50432), 20.6},
        {SHAPE("bert", 12, 768, 3072, 12, null, 30522) ",'max_position_embeddings':512", 0.109},
        {SHAPE("deepseek_v2", 27, 2048, 10944, 16, 16,
               102400) ",'n_routed_experts':64,'n_shared_experts':2,'num_experts_per_tok':6,"
                       "'moe_intermediate_size':1408,'first_k_dense_replace':1,'q_lora_rank':null,"
                       "'kv_lora_rank':512,'qk_nope_head_dim':128,'qk_rope_head_dim':64,'v_head_"
                       "dim':128",
         15.7},
        {SHAPE("glm4_moe", 46, 4096, 10944, 96, 8,
               151552) ",'head_dim':128,'n_routed_experts':128,'n_shared_experts':1,'num_experts_"
                       "per_tok':8,"
                       "'moe_intermediate_size':1408,'first_k_dense_replace':1,'num_nextn_predict_"
                       "layers':1",
         106.9},
        {"'model_type':'gpt2','n_layer':12,'n_embd':768,'n_head':12,'n_positions':1024,"
         "'vocab_size':50257",
         0.1244},
        {"'model_type':'bloom','n_layer':70,'n_embed':14336,'n_head':112,'vocab_size':250880",
         176.2},
        {"'model_type':'falcon','num_hidden_layers':32,'hidden_size':4544,'num_attention_heads':71,"
         "'vocab_size':65024,'multi_query':true",
         6.92},
        {"'model_type':'mpt','n_layers':32,'d_model':4096,'n_heads':32,'expansion_ratio':4,"
         "'vocab_size':50432",
         6.65},
        {"'model_type':'chatglm','num_layers':28,'hidden_size':4096,'ffn_hidden_size':13696,"
         "'num_attention_heads':32,'kv_channels':128,'multi_query_attention':true,"
         "'multi_query_group_num':2,'padded_vocab_size':65024",
         6.24},
    };
    for (size_t i = 0; i < FC_COUNT_OF(models); i++) {
        assert_near(read_model(config_file(models[i].members)).parameters, 1e9 * models[i].billions,
                    0.005);
    }
}

TEST(the_hybrid_samples_give_the_sizes_that_transformers_builds) {
    const char *sources = shell_ok("cat '%s'", shared_path("samples/hf-hybrid/SOURCES.csv"));
    assert_true(csv_row_count(sources) >= 7);
    for (size_t row = 0; row < csv_row_count(sources); row++) {
        char name[128];
        snprintf(name, sizeof name, "samples/hf-hybrid/%s", csv_text(sources, row, "file"));
        assert_near(read_model(shared_path(name)).parameters,
                    1e9 * csv_number(sources, row, "text_parameters_b"), 0.001);
    }
}

/* Each type's default is a published model. */
TEST(a_key_that_is_left_out_takes_the_default_of_its_type) {
    static const struct {
        const char *members;
        double billions;
    } models[] = {
        {"'model_type':'llama'", 6.74},
        {"'model_type':'mixtral'", 46.7},
        {"'model_type':'deepseek_v3','num_hidden_layers':61,'n_routed_experts':256", 671},
        {"'model_type':'qwen3_next'", 79.7},
        {"'model_type':'glm_moe_dsa'", 744},
        {"'model_type':'mamba2'", 7.29},
        {QWEN_MOE, 14.3},
        {"'model_type':'qwen3_5_moe','text_config':{'vocab_size':248320}", 34.7},
        {"'model_type':'llama','time_step_limit':[-Infinity,Infinity,NaN],'note':'NaN'", 6.74},
    };
    for (size_t i = 0; i < FC_COUNT_OF(models); i++) {
        assert_near(read_model(config_file(models[i].members)).parameters, 1e9 * models[i].billions,
                    0.003);
    }
    assert_int_equal(
        read_model(config_file("'model_type':'minimax_m2','num_mtp_modules':3")).shape.mtp_layers,
        0);
}

static int64_t sliding_layers(const char *members) {
    return read_model(config_file(members)).shape.sliding_layers;
}

TEST(windows_apply_only_where_the_architecture_uses_them) {
    assert_int_equal(sliding_layers(MISTRAL_7B), 32);
    assert_int_equal(sliding_layers(MISTRAL_7B ",'sliding_window':null"), 0);
    assert_int_equal(sliding_layers(QWEN_2_7B ",'sliding_window':131072"), 0);
    assert_int_equal(sliding_layers(QWEN_2_7B ",'sliding_window':4096,'use_sliding_window':true,"
                                              "'max_window_layers':21"),
                     7);
    assert_int_equal(sliding_layers(QWEN_2_7B ",'use_sliding_window':true"), 0);
    assert_int_equal(
        sliding_layers("'model_type':'qwen3_moe','use_sliding_window':true,'max_window_layers':20"),
        24);
    assert_int_equal(sliding_layers(GEMMA_2_9B), 21);
    assert_int_equal(sliding_layers(GEMMA_3_4B), 29);
}

TEST(global_layers_may_have_their_own_heads) {
    const fc_model_spec shape =
        read_model(config_file(SHAPE("gemma4_text", 6, 256, 512, 8, 4,
                                     1000) ",'hidden_size_per_layer_input':0,'per_layer_config':{'"
                                           "5':{'head_dim':64,'num_key_value_heads':2}}"))
            .shape;
    assert_int_equal(shape.global_head_dim, 64);
    assert_int_equal(shape.global_kv_heads, 2);
    assert_int_equal(shape.head_dim, 256);
}

TEST(every_second_layer_may_be_dense) {
    const fc_transformer model = read_model(config_file(QWEN_MOE ",'decoder_sparse_step':2"));
    assert_int_equal(model.expert_layers, 12);
    assert_int_equal(model.shape.dense_placement, FC_DENSE_ALTERNATING);
}

TEST(what_cannot_be_represented_is_refused_by_name) {
    assert_refused("'model_type':'mamba','hidden_size':768", "\"mamba\"");
    assert_refused(SHAPE("jamba", 32, 4096, 14336, 32, 8, 65536), "\"jamba\"");
    assert_refused(SHAPE("gemma4_text", 6, 256, 512, 8, 4, 1000), "embeddings to each layer");
    assert_refused("'model_type':'minimax_m3_vl','text_config':{'hidden_size':6144}",
                   "\"minimax_m3_vl\"");
    assert_refused(MISTRAL_7B ",'index_topk':2048", "index_topk");
    assert_refused("'model_type':'t5','is_encoder_decoder':true", "\"t5\"");
    assert_refused(SHAPE("llama", 2, 64, 256, 4, 4,
                         100) ",'layer_types':['full_attention','linear_attention']",
                   "linear_attention");
    assert_refused(MISTRAL_7B ",'add_cross_attention':true", "cross-attention");
    assert_refused(MISTRAL_7B ",'num_local_experts':8", "num_local_experts");
    assert_refused(MISTRAL_7B ",'per_layer_config':{'0':{'hidden_size':8}}", "per_layer_config");
    assert_refused(QWEN_MOE ",'shared_expert_intermediate_size':1000", "shared_expert");
    assert_refused(SHAPE("llama", 2, 64, [256], 4, 4, 100), "from layer to layer");
}

TEST(faulty_files_name_the_key) {
    assert_refused("'hidden_size':768", "model_type is missing");
    assert_refused("'model_type':'internlm2'", "hidden_size is missing");
    assert_refused(SHAPE("llama", 2.5, 64, 256, 4, 4, 100), "num_hidden_layers must be a whole");
    assert_refused(SHAPE("llama", 2, -64, 256, 4, 4, 100), "hidden_size must be a whole");
    assert_refused(SHAPE("llama", 100000, 64, 256, 4, 4, 100), "model.layers");
    assert_refused(SHAPE("llama", 2, 64, 256, 4, 3, 100), "model.kv_heads");
    assert_refused(SHAPE("deepseek", 2, 64, 256, 4, 4, 100), "num_local_experts is missing");
    assert_refused(
        SHAPE("deepseek", 2, 64, 256, 4, 4,
              100) ",'n_routed_experts':8,'num_experts_per_tok':2,'moe_intermediate_size':32",
        "default is unknown");
    assert_refused(SHAPE("llama", 2, Infinity, 256, 4, 4, 100), "hidden_size must be a whole");
    assert_refused(SHAPE("llama", NaN, 64, 256, 4, 4, 100), "num_hidden_layers must be a whole");
    assert_refused("'model_type':'nemotron_h','hybrid_override_pattern':'M-X'", "may hold only");
    assert_refused(MISTRAL_7B ",'tie_word_embeddings':'yes'", "true or false");
}

TEST(a_scenario_overrides_the_file) {
    const char *path = config_file(MISTRAL_7B);
    assert_near(study_number(&fc_train_study, "parameters",
                             "model.hf_config=%s cluster.gpus=64 model.layers=16", path),
                7.24e9 - 16 * 218.1e6, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_real_samples_give_their_recomputed_sizes),
        cmocka_unit_test(common_architectures_give_their_published_sizes),
        cmocka_unit_test(the_hybrid_samples_give_the_sizes_that_transformers_builds),
        cmocka_unit_test(a_key_that_is_left_out_takes_the_default_of_its_type),
        cmocka_unit_test(windows_apply_only_where_the_architecture_uses_them),
        cmocka_unit_test(global_layers_may_have_their_own_heads),
        cmocka_unit_test(every_second_layer_may_be_dense),
        cmocka_unit_test(what_cannot_be_represented_is_refused_by_name),
        cmocka_unit_test(faulty_files_name_the_key),
        cmocka_unit_test(a_scenario_overrides_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
