#include "client/load/tour.h"

#include <string.h>

#include "proto/vector.h"

/* SplitMix64, which gives unrelated numbers for neighbouring seeds. */
static double random_in(cc_tour *tour, double low, double high)
{
    uint64_t bits = tour->seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return low + (high - low) * (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

/* Towards some point within the bounds. It stays level, so as not to sink through a floor. */
static void choose_shift(cc_tour *tour, double shift[3])
{
    const cc_wire_welcome *world = tour->world;
    double reach = 0.4 * cc_wire_length(tour->arm);
    for (int i = 0; i < 3; i++)
        shift[i] = world->has_bounds ? random_in(tour, world->low[i], world->high[i]) - tour->pivot[i]
                                     : random_in(tour, -reach, reach);
    double rise = cc_wire_dot(shift, tour->up);
    for (int i = 0; i < 3; i++)
        shift[i] -= rise * tour->up[i];
    double distance = fmin(cc_wire_normalize(shift), reach);
    for (int i = 0; i < 3; i++)
        shift[i] *= distance;
}

static void plan_leg(cc_tour *tour)
{
    tour->from = tour->to;
    bool has_rest = tour->arrives_seconds == 0 || random_in(tour, 0, 1) < 0.6;
    tour->leaves_seconds = tour->arrives_seconds + (has_rest ? random_in(tour, 1, 3) : 0);
    double seconds = random_in(tour, 2, 5), kind = random_in(tour, 0, 1);
    tour->arrives_seconds = tour->leaves_seconds + seconds;
    if (kind < 0.5) {
        double degrees_a_second = copysign(random_in(tour, 10, 30), kind - 0.25);
        tour->to.turn_radians += degrees_a_second * seconds * M_PI / 180;
        tour->to.height_scale = random_in(tour, 0.7, 1.4);
        return;
    }
    if (kind < 0.8)
        tour->to.log_distance = random_in(tour, log(0.4), log(1.3));
    choose_shift(tour, tour->to.shift);
}

cc_tour cc_tour_start(const cc_wire_welcome *world, uint64_t number)
{
    cc_tour tour = {.world = world, .home = world->camera, .seed = number, .to.height_scale = 1};
    memcpy(tour.up, cc_wire_length(world->up) > 0 ? world->up : world->camera.up, sizeof tour.up);
    cc_wire_normalize(tour.up);

    /* Some cameras look at a point just ahead of the eye, which is no place to orbit. */
    double forward[3], to_centre[3];
    for (int i = 0; i < 3; i++) {
        forward[i] = world->camera.look[i] - world->camera.eye[i];
        to_centre[i] = (world->low[i] + world->high[i]) / 2 - world->camera.eye[i];
    }
    double distance = cc_wire_normalize(forward);
    if (world->has_bounds)
        distance = fmax(distance, cc_wire_dot(to_centre, forward));
    for (int i = 0; i < 3; i++) {
        tour.arm[i] = -distance * forward[i];
        tour.pivot[i] = world->camera.eye[i] - tour.arm[i];
    }
    if (number > 0)
        tour.to.turn_radians = random_in(&tour, -M_PI, M_PI);
    plan_leg(&tour);
    return tour;
}

/* Turns about the unit vector `axis`, and scales the part that lies along it. */
static void turn(const double v[3], const double axis[3], double radians, double scale, double out[3])
{
    double across[3], along = cc_wire_dot(v, axis);
    cc_wire_cross(axis, v, across);
    for (int i = 0; i < 3; i++)
        out[i] = (v[i] - along * axis[i]) * cos(radians) + across[i] * sin(radians) + scale * along * axis[i];
}

static double mix(double from, double to, double share)
{
    return from + share * (to - from);
}

cc_wire_pose cc_tour_pose(cc_tour *tour, double seconds)
{
    while (seconds >= tour->arrives_seconds)
        plan_leg(tour);
    double time = fmax(seconds - tour->leaves_seconds, 0) / (tour->arrives_seconds - tour->leaves_seconds);
    double share = time * time * (3 - 2 * time);
    const cc_tour_stop *from = &tour->from, *to = &tour->to;
    double radians = mix(from->turn_radians, to->turn_radians, share);
    double distance = exp(mix(from->log_distance, to->log_distance, share)), arm[3];

    cc_wire_pose pose = tour->home;
    turn(tour->arm, tour->up, radians, mix(from->height_scale, to->height_scale, share), arm);
    turn(tour->home.up, tour->up, radians, 1, pose.up);
    for (int i = 0; i < 3; i++) {
        pose.look[i] = tour->pivot[i] + mix(from->shift[i], to->shift[i], share);
        pose.eye[i] = pose.look[i] + distance * arm[i];
    }
    return pose;
}
