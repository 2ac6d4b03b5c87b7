/* The triangles are those of Evans, Kirkpatrick and Townsend, "Right-triangulated irregular networks"
 * (2001): each is halved at the middle of its long side, and whatever halves one also halves its
 * neighbour, so the tile has no cracks. */
#include "sample/view_tile.h"

#include <stdlib.h>

#include "trace/probe.h"

enum { SIDE = CC_TILE_CELLS + 1, NORMAL_MAX = 63 };

/* Stands for all that patches and bricks show. They are joined as one surface that lies behind them, and
 * plugs the gap left by any leaf that has no patch and fell between the rays. */
#define BACKING (CC_NONE - 1)

/* Rays are numbered row * SIDE + column, so the one between two others has the mean of their numbers. */
typedef struct tile {
    cc_workspace *workspace;
    cc_probe probe;
    int cells;
    double radians; /* between rays */
    bool backs_specks;
    double setback; /* of the backing, in steps between rays */
    uint32_t hit[SIDE * SIDE];
    float nearness[SIDE * SIDE];
    bool is_needed[SIDE * SIDE];
    struct {
        uint32_t hit, index;
    } vertex[SIDE * SIDE][2]; /* the last two made on each ray; an outline needs one for each side */
} tile;

static bool strays(const tile *t, int a, int b)
{
    int middle = (a + b) / 2;
    if (t->hit[a] != t->hit[middle] || t->hit[b] != t->hit[middle])
        return true;
    /* A triangle has one colour, so those that stand for specks stay small. */
    if (t->hit[middle] == BACKING && t->backs_specks &&
        abs(a % SIDE - b % SIDE) + abs(a / SIDE - b / SIDE) > 2)
        return true;
    double miss = fabs(t->nearness[middle] - 0.5 * ((double)t->nearness[a] + t->nearness[b]));
    return t->hit[middle] != CC_NONE && miss > (t->hit[middle] == BACKING ? cc_min(t->setback, 2) : 0.5) *
                                                   t->radians * (t->nearness[middle] + t->probe.block->base);
}

static bool is_within(const tile *t, int column, int row)
{
    return column >= 0 && row >= 0 && column <= t->cells && row <= t->cells;
}

/* For the middle of a square's side that is `reach` cells from either end. */
static bool is_side_needed(const tile *t, int column, int row, int reach)
{
    int at = row * SIDE + column, along = row % (2 * reach) ? reach * SIDE : reach;
    bool is_needed = strays(t, at - along, at + along);
    for (int i = 0; i < 4 && !is_needed; i++) {
        int x = reach > 1 ? column + (i & 1 ? reach : -reach) / 2 : column + (i == 0) - (i == 1);
        int y = reach > 1 ? row + (i & 2 ? reach : -reach) / 2 : row + (i == 2) - (i == 3);
        if (is_within(t, x, y))
            is_needed = reach > 1 ? t->is_needed[y * SIDE + x] : t->hit[y * SIDE + x] != t->hit[at];
    }
    return is_needed;
}

static void mark_needed_rays(tile *t)
{
    for (int reach = 1; reach < t->cells; reach *= 2) {
        for (int row = 0; row <= t->cells; row += reach)
            for (int column = row % (2 * reach) ? 0 : reach; column <= t->cells; column += 2 * reach)
                t->is_needed[row * SIDE + column] = is_side_needed(t, column, row, reach);
        for (int row = reach; row < t->cells; row += 2 * reach) {
            for (int column = reach; column < t->cells; column += 2 * reach) {
                int at = row * SIDE + column, down = reach * SIDE;
                t->is_needed[at] = t->is_needed[at - reach] || t->is_needed[at + reach] ||
                                   t->is_needed[at - down] || t->is_needed[at + down] ||
                                   strays(t, at - down - reach, at + down + reach) ||
                                   strays(t, at - down + reach, at + down - reach);
            }
        }
    }
}

static bool is_painted(const tile *t, int at)
{
    return t->hit[at] < BACKING &&
           t->probe.block->contacts.items[t->hit[at] >> CC_FACE_BITS].paint != CC_NONE;
}

/* Whether the leaf that a ray hit is narrower than two steps between rays. */
static bool is_speck(const tile *t, int column, int row)
{
    const cc_block *block = t->probe.block;
    cc_rect rect = block->contacts.items[block->hit[cc_ray_slot(column, row)] >> CC_FACE_BITS].rect;
    return rect.right - rect.left < 2 && rect.bottom - rect.top < 2;
}

