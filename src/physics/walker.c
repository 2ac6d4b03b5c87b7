#include "physics/footwork.h"
#include "world/movers.h"
#include "world/stirring.h"

static const double longest_stride_seconds = 0.04;
static const double fastest_ride = 10;  /* run speeds; a floor that is faster has jumped, and takes nobody */
static const double deepest_fall = 500; /* eye heights, where the world has no bottom */
static const double lost_fall = 10;     /* eye heights, below the bottom of one that has */
enum { MOST_SHOVES = 6 };

cc_gait cc_gait_of(const cc_scene_facts *facts)
{
    double metre = facts->eye_height / CC_DEFAULT_EYE_HEIGHT;
    return (cc_gait){.up = cc_unit(facts->up),
                     .eye_height = facts->eye_height,
                     .radius = 0.3 * metre,
                     .step_height = 0.4 * metre,
                     .slope_degrees = 45,
                     .speed = 3 * metre,
                     .run_speed = 6 * metre,
                     .jump_speed = sqrt(2 * facts->gravity * metre),
                     .gravity = facts->gravity};
}

static double floor_height_of(const cc_walker *walker)
{
    return cc_dot(walker->eye, walker->gait.up) - walker->footing.depth;
}

static double progress_of(const cc_walker *walker, const cc_walker *before, cc_vec motion)
{
    return cc_dot(cc_sub(walker->eye, before->eye), motion) / cc_dot(motion, motion);
}

/* Keeps it on the ground, down a slope or a step. */
static void keep_to_ground(cc_walker *walker, const cc_surroundings *around, double floor_height)
{
    const cc_gait *gait = &walker->gait;
    double lowest = floor_height - gait->step_height - cc_gait_skin(gait);
    cc_walker settled = *walker;
    walker->stands = false;
    if (cc_walker_settle(&settled, around, gait->step_height + gait->radius) &&
        floor_height_of(&settled) >= lowest)
        *walker = settled;
}

/* Up, across and down. A body that is in the way is there to be pushed, and is not climbed. */
static bool climb(cc_walker *walker, const cc_surroundings *around, cc_vec motion)
{
    const cc_gait *gait = &walker->gait;
    const cc_footing before = walker->footing;
    double floor_height = floor_height_of(walker);
    double lift = gait->step_height + gait->eye_height - before.depth;
    lift = lift * cc_walker_free_share(walker, around, cc_scale(gait->up, lift)) - cc_gait_skin(gait);
    if (lift <= 0)
        return false;
    walker->eye = cc_add_scaled(walker->eye, gait->up, lift);
    cc_walker_slide(walker, around, motion, true);
    void *scene = (void *)around->scene;
    return cc_walker_settle(walker, around, lift + gait->radius) &&
           floor_height_of(walker) <= floor_height + gait->step_height + 2 * cc_gait_tolerance(gait) &&
           (!cc_leaf_is_body(scene, walker->footing.leaf) || cc_leaf_is_body(scene, before.leaf));
}

static void stride(cc_walker *walker, const cc_surroundings *around, cc_vec motion)
{
    const cc_walker before = *walker;
    const cc_vec up = walker->gait.up, ground = walker->footing.normal;
    cc_walker_slide(walker, around, cc_add_scaled(motion, up, -cc_dot(motion, ground) / cc_dot(up, ground)),
                    true);
    double progress = progress_of(walker, &before, motion);
    cc_walker climber = before;
    if (progress < 0.99 && climb(&climber, around, motion) &&
        progress_of(&climber, &before, motion) > progress + 0.01)
        *walker = climber;
    else
        keep_to_ground(walker, around, floor_height_of(&before));
    walker->is_blocked = progress_of(walker, &before, motion) < 0.98;
}

static void fall(cc_walker *walker, const cc_surroundings *around, double distance)
{
    double left = distance - cc_walker_lower(walker, around, distance);
    if (left <= 0)
        return;
    cc_bumps felt = cc_walker_feel(walker, around);
    if (cc_walker_find_footing(walker, around, &felt))
        return;
    cc_walker_slide(walker, around, cc_scale(walker->gait.up, -left), false);
    felt = cc_walker_feel(walker, around);
    cc_walker_find_footing(walker, around, &felt);
}

/* Across and then up or down, apart, so that pressing against a steep slope gains no height. */
static void fly(cc_walker *walker, const cc_surroundings *around, cc_vec motion, double seconds)
{
    const cc_gait *gait = &walker->gait;
    const cc_walker before = *walker;
    if (cc_dot(motion, motion) > 0) {
        cc_walker_slide(walker, around, motion, true);
        walker->is_blocked = progress_of(walker, &before, motion) < 0.98;
    }
    double height = seconds * (walker->rise - gait->gravity * seconds / 2);
    walker->rise -= gait->gravity * seconds;
    if (height < 0) {
        fall(walker, around, -height);
        return;
    }
    cc_vec below = walker->eye;
    cc_walker_slide(walker, around, cc_scale(gait->up, height), false);
    if (cc_dot(cc_sub(walker->eye, below), gait->up) < 0.75 * height)
        walker->rise = cc_min(walker->rise, 0);
}

void cc_walker_step(cc_walker *walker, const cc_surroundings *around, cc_vec move, bool jumps, double seconds)
{
    const cc_gait *gait = &walker->gait;
    move = cc_gait_level(gait, move);
    double speed = cc_length(move);
    walker->move = speed > gait->run_speed ? cc_scale(move, gait->run_speed / speed) : move;
    walker->is_blocked = false;
    if (jumps && walker->stands) {
        walker->stands = false;
        walker->rise = gait->jump_speed;
    }
    int count = (int)ceil(seconds / longest_stride_seconds);
    for (int i = 0; i < count; i++) {
        cc_vec motion = cc_scale(walker->move, seconds / count);
        if (!walker->stands)
            fly(walker, around, motion, seconds / count);
        else if (cc_dot(motion, motion) > 0)
            stride(walker, around, motion);
    }
    cc_walker_take_bearings(walker, around->scene);
}

