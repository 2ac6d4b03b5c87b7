#include "mesh/brick.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/print.h"

/* Work counts cuts by planes, which take some tens of nanoseconds each. */
enum { LEAST_WORK = 1 << 20, WORK_PER_TRIANGLE = 64, MOST_KEPT_BYTES = 8 << 20 };

static void forget(cc_press *press)
{
    cc_painter_free(&press->painter);
    for (size_t i = 0; i < press->prints.count; i++)
        cc_print_free(&press->prints.items[i]);
    free(press->prints.items);
    *press = (cc_press){0};
}

static void empty(cc_brick *brick)
{
    for (size_t i = 0; i < brick->meshes.count; i++)
        free(brick->meshes.items[i].mesh);
    brick->meshes.count = brick->pieces.count = brick->triangle_count = 0;
}

static double reach_of(const cc_box *box)
{
    return cc_box_is_finite(box) ? cc_max(cc_largest(box->low), cc_largest(box->high)) : 0;
}

/* NULL for cut faces. */
static const cc_cell_model *model_of(const cc_scene *scene, const cc_brick_order *order)
{
    return order->leaf == CC_CUT_LEAF ? NULL : cc_scene_leaf(scene, order->leaf).shape->model;
}

/* `reach` is the size of the coordinates. */
static void prepare(cc_press *press, const cc_scene *scene, const cc_brick_order *order, double reach)
{
    cc_painter *painter = &press->painter;
    press->order = order;
    /* Few tolerances, so that bricks share tiles, and cut faces mostly have the facets of the faces they
     * meet. */
    painter->tolerance = cc_power_of_two_below(order->tolerance);
    press->step = painter->tolerance * (order->margin > 0 ? 0x1p-11 : 0x1p-20);
    painter->palette = &scene->scrutiny.palette;
    painter->pool.hair =
        cc_power_of_two_below(cc_clamp(painter->tolerance * 0x1p-12, 1e-14 * reach, 1e-10 * reach));
    painter->pool.work = 0;
    uint64_t triangles = (uint64_t)cc_min((double)order->most_triangles, 0x1p26);
    painter->pool.most_work = LEAST_WORK + WORK_PER_TRIANGLE * triangles;
    painter->pool.most_points = LEAST_WORK + 2 * triangles;
}

static void print_order(cc_press *press, cc_print *print, const cc_scene *scene, const cc_brick_order *order)
{
    const cc_cell_model *model = model_of(scene, order);
    cc_box box = cc_box_grown(&order->box, order->margin);
    double reach = reach_of(model ? &model->bounds : &scene->facts.bounds);
    prepare(press, scene, order, cc_max(model ? order->tolerance : reach_of(&box), reach));
    if (order->margin == 0) {
        /* A face that lies between two bricks goes to the upper. */
        cc_vec shift = cc_scale(cc_vec_of(1, 1, 1), 16 * press->painter.pool.hair);
        box = (cc_box){cc_sub(box.low, shift), cc_sub(box.high, shift)};
    }
    if (model)
        cc_print_faces(press, print, cc_scene_showing(scene, model), &box);
    else
        cc_print_cut(press, print, scene, &box);
}

static cc_brick_outcome paint(cc_brick *brick, const cc_scene *scene, const cc_brick_order *order)
{
    if (!brick->scratch && !(brick->scratch = calloc(1, sizeof *brick->scratch)))
        return CC_BRICK_NO_MEMORY;
    cc_press *press = brick->scratch;
    cc_print print = {0};
    print_order(press, &print, scene, order);
    if (!cc_polygons_have_failed(&press->painter.pool))
        cc_print_publish(press, &print, brick);
    cc_print_free(&print);
    cc_brick_outcome outcome = press->painter.pool.lacks_memory                ? CC_BRICK_NO_MEMORY
                               : cc_polygons_have_failed(&press->painter.pool) ? CC_BRICK_TOO_DENSE
                                                                               : CC_BRICK_MADE;
    if (outcome == CC_BRICK_NO_MEMORY ||
        press->painter.kept_bytes + press->painter.pool.points.capacity * sizeof(cc_vec) > MOST_KEPT_BYTES)
        forget(press);
    return outcome;
}

/* A brick in the cache. Its pieces follow, and then each mesh's key and block. */
typedef struct record {
    uint64_t mesh_count, piece_count, triangle_count;
} record;

static size_t bytes_of(const cc_compact_mesh *mesh)
{
    return (cc_compact_bytes(mesh) + 7) / 8 * 8;
}

