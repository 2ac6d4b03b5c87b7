#include "physics/sweep.h"

#include "physics/convex_gap.h"
#include "physics/convex_parts.h"

static bool is_ignored(const cc_surroundings *around, uint64_t leaf)
{
    return around->is_ignored && around->is_ignored(around->context, leaf);
}

static void survey(const cc_surroundings *around, const cc_box *box,
                   bool (*visit)(void *, const cc_found_leaf *), void *context)
{
    cc_scene_survey_within(around->effort ? around->effort : CC_LOCAL_EFFORT, around->scene, box, visit,
                           context);
}

/* Any leaf but a ball can take long. */
static bool may_meet(const cc_surroundings *around, const cc_found_leaf *leaf)
{
    return !around->effort || leaf->shape->kind == CC_SHAPE_BALL ||
           cc_effort_spend(around->effort, CC_LARGE_STEP);
}

static cc_box swept_bounds(const cc_collider *collider, cc_vec motion, double margin)
{
    cc_box box = cc_collider_bounds(collider);
    for (int i = 0; i < 3; i++) {
        box.low.at[i] += cc_min(motion.at[i], 0) - margin;
        box.high.at[i] += cc_max(motion.at[i], 0) + margin;
    }
    return box;
}

typedef struct bumping {
    const cc_surroundings *around;
    const cc_collider *collider;
    const cc_pair_question *question;
    cc_bump *bumps;
    size_t count, room;
} bumping;

static bool comes_before(const cc_bump *a, const cc_bump *b)
{
    return a->touch.gap < b->touch.gap || (a->touch.gap == b->touch.gap && a->leaf < b->leaf);
}

static bool bump_into(void *context, const cc_found_leaf *leaf)
{
    bumping *found = context;
    if (!may_meet(found->around, leaf))
        return false;
    if (is_ignored(found->around, leaf->number))
        return true;
    cc_collider other = cc_collider_of_leaf(leaf);
    cc_touch touches[CC_MOST_TOUCHES];
    int count = cc_pair_meet(found->around->prober, found->collider, &other, found->question, touches);
    for (int i = 0; i < count; i++) {
        const cc_bump bump = {leaf->number, touches[i]};
        size_t place = found->count;
        for (; place > 0 && comes_before(&bump, &found->bumps[place - 1]); place--)
            if (place < found->room)
                found->bumps[place] = found->bumps[place - 1];
        if (place < found->room)
            found->bumps[place] = bump;
        found->count += found->count < found->room;
    }
    return true;
}

size_t cc_bumps_of(const cc_surroundings *around, const cc_collider *collider,
                   const cc_pair_question *question, cc_bump *bumps, size_t room)
{
    bumping found = {around, collider, question, bumps, .room = room};
    cc_box box = swept_bounds(collider, cc_vec_of(0, 0, 0), question->within + question->tolerance);
    survey(around, &box, bump_into, &found);
    return found.count;
}

typedef struct sweeping {
    const cc_surroundings *around;
    const cc_collider *collider;
    cc_vec motion;
    double length, tolerance;
    uint64_t leaf; /* the one being tried */
    bool is_stopped;
    double share; /* of the motion, that nothing tried so far stops */
    cc_bump bump;
} sweeping;

static void stop_at(sweeping *sweep, double share, cc_touch touch)
{
    if (sweep->is_stopped &&
        (share > sweep->share || (share == sweep->share && sweep->leaf >= sweep->bump.leaf)))
        return;
    sweep->is_stopped = true;
    sweep->share = share;
    sweep->bump = (cc_bump){sweep->leaf, touch};
}

/* One convex part on its way towards another. */
typedef struct approach {
    const cc_convex *mover, *other;
    cc_vec motion;
    cc_pair_question question;
    double share;
    cc_touch touch;
} approach;

/* Heads for a gap of `aim` until it is at most `stop`; false if it gets to the share `limit` first. The two
 * cannot meet before the plane between them is reached, which makes this Newton's method on a convex gap. */
static bool advance(approach *at, double stop, double aim, double limit)
{
    enum { MOST_ROUNDS = 64 };
    for (int round = 0; round < MOST_ROUNDS && at->touch.gap > stop; round++) {
        double closing = -cc_dot(at->touch.normal, at->motion);
        if (closing <= 0 || at->touch.gap - aim >= closing * (limit - at->share))
            return false;
        at->share += (at->touch.gap - aim) / closing;
        cc_convex moved = cc_convex_moved(at->mover, cc_scale(at->motion, at->share));
        if (!cc_convex_meet(&moved, at->other, &at->question, &at->touch))
            return false;
    }
    return true;
}

