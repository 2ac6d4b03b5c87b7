#include "world/scene.h"

#include <stdlib.h>
#include <string.h>

#include "world/shapes.h"

enum { DEEPEST_PART = 100 };
static const uint64_t most_leaves = 1ULL << 60;
static const double farthest = 1e50;

typedef struct builder {
    const cc_world *world;
    cc_scene *scene;
    cc_shape_store store;
    const cc_group **group_of_part; /* NULL until the part is first used */
    cc_error *error;
} builder;

/* The nodes of one list that are still to be visited. */
typedef struct pending {
    cc_nodes nodes;
    cc_affine group_from_parent;
    uint32_t material;
} pending;

/* A group in the making. Its tree of nodes is flattened; only uses of parts stay nested. */
typedef struct draft {
    cc_group group;
    int nesting;
    CC_LIST(cc_item) items;
    CC_LIST(cc_item) unbounded;
    CC_LIST(cc_extent) extents;
    CC_LIST(pending) stack;
} draft;

static bool fail_at(builder *build, const cc_node *node, const char *cause)
{
    return cc_fail_at(build->error, node->line, node->column, "%s%s%s", node->name ? node->name : "",
                      node->name ? ": " : "", cause);
}

static cc_extent extent_of_box(const cc_box *box, const cc_affine *map)
{
    cc_extent extent = {.box = cc_box_mapped(box, map)};
    extent.radius =
        cc_min(cc_length(cc_box_half(&extent.box)), cc_length(cc_box_half(box)) * cc_affine_stretch(map, 3));
    return extent;
}

/* Exact for balls and rods, which a turned box would fit loosely. */
static cc_extent extent_of_shape(const cc_shape *shape, const cc_affine *map)
{
    if (shape->kind != CC_SHAPE_BALL && !shape->is_rod)
        return extent_of_box(&shape->bounds, map);
    cc_vec reach;
    for (int i = 0; i < 3; i++)
        reach.at[i] = cc_length(
            cc_vec_of(map->axis[0].at[i], map->axis[1].at[i], shape->is_rod ? 0 : map->axis[2].at[i]));
    if (!shape->is_rod)
        return (cc_extent){.box = cc_box_around(map->origin, reach), .radius = cc_affine_stretch(map, 3)};
    cc_extent extent = {.box = CC_NOWHERE};
    cc_vec ends[2] = {cc_affine_point(map, cc_vec_of(0, 0, -0.5)),
                      cc_affine_point(map, cc_vec_of(0, 0, 0.5))};
    for (int i = 0; i < 2; i++) {
        cc_box disc = cc_box_around(ends[i], cc_scale(reach, shape->end_radii[i]));
        extent.box = cc_box_union(&extent.box, &disc);
    }
    for (int i = 0; i < 2; i++)
        extent.radius = cc_max(extent.radius, cc_distance(ends[i], cc_box_centre(&extent.box)) +
                                                  shape->end_radii[i] * cc_affine_stretch(map, 2));
    return extent;
}

/* `item` has its kind, material, and shape or group. */
static bool add_item(builder *build, draft *to, const cc_node *node, cc_item item, const cc_affine *map)
{
    bool is_group = item.kind == CC_ITEM_GROUP;
    bool is_bounded = is_group ? item.group->bounded_count == item.group->item_count
                               : cc_box_is_finite(&item.shape->bounds);
    cc_extent extent = is_group ? extent_of_box(&item.group->bounds, map) : extent_of_shape(item.shape, map);
    cc_mount mount = {.parent_from_local = *map};
    if (!cc_affine_invert(map, &mount.local_from_parent) || !(cc_largest(map->origin) < farthest) ||
        (is_bounded && !(extent.radius < farthest)))
        return fail_at(build, node, "the size or position is too large or too small to compute with");
    to->group.leaf_count += is_group ? item.group->leaf_count : 1;
    if (to->group.leaf_count > most_leaves || to->items.count >= CC_TREE_LEAF - 1)
        return fail_at(build, node, "the world has more than 2^60 shapes, with every use counted");
    if (is_bounded || is_group)
        to->group.bounds = cc_box_union(&to->group.bounds, &extent.box);

    if (!is_group && item.shape->kind == CC_SHAPE_BALL && cc_affine_is_round(map, 3)) {
        build->scene->ball = item.shape;
        item = (cc_item){CC_ITEM_BALL, item.material, .centre = map->origin, .radius = extent.radius};
    } else if (!(item.mount = cc_arena_copy(&build->scene->arena, &mount, 1, sizeof mount))) {
        return cc_fail_memory(build->error);
    }
    extent.index = (uint32_t)to->items.count;
    bool is_added = is_bounded ? cc_list_push(&to->items, item) && cc_list_push(&to->extents, extent)
                               : cc_list_push(&to->unbounded, item);
    return is_added || cc_fail_memory(build->error);
}

