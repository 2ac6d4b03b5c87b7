#include "formats/import/figure.h"

#include "formats/import/blob.h"

#include <stdlib.h>

enum { MOST_DETAILS = 14, LEAST_VOXELS = 6 };

/* In cells: a voxel is left out when it is this far from every shape, and one of the wrong colour counts so.
 */
static const double least_gap = 0.7, wrong_color_gap = 1.2;

/* A detail must mend this much squared distance for each voxel of the skin. */
static const double least_need = 0.012;

typedef struct voxel_gaps {
    double any, same_color; /* to the nearest shape */
    bool is_spent;          /* a detail has been fitted to it */
} voxel_gaps;

typedef struct sculptor {
    cc_model *model;
    cc_voxels solid;
    voxel_gaps *gaps;
    cc_voxel **members;
    CC_LIST(cc_blob) blobs;
    uint32_t group; /* the last number given out */
} sculptor;

static double short_length(double length)
{
    return cc_round_beside(length, length / 3, 2);
}

static bool hang_blob(cc_model *model, const cc_voxels *solid, const cc_blob *blob)
{
    uint32_t bone = blob->bone;
    cc_affine world_from_cells = cc_affine_scaling(cc_scale(cc_vec_of(1, 1, 1), solid->cell_size)),
              bone_from_world;
    world_from_cells.origin = solid->origin;
    if (!cc_affine_invert(&model->bones.items[bone].world_from_local, &bone_from_world))
        return true;
    cc_affine world_from_blob = cc_affine_compose(&world_from_cells, &blob->frame);
    cc_affine bone_from_blob = cc_affine_compose(&bone_from_world, &world_from_blob);
    cc_steps steps = cc_steps_of_affine(&bone_from_blob);
    cc_vec unit = cc_abs(cc_vec_of_value(steps.of[CC_SCALE])), scale = cc_vec_of(1, 1, 1);
    cc_node node = CC_BLANK_NODE;
    node.shape = blob->half_height > 0 ? CC_KEY_CAPSULE : CC_KEY_ELLIPSOID;
    for (int i = 0; i < 3; i++)
        node.size[i] = short_length(blob->radii.at[i] * unit.at[i]);
    node.translate = cc_round_vec(bone_from_blob.origin, cc_largest(unit) * 3, 2);
    if (node.shape == CC_KEY_CAPSULE) {
        for (int i = 0; i < 2; i++)
            scale.at[i] = cc_round_beside(node.size[i] / node.size[2], node.size[i] / node.size[2], 2);
        node.size[0] = node.size[2];
        node.size[1] = short_length(2 * blob->half_height * unit.z);
        node.size[2] = 0;
    }
    node.material = cc_model_material(model, solid->colors[blob->color]);
    return node.material != CC_NONE &&
           cc_model_turn(model, &node, scale, cc_degrees_of_rotation(steps.of[CC_ROTATION], 0)) &&
           cc_model_hang(model, bone, node);
}

static bool add_shape(sculptor *job, size_t member_count)
{
    cc_blob blob = cc_blob_fit(&job->solid, job->members, member_count);
    for (size_t i = 0; i < job->solid.count; i++) {
        const cc_voxel *voxel = &job->solid.items[i];
        voxel_gaps *gaps = &job->gaps[i];
        if (gaps->same_color <= 0)
            continue;
        double gap = cc_blob_distance(&blob, voxel->at);
        gaps->any = cc_min(gap, gaps->any);
        if (voxel->color == blob.color)
            gaps->same_color = cc_min(gap, gaps->same_color);
    }
    return (cc_list_push(&job->blobs, blob) || cc_fail_memory(job->model->error)) &&
           hang_blob(job->model, &job->solid, &blob);
}

/* One shape for each of the bone's main colours. The rest are left for details to add. */
static bool add_flesh(sculptor *job, uint32_t bone)
{
    size_t votes[CC_MOST_COLORS] = {0}, most = 0;
    cc_voxel *end = job->solid.items + job->solid.count;
    for (const cc_voxel *voxel = job->solid.items; voxel < end; voxel++)
        if (voxel->bone == bone && ++votes[voxel->color] > most)
            most = votes[voxel->color];
    for (int color = 0; color < CC_MOST_COLORS; color++) {
        if (votes[color] < LEAST_VOXELS || 4 * votes[color] < most)
            continue;
        size_t count = 0;
        job->group++;
        for (cc_voxel *voxel = job->solid.items; voxel < end; voxel++)
            if (voxel->bone == bone &&
                (voxel->color == color || (votes[color] == most && !voxel->is_surface))) {
                voxel->group = job->group;
                job->members[count++] = voxel;
            }
        if (!add_shape(job, count))
            return false;
    }
    return true;
}

/* 0 where the shapes so far show the voxel well enough. */
static double need_of(const sculptor *job, const cc_voxel *voxel)
{
    const voxel_gaps *gaps = &job->gaps[voxel - job->solid.items];
    double gap = cc_max(gaps->any, cc_min(gaps->same_color, wrong_color_gap));
    return gap > least_gap && !gaps->is_spent ? gap * gap : 0;
}

/* Makes a new group of the needy voxels that touch `seed` and share its bone and colour. Returns their need.
 */
