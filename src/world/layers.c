#include "world/layers.h"

#include <stdlib.h>

#include "world/group_draft.h"
#include "world/movers.h"
#include "world/roots.h"

uint64_t cc_scene_leaf_count(const cc_scene *scene)
{
    return scene->root->leaf_count;
}

const cc_scene *cc_scene_layer_of(const cc_scene *scene, uint64_t *leaf)
{
    size_t low = 0, high = scene->layer_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(scene->layers[middle].first_leaf <= *leaf ? &low : &high) = middle;
    }
    if (scene->layer_count) {
        *leaf -= scene->layers[low].first_leaf;
        scene = scene->layers[low].scene;
    }
    return *leaf < scene->root->leaf_count ? scene : NULL;
}

bool cc_scene_keeps_leaf(const cc_scene *old, const cc_scene *next, uint64_t leaf)
{
    uint64_t before = leaf, after = leaf;
    old = cc_scene_layer_of(old, &before);
    next = cc_scene_layer_of(next, &after);
    return old && next && old->still == next->still && before == after;
}

/* An empty layer shares its number with the next, and must come before it. */
static int compare_layers(const void *first, const void *second)
{
    const cc_layer *a = first, *b = second;
    if (a->first_leaf != b->first_leaf)
        return a->first_leaf > b->first_leaf ? 1 : -1;
    return (a->scene->root->leaf_count > 0) - (b->scene->root->leaf_count > 0);
}

static void add_facts(cc_scene_facts *sum, const cc_scene_facts *part)
{
    sum->shape_count += part->shape_count;
    if (!sum->empty_count && part->empty_count)
        sum->first_empty = part->first_empty;
    sum->empty_count += part->empty_count;
    sum->mover_count += part->mover_count;
    sum->body_count += part->body_count;
    sum->is_bounded &= part->is_bounded;
    sum->bounds = cc_box_union(&sum->bounds, &part->bounds);
    sum->duration = cc_max(sum->duration, part->duration);
}

static bool take_layers(cc_scene *scene, const cc_layer *layers, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += layers[i].scene->layer_count ? layers[i].scene->layer_count : 1;
    cc_layer *all = cc_arena_alloc(&scene->arena, total, sizeof *all);
    if (!all)
        return false;
    for (size_t i = 0; i < count; i++) {
        const cc_scene *given = layers[i].scene;
        for (size_t j = 0; j < (given->layer_count ? given->layer_count : 1); j++) {
            all[scene->layer_count] = given->layer_count ? given->layers[j] : layers[i];
            cc_scene_retain(all[scene->layer_count++].scene);
        }
        if (i > 0)
            add_facts(&scene->facts, &given->facts);
    }
    qsort(all, total, sizeof *all, compare_layers);
    scene->layers = all;
    return true;
}

static bool take_shapes(cc_scene *scene)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->layer_count; i++) {
        const cc_scene *layer = scene->layers[i].scene;
        count += layer->scrutiny.showing_count;
        scene->ball = layer->ball ? layer->ball : scene->ball;
    }
    scene->scrutiny.palette = cc_palette_plain((uint32_t)scene->facts.material_count);
    cc_showing *showings = cc_arena_alloc(&scene->arena, count, sizeof *showings), *end = showings;
    for (size_t i = 0; showings && i < scene->layer_count; i++) {
        const cc_scrutiny *own = &scene->layers[i].scene->scrutiny;
        for (size_t j = 0; j < own->showing_count; j++)
            *end++ = own->showings[j];
    }
    cc_scene_set_showings(scene, showings, showings ? count : 0);
    return showings != NULL;
}

static bool join_roots(cc_scene *scene, cc_arena *arena)
{
    /* One layer needs no level above it, and that is how a world that is never edited is served. */
    if (scene->layer_count == 1 && scene->layers[0].first_leaf == 0) {
        scene->root = scene->layers[0].scene->root;
        return true;
    }
    cc_root_draft root;
    cc_mount *unmoved = cc_root_begin_in(&root, (uint32_t)scene->layer_count, arena)
                            ? cc_arena_copy(arena, &(cc_mount){CC_IDENTITY, CC_IDENTITY}, 1, sizeof *unmoved)
                            : NULL;
    for (size_t i = 0; unmoved && i < scene->layer_count; i++)
        cc_root_add(&root, scene->layers[i].scene->root, unmoved, scene->layers[i].first_leaf);
    scene->root = cc_root_end(&root, unmoved ? arena : NULL);
    return scene->root != NULL;
}

cc_scene *cc_scene_join(const cc_layer *layers, size_t count)
{
    cc_scene *scene = calloc(1, sizeof *scene);
    if (!scene)
        return NULL;
    scene->facts = layers[0].scene->facts;
    if (!take_layers(scene, layers, count) || !take_shapes(scene) || !join_roots(scene, &scene->arena)) {
        cc_scene_free(scene);
        return NULL;
    }
    if (!scene->facts.has_own_camera)
        scene->facts.camera = cc_camera_framing(&scene->facts.bounds, scene->facts.up);
    if (scene->facts.has_auto_cut)
        scene->facts.first_cut = cc_cutaway_facing(&scene->facts.bounds, scene->facts.camera.eye);
    return scene;
}

bool cc_scene_check_totals(const cc_scene *joined, cc_error *error)
{
    if (joined->facts.mover_count > CC_MOST_MOVERS)
        return cc_fail(error, "more than 262,143 frames are bodies or are moved by clips");
    return joined->facts.shape_count <= CC_MOST_LEAVES ||
           cc_fail(error, "the world has more than 2^60 shapes, with every use counted");
}

static cc_scene *joined_at(const cc_scene *scene, cc_times times)
{
    cc_layer *posed = calloc(scene->layer_count, sizeof *posed);
    size_t count = 0;
    while (posed && count < scene->layer_count &&
           (posed[count].scene = cc_scene_at_times(scene->layers[count].scene, times))) {
        posed[count].first_leaf = scene->layers[count].first_leaf;
        count++;
    }
    cc_scene *joined = posed && count == scene->layer_count ? cc_scene_join(posed, count) : NULL;
    for (size_t i = 0; i < count; i++)
        cc_scene_free(posed[i].scene);
    free(posed);
    if (joined) {
        joined->scrutiny = scene->scrutiny;
        joined->source = cc_scene_retain(scene);
    }
    return joined;
}

cc_scene *cc_scene_at(const cc_scene *scene, double seconds)
{
    return cc_scene_at_times(scene, (cc_times){seconds, seconds});
}

cc_scene *cc_scene_at_times(const cc_scene *scene, cc_times times)
{
    if (scene->facts.mover_count == 0)
        return cc_scene_retain(scene);
    if (scene->layer_count)
        return joined_at(scene, times);
    cc_scene *posed = cc_scene_variant(scene);
    if (posed && cc_scene_pose_times(posed, times))
        return posed;
    cc_scene_free(posed);
    return NULL;
}

bool cc_scene_repose(cc_scene *posed, cc_times times, cc_arena *arena)
{
    if (posed->facts.mover_count == 0)
        return true;
    cc_arena_clear(arena);
    if (posed->layer_count == 0)
        return cc_movers_pose(posed, times, arena);
    /* Layers with no movers are shared. */
    for (size_t i = 0; i < posed->layer_count; i++) {
        cc_scene *layer = (cc_scene *)posed->layers[i].scene;
        if (layer->facts.mover_count && !cc_movers_pose(layer, times, arena))
            return false;
    }
    return join_roots(posed, arena);
}
