#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/list.h"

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

/* False when memory runs out. */
static bool find_play(const cc_world *world, bool *is_found)
{
    CC_LIST(cc_nodes) stack = {0};
    bool has_room = cc_list_push(&stack, world->nodes);
    for (size_t i = 0; i < world->part_count; i++)
        has_room &= cc_list_push(&stack, (cc_nodes){&world->parts[i].node, 1});
    while (stack.count) {
        cc_nodes nodes = stack.items[--stack.count];
        for (size_t i = 0; i < nodes.count; i++) {
            *is_found |= nodes.items[i].act && nodes.items[i].act->has_play;
            has_room &= !nodes.items[i].children.count || cc_list_push(&stack, nodes.items[i].children);
        }
    }
    free(stack.items);
    return has_room;
}

static bool fail_for_clip(const cc_world *world, const char *name, cc_error *error)
{
    char names[160] = "";
    for (size_t i = 0, length = 0; i < world->clip_count && length < sizeof names; i++)
        length += (size_t)snprintf(names + length, sizeof names - length, "%s\"%s\"", i ? ", " : "",
                                   world->clips[i].name);
    return cc_fail(error, "there is no clip \"%.60s\"; the world has %s", name,
                   world->clip_count ? names : "none");
}

bool cc_world_play(cc_world *world, const char *clip_name, bool takes_first, cc_error *error)
{
    size_t clip = 0;
    bool is_playing = false;
    while (clip_name && clip < world->clip_count && strcmp(world->clips[clip].name, clip_name) != 0)
        clip++;
    if (clip == world->clip_count)
        return !clip_name || fail_for_clip(world, clip_name, error);
    if (!clip_name && !find_play(world, &is_playing))
        return cc_fail_memory(error);
    if (!clip_name && (is_playing || (world->clip_count > 1 && !takes_first)))
        return true;
    const cc_act act = {.has_play = true, .play = {(uint32_t)clip, .loops = true, .speed = 1}};
    world->act = cc_arena_copy(&world->arena, &act, 1, sizeof act);
    return world->act || cc_fail_memory(error);
}

void cc_world_free(cc_world *world)
{
    if (world)
        cc_arena_free(&world->arena);
    free(world);
}
