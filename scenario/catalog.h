/* Presets and fitted constants. tools/compile_catalog.c turns the JSON files in the presets and
 * constants folders into these tables; docs/extending.md describes the files. */
#ifndef FC_SCENARIO_CATALOG_H
#define FC_SCENARIO_CATALOG_H

#include "scenario/parameter.h"

typedef struct {
    fc_key key;
    fc_value value;
    fc_standing standing;
    const char *source;
} fc_preset_value;

typedef struct {
    const char *name;
    const char *title;
    fc_preset_kind kind;
    fc_preset_id base; /* supplies whatever this preset leaves out */
    bool is_family;    /* only a base and a scope for constants; cannot be chosen */
    const fc_preset_value *values;
    size_t value_count;
} fc_preset;

/* A value for `key` wherever `selector` names the preset `scope` or one based on it. Shipped
 * constants, a user's calibration and a buyer's price list are all lists of these. */
typedef struct {
    fc_key key;
    fc_key selector;
    fc_preset_id scope; /* 0 applies everywhere */
    double value;
    double log_sd; /* standard deviation of ln(value); 0 if exact */
    double prior;  /* the value before any fit */
    double prior_log_sd;
    const char *source;      /* the file that holds it */
    fc_preset_id split_from; /* the faster link whose quoted switch gave this price, or 0 */
} fc_constant;

typedef struct {
    const fc_preset *presets; /* presets[0] holds the parameter table's own defaults */
    size_t preset_count;
    const fc_constant *constants;
    size_t constant_count;
} fc_catalog;

const fc_catalog *fc_builtin_catalog(void);

const fc_preset *fc_preset_of(fc_preset_id id);

/* Finds a preset or a family by name; 0 if there is none. */
fc_preset_id fc_preset_find(fc_preset_kind kind, const char *name);

/* Whether `id` is `ancestor` or is based on it. */
bool fc_preset_descends(fc_preset_id id, fc_preset_id ancestor);

/* What a preset, its bases or else the parameter table give for a numeric key. */
double fc_preset_number(fc_preset_id id, fc_key key);

const char *fc_preset_kind_name(fc_preset_kind kind);

#endif
