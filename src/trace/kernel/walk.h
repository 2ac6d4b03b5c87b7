/* The state of one block's walk through a scene, and the contacts that it makes. */
#ifndef CC_TRACE_KERNEL_WALK_H
#define CC_TRACE_KERNEL_WALK_H

#include "trace/kernel/solids.h"

enum { MOST_CONTACTS = (1 << (32 - CC_FACE_BITS)) - 1, RECENT_PAINTS = 256 };
/* Work is counted in tests of one ray against one surface. */
enum { WORK_A_RAY = 1 << 18, SET_UP_WORK = 256, STEP_WORK = 50 };
/* A block of a few rays far apart culls poorly, so its ration is as for this many more. */
enum { EXTRA_RAYS = 1024 };

typedef struct walk_scratch {
    solid_scratch solid;
    window window;
} walk_scratch;

typedef struct walk {
    cc_block *block;
    solid_scratch *scratch;
    window *cut; /* NULL without a cutaway */
    const cc_scene *scene;
    const rays *world;
    double first_depth;
    int64_t ration, work_left;
    uint32_t recent[RECENT_PAINTS]; /* guesses at the contact of a leaf and a paint */
    bool is_out_of_memory;
} walk;

INLINE int64_t work_of(cc_rect rect)
{
    return SET_UP_WORK + (rect.right - rect.left + 1) * (rect.bottom - rect.top + 1);
}

/* How far beside a ray a box may lie and still be searched, in spacings of rays. A distant molecule can fit
 * in that gap with all its atoms. So as the ration goes the gap closes, and then the least specks are passed
 * over. */
INLINE float slack_of(const walk *state)
{
    int64_t spent = state->ration - state->work_left;
    return spent < state->ration / 16 ? 0.01F : spent < state->ration / 4 ? 0 : -0.001F;
}

INLINE bool add_contact(walk *state, uint64_t leaf, cc_rect rect, uint32_t paint)
{
    if (state->block->contacts.count >= MOST_CONTACTS ||
        !cc_list_push(&state->block->contacts, (cc_contact){leaf, rect, paint}))
        state->is_out_of_memory = true;
    return !state->is_out_of_memory;
}

INLINE uint8_t least_of(int a, int b)
{
    return (uint8_t)(a < b ? a : b);
}

INLINE uint8_t most_of(int a, int b)
{
    return (uint8_t)(a > b ? a : b);
}

INLINE bool is_contact(const cc_block *block, size_t index, uint64_t leaf, uint32_t paint)
{
    return index < block->contacts.count && block->contacts.items[index].leaf == leaf &&
           block->contacts.items[index].paint == paint;
}

/* A hit on the contact of a cell model or the cut face, which now reaches the bundle of `slot`. No earlier
 * contact than `first` is that one. */
static uint32_t painted_hit(walk *state, uint64_t leaf, uint32_t paint, size_t first, int slot)
{
    cc_block *block = state->block;
    int column = slot / BUNDLE % (CC_BLOCK_SIDE / 4) * 4, row = slot / (4 * CC_BLOCK_SIDE) * 4;
    const cc_rect square = {(uint8_t)column, (uint8_t)row, least_of(column + 3, block->grid.columns - 1),
                            least_of(row + 3, block->grid.rows - 1)};
    uint32_t *guess = &state->recent[(2 * paint + (leaf == CC_CUT_LEAF)) % RECENT_PAINTS];
    size_t index = *guess;
    while (!is_contact(block, index, leaf, paint)) {
        index = first++;
        if (index == block->contacts.count && !add_contact(state, leaf, square, paint))
            return CC_NONE;
    }
    *guess = (uint32_t)index;
    cc_rect *rect = &block->contacts.items[index].rect;
    *rect = (cc_rect){least_of(rect->left, square.left), least_of(rect->top, square.top),
                      most_of(rect->right, square.right), most_of(rect->bottom, square.bottom)};
    return (uint32_t)index << CC_FACE_BITS;
}

/* Ends some of the rays from `slot` on the cut face, unless something nearer or a lower leaf has them. */
static void paint_cut_face(walk *state, int slot, crew live, uint64_t leaf, uint32_t paint)
{
    cc_block *block = state->block;
    window *cut = state->cut;
    uint32_t hit = CC_NONE;
    FOR_EACH_RAY (live) {
        int own = slot + (int)ray;
        if (!(cut->face[own] >= block->nearness[own] && cut->face[own] < AT_THE_EYE) ||
            cut->owner[own] < leaf)
            continue;
        if (hit == CC_NONE)
            hit = painted_hit(state, CC_CUT_LEAF, paint, 0, slot);
        cut->owner[own] = leaf;
        block->nearness[own] = cut->face[own];
        block->hit[own] = hit | (uint32_t)cut->wall[own];
    }
}

/* Bounds on the nearness of the cut face over a rectangle, as though it were a sheet of a solid. */
INLINE sheets sheets_of_window(const window *cut, const target *to)
{
    wide least = spread(INFINITY), most = spread(-INFINITY), x, y;
    FOR_EACH_PACKET (to) {
        wide nearness = *(const wide *)&cut->leaves[slot];
        least = choose(above(nearness, spread(-INFINITY)) & above(least, nearness), nearness, least);
        most = choose(above(most, nearness), most, nearness);
    }
    (void)x, (void)y;
    float low = INFINITY, high = -INFINITY;
    for (int lane = 0; lane < LANES; lane++) {
        low = least[lane] < low ? least[lane] : low;
        high = most[lane] > high ? most[lane] : high;
    }
    return (sheets){.middle.one = 0.5F * (low + high),
                    .rounding = 0.5F * (high - low) + 1e-6F * (fabsf(low) + fabsf(high)),
                    .has_roots = low <= high ? CC_YES : CC_NO};
}

/* Paints the cut face where it lies within a closed solid. `local` is centred on the target. */
static void cut_solid(walk *state, const target *to, const rays *local, const cc_solid *solid, uint64_t leaf,
                      uint32_t paint)
{
    const window *cut = state->cut;
    solid_scratch *scratch = state->scratch;
    const reach half = reach_of(to);
    const sheets face = sheets_of_window(cut, to);
    if (face.has_roots == CC_NO)
        return;
    for (uint32_t i = 0; i < solid->surface_count; i++) {
        set_surface(scratch, solid, i, local, to->block, half);
        scratch->known[i] = side_of_sheet(scratch, i, &face, 0, half);
    }
    cc_term *end = scratch->terms;
    cc_truth truth = cc_term_prune(solid->terms, scratch->known, &end);
    if (truth == CC_NO)
        return;
    uint32_t open_count = list_open_surfaces(scratch, end);
    wide x, y;
    FOR_EACH_PACKET (to) {
        wide nearness = *(const wide *)&cut->leaves[slot];
        mask holds = at_least(*(const wide *)&cut->face[slot], nearness_at(to->block, slot));
        if (!any(holds))
            continue;
        for (uint32_t i = 0; i < open_count; i++)
            scratch->inside[scratch->open[i]] =
                inside_at(&scratch->surfaces[scratch->open[i]], true, nearness, x, y);
        if (truth == CC_MAYBE)
            holds &= term_holds(scratch->terms, scratch->inside);
        if (any(holds))
            paint_cut_face(state, slot, bits_of(holds), leaf, paint);
    }
}

#endif
