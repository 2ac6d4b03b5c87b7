/* Calls are visited in order, with a stack of the open ones. Each leaves its result on a second stack as
 * pieces: regions of one material each, whose union it is. So a union has nothing to do, and a difference or
 * an intersection works on each piece of its first child. */
#include "formats/csg.h"

#include "formats/csg_nodes.h"
#include "formats/csg_shapes.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum operation { UNITE, INTERSECT, SUBTRACT } operation;

typedef struct block {
    cc_csg_site site; /* for its children */
    operation operation;
    uint32_t end;
    bool has_child, has_shape;       /* in any child */
    size_t first_piece, first_other; /* where its pieces start, and those of the children after the first */
    cc_region *mask;                 /* what is left of a partial turn; NULL for all */
} block;

typedef struct reader {
    cc_csg_store store;
    CC_LIST(block) blocks;
    cc_regions pieces;
    CC_LIST(cc_material) materials;
    cc_map material_of_color;
} reader;

static bool is_call(const cc_csg_site *site, const char *name)
{
    return cc_csg_is_named(site->call->name, name);
}

/* As in OpenSCAD, the outermost colour wins. One that is not set has negative parts. */
static void read_color(reader *in, cc_csg_site *site)
{
    double rgba[4];
    if (!cc_csg_numbers(cc_csg_argument_of(site->file, site->call, "c", 0), rgba, 3, 4)) {
        cc_csg_fail(site, "needs a vector of three or four numbers");
        return;
    }
    if (site->material != CC_NONE || site->sweep != CC_SWEEP_NONE ||
        (rgba[0] < 0 && rgba[1] < 0 && rgba[2] < 0))
        return;
    cc_material material = CC_DEFAULT_MATERIAL;
    uint32_t key = 0;
    for (int i = 0; i < 3; i++) {
        material.color[i] = (uint8_t)lround(255 * cc_clamp(rgba[i], 0, 1));
        key = key << 8 | material.color[i];
    }
    site->material = cc_map_get(&in->material_of_color, key);
    if (site->material != CC_NONE)
        return;
    char name[16];
    site->material = (uint32_t)in->materials.count;
    material.name =
        cc_arena_text(in->store.kept, name, (size_t)snprintf(name, sizeof name, "color_%06x", key));
    cc_csg_need_memory(&in->store, material.name && cc_list_push(&in->materials, material) &&
                                       cc_map_put(&in->material_of_color, key, site->material));
}

/* False if nothing is left of the children. */
static bool read_matrix(cc_csg_site *site)
{
    const cc_csg_value *rows = cc_csg_argument_of(site->file, site->call, "m", 0);
    double m[4][4] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    bool is_read = rows && rows->count >= 3 && rows->count <= 4;
    const cc_csg_value *row = is_read ? rows + 1 : NULL;
    for (uint32_t i = 0; is_read && i < rows->count; i++, row = cc_csg_value_after(row))
        is_read = cc_csg_numbers(row, m[i], 3, 4);
    if (!is_read)
        return cc_csg_fail(site, "needs three or four rows of four numbers");
    cc_affine map, inverse, *outer = site->sweep == CC_SWEEP_NONE ? &site->frame : &site->drawing;
    for (int i = 0; i < 12; i++) {
        bool is_dropped = site->sweep != CC_SWEEP_NONE && (i / 3 == 2 || i % 3 == 2);
        (i < 9 ? &map.axis[i / 3] : &map.origin)->at[i % 3] = is_dropped ? i == 8 : m[i % 3][i / 3] / m[3][3];
    }
    *outer = cc_affine_compose(outer, &map);
    return (cc_is_finite(outer->origin) && cc_affine_invert(outer, &inverse)) ||
           cc_csg_skip(site, "it flattens its children, or is not finite");
}

