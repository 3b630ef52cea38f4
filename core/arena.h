/* Memory that is freed all at once. A zeroed fc_arena is empty and ready. */
#ifndef FC_CORE_ARENA_H
#define FC_CORE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "core/status.h"

typedef struct {
    struct fc_arena_block *newest;
    bool exhausted; /* an allocation has failed, so callers may check once at the end */
} fc_arena;

/* Zeroed memory for `count` items, or NULL. */
void *fc_arena_alloc(fc_arena *arena, size_t count, size_t item_bytes);

/* Returns `items`, or a larger copy of it, with room for one more than `count`; NULL on failure.
 * The array must have been built from NULL by this function, one item at a time. */
void *fc_arena_grow(fc_arena *arena, void *items, size_t count, size_t item_bytes);

/* These return NULL on failure. */
char *fc_arena_copy(fc_arena *arena, const char *text);
char *fc_arena_format(fc_arena *arena, const char *format, ...) FC_PRINTF(2, 3);
char *fc_arena_vformat(fc_arena *arena, const char *format, va_list arguments) FC_PRINTF(2, 0);

void fc_arena_free(fc_arena *arena);

#endif
