/* Meets a cell model with the rays of one rectangle, a bundle at a time. */
#ifndef CC_TRACE_KERNEL_MODELS_H
#define CC_TRACE_KERNEL_MODELS_H

#include <string.h>

#include "trace/kernel/march.h"
#include "trace/kernel/walk.h"
#include "world/survey.h"

/* One model's turn at a block. */
typedef struct visit {
    march march;
    /* The present bundle. Its rays start where they enter `bounds`, so a far eye costs no digits. */
    bundle_vec start, direction, inverses;
    bundle start_depth, end;
    int column, row, slot;
    walk *state;
    uint64_t leaf;
    size_t first_contact;
    cc_box bounds;
} visit;

/* Returns the rays that pass through the bounds before anything that they have already hit. */
INLINE crew aim_bundle(visit *v, const rays *local)
{
    const cc_block *block = v->state->block;
    crew open = 0;
    FOR_EACH_PART (p) {
        deep_vec direction = directions_of(local, v->column, v->row, p), inverses = deep_inverses(direction);
        deep nearness = deep_load(&block->nearness[v->slot + DEEP * p]);
        deep from = deep_of(0),
             to = block->unit / deep_max(nearness - 1e-6 * deep_abs(nearness) + block->base, deep_of(0));
        clip_to_box(&v->bounds, deep_vec_of(local->eye), inverses, 0, &from, &to);
        v->start.part[p] = deep_along(deep_vec_of(local->eye), direction, from);
        v->direction.part[p] = direction;
        v->inverses.part[p] = inverses;
        v->start_depth.part[p] = from;
        v->end.part[p] = to - from;
        open |= crew_of(to > from, p);
    }
    return open;
}

INLINE uint32_t face_bits_of(double face)
{
    uint64_t bits;
    memcpy(&bits, &face, sizeof bits);
    return (uint32_t)((bits ^ bits >> 29) * 0x9e3779b97f4a7c15U >> (64 - CC_FACE_BITS));
}

static void keep_ends(visit *v, crew ended)
{
    cc_block *block = v->state->block;
    const march *m = &v->march;
    _Alignas(64) float nearness[BUNDLE], normal[3][BUNDLE];
    FOR_EACH_PART (p) {
        deep_vec n = m->normal.part[p];
        deep scale = 1 / (deep_abs(n.x) + deep_abs(n.y) + deep_abs(n.z) + NUDGE);
        deep_store(&nearness[DEEP * p], block->unit / (v->start_depth.part[p] + m->t.part[p]) - block->base);
        deep_store(&normal[0][DEEP * p], n.x * scale);
        deep_store(&normal[1][DEEP * p], n.y * scale);
        deep_store(&normal[2][DEEP * p], n.z * scale);
    }
    uint32_t paint = CC_NONE, hit = CC_NONE;
    FOR_EACH_RAY (ended) {
        int slot = v->slot + (int)ray;
        if (!(nearness[ray] > block->nearness[slot] && nearness[ray] < AT_THE_EYE))
            continue;
        if (paint != m->paint[ray])
            hit = painted_hit(v->state, v->leaf, paint = m->paint[ray], v->first_contact, slot);
        block->nearness[slot] = nearness[ray];
        block->hit[slot] = hit | face_bits_of(m->face.at[ray]);
        for (int i = 0; i < 3; i++)
            block->normal[slot][i] = normal[i][ray];
    }
}

/* From the eye as far as `to`. Returns the rays that ended. */
static crew march_from_eye(visit *v, const bundle *to, crew live)
{
    static const bundle zero;
    march *m = &v->march;
    const leg way = {&v->start, &v->direction, &v->inverses, &zero, to};
    crew ended = march_model(m, FIND_MATTER, &way, live & later_than(to, &zero)), within = m->unclaimed;
    if (within) {
        ended = (ended & ~within) | march_model(m, FIND_ITS_END, &way, within);
        ended &= ~m->unclaimed;
    }
    if (ended)
        keep_ends(v, ended);
    return ended;
}

