#include "walk_turn.h"

#include <string.h>

#include "clock.h"

static const double longest_hang_seconds = 0.25;
/* Among a million small shapes a step is slow. That walker then loses inputs, and the others are not held up.
 */
static const double longest_turn_seconds = 0.1;
static const double most_turn_seconds = 2;       /* of CPU; then the walk is given up */
static const double lasting_move_seconds = 0.15; /* bridges a late input, for the bodies that it pushes */

static void start(cc_walk_turn *turn, const cc_surroundings *around)
{
    turn->walker = (cc_walker){.gait = cc_gait_of(cc_scene_facts_of(around->scene))};
    turn->is_walking = cc_walker_place(&turn->walker, around, turn->orders.from);
    /* The search for room can be that long in a reactor's core. */
    if (around->effort->is_spent) {
        *around->effort = cc_effort_of(most_turn_seconds);
        turn->is_walking =
            cc_walker_place(&turn->walker, around, cc_scene_facts_of(around->scene)->camera.eye);
    }
    turn->has_no_place = !turn->is_walking;
}

static void follow(cc_walk_turn *turn, const cc_surroundings *around, double seconds)
{
    /* A saved file may bring another size, or another up. */
    cc_gait gait = cc_gait_of(cc_scene_facts_of(around->scene)), old = turn->walker.gait;
    bool is_alike =
        gait.eye_height == old.eye_height && gait.gravity == old.gravity && cc_is_same(gait.up, old.up);
    turn->walker.gait = gait;
    turn->is_walking = is_alike ? cc_walker_follow(&turn->walker, around, seconds)
                                : cc_walker_place(&turn->walker, around, turn->walker.eye);
    turn->has_no_place = !turn->is_walking;
}

/* `seconds` is how long it has been in the air since the last turn. */
static void apply_inputs(cc_walk_turn *turn, const cc_surroundings *around, double seconds)
{
    cc_walker *walker = &turn->walker;
    const cc_walk_orders *orders = &turn->orders;
    turn->hung_seconds += seconds;
    double deadline = cc_clock_seconds() + longest_turn_seconds;
    for (size_t i = 0; i < orders->input_count && (i == 0 || cc_clock_seconds() < deadline); i++) {
        cc_walker_step(walker, around, orders->inputs[i].move, orders->inputs[i].jumps,
                       orders->inputs[i].seconds);
        turn->hung_seconds = fmax(turn->hung_seconds - orders->inputs[i].seconds, 0);
        turn->input_seconds = turn->world_seconds;
    }
    if (turn->world_seconds > turn->input_seconds + lasting_move_seconds)
        walker->move = (cc_vec){0};
    if (!walker->stands && turn->hung_seconds > longest_hang_seconds) {
        turn->unasked_seconds = fmin(turn->hung_seconds - longest_hang_seconds, longest_hang_seconds);
        turn->hung_seconds = longest_hang_seconds;
        cc_walker_step(walker, around, (cc_vec){0}, false, turn->unasked_seconds);
    }
    if (walker->stands)
        turn->hung_seconds = 0;
}

static void write_report(cc_walk_turn *turn, const cc_surroundings *around)
{
    const cc_walker *walker = &turn->walker;
    cc_wire_walker *report = &turn->report;
    *report = (cc_wire_walker){.number = turn->orders.number ? turn->orders.number : report->number};
    turn->has_report = true;
    if (!turn->is_walking)
        return;
    report->is_walking = true;
    report->stands = walker->stands;
    cc_vec velocity = cc_add_scaled(walker->move, walker->gait.up, walker->rise);
    memcpy(report->eye, walker->eye.at, sizeof report->eye);
    memcpy(report->velocity, velocity.at, sizeof report->velocity);
    memcpy(report->carry, walker->carry.at, sizeof report->carry);
    memcpy(report->ground, walker->footing.normal.at, sizeof report->ground);
    cc_eye_plane planes[CC_WIRE_MAX_PLANES];
    report->plane_count = cc_walker_outlook(walker, around, planes, CC_WIRE_MAX_PLANES);
    for (size_t i = 0; i < report->plane_count; i++) {
        memcpy(report->planes[i], planes[i].normal.at, sizeof planes[i].normal.at);
        report->planes[i][3] = planes[i].offset;
    }
}

static bool is_unchanged(const cc_walker *a, const cc_walker *b)
{
    return cc_is_same(a->eye, b->eye) && cc_is_same(a->move, b->move) && cc_is_same(a->carry, b->carry) &&
           a->stands == b->stands;
}

static void hold_camera(cc_camera *camera, const cc_walker *walker, const cc_surroundings *around)
{
    cc_vec eye = cc_walker_hold_eye(walker, around, camera->eye);
    if (cc_is_same(eye, camera->eye))
        return;
    /* By direction, since the old distance to `look` may be lost in rounding at the new eye. */
    cc_vec sight = cc_sub(camera->look, camera->eye);
    camera->look =
        cc_add_scaled(eye, cc_unit(cc_scale(sight, 1 / cc_largest(sight))), walker->gait.eye_height);
    camera->eye = eye;
}

void cc_walk_turn_run(cc_walk_turn *turn, cc_walkway *walkway)
{
    cc_walk_orders *orders = &turn->orders;
    cc_surroundings around;
    double last_seconds = turn->world_seconds;
    turn->world_seconds = cc_clock_seconds() - turn->epoch_seconds;
    turn->has_failed = !cc_walkway_pose(walkway, turn->scene, &turn->world_seconds, &around);
    if (turn->has_failed)
        return;
    cc_effort effort = cc_effort_of(most_turn_seconds);
    around.effort = &effort;
    const cc_walker before = turn->walker;
    double seconds = turn->world_seconds - last_seconds;
    if (orders->starts)
        start(turn, &around);
    else if (orders->stops)
        turn->is_walking = false;
    else if (turn->is_walking)
        follow(turn, &around, seconds);
    if (turn->is_walking)
        apply_inputs(turn, &around, before.stands || orders->starts ? 0 : seconds);
    if (orders->number || turn->has_no_place || !is_unchanged(&before, &turn->walker))
        write_report(turn, &around);
    if (turn->is_walking && orders->has_view)
        hold_camera(&orders->view.camera, &turn->walker, &around);
    turn->is_too_crowded = effort.is_spent;
    if (effort.is_spent) {
        turn->is_walking = false;
        turn->has_no_place = true;
        write_report(turn, &around);
    }
    turn->may_rest =
        !turn->is_walking || (cc_largest(turn->walker.move) == 0 &&
                              cc_walker_may_rest(&turn->walker, turn->scene, turn->world_seconds));
    turn->has_failed = cc_prober_take_failure(around.prober);
}
