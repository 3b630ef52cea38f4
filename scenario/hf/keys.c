#include "scenario/hf/keys.h"

#include <math.h>

static const double largest_count = 1e9;

static const char *next_word(const char *words) {
    words += strcspn(words, " ");
    return words + strspn(words, " ");
}

static bool starts_with_word(const char *words, const char *word) {
    const size_t length = strcspn(words, " ");
    return strlen(word) == length && strncmp(words, word, length) == 0;
}

const cJSON *fc_hf_find(const fc_hf_keys *keys, const char *names) {
    for (; *names != '\0' && cJSON_IsObject(keys->object); names = next_word(names)) {
        const cJSON *member = NULL;
        cJSON_ArrayForEach (member, keys->object) {
            if (starts_with_word(names, member->string) && !cJSON_IsNull(member)) {
                return member;
            }
        }
    }
    return NULL;
}

bool fc_hf_is_null(const fc_hf_keys *keys, const char *name) {
    return cJSON_IsNull(cJSON_GetObjectItemCaseSensitive(keys->object, name));
}

void fc_hf_refuse(fc_hf_keys *keys, const cJSON *member, const char *problem) {
    if (keys->status == FC_OK) {
        keys->status =
            FC_REFUSE(keys->error, "line %d: %s %s", fc_json_line(member), member->string, problem);
    }
}

int64_t fc_hf_count(fc_hf_keys *keys, const char *names, int64_t fallback) {
    const cJSON *member = fc_hf_find(keys, names);
    if (member == NULL) {
        return fallback;
    }
    if (cJSON_IsArray(member)) {
        fc_hf_refuse(keys, member, "differs from layer to layer, which cannot be represented");
        return fallback;
    }
    const double value = member->valuedouble;
    if (!cJSON_IsNumber(member) || value < 0 || value > largest_count || value != floor(value)) {
        fc_hf_refuse(keys, member, "must be a whole number from 0 to 1,000,000,000");
        return fallback;
    }
    return (int64_t)value;
}

bool fc_hf_flag(fc_hf_keys *keys, const char *names, bool fallback) {
    const cJSON *member = fc_hf_find(keys, names);
    if (member != NULL && !cJSON_IsBool(member)) {
        fc_hf_refuse(keys, member, "must be true or false");
    }
    return cJSON_IsBool(member) ? cJSON_IsTrue(member) : fallback;
}

int64_t fc_hf_needed(fc_hf_keys *keys, const char *names, int64_t fallback) {
    const int64_t value = fc_hf_count(keys, names, fallback);
    if (value == 0 && keys->status == FC_OK) {
        keys->status = FC_REFUSE(keys->error, "%.*s is missing or 0; it must be above 0",
                                 (int)strcspn(names, " "), names);
    }
    return value;
}

int64_t fc_hf_count_kinds(fc_hf_keys *keys, const cJSON *list, int64_t layers, const char *counted,
                          const char *others) {
    int64_t count = 0;
    const cJSON *kind = NULL;
    cJSON_ArrayForEach (kind, list) {
        const char *name = cJSON_IsString(kind) ? kind->valuestring : "";
        if (fc_text_has_word(counted, name)) {
            count++;
        } else if (!fc_text_has_word(others, name)) {
            fc_error problem;
            fc_error_set(&problem, "has \"%.40s\" layers, which cannot be represented", name);
            fc_hf_refuse(keys, list, problem.message);
        }
    }
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != layers) {
        fc_hf_refuse(keys, list, "must be a list with one item for each layer");
    }
    return count;
}

void fc_hf_require(fc_hf_keys *keys, const char *name) {
    if (cJSON_GetObjectItemCaseSensitive(keys->object, name) == NULL && keys->status == FC_OK) {
        keys->status = FC_REFUSE(keys->error,
                                 "%s is missing, and this type's default is unknown; add it", name);
    }
}
