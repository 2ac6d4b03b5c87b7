#include "formats/import/skeleton.h"

#include <string.h>

typedef enum cloth { SKIN, SHIRT, TROUSERS, SHOES } cloth;

static const cc_material cloths[] = {
    [SKIN] = {.name = "skin", .color = {224, 178, 140}, .gloss = 0.3},
    [SHIRT] = {.name = "shirt", .color = {200, 72, 56}, .gloss = 0.3},
    [TROUSERS] = {.name = "trousers", .color = {58, 84, 132}, .gloss = 0.3},
    [SHOES] = {.name = "shoes", .color = {60, 48, 42}, .gloss = 0.3},
};

typedef struct limb {
    const char *words; /* any of which the name of its joint contains */
    double radius;     /* as a share of the figure's size */
    cloth wears;
} limb;

/* The first that matches applies. */
static const limb limbs[] = {
    {"finger thumb index middle ring pinky", 0.011, SKIN},
    {"hand wrist", 0.018, SKIN},
    {"forearm lowerarm lowarm elbow radius", 0.023, SKIN},
    {"arm humerus", 0.029, SHIRT},
    {"shoulder shldr collar clavicle", 0.033, SHIRT},
    {"toe foot ankle", 0.025, SHOES},
    {"upleg upperleg thigh femur", 0.045, TROUSERS},
    {"leg knee shin calf tibia", 0.034, TROUSERS},
    {"hip pelvis buttock", 0.047, TROUSERS},
    {"neck", 0.024, SKIN},
    {"spine back chest abdomen torso thorax", 0.066, SHIRT},
};

static bool has_any_word(const char *name, const char *words)
{
    for (size_t length; name && (length = strcspn(words, " ")) > 0; words += length + (words[length] == ' '))
        for (const char *at = name; *at; at++)
            if (strncasecmp(at, words, length) == 0)
                return true;
    return false;
}

/* Rigs often put their own name before a colon. */
static const char *joint_name(const cc_bone *bone)
{
    const char *colon = bone->name ? strrchr(bone->name, ':') : NULL;
    return colon ? colon + 1 : bone->name;
}

static limb limb_of(const cc_bone *joint, double length_share)
{
    for (size_t i = 0; i < sizeof limbs / sizeof *limbs; i++)
        if (has_any_word(joint_name(joint), limbs[i].words))
            return limbs[i];
    return (limb){.radius = cc_clamp(length_share / 4, 0.012, 0.035), .wears = SHIRT};
}

/* Lays the shape's z axis along `towards`, with its centre `distance` along. */
static bool hang_along(cc_model *model, uint32_t bone, cc_node shape, cloth wears, cc_vec towards,
                       double distance)
{
    cc_vec way = cc_unit(towards);
    cc_vec angles = cc_vec_of(0, acos(cc_clamp(way.z, -1, 1)), atan2(way.y, way.x));
    shape.part = CC_NONE;
    shape.material = cc_model_material(model, cloths[wears]);
    shape.translate = cc_round_vec(cc_scale(way, distance), distance, 3);
    for (int i = 0; i < 3; i++)
        shape.size[i] = cc_round_beside(shape.size[i], shape.size[i], 3);
    return shape.material != CC_NONE &&
           cc_model_turn(model, &shape, cc_vec_of(1, 1, 1),
                         cc_round_vec(cc_scale(angles, 180 / M_PI), 1, 2)) &&
           cc_model_hang(model, bone, shape);
}

/* The figure's size in the bone's own units. */
static double size_at(const cc_bone *bone, double size)
{
    return size / cbrt(fabs(cc_affine_determinant(&bone->world_from_local)));
}

static bool hang_head(cc_model *model, uint32_t head, double size)
{
    const cc_bone *bones = model->bones.items;
    cc_vec crown = bones[head].parent_from_local.origin;
    if (head + 1 < model->bones.count && bones[head + 1].parent == head &&
        cc_largest(bones[head + 1].parent_from_local.origin) > 0)
        crown = bones[head + 1].parent_from_local.origin;
    size = size_at(&bones[head], size);
    cc_node shape = {.shape = CC_KEY_ELLIPSOID, .size = {0.056 * size, 0.056 * size, 0.07 * size}};
    return hang_along(model, head, shape, SKIN, cc_largest(crown) > 0 ? crown : cc_vec_of(0, 1, 0),
                      0.04 * size);
}

static bool hang_limb(cc_model *model, const cc_bone *end, double size)
{
    const cc_bone *joint = &model->bones.items[end->parent];
    double length = cc_length(end->parent_from_local.origin);
    size = size_at(joint, size);
    if (length < 1e-4 * size || !joint->name)
        return true;
    limb kind = limb_of(joint, length / size);
    /* From the trunk to a limb or the neck, a bone is as slim as what it leads to. */
    if (kind.radius > 0.05)
        kind.radius = cc_max(limb_of(end, 1).radius, 0.035);
    cc_node shape = {.shape = CC_KEY_CAPSULE, .size = {kind.radius * size, length}};
    return hang_along(model, end->parent, shape, kind.wears, end->parent_from_local.origin, length / 2);
}

bool cc_skeleton_dress(cc_model *model)
{
    const cc_bone *bones = model->bones.items;
    cc_box box = CC_NOWHERE;
    uint32_t head = CC_NONE;
    for (uint32_t i = 0; i < model->bones.count; i++) {
        if (bones[i].name)
            cc_box_include(&box, bones[i].world_from_local.origin);
        if (head == CC_NONE && has_any_word(joint_name(&bones[i]), "head"))
            head = i;
    }
    if (cc_box_is_empty(&box))
        return cc_fail(model->error, "the model holds no frames and no meshes");
    double size = 2 * cc_largest(cc_box_half(&box));
    if (size == 0)
        return hang_along(model, model->bones.count - 1, (cc_node){.shape = CC_KEY_SPHERE, .size = {1}}, SKIN,
                          cc_vec_of(0, 0, 1), 0);
    for (uint32_t i = 1; i < model->bones.count; i++)
        if (bones[i].parent != head && !hang_limb(model, &bones[i], size))
            return false;
    return head == CC_NONE || hang_head(model, head, size);
}
