#include "client/load/snapshot.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/map.h"

enum { VERTEX_BYTES = 6 * 4 + 3 + 4, FACE_BYTES = 1 + 3 * 4 };

bool cc_snapshot_take(cc_snapshot *snapshot, const cc_client_state *state)
{
    *snapshot = (cc_snapshot){0};
    if (state->placement_count == 0)
        return true;
    snapshot->placements = malloc(state->placement_count * sizeof *snapshot->placements);
    snapshot->colors = malloc(state->welcome->material_count * sizeof *snapshot->colors);
    if (!snapshot->placements || !snapshot->colors) {
        snapshot->placement_count = 0;
        cc_snapshot_free(snapshot);
        return false;
    }
    for (size_t i = 0; i < state->welcome->material_count; i++)
        memcpy(snapshot->colors[i], state->welcome->materials[i].color, sizeof *snapshot->colors);
    snapshot->placement_count = state->placement_count;
    for (size_t i = 0; i < state->placement_count; i++) {
        snapshot->placements[i] = state->placements[i];
        cc_client_mesh_retain(state->placements[i].mesh);
    }
    return true;
}

void cc_snapshot_pose(cc_snapshot *snapshot, const cc_client_map *frames, double world_seconds)
{
    size_t kept = 0;
    for (size_t i = 0; i < snapshot->placement_count; i++) {
        const cc_client_placement *taken = &snapshot->placements[i];
        if (cc_client_map_is_flat(&frames[taken->frame])) {
            cc_client_mesh_release(taken->mesh);
            continue;
        }
        cc_client_map map = cc_client_map_of(taken->axis, taken->origin);
        map = cc_client_map_compose(&frames[taken->frame], &map);
        cc_client_placement posed = {taken->id, taken->mesh_id, taken->material, .mesh = taken->mesh};
        memcpy(posed.axis, map.axis, sizeof map.axis);
        memcpy(posed.origin, map.origin, sizeof map.origin);
        snapshot->placements[kept++] = posed;
    }
    snapshot->placement_count = kept;
    snapshot->clock = (cc_wire_clock){.has_seconds = true, .seconds = world_seconds};
}

void cc_snapshot_free(cc_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->placement_count; i++)
        cc_client_mesh_release(snapshot->placements[i].mesh);
    free(snapshot->placements);
    free(snapshot->colors);
    *snapshot = (cc_snapshot){0};
}

static uint8_t *put_word(uint8_t *at, uint32_t word)
{
    word = htole32(word);
    memcpy(at, &word, sizeof word);
    return at + sizeof word;
}

static uint8_t *put_floats(uint8_t *at, const double values[3])
{
    for (int i = 0; i < 3; i++) {
        union {
            float value;
            uint32_t bits;
        } narrow = {(float)values[i]};
        at = put_word(at, narrow.bits);
    }
    return at;
}

/* Writes the axes of the inverse transpose, up to a positive scale. Returns whether the map mirrors. */
static bool find_normal_axes(const cc_client_placement *placement, double axes[3][3])
{
    for (int i = 0; i < 3; i++)
        cc_wire_cross(placement->axis[(i + 1) % 3], placement->axis[(i + 2) % 3], axes[i]);
    bool is_mirrored = cc_wire_dot(placement->axis[0], axes[0]) < 0;
    for (int i = 0; is_mirrored && i < 9; i++)
        axes[i / 3][i % 3] *= -1;
    return is_mirrored;
}

static void write_vertices(const cc_snapshot *snapshot, const cc_client_placement *placement, FILE *file)
{
    const cc_client_mesh *mesh = placement->mesh;
    double normal_axes[3][3];
    find_normal_axes(placement, normal_axes);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        const cc_client_vertex *vertex = &mesh->vertices[v];
        double position[3], normal[3] = {0};
        memcpy(position, placement->origin, sizeof position);
        for (int axis = 0; axis < 3; axis++)
            for (int i = 0; i < 3; i++) {
                position[i] += (mesh->anchor[axis] + vertex->position[axis]) * placement->axis[axis][i];
                normal[i] += vertex->normal[axis] * normal_axes[axis][i];
            }
        cc_wire_normalize(normal);
        uint32_t material = mesh->materials ? mesh->materials[v] : placement->material;
        uint8_t row[VERTEX_BYTES], *color = put_floats(put_floats(row, position), normal);
        memcpy(color, snapshot->colors[material], 3);
        put_word(color + 3, material);
        fwrite_unlocked(row, sizeof row, 1, file);
    }
}

static void write_faces(const cc_client_placement *placement, uint32_t first_vertex, FILE *file)
{
    double normal_axes[3][3];
    bool is_mirrored = find_normal_axes(placement, normal_axes);
    for (size_t triangle = 0; triangle < placement->mesh->triangle_count; triangle++) {
        const uint32_t *corners = &placement->mesh->corners[3 * triangle];
        uint8_t row[FACE_BYTES] = {3}, *at = row + 1;
        for (int i = 0; i < 3; i++)
            at = put_word(at, first_vertex + corners[is_mirrored ? 2 - i : i]);
        fwrite_unlocked(row, sizeof row, 1, file);
    }
}

bool cc_snapshot_write_ply(const cc_snapshot *snapshot, FILE *file)
{
    uint64_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < snapshot->placement_count; i++) {
        vertices += snapshot->placements[i].mesh->vertex_count;
        triangles += snapshot->placements[i].mesh->triangle_count;
    }
    if (vertices > UINT32_MAX) {
        errno = EFBIG;
        return false;
    }
    fputs("ply\nformat binary_little_endian 1.0\n", file);
    if (snapshot->clock.has_seconds)
        fprintf(file, "comment world_time %.6f\n", snapshot->clock.seconds);
    fprintf(file,
            "element vertex %" PRIu64 "\n"
            "property float x\nproperty float y\nproperty float z\n"
            "property float nx\nproperty float ny\nproperty float nz\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uint material\n"
            "element face %" PRIu64 "\nproperty list uchar uint vertex_indices\nend_header\n",
            vertices, triangles);
    for (size_t i = 0; i < snapshot->placement_count && !ferror(file); i++)
        write_vertices(snapshot, &snapshot->placements[i], file);
    uint32_t first_vertex = 0;
    for (size_t i = 0; i < snapshot->placement_count && !ferror(file); i++) {
        write_faces(&snapshot->placements[i], first_vertex, file);
        first_vertex += snapshot->placements[i].mesh->vertex_count;
    }
    return fflush(file) == 0 && !ferror(file);
}
