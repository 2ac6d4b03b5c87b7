#include <stdlib.h>

#include "physics/simulation_parts.h"
#include "world/stirring.h"

enum { MOST_SUBSTEPS = 8, MOST_BODY_STEPS = 400 };
static const double carry_rate = 12; /* a held body closes on its target this many times a second */

cc_simulation *cc_simulation_create(const cc_scene *scene, double seconds, cc_error *error)
{
    cc_simulation *simulation = calloc(1, sizeof *simulation);
    if (!simulation || !(simulation->prober = cc_prober_create())) {
        free(simulation);
        cc_fail_memory(error);
        return NULL;
    }
    simulation->seconds = seconds;
    simulation->substep = CC_STEP_SECONDS;
    simulation->serial = 1;
    if ((simulation->dynamics = cc_dynamics_create(error)) && cc_simulation_take(simulation, scene, error))
        return simulation;
    cc_simulation_free(simulation);
    return NULL;
}

void cc_forget_poses(cc_simulation *simulation)
{
    for (int i = 0; i < 3; i++) {
        cc_scene_free(simulation->posed[i]);
        simulation->posed[i] = NULL;
    }
}

void cc_simulation_free(cc_simulation *simulation)
{
    if (!simulation)
        return;
    cc_forget_poses(simulation);
    cc_roster_free(&simulation->roster);
    cc_prober_free(simulation->prober);
    cc_dynamics_free(simulation->dynamics);
    cc_scales_free(&simulation->scales);
    cc_map_free(&simulation->hits);
    cc_map_free(&simulation->earlier_hits);
    cc_map_free(&simulation->reported);
    free(simulation->pushers.items);
    free(simulation->collisions.items);
    free(simulation->stretches.items);
    free(simulation->constraints.items);
    free(simulation->neighbours.items);
    free(simulation->sorted.items);
    free((void *)simulation->rigids.items);
    free(simulation->gatherings.items);
    free(simulation);
}

static bool pose_scenery(cc_simulation *simulation)
{
    const cc_roster *roster = &simulation->roster;
    cc_scene **posed = simulation->posed;
    cc_scene_free(posed[0]);
    posed[0] = posed[1];
    posed[1] = posed[2];
    posed[2] = NULL;
    for (int i = 0; i < 3; i++)
        if (!posed[i])
            posed[i] = roster->has_clips
                           ? cc_scene_at(roster->scenery, simulation->seconds + (i - 1) * CC_STEP_SECONDS)
                           : cc_scene_retain(roster->scenery);
    return posed[0] && posed[1] && posed[2];
}

/* In a substep a body should fall by a small share of its size, and turn by little. Crowds get fewer. */
static int count_substeps(const cc_simulation *simulation)
{
    const cc_roster *roster = &simulation->roster;
    double rate = 0, awake_count = 0;
    for (const cc_actor *actor = roster->actors; actor < roster->actors + roster->actor_count; actor++) {
        if (!actor->now.is_awake)
            continue;
        awake_count++;
        rate = cc_max(rate, sqrt(roster->gravity / (0.03 * actor->radius)));
        rate = cc_max(rate, cc_length(actor->now.rigid.spin) * actor->swing / actor->radius / 0.3);
    }
    double afforded = cc_clamp(floor(MOST_BODY_STEPS / cc_max(awake_count, 1)), 1, MOST_SUBSTEPS);
    return (int)cc_clamp(ceil(rate * CC_STEP_SECONDS), 1, afforded);
}

static void draw_to_target(const cc_simulation *simulation, cc_actor *actor)
{
    const cc_roster *roster = &simulation->roster;
    cc_rigid *rigid = &actor->now.rigid;
    cc_vec wanted = cc_scale(cc_sub(actor->now.target, rigid->centre), carry_rate);
    double fastest = cc_max(2 * roster->gravity, 60 * actor->radius);
    wanted = cc_length(wanted) > fastest ? cc_scale(cc_unit(wanted), fastest) : wanted;
    rigid->velocity = cc_add_scaled(wanted, roster->up, roster->gravity * simulation->substep);
    rigid->spin = cc_scale(rigid->spin, 1 - carry_rate * simulation->substep);
}

