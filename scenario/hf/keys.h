/* Checked access to the keys of a config.json. The first fault is kept and later ones are dropped,
 * so callers read all that they need and look at `status` once. */
#ifndef FC_SCENARIO_HF_KEYS_H
#define FC_SCENARIO_HF_KEYS_H

#include "core/text.h"
#include "scenario/json.h"

typedef struct {
    const cJSON *object;
    fc_status status;
    fc_error *error;
} fc_hf_keys;

/* The member with the first of the space-separated names that is not null; NULL if none is. */
const cJSON *fc_hf_find(const fc_hf_keys *keys, const char *names);

/* Whether the key is there and null, which turns a default off. */
bool fc_hf_is_null(const fc_hf_keys *keys, const char *name);

/* `fallback` where the key is absent, null or at fault. */
int64_t fc_hf_count(fc_hf_keys *keys, const char *names, int64_t fallback);
bool fc_hf_flag(fc_hf_keys *keys, const char *names, bool fallback);

/* As fc_hf_count, but the result must be above 0. */
int64_t fc_hf_needed(fc_hf_keys *keys, const char *names, int64_t fallback);

/* Refuses a file without the key, for a type whose default is unknown. */
void fc_hf_require(fc_hf_keys *keys, const char *name);

/* Counts the items that are among `counted` in a list with one kind for each of `layers`, and
 * refuses one that is not among `others` either. */
int64_t fc_hf_count_kinds(fc_hf_keys *keys, const cJSON *list, int64_t layers, const char *counted,
                          const char *others);

/* Records "line N: KEY " followed by the problem. */
void fc_hf_refuse(fc_hf_keys *keys, const cJSON *member, const char *problem);

#endif
