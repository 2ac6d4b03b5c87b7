/* Finds what each body may touch within a substep: other bodies, the scenery, and pushers. */
#include <stdlib.h>

#include "physics/simulation_parts.h"

enum { MOST_TOUCHES = 4, CROWDED_TOUCHES = 96 };

/* How far its surface may come in a substep, apart from the motion of its centre. */
static double leeway_of(const cc_simulation *simulation, const cc_actor *actor)
{
    double seconds = simulation->substep;
    return 2 * actor->slop + simulation->roster.gravity * seconds * seconds +
           cc_min(cc_length(actor->now.rigid.spin) * seconds, 1) * actor->swing;
}

static cc_pair_question question_of(double within, double slop, int most_touches)
{
    return (cc_pair_question){within, slop / 4, most_touches};
}

/* Meets each member of the encounter's first body with one collider. With no touches asked for, it responds
 * to nothing, and only says whether any is near. */
static bool meet_members(cc_simulation *simulation, const cc_encounter *encounter, const cc_collider *other,
                         const cc_box *box, const cc_pair_question *question)
{
    const cc_actor *actor = encounter->first;
    bool is_near = false;
    for (const cc_member *member = actor->members; member < actor->members + actor->member_count; member++) {
        cc_touch touches[CC_MOST_TOUCHES];
        int count = cc_boxes_are_within(&member->box, box, question->within)
                        ? cc_pair_meet(simulation->prober, &member->collider, other, question, touches)
                        : 0;
        if (count && !question->most_touches)
            return true;
        if (count)
            cc_respond(simulation, encounter, touches, count);
        is_near |= count > 0;
    }
    return is_near;
}

/* Whether the spheres around two bodies meet on their way. A fast body that only flies past another then
 * makes no constraint, whose plane would stop it. */
static bool may_meet(const cc_actor *first, const cc_actor *second, cc_vec motion, double leeway)
{
    cc_vec apart = cc_sub(first->now.rigid.centre, second->now.rigid.centre);
    double share = cc_clamp(-cc_dot(apart, motion) / cc_dot(motion, motion), 0, 1);
    return cc_length(cc_add_scaled(apart, motion, share)) <= first->radius + second->radius + leeway;
}

/* Bodies that are written in one place would otherwise have the square of their number of constraints. */
static bool are_crowded(const cc_actor *first, const cc_actor *second)
{
    return first->touch_count > CROWDED_TOUCHES + MOST_TOUCHES * first->member_count &&
           second->touch_count > CROWDED_TOUCHES + MOST_TOUCHES * second->member_count;
}

static bool meet_bodies(cc_simulation *simulation, cc_actor *first, cc_actor *second, int most_touches)
{
    if (are_crowded(first, second))
        return false;
    cc_vec motion =
        cc_scale(cc_sub(first->now.rigid.velocity, second->now.rigid.velocity), simulation->substep);
    double leeway = leeway_of(simulation, first) + leeway_of(simulation, second);
    if (!may_meet(first, second, motion, leeway))
        return false;
    const cc_pair_question question =
        question_of(leeway + cc_length(motion), cc_min(first->slop, second->slop), most_touches);
    bool is_near = false;
    for (const cc_member *member = second->members; member < second->members + second->member_count; member++)
        if (cc_boxes_are_within(&member->box, &first->box, question.within) && !are_crowded(first, second))
            is_near |= meet_members(simulation, &(cc_encounter){first, .second = second}, &member->collider,
                                    &member->box, &question);
    return is_near;
}

static int compare_stretches(const void *first, const void *second)
{
    const cc_stretch *a = first, *b = second;
    if (a->box.low.x != b->box.low.x)
        return a->box.low.x > b->box.low.x ? 1 : -1;
    return (a->actor > b->actor) - (a->actor < b->actor);
}

/* The one along which the bodies are most spread out. */
static int widest_axis(const cc_roster *roster)
{
    cc_vec mean = {{0}}, spread = {{0}};
    double count = 0;
    for (const cc_actor *actor = roster->actors; actor < roster->actors + roster->actor_count; actor++) {
        if (actor->now.is_lost)
            continue;
        mean = cc_mix(mean, actor->now.rigid.centre, 1 / ++count);
        spread = cc_add(spread, cc_abs(cc_sub(actor->now.rigid.centre, mean)));
    }
    return spread.x == cc_largest(spread) ? 0 : spread.y == cc_largest(spread) ? 1 : 2;
}

