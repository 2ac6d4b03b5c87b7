/* Which children of a tree node a block's rays reach, in which rectangles, and in what order. */
#ifndef CC_TRACE_KERNEL_CULLING_H
#define CC_TRACE_KERNEL_CULLING_H

#include "trace/kernel/shapes.h"

/* The block as the space of one group sees it. */
typedef struct frame {
    rays local;    /* centred on the block's middle ray */
    cc_vec row[3]; /* take a point less the eye to (x, y, 1) times depth */
} frame;

/* A frame's rows for the coordinates of one tree, in floats. */
typedef struct projection {
    float row[3][3], size[3][3], length[3], offset[3], pad[3];
    float unit, base;
} projection;

typedef struct sighting {
    float nearness; /* no point of the child is nearer */
    uint32_t child;
    cc_rect rect;
    float least_nearness; /* nor is any farther; set only for a cut scene */
} sighting;

/* The sightings of one node's children, by their places in it. */
typedef struct brood {
    _Alignas(32) float nearness[CC_TREE_WIDTH], least_nearness[CC_TREE_WIDTH];
    uint32_t rect[CC_TREE_WIDTH]; /* a byte for each side */
    uint32_t order; /* four bits for each child that reaches a ray, nearest lowest: 8 plus its place */
} brood;

INLINE frame frame_within(const frame *parent, const cc_mount *mount)
{
    const cc_affine *map = &mount->local_from_parent;
    frame inner = {
        .local = {cc_affine_direction(map, cc_sub(parent->local.eye, mount->parent_from_local.origin)),
                  cc_affine_direction(map, parent->local.ray), cc_affine_direction(map, parent->local.across),
                  cc_affine_direction(map, parent->local.down)}};
    for (int i = 0; i < 3; i++)
        inner.row[i] = cc_affine_gradient(&mount->parent_from_local, parent->row[i]);
    return inner;
}

INLINE projection projection_of(const frame *view, const cc_tree *tree, const cc_block *block)
{
    cc_vec eye = cc_sub(view->local.eye, tree->origin);
    /* The rows are homogeneous, so they can be scaled to suit a float. */
    double scale = 1 / (cc_largest(view->row[2]) * (tree->unit + cc_largest(eye)));
    projection p = {.unit = (float)(block->unit * scale * (1 + 1e-6)), .base = (float)block->base};
    for (int i = 0; i < 3; i++) {
        cc_vec row = cc_scale(view->row[i], scale * tree->unit);
        for (int j = 0; j < 3; j++) {
            p.row[i][j] = (float)row.at[j];
            p.size[i][j] = fabsf(p.row[i][j]);
        }
        p.length[i] = (float)cc_length(row);
        p.offset[i] = (float)(-cc_dot(view->row[i], eye) * scale);
        p.pad[i] =
            1e-6F * fabsf(p.offset[i]) + (float)(1e-15 * cc_largest(view->row[i]) * cc_largest(eye) * scale);
    }
    return p;
}

/* The rays from `first` to `last` that a range of x times depth can reach. With none, the ends are crossed.
 */
INLINE void span_of_rays(batch centre, batch half, batch per_near, batch per_far, int first_ray, int last_ray,
                         float slack, batch_int span[2])
{
    const float first = (float)(first_ray - MIDDLE), last = (float)(last_ray - MIDDLE);
    const batch zero = {0};
    batch low = centre - half, high = centre + half;
    low = batch_min(low * per_near, low * per_far) - slack;
    high = batch_max(high * per_near, high * per_far) + slack;
    /* Shifted to be positive, truncation rounds down. */
    span[0] = CC_BLOCK_SIDE + 1 -
              __builtin_convertvector(MIDDLE + 1 - batch_min(batch_max(low, zero + first), zero + last + 1),
                                      batch_int);
    span[1] = __builtin_convertvector(
                  batch_max(batch_min(high, zero + last), zero - MIDDLE - 1) + (MIDDLE + 1), batch_int) -
              1;
}

/* Sorts by counting, since a branch on a comparison would go wrong half the time. A key has its child's place
 * in the lowest three bits, and is negative if the child is unseen. */
INLINE uint32_t order_of(const int32_t keys[CC_TREE_WIDTH])
{
    batch_unsigned digits = {0};
    for (int first = 0; first < CC_TREE_WIDTH; first += BATCH) {
        batch_int own = *(const batch_int *)&keys[first], rank = {0};
#pragma GCC unroll 8
        for (int i = 0; i < CC_TREE_WIDTH; i++)
            rank -= keys[i] > own;
        digits |= (batch_unsigned)(((own & 7) | 8) & (own >= 0)) << (batch_unsigned)(4 * rank);
    }
    uint32_t order = 0;
#pragma GCC unroll 8
    for (int i = 0; i < BATCH; i++)
        order |= digits[i];
    return order;
}

INLINE void find_children(const projection *p, const cc_tree_node *node, cc_rect within, bool is_cut,
                          float slack, brood *out)
{
    static const _Alignas(32) int32_t places[CC_TREE_WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7};
    _Alignas(32) int32_t keys[CC_TREE_WIDTH];
    for (int first = 0; first < CC_TREE_WIDTH; first += BATCH) {
        const batch zero = {0}, radius = *(const batch *)&node->radius[first];
        batch centre[3], half[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            centre[i] = zero + p->offset[i];
            half[i] = zero;
#pragma GCC unroll 3
            for (int j = 0; j < 3; j++) {
                centre[i] += p->row[i][j] * *(const batch *)&node->centre[j][first];
                half[i] += p->size[i][j] * *(const batch *)&node->half[j][first];
            }
            half[i] = batch_min(half[i], p->length[i] * radius) + p->pad[i];
        }
        batch far = centre[2] + half[2], per_far = 1 / far,
              per_near = 1 / batch_max(centre[2] - half[2], zero + 1e-30F);
        batch_int columns[2], rows[2];
        span_of_rays(centre[0], half[0], per_near, per_far, within.left, within.right, slack, columns);
        span_of_rays(centre[1], half[1], per_near, per_far, within.top, within.bottom, slack, rows);
        *(batch *)&out->nearness[first] = p->unit * per_near - p->base;
        if (is_cut)
            *(batch *)&out->least_nearness[first] = p->unit * (1 - 3e-6F) * per_far - p->base;
        batch_int is_seen = (radius >= 0) & (far > 0) & (columns[0] <= columns[1]) & (rows[0] <= rows[1]);
        *(batch_int *)&out->rect[first] =
            columns[0] | rows[0] << 8 | (columns[1] & is_seen) << 16 | (rows[1] & is_seen) << 24;
        /* The bits of a positive float sort as it does. */
        *(batch_int *)&keys[first] =
            (((batch_int)per_near | ~is_seen) & ~7) | *(const batch_int *)&places[first];
    }
    out->order = order_of(keys);
}

INLINE uint32_t nearest_child(const brood *children, const cc_tree_node *node)
{
    return node->child[children->order & 7];
}

INLINE sighting take_nearest(brood *children, const cc_tree_node *node, bool is_cut)
{
    uint32_t place = children->order & 7, rect = children->rect[place];
    children->order >>= 4;
    return (sighting){children->nearness[place],
                      node->child[place],
                      {(uint8_t)rect, (uint8_t)(rect >> 8), (uint8_t)(rect >> 16), (uint8_t)(rect >> 24)},
                      is_cut ? children->least_nearness[place] : 0};
}

#endif
