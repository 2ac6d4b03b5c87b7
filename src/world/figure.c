#include "world/figure.h"

#include <stdlib.h>
#include <string.h>

#include "world/movers.h"

static const double gait_fade_seconds = 0.25;

cc_scene *cc_figure_build(const cc_world *world, cc_error *error)
{
    /* Tracks make the outer node a mover, and steering replaces them. No file can spell its name. */
    static const double zero = 0;
    static const cc_value4 values[2] = {{{0}}, {{0, 0, 0, 1}}};
    static const cc_track tracks[2] = {{"\xff", CC_TRANSLATION, CC_LINEAR, 1, &zero, &values[0], NULL},
                                       {"\xff", CC_ROTATION, CC_LINEAR, 1, &zero, &values[1], NULL}};
    const cc_avatars *avatars = world->avatars;
    cc_clip *clips = calloc(world->clip_count + 1, sizeof *clips);
    if (!clips) {
        cc_fail_memory(error);
        return NULL;
    }
    if (world->clip_count)
        memcpy(clips, world->clips, world->clip_count * sizeof *clips);
    clips[world->clip_count] = (cc_clip){"\xff", 0, tracks, 2};

    /* In the outer node's space the eye is at the origin, x is ahead and z is up. */
    cc_vec up = cc_unit(world->up), left = cc_unit(cc_cross(up, avatars->facing));
    left = cc_length(left) > 0.5 ? left : cc_perpendicular(up);
    cc_pose upright = {.is_matrix = true};
    cc_affine_invert(&(cc_affine){{cc_cross(left, up), left, up}, cc_scale(up, avatars->eye_height)},
                     &upright.matrix);
    const cc_act walk = {.has_play = avatars->walk != CC_NONE,
                         .play = {avatars->walk, .loops = true, .speed = 1}};
    const cc_act steer = {.has_play = true, .play = {(uint32_t)world->clip_count, .speed = 1}};
    const cc_node body = {.material = CC_NONE, .part = avatars->part, .pose = &upright, .act = &walk};
    const cc_node outer = {
        .name = "\xff", .material = CC_NONE, .part = CC_NONE, .children = {&body, 1}, .act = &steer};
    cc_world alone = *world;
    alone.clips = clips;
    alone.clip_count++;
    alone.nodes = (cc_nodes){&outer, 1};
    alone.act = NULL;
    cc_scene *figure = cc_scene_build(&alone, error);
    free(clips);
    if (figure && (!figure->facts.is_bounded || cc_box_is_empty(&figure->facts.bounds))) {
        cc_fail(error, "the part that `avatars` uses must have a shape, and be bounded");
        cc_scene_free(figure);
        return NULL;
    }
    return figure;
}

cc_vec cc_figure_heading(const cc_camera *camera, cc_vec up)
{
    cc_vec forward = cc_unit(cc_sub(camera->look, camera->eye));
    /* Looking straight down, the top of the picture is ahead. */
    return fabs(cc_dot(forward, up)) < 0.999 ? forward : camera->up;
}

static cc_steps steps_under(const cc_camera *camera, cc_vec up)
{
    cc_vec left = cc_cross(up, cc_figure_heading(camera, up));
    left = cc_length(left) > 0 ? cc_unit(left) : cc_perpendicular(up);
    return cc_steps_of_affine(&(cc_affine){{cc_cross(left, up), left, up}, camera->eye});
}

typedef struct glide {
    cc_track tracks[2];
    double times[2];
    cc_value4 values[2][2];
} glide;

static void set_glide(cc_binding *binding, glide *own, const cc_stride *stride, cc_vec up)
{
    const cc_steps ends[2] = {steps_under(&stride->from, up), steps_under(&stride->to, up)};
    own->times[1] = binding->duration[0] = stride->end_seconds - stride->start_seconds;
    binding->playing[0].start = stride->start_seconds;
    for (cc_channel channel = CC_TRANSLATION; channel <= CC_ROTATION; channel++) {
        own->values[channel][0] = ends[0].of[channel];
        own->values[channel][1] = ends[1].of[channel];
        own->tracks[channel] =
            (cc_track){NULL, channel, CC_LINEAR, 2, own->times, own->values[channel], NULL};
        binding->tracks[0][channel] = &own->tracks[channel];
    }
}

/* Walking fades in from the rest pose, and out to it. */
static void set_gait(cc_binding *binding, const cc_stride *stride)
{
    binding->playing[1] = binding->playing[0];
    binding->duration[1] = binding->duration[0];
    binding->playing[0].start = binding->playing[0].offset = stride->gait_seconds;
    binding->fade_seconds = gait_fade_seconds;
    for (cc_channel channel = 0; channel < CC_CHANNELS; channel++) {
        binding->tracks[1][channel] = stride->is_walking ? NULL : binding->tracks[0][channel];
        binding->tracks[0][channel] = stride->is_walking ? binding->tracks[0][channel] : NULL;
    }
}

/* A variant with its own copy of the movers. NULL when memory runs out. */
static cc_scene *variant_of(const cc_scene *figure, cc_mover **movers)
{
    cc_scene *variant = cc_scene_variant(figure);
    if (variant && (variant->movers = *movers = cc_arena_copy(&variant->arena, figure->movers,
                                                              figure->facts.mover_count, sizeof **movers)))
        return variant;
    cc_scene_free(variant);
    return NULL;
}

cc_scene *cc_figure_steer(const cc_scene *figure, const cc_stride *stride)
{
    cc_mover *movers = NULL;
    cc_scene *steered = variant_of(figure, &movers);
    glide *own = steered ? cc_arena_alloc(&steered->arena, 1, sizeof *own) : NULL;
    if (!own) {
        cc_scene_free(steered);
        return NULL;
    }
    set_glide(&movers[0].binding, own, stride, cc_unit(figure->facts.up));
    for (uint32_t i = 1; i < figure->facts.mover_count; i++)
        set_gait(&movers[i].binding, stride);
    return steered;
}

cc_scene *cc_figure_retime(const cc_scene *steered, double seconds)
{
    cc_mover *movers = NULL;
    cc_scene *retimed = variant_of(steered, &movers);
    for (uint32_t i = 0; retimed && i < 2 * steered->facts.mover_count; i++)
        movers[i / 2].binding.playing[i % 2].start += seconds;
    return retimed;
}
