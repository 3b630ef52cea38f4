/* Defaults are those of the configuration classes in Hugging Face's transformers, for the keys
 * that published files leave out. */
#include "scenario/hf/architectures.h"

enum {
    CLASSIC = FC_HF_PLAIN_MLP | FC_HF_USUAL_FFN | FC_HF_USUAL_KV,
    GPT = CLASSIC | FC_HF_TIED | FC_HF_POSITIONS,
    FINE_EXPERTS = FC_HF_EXPERTS | FC_HF_FINE_EXPERTS,
    SWITCHED_WINDOWS = FC_HF_WINDOWS | FC_HF_WINDOW_SWITCH,
    GEMMA = FC_HF_TIED | FC_HF_WINDOWS
};

static const fc_hf_architecture architectures[] = {
    {"llama olmo olmo2 granite internlm2", .traits = FC_HF_USUAL_KV},
    {"stablelm", .traits = 0},
    {"llama4_text", FC_HF_EXPERTS | FC_HF_WINDOWS, FC_HF_LLAMA_4, .global_period = 4,
     .defaults = {.head_dim = 128, .shared_experts = 1, .sliding_window = 8192}},
    {"mistral ministral", FC_HF_WINDOWS, .defaults = {.kv_heads = 8, .sliding_window = 4096}},
    {"ministral3", FC_HF_WINDOWS, .defaults = {.head_dim = 128}},
    {"mixtral phimoe", .traits = FC_HF_EXPERTS | FC_HF_WINDOWS},
    {"qwen2 qwen2_vl qwen2_vl_text qwen2_5_vl qwen2_5_vl_text", .traits = SWITCHED_WINDOWS},
    {"qwen3 qwen3_vl_text", SWITCHED_WINDOWS, .defaults = {.head_dim = 128}},
    {"qwen2_moe qwen3_moe qwen3_vl_moe_text", .traits = FINE_EXPERTS | SWITCHED_WINDOWS},
    {"deepseek", .traits = FINE_EXPERTS},
    {"deepseek_v2 deepseek_v3 kimi_k2 glm4_moe_lite",
     .traits = FINE_EXPERTS | FC_HF_LATENT | FC_HF_USUAL_KV},
    {"gpt_oss", FC_HF_EXPERTS | FC_HF_WINDOWS, .global_period = 2,
     .defaults = {.head_dim = 64, .sliding_window = 128}},
    {"gemma", FC_HF_TIED, .defaults = {.head_dim = 256}},
    {"gemma2", GEMMA, .global_period = 2,
     .defaults =
         {.heads = 8, .kv_heads = 4, .head_dim = 256, .vocab = 256000, .sliding_window = 4096}},
    {"gemma3_text", GEMMA, .global_period = 6,
     .defaults =
         {.heads = 8, .kv_heads = 4, .head_dim = 256, .vocab = 262208, .sliding_window = 4096}},
    {"gemma4_text", GEMMA, FC_HF_GEMMA_4, .global_period = 6,
     .defaults = {.head_dim = 256, .global_head_dim = 512, .sliding_window = 512}},
    {"phi", .traits = FC_HF_PLAIN_MLP | FC_HF_USUAL_KV},
    {"phi3", .traits = FC_HF_USUAL_KV | FC_HF_WINDOWS},
    {"glm glm4 seed_oss", .defaults = {.head_dim = 128}},
    {"glm4_moe", .traits = FINE_EXPERTS},
    {"chatglm", FC_HF_USUAL_KV, .quirk = FC_HF_CHATGLM},
    {"olmo3", FC_HF_USUAL_KV | FC_HF_WINDOWS, .global_period = 4,
     .defaults = {.sliding_window = 4096}},
    {"olmoe granitemoe", .traits = FC_HF_EXPERTS | FC_HF_USUAL_KV},
    {"minimax_m2", FC_HF_EXPERTS, .defaults = {.head_dim = 128}},
    {"cohere", .traits = FC_HF_TIED | FC_HF_USUAL_KV},
    {"cohere2", FC_HF_TIED | FC_HF_USUAL_KV | FC_HF_WINDOWS, .global_period = 4,
     .defaults = {.sliding_window = 4096}},
    {"smollm3", .traits = FC_HF_TIED | SWITCHED_WINDOWS},
    {"nemotron", .traits = FC_HF_PLAIN_MLP | FC_HF_USUAL_KV},
    {"starcoder2", .traits = FC_HF_PLAIN_MLP | FC_HF_TIED | FC_HF_WINDOWS},
    {"gpt2", .traits = GPT},
    {"gpt_bigcode", GPT, .quirk = FC_HF_MULTI_QUERY},
    {"opt", GPT, .quirk = FC_HF_OPT},
    {"gpt_neox gptj", .traits = CLASSIC},
    {"bloom", .traits = CLASSIC | FC_HF_TIED},
    {"falcon", CLASSIC | FC_HF_TIED, .quirk = FC_HF_MULTI_QUERY},
    {"mpt", CLASSIC | FC_HF_TIED, .quirk = FC_HF_MPT},
    {"bert roberta xlm-roberta", .traits = GPT | FC_HF_ENCODER},
};

const fc_hf_architecture *fc_hf_architecture_at(size_t index) {
    return index < FC_COUNT_OF(architectures) ? &architectures[index] : NULL;
}
