#include "scenario/catalog.h"

#include "core/text.h"

const fc_preset *fc_preset_of(fc_preset_id id) {
    return &fc_builtin_catalog()->presets[id];
}

fc_preset_id fc_preset_find(fc_preset_kind kind, const char *name) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t id = 1; id < catalog->preset_count; id++) {
        if (catalog->presets[id].kind == kind &&
            fc_text_same_name(name, catalog->presets[id].name)) {
            return (fc_preset_id)id;
        }
    }
    return 0;
}

bool fc_preset_descends(fc_preset_id id, fc_preset_id ancestor) {
    while (id != 0 && id != ancestor) {
        id = fc_preset_of(id)->base;
    }
    return id == ancestor;
}

double fc_preset_number(fc_preset_id id, fc_key key) {
    const fc_preset *preset = fc_preset_of(id);
    for (size_t i = 0; i < preset->value_count; i++) {
        if (fc_key_equal(preset->values[i].key, key)) {
            return preset->values[i].value.number;
        }
    }
    return id != 0 ? fc_preset_number(preset->base, key) : 0;
}

const char *fc_preset_kind_name(fc_preset_kind kind) {
    static const char *const names[] = {
        [FC_PRESET_GPU] = "gpu",     [FC_PRESET_LINK] = "link",   [FC_PRESET_OPTICAL] = "optical",
        [FC_PRESET_MODEL] = "model", [FC_PRESET_STACK] = "stack", [FC_PRESET_ENGINE] = "engine"};
    return names[kind];
}