static bool add_triangles(builder *build, draft *to, const cc_node *node, const cc_affine *map,
                          uint32_t material)
{
    cc_shape_list clusters = {0};
    bool is_done = cc_shapes_of_triangles(node->triangles, &build->scene->arena, &clusters) ||
                   cc_fail_memory(build->error);
    for (size_t i = 0; is_done && i < clusters.count; i++)
        is_done =
            add_item(build, to, node, (cc_item){CC_ITEM_SHAPE, material, .shape = clusters.items[i]}, map);
    free(clusters.items);
    return is_done;
}

static bool add_own_shape(builder *build, draft *to, const cc_node *node, const cc_affine *map,
                          uint32_t material)
{
    to->group.shape_count++;
    if (node->shape == CC_KEY_TRIANGLES)
        return add_triangles(build, to, node, map, material);
    cc_vec scale;
    const cc_shape *shape = cc_shape_of_node(&build->store, node, &scale, build->error);
    if (!shape)
        return false;
    cc_scene_facts *facts = &build->scene->facts;
    if (cc_box_is_empty(&shape->bounds) && facts->empty_count++ == 0)
        cc_fail_at(&facts->first_empty, node->line, node->column, "%s has no surface left to draw",
                   node->name ? node->name : "this shape");
    cc_affine scaled = *map;
    for (int i = 0; i < 3; i++)
        scaled.axis[i] = cc_scale(map->axis[i], scale.at[i]);
    return cc_box_is_empty(&shape->bounds) ||
           add_item(build, to, node, (cc_item){CC_ITEM_SHAPE, material, .shape = shape}, &scaled);
}

static const cc_group *build_group(builder *build, cc_nodes nodes, int nesting);

static bool add_use(builder *build, draft *to, const cc_node *node, const cc_affine *map, uint32_t material)
{
    const cc_group **part = &build->group_of_part[node->part];
    if (to->nesting + (*part ? (*part)->depth : 0) >= DEEPEST_PART)
        return fail_at(build, node, "parts use each other more than 100 deep");
    if (!*part)
        *part = build_group(build, (cc_nodes){&build->world->parts[node->part].node, 1}, to->nesting + 1);
    const cc_group *group = *part;
    if (!group)
        return false;
    to->group.shape_count += group->shape_count;
    if (to->group.shape_count > most_leaves)
        return fail_at(build, node, "the world has more than 2^60 shapes, with every use counted");
    if (group->depth >= to->group.depth)
        to->group.depth = group->depth + 1;
    if (group->item_count != 1)
        return group->item_count == 0 ||
               add_item(build, to, node, (cc_item){CC_ITEM_GROUP, material, .group = group}, map);

    /* A part of one item is placed directly, which saves the tracer a level. */
    cc_item item = group->items[0];
    cc_affine inner;
    if (item.kind == CC_ITEM_BALL) {
        inner = cc_affine_scaling(cc_vec_of(item.radius, item.radius, item.radius));
        inner.origin = item.centre;
        item = (cc_item){CC_ITEM_SHAPE, item.material, .shape = build->scene->ball};
    } else {
        inner = item.mount->parent_from_local;
    }
    if (item.material == CC_NONE)
        item.material = material;
    inner = cc_affine_compose(map, &inner);
    return add_item(build, to, node, item, &inner);
}

/* Walks with a stack of its own, since a chain of children may be any length. */
static bool add_nodes(builder *build, draft *to, cc_nodes nodes)
{
    if (!cc_list_push(&to->stack, (pending){nodes, CC_IDENTITY, CC_NONE}))
        return cc_fail_memory(build->error);
    while (to->stack.count) {
        pending *top = &to->stack.items[to->stack.count - 1];
        if (top->nodes.count == 0) {
            to->stack.count--;
            continue;
        }
        const cc_node *node = top->nodes.items++;
        top->nodes.count--;
        cc_affine parent_from_local = cc_node_parent_from_local(node);
        cc_affine map = cc_affine_compose(&top->group_from_parent, &parent_from_local);
        uint32_t material = node->material == CC_NONE ? top->material : node->material;
        if (node->shape != CC_KEY_NONE && !add_own_shape(build, to, node, &map, material))
            return false;
        if (node->part != CC_NONE && !add_use(build, to, node, &map, material))
            return false;
        if (node->children.count && !cc_list_push(&to->stack, (pending){node->children, map, material}))
            return cc_fail_memory(build->error);
    }
    return true;
}