/* A part stops the mover only if the gap would go on to fall below `graze`, so seams in a floor do not. */
static void sweep_convex(sweeping *sweep, const cc_convex *mover, const cc_convex *other, double graze,
                         cc_vec origin)
{
    const double tolerance = sweep->tolerance, slack = tolerance / 32;
    approach at = {mover, other, sweep->motion,
                   .question = {sweep->share * sweep->length + tolerance, slack / 4, 1}};
    if (!cc_convex_meet(mover, other, &at.question, &at.touch))
        return;
    if (at.touch.gap <= tolerance)
        graze = cc_min(at.touch.gap, tolerance / 2);
    else if (!advance(&at, tolerance - slack, tolerance / 2, 1) || at.share > sweep->share)
        return;
    approach onwards = at;
    if (advance(&onwards, graze - slack / 2, graze - slack, 1))
        stop_at(sweep, at.share, cc_touch_moved(at.touch, origin));
}

static void sweep_parts(sweeping *sweep, const cc_convex_parts parts[2], double graze)
{
    for (int i = 0; i < parts[0].count; i++) {
        cc_convex mover = cc_convex_part(&parts[0], i);
        int near[CC_CLUSTER_TRIANGLES];
        int count = cc_convex_parts_near(&parts[1], &mover, cc_scale(sweep->motion, sweep->share),
                                         sweep->tolerance, near);
        for (int j = 0; j < count; j++) {
            cc_convex other = cc_convex_part(&parts[1], near[j]);
            sweep_convex(sweep, &mover, &other, graze, parts[0].origin);
        }
    }
}

/* A mover that starts a little way into one part of a leaf may go as far into the others. */
static double graze_of(const sweeping *sweep, const cc_collider *other)
{
    const double tolerance = sweep->tolerance;
    cc_touch touch;
    bool is_in = cc_pair_meet(sweep->around->prober, sweep->collider, other,
                              &(cc_pair_question){tolerance / 4, tolerance / 128, 1}, &touch);
    return is_in ? cc_max(touch.gap, -tolerance) : tolerance / 4;
}

static cc_collider collider_moved(const cc_collider *collider, cc_vec by)
{
    cc_collider moved = *collider;
    if (moved.shape) {
        cc_mount *mount = &moved.mount;
        mount->parent_from_local.origin = cc_add(mount->parent_from_local.origin, by);
        mount->local_from_parent.origin =
            cc_sub(mount->local_from_parent.origin, cc_affine_direction(&mount->local_from_parent, by));
    } else {
        for (int i = 0; i < 2; i++)
            moved.capsule.ends[i] = cc_add(moved.capsule.ends[i], by);
    }
    return moved;
}

/* A sweep against a leaf of which only gaps are known. Lengths are along the motion. */
typedef struct creep {
    sweeping *sweep;
    const cc_collider *other;
    double radius;    /* of the mover, if it is a ball or a capsule; otherwise 0 */
    double thickness; /* a stride this long cannot take it across anything; 0 if none is known */
    double end;
} creep;

/* A gap of more than `within` counts as that much, and has no normal. */
static cc_touch touch_after(const creep *c, double travel, double within)
{
    const sweeping *sweep = c->sweep;
    cc_collider moved = collider_moved(sweep->collider, cc_scale(sweep->motion, travel / sweep->length));
    cc_touch touch;
    bool is_near = cc_pair_meet(sweep->around->prober, &moved, c->other,
                                &(cc_pair_question){within, sweep->tolerance / 8, 1}, &touch);
    return is_near ? touch : (cc_touch){.gap = within};
}

/* The gap stays over `floor` between two places that are no farther apart than the sum of this for each. A
 * round mover gets more, since a thing that pokes up between them must first get past its curve. */
static double cover(const creep *c, double gap, double floor)
{
    double spare = cc_max(gap - floor, 0);
    return c->radius > 0 && c->radius + floor > 0 ? sqrt(spare * (spare + 2 * (c->radius + floor))) : spare;
}

