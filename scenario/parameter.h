/* The parameter table. One row drives JSON, --set, sweeps, CSV columns, fitting, the schema, `list`
 * and the reference page. Rows live in scenario/parameters/, one group for each struct. */
#ifndef FC_SCENARIO_PARAMETER_H
#define FC_SCENARIO_PARAMETER_H

#include "core/field.h"
#include "core/status.h"
#include "core/text.h"
#include "core/unit.h"

typedef enum {
    FC_SETTING,   /* a choice that is the user's to make, not a claim about the world */
    FC_PUBLISHED, /* read in the source named */
    FC_DERIVED,   /* arithmetic on published figures */
    FC_FITTED,    /* fitted to measurements */
    FC_ASSUMED    /* no source was found, or it was not verified */
} fc_standing;

typedef enum {
    FC_PRESET_GPU,
    FC_PRESET_LINK,
    FC_PRESET_OPTICAL,
    FC_PRESET_MODEL,
    FC_PRESET_STACK,
    FC_PRESET_ENGINE,
    FC_PRESET_KINDS
} fc_preset_kind;

typedef struct {
    const char *name; /* without the section */
    fc_field field;
    fc_unit unit;
    double min, max;            /* reals and counts, inclusive */
    const char *initial;        /* the default, as a user would type it */
    const char *zero_word;      /* "auto", "none" or the like: accepted, and stored as zero */
    const char *const *choices; /* names of an enum's values, in order, ending in NULL */
    fc_preset_kind preset_kind;
    bool zero_is_a_value; /* of a number, whose `zero_word` is then stored as FC_UNSET */
    bool is_list;         /* text of comma-separated items; JSON may give an array */
    bool is_path;         /* text; in a scenario file, relative to that file */
    bool selects;         /* text that is read along with a file, before the other values */
    bool is_label;        /* text that no model reads */
    fc_standing standing; /* of the default */
    const char *source;   /* of the default */
    const char *help;
    const char *advice; /* added to the refusal of a value; may be NULL */
} fc_parameter;

static inline bool fc_parameter_is_numeric(const fc_parameter *parameter) {
    return fc_field_is_numeric(parameter->field);
}

enum { FC_MAX_GROUP_ROWS = 64, FC_MAX_GROUPS = 40 };

typedef struct {
    const fc_parameter *rows;
    size_t count;
} fc_parameter_rows;

/* Defines the rows that scenario/parameters/groups.h declares. */
#define FC_DEFINE_PARAMETERS(name, array)                                     \
    _Static_assert(FC_COUNT_OF(array) <= FC_MAX_GROUP_ROWS, "too many rows"); \
    const fc_parameter_rows name = {array, FC_COUNT_OF(array)}

/* One parameter in one section. */
typedef struct {
    uint8_t group;
    uint8_t row;
    const char *job; /* the entry of `jobs` that it is for; NULL for the whole scenario */
} fc_key;

typedef struct {
    char text[128];
} fc_key_name;

const fc_parameter *fc_key_parameter(fc_key key);
const char *fc_key_section(fc_key key);
fc_key_name fc_key_full_name(fc_key key); /* "network.rate" */
fc_field fc_key_field(fc_key key);        /* its place in fc_scenario */

static inline bool fc_key_equal(fc_key left, fc_key right) {
    return left.group == right.group && left.row == right.row &&
           (left.job == NULL || right.job == NULL ? left.job == right.job
                                                  : fc_text_same_name(left.job, right.job));
}

static inline fc_key fc_key_shared(fc_key key) {
    key.job = NULL;
    return key;
}

typedef enum { FC_NO_FABRIC, FC_SCALE_UP_FABRIC, FC_NETWORK_FABRIC } fc_key_fabric;

fc_key_fabric fc_key_fabric_of(fc_key key);

/* Visits every key: `for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key))`. */
bool fc_key_exists(fc_key key);
fc_key fc_key_next(fc_key key);

/* Looks up "section.name" in any letter case. */
bool fc_key_named(const char *full_name, fc_key *found);

/* The keys that something reads. Each list is separated by spaces. */
typedef struct {
    const char *sections; /* NULL for all */
    const char *except;   /* keys or sections; may be NULL */
} fc_key_filter;

/* The keys that pose the question of one study, in sections that others read too. */
#define FC_COLLECTIVE_QUESTION                                                               \
    "collective.op collective.algorithm collective.size collective.tokens collective.dtype " \
    "collective.imbalance "
#define FC_OPTICAL_QUESTION                                                                \
    "optical.size optical.mesh_op optical.mesh_size optical.mesh_count optical.rail_size " \
    "optical.static_share "

/* A NULL filter passes every key. */
bool fc_key_passes(const fc_key_filter *filter, fc_key key);

/* The known section with this name in any letter case, or NULL. */
const char *fc_section_find(const char *name);

const char *fc_standing_name(fc_standing standing);

#endif
