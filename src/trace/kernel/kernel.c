/* Walks the scene for one block, near to far. The build defines KERNEL, the name of this copy. */
#include "trace/kernel.h"

#include "trace/kernel/models.h"
#include "trace/kernel/occlusion.h"
#include "trace/kernel/sums.h"

#define JOINED(a, b) a##b
#define SYMBOL(name) JOINED(cc_kernel_, name)
#define QUOTED(name) #name
#if defined(__aarch64__)
#define TEXT(name) "neon" /* which every such CPU has */
#else
#define TEXT(name) QUOTED(name)
#endif

/* What an item takes from the groups around it. */
typedef struct heritage {
    uint64_t leaf;
    uint32_t material;
    const window *cut; /* NULL where the cutaway is known to remove nothing */
} heritage;

/* A tree being walked: a group's, or a cluster's. */
typedef struct level {
    const frame *view;
    projection projection;
    const cc_tree_node *nodes;
    const cc_group *group;
    const cc_cluster *cluster;
    uint64_t first_leaf;
    uint32_t material, cluster_hit;
    bool has_cluster_won, has_met_cavities;
} level;

static void walk_group(walk *state, const cc_group *group, const frame *view, cc_rect rect, heritage own);
static void walk_node(walk *state, level *tree, uint32_t node, cc_rect rect);
static void walk_cut_node(walk *state, level *tree, uint32_t node, cc_rect rect);

INLINE void walk_tree(walk *state, level *tree, uint32_t node, cc_rect rect, const window *cut)
{
    (cut ? walk_cut_node : walk_node)(state, tree, node, rect);
}

INLINE uint32_t next_hit(const cc_block *block)
{
    return (uint32_t)block->contacts.count << CC_FACE_BITS;
}

