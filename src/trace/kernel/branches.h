/* Marches a bundle of rays down a universe's tree. Each stretch is split at the wall that a branch asks
 * about, near side first, and rays that agree on a side go on together.
 *
 * A ray ends at the start of a stretch. The wall there is found on the way back up: it belongs to the deepest
 * split that moved the stretch's start. So nothing is recorded for the walls that a ray only passes. */
#ifndef CC_TRACE_KERNEL_BRANCHES_H
#define CC_TRACE_KERNEL_BRANCHES_H

#include <stdlib.h>

#include "base/list.h"
#include "trace/kernel/walls.h"
#include "universe/branch.h"
#include "universe/showing.h"

/* Splits within splits. Each takes about a kilobyte of the stack, and a tree may be as deep as it has walls.
 */
enum { MOST_SPLITS = 96 };

typedef enum goal {
    FIND_MATTER,
    FIND_ITS_END, /* for rays that start in shown matter */
    SAMPLE,       /* every ray ends where it starts, on what is there */
} goal;

typedef struct march {
    const cc_showing *showing;
    goal goal;
    double slack;        /* in multiples of the direction */
    bool has_met_strict; /* so a sample in no cell may be in a gap */
    bool is_out_of_memory;
    int splits;
    int64_t steps_left; /* into tiles and universes, however deep; with none, the rays meet nothing more */
    /* The rest is for the rays that have ended. */
    crew unclaimed; /* by any wall; these have no normal and no face */
    crew doubtful;  /* samples that may be in an overlap or a gap */
    bundle t;
    bundle face; /* a number that differs between surfaces, and between the uses of one */
    bundle_vec normal;
    uint32_t paint[BUNDLE];
} march;

/* Sums with these weights are unlikely to agree by chance. */
static const cc_vec face_weights = {{0.7548776662466927, 0.5698402909980532, 0.4301597090019468}};

/* Each returns the rays that ended. */
static crew march_universe(march *m, const cc_universe *universe, const leg *way, crew live);
static crew march_branch(march *m, const cc_universe *universe, const cc_branch *branch, const leg *way,
                         crew live);

INLINE crew meet_paint(march *m, uint32_t paint, const leg *way, crew live)
{
    if (m->goal == FIND_MATTER && paint == CC_NONE)
        return 0;
    if (m->goal == SAMPLE || paint != CC_NONE)
        for (int ray = 0; ray < BUNDLE; ray++)
            m->paint[ray] = live >> ray & 1 ? paint : m->paint[ray];
    if (m->goal == FIND_ITS_END && paint != CC_NONE)
        return 0;
    FOR_EACH_PART (p)
        m->t.part[p] = pick(mask_of(live, p), way->from->part[p], m->t.part[p]);
    m->unclaimed |= live;
    return live;
}

INLINE crew meet_nothing(march *m, const leg *way, crew live)
{
    m->doubtful |= m->has_met_strict ? live : 0;
    return meet_paint(m, CC_NONE, way, live);
}

INLINE crew later_than(const bundle *a, const bundle *b)
{
    crew later = 0;
    FOR_EACH_PART (p)
        later |= crew_of(a->part[p] > b->part[p], p);
    return later;
}

static void claim_for_torus(march *m, const cc_wall *wall, const leg *way, crew live)
{
    const cc_torus *torus = &wall->torus;
    FOR_EACH_RAY (live) {
        cc_vec point = cc_add_scaled(vec_at(way->start, ray), vec_at(way->direction, ray), m->t.at[ray]);
        set_vec_at(&m->normal, ray, cc_wall_gradient(wall, point));
        m->face.at[ray] = cc_dot(face_weights, torus->own_from_outer.origin) + torus->radius + torus->across;
    }
}

static void claim_for_wall(march *m, const cc_wall *wall, const leg *way, crew live)
{
    m->unclaimed &= ~live;
    if (wall->kind == CC_WALL_TORUS) {
        claim_for_torus(m, wall, way, live);
        return;
    }
    const cc_quadric *q = &wall->quadric;
    double face = q->c + cc_dot(face_weights, cc_add_scaled(cc_add_scaled(q->origin, q->b, M_PI),
                                                            cc_add(q->squares, q->crosses), M_E));
    FOR_EACH_PART (p) {
        deep_vec point =
            deep_along(deep_less(way->start->part[p], q->origin), way->direction->part[p], m->t.part[p]);
        deep_vec normal = deep_less(curved_by(q, TILTED, point), cc_scale(q->b, -1));
        m->normal.part[p] = pick_vec(mask_of(live, p), normal, m->normal.part[p]);
        m->face.part[p] = pick(mask_of(live, p), deep_of(face), m->face.part[p]);
    }
}

static crew march_mounted(march *m, const cc_universe *fill, const cc_mount *mount, const leg *way, crew live)
{
    const cc_affine *map = &mount->local_from_parent;
    bundle_vec start, direction, inverses;
    FOR_EACH_PART (p) {
        start.part[p] = deep_mapped(map, deep_less(way->start->part[p], mount->parent_from_local.origin));
        direction.part[p] = deep_mapped(map, way->direction->part[p]);
        inverses.part[p] = deep_inverses(direction.part[p]);
    }
    crew ended = march_universe(m, fill, &(leg){&start, &direction, &inverses, way->from, way->to}, live);
    crew claimed = ended & ~m->unclaimed;
    if (!claimed)
        return ended;
    double place = cc_dot(face_weights, cc_affine_point(&mount->parent_from_local, face_weights));
    FOR_EACH_PART (p) {
        deep_vec normal = m->normal.part[p];
        deep_vec outer = {dot_with(normal, map->axis[0]), dot_with(normal, map->axis[1]),
                          dot_with(normal, map->axis[2])};
        m->normal.part[p] = pick_vec(mask_of(claimed, p), outer, normal);
        m->face.part[p] = pick(mask_of(claimed, p), m->face.part[p] * M_SQRT2 + place, m->face.part[p]);
    }
    return ended;
}

