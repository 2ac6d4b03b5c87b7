#include "sample/orphans.h"

#include "sample/grains.h"
#include "world/movers.h"

/* Searching more leaves than this costs more than sending what shows again. */
static const uint64_t most_searched = 1 << 21;

/* No leaf has this number. */
#define ORPHAN (UINT64_MAX - 1)

static size_t layer_count_of(const cc_scene *scene)
{
    return scene->layer_count ? scene->layer_count : 1;
}

static cc_layer layer_of(const cc_scene *scene, size_t index)
{
    return scene->layer_count ? scene->layers[index] : (cc_layer){scene, 0};
}

/* A variant shares its still group with the scene that it came from. */
static bool has_layer(const cc_scene *scene, cc_layer layer)
{
    uint64_t leaf = layer.first_leaf;
    const cc_scene *found = cc_scene_layer_of(scene, &leaf);
    return cc_scene_leaf_count(layer.scene) == 0 ||
           (found && leaf == 0 && found->still == layer.scene->still);
}

bool cc_scenes_share_leaves(const cc_scene *one, const cc_scene *other)
{
    bool is_same = layer_count_of(one) == layer_count_of(other);
    for (size_t i = 0; is_same && i < layer_count_of(one); i++)
        is_same = has_layer(other, layer_of(one, i)) && has_layer(one, layer_of(other, i));
    return is_same;
}

static uint64_t content_of(const cc_leaf *leaf)
{
    return cc_hash_bytes(cc_hash(leaf->shape->key, leaf->material), &leaf->mover_from_shape,
                         sizeof leaf->mover_from_shape);
}

/* Goes through the layers that `other` lacks. With NULL `strangers` it notes their leaves' contents, and
 * otherwise it takes in the leaves whose contents are not noted. False if that would be slow, or memory runs
 * out. */
static bool survey(const cc_scene *scene, const cc_scene *other, cc_map *contents, cc_box *strangers)
{
    uint64_t budget = 1 << 14;
    for (size_t i = 0; i < layer_count_of(scene); i++) {
        cc_layer layer = layer_of(scene, i);
        for (uint64_t number = 0;
             number < cc_scene_leaf_count(layer.scene) && (number || !has_layer(other, layer)); number++) {
            cc_leaf leaf = cc_scene_leaf(layer.scene, number);
            if (leaf.is_moving || budget-- == 0 ||
                (!strangers && !cc_map_put(contents, content_of(&leaf), 0)))
                return false;
            cc_box box = leaf.shape->is_cavity || !cc_box_is_finite(&leaf.shape->bounds)
                             ? CC_EVERYWHERE
                             : cc_box_mapped(&leaf.shape->bounds, &leaf.world_from_shape);
            if (strangers && cc_map_get(contents, content_of(&leaf)) == CC_NONE)
                *strangers = cc_box_union(strangers, &box);
        }
    }
    return true;
}

cc_box cc_scenes_difference(const cc_scene *old, const cc_scene *next)
{
    cc_map before = {0}, after = {0};
    cc_box box = CC_NOWHERE;
    bool is_known = survey(old, next, &before, NULL) && survey(next, old, &after, NULL) &&
                    survey(old, next, &after, &box) && survey(next, old, &before, &box);
    cc_map_free(&before);
    cc_map_free(&after);
    return is_known ? box : CC_EVERYWHERE;
}

/* A leaf's paint can depend on its number. */
static uint64_t looks_of(const cc_scene *scene, uint64_t number, const cc_leaf *leaf)
{
    return cc_hash(content_of(leaf), cc_scene_paint(scene, number, leaf->material));
}

static bool adopt_into(cc_patches *patches, cc_map *orphan_of_content, const cc_scene *next, cc_layer layer)
{
    uint64_t count = layer.scene->still->leaf_count;
    for (uint64_t i = 0; count <= most_searched && i < count && orphan_of_content->count; i++) {
        cc_leaf leaf = cc_scene_leaf(layer.scene, i);
        uint64_t looks = looks_of(next, layer.first_leaf + i, &leaf);
        uint32_t first = cc_map_get(orphan_of_content, looks);
        if (first == CC_NONE)
            continue;
        cc_map_remove(orphan_of_content, looks);
        for (uint32_t id = first; id != CC_NONE; id = patches->held->pieces.items[id].next)
            patches->held->pieces.items[id].leaf = layer.first_leaf + i;
        if (!cc_map_put(&patches->first_piece_of_leaf, layer.first_leaf + i, first))
            return false;
    }
    return true;
}

bool cc_orphans_gather(cc_patches *patches, const cc_scene *old, const cc_scene *next)
{
    cc_map orphan_of_content = {0};
    bool has_room = true;
    for (uint32_t id = 0; has_room && id < patches->held->pieces.count; id++) {
        cc_piece *piece = &patches->held->pieces.items[id];
        if (piece->mesh == CC_NONE || piece->is_grain || cc_scene_keeps_leaf(old, next, piece->leaf) ||
            cc_map_get(&patches->first_piece_of_leaf, piece->leaf) != id)
            continue;
        cc_leaf leaf = cc_scene_leaf(old, piece->leaf);
        uint64_t looks = looks_of(old, piece->leaf, &leaf);
        cc_map_remove(&patches->first_piece_of_leaf, piece->leaf);
        piece->leaf = ORPHAN;
        has_room = cc_list_push(&patches->orphans, id) &&
                   (leaf.is_moving || cc_map_put(&orphan_of_content, looks, id));
    }
    for (size_t i = 0; has_room && i < layer_count_of(next); i++)
        has_room = has_layer(old, layer_of(next, i)) ||
                   adopt_into(patches, &orphan_of_content, next, layer_of(next, i));
    cc_map_free(&orphan_of_content);
    patches->wants.count = patches->wants_done = 0;
    patches->are_grains_outdated = true;
    return has_room;
}

void cc_orphans_repaint(cc_patches *patches, cc_journal *journal, const cc_scene *old, const cc_scene *next)
{
    patches->are_grains_outdated = true;
    for (uint32_t id = 0; id < patches->held->pieces.count; id++) {
        cc_piece *piece = &patches->held->pieces.items[id];
        if (piece->mesh == CC_NONE || cc_map_get(&patches->first_piece_of_leaf, piece->leaf) != id ||
            !cc_scene_keeps_leaf(old, next, piece->leaf))
            continue;
        uint32_t material = cc_scene_leaf(next, piece->leaf).material,
                 paint = cc_scene_paint(next, piece->leaf, material);
        if (paint == CC_NONE) {
            cc_map_remove(&patches->first_piece_of_leaf, piece->leaf);
            piece->leaf = ORPHAN;
            journal->has_failed |= !cc_list_push(&patches->orphans, id);
        } else if (paint != cc_scene_paint(old, piece->leaf, material)) {
            cc_patches_repaint(patches, journal, next, id);
        }
    }
}

void cc_orphans_drop(cc_patches *patches, cc_journal *journal)
{
    for (size_t i = 0; i < patches->orphans.count; i++) {
        const cc_piece *piece = &patches->held->pieces.items[patches->orphans.items[i]];
        /* One that was adopted, and orphaned again, is listed twice. */
        if (piece->leaf == ORPHAN && piece->mesh != CC_NONE)
            cc_held_remove_chain(patches->held, journal, patches->orphans.items[i]);
    }
    patches->orphans.count = 0;
    if (patches->are_grains_outdated)
        cc_grains_drop(patches, journal);
}
