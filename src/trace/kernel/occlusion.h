/* Which rays of a child's rectangle are open, which is to say that they have not ended nearer than it. */
#ifndef CC_TRACE_KERNEL_OCCLUSION_H
#define CC_TRACE_KERNEL_OCCLUSION_H

#include "trace/kernel/culling.h"

/* For a large rectangle: drops only its leading rows, so one open packet ends the search. */
INLINE bool narrow_to_open_rows(const cc_block *block, sighting *seen)
{
    const wide nearness = spread(seen->nearness);
    for (int row = seen->rect.top & -PACKET_ROWS; row <= seen->rect.bottom; row += PACKET_ROWS) {
        mask open = every_lane(false);
        for (int column = seen->rect.left & -4, slot = cc_ray_slot(column, row); column <= seen->rect.right;
             column += 4, slot += 16)
            open |= above(nearness, nearness_at(block, slot));
        if (any(open)) {
            seen->rect.top = (uint8_t)row;
            return true;
        }
    }
    return false;
}

/* A bit for each of the rays from `first` to `last`. */
INLINE uint64_t bits_between(int first, int last)
{
    return ((uint64_t)2 << last) - ((uint64_t)1 << first);
}

/* For a rectangle of a few packets, most of whose lanes lie outside it and must not keep it open. */
INLINE bool narrow_to_open_lanes(const cc_block *block, sighting *seen)
{
    static const uint16_t lanes_of_rows[16] = {0x0000, 0x000F, 0x00F0, 0x00FF, 0x0F00, 0x0F0F,
                                               0x0FF0, 0x0FFF, 0xF000, 0xF00F, 0xF0F0, 0xF0FF,
                                               0xFF00, 0xFF0F, 0xFFF0, 0xFFFF};
    const cc_rect rect = seen->rect;
    const wide nearness = spread(seen->nearness);
    const uint64_t own_columns = bits_between(rect.left, rect.right),
                   own_rows = bits_between(rect.top, rect.bottom);
    uint64_t columns = 0, rows = 0;
    FOR_EACH_BUNDLE (rect) {
        crew open = 0;
#pragma GCC unroll 4
        for (int lane = 0; lane < BUNDLE; lane += LANES)
            open |= bits_of(above(nearness, nearness_at(block, slot + lane))) << lane;
        open &= lanes_of_rows[own_rows >> row & 15] & (own_columns >> column & 15) * 0x1111;
        crew by_column = open | open >> 8, by_row = open | open >> 2;
        columns |= (uint64_t)((by_column | by_column >> 4) & 15) << column;
        /* The product gathers bits 0, 4, 8 and 12 into bits 12 to 15. */
        rows |= (uint64_t)(((by_row | by_row >> 1) & 0x1111) * 0x1248 >> 12 & 15) << row;
    }
    if (!columns)
        return false;
    seen->rect = (cc_rect){(uint8_t)__builtin_ctzll(columns), (uint8_t)__builtin_ctzll(rows),
                           (uint8_t)(63 - __builtin_clzll(columns)), (uint8_t)(63 - __builtin_clzll(rows))};
    return true;
}

/* For a rectangle of up to two rays by two, which has none but its corners. */
INLINE bool narrow_to_open_corners(const cc_block *block, sighting *seen)
{
    const cc_rect rect = seen->rect;
    const float *top = &block->nearness[cc_ray_slot(0, rect.top)],
                *bottom = &block->nearness[cc_ray_slot(0, rect.bottom)];
    int left = cc_ray_slot(rect.left, 0), right = cc_ray_slot(rect.right, 0);
    int top_left = seen->nearness > top[left], top_right = seen->nearness > top[right],
        bottom_left = seen->nearness > bottom[left], bottom_right = seen->nearness > bottom[right];
    seen->rect = (cc_rect){(uint8_t)(rect.left + !(top_left | bottom_left)),
                           (uint8_t)(rect.top + !(top_left | top_right)),
                           (uint8_t)(rect.right - !(top_right | bottom_right)),
                           (uint8_t)(rect.bottom - !(bottom_left | bottom_right))};
    return top_left | top_right | bottom_left | bottom_right;
}

/* Shrinks the rectangle towards its open rays, in the way that suits its size. False if it has none. */
INLINE bool narrow_to_open_rays(const cc_block *block, sighting *seen)
{
    int extent = (seen->rect.right - seen->rect.left) | (seen->rect.bottom - seen->rect.top);
    return extent < 2   ? narrow_to_open_corners(block, seen)
           : extent < 8 ? narrow_to_open_lanes(block, seen)
                        : narrow_to_open_rows(block, seen);
}

/* For a cut scene: CC_NO if each ray of the rectangle has ended nearer or has all of the child removed,
 * CC_YES if the cutaway leaves the child whole for those that have not ended, and otherwise CC_MAYBE. */
INLINE cc_truth find_kept(const cc_block *block, const window *cut, const sighting *seen)
{
    const wide nearest = spread(seen->nearness), farthest = spread(seen->least_nearness);
    mask shows = every_lane(false), touches = every_lane(false);
    for (int row = seen->rect.top & -PACKET_ROWS; row <= seen->rect.bottom; row += PACKET_ROWS) {
        for (int column = seen->rect.left & -4, slot = cc_ray_slot(column, row); column <= seen->rect.right;
             column += 4, slot += 16) {
            wide enters = *(const wide *)&cut->enters[slot], leaves = *(const wide *)&cut->leaves[slot];
            mask open = above(nearest, nearness_at(block, slot));
            shows |= open & (above(nearest, enters) | at_least(leaves, farthest));
            touches |= open & at_least(nearest, leaves) & at_least(enters, farthest);
        }
        if (any(shows) && any(touches))
            return CC_MAYBE;
    }
    return any(shows) ? CC_YES : CC_NO;
}

#endif
