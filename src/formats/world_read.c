/* A world's top-level keys: its version and settings, and the order in which the rest is read. */
#include "formats/world_read.h"

#include "formats/number.h"

#include <string.h>

static bool read_up(cc_field field, cc_vec *up, cc_error *error)
{
    return cc_field_numbers(field, up->at, 3, error) &&
           (isnormal(cc_dot(*up, *up)) || cc_fail_on(error, field.value ? field.value : &(cc_value){0},
                                                     "up must be a direction, such as [0, 0, 1]"));
}

static bool read_gravity(cc_field field, cc_world *world, cc_error *error)
{
    world->has_gravity = field.value;
    return cc_field_number(field, &world->gravity, error) &&
           (world->gravity == 0 || (world->gravity >= 1e-12 && world->gravity <= 1e12) ||
            cc_field_refuse(field, "0, or from 1e-12 to 1e12; it pulls against up", error));
}

static bool read_camera(cc_field field, cc_world *world, cc_error *error)
{
    enum { EYE, LOOK, UP, FOV, KEYS };
    cc_field fields[KEYS];
    cc_camera *camera = &world->camera;
    if (!field.value)
        return true;
    world->has_camera = true;
    *camera = (cc_camera){.up = world->up, .fov_degrees = CC_DEFAULT_FOV_DEGREES};
    if (!cc_field_keys(field, cc_camera_keys, fields, error) ||
        !cc_field_require(field, fields[EYE], error) || !cc_field_require(field, fields[LOOK], error) ||
        !cc_field_numbers(fields[EYE], camera->eye.at, 3, error) ||
        !cc_field_numbers(fields[LOOK], camera->look.at, 3, error) ||
        !read_up(fields[UP], &camera->up, error) ||
        !cc_field_number(fields[FOV], &camera->fov_degrees, error))
        return false;
    if (camera->fov_degrees <= 0 || camera->fov_degrees >= 180)
        return cc_field_refuse(fields[FOV], "between 0 and 180 degrees", error);
    if (!fields[UP].value && !cc_camera_check(camera, error)) /* as a map has north at the top */
        camera->up = fabs(cc_unit(world->up).y) < 0.7 ? cc_vec_of(0, 1, 0) : cc_vec_of(0, 0, -1);
    if (cc_camera_check(camera, error))
        return true;
    error->line = field.value->line;
    error->column = field.value->column;
    return false;
}

static bool read_cut(cc_field field, cc_world *world, cc_error *error)
{
    cc_field fields[CC_CUTAWAY_SPHERE];
    cc_cutaway *cut = &world->first_cut;
    if (!field.value || field.value->kind == CC_VALUE_NULL)
        return true;
    world->has_auto_cut = cc_value_has_text(field.value) && !strcmp(field.value->text, "auto");
    if (world->has_auto_cut)
        return true;
    if (field.value->kind != CC_VALUE_MAP || field.value->count != 2)
        return cc_field_refuse(field, "auto, or a mapping with one of plane, box, wedge and sphere", error);
    if (!cc_field_keys(field, cc_cut_keys, fields, error))
        return false;
    for (cc_cutaway_kind kind = CC_CUTAWAY_PLANE; kind <= CC_CUTAWAY_SPHERE; kind++) {
        cut->kind = fields[kind - 1].value ? kind : cut->kind;
        if (!cc_field_numbers(fields[kind - 1], cut->numbers, cc_cutaway_number_count(kind), error))
            return false;
    }
    if (cc_cutaway_check(cut, error))
        return true;
    error->line = field.value->line;
    error->column = field.value->column;
    return false;
}

static bool read_hide(cc_world_reader *reader, cc_field field, cc_world *world)
{
    if (!field.value || field.value->kind == CC_VALUE_NULL)
        return true;
    if (field.value->kind != CC_VALUE_LIST)
        return cc_field_refuse(field, "a list of the names of materials", reader->error);
    for (uint32_t i = 0; i < field.value->count; i++) {
        uint32_t index = CC_NONE;
        if (!cc_section_find(&reader->materials, cc_field_item(field, i), &index, reader->error))
            return false;
        if (index < world->material_count)
            ((cc_material *)world->materials)[index].starts_hidden = true;
    }
    return true;
}

