/* What the writers of triangle files share. The scene is exported twice, to count and then to write,
 * so memory stays small however large the file is. */
#ifndef CC_FORMATS_MESH_JOB_H
#define CC_FORMATS_MESH_JOB_H

#include "formats/file.h"
#include "mesh/export.h"

#include <endian.h>
#include <string.h>

/* Some meshes, and where their vertices and faces go in the file. */
typedef struct cc_mesh_group {
    uint64_t point_count, triangle_count;
    cc_box bounds;
    uint64_t points_offset, faces_offset;
    uint32_t points_written;
} cc_mesh_group;

typedef struct cc_mesh_job {
    const cc_scene *scene;
    const cc_export_options *options;
    const cc_scene_facts *facts;
    cc_mesh_group all, *by_material;
    FILE *file;
} cc_mesh_job;

/* Each writes a header, and sets the offsets that the sink beside it needs. The sink's context is the job. */
bool cc_glb_begin(cc_mesh_job *job, cc_error *error);
bool cc_glb_add(void *context, const cc_surface_mesh *mesh, cc_error *error);

/* Goes to `*offset`, and moves that past the `size_bytes` that the caller is about to write. */
bool cc_mesh_seek(FILE *file, uint64_t *offset, uint64_t size_bytes, cc_error *error);

/* Little-endian. */
static inline void cc_mesh_put_word(FILE *file, uint32_t word)
{
    word = htole32(word);
    fwrite_unlocked(&word, sizeof word, 1, file);
}

/* As three floats. */
static inline void cc_mesh_put_vector(FILE *file, cc_vec vector)
{
    for (int i = 0; i < 3; i++) {
        float narrow = (float)vector.at[i];
        uint32_t bits;
        memcpy(&bits, &narrow, sizeof bits);
        cc_mesh_put_word(file, bits);
    }
}

#endif