/* The vertex on ray `at` of the surface that ray `owner` hit. Past an outline that is the surface's
 * tangent plane, so no triangle bridges a jump in depth. */
static uint32_t vertex_on(tile *t, int at, int owner)
{
    uint32_t hit = t->probe.block->hit[cc_ray_slot(owner % SIDE, owner / SIDE)];
    for (int i = 0; i < 2; i++)
        if (t->vertex[at][i].hit == hit)
            return t->vertex[at][i].index;
    const cc_lens *lens = t->probe.lens;
    int source = t->hit[at] == hit ? at : owner, column = at % SIDE, row = at / SIDE,
        source_row = source / SIDE;
    cc_sample sample = cc_probe_sample(&t->probe, source % SIDE, source_row);
    cc_vec normal = cc_vec_of(cc_dot(sample.normal, lens->right), cc_dot(sample.normal, lens->down),
                              cc_dot(sample.normal, lens->forward));
    double tilt = (normal.x * (column - source % SIDE) + normal.y * (row - source_row)) /
                  cc_min(cc_dot(sample.normal, sample.ray), -1e-9);
    double depth = sample.depth / (1 + cc_clamp(cc_clamp(tilt, -2, 2) * t->radians, -0.5, 0.5));
    if (t->hit[owner] == BACKING)
        depth = cc_block_depth(t->probe.block, t->nearness[t->hit[at] == BACKING ? at : owner]) *
                (1 + t->setback * t->radians);
    cc_mesh *mesh = &t->workspace->mesh;
    t->vertex[at][1] = t->vertex[at][0];
    t->vertex[at][0].hit = hit;
    t->vertex[at][0].index =
        cc_mesh_add_vertex(mesh, cc_vec_of(column, row, log2(cc_clamp(depth, 1e-100, 1e100))), normal);
    mesh->has_failed |= !cc_list_push(&t->workspace->materials, sample.material);
    return t->vertex[at][0].index;
}

/* A triangle goes to the surface that most of its corners hit, else to the nearest; never to the background.
 * Cells are often thinner than the rays are apart, and a vote would shrink them, so there the last corner
 * decides, which is the nearest to a pixel's centre. */
static int owner_of(const tile *t, const int corner[3])
{
    int owner = corner[0] > corner[1] ? corner[0] : corner[1];
    owner = owner > corner[2] ? owner : corner[2];
    if (is_painted(t, owner))
        return owner;
    bool is_fine = t->probe.block->grid.spacing <= 1;
    for (int i = 0; i < 3; i++)
        if (is_fine && t->hit[owner] == BACKING && is_painted(t, corner[i]))
            return -1;
    owner = -1;
    for (int i = 0; i < 3; i++) {
        if (t->hit[corner[i]] >= BACKING)
            continue;
        if (t->hit[corner[i]] == t->hit[corner[(i + 1) % 3]]) {
            owner = corner[i];
            break;
        }
        if (owner < 0 || t->nearness[corner[i]] > t->nearness[owner])
            owner = corner[i];
    }
    int backed = 0, last_backed = -1;
    for (int i = 3; i-- > 0;)
        if (t->hit[corner[i]] == BACKING) {
            backed++;
            last_backed = corner[i];
        }
    /* A backing that is much of the picture runs up to the outline, though it may then pass it. */
    return owner < 0 && backed >= (t->backs_specks ? 2 : 3) ? last_backed : owner;
}

static void add_triangle(tile *t, const int corner[3])
{
    int owner = owner_of(t, corner);
    if (owner < 0)
        return;
    uint32_t index[3];
    for (int i = 0; i < 3; i++)
        index[i] = vertex_on(t, corner[i], owner);
    cc_mesh_add_triangle(&t->workspace->mesh, index[0], index[1], index[2]);
}

/* The long side runs from `a` to `b`. */
static void descend(tile *t, int a, int b, int apex)
{
    bool can_halve = abs(a % SIDE - apex % SIDE) + abs(a / SIDE - apex / SIDE) > 1;
    if (can_halve && t->is_needed[(a + b) / 2]) {
        descend(t, a, apex, (a + b) / 2);
        descend(t, apex, b, (a + b) / 2);
    } else {
        add_triangle(t, (const int[3]){a, apex, b});
    }
}

