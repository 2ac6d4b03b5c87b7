#include "trace/probe.h"

cc_probe cc_probe_of(const cc_scene *scene, const cc_lens *lens, const cc_block *block)
{
    return (cc_probe){.scene = scene, .lens = lens, .block = block, .contact = CC_NONE};
}

cc_sample cc_probe_sample(cc_probe *probe, int column, int row)
{
    const cc_block *block = probe->block;
    const cc_grid *grid = &block->grid;
    uint32_t hit = block->hit[cc_ray_slot(column, row)];
    if (probe->contact != hit >> CC_FACE_BITS) {
        probe->contact = hit >> CC_FACE_BITS;
        probe->leaf = cc_scene_leaf(probe->scene, block->contacts.items[probe->contact].leaf);
        cc_affine_invert(&probe->leaf.world_from_shape, &probe->shape_from_world);
    }
    cc_sample sample = {
        .depth = cc_block_depth(block, block->nearness[cc_ray_slot(column, row)]),
        .ray = cc_lens_ray(probe->lens, grid->x + column * grid->spacing, grid->y + row * grid->spacing),
        .material = probe->leaf.material};
    cc_vec point = cc_add_scaled(probe->lens->eye, sample.ray, sample.depth);
    cc_vec normal =
        cc_leaf_normal(&probe->leaf, &probe->shape_from_world, hit & ((1U << CC_FACE_BITS) - 1), point);
    if (!(cc_length(normal) > 0.5))
        normal = cc_unit(sample.ray);
    sample.normal = cc_scale(normal, cc_dot(normal, sample.ray) > 0 ? -1 : 1);
    return sample;
}
