#include "formats/import/voxels.h"

enum { CELLS_WANTED = 300000, MOST_CELLS_ALONG = 200, LEVELS = 16, BINS = LEVELS * LEVELS * LEVELS };

typedef struct cell {
    uint32_t bone;
    uint16_t bin;  /* of its colour */
    uint8_t walls; /* how many of the six directions lead to the surface */
    bool is_surface, is_reached;
} cell;

typedef struct color_bin {
    cc_vec sum;
    double count;
    const cc_paint *paint;
    uint8_t color;
} color_bin;

/* It has an empty layer on every side. */
typedef struct grid {
    cc_voxels *out;
    size_t sides[3], strides[3], count;
    cell *cells;
    color_bin *bins;
} grid;

static void lay_out(grid *space, const cc_box *box)
{
    cc_vec size = cc_sub(box->high, box->low);
    double cell_size =
        cc_max(cbrt(size.x * size.y * size.z / CELLS_WANTED), cc_largest(size) / MOST_CELLS_ALONG);
    space->count = 1;
    for (int i = 0; i < 3; i++) {
        space->sides[i] = (size_t)(size.at[i] / cell_size) + 5;
        space->out->sides[i] = space->sides[i];
        space->strides[i] = space->count;
        space->count *= space->sides[i];
        /* Centred, so that a symmetric figure has symmetric cells. */
        space->out->origin.at[i] = cc_box_centre(box).at[i] - cell_size * (double)(space->sides[i] - 1) / 2;
    }
    space->out->cell_size = cell_size;
}

static uint32_t strongest_bone(const cc_skin *skin, const unsigned corners[3], cc_vec shares)
{
    uint32_t best = CC_NONE;
    double most = -1;
    for (int i = 0; i < 6; i++) {
        uint32_t bone = skin->vertices[corners[i / 2]].bones[i % 2];
        double pull = 0;
        for (int j = 0; j < 6; j++) {
            const cc_skin_vertex *vertex = &skin->vertices[corners[j / 2]];
            pull += vertex->bones[j % 2] == bone ? shares.at[j / 2] * vertex->weights[j % 2] : 0;
        }
        if (pull > most) {
            most = pull;
            best = bone;
        }
    }
    return best;
}

static void mark_point(grid *space, const cc_skin *skin, const unsigned corners[3], cc_vec shares)
{
    cc_vec at = cc_scale(space->out->origin, -1);
    for (int i = 0; i < 3; i++)
        at = cc_add_scaled(at, skin->vertices[corners[i]].at, shares.at[i]);
    cell *found = space->cells;
    for (int i = 0; i < 3; i++)
        found += space->strides[i] *
                 (size_t)cc_clamp(at.at[i] / space->out->cell_size + 0.5, 1, (double)space->sides[i] - 2);
    if (found->is_surface)
        return;
    cc_vec color = cc_paint_at(skin->paint, skin->mesh, corners, shares);
    *found = (cell){.bone = strongest_bone(skin, corners, shares), .is_surface = true, .is_reached = true};
    for (int i = 0; i < 3; i++)
        found->bin = found->bin * LEVELS + (int)cc_clamp(color.at[i] * LEVELS, 0, LEVELS - 1);
    color_bin *bin = &space->bins[found->bin];
    *bin = (color_bin){.sum = cc_add(bin->sum, color), .count = bin->count + 1, .paint = skin->paint};
}

static void mark_triangle(grid *space, const cc_skin *skin, const unsigned corners[3])
{
    double longest = 0;
    for (int i = 0; i < 3; i++)
        longest = cc_max(longest,
                         cc_distance(skin->vertices[corners[i]].at, skin->vertices[corners[(i + 1) % 3]].at));
    int steps = 1 + (int)(2 * longest / space->out->cell_size);
    /* The centres of small triangles, since a texture's seams run along the edges. */
    for (int i = 0; i < steps; i++)
        for (int j = 0; i + j < steps; j++) {
            double u = (i + 1.0 / 3) / steps, v = (j + 1.0 / 3) / steps;
            mark_point(space, skin, corners, cc_vec_of(u, v, 1 - u - v));
        }
}

static void count_walls(grid *space, int axis)
{
    size_t stride = space->strides[axis], side = space->sides[axis];
    for (size_t line = 0; line < space->count / side; line++) {
        cell *first = &space->cells[line / stride * stride * side + line % stride];
        bool has_passed[2] = {false, false};
        for (size_t i = 0; i < side; i++)
            for (int way = 0; way < 2; way++) {
                cell *here = first + stride * (way ? side - 1 - i : i);
                here->walls += has_passed[way];
                has_passed[way] |= here->is_surface;
            }
    }
}

