/* The program's commands. Each takes the arguments after its name, and returns the exit status. */
#ifndef CC_SERVER_COMMANDS_H
#define CC_SERVER_COMMANDS_H

#include <uv.h>

#include "cpus.h"
#include "proto/options.h"

int cc_command_serve(int count, char **arguments);
int cc_command_info(int count, char **arguments);
int cc_command_render(int count, char **arguments);
int cc_command_convert(int count, char **arguments);
int cc_command_pose(int count, char **arguments);
int cc_command_locate(int count, char **arguments);
int cc_command_collide(int count, char **arguments);

/* Options that several commands share. Each sets its target to the default. */

static inline cc_option cc_world_operand(const char **path)
{
    *path = NULL;
    return (cc_option){
        "WORLD", CC_OPTION_OPERAND, path, .is_required = true,
        .help = "A world (.yaml, .json, .ccw, .nff) or a model (.xml, .csg, .pdb, .cif, .x, .bvh, .gltf, "
                ".glb), gzipped or not"};
}

static inline cc_option cc_workers_option(uint64_t *count)
{
    *count = cc_cpus_available();
    return (cc_option){"workers",
                       CC_OPTION_INTEGER,
                       count,
                       "N",
                       "Threads that build trees and cast rays (default: one for each CPU)",
                       .low = 1,
                       .high = 1024};
}

static inline cc_option cc_json_option(bool *is_json)
{
    *is_json = false;
    return (cc_option){"json", CC_OPTION_FLAG, is_json, .help = "Print one JSON object"};
}

#endif
