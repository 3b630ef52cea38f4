#include "scenario/key_words.h"

#include <ctype.h>

#include "core/text.h"
#include "scenario/catalog.h"
#include "scenario/value.h"

typedef struct {
    const char *spelt, *read;
} reading;

/* Keys whose own words would not do. */
static const reading whole_keys[] = {
    {"cluster.gpus", "GPUs"},
    {"job.gpus", "GPUs in the job"},
    {"model.preset", "model"},
    {"optical.preset", "optical switch"},
    {"collective.op", "operation"},
    {"collective.size", "message size"},
    {"link.size", "message size"},
    {"network.sharp", "SHARP"},
    {"scale_up.nvls", "NVLS"},
    {"scale_up.domain", "GPUs in a scale-up domain"},
    {"sites.count", "sites"},
    {"sites.distance", "distance between sites"},
    {"sites.rate", "rate between sites"},
    {"training.tokens", "training tokens"},
    {"training.seq_len", "sequence length"},
    {"training.zero", "ZeRO stage"},
    {"cluster.memory", "GPU memory"},
};

/* Sections that are not named before a key's words are left out. */
static const reading sections[] = {{"network", "network"}, {"scale_up", "scale-up"},
                                   {"sites", "site"},      {"model", "model"},
                                   {"optical", "optical"}, {"job", "job"}};

static const reading abbreviations[] = {
    {"tp", "tensor-parallel ranks"},
    {"pp", "pipeline stages"},
    {"cp", "context-parallel ranks"},
    {"ep", "expert-parallel ranks"},
    {"etp", "ranks for each expert"},
    {"dp", "data-parallel ranks"},
    {"vpp", "virtual stages"},
    {"ber", "bit error rate"},
    {"ttft", "first-token"},
    {"tpot", "time-per-token"},
    {"mtbf", "time between failures"},
    {"flops", "FLOP/s"},
    {"gpus", "GPUs"},
    {"nics", "NICs"},
    {"sms", "SMs"},
    {"moe", "MoE"},
    {"lora", "LoRA"},
    {"dims", "dimensions"},
    {"dtype", "data type"},
};

static const char capitals[] =
    "gpu nic fec pue kv ffn mlp mtp bf16 fp8 fp4 fp32 sharp nvls ll ll128";

static const char *reading_of(const char *word, const reading *table, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(word, table[i].spelt) == 0) {
            return table[i].read;
        }
    }
    return NULL;
}

static void add_word(char *word, fc_words *out) {
    const char *read = reading_of(word, abbreviations, FC_COUNT_OF(abbreviations));
    const bool is_capitals = fc_text_has_word(capitals, word);
    for (char *at = word; is_capitals && *at != '\0'; at++) {
        *at = (char)toupper((unsigned char)*at);
    }
    fc_text_append(out->text, sizeof out->text, "%s%s", out->text[0] != '\0' ? " " : "",
                   read != NULL ? read : word);
}

fc_words fc_key_in_words(fc_key key) {
    fc_words out = {""};
    fc_key_name name = fc_key_full_name(key);
    const char *whole = reading_of(name.text, whole_keys, FC_COUNT_OF(whole_keys));
    const char *lead =
        whole != NULL ? whole : reading_of(fc_key_section(key), sections, FC_COUNT_OF(sections));
    fc_text_append(out.text, sizeof out.text, "%s", lead != NULL ? lead : "");
    char *rest = NULL;
    for (char *word = strtok_r(strchr(name.text, '.') + 1, "_", &rest);
         whole == NULL && word != NULL; word = strtok_r(NULL, "_", &rest)) {
        add_word(word, &out);
    }
    out.text[0] = (char)toupper((unsigned char)out.text[0]);
    return out;
}

static bool names_a_preset(fc_key key, fc_value value) {
    return fc_key_parameter(key)->field.type == FC_TYPE_PRESET && value.number != 0;
}

fc_words fc_value_in_words(fc_key key, fc_value value) {
    fc_words out = {""};
    fc_text_append(out.text, sizeof out.text, "%s",
                   names_a_preset(key, value) ? fc_preset_of((fc_preset_id)value.number)->title
                                              : fc_value_show(fc_key_parameter(key), value).text);
    fc_text_keep_valid_utf8(out.text);
    return out;
}

fc_words fc_setting_in_words(fc_key key, fc_value value) {
    if (names_a_preset(key, value)) {
        return fc_value_in_words(key, value);
    }
    fc_words out = fc_key_in_words(key);
    fc_text_append(out.text, sizeof out.text, " %s", fc_value_in_words(key, value).text);
    fc_text_keep_valid_utf8(out.text);
    return out;
}