static void creep_along(const creep *c)
{
    enum { CAREFUL_ROUNDS = 96, MOST_ROUNDS = 1024 };
    sweeping *sweep = c->sweep;
    const double tolerance = sweep->tolerance, slack = tolerance / 4;
    const cc_touch first = touch_after(c, 0, c->end + 2 * tolerance);
    cc_touch touch = first;
    bool starts_in_contact = touch.gap <= tolerance;
    double travel = 0, stop = -INFINITY, longest = INFINITY;
    for (int round = 0; round < MOST_ROUNDS && touch.gap > stop; round++) {
        stop = cc_max(stop, starts_in_contact ? cc_min(touch.gap - slack, tolerance - slack / 2)
                                              : tolerance - slack / 2);
        double aim = stop - slack / 2, floor = stop - 2 * slack, left = c->end - travel;
        double closing = -cc_dot(touch.normal, sweep->motion) / sweep->length, safe = touch.gap - aim;
        if (safe >= left)
            return;
        /* Long slides are finished in strides that can miss a graze, but cannot cross anything. */
        double blind = round < CAREFUL_ROUNDS ? 0 : cc_min(c->thickness, c->end / CAREFUL_ROUNDS);
        double stride = cc_min(cc_max(1.8 * cover(c, touch.gap, floor), blind), cc_min(longest, left));
        stride = cc_max(safe, closing > 0 ? cc_min(stride, safe / closing) : stride);
        cc_touch next = touch_after(c, travel + stride, cc_max(left - stride, 0) + 2 * tolerance);
        bool is_covered = stride <= cc_max(blind, cover(c, touch.gap, floor) + cover(c, next.gap, floor));
        if (stride > safe && (next.gap < aim - slack / 2 || !is_covered)) {
            longest = stride / 2;
            continue;
        }
        travel += stride;
        touch = next;
        longest *= 1.5;
        if (stride >= left && touch.gap > stop)
            return;
    }
    /* What only pressed on what it started against has not moved at all. */
    double sunk = -cc_dot(first.normal, sweep->motion) * travel / sweep->length;
    if (starts_in_contact && sunk > slack / 2 && sunk < 4 * slack &&
        cc_dot(first.normal, touch.normal) > 0.99)
        stop_at(sweep, 0, first);
    else if (touch.gap <= stop + c->end - travel)
        stop_at(sweep, cc_min(travel / sweep->length, 1), touch);
}

/* A quarter of the least width of a convex mover's own box, taken by its shortest axis. */
static double thickness_of(const cc_convex *mover)
{
    if (!mover->piece)
        return mover->margin / 2;
    cc_vec half = cc_box_half(&mover->piece->bounds);
    double least = INFINITY;
    for (int i = 0; i < 3; i++)
        least = cc_min(least, half.at[i] * cc_length(mover->map.axis[i]));
    return least / 2;
}

static bool sweep_past(void *context, const cc_found_leaf *leaf)
{
    sweeping *sweep = context;
    if (!may_meet(sweep->around, leaf))
        return false;
    if (is_ignored(sweep->around, leaf->number))
        return true;
    sweep->leaf = leaf->number;
    cc_collider other = cc_collider_of_leaf(leaf);
    cc_convex_parts parts[2];
    if (cc_prober_split(sweep->around->prober, sweep->collider, &other, parts)) {
        double graze = sweep->tolerance / 4;
        if (parts[0].count + parts[1].count > 2) {
            graze = graze_of(sweep, &other);
            cc_prober_split(sweep->around->prober, sweep->collider, &other, parts); /* the prober was used */
        }
        sweep_parts(sweep, parts, graze);
        return true;
    }
    creep c = {sweep, &other, .end = sweep->share * sweep->length};
    if (parts[0].count == 1) {
        cc_convex mover = cc_convex_part(&parts[0], 0);
        c.radius = mover.margin;
        c.thickness = thickness_of(&mover);
    }
    creep_along(&c);
    return true;
}

bool cc_sweep(const cc_surroundings *around, const cc_collider *collider, cc_vec motion, double tolerance,
              double *share, cc_bump *bump)
{
    sweeping sweep = {around, collider, motion, cc_length(motion), tolerance, .share = 1};
    cc_box box = swept_bounds(collider, motion, tolerance);
    if (sweep.length > 0)
        survey(around, &box, sweep_past, &sweep);
    *share = sweep.share;
    if (sweep.is_stopped)
        *bump = sweep.bump;
    return sweep.is_stopped;
}
