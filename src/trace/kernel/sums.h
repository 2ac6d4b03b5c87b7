/* Passes over a block's rays that involve no scene: clearing them, and summing what they hit. */
#ifndef CC_TRACE_KERNEL_SUMS_H
#define CC_TRACE_KERNEL_SUMS_H

#include "trace/kernel/shapes.h"

INLINE target whole_block(const cc_block *block)
{
    return (target){.rect = {0, 0, (uint8_t)(block->grid.columns - 1), (uint8_t)(block->grid.rows - 1)}};
}

static void clear(cc_block *block)
{
    const target all = whole_block(block);
    const wide columns = spread((float)block->grid.columns), rows = spread((float)block->grid.rows);
    const wide infinitely_far = spread((float)-block->base);
    wide x, y;
    /* Lanes past the grid start as near as can be, so they never win and hide nothing. */
    FOR_EACH_PACKET (&all) {
        *(wide *)&block->nearness[slot] =
            choose(above(columns, x) & above(rows, y), infinitely_far, spread(INFINITY));
        *(wide_int *)&block->hit[slot] = (wide_int){0} - 1;
    }
    block->contacts.count = 0;
}

static uint32_t coverage(const cc_block *block, uint32_t contact, float *greatest_nearness)
{
    const target within = {.rect = block->contacts.items[contact].rect};
    const wide_int wanted = (wide_int){0} + (int32_t)(contact << CC_FACE_BITS);
    wide counts = spread(0), greatest = spread(-INFINITY), x, y;
    FOR_EACH_PACKET (&within) {
        mask is_its = same(*(const wide_int *)&block->hit[slot] & -(1 << CC_FACE_BITS), wanted);
        counts = choose(is_its, counts + 1, counts);
        greatest =
            choose(is_its & above(nearness_at(block, slot), greatest), nearness_at(block, slot), greatest);
    }
    (void)x, (void)y;
    if (!any(above(counts, spread(0))))
        return 0;
    float count = 0;
    *greatest_nearness = -INFINITY;
    for (int lane = 0; lane < LANES; lane++) {
        count += counts[lane];
        *greatest_nearness = greatest[lane] > *greatest_nearness ? greatest[lane] : *greatest_nearness;
    }
    return (uint32_t)count;
}

static cc_tile_totals totals(const cc_block *block, const cc_lens *lens)
{
    cc_tile_totals result = {0};
    if (block->contacts.count == 0)
        return result;
    const cc_grid *grid = &block->grid;
    const target all = whole_block(block);
    const float step = (float)(grid->spacing * lens->pixel), base = (float)block->base;
    const float left = (float)((grid->x - 0.5 * lens->width) * lens->pixel),
                top = (float)((grid->y - 0.5 * lens->height) * lens->pixel);
    wide counts = spread(0), sums = spread(0), x, y;
    FOR_EACH_PACKET (&all) {
        wide u = x * step + left, v = y * step + top;
        mask misses = same(*(const wide_int *)&block->hit[slot], (wide_int){0} - 1);
        counts = choose(misses, counts, counts + 1);
        sums = choose(misses, sums, sums + root(u * u + (v * v + 1)) / (nearness_at(block, slot) + base));
    }
    for (int lane = 0; lane < LANES; lane++) {
        result.hits += (uint64_t)counts[lane];
        result.distance_sum += sums[lane] * block->unit;
    }
    return result;
}

#endif
