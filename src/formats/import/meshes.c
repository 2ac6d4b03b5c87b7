#include "formats/import/meshes.h"

#include "formats/import/figure.h"

#include <stdlib.h>

typedef struct mesh_state {
    uint32_t uses;
    bool is_made;
    cc_node node; /* of a rigid mesh */
} mesh_state;

typedef struct hanger {
    cc_model *model;
    const struct aiScene *scene;
    cc_paint *paints;
    mesh_state *states;
    bool bends; /* some mesh has several bones */
    CC_LIST(cc_skin) skins;
} hanger;

static bool check_mesh(const hanger *job, const struct aiMesh *mesh)
{
    const char *fault =
        mesh->mMaterialIndex >= job->scene->mNumMaterials ? "a material that does not exist" : NULL;
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        if (!mesh->mVertices || !cc_is_finite(cc_assimp_vec(mesh->mVertices[i])))
            fault = "a vertex that is not finite";
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        for (unsigned j = 0; j < mesh->mFaces[i].mNumIndices; j++)
            if (mesh->mFaces[i].mIndices[j] >= mesh->mNumVertices)
                fault = "a face with a vertex that does not exist";
    for (unsigned i = 0; i < mesh->mNumBones; i++)
        for (unsigned j = 0; j < mesh->mBones[i]->mNumWeights; j++)
            if (mesh->mBones[i]->mWeights[j].mVertexId >= mesh->mNumVertices)
                fault = "a weight for a vertex that does not exist";
    return !fault || cc_fail(job->model->error, "the mesh \"%.100s\" has %s", mesh->mName.data, fault);
}

/* Rounds the vertices and merges equal ones. `places` gets the new index of each. */
static bool weld(cc_model *model, const struct aiMesh *mesh, uint32_t *places, cc_triangles *out)
{
    cc_vec *points = cc_model_alloc(model, mesh->mNumVertices, sizeof *points);
    cc_vec *normals = cc_model_alloc(model, mesh->mNumVertices, sizeof *normals);
    cc_box box = CC_NOWHERE;
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        cc_box_include(&box, cc_assimp_vec(mesh->mVertices[i]));
    cc_map seen = {0};
    bool ok = points && normals, has_normals = mesh->mNormals != NULL;
    for (unsigned i = 0; ok && i < mesh->mNumVertices; i++) {
        cc_vec vertex[2] = {
            cc_round_vec(cc_assimp_vec(mesh->mVertices[i]), cc_largest(cc_box_half(&box)), 6)};
        if (mesh->mNormals)
            vertex[1] = cc_round_vec(cc_unit(cc_assimp_vec(mesh->mNormals[i])), 1, 4);
        has_normals &= cc_length(vertex[1]) > 0;
        uint64_t key = cc_hash_bytes(0, vertex, sizeof vertex);
        if ((places[i] = cc_map_get(&seen, key)) != CC_NONE)
            continue;
        points[out->point_count] = vertex[0];
        normals[out->point_count] = vertex[1];
        places[i] = out->point_count++;
        ok = cc_map_put(&seen, key, places[i]) || cc_fail_memory(model->error);
    }
    cc_map_free(&seen);
    out->points = points;
    out->normals = has_normals ? normals : NULL;
    return ok;
}

/* The node has no shape if the mesh is only points and lines. */
static bool make_triangles(hanger *job, const struct aiMesh *mesh, cc_node *node)
{
    cc_triangles *triangles = cc_model_alloc(job->model, 1, sizeof *triangles);
    uint32_t *places = cc_model_alloc(job->model, mesh->mNumVertices, sizeof *places);
    uint32_t *corners = cc_model_alloc(job->model, mesh->mNumFaces, 3 * sizeof *corners);
    if (!triangles || !places || !corners || !weld(job->model, mesh, places, triangles))
        return false;
    const cc_paint *paint = &job->paints[mesh->mMaterialIndex];
    cc_vec color_sum = {{0}};
    double area_sum = 0;
    triangles->corners = corners;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *face = mesh->mFaces[i].mIndices;
        if (mesh->mFaces[i].mNumIndices != 3)
            continue;
        cc_vec at[3];
        for (int j = 0; j < 3; j++)
            at[j] = triangles->points[ *corners++ = places[face[j]]];
        triangles->triangle_count++;
        double area = cc_length(cc_cross(cc_sub(at[1], at[0]), cc_sub(at[2], at[0])));
        color_sum = cc_add_scaled(
            color_sum, cc_paint_at(paint, mesh, face, cc_scale(cc_vec_of(1, 1, 1), 1.0 / 3)), area);
        area_sum += area;
    }
    *node = CC_BLANK_NODE;
    if (area_sum == 0)
        return true;
    node->shape = CC_KEY_TRIANGLES;
    node->triangles = triangles;
    node->material =
        cc_model_material(job->model, cc_paint_material(paint->look, cc_scale(color_sum, 1 / area_sum)));
    return node->material != CC_NONE;
}

