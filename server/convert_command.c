#include <stdlib.h>
#include <sys/stat.h>

#include "commands.h"
#include "console.h"
#include "formats/formats.h"
#include "formats/mesh_file.h"
#include "moment.h"

typedef struct request {
    const char *in_path, *out_path;
    double tolerance, corners[6];
    bool has_tolerance, has_box;
    cc_moment moment;
} request;

static int read_request(request *asked, int count, char **arguments)
{
    const cc_option options[] = {
        {"IN", CC_OPTION_OPERAND, &asked->in_path, .help = "The world to read", .is_required = true},
        {"OUT", CC_OPTION_OPERAND, &asked->out_path, .is_required = true,
         .help = "A world (.yaml, .json, .ccw) or a mesh (.ply, .stl, .glb)"},
        {"tolerance", CC_OPTION_NUMBER, &asked->tolerance, "LENGTH",
         "How far a mesh may stray (default: area and volume to 0.2%)", .is_given = &asked->has_tolerance},
        {"box", CC_OPTION_NUMBER, asked->corners, "X,Y,Z,X,Y,Z", "Mesh only what lies between two corners",
         .count = 6, .is_given = &asked->has_box},
        cc_clip_option(&asked->moment),
        cc_at_option(&asked->moment),
        cc_molecule_option(&asked->moment),
        {0},
    };
    const cc_command command = {"conicast convert", "Writes a world in another format, or as a mesh.",
                                options};
    return cc_options_read(&command, count, arguments);
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return !stat(path, &one) && !stat(other_path, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool check_request(const request *asked, cc_error *error)
{
    if (is_same_file(asked->in_path, asked->out_path))
        return cc_fail(error, "this is the input file; choose another name for the output");
    if (cc_world_can_save(asked->out_path) && (asked->moment.clip || asked->moment.has_seconds))
        return cc_fail(error, "--clip and --at apply only to meshes; a world file keeps all its clips");
    if (cc_world_can_save(asked->out_path))
        return !(asked->has_tolerance || asked->has_box) ||
               cc_fail(error, "--tolerance and --box apply only to meshes: .ply, .stl and .glb");
    if (!cc_mesh_can_save(asked->out_path))
        return cc_fail(error, "the output's name must end in .yaml, .json, .ccw, .ply, .stl or .glb");
    if (asked->has_tolerance && !(asked->tolerance > 0))
        return cc_fail(error, "--tolerance must be positive, got %g", asked->tolerance);
    for (int axis = 0; asked->has_box && axis < 3; axis++)
        if (asked->corners[axis] == asked->corners[axis + 3])
            return cc_fail(error, "the corners of --box must differ in %c", "xyz"[axis]);
    return true;
}

static int save_world(const request *asked)
{
    cc_error error;
    cc_world *world = cc_console_load_world(asked->in_path, &asked->moment.molecule, &error);
    if (!world)
        return cc_console_report(asked->in_path, &error);
    bool is_saved = cc_world_save(world, asked->out_path, &error);
    cc_world_free(world);
    return is_saved ? EXIT_SUCCESS : cc_console_report(asked->out_path, &error);
}

static cc_box box_between(const double corners[6])
{
    cc_box box = CC_NOWHERE;
    cc_box_include(&box, cc_vec_of(corners[0], corners[1], corners[2]));
    cc_box_include(&box, cc_vec_of(corners[3], corners[4], corners[5]));
    return box;
}

static void warn_of_rounding(const request *asked, const cc_box *bounds)
{
    double size = cc_largest(cc_box_half(bounds)), rounding = 0x1p-24 * cc_largest(cc_box_centre(bounds));
    if (cc_box_is_empty(bounds) || rounding <= (asked->has_tolerance ? asked->tolerance : size / 2000))
        return;
    cc_error warning;
    cc_fail(&warning,
            "warning: mesh files hold 32-bit floats, which round by %.2g this far from the origin; move the "
            "world nearer",
            rounding);
    cc_console_report(asked->out_path, &warning);
}

static int save_mesh(const request *asked)
{
    cc_error error;
    cc_scene *scene = cc_moment_load_scene(&asked->moment, asked->in_path, &error);
    if (!scene)
        return cc_console_report(asked->in_path, &error);
    int status = EXIT_SUCCESS;
    cc_export_options options = {asked->tolerance,
                                 asked->has_box ? box_between(asked->corners) : CC_EVERYWHERE};
    if (!asked->has_box && !cc_scene_facts_of(scene)->is_bounded) {
        cc_fail(&error, "the world is unbounded; say which part to mesh with --box X,Y,Z,X,Y,Z");
        status = cc_console_report(asked->in_path, &error);
    } else if (!cc_scene_save_mesh(scene, &options, asked->out_path, &error)) {
        status = cc_console_report(asked->out_path, &error);
    } else {
        warn_of_rounding(asked, asked->has_box ? &options.box : &cc_scene_facts_of(scene)->bounds);
    }
    cc_scene_free(scene);
    return status;
}

int cc_command_convert(int count, char **arguments)
{
    request asked = {0};
    int status = read_request(&asked, count, arguments);
    if (status != CC_OPTIONS_PROCEED)
        return status;
    cc_error error;
    if (!check_request(&asked, &error))
        return cc_console_report(asked.out_path, &error);
    return cc_world_can_save(asked.out_path) ? save_world(&asked) : save_mesh(&asked);
}