INLINE target target_of(cc_block *block, cc_rect rect, const window *cut)
{
    return (target){block,           rect, (rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2,
                    next_hit(block), cut};
}

INLINE rays centred_on(const target *to, rays local)
{
    local.ray = cc_add_scaled(cc_add_scaled(local.ray, local.across, to->middle_column - MIDDLE), local.down,
                              to->middle_row - MIDDLE);
    return local;
}

INLINE bool is_trimmed_wall(const cc_shape *shape)
{
    const cc_solid *solid = &shape->solid;
    if (shape->kind != CC_SHAPE_SOLID)
        return true;
    bool fits =
        shape->is_convex && solid->surface_count <= 3 && !cc_quadric_is_plane(&solid->surfaces[0].quadric);
    for (uint32_t i = 1; fits && i < solid->surface_count; i++)
        fits = !solid->surfaces[i].is_drawn && cc_quadric_is_plane(&solid->surfaces[i].quadric);
    return fits;
}

static bool meet_cluster(walk *state, const cc_cluster *cluster, const frame *view, cc_rect rect,
                         const window *cut)
{
    level tree = {view, projection_of(view, &cluster->tree, state->block), cluster->tree.nodes,
                  .cluster = cluster, .cluster_hit = next_hit(state->block)};
    walk_tree(state, &tree, 0, rect, cut);
    return tree.has_cluster_won;
}

/* The cut face comes first, since it may add a contact. */
INLINE void meet_cut_face(walk *state, target *to, const rays *local, const cc_solid *solid, heritage own)
{
    if (own.cut && solid->is_closed) {
        cut_solid(state, to, local, solid, own.leaf, cc_scene_paint(state->scene, own.leaf, own.material));
        to->hit = next_hit(state->block);
    }
}

INLINE bool meet_shape(walk *state, const cc_shape *shape, const frame *view, cc_rect rect, heritage own)
{
    /* Most of a shape's surfaces or triangles are soon set aside. */
    bool is_cluster = shape->kind == CC_SHAPE_CLUSTER;
    state->work_left -=
        work_of(rect) * ((is_cluster ? shape->cluster.triangle_count : shape->solid.surface_count) / 8);
    if (is_cluster)
        return meet_cluster(state, &shape->cluster, view, rect, own.cut);
    target to = target_of(state->block, rect, own.cut);
    const rays local = centred_on(&to, view->local);
    meet_cut_face(state, &to, &local, &shape->solid, own);
    return is_trimmed_wall(shape) ? meet_trimmed_wall(&to, &local, &shape->solid)
                                  : meet_solid(&to, &local, shape, state->scratch);
}

/* Each has its own copy of the packet loops, so that the first pays nothing for cutaways. */
static bool meet_whole_shape(walk *state, const cc_shape *shape, const frame *view, cc_rect rect)
{
    return meet_shape(state, shape, view, rect, (heritage){0});
}

static bool meet_cut_shape(walk *state, const cc_shape *shape, const frame *view, cc_rect rect, heritage own)
{
    return meet_shape(state, shape, view, rect, own);
}

/* For a ball that is cut, or that the eye is in or beside. */
static bool meet_both_sheets(walk *state, const cc_item *ball, const frame *view, cc_rect rect, heritage own)
{
    target to = target_of(state->block, rect, own.cut);
    const rays local = centred_on(&to, view->local);
    cc_surface surface = {
        .quadric = {.squares = {{1, 1, 1}}, .c = -ball->radius * ball->radius, .origin = ball->centre}};
    const cc_solid solid = {.surfaces = &surface,
                            .terms = state->scene->ball->solid.terms,
                            .surface_count = 1,
                            .is_closed = true};
    meet_cut_face(state, &to, &local, &solid, own);
    return meet_trimmed_wall(&to, &local, &solid);
}

static bool meet_plain_ball(walk *state, const cc_item *ball, const frame *view, cc_rect rect)
{
    const target to = target_of(state->block, rect, NULL);
    const rays local = centred_on(&to, view->local);
    return meet_ball(&to, &local, ball->centre, ball->radius);
}

INLINE bool meet_ball_item(walk *state, const cc_item *ball, const frame *view, cc_rect rect, heritage own)
{
    cc_vec eye = cc_sub(view->local.eye, ball->centre);
    return !own.cut && cc_dot(eye, eye) > 1.02 * ball->radius * ball->radius
               ? meet_plain_ball(state, ball, view, rect)
               : meet_both_sheets(state, ball, view, rect, own);
}

INLINE void meet_item(walk *state, const cc_item *item, const frame *view, heritage own, cc_rect rect)
{
    if ((state->work_left -= work_of(rect)) < 0)
        return;
    own.leaf += item->first_leaf;
    own.material = item->material == CC_NONE ? own.material : item->material;
    bool has_won = false, is_shown = !cc_palette_hides(&state->scene->scrutiny.palette, own.material);
    if (item->kind == CC_ITEM_BALL) {
        has_won = is_shown && meet_ball_item(state, item, view, rect, own);
    } else {
        frame inner = frame_within(view, item->mount);
        if (item->kind == CC_ITEM_GROUP)
            walk_group(state, item->group, &inner, rect, own);
        else if (item->shape->kind == CC_SHAPE_MODEL)
            meet_model(state, item->shape->model, &inner.local, own.leaf, rect);
        else if (is_shown)
            has_won = own.cut ? meet_cut_shape(state, item->shape, &inner, rect, own)
                              : meet_whole_shape(state, item->shape, &inner, rect);
    }
    if (has_won)
        add_contact(state, own.leaf, rect, CC_NONE);
}

static void meet_cluster_triangle(walk *state, level *tree, uint32_t triangle, cc_rect rect,
                                  const window *cut)
{
    cc_vec corner[3];
    for (int i = 0; i < 3; i++) {
        cc_vec offset = cc_sub(tree->cluster->points[3 * triangle + i], tree->view->local.eye);
        corner[i] = cc_vec_of(cc_dot(tree->view->row[0], offset), cc_dot(tree->view->row[1], offset),
                              cc_dot(tree->view->row[2], offset));
    }
    const target to = {state->block, rect, MIDDLE, MIDDLE, tree->cluster_hit | triangle, cut};
    tree->has_cluster_won |= meet_triangle(&to, corner);
}

static void note_first_depth(walk *state, const level *tree, const cc_item *item)
{
    if (item->kind == CC_ITEM_GROUP)
        return;
    cc_vec centre = item->kind == CC_ITEM_BALL ? item->centre
                                               : cc_affine_point(&item->mount->parent_from_local,
                                                                 cc_box_centre(&item->shape->bounds));
    state->first_depth = cc_max(0, cc_dot(tree->view->row[2], cc_sub(centre, tree->view->local.eye)));
}

INLINE void meet_child(walk *state, level *tree, const sighting *seen, const window *cut)
{
    uint32_t index = seen->child & ~CC_TREE_LEAF;
    if (!(seen->child & CC_TREE_LEAF)) {
        walk_tree(state, tree, index, seen->rect, cut);
    } else if (tree->cluster) {
        meet_cluster_triangle(state, tree, index, seen->rect, cut);
    } else if (!(tree->has_met_cavities && cc_item_has_cavity(&tree->group->items[index]))) {
        if (state->first_depth == 0)
            note_first_depth(state, tree, &tree->group->items[index]);
        meet_item(state, &tree->group->items[index], tree->view,
                  (heritage){tree->first_leaf, tree->material, cut}, seen->rect);
    }
}

/* A large tree is not in the cache, so a child is fetched while its nearer sibling is walked. */
INLINE void prefetch(const level *tree, uint32_t child)
{
    bool is_leaf = child & CC_TREE_LEAF;
    const char *start = is_leaf ? (const char *)&tree->group->items[child & ~CC_TREE_LEAF]
                                : (const char *)&tree->nodes[child];
    size_t step = is_leaf ? (sizeof(cc_item) - 1) / 3 : sizeof(cc_tree_node) / 4;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        __builtin_prefetch(start + i * step);
}

static void walk_node(walk *state, level *tree, uint32_t node, cc_rect rect)
{
    brood children;
    find_children(&tree->projection, &tree->nodes[node], rect, false, slack_of(state), &children);
    while (children.order) {
        sighting seen = take_nearest(&children, &tree->nodes[node], false);
        if (!tree->cluster)
            prefetch(tree, nearest_child(&children, &tree->nodes[node]));
        if (narrow_to_open_rays(state->block, &seen))
            meet_child(state, tree, &seen, NULL);
    }
}

/* Children that are wholly kept go back to the plain walk, and those wholly removed are skipped. */
static void walk_cut_node(walk *state, level *tree, uint32_t node, cc_rect rect)
{
    brood children;
    find_children(&tree->projection, &tree->nodes[node], rect, true, slack_of(state), &children);
    while (children.order) {
        const sighting seen = take_nearest(&children, &tree->nodes[node], true);
        cc_truth is_kept = find_kept(state->block, state->cut, &seen);
        if (is_kept != CC_NO)
            meet_child(state, tree, &seen, is_kept == CC_YES ? NULL : state->cut);
    }
}

static void walk_group(walk *state, const cc_group *group, const frame *view, cc_rect rect, heritage own)
{
    for (uint32_t i = group->bounded_count; i < group->item_count; i++)
        meet_item(state, &group->items[i], view, own, rect);
    /* A cavity has cut faces far from its bounds. */
    for (uint32_t i = 0; own.cut && i < group->cavity_count; i++)
        meet_item(state, &group->items[group->cavities[i]], view, own, rect);
    if (group->bounded_count) {
        level tree = {view,
                      projection_of(view, &group->tree, state->block),
                      group->tree.nodes,
                      group,
                      .first_leaf = own.leaf,
                      .material = own.material,
                      .has_met_cavities = own.cut && group->cavity_count};
        walk_tree(state, &tree, 0, rect, own.cut);
    }
}

static bool trace(cc_block *block, void *scratch, const cc_scene *scene, const cc_lens *lens,
                  double *first_depth)
{
    const cc_grid *grid = &block->grid;
    double step = grid->spacing * lens->pixel;
    cc_vec ray = cc_lens_ray(lens, grid->x + MIDDLE * grid->spacing, grid->y + MIDDLE * grid->spacing);
    const frame view = {
        {lens->eye, ray, cc_scale(lens->right, step), cc_scale(lens->down, step)},
        {cc_scale(cc_add_scaled(lens->right, lens->forward, -cc_dot(ray, lens->right)), 1 / step),
         cc_scale(cc_add_scaled(lens->down, lens->forward, -cc_dot(ray, lens->down)), 1 / step),
         lens->forward}};
    walk_scratch *memory = scratch;
    walk state = {.block = block, .scratch = &memory->solid, .scene = scene, .world = &view.local};
    state.ration =
        block->is_rationed ? WORK_A_RAY * (work_of(whole_block(block).rect) + EXTRA_RAYS) : INT64_MAX;
    state.work_left = state.ration;
    block->ration_used = 0;
    clear(block);
    if (scene->scrutiny.removal.wall_count) {
        state.cut = &memory->window;
        set_window(state.cut, block, whole_block(block).rect, &scene->scrutiny.removal, &view.local);
    }
    walk_group(&state, scene->root, &view, whole_block(block).rect,
               (heritage){0, (uint32_t)scene->facts.material_count - 1, state.cut});
    *first_depth = state.first_depth;
    block->ration_used = cc_max(block->ration_used, 1 - (double)state.work_left / (double)state.ration);
    return !state.is_out_of_memory;
}

const cc_kernel SYMBOL(KERNEL) = {TEXT(KERNEL), sizeof(walk_scratch), trace, coverage, totals};
