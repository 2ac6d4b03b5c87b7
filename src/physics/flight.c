/* Keeps fast bodies from passing through the scenery. */
#include "physics/simulation_parts.h"

typedef struct stretch {
    const uint64_t *leaves;
    uint32_t first, end;
} stretch;

static bool is_among(void *context, uint64_t leaf)
{
    const stretch *self = context;
    for (uint32_t i = self->first; i < self->end; i++)
        if (self->leaves[i] == leaf)
            return true;
    return false;
}

/* Leaves that it already has constraints with are left out, so that it can slide along them. */
static void sweep_members(const cc_simulation *simulation, cc_actor *actor)
{
    cc_career *now = &actor->now;
    stretch neighbours = {simulation->neighbours.items, actor->first_neighbour, actor->end_neighbour};
    const cc_surroundings around = {simulation->prober, simulation->posed[1], is_among,
                                    .context = &neighbours};
    for (uint32_t i = 0; i < actor->member_count; i++) {
        cc_vec motion = cc_sub(now->rigid.centre, now->earlier_centre);
        double share;
        if (cc_largest(motion) > 0 &&
            cc_sweep(&around, &actor->members[i].collider, motion, actor->slop, &share, &(cc_bump){0}))
            now->rigid.centre = cc_add_scaled(now->earlier_centre, motion, cc_clamp(share, 0, 1));
    }
}

static cc_vec core_now(const cc_actor *actor, const cc_member *member, int index)
{
    const cc_affine turn = cc_turn_of(actor->now.rigid.rotation, actor->now.rigid.centre);
    return cc_affine_point(&turn, cc_affine_point(&member->mount.parent_from_local, member->cores[index]));
}

/* A leaf may curve into the way of a body that slides along it, and a body may turn into a leaf. It then
 * sinks in, but its cores never get across. */
static void sweep_core(const cc_simulation *simulation, cc_actor *actor, const cc_member *member, int index)
{
    cc_rigid *rigid = &actor->now.rigid;
    cc_vec from = cc_affine_point(&member->collider.mount.parent_from_local, member->cores[index]);
    cc_vec motion = cc_sub(core_now(actor, member, index), from);
    const cc_surroundings around = {.prober = simulation->prober, .scene = simulation->posed[1]};
    const cc_collider core = {.capsule = {{from, from}, member->core_radius}};
    double share;
    if (cc_length(motion) <= (actor->is_sunk ? 0 : member->core_radius / 2) ||
        !cc_sweep(&around, &core, motion, actor->slop, &share, &(cc_bump){0}))
        return;
    share = cc_clamp(share, 0, 1);
    rigid->rotation = cc_channel_mix(CC_ROTATION, actor->now.earlier_rotation, rigid->rotation, share);
    rigid->centre =
        cc_add(rigid->centre, cc_sub(cc_add_scaled(from, motion, share), core_now(actor, member, index)));
}

/* The members are still where the body was. */
void cc_limit_flight(cc_simulation *simulation, cc_actor *actor)
{
    if (cc_distance(actor->now.rigid.centre, actor->now.earlier_centre) > actor->thickness / 2)
        sweep_members(simulation, actor);
    for (uint32_t i = 0; i < actor->member_count; i++)
        for (int j = 0; j < actor->members[i].core_count; j++)
            sweep_core(simulation, actor, &actor->members[i], j);
}

/* Whether the points at a distance from one of its shape's space, along each axis, are all in its matter. */
static bool has_room(const cc_member *member, cc_vec point, double distance)
{
    for (int i = 0; i < 6; i++)
        if (!cc_matter_holds(member->collider.shape,
                             cc_add_scaled(point, member->mount.local_from_parent.axis[i / 2],
                                           i % 2 ? distance : -distance)))
            return false;
    return true;
}

/* The middle of its bounds may be hollow, as in a ring, so other points are tried for the most room. One core
 * alone would then be a pivot, so it gets another across from it if there is matter there. */
void cc_member_find_core(cc_member *member, double thickness)
{
    enum { MOST_TRIES = 128, SIZES = 8 };
    const cc_shape *shape = member->collider.shape;
    if (shape->kind == CC_SHAPE_CLUSTER || !cc_shape_has_volume(shape))
        return;
    int best = SIZES;
    for (int n = 0; n < MOST_TRIES && best > 0; n++) {
        cc_vec point = cc_box_scattered(&shape->bounds, n);
        for (bool is_held = cc_matter_holds(shape, point);
             is_held && best > 0 && has_room(member, point, 0.9 * thickness * pow(0.6, best - 1));) {
            member->cores[0] = point;
            member->core_count = 1;
            member->core_radius = (shape->kind == CC_SHAPE_BALL ? 0.75 : 0.5) * thickness * pow(0.6, --best);
        }
    }
    member->cores[1] = cc_mix(member->cores[0], cc_box_centre(&shape->bounds), 2);
    member->core_count += member->core_count && !shape->is_convex &&
                          has_room(member, member->cores[1], 1.7 * member->core_radius);
}
