#include "core/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 16 * 1024, FIRST_CAPACITY = 8 };

struct fc_arena_block {
    struct fc_arena_block *older;
    size_t used_bytes;
    size_t capacity_bytes;
    alignas(max_align_t) char bytes[];
};

void *fc_arena_alloc(fc_arena *arena, size_t count, size_t item_bytes) {
    if (item_bytes > 0 && count > SIZE_MAX / 2 / item_bytes) {
        arena->exhausted = true;
        return NULL;
    }
    const size_t alignment = alignof(max_align_t);
    const size_t bytes = (count * item_bytes + alignment - 1) / alignment * alignment;
    struct fc_arena_block *block = arena->newest;
    if (block == NULL || block->capacity_bytes - block->used_bytes < bytes) {
        const size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        block = calloc(1, sizeof *block + capacity);
        if (block == NULL) {
            arena->exhausted = true;
            return NULL;
        }
        block->older = arena->newest;
        block->capacity_bytes = capacity;
        arena->newest = block;
    }
    block->used_bytes += bytes;
    return block->bytes + block->used_bytes - bytes;
}

void *fc_arena_grow(fc_arena *arena, void *items, size_t count, size_t item_bytes) {
    const bool full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!full) {
        return items;
    }
    void *larger = fc_arena_alloc(arena, count == 0 ? FIRST_CAPACITY : 2 * count, item_bytes);
    if (larger != NULL && count > 0) {
        memcpy(larger, items, count * item_bytes);
    }
    return larger;
}

char *fc_arena_copy(fc_arena *arena, const char *text) {
    const size_t bytes = strlen(text) + 1;
    char *copy = fc_arena_alloc(arena, bytes, 1);
    return copy == NULL ? NULL : memcpy(copy, text, bytes);
}

char *fc_arena_vformat(fc_arena *arena, const char *format, va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, measuring) + 1;
    va_end(measuring);
    char *text = fc_arena_alloc(arena, bytes, 1);
    if (text != NULL) {
        vsnprintf(text, bytes, format, arguments);
    }
    return text;
}

char *fc_arena_format(fc_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = fc_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void fc_arena_free(fc_arena *arena) {
    while (arena->newest != NULL) {
        struct fc_arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->exhausted = false;
}