INLINE bool is_undecided(const march *m, const cc_universe *universe, const cc_branch *branch)
{
    return branch->cell == CC_UNDECIDED ||
           (m->goal == SAMPLE && universe->is_strict && branch->second == CC_UNDECIDED);
}

INLINE crew meet_leaf(march *m, const cc_universe *universe, const cc_branch *leaf, const leg *way, crew live)
{
    if (leaf->cell == CC_NONE)
        return meet_nothing(m, way, live);
    m->doubtful |= universe->is_strict && leaf->second != CC_NONE ? live : 0;
    const cc_universe_cell *cell = &universe->cells[leaf->cell];
    if (!cell->fill)
        return meet_paint(m, cc_palette_paint(&m->showing->palette, cell->material, cell->tint), way, live);
    return cell->mount ? march_mounted(m, cell->fill, cell->mount, way, live)
                       : march_universe(m, cell->fill, way, live);
}

/* The sides take turns. Rays that start on the second one sit out the first turn, and then keep step. */
static crew march_split(march *m, const cc_universe *universe, const cc_branch *branch, const leg *way,
                        crew live, sides found)
{
    bundle cuts[CC_MOST_CROSSINGS + 2];
    int count = cross_wall(branch->wall, way, live, m->slack, &found, cuts);
    crew leaders = live & found.crossing ? live & found.crossing : live;
    bool is_inside = found.inside >> __builtin_ctz(leaders) & 1;
    crew late = live & (is_inside ? ~found.inside : found.inside), ended = 0;
    cuts[count++] = *way->to;
    if (late) {
        cuts[count++] = *way->to;
        for (int i = count - 2; i >= 0; i--)
            FOR_EACH_PART (p)
                cuts[i].part[p] =
                    pick(mask_of(late, p), (i ? &cuts[i - 1] : way->from)->part[p], cuts[i].part[p]);
    }
    leg piece = *way;
    m->splits++;
    for (int turn = 0; turn < count && ended != live; piece.from = &cuts[turn++], is_inside = !is_inside) {
        piece.to = &cuts[turn];
        crew going = live & ~ended & later_than(piece.to, piece.from);
        if (!going)
            continue;
        crew done = march_branch(m, universe, cc_branch_side(universe, branch, is_inside), &piece, going);
        crew own = done & m->unclaimed & (turn == 0 ? 0 : turn == 1 ? ~late : WHOLE_CREW);
        if (own)
            claim_for_wall(m, branch->wall, way, own);
        ended |= done;
    }
    m->splits--;
    return ended;
}

/* A stretch that one ray has yet to follow. `wall` is at its start; NULL at that of the whole. */
typedef struct errand {
    const cc_branch *branch;
    const cc_wall *wall;
    double from, to;
} errand;

/* The same for one ray, with a list on the heap in place of the stack. */
static __attribute__((noinline)) crew march_alone(march *m, const cc_universe *universe,
                                                  const cc_branch *branch, const leg *way, crew ray)
{
    CC_LIST(errand) errands = {0};
    bundle from = *way->from, to = *way->to, cuts[CC_MOST_CROSSINGS + 1];
    const leg piece = {way->start, way->direction, way->inverses, &from, &to};
    crew ended = 0;
    m->is_out_of_memory |= !cc_list_push(&errands, (errand){branch, NULL, from.at[ray], to.at[ray]});
    while (errands.count && !ended && !m->is_out_of_memory) {
        const errand next = errands.items[--errands.count];
        from.at[ray] = next.from;
        to.at[ray] = next.to;
        if (!is_undecided(m, universe, next.branch)) {
            ended = meet_leaf(m, universe, next.branch, &piece, 1U << ray);
            if (next.wall && (ended & m->unclaimed))
                claim_for_wall(m, next.wall, way, ended);
            continue;
        }
        bool starts_inside =
            cross_alone(next.branch->wall, &piece, ray, m->slack, cuts, CC_MOST_CROSSINGS + 1);
        for (int i = CC_MOST_CROSSINGS; i >= 0; i--) {
            double start = i ? cuts[i - 1].at[ray] : next.from;
            if (start < cuts[i].at[ray])
                m->is_out_of_memory |= !cc_list_push(
                    &errands, (errand){cc_branch_side(universe, next.branch, starts_inside ^ (i & 1)),
                                       i ? next.branch->wall : next.wall, start, cuts[i].at[ray]});
        }
    }
    free(errands.items);
    return ended;
}

static crew march_branch(march *m, const cc_universe *universe, const cc_branch *branch, const leg *way,
                         crew live)
{
    while (is_undecided(m, universe, branch)) {
        sides found = sides_of_wall(branch->wall, way, m->slack);
        crew inside = found.inside & live, ended = 0;
        if (!(found.crossing & live) && (!inside || inside == live)) {
            branch = cc_branch_side(universe, branch, inside);
            continue;
        }
        if (m->splits < MOST_SPLITS)
            return march_split(m, universe, branch, way, live, found);
        FOR_EACH_RAY (live)
            ended |= march_alone(m, universe, branch, way, ray);
        return ended;
    }
    return meet_leaf(m, universe, branch, way, live);
}

#endif
