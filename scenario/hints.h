/* The parameter that a user probably meant. */
#ifndef FC_SCENARIO_HINTS_H
#define FC_SCENARIO_HINTS_H

#include "scenario/parameter.h"

enum { FC_MOST_MEANINGS = 12 };

typedef struct {
    size_t count;
    fc_key keys[FC_MOST_MEANINGS]; /* the likeliest first */
} fc_meanings;

/* The keys among `read` that a name in everyday words plainly means: "GPU count", "ranks". */
fc_meanings fc_plain_meanings(const char *name, const fc_key_filter *read);

/* The key among `read` nearest to `name`, and how many edits away it is. A name may lack its
 * section. */
fc_key fc_key_nearest(const char *name, const fc_key_filter *read, size_t *distance);

/* Looks up "section.name" among all keys. The message suggests one, from `read` if one is near. */
fc_status fc_key_find_for(const char *full_name, const fc_key_filter *read, fc_key *key,
                          fc_error *error);

static inline fc_status fc_key_find(const char *full_name, fc_key *key, fc_error *error) {
    return fc_key_find_for(full_name, NULL, key, error);
}

#endif