static bool is_of_rig(void *context, uint64_t leaf)
{
    const cc_rig *rig = context;
    return leaf >= rig->first_leaf && leaf - rig->first_leaf < rig->leaf_count;
}

static void ride(cc_walker *walker, const cc_surroundings *around, double seconds)
{
    const cc_gait *gait = &walker->gait;
    cc_rig rig;
    if (!cc_scene_rig_of(around->scene, walker->footing.leaf, &rig))
        return;
    cc_leaf leaf = cc_scene_leaf(around->scene, walker->footing.leaf);
    cc_vec feet = cc_affine_point(&leaf.world_from_shape, walker->anchor);
    cc_vec motion = cc_sub(cc_add_scaled(feet, gait->up, gait->eye_height), walker->eye);
    if (!(cc_length(motion) <= fastest_ride * gait->run_speed * seconds + gait->radius))
        return;
    /* The rig has gone ahead, and may be where the walker still is. */
    const cc_surroundings others = {around->prober, around->scene, is_of_rig, &rig, around->effort};
    const cc_vec before = walker->eye;
    if (cc_length(motion) > cc_gait_tolerance(gait) / 100)
        cc_walker_slide(walker, &others, motion, false);
    /* Over an instant, a new track's small correction would look like a great speed. */
    if (seconds > longest_stride_seconds / 10)
        walker->carry = cc_scale(cc_sub(walker->eye, before), 1 / seconds);
}

static bool is_clear(const cc_gait *gait, const cc_bumps *felt)
{
    return felt->count == 0 || felt->items[0].touch.gap >= -cc_gait_tolerance(gait);
}

/* Out of whatever has moved into it, and never through what is still. */
static bool give_way(cc_walker *walker, const cc_surroundings *around, cc_bumps *felt)
{
    const cc_gait *gait = &walker->gait;
    const cc_surroundings still = cc_surroundings_without(around, cc_leaf_is_moving);
    for (int shove = 0; shove < MOST_SHOVES && !is_clear(gait, felt); shove++) {
        cc_leeway leeway = {.count = 0};
        for (size_t i = 0; i < felt->count; i++)
            cc_leeway_add(&leeway, felt->items[i].touch.normal,
                          cc_gait_skin(gait) / 2 - felt->items[i].touch.gap);
        cc_vec motion;
        if (!cc_leeway_nearest(&leeway, (cc_vec){0}, cc_gait_tolerance(gait), &motion) ||
            cc_length(motion) > 2 * gait->radius)
            return false;
        walker->eye = cc_add_scaled(walker->eye, motion, cc_walker_free_share(walker, &still, motion));
        *felt = cc_walker_feel(walker, around);
    }
    return is_clear(gait, felt);
}

/* False if it is crushed or buried. Bodies that hem it in are left for the simulation to push away. */
static bool get_clear(cc_walker *walker, const cc_surroundings *around, cc_bumps *felt)
{
    const cc_vec before = walker->eye;
    *felt = cc_walker_feel(walker, around);
    if (give_way(walker, around, felt))
        return true;
    const cc_surroundings firm = cc_surroundings_without(around, cc_leaf_is_body);
    walker->eye = before;
    *felt = cc_walker_feel(walker, &firm);
    bool is_free = is_clear(&walker->gait, felt) || cc_walker_squeeze_out(walker, around);
    *felt = cc_walker_feel(walker, around);
    return is_free;
}

static bool is_lost(const cc_walker *walker, const cc_scene_facts *facts)
{
    const cc_gait *gait = &walker->gait;
    double bottom = cc_dot(cc_box_centre(&facts->bounds), gait->up) -
                    cc_dot(cc_box_half(&facts->bounds), cc_abs(gait->up));
    bool is_under = facts->is_bounded && !(cc_dot(walker->eye, gait->up) >= bottom);
    double fallen = walker->rise * walker->rise / (2 * gait->gravity);
    return walker->rise < 0 && fallen > (is_under ? lost_fall : deepest_fall) * gait->eye_height;
}

static bool rescue(cc_walker *walker, const cc_surroundings *around, cc_vec eye)
{
    walker->rescue_count++;
    return cc_walker_place(walker, around, eye);
}

bool cc_walker_follow(cc_walker *walker, const cc_surroundings *around, double seconds)
{
    if (is_lost(walker, cc_scene_facts_of(around->scene)))
        return rescue(walker, around, walker->safe_eye);
    if (walker->rides)
        ride(walker, around, seconds);
    else if (cc_length(walker->carry) * seconds > 0)
        cc_walker_slide(walker, around, cc_scale(walker->carry, seconds), false);
    cc_bumps felt;
    if (!get_clear(walker, around, &felt))
        return rescue(walker, around, walker->eye);
    if (walker->stands && !cc_walker_find_footing(walker, around, &felt))
        keep_to_ground(walker, around, floor_height_of(walker));
    cc_walker_take_bearings(walker, around->scene);
    return true;
}

bool cc_walker_may_rest(const cc_walker *walker, const cc_scene *scene, double world_seconds)
{
    const cc_gait *gait = &walker->gait;
    cc_vec waist = cc_add_scaled(walker->eye, gait->up, -gait->eye_height / 2);
    return walker->stands && cc_largest(walker->carry) == 0 &&
           !cc_scene_may_stir(scene, waist, 0.6 * gait->eye_height, world_seconds);
}
