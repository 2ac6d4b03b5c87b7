#include "client/lib/held.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/array.h"

/* One block: this, then the vertices, the corners and the materials. */
typedef struct stored_mesh {
    cc_client_mesh mesh;
    size_t references, placement_count;
} stored_mesh;

void cc_client_mesh_retain(const cc_client_mesh *mesh)
{
    ((stored_mesh *)mesh)->references++;
}

void cc_client_mesh_release(const cc_client_mesh *mesh)
{
    stored_mesh *stored = (stored_mesh *)mesh;
    if (--stored->references == 0)
        free(stored);
}

static bool fail_memory(cc_wire_error *error)
{
    return cc_wire_fail(error, "out of memory while applying an update");
}

static stored_mesh *find_mesh(const cc_client_held *held, uint32_t id)
{
    return id < held->meshes.size / sizeof(stored_mesh *) ? ((stored_mesh **)held->meshes.bytes)[id] : NULL;
}

static uint64_t cost_of(const cc_client_mesh *mesh)
{
    return (uint64_t)mesh->vertex_count * CC_WIRE_VERTEX_BYTES +
           (uint64_t)mesh->triangle_count * CC_WIRE_TRIANGLE_BYTES;
}

static stored_mesh *store_mesh(const cc_wire_decoded_mesh *sent)
{
    size_t count = sent->vertex_count, corner_count = (size_t)sent->triangle_count * 3;
    size_t words = corner_count + (sent->materials ? count : 0);
    stored_mesh *stored =
        malloc(sizeof *stored + count * sizeof(cc_client_vertex) + words * sizeof(uint32_t));
    if (!stored)
        return NULL;
    cc_client_vertex *vertices = (cc_client_vertex *)(stored + 1);
    uint32_t *corners = (uint32_t *)(vertices + count);
    *stored = (stored_mesh){
        .mesh = {sent->vertex_count, sent->triangle_count, .vertices = vertices, .corners = corners,
                 .is_uncut = sent->is_uncut, .is_perspective = sent->is_perspective},
        .references = 1,
    };
    memcpy(stored->mesh.anchor, sent->anchor, sizeof sent->anchor);
    for (size_t i = 0; i < count; i++) {
        memcpy(vertices[i].position, &sent->positions[3 * i], sizeof vertices[i].position);
        memcpy(vertices[i].normal, &sent->normals[3 * i], sizeof vertices[i].normal);
    }
    memcpy(corners, sent->corners, corner_count * sizeof *corners);
    if (sent->materials)
        stored->mesh.materials = memcpy(corners + corner_count, sent->materials, count * sizeof *corners);
    return stored;
}

static bool check_material(const cc_client_held *held, uint32_t material, cc_wire_error *error)
{
    return material < held->material_count ||
           cc_wire_fail(error, "material %u is used, but the welcome has only %zu", material,
                        held->material_count);
}

static bool add_mesh(cc_client_held *held, const cc_wire_decoded_mesh *sent, cc_wire_error *error)
{
    if (find_mesh(held, sent->id))
        return cc_wire_fail(error, "mesh %u is sent while its id is in use", sent->id);
    for (size_t i = 0; sent->materials && i < sent->vertex_count; i++)
        if (!check_material(held, sent->materials[i], error))
            return false;
    stored_mesh **entry = array_reach(&held->meshes, sent->id, sizeof *entry);
    if (!entry)
        return fail_memory(error);
    *entry = store_mesh(sent);
    if (!*entry)
        return fail_memory(error);
    held->memory_bytes += cost_of(&(*entry)->mesh);
    if (held->callbacks.on_mesh)
        held->callbacks.on_mesh(held->user, sent->id, &(*entry)->mesh);
    return true;
}

static bool forget_mesh(cc_client_held *held, uint32_t id, cc_wire_error *error)
{
    stored_mesh *stored = find_mesh(held, id);
    if (!stored || stored->placement_count)
        return cc_wire_fail(error, "mesh %u is forgotten, but is %s", id,
                            stored ? "still placed" : "not held");
    ((stored_mesh **)held->meshes.bytes)[id] = NULL;
    held->memory_bytes -= cost_of(&stored->mesh);
    if (held->callbacks.on_mesh)
        held->callbacks.on_mesh(held->user, id, NULL);
    cc_client_mesh_release(&stored->mesh);
    return true;
}

