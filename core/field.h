/* A typed place in a struct. Parameter tables and column tables are both lists of these. */
#ifndef FC_CORE_FIELD_H
#define FC_CORE_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/numeric.h"

/* A preset's place in the catalog, counted from 1; 0 is none. */
typedef uint16_t fc_preset_id;

typedef enum {
    FC_TYPE_REAL,   /* double */
    FC_TYPE_COUNT,  /* int64_t */
    FC_TYPE_FLAG,   /* bool */
    FC_TYPE_CHOICE, /* an enum, named by the row's `choices` */
    FC_TYPE_PRESET, /* fc_preset_id */
    FC_TYPE_DIMS,   /* fc_dims */
    FC_TYPE_TEXT    /* const char *, borrowed; NULL is empty */
} fc_type;

typedef struct {
    fc_type type;
    size_t offset;
} fc_field;

/* Fills a row's `field` from a struct member, whose C type decides the fc_type. */
// clang-format off
#define FC_FIELD(structure, member)                   \
    .field = {_Generic(((structure *)NULL)->member,   \
                       double: FC_TYPE_REAL,          \
                       int64_t: FC_TYPE_COUNT,        \
                       bool: FC_TYPE_FLAG,            \
                       unsigned int: FC_TYPE_CHOICE,  \
                       fc_preset_id: FC_TYPE_PRESET,  \
                       fc_dims: FC_TYPE_DIMS,         \
                       const char *: FC_TYPE_TEXT),   \
              offsetof(structure, member)}
// clang-format on

/* Every type but text and dims travels as a number. */
typedef union {
    double number;
    const char *text;
    fc_dims dims;
} fc_value;

static inline bool fc_field_is_numeric(fc_field field) {
    return field.type == FC_TYPE_REAL || field.type == FC_TYPE_COUNT;
}

/* The value of a numeric field. */
static inline double fc_field_number(fc_field field, const void *structure) {
    const void *place = (const char *)structure + field.offset;
    return field.type == FC_TYPE_REAL ? *(const double *)place : (double)*(const int64_t *)place;
}

fc_value fc_field_load(fc_field field, const void *structure);
void fc_field_store(fc_field field, void *structure, fc_value value);

#endif
