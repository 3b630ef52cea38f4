/* Names of devices and ports: looking them up, and putting them in order. Case does not count. */
#ifndef FC_TOPOLOGIES_FILES_NAMES_H
#define FC_TOPOLOGIES_FILES_NAMES_H

#include <stdint.h>

#include "core/arena.h"

/* The place of something that is not in its array. */
#define FC_NOWHERE UINT32_MAX

/* From a name within a scope, such as a port of one device, to a place. Zeroed, it is empty. */
typedef struct {
    struct fc_name_slot *slots;
    uint32_t count;
    uint32_t capacity;
} fc_name_index;

uint32_t fc_name_find(const fc_name_index *index, uint32_t scope, const char *name);

/* Borrows `name`, which must be new. False if memory ran out. */
bool fc_name_add(fc_name_index *index, fc_arena *arena, uint32_t scope, const char *name,
                 uint32_t place);

/* As strcmp, but runs of digits compare as numbers: node9 comes before node10. */
int fc_name_compare(const char *left, const char *right);

#endif
