/* Private to the walker: the single moves that its steps are made of. The capsule keeps a thin skin of air
 * about it, so that a sweep along a surface does not start in contact. */
#ifndef CC_PHYSICS_FOOTWORK_H
#define CC_PHYSICS_FOOTWORK_H

#include "physics/leeway.h"
#include "physics/walker.h"

enum { CC_MOST_WALKER_BUMPS = CC_MOST_LEEWAY_PLANES / 2 };

typedef struct cc_bumps {
    cc_bump items[CC_MOST_WALKER_BUMPS];
    size_t count;
} cc_bumps;

/* It keeps a skin from walls, and half of one from the ground. */
static inline double cc_gait_skin(const cc_gait *gait)
{
    return gait->radius / 30;
}

static inline double cc_gait_tolerance(const cc_gait *gait)
{
    return cc_gait_skin(gait) / 50;
}

static inline cc_vec cc_gait_level(const cc_gait *gait, cc_vec v)
{
    return cc_add_scaled(v, gait->up, -cc_dot(v, gait->up));
}

static inline bool cc_gait_is_floor(const cc_gait *gait, cc_vec normal)
{
    return cc_dot(normal, gait->up) >= cos(cc_radians(gait->slope_degrees)) - 1e-9;
}

/* Each is an `is_ignored` whose context is the scene. */
bool cc_leaf_is_moving(void *scene, uint64_t leaf);
bool cc_leaf_is_body(void *scene, uint64_t leaf);

static inline cc_surroundings cc_surroundings_without(const cc_surroundings *around,
                                                      bool (*is_ignored)(void *scene, uint64_t leaf))
{
    return (cc_surroundings){around->prober, around->scene, is_ignored, (void *)around->scene,
                             around->effort};
}

/* What lies within a skin and a half. */
cc_bumps cc_walker_feel(const cc_walker *walker, const cc_surroundings *around);

/* How much of a straight motion is free, from 0 to 1. */
double cc_walker_free_share(const cc_walker *walker, const cc_surroundings *around, cc_vec motion);

/* Drops a small ball from a point. False if it meets nothing within the distance, or starts in something. */
bool cc_gait_plumb(const cc_gait *gait, const cc_surroundings *around, cc_vec point, double distance,
                   cc_bump *bump);

/* Moves it along whatever is in the way. With `is_afoot`, a slope too steep to stand on is like a wall. */
void cc_walker_slide(cc_walker *walker, const cc_surroundings *around, cc_vec motion, bool is_afoot);

/* Lowers it by a distance, or until it meets something, and returns how far. */
double cc_walker_lower(cc_walker *walker, const cc_surroundings *around, double distance);

/* Stands it on the best of what it feels: a floor, the edge of one, or the cleft between steep slopes. False,
 * changing nothing, if there is none. */
bool cc_walker_find_footing(cc_walker *walker, const cc_surroundings *around, const cc_bumps *felt);

/* Lowers it by at most a distance onto a footing. False, changing nothing, if it finds none. */
bool cc_walker_settle(cc_walker *walker, const cc_surroundings *around, double distance);

/* Notes what the next scene needs to carry it or to rescue it. Call after each change of place. */
void cc_walker_take_bearings(cc_walker *walker, const cc_scene *scene);

/* Moves it to the nearest free place within a few paces that nothing still cuts it off from. */
bool cc_walker_squeeze_out(cc_walker *walker, const cc_surroundings *around);

#endif
