/* Binary glTF 2.0: one mesh, with a primitive for each material that has triangles. */
#include "formats/document.h"
#include "formats/mesh_job.h"

#include <stdlib.h>

enum { VERTEX_BYTES = 24, NORMAL_OFFSET = 12, FACE_BYTES = 12, HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };
enum { GLTF_UNSIGNED_INT = 5125, GLTF_FLOAT = 5126, GLTF_VERTICES = 34962, GLTF_INDICES = 34963 };

/* The primitive numbered n has material n, buffer views 2n and 2n + 1, and accessors 3n to 3n + 2. */
typedef struct primitive {
    const cc_mesh_group *group;
    const cc_material *material;
    double number;
} primitive;

static double linear_from_srgb(uint8_t level)
{
    double value = level / 255.0;
    return value <= 0.04045 ? value / 12.92 : cc_min(pow((value + 0.055) / 1.055, 2.4), 1);
}

static void put_material(cc_document *json, primitive item)
{
    const uint8_t *srgb = item.material->color;
    cc_vec color = {{linear_from_srgb(srgb[0]), linear_from_srgb(srgb[1]), linear_from_srgb(srgb[2])}};
    cc_vec emitted = cc_scale(color, item.material->glow);
    cc_document_open(json, CC_VALUE_MAP);
    cc_document_put_text(json, "name", item.material->name);
    cc_document_put_flag(json, "doubleSided", true); /* shells are seen from both sides */
    cc_document_put_numbers(json, "emissiveFactor", emitted.at, 3);
    cc_document_put_open(json, "pbrMetallicRoughness", CC_VALUE_MAP);
    cc_document_put_numbers(json, "baseColorFactor", (double[]){color.x, color.y, color.z, 1}, 4);
    cc_document_put_number(json, "metallicFactor", item.material->metal);
    cc_document_put_number(json, "roughnessFactor", 1 - item.material->gloss);
    cc_document_close(json);
    cc_document_close(json);
}

static void put_view(cc_document *json, uint64_t offset, uint64_t size_bytes, int target)
{
    cc_document_open(json, CC_VALUE_MAP);
    cc_document_put_number(json, "buffer", 0);
    cc_document_put_number(json, "byteOffset", (double)offset);
    cc_document_put_number(json, "byteLength", (double)size_bytes);
    if (target == GLTF_VERTICES)
        cc_document_put_number(json, "byteStride", VERTEX_BYTES);
    cc_document_put_number(json, "target", target);
    cc_document_close(json);
}

static void put_views(cc_document *json, primitive item)
{
    put_view(json, item.group->points_offset, VERTEX_BYTES * item.group->point_count, GLTF_VERTICES);
    put_view(json, item.group->faces_offset, FACE_BYTES * item.group->triangle_count, GLTF_INDICES);
}

static void open_accessor(cc_document *json, double view, int component, uint64_t count)
{
    cc_document_open(json, CC_VALUE_MAP);
    cc_document_put_number(json, "bufferView", view);
    cc_document_put_number(json, "componentType", component);
    cc_document_put_text(json, "type", component == GLTF_FLOAT ? "VEC3" : "SCALAR");
    cc_document_put_number(json, "count", (double)count);
}

/* Bounds must equal the stored floats. */
static void put_bound(cc_document *json, const char *key, cc_vec corner)
{
    cc_document_put_open(json, key, CC_VALUE_LIST);
    for (int i = 0; i < 3; i++)
        cc_document_put_number(json, NULL, (float)corner.at[i]);
    cc_document_close(json);
}

static void put_accessors(cc_document *json, primitive item)
{
    open_accessor(json, 2 * item.number, GLTF_FLOAT, item.group->point_count);
    put_bound(json, "min", item.group->bounds.low);
    put_bound(json, "max", item.group->bounds.high);
    cc_document_close(json);
    open_accessor(json, 2 * item.number, GLTF_FLOAT, item.group->point_count);
    cc_document_put_number(json, "byteOffset", NORMAL_OFFSET);
    cc_document_close(json);
    open_accessor(json, 2 * item.number + 1, GLTF_UNSIGNED_INT, 3 * item.group->triangle_count);
    cc_document_close(json);
}

static void put_primitive(cc_document *json, primitive item)
{
    cc_document_open(json, CC_VALUE_MAP);
    cc_document_put_open(json, "attributes", CC_VALUE_MAP);
    cc_document_put_number(json, "POSITION", 3 * item.number);
    cc_document_put_number(json, "NORMAL", 3 * item.number + 1);
    cc_document_close(json);
    cc_document_put_number(json, "indices", 3 * item.number + 2);
    cc_document_put_number(json, "material", item.number);
    cc_document_close(json);
}

static void put_for_each(cc_document *json, const char *key, const cc_mesh_job *job,
                         void (*put)(cc_document *json, primitive item))
{
    cc_document_put_open(json, key, CC_VALUE_LIST);
    for (size_t i = 0, number = 0; i < job->facts->material_count; i++)
        if (job->by_material[i].triangle_count)
            put(json, (primitive){&job->by_material[i], &job->facts->materials[i], (double)number++});
    cc_document_close(json);
}

static void open_list_of_one(cc_document *json, const char *key)
{
    cc_document_put_open(json, key, CC_VALUE_LIST);
    cc_document_open(json, CC_VALUE_MAP);
}

