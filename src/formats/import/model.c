#include "formats/import/model.h"

#include "formats/file.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void *cc_model_alloc(cc_model *model, size_t count, size_t item_bytes)
{
    void *items = cc_arena_alloc(&model->world.arena, count ? count : 1, item_bytes);
    if (!items)
        cc_fail_memory(model->error);
    return items;
}

/* Old files name things in unknown code pages, and a world holds only UTF-8. */
static void mend_text(char *text)
{
    const char *end = text + strlen(text);
    for (const char *fault = text; (fault = cc_utf8_find_fault((cc_text){fault, end}));)
        text[fault - text] = '_';
    for (; *text; text++)
        if ((uint8_t)*text < ' ')
            *text = ' ';
}

char *cc_model_print(cc_model *model, const char *format, ...)
{
    char *printed = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&printed, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : cc_arena_text(&model->world.arena, printed, length);
    if (length >= 0)
        free(printed);
    if (text)
        mend_text(text);
    else
        cc_fail_memory(model->error);
    return text;
}

void cc_model_report(const char *kind, const cc_error *message)
{
    cc_error safe = *message;
    mend_text(safe.message);
    fprintf(stderr, "%s %u %u %s\n", kind, safe.line, safe.column, safe.message);
}

/* Undoes a URI's escapes and Windows's separators. */
static void plain_name(const char *name, char plain[static PATH_MAX])
{
    size_t length = 0;
    for (; *name && length < PATH_MAX - 1; name++) {
        bool is_escape = *name == '%' && cc_hex_digit(name[1]) >= 0 && cc_hex_digit(name[2]) >= 0;
        plain[length++] = (char)(is_escape       ? cc_hex_digit(name[1]) * 16 + cc_hex_digit(name[2])
                                 : *name == '\\' ? '/'
                                                 : *name);
        name += is_escape ? 2 : 0;
    }
    plain[length] = '\0';
}