static void take_substep(cc_simulation *simulation)
{
    const cc_roster *roster = &simulation->roster;
    cc_actor *end = roster->actors + roster->actor_count;
    const cc_map hits = simulation->earlier_hits;
    simulation->earlier_hits = simulation->hits;
    simulation->hits = hits;
    cc_map_clear(&simulation->hits);
    simulation->serial++;
    for (cc_actor *actor = roster->actors; actor < end; actor++)
        if (actor->now.holder)
            draw_to_target(simulation, actor);
    cc_find_constraints(simulation);
    simulation->has_failed |= cc_prober_take_failure(simulation->prober);
    for (cc_actor *actor = roster->actors; actor < end; actor++) {
        if (actor->now.is_awake && !actor->has_moved && !actor->now.is_under_way)
            cc_actor_leave_footprint(actor, simulation->seconds);
        actor->has_moved |= actor->now.is_awake;
    }
    cc_advance_islands(simulation);
}

bool cc_simulation_step(cc_simulation *simulation)
{
    const cc_roster *roster = &simulation->roster;
    simulation->serial_before_step = simulation->serial;
    simulation->collisions.count = 0;
    cc_map_clear(&simulation->reported);
    simulation->has_failed = roster->actor_count && !pose_scenery(simulation);
    int count = count_substeps(simulation);
    simulation->substep = CC_STEP_SECONDS / count;
    for (int i = 0; i < count && roster->actor_count && !simulation->has_failed; i++) {
        simulation->elapsed = i * simulation->substep;
        take_substep(simulation);
    }
    simulation->seconds += CC_STEP_SECONDS;
    for (size_t i = 0; i < roster->actor_count; i++) {
        cc_actor *actor = &roster->actors[i];
        if (actor->has_moved) {
            cc_actor_leave_footprint(actor, simulation->seconds);
            actor->now.steering = simulation->serial;
        }
        actor->now.is_under_way = actor->has_moved && actor->now.is_awake;
        actor->has_moved = false;
    }
    return !simulation->has_failed;
}

double cc_simulation_seconds(const cc_simulation *simulation)
{
    return simulation->seconds;
}

void cc_simulation_keep_awake(cc_simulation *simulation)
{
    simulation->never_sleeps = true;
}

size_t cc_simulation_awake_count(const cc_simulation *simulation)
{
    size_t count = 0;
    for (size_t i = 0; i < simulation->roster.actor_count; i++)
        count += simulation->roster.actors[i].now.is_awake;
    return count;
}

bool cc_simulation_is_idle(const cc_simulation *simulation)
{
    const cc_roster *roster = &simulation->roster;
    if (cc_simulation_awake_count(simulation))
        return false;
    for (const cc_actor *actor = roster->actors; actor < roster->actors + roster->actor_count; actor++) {
        if (roster->has_clips && !actor->now.is_lost &&
            cc_scene_may_stir(roster->scenery, actor->now.rigid.centre, 1.1 * actor->radius,
                              simulation->seconds))
            return false;
        for (size_t i = 0; i < simulation->pushers.count; i++)
            if (cc_pusher_is_near(simulation, &simulation->pushers.items[i], actor))
                return false;
    }
    return true;
}

void cc_simulation_skip_to(cc_simulation *simulation, double seconds)
{
    if (seconds > simulation->seconds && isfinite(seconds)) {
        simulation->seconds = seconds;
        cc_forget_poses(simulation);
    }
}

const cc_collision *cc_simulation_collisions(const cc_simulation *simulation, size_t *count)
{
    *count = simulation->collisions.count;
    return simulation->collisions.items;
}
