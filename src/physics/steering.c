/* Turns the poses that bodies have had into the tracks of their movers. */
#include <stdlib.h>

#include "physics/simulation_parts.h"

enum { RING = CC_KEPT_STEPS + 1 };

static const cc_footprint *footprint_of(const cc_career *now, uint64_t age)
{
    return &now->footprints[(now->footprint_count - 1 - age) % RING];
}

void cc_actor_leave_footprint(cc_actor *actor, double seconds)
{
    cc_career *now = &actor->now;
    if (now->footprint_count && footprint_of(now, 0)->seconds >= seconds)
        return;
    const cc_affine turn = cc_turn_of(now->rigid.rotation, now->rigid.centre);
    cc_vec origin = cc_affine_point(&turn, cc_scale(actor->centre_in_mover, -1));
    now->footprints[now->footprint_count++ % RING] =
        (cc_footprint){seconds, {{origin.x, origin.y, origin.z}}, now->rigid.rotation};
}

void cc_actor_forget_footprint(cc_actor *actor, double seconds)
{
    cc_career *now = &actor->now;
    if (now->footprint_count && footprint_of(now, 0)->seconds >= seconds)
        now->footprint_count--;
}

static bool steer(cc_mover *mover, const cc_career *now, double since_seconds, cc_arena *arena)
{
    mover->steering = now->steering;
    if (!now->footprint_count)
        return true;
    size_t count = 1;
    while (count < RING && count < now->footprint_count &&
           footprint_of(now, count - 1)->seconds > since_seconds)
        count++;
    double *times = cc_arena_alloc(arena, count, sizeof *times),
           start = footprint_of(now, count - 1)->seconds;
    cc_value4 *values = cc_arena_alloc(arena, 2 * count, sizeof *values);
    cc_track *tracks = cc_arena_alloc(arena, 2, sizeof *tracks);
    if (!times || !values || !tracks)
        return false;
    for (size_t i = 0; i < count; i++) {
        const cc_footprint *footprint = footprint_of(now, count - 1 - i);
        times[i] = footprint->seconds - start;
        values[i] = footprint->translation;
        values[count + i] = footprint->rotation;
    }
    for (cc_channel channel = CC_TRANSLATION; channel <= CC_ROTATION; channel++) {
        tracks[channel] = (cc_track){NULL, channel, CC_LINEAR, count, times, values + channel * count, NULL};
        mover->binding.tracks[0][channel] = &tracks[channel];
    }
    mover->binding.playing[0] = (cc_playing){.speed = 1, .start = start};
    mover->binding.duration[0] = times[count - 1];
    return true;
}

static bool steer_troupe(const cc_simulation *simulation, cc_troupe *troupe, double since_seconds)
{
    const cc_actor *actors = simulation->roster.actors + troupe->first_actor;
    const cc_scene *source = troupe->layer.scene;
    uint64_t steering = 0;
    for (size_t i = 0; i < troupe->actor_count; i++)
        steering = actors[i].now.steering > steering ? actors[i].now.steering : steering;
    if (steering == troupe->steering)
        return true;
    cc_scene *variant = cc_scene_variant(source);
    cc_mover *movers =
        variant ? cc_arena_copy(&variant->arena, source->movers, source->facts.mover_count, sizeof *movers)
                : NULL;
    bool has_room = movers != NULL;
    for (size_t i = 0; has_room && i < troupe->actor_count; i++)
        has_room = steer(&movers[actors[i].mover], &actors[i].now, since_seconds, &variant->arena);
    /* Other rigs never change, so viewers need not be sent them again. */
    for (uint32_t i = 0; has_room && i < source->facts.mover_count; i++)
        movers[i].steering += !movers[i].body;
    if (!has_room || !(variant->movers = movers) || !cc_scene_pose(variant, simulation->seconds)) {
        cc_scene_free(variant);
        return false;
    }
    cc_scene_free(troupe->steered);
    troupe->steered = variant;
    troupe->steering = steering;
    return true;
}

cc_scene *cc_simulation_scene(cc_simulation *simulation, double since_seconds)
{
    const cc_roster *roster = &simulation->roster;
    if (!roster->actor_count)
        return cc_scene_retain(roster->scene);
    cc_layer *layers = calloc(roster->troupe_count, sizeof *layers);
    bool has_room = layers != NULL;
    for (size_t i = 0; has_room && i < roster->troupe_count; i++) {
        cc_troupe *troupe = &roster->troupes[i];
        has_room = steer_troupe(simulation, troupe, since_seconds);
        layers[i] =
            (cc_layer){troupe->steered ? troupe->steered : troupe->layer.scene, troupe->layer.first_leaf};
    }
    cc_scene *scene = has_room ? cc_scene_join(layers, roster->troupe_count) : NULL;
    if (scene)
        scene->facts = roster->scene->facts;
    free(layers);
    return scene;
}