static bool read_linear_extrude(cc_csg_site *site)
{
    double scale[2] = {1, 1};
    if (!cc_csg_numbers(cc_csg_argument_of(site->file, site->call, "scale", -1), scale, 2, 2))
        scale[0] = cc_csg_number(site, "scale", -1, 1);
    if (cc_csg_number(site, "twist", -1, 0) != 0)
        return cc_csg_fail(site, "is not supported with a twist");
    if (scale[0] != 1 || scale[1] != 1)
        return cc_csg_fail(site, "is not supported with a scale");
    cc_vec along = {{0, 0, 1}};
    cc_csg_numbers(cc_csg_argument_of(site->file, site->call, "v", -1), along.at, 3, 3);
    site->height = cc_csg_number(site, "height", 0, 100);
    if (!(site->height > 0 && along.z > 0 && isfinite(site->height + cc_length(along))))
        return cc_csg_skip(site, "its height is not a positive number");
    site->frame.axis[2] = cc_affine_direction(&site->frame, cc_unit(along));
    if (!cc_csg_is_centred(site, -1))
        site->frame.origin = cc_add_scaled(site->frame.origin, site->frame.axis[2], site->height / 2);
    site->sweep = CC_SWEEP_STRAIGHT;
    return true;
}

/* The half of space that the next half turn from `degrees` sweeps. */
static cc_region *half_turn(const cc_csg_site *site, double degrees)
{
    cc_affine turn = cc_affine_from_steps(cc_vec_of(1, 1, 1), cc_vec_of(90, 0, degrees), cc_vec_of(0, 0, 0));
    turn = cc_affine_compose(&site->frame, &turn);
    cc_node plane = {.line = site->call->line, .column = site->call->column, .shape = CC_KEY_PLANE};
    return cc_region_of_shape(site->store, plane, &CC_EVERYWHERE, &turn);
}

static bool read_rotate_extrude(block *opened)
{
    cc_csg_site *site = &opened->site;
    double angle = cc_csg_number(site, "angle", -1, 360), start = cc_csg_number(site, "start", -1, 0);
    if (cc_csg_sides(site))
        return cc_csg_fail(site, "is not supported with a $fn of 12 or less");
    if (angle == 0 || !isfinite(angle + start))
        return cc_csg_skip(site, "it turns through no angle");
    site->sweep = CC_SWEEP_ROUND;
    site->is_partial = fabs(angle) < 360;
    if (site->is_partial)
        opened->mask = cc_region_join(site->store, fabs(angle) > 180 ? CC_REGION_ANY : CC_REGION_ALL,
                                      half_turn(site, start + cc_min(angle, 0)),
                                      half_turn(site, start + cc_max(angle, 0) - 180));
    return true;
}

/* False if the call's children are not to be visited. */
static bool read_call(reader *in, block *opened)
{
    cc_csg_site *site = &opened->site;
    cc_region *shape;
    if (cc_csg_read_shape(site, &shape)) {
        cc_csg_need_memory(&in->store, !shape || cc_list_push(&in->pieces, shape));
        return false;
    }
    if (is_call(site, "multmatrix"))
        return read_matrix(site);
    if (is_call(site, "linear_extrude") || is_call(site, "rotate_extrude"))
        return site->sweep != CC_SWEEP_NONE      ? cc_csg_skip(site, "it is 3D, and in an extrusion") != NULL
               : is_call(site, "linear_extrude") ? read_linear_extrude(site)
                                                 : read_rotate_extrude(opened);
    if (is_call(site, "color"))
        read_color(in, site);
    else if (is_call(site, "difference") || is_call(site, "intersection"))
        opened->operation = is_call(site, "difference") ? SUBTRACT : INTERSECT;
    else if (!is_call(site, "group") && !is_call(site, "union") && !is_call(site, "render"))
        cc_csg_fail(site, "is not supported");
    return true;
}

/* Cuts each of the block's own pieces by the union of the pieces after them, which it then drops. */
static void cut_pieces(reader *in, const block *open)
{
    cc_csg_store *store = &in->store;
    cc_region **pieces = in->pieces.items;
    cc_csg_count_pairs(store,
                       (open->first_other - open->first_piece) * (in->pieces.count - open->first_other));
    for (size_t i = open->first_piece; i < open->first_other && !store->has_failed; i++) {
        cc_region *others = NULL;
        for (size_t j = open->first_other; pieces[i] && j < in->pieces.count; j++)
            others = cc_region_join(store, CC_REGION_ANY, others,
                                    cc_region_near(store, pieces[j], &pieces[i]->bounds));
        if (others || open->operation == INTERSECT)
            pieces[i] = cc_region_join(store, CC_REGION_ALL, pieces[i],
                                       open->operation == INTERSECT ? others : cc_region_not(store, others));
    }
    in->pieces.count = open->first_other;
}

