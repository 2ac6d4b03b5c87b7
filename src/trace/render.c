#include "trace/render.h"

#include <string.h>

#include <cglm/vec3.h>

#include "trace/probe.h"

static uint32_t tiles_along(uint32_t pixels)
{
    return (pixels + CC_BLOCK_SIDE - 1) / CC_BLOCK_SIDE;
}

size_t cc_render_tile_count(const cc_lens *lens)
{
    return (size_t)tiles_along(lens->width) * tiles_along(lens->height);
}

static void narrow(cc_vec direction, vec3 unit)
{
    direction = cc_unit(direction);
    glm_vec3_copy((vec3){(float)direction.x, (float)direction.y, (float)direction.z}, unit);
}

/* A lamp over the viewer's left shoulder and a little light from the sky, so that form reads from any side.
 */
static void shade(const cc_scene *scene, const cc_lens *lens, const cc_sample *sample, uint8_t *rgb)
{
    const cc_material *material = &scene->facts.materials[sample->material];
    vec3 normal, lamp, sky, ray, halfway;
    narrow(sample->normal, normal);
    narrow(cc_add(lens->forward, cc_add_scaled(cc_scale(lens->right, 0.5), lens->down, 0.7)), lamp);
    narrow(scene->facts.up, sky);
    narrow(sample->ray, ray);
    glm_vec3_add(lamp, ray, halfway);
    glm_vec3_normalize(halfway);
    float diffuse =
        0.17F + 0.1F * glm_vec3_dot(normal, sky) + 0.75F * glm_max(-glm_vec3_dot(normal, lamp), 0);
    float gloss = (float)material->gloss;
    float shine = 0.5F * gloss * powf(glm_max(-glm_vec3_dot(normal, halfway), 0), 4 + 120 * gloss * gloss);
    for (int i = 0; i < 3; i++) {
        float color = (float)material->color[i] / 255;
        float light = color * color * glm_lerp(diffuse, 1, (float)material->glow) + shine;
        rgb[i] = (uint8_t)(255 * sqrtf(glm_clamp_zo(light)) + 0.5F);
    }
}

bool cc_render_tile(cc_tracer *tracer, const cc_scene *scene, const cc_lens *lens, size_t tile, uint8_t *rgb,
                    cc_tile_totals *totals)
{
    size_t left = tile % tiles_along(lens->width) * CC_BLOCK_SIDE,
           top = tile / tiles_along(lens->width) * CC_BLOCK_SIDE;
    const cc_grid grid = {(double)left + 0.5, (double)top + 0.5, 1,
                          (int)cc_min(CC_BLOCK_SIDE, (double)(lens->width - left)),
                          (int)cc_min(CC_BLOCK_SIDE, (double)(lens->height - top))};
    const cc_block *block = cc_trace_block(tracer, scene, lens, &grid);
    if (!block)
        return false;
    *totals = cc_trace_totals(tracer, lens);
    cc_probe probe = cc_probe_of(scene, lens, block);
    for (int row = 0; rgb && row < grid.rows; row++) {
        for (int column = 0; column < grid.columns; column++) {
            uint8_t *pixel = rgb + 3 * ((top + row) * lens->width + left + column);
            if (block->hit[cc_ray_slot(column, row)] == CC_NONE) {
                memcpy(pixel, scene->facts.background, 3);
            } else {
                cc_sample sample = cc_probe_sample(&probe, column, row);
                shade(scene, lens, &sample, pixel);
            }
        }
    }
    return true;
}
