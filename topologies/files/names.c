#include "topologies/files/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { FIRST_CAPACITY = 64 };

struct fc_name_slot {
    const char *name; /* NULL in a free slot */
    uint32_t hash;
    uint32_t scope;
    uint32_t place;
};

/* FNV-1a, on bytes with the bit for letter case set. */
static uint32_t hash_of(uint32_t scope, const char *name) {
    uint32_t hash = 2166136261U ^ scope * 2654435761U;
    for (; *name != '\0'; name++) {
        hash = (hash ^ ((unsigned char)*name | 0x20U)) * 16777619U;
    }
    return hash ^ hash >> 15;
}

/* The slot that holds the key, or the free one where it belongs. */
static struct fc_name_slot *slot_of(const fc_name_index *index, struct fc_name_slot key) {
    for (uint32_t at = key.hash;; at++) {
        struct fc_name_slot *slot = &index->slots[at & (index->capacity - 1)];
        if (slot->name == NULL || (slot->hash == key.hash && slot->scope == key.scope &&
                                   strcasecmp(slot->name, key.name) == 0)) {
            return slot;
        }
    }
}

uint32_t fc_name_find(const fc_name_index *index, uint32_t scope, const char *name) {
    if (index->count == 0) {
        return FC_NOWHERE;
    }
    const struct fc_name_slot *slot =
        slot_of(index, (struct fc_name_slot){name, hash_of(scope, name), scope, 0});
    return slot->name != NULL ? slot->place : FC_NOWHERE;
}

static bool grow(fc_name_index *index, fc_arena *arena) {
    fc_name_index larger = {.count = index->count,
                            .capacity = index->count == 0 ? FIRST_CAPACITY : 2 * index->capacity};
    larger.slots = fc_arena_alloc(arena, larger.capacity, sizeof *larger.slots);
    if (larger.slots == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < index->capacity; i++) {
        if (index->slots[i].name != NULL) {
            *slot_of(&larger, index->slots[i]) = index->slots[i];
        }
    }
    *index = larger;
    return true;
}

bool fc_name_add(fc_name_index *index, fc_arena *arena, uint32_t scope, const char *name,
                 uint32_t place) {
    if (name == NULL || (index->count >= index->capacity / 4 * 3 && !grow(index, arena))) {
        return false;
    }
    const struct fc_name_slot key = {name, hash_of(scope, name), scope, place};
    *slot_of(index, key) = key;
    index->count++;
    return true;
}

static size_t significant_digits(const char **text) {
    while (**text == '0') {
        ++*text;
    }
    size_t digits = 0;
    while (isdigit((unsigned char)(*text)[digits])) {
        digits++;
    }
    return digits;
}

int fc_name_compare(const char *left, const char *right) {
    const char *one = left;
    const char *other = right;
    while (*one != '\0' || *other != '\0') {
        size_t length = 1;
        int order = tolower((unsigned char)*one) - tolower((unsigned char)*other);
        if (isdigit((unsigned char)*one) && isdigit((unsigned char)*other)) {
            length = significant_digits(&one);
            const size_t other_length = significant_digits(&other);
            order = length == other_length  ? memcmp(one, other, length)
                    : length < other_length ? -1
                                            : 1;
        }
        if (order != 0) {
            return order;
        }
        one += length;
        other += length;
    }
    return strcasecmp(left, right);
}
