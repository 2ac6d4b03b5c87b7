/* The meshes that viewers share, with the least recently used dropped past a size. Safe on any thread. */
#ifndef CC_MESH_CACHE_H
#define CC_MESH_CACHE_H

#include "mesh/recipe.h"

typedef struct cc_mesh_cache cc_mesh_cache;

/* NULL when memory runs out. It must outlive the viewers that use it, and serves one scene. */
cc_mesh_cache *cc_mesh_cache_create(size_t limit_bytes);
void cc_mesh_cache_free(cc_mesh_cache *cache); /* accepts NULL */

/* The recipe's mesh, made with `scratch` if need be. It stays until cc_mesh_cache_return() is called
 * with the recipe's key. NULL when memory runs out. */
const cc_compact_mesh *cc_mesh_cache_borrow(cc_mesh_cache *cache, const cc_recipe *recipe, cc_mesh *scratch);
void cc_mesh_cache_return(cc_mesh_cache *cache, uint64_t key);

#endif
