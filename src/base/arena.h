/* Memory that is handed out piece by piece and freed all at once. A zeroed arena is empty. */
#ifndef CC_BASE_ARENA_H
#define CC_BASE_ARENA_H

#include <stddef.h>

typedef struct cc_arena {
    struct cc_arena_block *newest;
} cc_arena;

/* Each returns NULL when memory runs out. Pieces are aligned for doubles and pointers. */
void *cc_arena_alloc(cc_arena *arena, size_t count, size_t item_bytes); /* zeroed */
void *cc_arena_copy(cc_arena *arena, const void *items, size_t count, size_t item_bytes);
char *cc_arena_text(cc_arena *arena, const char *text, size_t length); /* adds the terminator */

/* How much has been handed out. */
size_t cc_arena_bytes(const cc_arena *arena);

/* Takes back every piece, but keeps room for as much again. */
void cc_arena_clear(cc_arena *arena);

void cc_arena_free(cc_arena *arena);

#endif