static void close_list_of_one(cc_document *json)
{
    cc_document_close(json);
    cc_document_close(json);
}

/* glTF has +y up. The node turns the mesh, whose vertices keep the world's coordinates. */
static void put_upright_rotation(cc_document *json, cc_vec up)
{
    cc_vec halfway = cc_add(cc_unit(up), cc_vec_of(0, 1, 0));
    halfway = cc_length(halfway) > 1e-6 ? cc_unit(halfway) : cc_vec_of(0, 0, 1);
    cc_document_put_numbers(json, "rotation", (double[]){-halfway.z, 0, halfway.x, halfway.y}, 4);
}

static void put_scene(cc_document *json, const cc_mesh_job *job, uint64_t buffer_bytes)
{
    cc_document_put_number(json, "scene", 0);
    open_list_of_one(json, "scenes");
    cc_document_put_numbers(json, "nodes", (double[]){0}, 1);
    close_list_of_one(json);
    open_list_of_one(json, "nodes");
    cc_document_put_text(json, "name", job->facts->name ? job->facts->name : "world");
    cc_document_put_number(json, "mesh", 0);
    put_upright_rotation(json, job->facts->up);
    close_list_of_one(json);
    open_list_of_one(json, "meshes");
    put_for_each(json, "primitives", job, put_primitive);
    close_list_of_one(json);
    put_for_each(json, "materials", job, put_material);
    put_for_each(json, "accessors", job, put_accessors);
    put_for_each(json, "bufferViews", job, put_views);
    open_list_of_one(json, "buffers");
    cc_document_put_number(json, "byteLength", (double)buffer_bytes);
    close_list_of_one(json);
}

static bool describe(const cc_mesh_job *job, uint64_t buffer_bytes, cc_bytes *text, cc_error *error)
{
    cc_document json = {.error = error};
    cc_document_open(&json, CC_VALUE_MAP);
    cc_document_put_open(&json, "asset", CC_VALUE_MAP);
    cc_document_put_text(&json, "version", "2.0");
    cc_document_put_text(&json, "generator", "conicast " CONICAST_VERSION);
    cc_document_close(&json);
    if (buffer_bytes) /* glTF allows no empty lists */
        put_scene(&json, job, buffer_bytes);
    bool ok = cc_document_close(&json) && cc_json_write(json.values.items, text, error);
    cc_document_free(&json);
    cc_bytes_add(text, "   ", (4 - text->count % 4) % 4);
    return ok && (!text->is_short || cc_fail_memory(error));
}

/* Lays the groups end to end from `offset`, and returns where they stop. */
static uint64_t lay_out(cc_mesh_job *job, uint64_t offset)
{
    for (size_t i = 0; i < job->facts->material_count; i++) {
        cc_mesh_group *group = &job->by_material[i];
        if (!group->triangle_count)
            continue;
        group->points_offset = offset;
        group->faces_offset = offset + VERTEX_BYTES * group->point_count;
        offset = group->faces_offset + FACE_BYTES * group->triangle_count;
    }
    return offset;
}

static bool write_headers(cc_mesh_job *job, const cc_bytes *text, uint64_t buffer_bytes, cc_error *error)
{
    uint64_t file_bytes =
        lay_out(job, HEADER_BYTES + CHUNK_HEADER_BYTES * (buffer_bytes ? 2 : 1) + text->count);
    if (file_bytes > UINT32_MAX)
        return cc_fail(error,
                       "the mesh is larger than the 4 GiB that a .glb file holds; raise the tolerance");
    fputs("glTF", job->file);
    cc_mesh_put_word(job->file, 2);
    cc_mesh_put_word(job->file, file_bytes);
    cc_mesh_put_word(job->file, text->count);
    fputs("JSON", job->file);
    fwrite(text->items, 1, text->count, job->file);
    if (buffer_bytes) {
        cc_mesh_put_word(job->file, buffer_bytes);
        fwrite("BIN", 1, 4, job->file);
    }
    return true;
}

bool cc_glb_begin(cc_mesh_job *job, cc_error *error)
{
    cc_bytes text = {0};
    uint64_t buffer_bytes = lay_out(job, 0);
    bool ok = describe(job, buffer_bytes, &text, error) && write_headers(job, &text, buffer_bytes, error);
    free(text.items);
    return ok;
}

bool cc_glb_add(void *context, const cc_surface_mesh *mesh, cc_error *error)
{
    cc_mesh_job *job = context;
    cc_mesh_group *group = &job->by_material[mesh->material];
    if (!group->triangle_count)
        return true;
    if (!cc_mesh_seek(job->file, &group->points_offset, VERTEX_BYTES * mesh->point_count, error))
        return false;
    for (size_t i = 0; i < mesh->point_count; i++) {
        cc_mesh_put_vector(job->file, mesh->points[i]);
        /* glTF demands a unit normal even where a surface has none, as at a cone's tip. */
        cc_mesh_put_vector(job->file,
                           cc_length(mesh->normals[i]) > 0.5 ? mesh->normals[i] : cc_vec_of(0, 0, 1));
    }
    if (!cc_mesh_seek(job->file, &group->faces_offset, FACE_BYTES * mesh->triangle_count, error))
        return false;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        cc_mesh_put_word(job->file, group->points_written + mesh->corners[i]);
    group->points_written += mesh->point_count;
    return true;
}