static double gather(sculptor *job, cc_voxel *seed, size_t *count)
{
    double need = 0;
    seed->group = ++job->group;
    job->members[0] = seed;
    *count = 1;
    for (size_t next = 0; next < *count; next++) {
        need += job->members[next]->is_surface * need_of(job, job->members[next]);
        for (int way = 0; way < 6; way++) {
            cc_vec at = job->members[next]->at;
            at.at[way / 2] += way % 2 ? 1 : -1;
            cc_voxel *beside = cc_voxel_at(&job->solid, at);
            if (beside && beside->group != job->group && beside->bone == seed->bone &&
                beside->color == seed->color && need_of(job, beside) > 0) {
                beside->group = job->group;
                job->members[(*count)++] = beside;
            }
        }
    }
    return need;
}

/* Gathers the part that is shown worst, such as an ear or a white chest, and counts it; 0 if none matters. */
static size_t gather_detail(sculptor *job)
{
    uint32_t last_old_group = job->group;
    cc_voxel *worst = NULL;
    size_t count = 0, skin_count = 0;
    double most = 0;
    for (cc_voxel *voxel = job->solid.items; voxel < job->solid.items + job->solid.count; voxel++) {
        skin_count += voxel->is_surface;
        double need =
            voxel->group <= last_old_group && need_of(job, voxel) > 0 ? gather(job, voxel, &count) : 0;
        if (need > most && count >= LEAST_VOXELS) {
            most = need;
            worst = voxel;
        }
    }
    if (!worst || most < least_need * (double)skin_count)
        return 0;
    gather(job, worst, &count);
    return count;
}

static bool add_details(sculptor *job)
{
    for (size_t detail = 0, count; detail < MOST_DETAILS && (count = gather_detail(job)) > 0; detail++) {
        if (!add_shape(job, count))
            return false;
        /* What one shape hardly helped, such as a thin shell, would be chosen again and again. */
        size_t left = 0;
        for (size_t i = 0; i < count; i++)
            left += need_of(job, job->members[i]) > 0;
        for (size_t i = 0; 4 * left > 3 * count && i < count; i++)
            job->gaps[job->members[i] - job->solid.items].is_spent = true;
    }
    return true;
}

/* NULL if the bone has no shape. */
static const cc_blob *nearest_blob(const sculptor *job, uint32_t bone, cc_vec point)
{
    const cc_blob *nearest = NULL;
    for (size_t i = 0; i < job->blobs.count; i++) {
        const cc_blob *blob = &job->blobs.items[i];
        if (blob->bone == bone &&
            (!nearest || cc_blob_distance(blob, point) < cc_blob_distance(nearest, point)))
            nearest = blob;
    }
    return nearest;
}

static double thinnest(const cc_blob *blob)
{
    return cc_min(blob->radii.x, cc_min(blob->radii.y, blob->radii.z));
}

/* Runs a capsule from a shape to a joint that it falls short of. */
static bool reach_joint(sculptor *job, const cc_blob *from, cc_vec joint, double radius)
{
    if (cc_blob_distance(from, joint) < least_gap)
        return true;
    cc_blob link = *from;
    cc_vec along = cc_sub(joint, from->frame.origin), z = cc_unit(along), x = cc_perpendicular(z);
    link.frame = (cc_affine){{x, cc_cross(z, x), z}, cc_mix(from->frame.origin, joint, 0.5)};
    link.radii = cc_vec_of(radius, radius, radius);
    link.half_height = cc_length(along) / 2;
    return hang_blob(job->model, &job->solid, &link);
}

/* Skin stretches across a joint and shapes do not, so the shapes on both sides must meet there. */
static bool join_to_parent(sculptor *job, uint32_t index)
{
    const cc_bone *bone = &job->model->bones.items[index];
    cc_vec joint =
        cc_scale(cc_sub(bone->world_from_local.origin, job->solid.origin), 1 / job->solid.cell_size);
    const cc_blob *own = nearest_blob(job, index, joint), *above = nearest_blob(job, bone->parent, joint);
    if (!own || !above || !cc_voxel_at(&job->solid, joint))
        return true;
    double radius = 0.8 * cc_min(thinnest(own), thinnest(above));
    return reach_joint(job, own, joint, radius) && reach_joint(job, above, joint, radius);
}

bool cc_figure_fit(cc_model *model, const cc_skin *skins, size_t skin_count)
{
    sculptor job = {.model = model};
    if (!cc_voxels_fill(model, skins, skin_count, &job.solid) ||
        !(job.gaps = cc_model_alloc(model, job.solid.count, sizeof *job.gaps)) ||
        !(job.members = cc_model_alloc(model, job.solid.count, sizeof *job.members)))
        return false;
    for (size_t i = 0; i < job.solid.count; i++)
        job.gaps[i] = (voxel_gaps){.any = 1e9, .same_color = 1e9};
    bool ok = true;
    for (uint32_t bone = 0; ok && bone < model->bones.count; bone++)
        ok = add_flesh(&job, bone);
    for (uint32_t bone = 0; ok && bone < model->bones.count; bone++)
        ok = join_to_parent(&job, bone);
    ok = ok && add_details(&job);
    free(job.blobs.items);
    return ok;
}
