#include "studies/serve/words.h"

#include "core/text.h"

const fc_serve_term *fc_token_part_term(fc_token_part part) {
    static const fc_serve_term terms[FC_TOKEN_PARTS] = {
        [FC_TOKEN_WEIGHTS] = {"weights", "Dense weights",
                              "it falls with a larger serving.tp, a narrower precision or drafts"},
        [FC_TOKEN_EXPERTS] = {"experts", "Experts",
                              "it falls with a larger replica or a narrower precision"},
        [FC_TOKEN_ATTENTION] = {"attention", "Attention and its cache",
                                "it falls with a smaller batch or a narrower serving.kv_precision"},
        [FC_TOKEN_KERNELS] = {"kernels", "Starting kernels",
                              "only serving.draft_tokens spreads it over more tokens"},
        [FC_TOKEN_TENSOR] = {"tensor", "Tensor AllReduces",
                             "it falls with a smaller serving.tp or a quicker scale-up fabric"},
        [FC_TOKEN_EXCHANGE] = {"exchange", "Expert exchange",
                               "it falls with a faster fabric or a larger scale-up domain"},
        [FC_TOKEN_PIPELINE] = {"pipeline", "Pipeline", "it falls with fewer or evener stages"},
        [FC_TOKEN_DRAFTS] = {"drafts", "Drafting", "it falls with fewer serving.draft_tokens"},
        [FC_TOKEN_HOST] = {"host", "Host and lockstep",
                           "it falls with a smaller batch, or with one attention rank and stage"},
        [FC_TOKEN_STALLS] = {"prefill", "Other requests' prefill",
                             "serving.pools=separate removes it"}};
    return &terms[part];
}

const fc_serve_term *fc_serving_bound_term(fc_serving_bound bound) {
    static const fc_serve_term terms[] = {
        [FC_SERVING_CACHE] = {"kv-cache", .label = "the batch that the KV cache holds"},
        [FC_SERVING_MAX_BATCH] = {"max-batch",
                                  .label = "the engine's largest batch, serving.max_batch"},
        [FC_SERVING_TOKEN_BUDGET] = {"token-budget", .label = "prefill, which fills every step"},
        [FC_SERVING_PREFILL_POOL] = {"prefill-pool", .label = "the prefill pool"},
        [FC_SERVING_CACHE_TRANSFER] = {"kv-transfer", .label = "the KV transfer between the pools"},
        [FC_SERVING_TTFT_TARGET] = {"ttft-target", .label = "the target for the first token"},
        [FC_SERVING_TPOT_TARGET] = {"tpot-target", .label = "the target for the time per token"},
        [FC_SERVING_LATENCY_TARGET] = {"latency-target",
                                       .label = "the target for the whole request"}};
    return &terms[bound];
}

fc_token_part fc_token_limit(const fc_serving_step *token) {
    fc_token_part largest = FC_TOKEN_WEIGHTS;
    for (fc_token_part part = FC_TOKEN_WEIGHTS; part <= FC_TOKEN_STALLS; part++) {
        largest = token->part_s[part] > token->part_s[largest] ? part : largest;
    }
    return largest;
}

fc_serve_phrase fc_replica_phrase(const fc_replica_layout *layout) {
    const struct {
        const char *name;
        int64_t ranks;
    } degrees[] = {
        {"TP", layout->tp}, {"DP", layout->attention_dp}, {"EP", layout->ep}, {"PP", layout->pp}};
    fc_serve_phrase phrase = {""};
    for (size_t i = 0; i < FC_COUNT_OF(degrees); i++) {
        if (degrees[i].ranks > 1) {
            fc_text_append(phrase.text, sizeof phrase.text, "%s%s %lld",
                           phrase.text[0] != '\0' ? ", " : "", degrees[i].name,
                           (long long)degrees[i].ranks);
        }
    }
    return phrase.text[0] != '\0' ? phrase : (fc_serve_phrase){"one GPU"};
}

fc_serve_phrase fc_deployment_phrase(const fc_deployment *deployment) {
    fc_serve_phrase phrase = {""};
    if (deployment->workers > 0) {
        fc_text_append(phrase.text, sizeof phrase.text, "prefill %lld x (%s), ",
                       (long long)deployment->workers,
                       fc_replica_phrase(&deployment->worker.layout).text);
    }
    fc_text_append(phrase.text, sizeof phrase.text, "%s%lld x (%s)",
                   deployment->is_separate ? "decode " : "", (long long)deployment->replicas,
                   fc_replica_phrase(&deployment->replica.layout).text);
    return phrase;
}

fc_serve_phrase fc_percentile_phrase(fc_percentile percentile) {
    fc_serve_phrase phrase = {""};
    if (percentile.probability == 0) {
        return (fc_serve_phrase){"the mean"};
    }
    fc_text_append(phrase.text, sizeof phrase.text, "p%g", 100 * percentile.probability);
    return phrase;
}
