#include "mesh/cache.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct entry {
    uint64_t key;
    cc_compact_mesh *mesh;
    uint32_t borrowers;
    bool was_used; /* since the hand last passed */
} entry;

struct cc_mesh_cache {
    pthread_mutex_t lock;
    CC_LIST(entry) entries;
    cc_map index_of_key;
    size_t bytes, limit_bytes, hand;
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
        free(cache->entries.items[i].mesh);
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
        if (at->borrowers || at->was_used) {
            at->was_used = false;
            continue;
        }
        cache->bytes -= cc_compact_bytes(at->mesh);
        free(at->mesh);
        cc_map_remove(&cache->index_of_key, at->key);
        *at = cache->entries.items[--cache->entries.count];
        /* The table has just lost a key, so this cannot need memory. */
        if (cache->hand < cache->entries.count)
            cc_map_put(&cache->index_of_key, at->key, (uint32_t)cache->hand);
    }
}

static const cc_compact_mesh *take(cc_mesh_cache *cache, uint64_t key)
{
    uint32_t index = cc_map_get(&cache->index_of_key, key);
    if (index == CC_NONE)
        return NULL;
    entry *found = &cache->entries.items[index];
    found->borrowers++;
    found->was_used = true;
    return found->mesh;
}

const cc_compact_mesh *cc_mesh_cache_borrow(cc_mesh_cache *cache, const cc_recipe *recipe, cc_mesh *scratch)
{
    pthread_mutex_lock(&cache->lock);
    const cc_compact_mesh *mesh = take(cache, recipe->key);
    pthread_mutex_unlock(&cache->lock);
    cc_compact_mesh *made = mesh ? NULL : cc_recipe_compact(recipe, scratch);
    if (!made)
        return mesh;

    /* Meshing ran unlocked, so another worker may have got there first. */
    pthread_mutex_lock(&cache->lock);
    mesh = take(cache, recipe->key);
    if (!mesh && cc_list_reserve(&cache->entries, 1) &&
        cc_map_put(&cache->index_of_key, recipe->key, (uint32_t)cache->entries.count)) {
        cache->entries.items[cache->entries.count++] = (entry){recipe->key, made, 1, true};
        cache->bytes += cc_compact_bytes(made);
        mesh = made;
        made = NULL;
        shrink(cache);
    }
    pthread_mutex_unlock(&cache->lock);
    free(made);
    return mesh;
}

void cc_mesh_cache_return(cc_mesh_cache *cache, uint64_t key)
{
    pthread_mutex_lock(&cache->lock);
    cache->entries.items[cc_map_get(&cache->index_of_key, key)].borrowers--;
    pthread_mutex_unlock(&cache->lock);
}