static const cc_group *finish_group(draft *from, cc_arena *arena)
{
    cc_group *group = &from->group;
    group->bounded_count = (uint32_t)from->items.count;
    group->item_count = (uint32_t)(from->items.count + from->unbounded.count);
    cc_item *items = cc_arena_alloc(arena, group->item_count, sizeof *items);
    if (!items || !cc_tree_build(&group->tree, from->extents.items, group->bounded_count, arena))
        return NULL;
    uint64_t leaves = 0;
    for (size_t i = 0; i < from->items.count; i++)
        items[i] = from->items.items[from->extents.items[i].index];
    for (size_t i = 0; i < from->unbounded.count; i++)
        items[from->items.count + i] = from->unbounded.items[i];
    for (uint32_t i = 0; i < group->item_count; i++) {
        items[i].first_leaf = leaves;
        leaves += items[i].kind == CC_ITEM_GROUP ? items[i].group->leaf_count : 1;
    }
    group->items = items;
    return cc_arena_copy(arena, group, 1, sizeof *group);
}

static const cc_group *build_group(builder *build, cc_nodes nodes, int nesting)
{
    draft to = {.group = {.bounds = CC_NOWHERE}, .nesting = nesting};
    const cc_group *group = NULL;
    if (add_nodes(build, &to, nodes) && !(group = finish_group(&to, &build->scene->arena)))
        cc_fail_memory(build->error);
    free(to.items.items);
    free(to.unbounded.items);
    free(to.extents.items);
    free(to.stack.items);
    return group;
}

static bool copy_facts(cc_scene *scene, const cc_world *world)
{
    static const uint8_t daylight[3] = {186, 208, 230};
    const cc_group *root = scene->root;
    cc_material *materials = cc_arena_alloc(&scene->arena, world->material_count + 1, sizeof *materials);
    if (!materials)
        return false;
    for (size_t i = 0; i <= world->material_count; i++) {
        materials[i] = i < world->material_count ? world->materials[i] : CC_DEFAULT_MATERIAL;
        if (!(materials[i].name = cc_arena_text(&scene->arena, materials[i].name, strlen(materials[i].name))))
            return false;
    }
    scene->facts = (cc_scene_facts){
        .name = world->name ? cc_arena_text(&scene->arena, world->name, strlen(world->name)) : NULL,
        .shape_count = root->shape_count,
        .is_bounded = root->bounded_count == root->item_count,
        .bounds = root->bounds,
        .up = world->up,
        .camera = world->has_camera ? world->camera : cc_camera_framing(&root->bounds, world->up),
        .materials = materials,
        .material_count = world->material_count + 1,
        .empty_count = scene->facts.empty_count,
        .first_empty = scene->facts.first_empty};
    memcpy(scene->facts.background, world->has_background ? world->background : daylight, sizeof daylight);
    return !world->name || scene->facts.name;
}

cc_scene *cc_scene_build(const cc_world *world, cc_error *error)
{
    cc_scene *scene = calloc(1, sizeof *scene);
    builder build = {
        world, scene, {.world = world}, calloc(world->part_count + 1, sizeof(cc_group *)), error};
    bool is_built = false;
    if (scene && build.group_of_part) {
        build.store.arena = &scene->arena;
        scene->root = build_group(&build, world->nodes, 0);
        is_built = scene->root && (copy_facts(scene, world) || cc_fail_memory(error));
    } else {
        cc_fail_memory(error);
    }
    cc_shape_store_free(&build.store);
    free(build.group_of_part);
    if (is_built)
        return scene;
    cc_scene_free(scene);
    return NULL;
}

void cc_scene_free(cc_scene *scene)
{
    if (scene)
        cc_arena_free(&scene->arena);
    free(scene);
}

const cc_scene_facts *cc_scene_facts_of(const cc_scene *scene)
{
    return &scene->facts;
}
