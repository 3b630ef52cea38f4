#include "calibration/logs/devices.h"

#include <string.h>
#include <strings.h>

static const char NAME_BREAKS[] = " -_/";

static bool has_part(const char *name, const char *part, size_t length) {
    while (*name != '\0') {
        const size_t span = strcspn(name, NAME_BREAKS);
        if (span == length && strncasecmp(name, part, length) == 0) {
            return true;
        }
        name += span + (name[span] != '\0');
    }
    return false;
}

static bool has_every_part(const char *name, const char *parts) {
    while (*parts != '\0') {
        const size_t span = strcspn(parts, NAME_BREAKS);
        if (!has_part(name, parts, span)) {
            return false;
        }
        parts += span + (parts[span] != '\0');
    }
    return true;
}

/* A PCIe or NVL card has other links than the module of the same name. */
static bool has_same_form(const char *device, const char *preset) {
    return has_every_part(device, "PCIe") == has_every_part(preset, "PCIe") &&
           has_every_part(device, "NVL") == has_every_part(preset, "NVL");
}

fc_preset_id fc_gpu_of_device(const char *device) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t id = 1; id < catalog->preset_count; id++) {
        const fc_preset *preset = &catalog->presets[id];
        if (preset->kind == FC_PRESET_GPU && !preset->is_family &&
            has_every_part(device, preset->name) && has_same_form(device, preset->name)) {
            return (fc_preset_id)id;
        }
    }
    return 0;
}