/* On a tile's border only the rays that its neighbour shares count, so that the two meet. */
static float farthest_around(const tile *t, int column, int row)
{
    const cc_block *block = t->probe.block;
    int across = column % t->cells != 0, down = row % t->cells != 0;
    float least = INFINITY;
    for (int y = row - down; y <= row + down; y++)
        for (int x = column - across; x <= column + across; x++)
            if (block->hit[cc_ray_slot(x, y)] != CC_NONE && block->nearness[cc_ray_slot(x, y)] < least)
                least = block->nearness[cc_ray_slot(x, y)];
    return least;
}

static bool is_in_brick(const tile *t, const cc_bricks *bricks, uint64_t leaf, int column, int row)
{
    const cc_block *block = t->probe.block;
    const cc_grid *grid = &block->grid;
    cc_vec ray = cc_lens_ray(t->probe.lens, grid->x + column * grid->spacing, grid->y + row * grid->spacing);
    double depth = cc_block_depth(block, block->nearness[cc_ray_slot(column, row)]);
    return cc_bricks_cover(bricks, leaf, cc_add_scaled(t->probe.lens->eye, ray, depth));
}

static void copy_hits(tile *t, const cc_cover *cover)
{
    const cc_block *block = t->probe.block;
    uint32_t last = CC_NONE;
    bool is_patched = false;
    for (int row = 0; row <= t->cells; row++) {
        for (int column = 0; column <= t->cells; column++) {
            int at = row * SIDE + column;
            uint32_t hit = block->hit[cc_ray_slot(column, row)];
            const cc_contact *contact = hit == CC_NONE ? NULL : &block->contacts.items[hit >> CC_FACE_BITS];
            if (contact && contact->paint != CC_NONE)
                is_patched = is_in_brick(t, cover->bricks, contact->leaf, column, row);
            else if (hit != last)
                is_patched = contact && ((cover->backs_specks && is_speck(t, column, row)) ||
                                         cc_map_get(cover->patched_leaves, contact->leaf) != CC_NONE);
            last = hit;
            t->hit[at] = is_patched ? BACKING : hit;
            t->nearness[at] =
                is_patched ? farthest_around(t, column, row) : block->nearness[cc_ray_slot(column, row)];
            t->vertex[at][0].hit = t->vertex[at][1].hit = CC_NONE;
        }
    }
}

/* Among scattered patches the backing shows between them, so it lies close. It needs more room where it must
 * last while the camera moves, or keep behind the grooves of a cell model. */
static double setback_of(const cc_cover *cover)
{
    return cover->backs_specks || cover->bricks->seen_area > 0 ? 4 : 0.75;
}

cc_compact_mesh *cc_view_tile(cc_workspace *workspace, const cc_scene *scene, const cc_lens *lens,
                              const cc_grid *grid, const cc_cover *cover)
{
    const cc_block *block = cc_trace_block(workspace->tracer, scene, lens, grid);
    if (!block)
        return NULL;
    workspace->rays += (uint64_t)(grid->columns * grid->rows);
    workspace->materials.count = 0;
    cc_mesh_clear(&workspace->mesh);
    tile t = {workspace,
              cc_probe_of(scene, lens, block),
              grid->columns - 1,
              .radians = grid->spacing * lens->pixel,
              .backs_specks = cover->backs_specks,
              .setback = setback_of(cover)};
    if (block->contacts.count) {
        copy_hits(&t, cover);
        mark_needed_rays(&t);
        descend(&t, 0, t.cells * (SIDE + 1), t.cells);
        descend(&t, t.cells * (SIDE + 1), 0, t.cells * SIDE);
    }
    cc_compact_mesh *mesh =
        workspace->mesh.has_failed
            ? NULL
            : cc_compact_of(&workspace->mesh, cc_vec_of(1, 1, cc_min(t.radians / 2, 0.01)), NORMAL_MAX,
                            workspace->materials.items);
    if (!mesh)
        return NULL;
    cc_vec nudge = cc_view_ray_nudge(scene);
    mesh->is_perspective = mesh->is_uncut = true;
    mesh->origin.x = (grid->x + nudge.x + mesh->origin.x * grid->spacing - 0.5 * lens->width) * lens->pixel;
    mesh->origin.y = (grid->y + nudge.y + mesh->origin.y * grid->spacing - 0.5 * lens->height) * lens->pixel;
    mesh->step.x = mesh->step.y = t.radians;
    /* Among patches it sits a little behind, so that a patch that arrives shows in front of it. */
    mesh->origin.z += cover->patched_leaves->count || cover->bricks->tree_of_leaf.count ? mesh->step.z : 0;
    return mesh;
}
