#include "world/world.h"

#include <stdlib.h>

cc_affine cc_node_parent_from_local(const cc_node *node)
{
    if (node->pose && node->pose->is_matrix)
        return node->pose->matrix;
    if (node->pose)
        return cc_affine_from_steps(node->pose->scale, node->pose->rotate_degrees, node->translate);
    cc_affine map = CC_IDENTITY;
    map.origin = node->translate;
    return map;
}

void cc_world_free(cc_world *world)
{
    if (world)
        cc_arena_free(&world->arena);
    free(world);
}