static void store(const cc_brick *brick, cc_mesh_cache *cache, uint64_t key)
{
    size_t piece_bytes = brick->pieces.count * sizeof(cc_brick_piece), size = sizeof(record) + piece_bytes;
    for (size_t i = 0; i < brick->meshes.count; i++)
        size += sizeof(uint64_t) + bytes_of(brick->meshes.items[i].mesh);
    record *head = calloc(1, size);
    if (!head)
        return;
    *head = (record){brick->meshes.count, brick->pieces.count, brick->triangle_count};
    if (piece_bytes)
        memcpy(head + 1, brick->pieces.items, piece_bytes);
    uint64_t *at = (uint64_t *)(head + 1) + piece_bytes / 8;
    for (size_t i = 0; i < brick->meshes.count; i++) {
        const cc_compact_mesh *mesh = brick->meshes.items[i].mesh;
        *at++ = brick->meshes.items[i].key;
        memcpy(at, mesh, cc_compact_bytes(mesh));
        at += bytes_of(mesh) / 8;
    }
    cc_mesh_cache_keep(cache, key, head, size);
}

static cc_brick_outcome restore(cc_brick *brick, const record *head, const cc_brick_order *order)
{
    if (head->triangle_count > order->most_triangles)
        return CC_BRICK_TOO_DENSE;
    if (!cc_list_reserve(&brick->pieces, head->piece_count) ||
        !cc_list_reserve(&brick->meshes, head->mesh_count))
        return CC_BRICK_NO_MEMORY;
    const cc_brick_piece *pieces = (const cc_brick_piece *)(head + 1);
    for (size_t i = 0; i < head->piece_count; i++)
        brick->pieces.items[brick->pieces.count++] = pieces[i];
    const uint64_t *at = (const uint64_t *)(pieces + head->piece_count);
    for (size_t i = 0; i < head->mesh_count; i++) {
        cc_compact_mesh *mesh = cc_compact_copy((const cc_compact_mesh *)(at + 1));
        if (!mesh)
            return CC_BRICK_NO_MEMORY;
        brick->meshes.items[brick->meshes.count++] = (cc_brick_mesh){*at, mesh};
        at += 1 + bytes_of(mesh) / 8;
    }
    brick->triangle_count = head->triangle_count;
    return CC_BRICK_MADE;
}

static uint64_t key_of(const cc_scene *scene, const cc_cell_model *model, const cc_brick_order *order)
{
    const double sizes[2] = {order->tolerance, order->margin};
    uint64_t key = cc_hash(cc_hash(CC_SHAPE_MODEL, model->key), scene->scrutiny.palette.key);
    return cc_hash_bytes(cc_hash_bytes(key, &order->box, sizeof order->box), sizes, sizeof sizes);
}

/* Finding that a brick is too dense costs more than making most, so the cache keeps that too. */
typedef struct refusal {
    uint64_t most_triangles;
} refusal;

static cc_brick_outcome paint_and_store(cc_brick *brick, const cc_scene *scene, const cc_brick_order *order,
                                        cc_mesh_cache *cache, uint64_t key)
{
    uint64_t refusal_key = cc_hash(key, CC_BRICK_TOO_DENSE);
    refusal *known = cc_mesh_cache_recall(cache, refusal_key);
    bool is_refused = known && order->most_triangles <= known->most_triangles;
    free(known);
    if (is_refused)
        return CC_BRICK_TOO_DENSE;
    cc_brick_outcome outcome = paint(brick, scene, order);
    refusal *found = outcome == CC_BRICK_TOO_DENSE ? calloc(1, sizeof *found) : NULL;
    if (found) {
        found->most_triangles = order->most_triangles;
        cc_mesh_cache_keep(cache, refusal_key, found, sizeof *found);
    } else if (outcome == CC_BRICK_MADE) {
        store(brick, cache, key);
    }
    return outcome;
}

cc_brick_outcome cc_brick_make(cc_brick *brick, const cc_scene *scene, const cc_brick_order *order,
                               cc_mesh_cache *cache)
{
    empty(brick);
    /* Cut faces depend on all of the scene, which has no key. */
    const cc_cell_model *model = cache ? model_of(scene, order) : NULL;
    uint64_t key = model ? key_of(scene, model, order) : 0;
    record *kept = model ? cc_mesh_cache_recall(cache, key) : NULL;
    cc_brick_outcome outcome = kept    ? restore(brick, kept, order)
                               : model ? paint_and_store(brick, scene, order, cache, key)
                                       : paint(brick, scene, order);
    if (outcome != CC_BRICK_MADE)
        empty(brick);
    free(kept);
    return outcome;
}

void cc_brick_free(cc_brick *brick)
{
    empty(brick);
    if (brick->scratch)
        forget(brick->scratch);
    free(brick->scratch);
    free(brick->meshes.items);
    free(brick->pieces.items);
    *brick = (cc_brick){0};
}
