#include "mesh/compact.h"

#include <stdlib.h>
#include <string.h>

static size_t bytes_for(size_t vertices, size_t triangles, bool has_materials)
{
    return sizeof(cc_compact_mesh) + sizeof(int32_t) * ((5 + has_materials) * vertices + 3 * triangles);
}

size_t cc_compact_bytes(const cc_compact_mesh *mesh)
{
    return bytes_for(mesh->vertex_count, mesh->triangle_count, mesh->materials != NULL);
}

/* Points the mesh at the arrays that follow it in its block. */
static void lay_out(cc_compact_mesh *mesh, bool has_materials)
{
    size_t vertices = mesh->vertex_count;
    mesh->positions = (int32_t *)(mesh + 1);
    mesh->normals = mesh->positions + 3 * vertices;
    mesh->materials = has_materials ? (uint32_t *)mesh->normals + 2 * vertices : NULL;
    mesh->corners = (uint32_t *)mesh->normals + (has_materials ? 3 : 2) * vertices;
}

cc_compact_mesh *cc_compact_copy(const cc_compact_mesh *mesh)
{
    cc_compact_mesh *copy = malloc(cc_compact_bytes(mesh));
    if (copy)
        lay_out(memcpy(copy, mesh, cc_compact_bytes(mesh)), mesh->materials != NULL);
    return copy;
}

static int32_t nearest(double value)
{
    return (int32_t)(value + copysign(0.5, value));
}

/* The octahedral map of Meyer and others, "On floating-point normal vectors" (2010). */
static void fold_normal(cc_vec normal, int32_t normal_max, int32_t out[2])
{
    double sum = fabs(normal.x) + fabs(normal.y) + fabs(normal.z);
    double x = sum > 0 ? normal.x / sum : 0, y = sum > 0 ? normal.y / sum : 0;
    out[0] = nearest(normal_max * (normal.z < 0 ? (1 - fabs(y)) * (x < 0 ? -1 : 1) : x));
    out[1] = nearest(normal_max * (normal.z < 0 ? (1 - fabs(x)) * (y < 0 ? -1 : 1) : y));
}

/* The origin is a whole number of steps, so meshes with one step round a shared point alike. */
static void choose_grid(cc_compact_mesh *out, const cc_mesh *mesh, cc_vec step)
{
    cc_box bounds = mesh->points.count ? CC_NOWHERE : (cc_box){0};
    for (size_t i = 0; i < mesh->points.count; i++)
        cc_box_include(&bounds, mesh->points.items[i]);
    for (int i = 0; i < 3; i++) {
        while (cc_box_half(&bounds).at[i] > step.at[i] * 0x1p29)
            step.at[i] *= 2;
        out->origin.at[i] = round(cc_box_centre(&bounds).at[i] / step.at[i]) * step.at[i];
    }
    out->step = step;
}

cc_compact_mesh *cc_compact_of(const cc_mesh *mesh, cc_vec step, int32_t normal_max,
                               const uint32_t *materials)
{
    size_t vertices = mesh->points.count;
    cc_compact_mesh *out = malloc(bytes_for(vertices, mesh->corners.count / 3, materials != NULL));
    if (!out)
        return NULL;
    *out = (cc_compact_mesh){.vertex_count = (uint32_t)vertices, .normal_max = normal_max};
    lay_out(out, materials != NULL);
    if (materials)
        memcpy(out->materials, materials, vertices * sizeof *materials);
    choose_grid(out, mesh, step);
    for (size_t i = 0; i < vertices; i++) {
        for (int axis = 0; axis < 3; axis++)
            out->positions[3 * i + axis] =
                nearest((mesh->points.items[i].at[axis] - out->origin.at[axis]) / out->step.at[axis]);
        fold_normal(mesh->normals.items[i], normal_max, &out->normals[2 * i]);
    }
    for (size_t i = 0; i < mesh->corners.count; i += 3) {
        const uint32_t *corner = &mesh->corners.items[i];
        bool is_flattened = false;
        for (int j = 0; j < 3; j++)
            is_flattened |= !memcmp(&out->positions[3 * corner[j]], &out->positions[3 * corner[(j + 1) % 3]],
                                    3 * sizeof(int32_t));
        if (!is_flattened)
            memcpy(&out->corners[3 * out->triangle_count++], corner, 3 * sizeof *corner);
    }
    return out;
}
