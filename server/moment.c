#include "moment.h"

#include "console.h"

cc_option cc_clip_option(cc_moment *moment)
{
    return (cc_option){"clip", CC_OPTION_TEXT, &moment->clip, "NAME",
                       .help = "Play this clip on the whole world"};
}

cc_option cc_at_option(cc_moment *moment)
{
    return (cc_option){"at",
                       CC_OPTION_NUMBER,
                       &moment->seconds,
                       "SECONDS",
                       "The time in the animation (default: 0)",
                       .is_given = &moment->has_seconds};
}

static bool read_molecule(void *options, const char *value, char *problem, size_t problem_bytes)
{
    cc_error error;
    if (cc_molecule_options_parse(value, options, &error))
        return true;
    snprintf(problem, problem_bytes, "is wrong: %s", error.message);
    return false;
}

cc_option cc_molecule_option(cc_moment *moment)
{
    return (cc_option){"molecule",
                       CC_OPTION_CUSTOM,
                       &moment->molecule,
                       "KEY=VALUE,...",
                       "For PDB and mmCIF: style=ball-and-stick, color=chain, model=N, "
                       "conformer=LETTER|all, assembly=ID|none",
                       .read = read_molecule};
}

cc_world *cc_moment_load_world(const cc_moment *moment, const char *path, cc_error *error)
{
    cc_world *world = cc_console_load_world(path, &moment->molecule, error);
    if (!world || cc_world_play(world, moment->clip, false, error))
        return world;
    cc_world_free(world);
    return NULL;
}

cc_scene *cc_moment_load_scene(const cc_moment *moment, const char *path, cc_error *error)
{
    cc_world *world = cc_moment_load_world(moment, path, error);
    cc_scene *scene = world ? cc_console_build_scene(path, world, error) : NULL;
    cc_world_free(world);
    if (!scene || cc_scene_pose(scene, moment->seconds))
        return scene;
    cc_scene_free(scene);
    cc_fail_memory(error);
    return NULL;
}
