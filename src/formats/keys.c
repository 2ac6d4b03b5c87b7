#include "formats/keys.h"

const char *const cc_world_keys[CC_WORLD_KEYS + 1] = {
    [CC_WORLD_CONICAST] = "conicast", [CC_WORLD_SCHEMA] = "$schema",
    [CC_WORLD_NAME] = "name",         [CC_WORLD_UP] = "up",
    [CC_WORLD_GRAVITY] = "gravity",   [CC_WORLD_BACKGROUND] = "background",
    [CC_WORLD_CAMERA] = "camera",     [CC_WORLD_CUT] = "cut",
    [CC_WORLD_HIDE] = "hide",         [CC_WORLD_MATERIALS] = "materials",
    [CC_WORLD_PARTS] = "parts",       [CC_WORLD_CLIPS] = "clips",
    [CC_WORLD_AVATARS] = "avatars",   [CC_WORLD_NODES] = "nodes",
};

#define NODE_KEYS                                                                                            \
    [CC_NODE_NAME] = "name", [CC_KEY_SPHERE] = "sphere", [CC_KEY_ELLIPSOID] = "ellipsoid",                   \
    [CC_KEY_BOX] = "box", [CC_KEY_CYLINDER] = "cylinder", [CC_KEY_CONE] = "cone",                            \
    [CC_KEY_CAPSULE] = "capsule", [CC_KEY_PARABOLOID] = "paraboloid", [CC_KEY_HYPERBOLOID] = "hyperboloid",  \
    [CC_KEY_PLANE] = "plane", [CC_KEY_QUADRIC] = "quadric", [CC_KEY_TRIANGLES] = "triangles",                \
    [CC_KEY_UNION] = "union", [CC_KEY_INTERSECTION] = "intersection", [CC_KEY_DIFFERENCE] = "difference",    \
    [CC_KEY_TORUS] = "torus", [CC_KEY_CELLS] = "cells", [CC_KEY_LATTICE] = "lattice", [CC_NODE_USE] = "use", \
    [CC_NODE_MATERIAL] = "material", [CC_NODE_INVERT] = "invert", [CC_NODE_SHELL] = "shell",                 \
    [CC_NODE_CLIP] = "clip", [CC_NODE_KEEP] = "keep", [CC_NODE_PATCH] = "patch", [CC_NODE_SCALE] = "scale",  \
    [CC_NODE_ROTATE] = "rotate", [CC_NODE_TRANSLATE] = "translate", [CC_NODE_MATRIX] = "matrix",             \
    [CC_NODE_PLAY] = "play", [CC_NODE_POSE] = "pose", [CC_NODE_INCLUDE] = "include",                         \
    [CC_NODE_MOLECULE] = "molecule", [CC_NODE_BODY] = "body", [CC_NODE_CHILDREN] = "children"

const char *const cc_node_keys[CC_NODE_KEYS + 1] = {NODE_KEYS};
const char *const cc_cell_keys[CC_CELL_KEYS + 1] = {
    NODE_KEYS, [CC_CELL_ID] = "id", [CC_CELL_VOID] = "void", [CC_CELL_FILL] = "fill"};

const char *const cc_camera_keys[] = {"eye", "look", "up", "fov", NULL};
const char *const cc_avatars_keys[] = {"use", "walk", "eye_height", "facing", NULL};
const char *const cc_body_key_names[] = {"density", "mass", "friction", "bounce", "velocity", "spin", NULL};
const char *const cc_material_keys[] = {"color", "metal", "gloss", "glow", "id", NULL};
const char *const cc_cut_keys[] = {"plane", "box", "wedge", "sphere", NULL};
const char *const cc_lattice_key_names[] = {"id",     "hex",   "pitch", "count", "rings",
                                            "layers", "outer", "tiles", NULL};
const char *const cc_clip_keys[] = {"x", "y", "z", NULL};
const char *const cc_patch_keys[] = {"points", "apex", "rest", NULL};
const char *const cc_quadric_keys[] = {"xx", "yy", "zz", "xy", "xz", "yz", "x", "y", "z", "c", NULL};
const char *const cc_triangles_keys[] = {"points", "faces", "normals", NULL};

const char *const cc_play_keys[] = {"clip", "speed", "offset", "start", "loop", "fade", "from", NULL};
const char *const cc_from_keys[] = {"clip", "speed", "offset", "start", "loop", NULL};
const char *const cc_motion_keys[] = {"duration", "frames", NULL};
const char *const cc_channel_keys[] = {"translate", "rotate", "scale", NULL};
const char *const cc_track_keys[] = {"times", "values", "interpolation", "tangents", NULL};
const char *const cc_interpolation_names[] = {"linear", "step", "cubic", NULL};

const cc_size_keys cc_sized_shapes[CC_KEY_TORUS + 1] = {
    [CC_KEY_SPHERE] = {{"radius"}, {1}},
    [CC_KEY_ELLIPSOID] = {{"radii"}, {3}},
    [CC_KEY_BOX] = {{"size"}, {3}},
    [CC_KEY_CYLINDER] = {{"radius", "height"}, {1, 1}},
    [CC_KEY_CONE] = {{"radii", "height"}, {2, 1}},
    [CC_KEY_CAPSULE] = {{"radius", "height"}, {1, 1}},
    [CC_KEY_PARABOLOID] = {{"radius", "height"}, {1, 1}},
    [CC_KEY_HYPERBOLOID] = {{"waist", "radius", "height"}, {1, 1, 1}},
    [CC_KEY_TORUS] = {{"radius", "tube"}, {1, 2}},
};
