#include "formats/import/rig.h"

#include <string.h>

enum { DIRECTX_TICKS_PER_SECOND = 4800 }; /* when a file does not say */

static bool name_bone(cc_rig *rig, const struct aiNode *node, uint32_t parent, const char **name)
{
    cc_model *model = rig->model;
    const char *given = node->mName.data;
    if (rig->gltf)
        return cc_gltf_name_bone(rig->gltf, given, name);
    if (parent == CC_NONE && strncmp(given, "$dummy_", 7) == 0)
        return true;
    if (model->format == CC_MODEL_BVH && parent != CC_NONE && strncmp(given, "EndSite_", 8) == 0)
        *name = cc_model_print(model, "%s/End", model->bones.items[parent].name);
    else if (*given)
        *name = cc_model_print(model, "%s", given);
    else /* counting the file's own frames from 0 */
        *name = cc_model_print(model, "nodes[%zu]",
                               model->bones.count - (parent != CC_NONE && !model->bones.items[0].name));
    return *name != NULL;
}

static bool add_bones(cc_rig *rig, const struct aiNode *node, uint32_t parent, int depth)
{
    cc_model *model = rig->model;
    uint32_t index = model->bones.count;
    const char *name = NULL;
    if (depth >= CC_MOST_NODE_DEPTH)
        return cc_fail(model->error, "frames are nested more than %d deep", CC_MOST_NODE_DEPTH - 1);
    if (!cc_list_push(&rig->sources, node))
        return cc_fail_memory(model->error);
    bool ok =
        name_bone(rig, node, parent, &name) &&
        cc_model_add_bone(model, name, node->mName.data, parent, cc_assimp_affine(&node->mTransformation));
    for (unsigned i = 0; ok && i < node->mNumChildren; i++)
        ok = add_bones(rig, node->mChildren[i], index, depth + 1);
    return ok;
}

static bool add_keys(cc_model *model, cc_take *take, const struct aiNodeAnim *from, cc_keys keys, double rate)
{
    const struct aiVectorKey *vectors = keys.channel == CC_SCALE ? from->mScalingKeys : from->mPositionKeys;
    keys.count = keys.channel == CC_ROTATION ? from->mNumRotationKeys
                 : keys.channel == CC_SCALE  ? from->mNumScalingKeys
                                             : from->mNumPositionKeys;
    keys.times = cc_model_alloc(model, keys.count, sizeof *keys.times);
    keys.values = cc_model_alloc(model, keys.count, sizeof *keys.values);
    if (!keys.times || !keys.values)
        return false;
    for (size_t i = 0; i < keys.count; i++)
        if (keys.channel == CC_ROTATION) {
            struct aiQuaternion q = from->mRotationKeys[i].mValue;
            keys.times[i] = from->mRotationKeys[i].mTime / rate;
            keys.values[i] = (cc_value4){{q.x, q.y, q.z, q.w}};
        } else {
            keys.times[i] = vectors[i].mTime / rate;
            keys.values[i] = (cc_value4){{vectors[i].mValue.x, vectors[i].mValue.y, vectors[i].mValue.z}};
        }
    return cc_list_push(&take->tracks, keys) || cc_fail_memory(model->error);
}

/* BVH has one channel for each joint, in order, which tells apart joints of the same name. */
static uint32_t bone_of_channel(const cc_model *model, const char *name, uint32_t previous)
{
    if (model->format == CC_MODEL_BVH)
        for (uint32_t bone = previous + 1; bone < model->bones.count; bone++)
            if (strcmp(model->bones.items[bone].read_name, name) == 0)
                return bone;
    return cc_model_find_bone(model, name);
}

static bool add_take(cc_model *model, const struct aiAnimation *from)
{
    bool is_bvh = model->format == CC_MODEL_BVH;
    double rate = from->mTicksPerSecond;
    if (is_bvh && !(rate > 0 && isfinite(rate)) && from->mDuration > 0)
        return cc_fail(model->error, "the frame time must be positive");
    if (!cc_list_push(&model->takes, (cc_take){.name = is_bvh ? NULL : from->mName.data}))
        return cc_fail_memory(model->error);
    cc_take *take = &model->takes.items[model->takes.count - 1];
    uint32_t bone = CC_NONE;
    for (unsigned i = 0; i < from->mNumChannels; i++) {
        const struct aiNodeAnim *moves = from->mChannels[i];
        bone = bone_of_channel(model, moves->mNodeName.data, bone);
        if (bone == CC_NONE || !model->bones.items[bone].name) {
            cc_error warning;
            cc_fail(&warning, "skipped an animation of \"%.100s\", which is not a frame",
                    moves->mNodeName.data);
            cc_model_report("warning", &warning);
            continue;
        }
        for (cc_channel channel = CC_TRANSLATION; channel < CC_CHANNELS; channel++)
            if (!add_keys(model, take, moves, (cc_keys){.bone = bone, .channel = channel},
                          rate > 0 ? rate : DIRECTX_TICKS_PER_SECOND))
                return false;
    }
    return true;
}

bool cc_rig_read(cc_rig *rig, const struct aiScene *scene)
{
    if (!add_bones(rig, scene->mRootNode, CC_NONE, 1))
        return false;
    if (rig->gltf)
        return cc_gltf_read_takes(rig->gltf);
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        if (!add_take(rig->model, scene->mAnimations[i]))
            return false;
    return true;
}
