#include "scenario/resolver.h"

#include <stdlib.h>

/* More than the parameter table has keys that select. */
enum { MOST_SELECTORS = 16, SIGNATURE_BYTES = 512, SLOTS_TRIED = 8 };

/* The keys and values that select, as bytes to hash and compare. */
typedef struct {
    size_t length;
    unsigned char bytes[SIGNATURE_BYTES];
} signature;

struct fc_resolver_slot {
    signature chosen;
    fc_scenario scenario;
};

static bool append(signature *self, const void *bytes, size_t length) {
    if (length > SIGNATURE_BYTES - self->length) {
        return false;
    }
    memcpy(self->bytes + self->length, bytes, length);
    self->length += length;
    return true;
}

static bool sign(signature *self, const fc_setting *setting) {
    const uint8_t key[] = {setting->key.group, setting->key.row};
    if (fc_key_parameter(setting->key)->field.type == FC_TYPE_TEXT) {
        const char *path = setting->value.text != NULL ? setting->value.text : "";
        return append(self, key, sizeof key) && append(self, path, strlen(path) + 1);
    }
    const fc_preset_id preset = (fc_preset_id)setting->value.number;
    return append(self, key, sizeof key) && append(self, &preset, sizeof preset);
}

/* FNV-1a. */
static size_t slot_of(const signature *self) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < self->length; i++) {
        hash = (hash ^ self->bytes[i]) * 16777619U;
    }
    return (hash ^ hash >> 16) % FC_RESOLVER_SLOTS;
}

static bool holds(const struct fc_resolver_slot *slot, const signature *chosen) {
    return slot != NULL && slot->chosen.length == chosen->length &&
           memcmp(slot->chosen.bytes, chosen->bytes, chosen->length) == 0;
}

/* The slot that holds this choice, or a free one near its own, or else its own. */
static struct fc_resolver_slot **find_slot(fc_resolver *resolver, const signature *chosen) {
    const size_t own = slot_of(chosen);
    for (size_t i = 0; i < SLOTS_TRIED; i++) {
        struct fc_resolver_slot **slot = &resolver->slots[(own + i) % FC_RESOLVER_SLOTS];
        if (*slot == NULL || holds(*slot, chosen)) {
            return slot;
        }
    }
    return &resolver->slots[own];
}

/* Whether the row sets the keys that the row before did. */
static bool remember_keys(fc_resolver *resolver, const fc_setting *row, size_t row_count) {
    bool same = row_count == resolver->last_count && row_count <= FC_RESOLVER_KEYS;
    for (size_t i = 0; i < row_count && i < FC_RESOLVER_KEYS; i++) {
        same = same && fc_key_equal(row[i].key, resolver->last_keys[i]);
        resolver->last_keys[i] = row[i].key;
    }
    resolver->last_count = row_count;
    return same;
}

fc_status fc_resolver_load(fc_resolver *resolver, const fc_setting *row, size_t row_count,
                           fc_scenario *scenario, fc_error *error) {
    const struct fc_resolver_slot *held =
        remember_keys(resolver, row, row_count) ? resolver->last_slot : NULL;
    resolver->last_slot = NULL;
    fc_setting selectors[MOST_SELECTORS];
    size_t selector_count = 0;
    signature chosen;
    chosen.length = 0;
    for (size_t i = 0; i < row_count; i++) {
        if (row[i].key.job == NULL && fc_key_selects(row[i].key)) {
            if (selector_count == MOST_SELECTORS || !sign(&chosen, &row[i])) {
                return fc_resolve(resolver->inputs, row, row_count, scenario, error);
            }
            selectors[selector_count++] = row[i];
        }
    }
    struct fc_resolver_slot **slot = find_slot(resolver, &chosen);
    if (holds(*slot, &chosen)) {
        if (*slot != held) {
            *scenario = (*slot)->scenario;
        }
    } else {
        FC_TRY(fc_resolve(resolver->inputs, selectors, selector_count, scenario, error));
        *slot = *slot != NULL ? *slot : malloc(sizeof **slot);
        if (*slot == NULL) {
            return FC_OUT_OF_MEMORY(error);
        }
        (*slot)->chosen = chosen;
        (*slot)->scenario = *scenario;
    }
    fc_scenario_put_all(scenario, row, row_count);
    /* What a row changes in a load's jobs is added to the scenario, not written over it. */
    resolver->last_slot =
        scenario->load.jobs.count == 0 && scenario->load.change_count == 0 ? *slot : NULL;
    return FC_OK;
}

void fc_resolver_free(fc_resolver *resolver) {
    resolver->last_slot = NULL;
    for (size_t i = 0; i < FC_RESOLVER_SLOTS; i++) {
        free(resolver->slots[i]);
        resolver->slots[i] = NULL;
    }
}
