/* The meshes that viewers share, with the least recently used dropped past a size. Safe on any thread. */
#ifndef CC_MESH_CACHE_H
#define CC_MESH_CACHE_H

#include "mesh/recipe.h"

typedef struct cc_mesh_cache cc_mesh_cache;

/* NULL when memory runs out. It must outlive the viewers that use it. */
cc_mesh_cache *cc_mesh_cache_create(size_t limit_bytes);
void cc_mesh_cache_free(cc_mesh_cache *cache); /* accepts NULL */

typedef enum cc_fetch_outcome {
    CC_FETCHED,
    CC_FETCH_BUSY,       /* another thread is making it; only ever for an intricate shape */
    CC_FETCH_TOO_COSTLY, /* the scratch's effort is spent. That is remembered, but not of a cell */
    CC_FETCH_NO_MEMORY
} cc_fetch_outcome;

/* Gives a copy of the recipe's mesh, for free(), made with `scratch` if need be; or else NULL. */
cc_fetch_outcome cc_mesh_cache_fetch(cc_mesh_cache *cache, const cc_recipe *recipe, cc_mesh *scratch,
                                     cc_compact_mesh **copy);

/* For meshes that have no recipe. The first takes over a block from malloc(). The second gives a copy of one,
 * for free(), or NULL if it has none or memory runs out. */
void cc_mesh_cache_keep(cc_mesh_cache *cache, uint64_t key, void *block, size_t size_bytes);
void *cc_mesh_cache_recall(cc_mesh_cache *cache, uint64_t key);

typedef struct cc_mesh_cache_stats {
    size_t bytes, mesh_count;
    uint64_t hits, misses; /* of all fetches so far */
} cc_mesh_cache_stats;

cc_mesh_cache_stats cc_mesh_cache_measure(cc_mesh_cache *cache);

#endif
