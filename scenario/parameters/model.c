#include "scenario/parameters/groups.h"

#define MODEL(member) FC_FIELD(fc_model_spec, member)

enum { MAX_LAYERS = 4096, MAX_HEADS = 4096, MAX_HEAD_DIM = 16384, MAX_WIDTH = 1 << 20 };
enum { MAX_EXPERTS = 65536, MAX_TOKENS = 1 << 24 };

static const char *const placements[] = {"auto", "leading", "alternating", NULL};

static const fc_parameter rows[] = {
    {"preset", MODEL(preset), .initial = "none", "none", .preset_kind = FC_PRESET_MODEL,
     .help = "A published model. Any value of its shape can be overridden."},
    {"hf_config", MODEL(hf_config), .initial = "none", "none", .is_path = true,
     .help = "A Hugging Face config.json to take the shape from."},
    {"name", MODEL(name), .initial = "none", "none", .is_label = true,
     .help = "A label for the output; it does not choose a preset."},
    {"layers", MODEL(layers), FC_UNIT_COUNT, 1, MAX_LAYERS, "none", "none",
     .help = "Transformer layers, without those for multi-token prediction."},
    {"hidden", MODEL(hidden), FC_UNIT_COUNT, 1, MAX_WIDTH, "none", "none",
     .help = "Width of the residual stream."},
    {"ffn_hidden", MODEL(ffn_hidden), FC_UNIT_COUNT, 1, 4 * MAX_WIDTH, "auto", "auto",
     .help = "Inner width of a dense MLP; auto is 4 x hidden, or 8/3 x hidden if it is gated."},
    {"gated_mlp", MODEL(gated_mlp), .initial = "on",
     .help = "MLPs have three matrices (SwiGLU, GeGLU) rather than two."},
    {"heads", MODEL(heads), FC_UNIT_COUNT, 1, MAX_HEADS, "none", "none", .help = "Query heads."},
    {"kv_heads", MODEL(kv_heads), FC_UNIT_COUNT, 1, MAX_HEADS, "auto", "auto",
     .help = "Key and value heads; auto is one for each query head."},
    {"head_dim", MODEL(head_dim), FC_UNIT_COUNT, 1, MAX_HEAD_DIM, "auto", "auto",
     .help = "Size of a head, without the rotary part under MLA; auto is hidden / heads."},
    {"causal", MODEL(causal), .initial = "on",
     .help = "A token attends only to those before it; off for an encoder such as BERT."},
    {"vocab", MODEL(vocab), FC_UNIT_COUNT, 1, MAX_TOKENS, "none", "none",
     .help = "Tokens in the vocabulary."},
    {"learned_positions", MODEL(learned_positions), FC_UNIT_COUNT, 0, MAX_TOKENS, "0",
     .help = "Rows in a learned position table; 0 for rotary or ALiBi positions."},
    {"tied_embeddings", MODEL(tied_embeddings), .initial = "off",
     .help = "The output layer reuses the embedding table."},
    {"experts", MODEL(experts), FC_UNIT_COUNT, 0, MAX_EXPERTS, "0",
     .help = "Routed experts in each expert layer; 0 for a dense model."},
    {"top_k", MODEL(top_k), FC_UNIT_COUNT, 0, MAX_EXPERTS, "0",
     .help = "Routed experts that each token visits."},
    {"expert_ffn_hidden", MODEL(expert_ffn_hidden), FC_UNIT_COUNT, 1, 4 * MAX_WIDTH, "auto", "auto",
     .help = "Inner width of one expert; auto is ffn_hidden."},
    {"shared_experts", MODEL(shared_experts), FC_UNIT_COUNT, 0, MAX_EXPERTS, "0",
     .help = "Experts that every token visits, each as wide as a routed one."},
    {"dense_layers", MODEL(dense_layers), FC_UNIT_COUNT, 0, MAX_LAYERS, "0",
     .help = "Layers of a mixture of experts that have a dense MLP instead."},
    {"dense_placement", MODEL(dense_placement), .initial = "auto", .choices = placements,
     .help = "Where those layers are; auto alternates them if they are at least half of all."},
    {"q_lora_rank", MODEL(q_lora_rank), FC_UNIT_COUNT, 0, MAX_WIDTH, "0",
     .help = "Size of the queries' latent vector under MLA; 0 projects them directly."},
    {"kv_lora_rank", MODEL(kv_lora_rank), FC_UNIT_COUNT, 0, MAX_WIDTH, "0",
     .help = "Size of the latent vector for keys and values. Above 0 it turns on multi-head "
             "latent attention (MLA)."},
    {"qk_rope_dim", MODEL(qk_rope_dim), FC_UNIT_COUNT, 0, MAX_HEAD_DIM, "0",
     .help = "Rotary part of a head under MLA."},
    {"v_head_dim", MODEL(v_head_dim), FC_UNIT_COUNT, 1, MAX_HEAD_DIM, "auto", "auto",
     .help = "Size of a value head; auto is head_dim."},
    {"mtp_layers", MODEL(mtp_layers), FC_UNIT_COUNT, 0, 16, "0",
     .help = "Extra layers that each predict one further token."},
    {"sliding_window", MODEL(sliding_window), FC_UNIT_COUNT, 0, MAX_TOKENS, "0",
     .help = "Keys that a query sees in a sliding-window layer; 0 for no such layers."},
    {"sliding_layers", MODEL(sliding_layers), FC_UNIT_COUNT, 1, MAX_LAYERS, "auto", "auto",
     .help = "Layers with that window; auto is all of them."},
    {"global_head_dim", MODEL(global_head_dim), FC_UNIT_COUNT, 1, MAX_HEAD_DIM, "auto", "auto",
     .help = "Size of a head in the layers without a window; auto is head_dim."},
    {"global_kv_heads", MODEL(global_kv_heads), FC_UNIT_COUNT, 1, MAX_HEADS, "auto", "auto",
     .help = "Key and value heads in the layers without a window; auto is kv_heads."},
    {"max_nodes_per_token", MODEL(max_nodes_per_token), FC_UNIT_COUNT, 1, MAX_EXPERTS, "none",
     "none", .help = "The most nodes that the router sends one token to."},
};

FC_DEFINE_PARAMETERS(fc_model_parameters, rows);