bool cc_model_read_file(const cc_model *model, const char *name, cc_bytes *out, cc_error *error)
{
    if (!model->may_open_files)
        return cc_fail(error, "the model refers to the file \"%.100s\", and may not open files here", name);
    char plain[PATH_MAX], path[PATH_MAX];
    plain_name(name, plain);
    const char *folder_end = strrchr(model->path, '/'), *last = strrchr(plain, '/');
    int folder_length = folder_end ? (int)(folder_end + 1 - model->path) : 0;
    /* Exporters often write the path that a texture had on the artist's machine. */
    const char *tries[] = {plain + strspn(plain, "/"), last ? last + 1 : plain};
    for (int i = 0; i < 2; i++) {
        struct stat status;
        if (snprintf(path, sizeof path, "%.*s%s", folder_length, model->path, tries[i]) < PATH_MAX &&
            stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return cc_file_read(path, out, error);
    }
    return cc_fail(error, "the file \"%.100s\" is not beside the model", name);
}

static uint64_t hash_of(const char *name)
{
    return cc_hash_bytes(0, name, strlen(name));
}

uint32_t cc_model_find_bone(const cc_model *model, const char *read_name)
{
    return cc_map_get(&model->bone_of_name, hash_of(read_name));
}

bool cc_model_add_bone(cc_model *model, const char *name, const char *read_name, uint32_t parent,
                       cc_affine parent_from_local)
{
    cc_affine *map = &parent_from_local;
    if (!cc_is_finite(cc_add(cc_add(map->axis[0], map->axis[1]), cc_add(map->axis[2], map->origin))))
        return cc_fail(model->error, "the transform of \"%.100s\" is not finite", name ? name : read_name);
    /* A scale of zero hides a node until a clip shows it, but a world's matrices must have inverses. */
    for (int i = 0; i < 3; i++)
        if (cc_length(map->axis[i]) == 0) {
            cc_vec across = cc_unit(cc_cross(map->axis[(i + 1) % 3], map->axis[(i + 2) % 3]));
            map->axis[i] = cc_scale(cc_length(across) > 0 ? across : CC_IDENTITY.axis[i], 1e-6);
        }
    cc_affine inverse;
    if (!cc_affine_invert(map, &inverse))
        return cc_fail(model->error, "the transform of \"%.100s\" flattens space", name ? name : read_name);
    cc_bone bone = {.name = name, .read_name = read_name, .parent = parent, .parent_from_local = *map};
    bone.world_from_local =
        parent == CC_NONE ? *map : cc_affine_compose(&model->bones.items[parent].world_from_local, map);
    return ((cc_model_find_bone(model, read_name) != CC_NONE ||
             cc_map_put(&model->bone_of_name, hash_of(read_name), model->bones.count)) &&
            cc_list_push(&model->bones, bone)) ||
           cc_fail_memory(model->error);
}

bool cc_model_hang(cc_model *model, uint32_t bone, cc_node shape)
{
    return cc_list_push(&model->bones.items[bone].children, shape) || cc_fail_memory(model->error);
}

uint32_t cc_model_material(cc_model *model, cc_material look)
{
    size_t count = model->materials.count;
    bool is_name_taken = false;
    for (size_t i = 0; i < count; i++) {
        const cc_material *known = &model->materials.items[i];
        if (memcmp(known->color, look.color, 3) == 0 && known->metal == look.metal &&
            known->gloss == look.gloss)
            return i;
        is_name_taken |= strcmp(known->name, look.name) == 0;
    }
    look.name = is_name_taken ? cc_model_print(model, "%s#%zu", look.name, count + 1)
                              : cc_model_print(model, "%s", look.name);
    if (look.name && cc_list_push(&model->materials, look))
        return count;
    cc_fail_memory(model->error);
    return CC_NONE;
}

double cc_round_beside(double number, double scale, int digits)
{
    if (!(scale > 1e-15))
        return 0;
    int places = digits - 1 - (int)floor(log10(scale));
    double power = pow(10, abs(places));
    return (places >= 0 ? round(number * power) / power : round(number / power) * power) + 0.0;
}

cc_vec cc_round_vec(cc_vec v, double scale, int digits)
{
    for (int i = 0; i < 3; i++)
        v.at[i] = cc_round_beside(v.at[i], scale, digits);
    return v;
}

cc_vec cc_degrees_of_rotation(cc_value4 rotation, int places)
{
    cc_affine map =
        cc_affine_of_steps(&(cc_steps){.of = {[CC_ROTATION] = rotation, [CC_SCALE] = {{1, 1, 1}}}});
    const cc_vec *axis = map.axis;
    double level = hypot(axis[0].x, axis[0].y), y = atan2(-axis[0].z, level);
    /* With x turned straight up or down, the first and last turns share an axis. */
    cc_vec angles = level > 1e-6 ? cc_vec_of(atan2(axis[1].z, axis[2].z), y, atan2(axis[0].y, axis[0].x))
                                 : cc_vec_of(atan2(-axis[2].y, axis[1].y), y, 0);
    return cc_round_vec(cc_scale(angles, 180 / M_PI), 1, places + 1);
}

static bool set_pose(cc_model *model, cc_node *node, cc_pose pose)
{
    node->pose = cc_arena_copy(&model->world.arena, &pose, 1, sizeof pose);
    return node->pose || cc_fail_memory(model->error);
}

bool cc_model_turn(cc_model *model, cc_node *node, cc_vec scale, cc_vec degrees)
{
    return (cc_is_same(scale, cc_vec_of(1, 1, 1)) && cc_largest(degrees) == 0) ||
           set_pose(model, node, (cc_pose){.scale = scale, .rotate_degrees = degrees});
}

bool cc_model_place(cc_model *model, cc_node *node, const cc_affine *map)
{
    cc_steps steps = cc_steps_of_affine(map);
    cc_affine rebuilt = cc_affine_of_steps(&steps);
    cc_vec scale = cc_vec_of_value(steps.of[CC_SCALE]);
    for (int i = 0; i < 3; i++) {
        if (cc_distance(rebuilt.axis[i], map->axis[i]) > 1e-4 * fabs(scale.at[i]))
            return set_pose(model, node, (cc_pose){.is_matrix = true, .matrix = *map});
        scale.at[i] = cc_round_beside(scale.at[i], fabs(scale.at[i]) * 1.001, 6);
    }
    node->translate = cc_round_vec(map->origin, cc_largest(map->origin), 6);
    return cc_model_turn(model, node, scale, cc_degrees_of_rotation(steps.of[CC_ROTATION], 3));
}

bool cc_model_finish(cc_model *model)
{
    size_t count = model->bones.count;
    cc_node *top = cc_model_alloc(model, 1, sizeof *top);
    size_t *slots = cc_model_alloc(model, count, sizeof *slots);
    if (!top || !slots)
        return false;
    /* Every list reaches its full length before any address in it is taken. */
    cc_bone *bones = model->bones.items;
    for (size_t i = 1; i < count; i++) {
        slots[i] = bones[bones[i].parent].children.count;
        if (!cc_model_hang(model, bones[i].parent, CC_BLANK_NODE))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        cc_node *node = i ? &bones[bones[i].parent].children.items[slots[i]] : top;
        *node = CC_BLANK_NODE;
        node->name = bones[i].name;
        node->children = (cc_nodes){bones[i].children.items, bones[i].children.count};
        if (!cc_model_place(model, node, &bones[i].parent_from_local))
            return false;
    }
    cc_world *world = &model->world;
    world->nodes =
        top->name || top->pose || cc_largest(top->translate) > 0 ? (cc_nodes){top, 1} : top->children;
    world->materials = model->materials.items;
    world->material_count = model->materials.count;
    world->parts = model->parts.items;
    world->part_count = model->parts.count;
    world->up = cc_vec_of(0, 1, 0);
    const char *slash = strrchr(model->path, '/'), *file = slash ? slash + 1 : model->path;
    int length = (int)strlen(file) - (cc_path_ends_in(file, ".gz", "") ? 3 : 0);
    while (length > 0 && file[--length] != '.')
        continue;
    return length == 0 || (world->name = cc_model_print(model, "%.*s", length, file));
}
