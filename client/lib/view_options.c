#include "client/lib/view_options.h"

#include <math.h>
#include <string.h>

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