/* Warnings are rare, so they are left to the function that defines them. */
static uint32_t paint_of_doubtful(const visit *v, crew ray)
{
    const rays *world = v->state->world;
    cc_vec direction = cc_add_scaled(world->ray, world->across, v->column + (int)(ray % 4) - MIDDLE);
    direction = cc_add_scaled(direction, world->down, v->row + (int)(ray / 4) - MIDDLE);
    double depth = v->state->cut->exit_depth[v->slot / BUNDLE].at[ray] + v->march.slack;
    uint64_t leaf;
    uint32_t paint = cc_scene_cut_paint(v->state->scene, cc_add_scaled(world->eye, direction, depth), &leaf);
    return paint != CC_NONE && leaf == v->leaf ? paint : CC_NONE;
}

/* Paints the cut face at `exit`, and returns the rays that it stops. */
static crew sample_cut_face(visit *v, const bundle *exit, crew live)
{
    march *m = &v->march;
    bundle just_past;
    FOR_EACH_PART (p)
        just_past.part[p] = exit->part[p] + 1.5 * m->slack;
    live = march_model(m, SAMPLE, &(leg){&v->start, &v->direction, &v->inverses, exit, &just_past}, live);
    FOR_EACH_RAY (live & m->doubtful)
        m->paint[ray] = paint_of_doubtful(v, ray);
    crew stopped = 0;
    while (live) {
        uint32_t paint = m->paint[__builtin_ctz(live)];
        crew alike = 0;
        for (int ray = 0; ray < BUNDLE; ray++)
            alike |= (crew)(m->paint[ray] == paint) << ray;
        if (paint != CC_NONE) {
            paint_cut_face(v->state, v->slot, live & alike, v->leaf, paint);
            stopped |= live & alike;
        }
        live &= ~alike;
    }
    return stopped;
}

static void march_past_cut(visit *v, crew live)
{
    const window *cut = v->state->cut;
    bundle entry, exit;
    crew exits_within = 0;
    FOR_EACH_PART (p) {
        deep start = v->start_depth.part[p], leaves = cut->exit_depth[v->slot / BUNDLE].part[p] - start;
        entry.part[p] = deep_min(cut->entry_depth[v->slot / BUNDLE].part[p] - start, v->end.part[p]);
        exit.part[p] = deep_max(leaves, deep_of(0));
        exits_within |= crew_of(leaves >= 0, p);
    }
    live &= ~march_from_eye(v, &entry, live) & later_than(&v->end, &exit);
    live &= ~sample_cut_face(v, &exit, live & exits_within);
    crew ended = march_model(&v->march, FIND_MATTER,
                             &(leg){&v->start, &v->direction, &v->inverses, &exit, &v->end}, live);
    if (ended &= ~v->march.unclaimed)
        keep_ends(v, ended);
}

/* `local` is centred on the block's middle ray. */
static void meet_model(walk *state, const cc_cell_model *model, const rays *local, uint64_t leaf,
                       cc_rect rect)
{
    if (cc_box_is_empty(&model->bounds))
        return;
    /* Walls coincide to within the model's own rounding, and a far eye adds some of its own. */
    double thinnest = 1e-10 * cc_max(cc_largest(model->bounds.low), cc_largest(model->bounds.high)) +
                      4e-15 * cc_largest(local->eye);
    double speed = cc_length(local->ray);
    double slack = thinnest / speed + 4e-15 * cc_largest(state->world->eye), pad = 100 * slack * speed;
    visit v = {.march = {.showing = cc_scene_showing(state->scene, model), .slack = slack},
               .state = state,
               .leaf = leaf,
               .first_contact = state->block->contacts.count,
               .bounds = {cc_sub(model->bounds.low, cc_vec_of(pad, pad, pad)),
                          cc_add(model->bounds.high, cc_vec_of(pad, pad, pad))}};
    /* Each bundle has its own share, so that the first leave some for the last. */
    const int64_t share = state->block->is_rationed ? (int64_t)BUNDLE * WORK_A_RAY / STEP_WORK : INT64_MAX;
    int64_t least_left = share;
    FOR_EACH_BUNDLE (rect) {
        v.march.steps_left = share;
        v.column = column;
        v.row = row;
        v.slot = slot;
        crew open = aim_bundle(&v, local);
        if (open && state->cut)
            march_past_cut(&v, open);
        else if (open)
            march_from_eye(&v, &v.end, open);
        state->work_left -= STEP_WORK * (share - v.march.steps_left + 1);
        least_left = v.march.steps_left < least_left ? v.march.steps_left : least_left;
    }
    state->block->ration_used = cc_max(state->block->ration_used, 1 - (double)least_left / (double)share);
    state->is_out_of_memory |= v.march.is_out_of_memory;
}

#endif