/* Grows the surface inwards, so that each cell takes after the nearest skin. A cell is inside if five of
 * the six directions meet the surface, which forgives holes such as an open neck. */
static size_t spread(grid *space, uint32_t *queue)
{
    size_t count = 0;
    for (size_t i = 0; i < space->count; i++)
        if (space->cells[i].is_surface)
            queue[count++] = i;
    for (size_t next = 0; next < count; next++)
        for (int way = 0; way < 6; way++) {
            size_t index =
                way % 2 ? queue[next] + space->strides[way / 2] : queue[next] - space->strides[way / 2];
            const cell *from = &space->cells[queue[next]];
            cell *to = &space->cells[index];
            if (!to->is_reached && to->walls >= 5) {
                *to = (cell){.bone = from->bone, .bin = from->bin, .is_reached = true};
                queue[count++] = index;
            }
        }
    return count;
}

/* Each colour chosen is common, and far from those before it. Every bin then takes the nearest. */
static bool choose_colors(cc_model *model, grid *space)
{
    const double least_gap = 0.15, full_gap = 0.5;
    double *gaps = cc_model_alloc(model, BINS, sizeof *gaps);
    color_bin *bins = space->bins;
    for (int color = 0; gaps && color < CC_MOST_COLORS; color++) {
        const color_bin *best = NULL;
        double most = 0;
        for (int i = 0; i < BINS; i++) {
            double gap = color ? cc_min(gaps[i], full_gap) : full_gap, worth = bins[i].count * gap * gap;
            if (gap > least_gap && worth > most) {
                most = worth;
                best = &bins[i];
            }
        }
        if (!best)
            break;
        cc_vec chosen = cc_scale(best->sum, 1 / best->count);
        space->out->colors[color] = cc_paint_material(best->paint->look, chosen);
        for (int i = 0; i < BINS; i++) {
            double gap =
                bins[i].count > 0 ? cc_distance(cc_scale(bins[i].sum, 1 / bins[i].count), chosen) : 0;
            if (color == 0 || gap < gaps[i]) {
                gaps[i] = gap;
                bins[i].color = color;
            }
        }
    }
    return gaps != NULL;
}

static bool list_voxels(cc_model *model, grid *space, const uint32_t *indices)
{
    cc_voxels *out = space->out;
    out->items = cc_model_alloc(model, out->count, sizeof *out->items);
    out->of_cell = cc_model_alloc(model, space->count, sizeof *out->of_cell);
    if (!out->items || !out->of_cell)
        return false;
    for (size_t i = 0; i < out->count; i++) {
        out->of_cell[indices[i]] = &out->items[i];
        const cell *from = &space->cells[indices[i]];
        out->items[i] = (cc_voxel){
            .bone = from->bone, .color = space->bins[from->bin].color, .is_surface = from->is_surface};
        for (int axis = 0; axis < 3; axis++) {
            size_t place = indices[i] / space->strides[axis] % space->sides[axis];
            out->items[i].at.at[axis] = (double)place;
        }
    }
    return true;
}

bool cc_voxels_fill(cc_model *model, const cc_skin *skins, size_t skin_count, cc_voxels *out)
{
    *out = (cc_voxels){0};
    cc_box box = CC_NOWHERE;
    for (size_t i = 0; i < skin_count; i++)
        for (unsigned j = 0; j < skins[i].mesh->mNumVertices; j++)
            cc_box_include(&box, skins[i].vertices[j].at);
    double reach = cc_largest(cc_box_half(&box));
    if (!(reach > 1e-12 && reach < 1e50))
        return cc_fail(model->error, "the skinned meshes have no size, or are too large");
    grid space = {.out = out};
    lay_out(&space, &box);
    space.cells = cc_model_alloc(model, space.count, sizeof *space.cells);
    space.bins = cc_model_alloc(model, BINS, sizeof *space.bins);
    uint32_t *queue = cc_model_alloc(model, space.count, sizeof *queue);
    if (!space.cells || !space.bins || !queue)
        return false;
    for (const cc_skin *skin = skins; skin < skins + skin_count; skin++)
        for (unsigned i = 0; i < skin->mesh->mNumFaces; i++)
            if (skin->mesh->mFaces[i].mNumIndices == 3)
                mark_triangle(&space, skin, skin->mesh->mFaces[i].mIndices);
    for (int axis = 0; axis < 3; axis++)
        count_walls(&space, axis);
    out->count = spread(&space, queue);
    return choose_colors(model, &space) && list_voxels(model, &space, queue);
}
