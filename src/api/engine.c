#include "api/engine.h"

#include <string.h>

#include "api/bridge.h"
#include "formats/formats.h"
#include "trace/tracer.h"
#include "universe/branch.h"

cc_engine_world *cc_engine_load(const char *path, cc_engine_error *error)
{
    cc_error cause;
    cc_world *world = cc_world_load(path, NULL, &cause);
    cc_scene *scene =
        world && cc_world_play(world, NULL, false, &cause) ? cc_scene_build(world, &cause) : NULL;
    cc_world_free(world);
    if (!scene)
        pass_on(&cause, error);
    return (cc_engine_world *)scene;
}

void cc_engine_free(cc_engine_world *world)
{
    cc_scene_free((cc_scene *)world);
}

uint64_t cc_engine_shape_count(const cc_engine_world *world)
{
    return cc_scene_facts_of(scene_of(world))->shape_count;
}

bool cc_engine_bounds(const cc_engine_world *world, double low[3], double high[3])
{
    const cc_scene_facts *facts = cc_scene_facts_of(scene_of(world));
    if (!facts->is_bounded || cc_box_is_empty(&facts->bounds))
        return false;
    memcpy(low, facts->bounds.low.at, sizeof facts->bounds.low.at);
    memcpy(high, facts->bounds.high.at, sizeof facts->bounds.high.at);
    return true;
}

static bool trace_tile(cc_tracer *tracer, const cc_scene *scene, const cc_lens *lens, size_t left, size_t top,
                       double *distances)
{
    const cc_grid grid = {.x = (double)left + 0.5,
                          .y = (double)top + 0.5,
                          .spacing = 1,
                          .columns = (int)cc_min(CC_BLOCK_SIDE, (double)(lens->width - left)),
                          .rows = (int)cc_min(CC_BLOCK_SIDE, (double)(lens->height - top))};
    const cc_block *block = cc_trace_block(tracer, scene, lens, &grid);
    for (int row = 0; block && row < grid.rows; row++) {
        double *line = distances + (top + row) * lens->width + left;
        for (int column = 0; column < grid.columns; column++) {
            int slot = cc_ray_slot(column, row);
            line[column] = block->hit[slot] == CC_NONE
                               ? INFINITY
                               : cc_block_depth(block, block->nearness[slot]) *
                                     cc_length(cc_lens_ray(lens, grid.x + column, grid.y + row));
        }
    }
    return block != NULL;
}

static bool trace_picture(const cc_scene *scene, const cc_camera *camera, uint32_t width, uint32_t height,
                          double *distances, cc_error *error)
{
    if (!width || !height)
        return cc_fail(error, "the picture must be at least one pixel each way");
    if (!cc_camera_check(camera, error))
        return false;
    cc_lens lens = cc_lens_of(camera, width, height);
    cc_tracer *tracer = cc_tracer_create();
    if (!tracer)
        return cc_fail_memory(error);
    bool is_whole = true;
    for (size_t top = 0; is_whole && top < height; top += CC_BLOCK_SIDE)
        for (size_t left = 0; is_whole && left < width; left += CC_BLOCK_SIDE)
            is_whole = trace_tile(tracer, scene, &lens, left, top, distances);
    cc_tracer_free(tracer);
    return is_whole || cc_fail_shortfall(error);
}

bool cc_engine_trace(const cc_engine_world *world, const cc_engine_camera *camera, uint32_t width,
                     uint32_t height, double *distances, cc_engine_error *error)
{
    const cc_camera own = {cc_vec_from(camera->eye), cc_vec_from(camera->look), cc_vec_from(camera->up),
                           camera->fov_degrees};
    cc_error cause;
    return trace_picture(scene_of(world), &own, width, height, distances, &cause) || pass_on(&cause, error);
}