static void sort_stretches(cc_simulation *simulation)
{
    const cc_roster *roster = &simulation->roster;
    int axis = widest_axis(roster);
    simulation->stretches.count = 0;
    for (uint32_t i = 0; i < roster->actor_count; i++) {
        cc_actor *actor = &roster->actors[i];
        actor->touch_count = 0;
        actor->is_sunk = false;
        const cc_box box = cc_box_grown(&actor->box, leeway_of(simulation, actor));
        cc_stretch stretch = {.actor = i, .is_awake = actor->now.is_awake};
        for (int j = 0; j < 3; j++) {
            int from = (axis + j) % 3;
            double motion = actor->now.rigid.velocity.at[from] * simulation->substep;
            stretch.box.low.at[j] = box.low.at[from] + cc_min(motion, 0);
            stretch.box.high.at[j] = box.high.at[from] + cc_max(motion, 0);
        }
        simulation->has_failed |= !actor->now.is_lost && !cc_list_push(&simulation->stretches, stretch);
    }
    if (simulation->stretches.count)
        qsort(simulation->stretches.items, simulation->stretches.count, sizeof(cc_stretch),
              compare_stretches);
}

/* Sweep and prune. It either wakes the sleepers that awake bodies come near, and says whether there were any,
 * or makes the constraints among those that are awake. */
static bool sweep_pairs(cc_simulation *simulation, bool is_waking)
{
    cc_actor *actors = simulation->roster.actors;
    cc_stretch *all = simulation->stretches.items;
    size_t count = simulation->stretches.count, awake_count = 0;
    bool has_woken = false;
    for (size_t i = 0; i < count; i++)
        awake_count += all[i].is_awake = actors[all[i].actor].now.is_awake;
    for (size_t i = 0; i < count && !(is_waking && awake_count == count); i++) {
        for (size_t j = i + 1;
             (is_waking || all[i].is_awake) && j < count && all[j].box.low.x <= all[i].box.high.x; j++) {
            if (all[i].is_awake + all[j].is_awake != (is_waking ? 1 : 2) ||
                !cc_boxes_are_within(&all[i].box, &all[j].box, 0))
                continue;
            bool is_ordered = all[i].actor < all[j].actor;
            cc_actor *first = &actors[all[is_ordered ? i : j].actor],
                     *second = &actors[all[is_ordered ? j : i].actor];
            if (!is_waking) {
                meet_bodies(simulation, first, second, MOST_TOUCHES);
            } else if (first->now.is_awake != second->now.is_awake &&
                       meet_bodies(simulation, first, second, 0)) {
                cc_actor_wake(&simulation->roster, first->now.is_awake ? second : first);
                has_woken = true;
            }
        }
    }
    return has_woken;
}

typedef struct search {
    cc_simulation *simulation;
    cc_actor *actor;
    cc_pair_question question;
} search;

static bool is_moving(const cc_simulation *simulation, uint64_t leaf)
{
    if (!cc_scene_rig_of(simulation->posed[1], leaf, &(cc_rig){0}))
        return false;
    const cc_affine from = cc_scene_leaf(simulation->posed[1], leaf).world_from_shape,
                    to = cc_scene_leaf(simulation->posed[2], leaf).world_from_shape;
    return !cc_is_same(from.origin, to.origin) || !cc_is_same(from.axis[0], to.axis[0]) ||
           !cc_is_same(from.axis[1], to.axis[1]) || !cc_is_same(from.axis[2], to.axis[2]);
}

/* A sleeper heeds only leaves that move, and the survey ends at the first that it touches. */
static bool meet_leaf(void *context, const cc_found_leaf *leaf)
{
    const search *self = context;
    cc_simulation *simulation = self->simulation;
    const cc_collider collider = cc_collider_of_leaf(leaf);
    const cc_encounter encounter = {self->actor, .leaf = leaf};
    if (!self->actor->now.is_awake)
        return !is_moving(simulation, leaf->number) ||
               !meet_members(simulation, &encounter, &collider, &CC_EVERYWHERE, &self->question);
    if (meet_members(simulation, &encounter, &collider, &CC_EVERYWHERE, &self->question)) {
        simulation->has_failed |= !cc_list_push(&simulation->neighbours, leaf->number);
        if (simulation->roster.has_clips && is_moving(simulation, leaf->number))
            self->actor->now.calm_seconds = 0;
    }
    return true;
}

