/* The ground that the published measurements cover, parameter by parameter. `make refit` writes it
 * to calibration/measured_ground.json, and tools/compile_ground.c turns that into these tables. */
#ifndef FC_ANALYSIS_EVIDENCE_GROUND_H
#define FC_ANALYSIS_EVIDENCE_GROUND_H

#include <float.h>

#include "analysis/evidence/forecast.h"

/* The values of one parameter that were measured. */
typedef struct {
    float low, high; /* of the positive numbers; low > high if there were none */
    uint32_t words;  /* a bit for each other value */
} fc_extent;

/* The bit of fc_extent.words for a number that is not positive: zero, or FC_UNSET. */
static inline uint32_t fc_number_word(double number) {
    return number == 0 ? 1 : 2;
}

/* The bit for a value that is not a number. Text and dims are only given or not. */
static inline uint32_t fc_value_word_bit(fc_field field, fc_value value) {
    if (field.type == FC_TYPE_TEXT) {
        return value.text != NULL && value.text[0] != '\0' ? 2 : 1;
    }
    if (field.type == FC_TYPE_DIMS) {
        return value.dims.extent[0] != FC_AUTO ? 2 : 1;
    }
    return UINT32_C(1) << ((unsigned)value.number % 32);
}

static inline fc_extent fc_empty_extent(void) {
    return (fc_extent){.low = FLT_MAX};
}

static inline void fc_extent_include(fc_extent *extent, fc_field field, fc_value value) {
    if (!fc_field_is_numeric(field)) {
        extent->words |= fc_value_word_bit(field, value);
    } else if (value.number > 0) {
        extent->low = (float)fc_min(extent->low, value.number);
        extent->high = (float)fc_max(extent->high, value.number);
    } else {
        extent->words |= fc_number_word(value.number);
    }
}

/* The extent of the parameter table's own value; a preset's is empty. */
static inline fc_extent fc_extent_of_default(fc_key key, const fc_preset *defaults) {
    const fc_field field = fc_key_field(key);
    fc_value value = {.dims = {{0}}};
    for (size_t i = 0; i < defaults->value_count; i++) {
        value = fc_key_equal(defaults->values[i].key, key) ? defaults->values[i].value : value;
    }
    fc_extent extent = fc_empty_extent();
    if (field.type != FC_TYPE_PRESET) {
        fc_extent_include(&extent, field, value);
    }
    return extent;
}

typedef struct {
    fc_field field;
    fc_key key;
    fc_key_fabric fabric; /* through which it acts; placement acts through the network */
    bool is_hardware;     /* so its extent is that of the family of GPU or link */
    uint32_t auto_words;  /* values that leave the choice to the model, and are never outside */
    const char *basis;    /* "unmeasured network.rate" */
} fc_ground_key;

/* Beyond its extent by these factors, a value is still not told apart by any measured case. */
typedef struct {
    float below, above;
} fc_slack;

/* Whether the value lies in the extent, given its slack, or leaves the choice to the model. */
static inline bool fc_extent_holds(const fc_extent *extent, fc_slack slack, uint32_t auto_words,
                                   fc_field field, fc_value value) {
    if (fc_field_is_numeric(field) && value.number > 0) {
        return value.number * slack.below >= extent->low &&
               value.number <= (double)extent->high * slack.above;
    }
    const uint32_t word =
        fc_field_is_numeric(field) ? fc_number_word(value.number) : fc_value_word_bit(field, value);
    return (word & (extent->words | auto_words)) != 0;
}

enum { FC_END_OF_KEYS = UINT16_MAX };

/* Arrays of extents and slacks go by fc_ground.keys. */
typedef struct {
    const fc_extent *extents;
    const fc_slack *slacks;
    uint64_t heeded[FC_MAX_GROUPS]; /* as fc_scenario.user_set: the keys that have an effect */
} fc_regime_ground;

typedef struct {
    fc_regime_ground regimes[FC_MAX_REGIMES];
    const fc_extent *const *hardware; /* for each preset, its family's; NULL if never measured */
    const bool *has_runs;             /* for each preset of a GPU, whether it was measured itself */
    /* Lists of places in fc_ground.keys. A preset's has the keys that it may put outside: its other
     * values were found inside at build time, which keeps the basis cheap. */
    const uint16_t *const *suspects;
    const uint16_t *chosen;    /* the keys that a search may choose */
    const uint16_t *from_file; /* those that a file may give */
} fc_kind_ground;

typedef struct {
    const fc_ground_key *keys;
    uint16_t first_key[FC_MAX_GROUPS]; /* each group's place in `keys` */
    const fc_field *suppliers;         /* the keys that name a preset or a file */
    size_t supplier_count;
    fc_key selectors[3]; /* of the GPU and the links, by fc_key_fabric */
    fc_kind_ground kinds[FC_FORECAST_KINDS];
} fc_ground;

const fc_ground *fc_measured_ground(void);

/* Whether a key describes the GPU or a fabric, rather than the work. */
static inline bool fc_key_is_hardware(fc_key key) {
    return fc_key_fabric_of(key) != FC_NO_FABRIC || strcmp(fc_key_section(key), "cluster") == 0;
}

/* Whether a key says where the job lies in the network, or who shares it. */
static inline bool fc_key_places_job(fc_key key) {
    return strcmp(fc_key_section(key), "job") == 0 || strcmp(fc_key_section(key), "sites") == 0;
}

/* The nearest family that a preset is based on; its oldest ancestor if there is none. */
static inline fc_preset_id fc_preset_family(fc_preset_id preset) {
    while (!fc_preset_of(preset)->is_family && fc_preset_of(preset)->base != 0) {
        preset = fc_preset_of(preset)->base;
    }
    return preset;
}

/* The preset that names the GPU or a fabric's link. */
static inline const fc_preset_id *fc_hardware_selector(const fc_scenario *scenario,
                                                       fc_key_fabric part) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    return part == FC_NETWORK_FABRIC    ? &hardware->network.link.preset
           : part == FC_SCALE_UP_FABRIC ? &hardware->scale_up.link.preset
                                        : &hardware->gpu.preset;
}

#endif
