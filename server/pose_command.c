#include <stdlib.h>

#include "commands.h"
#include "console.h"
#include "moment.h"
#include "world/frames.h"

static void print_matrix(const cc_affine *map)
{
    for (int i = 0; i < 16; i++) {
        fputs(i ? ", " : "[", stdout);
        cc_console_print_number(i % 4 == 3 ? i == 15 : (i < 12 ? map->axis[i / 4] : map->origin).at[i % 4]);
    }
    putchar(']');
}

static void print_frames(cc_frames *frames, bool is_json)
{
    const char *separator = "";
    fputs(is_json ? "{\"frames\": {" : "", stdout);
    for (uint32_t i = 0; i < cc_frames_count(frames); i++) {
        if (!cc_frames_label(frames, i))
            continue;
        const cc_affine *map = cc_frames_world_from_local(frames, i);
        fputs(separator, stdout);
        cc_console_print_string(cc_frames_label(frames, i));
        if (is_json) {
            fputs(": ", stdout);
            print_matrix(map);
            separator = ", ";
        } else {
            printf(" at %g,%g,%g\n", map->origin.x + 0.0, map->origin.y + 0.0, map->origin.z + 0.0);
        }
    }
    fputs(is_json ? "}}\n" : "", stdout);
}

int cc_command_pose(int count, char **arguments)
{
    const char *path;
    bool is_json;
    cc_moment moment = {0};
    const cc_option options[] = {cc_world_operand(&path),     cc_clip_option(&moment),  cc_at_option(&moment),
                                 cc_molecule_option(&moment), cc_json_option(&is_json), {0}};
    const cc_command command = {"conicast pose", "Gives where each named frame is at a time.", options};
    int status = cc_options_read(&command, count, arguments);
    if (status != CC_OPTIONS_PROCEED)
        return status;

    cc_error error;
    cc_world *world = cc_moment_load_world(&moment, path, &error);
    cc_frames *frames = world ? cc_frames_create(world, &error) : NULL;
    if (frames) {
        cc_frames_pose(frames, moment.seconds);
        print_frames(frames, is_json);
    }
    status = frames ? EXIT_SUCCESS : cc_console_report(path, &error);
    cc_frames_free(frames);
    cc_world_free(world);
    return status;
}