/* False when no placement has that id. The last placement fills the gap. */
static bool remove_placement(cc_client_held *held, uint32_t id)
{
    uint32_t *slots = (uint32_t *)held->slots.bytes;
    if (id >= held->slots.size / sizeof *slots || !slots[id])
        return false;
    cc_client_placement *all = (cc_client_placement *)held->placements.bytes, *gone = &all[slots[id] - 1];
    ((stored_mesh *)gone->mesh)->placement_count--;
    cc_client_frames_count_use(&held->frames, gone->frame, -1);
    held->triangles -= gone->mesh->triangle_count;
    held->memory_bytes -= CC_WIRE_PLACEMENT_BYTES;
    held->placements.size -= sizeof *all;
    *gone = all[held->placements.size / sizeof *all];
    slots[gone->id] = slots[id];
    slots[id] = 0;
    return true;
}

static bool drop_placement(cc_client_held *held, uint32_t id, cc_wire_error *error)
{
    if (!remove_placement(held, id))
        return cc_wire_fail(error, "placement %u is dropped, but is not held", id);
    if (held->callbacks.on_placement)
        held->callbacks.on_placement(held->user, id, NULL);
    return true;
}

static bool add_placement(cc_client_held *held, const cc_wire_placement *sent, cc_wire_error *error)
{
    stored_mesh *stored = find_mesh(held, sent->mesh);
    if (!stored)
        return cc_wire_fail(error, "placement %u uses mesh %u, which is not held", sent->id, sent->mesh);
    if (!check_material(held, sent->material, error))
        return false;
    if (!cc_client_frames_has(&held->frames, sent->frame))
        return cc_wire_fail(error, "placement %u stands in frame %u, which is not held", sent->id,
                            sent->frame);
    cc_client_placement placement = {sent->id, sent->mesh, sent->material, sent->frame,
                                     .mesh = &stored->mesh};
    memcpy(placement.axis, sent->axis, sizeof sent->axis);
    memcpy(placement.origin, sent->origin, sizeof sent->origin);
    uint32_t *slot = array_reach(&held->slots, sent->id, sizeof *slot);
    if (!slot || !cc_wire_buffer_reserve(&held->placements, sizeof placement))
        return fail_memory(error);

    remove_placement(held, sent->id);
    cc_wire_buffer_append(&held->placements, &placement, sizeof placement);
    *slot = (uint32_t)(held->placements.size / sizeof placement);
    stored->placement_count++;
    cc_client_frames_count_use(&held->frames, sent->frame, 1);
    held->triangles += stored->mesh.triangle_count;
    held->memory_bytes += CC_WIRE_PLACEMENT_BYTES;
    if (held->callbacks.on_placement)
        held->callbacks.on_placement(held->user, sent->id, &placement);
    return true;
}

static bool check_budget(uint64_t used, uint64_t budget, const char *unit, cc_wire_error *error)
{
    return used <= budget ||
           cc_wire_fail(error, "%" PRIu64 " %s are held, over the budget of %" PRIu64, used, unit, budget);
}

bool cc_client_held_apply(cc_client_held *held, const cc_wire_decoded_batch *batch, cc_wire_error *error)
{
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < batch->dropped_count; i++)
        is_valid = drop_placement(held, batch->dropped[i], error);
    for (size_t i = 0; is_valid && i < batch->mesh_count; i++)
        is_valid = add_mesh(held, &batch->meshes[i], error);
    is_valid = is_valid && cc_client_frames_add(&held->frames, &batch->motion, held->world_seconds, error);
    for (size_t i = 0; is_valid && i < batch->placement_count; i++)
        is_valid = add_placement(held, &batch->placements[i], error);
    for (size_t i = 0; is_valid && i < batch->forgotten_count; i++)
        is_valid = forget_mesh(held, batch->forgotten[i], error);
    is_valid = is_valid && cc_client_frames_release(&held->frames, &batch->motion, error);
    return is_valid && check_budget(held->triangles, held->triangle_budget, "triangles", error) &&
           check_budget(held->memory_bytes, held->memory_budget_bytes, "bytes", error);
}

const cc_client_placement *cc_client_held_placements(const cc_client_held *held, size_t *count)
{
    *count = held->placements.size / sizeof(cc_client_placement);
    return (const cc_client_placement *)held->placements.bytes;
}

void cc_client_held_free(cc_client_held *held)
{
    for (uint32_t id = 0; id < held->meshes.size / sizeof(stored_mesh *); id++) {
        const stored_mesh *stored = find_mesh(held, id);
        if (stored)
            cc_client_mesh_release(&stored->mesh);
    }
    cc_client_frames_free(&held->frames);
    cc_wire_buffer_free(&held->placements);
    cc_wire_buffer_free(&held->slots);
    cc_wire_buffer_free(&held->meshes);
}