static void end_child(reader *in, block *open)
{
    open->has_shape |= in->pieces.count > open->first_piece;
    if (open->operation != UNITE && !open->has_child) {
        cc_regions_gather(&in->store, &in->pieces, open->first_piece);
        open->first_other = in->pieces.count;
    } else if (open->operation == INTERSECT) {
        cut_pieces(in, open);
    }
    open->has_child = true;
}

static bool has_pieces(const reader *in, const block *open)
{
    for (size_t i = open->first_piece; i < in->pieces.count; i++)
        if (in->pieces.items[i])
            return true;
    return false;
}

static void end_block(reader *in)
{
    block *open = &in->blocks.items[--in->blocks.count];
    if (open->operation == SUBTRACT && open->has_child)
        cut_pieces(in, open);
    if (open->operation != UNITE && open->has_shape && !has_pieces(in, open)) {
        cc_csg_skip(&open->site, open->operation == SUBTRACT ? "its first child is empty, so nothing is left"
                                                             : "its children have nothing in common");
        in->pieces.count = open->first_piece;
    }
    for (size_t i = open->first_piece; open->mask && i < in->pieces.count; i++)
        in->pieces.items[i] = cc_region_join(&in->store, CC_REGION_ALL, in->pieces.items[i], open->mask);
    if (in->blocks.count)
        end_child(in, open - 1);
}

/* The first call marked as the root stands for the whole file. */
static void read_calls(reader *in, const cc_csg_site *top)
{
    const cc_csg_call *calls = top->file->calls.items;
    uint32_t at = 0, end = (uint32_t)top->file->calls.count;
    while (at < end && (!calls[at].is_root || calls[at].is_ignored))
        at = calls[at].is_ignored ? calls[at].end : at + 1;
    if (at < end)
        end = calls[at].end;
    else
        at = 0;
    cc_csg_need_memory(&in->store, cc_list_push(&in->blocks, (block){*top, .end = end}));
    while (in->blocks.count && !in->store.has_failed) {
        const block *open = &in->blocks.items[in->blocks.count - 1];
        if (at == open->end) {
            end_block(in);
        } else if (calls[at].is_ignored) {
            at = calls[at].end;
        } else {
            block opened = {open->site, .end = calls[at].end, .first_piece = in->pieces.count};
            opened.site.call = &calls[at];
            at = read_call(in, &opened) ? at + 1 : opened.end;
            cc_csg_need_memory(&in->store, cc_list_push(&in->blocks, opened));
        }
    }
}

static void fill_world(reader *in, cc_world *world)
{
    cc_csg_store *store = &in->store;
    cc_regions_gather(store, &in->pieces, 0);
    cc_regions_separate(store, &in->pieces);
    cc_node *nodes = cc_csg_alloc(store, store->kept, in->pieces.count + 1, sizeof *nodes);
    for (size_t i = 0; i < in->pieces.count && !store->has_failed; i++)
        if (in->pieces.items[i])
            nodes[world->nodes.count++] = cc_csg_solid_of(store, in->pieces.items[i]);
    world->nodes.items = nodes;
    world->up = cc_vec_of(0, 0, 1);
    world->material_count = in->materials.count;
    if (in->materials.count)
        world->materials =
            cc_csg_copy(store, store->kept, in->materials.items, in->materials.count * sizeof(cc_material));
}

bool cc_csg_read(cc_text text, const cc_listener *listener, cc_world *world, cc_error *error)
{
    cc_csg_file file = {0};
    reader in = {.store = {.kept = &world->arena, .error = error}};
    in.store.has_failed = !cc_csg_parse(text, &file, error);
    if (!in.store.has_failed)
        read_calls(&in, &(cc_csg_site){&in.store, &file, listener, .material = CC_NONE, .frame = CC_IDENTITY,
                                       .drawing = CC_IDENTITY});
    if (!in.store.has_failed)
        fill_world(&in, world);
    bool ok = !in.store.has_failed &&
              (world->nodes.count || cc_fail_at(error, 1, 1, "the model is empty: it has no 3D shape"));
    cc_csg_file_free(&file);
    cc_arena_free(&in.store.scratch);
    free(in.blocks.items);
    free((void *)in.pieces.items);
    free(in.materials.items);
    cc_map_free(&in.material_of_color);
    return ok;
}
