#include "client/lib/view_options.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "proto/words.h"

void cc_view_options_init(cc_view_options *view, cc_option rows[CC_VIEW_OPTION_COUNT])
{
    *view = (cc_view_options){
        .size = {1920, 1080},
        .gaze = {0.5, 0.5},
        .profile = CC_WIRE_DESKTOP,
        .mesh = CC_WIRE_MESH_AUTO,
        .triangles = cc_wire_profile_settings(CC_WIRE_DESKTOP).triangles,
    };
    const cc_option table[CC_VIEW_OPTION_COUNT] = {
        {"URL", CC_OPTION_OPERAND, &view->url, .help = "The address that a browser would open",
         .is_required = true},
        {"size", CC_OPTION_SIZE, view->size, "WxH", "The screen in pixels (default 1920x1080)", .low = 1,
         .high = CC_WIRE_MAX_SIDE},
        {"profile", CC_OPTION_CHOICE, &view->profile, .help = "The foveation profile (default desktop)",
         .choices = cc_wire_profile_names},
        {"gaze", CC_OPTION_NUMBER, view->gaze, "X,Y",
         "Fractions of the screen from the top left (default 0.5,0.5)", .high = 1, .count = 2},
        {"mesh", CC_OPTION_CHOICE, &view->mesh, .help = "Which meshes to ask for (default auto)",
         .choices = cc_wire_mesh_mode_names},
        {"triangles", CC_OPTION_INTEGER, &view->triangles, "BUDGET",
         "The most triangles to hold (default 4000000)", .low = CC_WIRE_MIN_TRIANGLES, .high = INFINITY},
        CC_INSPECT_OPTIONS(&view->looks),
    };
    memcpy(rows, table, sizeof table);
}

cc_wire_settings cc_view_options_settings(const cc_view_options *view)
{
    cc_wire_settings settings = cc_wire_profile_settings((cc_wire_profile)view->profile);
    settings.mesh = (cc_wire_mesh_mode)view->mesh;
    settings.triangles = view->triangles;
    return settings;
}

/* By its name, by its id, or as the NAME of "NAME #ID". */
static bool answers_to(const cc_wire_material *material, const char *name)
{
    char suffix[32] = "";
    if (material->has_id)
        snprintf(suffix, sizeof suffix, " #%" PRIu64, material->id);
    if (material->has_id && strcmp(name, suffix + 2) == 0)
        return true;
    size_t size = strlen(name), whole = (size_t)material->name.size;
    return whole >= size && memcmp(material->name.bytes, name, size) == 0 &&
           (whole == size || (whole - size == strlen(suffix) &&
                              memcmp(material->name.bytes + size, suffix, whole - size) == 0));
}

static bool has_material(const cc_wire_welcome *world, const char *name)
{
    for (size_t i = 0; i < world->material_count; i++)
        if (answers_to(&world->materials[i], name))
            return true;
    return strcmp(name, "overlap") == 0 || strcmp(name, "gap") == 0;
}

static bool refuse_name(const cc_wire_welcome *world, const char *name, cc_wire_error *error)
{
    for (size_t i = 0; i < world->material_count; i++) {
        char known[80];
        cc_wire_copy_text(known, sizeof known, world->materials[i].name);
        if (cc_word_suggest(name, (const char *[]){known, NULL}))
            return cc_wire_fail(error, "--hide: the world has no material \"%.80s\"; did you mean \"%s\"?",
                                name, known);
    }
    return cc_wire_fail(error, "--hide: the world has no material \"%.80s\"", name);
}

bool cc_view_options_check(const cc_view_options *view, const cc_wire_welcome *world, cc_wire_error *error)
{
    const cc_wire_inspection *inspection = &view->looks.inspection;
    for (size_t i = 0; i < inspection->hidden_count; i++)
        if (!has_material(world, inspection->hidden[i]))
            return refuse_name(world, inspection->hidden[i], error);
    return true;
}