static bool read_avatars(cc_world_reader *reader, cc_field field, cc_world *world)
{
    enum { USE, WALK, EYE_HEIGHT, FACING, KEYS };
    cc_field fields[KEYS];
    cc_error *error = reader->error;
    if (!field.value || field.value->kind == CC_VALUE_NULL)
        return true;
    cc_avatars *avatars = cc_reader_alloc(reader, 1, sizeof *avatars);
    if (!avatars)
        return false;
    *avatars = CC_DEFAULT_AVATARS;
    world->avatars = avatars;
    if (!cc_field_keys(field, cc_avatars_keys, fields, error) ||
        !cc_field_require(field, fields[USE], error) ||
        !cc_section_find(&reader->parts, fields[USE], &avatars->part, error) ||
        !cc_section_find(&reader->clips, fields[WALK], &avatars->walk, error) ||
        !cc_field_number(fields[EYE_HEIGHT], &avatars->eye_height, error) ||
        !cc_field_numbers(fields[FACING], avatars->facing.at, 3, error))
        return false;
    if (avatars->eye_height < 0)
        return cc_field_refuse(fields[EYE_HEIGHT], "zero or positive", error);
    cc_vec across = cc_cross(cc_unit(avatars->facing), cc_unit(world->up));
    return cc_length(across) > 1e-6 ||
           cc_fail_on(
               error, fields[FACING].value ? fields[FACING].value : field.value,
               "facing must be a direction that is not along the world's up; it is [0, -1, 0] by default");
}

/* Comes before all else, since a newer file's keys would pass for mistakes. */
static bool check_version(const cc_value *root, cc_error *error)
{
    for (uint32_t i = 0; i < root->count; i += 2) {
        cc_field field = {cc_world_keys[CC_WORLD_CONICAST], &root->items[i], &root->items[i + 1]};
        double version = 0;
        if (!cc_value_has_text(field.key) || strcmp(field.key->text, field.name) != 0)
            continue;
        if (!cc_field_number(field, &version, error))
            return false;
        if (version > CC_WORLD_VERSION)
            return cc_fail_on(error, field.value,
                              "the world is in format version %s, and needs a newer conicast; this one reads "
                              "version %d",
                              cc_number_format(version).text, CC_WORLD_VERSION);
        if (version != CC_WORLD_VERSION)
            return cc_field_refuse(field, "the format's version, 1", error);
    }
    return true;
}

bool cc_world_read(const cc_value *root, const cc_source *source, cc_world *world, cc_error *error)
{
    cc_field whole = {"the world", .value = root}, fields[CC_WORLD_KEYS];
    if (root->kind != CC_VALUE_MAP)
        return cc_field_refuse(whole, "a mapping such as {conicast: 1, nodes: [...]}", error);
    if (!check_version(root, error) || !cc_field_keys(whole, cc_world_keys, fields, error))
        return false;
    cc_world_reader reader = cc_reader_begin(source, &world->arena, error);
    world->up = cc_vec_of(0, 0, 1);
    world->has_background = fields[CC_WORLD_BACKGROUND].value;
    bool ok = cc_reader_name(&reader, fields[CC_WORLD_NAME], &world->name) &&
              read_up(fields[CC_WORLD_UP], &world->up, error) &&
              read_gravity(fields[CC_WORLD_GRAVITY], world, error) &&
              cc_field_color(fields[CC_WORLD_BACKGROUND], world->background, error) &&
              read_camera(fields[CC_WORLD_CAMERA], world, error) &&
              read_cut(fields[CC_WORLD_CUT], world, error) && cc_definitions_read(&reader, fields, world) &&
              read_hide(&reader, fields[CC_WORLD_HIDE], world) &&
              read_avatars(&reader, fields[CC_WORLD_AVATARS], world) &&
              cc_nodes_defer(&reader, fields[CC_WORLD_NODES], &world->nodes) &&
              cc_nodes_read_pending(&reader) && (!reader.has_acts || cc_acts_check(&reader, world));
    cc_reader_free(&reader);
    return ok;
}