/* A mesh that several frames show is stored once, as a part. One with a single bone hangs on that. */
static bool hang_rigid(hanger *job, unsigned index, uint32_t bone)
{
    cc_model *model = job->model;
    mesh_state *state = &job->states[index];
    if (!state->is_made && !make_triangles(job, job->scene->mMeshes[index], &state->node))
        return false;
    state->is_made = true;
    if (state->uses > 1 && state->node.shape != CC_KEY_NONE) {
        cc_part part = {cc_model_print(model, "mesh%u", index), state->node};
        state->node = (cc_node){.material = CC_NONE, .part = model->parts.count};
        if (!part.name || !cc_list_push(&model->parts, part))
            return cc_fail_memory(model->error);
    }
    cc_node node = state->node;
    const struct aiMesh *mesh = job->scene->mMeshes[index];
    uint32_t puller = mesh->mNumBones ? cc_model_find_bone(model, mesh->mBones[0]->mName.data) : CC_NONE;
    if (node.shape == CC_KEY_NONE && node.part == CC_NONE)
        return true;
    if (puller == CC_NONE)
        return cc_model_hang(model, bone, node);
    cc_affine bone_from_mesh = cc_assimp_affine(&mesh->mBones[0]->mOffsetMatrix), inverse;
    if (!cc_affine_invert(&bone_from_mesh, &inverse) || !cc_is_finite(bone_from_mesh.origin))
        return cc_fail(model->error, "the mesh \"%.100s\" is bound by a matrix with no inverse",
                       mesh->mName.data);
    return cc_model_place(model, &node, &bone_from_mesh) && cc_model_hang(model, puller, node);
}

static bool pull_vertices(cc_model *model, const struct aiBone *source, cc_skin *skin, double *totals)
{
    uint32_t bone = cc_model_find_bone(model, source->mName.data);
    if (bone == CC_NONE) {
        cc_error warning;
        cc_fail(&warning, "skipped the weights of \"%.100s\", which is not a frame", source->mName.data);
        cc_model_report("warning", &warning);
        return true;
    }
    cc_affine bone_from_mesh = cc_assimp_affine(&source->mOffsetMatrix);
    cc_affine world_from_mesh =
        cc_affine_compose(&model->bones.items[bone].world_from_local, &bone_from_mesh);
    for (unsigned i = 0; i < source->mNumWeights; i++) {
        struct aiVertexWeight pull = source->mWeights[i];
        if (!(pull.mWeight > 0))
            continue;
        cc_skin_vertex *vertex = &skin->vertices[pull.mVertexId];
        cc_vec at = cc_affine_point(&world_from_mesh, cc_assimp_vec(skin->mesh->mVertices[pull.mVertexId]));
        vertex->at = cc_mix(vertex->at, at, pull.mWeight / (totals[pull.mVertexId] += pull.mWeight));
        if (!cc_is_finite(vertex->at))
            return cc_fail(model->error, "the skin of \"%.100s\" is not finite", source->mName.data);
        int weakest = vertex->weights[1] < vertex->weights[0];
        if (pull.mWeight > vertex->weights[weakest]) {
            vertex->weights[weakest] = pull.mWeight;
            vertex->bones[weakest] = bone;
        }
    }
    return true;
}

/* Puts the mesh in the rest pose. A vertex that no bone pulls stays with the mesh's own frame. */
static bool add_skin(hanger *job, const struct aiMesh *mesh, uint32_t frame)
{
    cc_skin skin = {mesh, &job->paints[mesh->mMaterialIndex],
                    cc_model_alloc(job->model, mesh->mNumVertices, sizeof *skin.vertices)};
    double *totals = cc_model_alloc(job->model, mesh->mNumVertices, sizeof *totals);
    bool ok = skin.vertices && totals;
    for (unsigned i = 0; ok && i < mesh->mNumVertices; i++)
        skin.vertices[i] =
            (cc_skin_vertex){.at = cc_affine_point(&job->model->bones.items[frame].world_from_local,
                                                   cc_assimp_vec(mesh->mVertices[i])),
                             .bones = {frame, frame}};
    for (unsigned i = 0; ok && i < mesh->mNumBones; i++)
        ok = pull_vertices(job->model, mesh->mBones[i], &skin, totals);
    return ok && (cc_list_push(&job->skins, skin) || cc_fail_memory(job->model->error));
}

static bool prepare(hanger *job, const cc_rig *rig)
{
    const struct aiScene *scene = job->scene;
    job->paints = cc_model_alloc(job->model, scene->mNumMaterials, sizeof *job->paints);
    job->states = cc_model_alloc(job->model, scene->mNumMeshes, sizeof *job->states);
    bool ok = job->paints && job->states;
    for (unsigned i = 0; ok && i < scene->mNumMaterials; i++)
        ok = cc_paint_read(job->model, scene, scene->mMaterials[i], &job->paints[i]);
    for (unsigned i = 0; ok && i < scene->mNumMeshes; i++) {
        ok = check_mesh(job, scene->mMeshes[i]);
        job->bends |= scene->mMeshes[i]->mNumBones > 1;
    }
    for (size_t bone = 0; ok && bone < rig->sources.count; bone++)
        for (unsigned i = 0; i < rig->sources.items[bone]->mNumMeshes; i++) {
            unsigned index = rig->sources.items[bone]->mMeshes[i];
            if (index >= scene->mNumMeshes)
                return cc_fail(job->model->error, "a frame shows mesh %u, which does not exist", index);
            job->states[index].uses++;
        }
    return ok;
}

bool cc_meshes_hang(const cc_rig *rig, const struct aiScene *scene)
{
    hanger job = {.model = rig->model, .scene = scene};
    bool ok = prepare(&job, rig);
    for (uint32_t bone = 0; ok && bone < rig->sources.count; bone++) {
        const struct aiNode *node = rig->sources.items[bone];
        for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
            const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
            ok = mesh->mNumBones && job.bends ? add_skin(&job, mesh, bone)
                                              : hang_rigid(&job, node->mMeshes[i], bone);
        }
    }
    ok = ok && (job.skins.count == 0 || cc_figure_fit(job.model, job.skins.items, job.skins.count));
    free(job.skins.items);
    return ok;
}