/* Beyond its thickness, a body's way is checked by a sweep instead. */
static bool meet_scenery(cc_simulation *simulation, cc_actor *actor)
{
    double motion = cc_min(cc_length(actor->now.rigid.velocity) * simulation->substep, actor->thickness);
    search self = {simulation, actor,
                   question_of(leeway_of(simulation, actor) + motion, actor->slop,
                               actor->now.is_awake ? MOST_TOUCHES : 0)};
    const cc_box box = cc_box_grown(&actor->box, self.question.within);
    cc_effort *effort = CC_LOCAL_EFFORT;
    return cc_scene_survey_within(effort, simulation->posed[1], &box, meet_leaf, &self) || effort->is_spent;
}

static cc_box box_of_capsule(const cc_capsule *capsule)
{
    cc_box box = {capsule->ends[0], capsule->ends[0]};
    cc_box_include(&box, capsule->ends[1]);
    return cc_box_grown(&box, capsule->radius);
}

/* A walker keeps a little way off all that it bumps into, so its reach is longer than its capsule. */
static double reach_of(const cc_pusher *pusher)
{
    return cc_min(cc_length(pusher->velocity) * 2 * CC_STEP_SECONDS, pusher->capsule.radius);
}

bool cc_pusher_is_near(const cc_simulation *simulation, const cc_pusher *pusher, const cc_actor *actor)
{
    const cc_box box = box_of_capsule(&pusher->capsule);
    double within = reach_of(pusher) + leeway_of(simulation, actor) +
                    cc_length(actor->now.rigid.velocity) * simulation->substep;
    return !actor->now.is_lost && actor->now.holder != pusher->id &&
           cc_boxes_are_within(&box, &actor->box, within);
}

static bool meet_pushers(cc_simulation *simulation, cc_actor *actor)
{
    bool is_near = false;
    for (size_t i = 0; i < simulation->pushers.count; i++) {
        const cc_pusher *pusher = &simulation->pushers.items[i];
        if (!cc_pusher_is_near(simulation, pusher, actor))
            continue;
        const cc_box box = box_of_capsule(&pusher->capsule);
        const cc_pair_question question =
            question_of(reach_of(pusher) + leeway_of(simulation, actor) +
                            cc_length(actor->now.rigid.velocity) * simulation->substep,
                        actor->slop, actor->now.is_awake ? 2 : 0);
        is_near |= meet_members(simulation, &(cc_encounter){actor, .pusher = pusher},
                                &(cc_collider){.capsule = pusher->capsule}, &box, &question);
    }
    return is_near;
}

void cc_find_constraints(cc_simulation *simulation)
{
    cc_roster *roster = &simulation->roster;
    cc_actor *end = roster->actors + roster->actor_count;
    simulation->constraints.count = simulation->neighbours.count = 0;
    for (cc_actor *actor = roster->actors; actor < end; actor++)
        if (!actor->now.is_awake && !actor->now.is_lost &&
            (meet_pushers(simulation, actor) || (roster->has_clips && !meet_scenery(simulation, actor))))
            cc_actor_wake(roster, actor);
    if (!cc_simulation_awake_count(simulation))
        return;
    sort_stretches(simulation);
    while (sweep_pairs(simulation, true))
        continue;
    sweep_pairs(simulation, false);
    for (cc_actor *actor = roster->actors; actor < end; actor++) {
        if (!actor->now.is_awake)
            continue;
        actor->first_neighbour = (uint32_t)simulation->neighbours.count;
        meet_scenery(simulation, actor);
        actor->end_neighbour = (uint32_t)simulation->neighbours.count;
        if (meet_pushers(simulation, actor)) /* it would be left hanging when the pusher walked away */
            actor->now.calm_seconds = 0;
    }
}
