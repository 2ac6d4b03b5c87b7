#include "client/native/scene.h"

#include <stdlib.h>

#include "client/native/blocks.h"
#include "client/native/grading.h"
#include "client/native/motion.h"

/* A repeated mesh earns a draw call of its own by the triangles in all its placements. There is a fixed
 * number of calls for light meshes, and four million triangles make at most 61 heavy ones. */
enum { LIGHT_TRIANGLES = 1 << 11, HEAVY_TRIANGLES = 1 << 16, LIGHT_CALLS = 96 };

typedef struct held_mesh {
    const cc_client_mesh *mesh; /* NULL if the id is free */
    cc_grading_extent extent;
    cc_wire_buffer ids;    /* of its placements, in no order */
    cc_geometry instanced; /* if it has none, its placements are copied into the blocks */
    bool is_changed;
} held_mesh;

typedef struct held_placement {
    cc_client_placement placement; /* with no mesh if the id is free */
    uint32_t rank;                 /* in its mesh's ids */
    bool is_cut;                   /* its copy was graded for one viewpoint */
} held_placement;

struct cc_gpu_scene {
    cc_wire_buffer meshes, placements; /* by id */
    cc_light light;
    cc_tables tables;
    cc_gpu_motion motion;
    cc_blocks blocks;
    cc_grading grading;
    cc_draft draft;
    unsigned instanced_count;
    bool has_failed;
};

static held_mesh *mesh_at(const cc_gpu_scene *scene, uint32_t id)
{
    return &ARRAY_ITEMS(held_mesh, scene->meshes)[id];
}

static held_placement *placement_at(const cc_gpu_scene *scene, uint32_t id)
{
    return &ARRAY_ITEMS(held_placement, scene->placements)[id];
}

static void stop_instancing(cc_gpu_scene *scene, held_mesh *held)
{
    scene->instanced_count -= held->instanced.array != 0;
    cc_geometry_free(&held->instanced);
}

static void forget_mesh(cc_gpu_scene *scene, held_mesh *held)
{
    stop_instancing(scene, held);
    cc_wire_buffer_free(&held->ids);
    if (held->mesh)
        cc_client_mesh_release(held->mesh);
    *held = (held_mesh){0};
}

cc_gpu_scene *cc_gpu_scene_create(const cc_wire_welcome *world)
{
    cc_gpu_scene *scene = calloc(1, sizeof *scene);
    if (!scene || !cc_tables_set_materials(&scene->tables, world)) {
        free(scene);
        return NULL;
    }
    scene->light = cc_uniforms_get_light(world);
    return scene;
}

void cc_gpu_scene_free(cc_gpu_scene *scene)
{
    if (!scene)
        return;
    for (uint32_t id = 0; id < ARRAY_COUNT(held_mesh, scene->meshes); id++)
        forget_mesh(scene, mesh_at(scene, id));
    cc_wire_buffer_free(&scene->meshes);
    cc_wire_buffer_free(&scene->placements);
    cc_tables_free(&scene->tables);
    cc_gpu_motion_free(&scene->motion);
    cc_blocks_free(&scene->blocks);
    cc_draft_free(&scene->draft);
    free(scene);
}

void cc_gpu_scene_set_world(cc_gpu_scene *scene, const cc_wire_welcome *world)
{
    scene->has_failed |= !cc_tables_set_materials(&scene->tables, world);
    scene->light = cc_uniforms_get_light(world);
}

void cc_gpu_scene_set_mesh(cc_gpu_scene *scene, uint32_t id, const cc_client_mesh *mesh)
{
    held_mesh *held = scene->has_failed ? NULL : array_reach(&scene->meshes, id, sizeof *held);
    if (!held) {
        scene->has_failed = true;
    } else if (mesh) {
        cc_client_mesh_retain(mesh);
        *held = (held_mesh){mesh, .extent = cc_grading_measure(mesh)};
    } else {
        forget_mesh(scene, held);
    }
}

static void drop_placement(cc_gpu_scene *scene, held_placement *gone)
{
    held_mesh *held = mesh_at(scene, gone->placement.mesh_id);
    uint32_t *ids = ARRAY_ITEMS(uint32_t, held->ids);
    held->ids.size -= sizeof *ids;
    ids[gone->rank] = ids[ARRAY_COUNT(uint32_t, held->ids)];
    placement_at(scene, ids[gone->rank])->rank = gone->rank;
    held->is_changed = true;
    cc_blocks_remove(&scene->blocks, gone->placement.id);
    if (gone->placement.frame)
        cc_gpu_motion_remove(&scene->motion, &gone->placement);
    gone->placement.mesh = NULL;
}

static bool set_placement(cc_gpu_scene *scene, uint32_t id, const cc_client_placement *placement)
{
    held_placement *entry = array_reach(&scene->placements, id, sizeof *entry);
    if (!entry)
        return false;
    if (entry->placement.mesh)
        drop_placement(scene, entry);
    if (!placement)
        return true;
    held_mesh *held = mesh_at(scene, placement->mesh_id);
    *entry = (held_placement){*placement, .rank = ARRAY_COUNT(uint32_t, held->ids)};
    held->is_changed = true;
    return cc_wire_buffer_append(&held->ids, &id, sizeof id) &&
           (!placement->frame || cc_gpu_motion_add(&scene->motion, placement)) &&
           cc_tables_set_placement(&scene->tables, placement);
}

