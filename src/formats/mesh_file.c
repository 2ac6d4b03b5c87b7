#include "formats/mesh_file.h"

#include "formats/mesh_job.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum { PLY_VERTEX_BYTES = 31, PLY_FACE_BYTES = 13, STL_FACE_BYTES = 50 };

bool cc_mesh_seek(FILE *file, uint64_t *offset, uint64_t size_bytes, cc_error *error)
{
    if (ferror(file) || fseeko(file, (off_t)*offset, SEEK_SET) != 0)
        return cc_fail(error, "cannot write the file: %s", strerror(errno));
    *offset += size_bytes;
    return true;
}

static bool begin_ply(cc_mesh_job *job, cc_error *error)
{
    (void)error;
    job->all.points_offset = fprintf(job->file,
                                     "ply\n"
                                     "format binary_little_endian 1.0\n"
                                     "element vertex %" PRIu64 "\n"
                                     "property float x\nproperty float y\nproperty float z\n"
                                     "property float nx\nproperty float ny\nproperty float nz\n"
                                     "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                                     "property uint material\n"
                                     "element face %" PRIu64 "\n"
                                     "property list uchar uint vertex_indices\n"
                                     "end_header\n",
                                     job->all.point_count, job->all.triangle_count);
    job->all.faces_offset = job->all.points_offset + PLY_VERTEX_BYTES * job->all.point_count;
    return true;
}

static bool add_to_ply(void *context, const cc_surface_mesh *mesh, cc_error *error)
{
    cc_mesh_job *job = context;
    if (!cc_mesh_seek(job->file, &job->all.points_offset, PLY_VERTEX_BYTES * mesh->point_count, error))
        return false;
    for (size_t i = 0; i < mesh->point_count; i++) {
        cc_mesh_put_vector(job->file, mesh->points[i]);
        cc_mesh_put_vector(job->file, mesh->normals[i]);
        fwrite_unlocked(job->facts->materials[mesh->material].color, 3, 1, job->file);
        cc_mesh_put_word(job->file, mesh->material);
    }
    if (!cc_mesh_seek(job->file, &job->all.faces_offset, PLY_FACE_BYTES * mesh->triangle_count, error))
        return false;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        if (i % 3 == 0)
            fputc_unlocked(3, job->file);
        cc_mesh_put_word(job->file, job->all.points_written + mesh->corners[i]);
    }
    job->all.points_written += mesh->point_count;
    return true;
}

static bool begin_stl(cc_mesh_job *job, cc_error *error)
{
    (void)error;
    const char title[80] = "conicast"; /* "solid" at its start would mean text */
    fwrite(title, sizeof title, 1, job->file);
    cc_mesh_put_word(job->file, job->all.triangle_count);
    job->all.faces_offset = sizeof title + 4;
    return true;
}

static bool add_to_stl(void *context, const cc_surface_mesh *mesh, cc_error *error)
{
    cc_mesh_job *job = context;
    if (!cc_mesh_seek(job->file, &job->all.faces_offset, STL_FACE_BYTES * mesh->triangle_count, error))
        return false;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *face = &mesh->corners[3 * i];
        cc_vec a = mesh->points[face[0]], b = mesh->points[face[1]], c = mesh->points[face[2]];
        cc_mesh_put_vector(job->file, cc_unit(cc_cross(cc_sub(b, a), cc_sub(c, a))));
        cc_mesh_put_vector(job->file, a);
        cc_mesh_put_vector(job->file, b);
        cc_mesh_put_vector(job->file, c);
        fwrite_unlocked(&(uint16_t){0}, 2, 1, job->file);
    }
    return true;
}

typedef struct mesh_format {
    const char *extension;
    bool (*begin)(cc_mesh_job *job, cc_error *error);
    cc_mesh_sink *add;
} mesh_format;

static const mesh_format *format_of(const char *path)
{
    static const mesh_format formats[] = {
        {".ply", begin_ply, add_to_ply}, {".stl", begin_stl, add_to_stl}, {".glb", cc_glb_begin, cc_glb_add}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (cc_path_ends_in(path, formats[i].extension, ""))
            return &formats[i];
    return NULL;
}

bool cc_mesh_can_save(const char *path)
{
    return format_of(path);
}

static bool count_mesh(void *context, const cc_surface_mesh *mesh, cc_error *error)
{
    cc_mesh_job *job = context;
    cc_mesh_group *group = &job->by_material[mesh->material];
    if (!group->point_count)
        group->bounds = CC_NOWHERE;
    for (size_t i = 0; i < mesh->point_count; i++) {
        if (!(cc_largest(mesh->points[i]) <= FLT_MAX))
            return cc_fail(error, "a shape lies too far out for a mesh file's 32-bit numbers");
        cc_box_include(&group->bounds, mesh->points[i]);
    }
    group->point_count += mesh->point_count;
    group->triangle_count += mesh->triangle_count;
    job->all.point_count += mesh->point_count;
    job->all.triangle_count += mesh->triangle_count;
    return (job->all.point_count < UINT32_MAX && job->all.triangle_count < UINT32_MAX) ||
           cc_fail(error, "the mesh has too many triangles for one file; raise the tolerance");
}

typedef struct request {
    const mesh_format *format;
    cc_mesh_job job;
} request;

static bool write_mesh(FILE *file, void *context, cc_error *error)
{
    const mesh_format *format = ((request *)context)->format;
    cc_mesh_job *job = &((request *)context)->job;
    job->file = file;
    return cc_scene_export(job->scene, job->options, count_mesh, job, error) && format->begin(job, error) &&
           cc_scene_export(job->scene, job->options, format->add, job, error);
}

bool cc_scene_save_mesh(const cc_scene *scene, const cc_export_options *options, const char *path,
                        cc_error *error)
{
    request asked = {format_of(path),
                     {.scene = scene, .options = options, .facts = cc_scene_facts_of(scene)}};
    if (!asked.format)
        return cc_fail(error, "unknown format: a mesh is saved as .ply, .stl or .glb");
    asked.job.by_material = calloc(asked.job.facts->material_count, sizeof(cc_mesh_group));
    bool ok =
        asked.job.by_material ? cc_file_replace(path, write_mesh, &asked, error) : cc_fail_memory(error);
    free(asked.job.by_material);
    return ok;
}
