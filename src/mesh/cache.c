#include "mesh/cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* About what the tables and the allocator take for each entry, which is more than an empty brick does. */
enum { ENTRY_BYTES = 96 };

/* A mesh that some thread is making. It lives on that thread's stack. */
typedef struct claim {
    uint64_t key;
    struct claim *next;
} claim;

typedef struct entry {
    uint64_t key;
    void *block; /* NULL for a mesh that is too costly */
    size_t bytes;
    bool was_used; /* since the hand last passed */
} entry;

struct cc_mesh_cache {
    pthread_mutex_t lock;
    CC_LIST(entry) entries;
    cc_map index_of_key;
    claim *claims;
    size_t bytes, limit_bytes, hand;
    uint64_t hits, misses;
};

cc_mesh_cache *cc_mesh_cache_create(size_t limit_bytes)
{
    cc_mesh_cache *cache = calloc(1, sizeof *cache);
    if (cache) {
        pthread_mutex_init(&cache->lock, NULL);
        cache->limit_bytes = limit_bytes;
    }
    return cache;
}

void cc_mesh_cache_free(cc_mesh_cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < cache->entries.count; i++)
        free(cache->entries.items[i].block);
    free(cache->entries.items);
    cc_map_free(&cache->index_of_key);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

/* The clock approximation of least recently used: the hand spares an entry once for each use. */
static void shrink(cc_mesh_cache *cache)
{
    for (size_t visits = 2 * cache->entries.count;
         visits && cache->entries.count && cache->bytes > cache->limit_bytes; visits--) {
        cache->hand = (cache->hand + 1) % cache->entries.count;
        entry *at = &cache->entries.items[cache->hand];
        if (at->was_used) {
            at->was_used = false;
            continue;
        }
        cache->bytes -= at->bytes + ENTRY_BYTES;
        free(at->block);
        cc_map_remove(&cache->index_of_key, at->key);
        *at = cache->entries.items[--cache->entries.count];
        /* The table has just lost a key, so this cannot need memory. */
        if (cache->hand < cache->entries.count)
            cc_map_put(&cache->index_of_key, at->key, (uint32_t)cache->hand);
    }
}

void cc_mesh_cache_keep(cc_mesh_cache *cache, uint64_t key, void *block, size_t size_bytes)
{
    pthread_mutex_lock(&cache->lock);
    /* Meshing ran unlocked, so another worker may have got there first. */
    bool is_stored = cc_map_get(&cache->index_of_key, key) == CC_NONE &&
                     cc_list_reserve(&cache->entries, 1) &&
                     cc_map_put(&cache->index_of_key, key, (uint32_t)cache->entries.count);
    if (is_stored) {
        cache->entries.items[cache->entries.count++] = (entry){key, block, size_bytes, true};
        cache->bytes += size_bytes + ENTRY_BYTES;
        shrink(cache);
    }
    pthread_mutex_unlock(&cache->lock);
    if (!is_stored)
        free(block);
}

/* With the lock held. NULL on a miss. */
static const entry *find(cc_mesh_cache *cache, uint64_t key)
{
    uint32_t index = cc_map_get(&cache->index_of_key, key);
    cache->hits += index != CC_NONE;
    cache->misses += index == CC_NONE;
    if (index == CC_NONE)
        return NULL;
    cache->entries.items[index].was_used = true;
    return &cache->entries.items[index];
}

void *cc_mesh_cache_recall(cc_mesh_cache *cache, uint64_t key)
{
    pthread_mutex_lock(&cache->lock);
    const entry *found = find(cache, key);
    void *copy = found ? malloc(found->bytes) : NULL;
    if (copy)
        memcpy(copy, found->block, found->bytes);
    pthread_mutex_unlock(&cache->lock);
    return copy;
}

/* With the lock held. The link to the key's claim, or the last one, which is NULL. */
static claim **link_to_claim(cc_mesh_cache *cache, uint64_t key)
{
    claim **link = &cache->claims;
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    return link;
}

static cc_fetch_outcome make(cc_mesh_cache *cache, const cc_recipe *recipe, cc_mesh *scratch,
                             cc_compact_mesh **copy)
{
    cc_compact_mesh *made = cc_recipe_compact(recipe, scratch);
    if (made) {
        *copy = cc_compact_copy(made);
        cc_mesh_cache_keep(cache, recipe->key, made, cc_compact_bytes(made));
        return *copy ? CC_FETCHED : CC_FETCH_NO_MEMORY;
    }
    if (!scratch->effort.is_spent)
        return CC_FETCH_NO_MEMORY;
    /* A cell shares the effort with the rest of its shape. */
    if (!recipe->is_cell)
        cc_mesh_cache_keep(cache, recipe->key, NULL, 0);
    return CC_FETCH_TOO_COSTLY;
}

cc_fetch_outcome cc_mesh_cache_fetch(cc_mesh_cache *cache, const cc_recipe *recipe, cc_mesh *scratch,
                                     cc_compact_mesh **copy)
{
    bool is_intricate = cc_shape_is_intricate(recipe->shape);
    claim own = {.key = recipe->key};
    pthread_mutex_lock(&cache->lock);
    claim **link = link_to_claim(cache, recipe->key);
    const entry *found = *link ? NULL : find(cache, recipe->key);
    *copy = found && found->block ? cc_compact_copy(found->block) : NULL;
    cc_fetch_outcome outcome = *copy          ? CC_FETCHED
                               : !found       ? CC_FETCH_BUSY
                               : found->block ? CC_FETCH_NO_MEMORY
                                              : CC_FETCH_TOO_COSTLY;
    bool is_to_make = !found && !*link;
    if (is_to_make && is_intricate)
        *link = &own;
    pthread_mutex_unlock(&cache->lock);
    if (is_to_make)
        outcome = make(cache, recipe, scratch, copy);
    if (is_to_make && is_intricate) {
        pthread_mutex_lock(&cache->lock);
        *link_to_claim(cache, recipe->key) = own.next;
        pthread_mutex_unlock(&cache->lock);
    }
    return outcome;
}

cc_mesh_cache_stats cc_mesh_cache_measure(cc_mesh_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    cc_mesh_cache_stats stats = {cache->bytes, cache->entries.count, cache->hits, cache->misses};
    pthread_mutex_unlock(&cache->lock);
    return stats;
}