void cc_gpu_scene_set_placement(cc_gpu_scene *scene, uint32_t id, const cc_client_placement *placement)
{
    scene->has_failed = scene->has_failed || !set_placement(scene, id, placement);
}

void cc_gpu_scene_pose(cc_gpu_scene *scene, const cc_client_map *frames)
{
    if (frames)
        cc_gpu_motion_pose(&scene->motion, frames);
    else
        scene->has_failed = true;
}

bool cc_gpu_scene_has_frames(const cc_gpu_scene *scene)
{
    return scene->motion.placement_count > 0;
}

static bool earns_call(const cc_gpu_scene *scene, const held_mesh *held)
{
    uint64_t count = ARRAY_COUNT(uint32_t, held->ids), triangles = count * held->mesh->triangle_count;
    if (count < 2 || triangles >= HEAVY_TRIANGLES)
        return count >= 2;
    /* Keeping a call is easier than winning one, so that a mesh does not go back and forth. */
    if (held->instanced.array)
        return triangles >= LIGHT_TRIANGLES / 2 && scene->instanced_count <= LIGHT_CALLS;
    return triangles >= LIGHT_TRIANGLES && scene->instanced_count < LIGHT_CALLS;
}

static bool instance_mesh(cc_gpu_scene *scene, held_mesh *held)
{
    const uint32_t *ids = ARRAY_ITEMS(uint32_t, held->ids), count = ARRAY_COUNT(uint32_t, held->ids);
    if (!held->instanced.array) {
        if (!cc_draft_fill(&scene->draft, held->mesh))
            return false;
        held->instanced =
            cc_geometry_create(held->mesh->vertex_count, held->mesh->triangle_count, scene->blocks.has_edges);
        cc_geometry_write(&held->instanced, &scene->draft, 0, 0);
        scene->instanced_count++;
        for (uint32_t i = 0; i < count; i++)
            cc_blocks_remove(&scene->blocks, ids[i]);
    }
    cc_geometry_set_instances(&held->instanced, ids, count);
    return true;
}

/* Copies the placements that have no copy, or one that is not graded as it should be. */
static bool copy_mesh(cc_gpu_scene *scene, held_mesh *held, cc_grading *grading, bool is_regrading)
{
    for (uint32_t i = 0; i < ARRAY_COUNT(uint32_t, held->ids); i++) {
        uint32_t id = ARRAY_ITEMS(uint32_t, held->ids)[i];
        held_placement *entry = placement_at(scene, id);
        /* A wireframe must show the triangles that were sent, and what moves would soon leave its cuts
         * behind. */
        bool may_cut = !scene->blocks.has_edges && !entry->placement.frame &&
                       cc_grading_may_cut(grading, &entry->placement, held->extent);
        if (cc_blocks_has(&scene->blocks, id) && !(is_regrading && (may_cut || entry->is_cut)))
            continue;
        entry->is_cut = may_cut;
        if (!cc_draft_fill(&scene->draft, held->mesh) ||
            (may_cut && !cc_grading_cut(grading, &entry->placement, &scene->draft)) ||
            !cc_blocks_add(&scene->blocks, id, &scene->draft))
            return false;
    }
    return true;
}

static void clear_gpu(cc_gpu_scene *scene)
{
    cc_blocks_free(&scene->blocks);
    for (uint32_t id = 0; id < ARRAY_COUNT(held_mesh, scene->meshes); id++) {
        held_mesh *held = mesh_at(scene, id);
        stop_instancing(scene, held);
        held->is_changed = held->mesh != NULL;
    }
}

static bool send_meshes(cc_gpu_scene *scene, const cc_wire_pose *pose)
{
    cc_grading grading = cc_grading_start(pose);
    bool is_regrading = !cc_grading_serves(&scene->grading, &grading);
    if (is_regrading)
        scene->grading = grading;
    bool has_lost_copies = cc_blocks_evict(&scene->blocks);
    for (uint32_t id = 0; id < ARRAY_COUNT(held_mesh, scene->meshes); id++) {
        held_mesh *held = mesh_at(scene, id);
        if (held->is_changed && !earns_call(scene, held))
            stop_instancing(scene, held);
        else if (held->is_changed && !instance_mesh(scene, held))
            return false;
        bool needs_copies = !held->instanced.array && (held->is_changed || is_regrading || has_lost_copies);
        if (needs_copies && !copy_mesh(scene, held, &grading, is_regrading))
            return false;
        held->is_changed = false;
    }
    return true;
}

bool cc_gpu_scene_prepare(cc_gpu_scene *scene, const cc_wire_pose *pose, bool has_edges)
{
    if (has_edges != scene->blocks.has_edges)
        clear_gpu(scene);
    scene->blocks.has_edges = has_edges;
    scene->has_failed = scene->has_failed || !send_meshes(scene, pose);
    cc_tables_bind(&scene->tables);
    cc_gpu_motion_bind(&scene->motion, triple_of(pose->eye));
    return !scene->has_failed;
}

unsigned cc_gpu_scene_draw(cc_gpu_scene *scene, cc_primitive primitive)
{
    for (uint32_t id = 0; id < ARRAY_COUNT(held_mesh, scene->meshes); id++) {
        const held_mesh *held = mesh_at(scene, id);
        if (held->instanced.array)
            cc_geometry_draw(&held->instanced, primitive, held->mesh->triangle_count);
    }
    return scene->instanced_count + cc_blocks_draw(&scene->blocks, primitive);
}

cc_light cc_gpu_scene_get_light(const cc_gpu_scene *scene)
{
    return scene->light;
}
