/* Marches a bundle of rays through a cell model: within the bounds of what each universe shows, through the
 * tiles of lattices, and down the trees of the rest. */
#ifndef CC_TRACE_KERNEL_MARCH_H
#define CC_TRACE_KERNEL_MARCH_H

#include "trace/kernel/branches.h"
#include "trace/kernel/tiles.h"

/* Of one lattice, along one ray. This bounds the work in an endless array. */
enum { MOST_STEPS = 1 << 17 };

/* Rays in different tiles go together if the same universe fills them. */
INLINE crew march_tiles(march *m, const stepper *steps, const leg *piece, crew live)
{
    const cc_universe *fills[BUNDLE];
    find_fills(steps, live, fills);
    crew ended = 0;
    while (live) {
        const cc_universe *fill = fills[__builtin_ctz(live)];
        crew alike = 0;
#pragma GCC unroll 16
        for (int ray = 0; ray < BUNDLE; ray++)
            alike |= (crew)(fills[ray] == fill) << ray;
        ended |= fill ? march_universe(m, fill, piece, live & alike) : meet_nothing(m, piece, live & alike);
        live &= ~alike;
    }
    return ended;
}

static void claim_for_tiles(march *m, const stepper *steps, crew ended, crew stepped)
{
    FOR_EACH_RAY (ended & m->unclaimed & stepped) {
        set_vec_at(&m->normal, ray, steps->walls[(int)steps->entry_wall.at[ray]].normal);
        m->face.at[ray] = steps->entry_wall.at[ray] + 1;
    }
    m->unclaimed &= ~(ended & stepped);
    FOR_EACH_PART (p) {
        deep face = m->face.part[p] * M_LN2 + dot_with(steps->tile.part[p], face_weights);
        m->face.part[p] = pick(mask_of(ended, p), face, m->face.part[p]);
    }
}

static crew march_lattice(march *m, const cc_lattice *lattice, const leg *way, crew live)
{
    stepper steps;
    start_steps(&steps, lattice, way, m->slack);
    bundle from = *way->from, to;
    const leg piece = {&steps.start, way->direction, way->inverses, &from, &to};
    crew ended = 0;
    for (int i = 0; i < MOST_STEPS && m->steps_left-- > 0; i++) {
        find_exits(&steps, way);
        crew lasts = 0;
        FOR_EACH_PART (p) {
            deep exit = steps.exit.part[p];
            deep_mask is_last = exit >= way->to->part[p] - m->slack;
            to.part[p] =
                pick(is_last, way->to->part[p], pick(exit > from.part[p] + m->slack, exit, from.part[p]));
            lasts |= crew_of(is_last, p);
        }
        crew done = march_tiles(m, &steps, &piece, live & later_than(&to, &from));
        if (done)
            claim_for_tiles(m, &steps, done, later_than(&from, way->from));
        ended |= done;
        live &= ~(done | lasts);
        if (!live)
            break;
        from = to;
        take_step(&steps);
    }
    return ended;
}

static crew march_universe(march *m, const cc_universe *universe, const leg *way, crew live)
{
    if (m->steps_left-- <= 0)
        return 0;
    bundle from, to;
    leg within = *way;
    if (m->goal == FIND_MATTER) {
        const cc_box *bounds = &m->showing->bounds[universe->index];
        if (cc_box_is_empty(bounds))
            return 0;
        FOR_EACH_PART (p) {
            from.part[p] = way->from->part[p];
            to.part[p] = way->to->part[p];
            /* The margin leaves a wall on the very bounds to be crossed, even at a grazing angle. */
            clip_to_box(bounds, way->start->part[p], way->inverses->part[p], 1000 * m->slack, &from.part[p],
                        &to.part[p]);
        }
        within.from = &from;
        within.to = &to;
        if (!(live &= later_than(&to, &from)))
            return 0;
    }
    m->has_met_strict |= universe->is_strict;
    return universe->lattice ? march_lattice(m, universe->lattice, &within, live)
                             : march_branch(m, universe, universe->tree, &within, live);
}

/* Marches from the top of the model. Stretches must be finite. */
INLINE crew march_model(march *m, goal wanted, const leg *way, crew live)
{
    m->goal = wanted;
    m->unclaimed = m->doubtful = 0;
    m->has_met_strict = false;
    return live ? march_universe(m, m->showing->model->drawn, way, live) : 0;
}

#endif
