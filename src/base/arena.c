#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { BLOCK_BYTES = 0 }; /* a block for each piece, so that the sanitizer sees where it ends */
#else
enum { BLOCK_BYTES = 1 << 16 };
#endif
enum { ALIGNMENT = 8 };

struct cc_arena_block {
    struct cc_arena_block *older;
    size_t used, capacity;
    _Alignas(ALIGNMENT) unsigned char bytes[];
};

void *cc_arena_alloc(cc_arena *arena, size_t count, size_t item_bytes)
{
    if (item_bytes && count > SIZE_MAX / 2 / item_bytes)
        return NULL;
    size_t size = (count * item_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct cc_arena_block *block = arena->newest;
    if (!block || block->capacity - block->used < size) {
        size_t capacity = size > BLOCK_BYTES / 4 ? size : BLOCK_BYTES;
        block = calloc(1, sizeof *block + capacity);
        if (!block)
            return NULL;
        block->capacity = capacity;
        /* A block made for one large piece goes behind the newest, which still has room. */
        struct cc_arena_block **link =
            capacity == size && arena->newest ? &arena->newest->older : &arena->newest;
        block->older = *link;
        *link = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

void *cc_arena_copy(cc_arena *arena, const void *items, size_t count, size_t item_bytes)
{
    void *copy = cc_arena_alloc(arena, count, item_bytes);
    if (copy && count)
        memcpy(copy, items, count * item_bytes);
    return copy;
}

char *cc_arena_text(cc_arena *arena, const char *text, size_t length)
{
    char *copy = cc_arena_alloc(arena, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

size_t cc_arena_bytes(const cc_arena *arena)
{
    size_t used = 0;
    for (const struct cc_arena_block *block = arena->newest; block; block = block->older)
        used += block->used;
    return used;
}

void cc_arena_clear(cc_arena *arena)
{
    struct cc_arena_block *block = arena->newest;
    if (block && !block->older) {
        memset(block->bytes, 0, block->used);
        block->used = 0;
        return;
    }
    size_t capacity = 0;
    for (; block; block = block->older)
        capacity += block->capacity;
    cc_arena_free(arena);
    if (capacity && (arena->newest = calloc(1, sizeof *block + capacity)))
        arena->newest->capacity = capacity;
}

void cc_arena_free(cc_arena *arena)
{
    while (arena->newest) {
        struct cc_arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
