/* Lets one simulation follow another that has the same bodies, without steps of its own. */
#include "physics/simulation_parts.h"

cc_body_record cc_simulation_record(const cc_simulation *simulation, size_t index)
{
    const cc_actor *actor = &simulation->roster.actors[index];
    const cc_career *now = &actor->now;
    return (cc_body_record){.key = actor->key,
                            .seconds = simulation->seconds,
                            .centre = now->rigid.centre,
                            .velocity = now->rigid.velocity,
                            .spin = now->rigid.spin,
                            .rotation = now->rigid.rotation,
                            .is_awake = now->is_awake,
                            .is_lost = now->is_lost,
                            .holder = now->holder,
                            .island = now->island};
}

bool cc_simulation_has_just_moved(const cc_simulation *simulation, size_t index)
{
    return simulation->roster.actors[index].now.steering > simulation->serial_before_step;
}

static bool normalize(cc_value4 *rotation)
{
    double square = 0;
    for (int i = 0; i < 4; i++)
        square += rotation->at[i] * rotation->at[i];
    if (!(fabs(square - 1) < 1e-3))
        return false;
    /* One that is a unit already keeps its bits, so that all replicas agree on a body at rest. */
    for (int i = 0; i < 4 && fabs(square - 1) > 1e-12; i++)
        rotation->at[i] /= sqrt(square);
    return true;
}

static bool is_placed_at(const cc_rigid *rigid, cc_vec centre, const cc_value4 *rotation)
{
    bool is_same = cc_is_same(rigid->centre, centre);
    for (int i = 0; i < 4; i++)
        is_same &= rigid->rotation.at[i] == rotation->at[i];
    return is_same;
}

static void move_to(cc_simulation *simulation, cc_actor *actor, cc_vec centre, cc_value4 rotation)
{
    cc_career *now = &actor->now;
    if (!now->is_under_way)
        cc_actor_leave_footprint(actor, simulation->seconds - CC_STEP_SECONDS);
    now->earlier_centre = now->calm_centre = now->rigid.centre = centre;
    now->earlier_rotation = now->calm_rotation = now->rigid.rotation = rotation;
    now->calm_seconds = 0;
    now->steering = ++simulation->serial;
    cc_actor_place(actor);
    cc_actor_forget_footprint(actor, simulation->seconds);
    cc_actor_leave_footprint(actor, simulation->seconds);
}

bool cc_simulation_adopt(cc_simulation *simulation, const cc_body_record *record)
{
    uint32_t index = cc_map_get(&simulation->roster.index_of_key, record->key);
    cc_value4 rotation = record->rotation;
    if (index == CC_NONE || !normalize(&rotation))
        return false;
    cc_actor *actor = &simulation->roster.actors[index];
    cc_career *now = &actor->now;
    cc_simulation_skip_to(simulation, record->seconds);
    bool has_moved = !is_placed_at(&now->rigid, record->centre, &rotation);
    if (has_moved)
        move_to(simulation, actor, record->centre, rotation);
    now->is_lost = record->is_lost;
    now->is_awake = record->is_awake && !record->is_lost;
    now->is_under_way = now->is_awake && (has_moved || now->is_under_way);
    now->earlier_velocity = now->rigid.velocity = now->is_awake ? record->velocity : (cc_vec){0};
    now->earlier_spin = now->rigid.spin = now->is_awake ? cc_spin_capped(record->spin) : (cc_vec){0};
    now->holder = now->is_awake ? record->holder : 0;
    now->target = record->centre;
    now->island = record->island;
    return has_moved;
}
