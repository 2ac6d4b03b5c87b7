/* The keys of the world format. docs/world.schema.json lists the same ones. Each table ends with NULL. */
#ifndef CC_FORMATS_KEYS_H
#define CC_FORMATS_KEYS_H

#include "world/world.h"

enum { CC_WORLD_VERSION = 1, CC_DEFAULT_FOV_DEGREES = 45, CC_QUADRIC_TERMS = 10, CC_LARGEST_ID = INT32_MAX };

enum {
    CC_WORLD_CONICAST,
    CC_WORLD_SCHEMA,
    CC_WORLD_NAME,
    CC_WORLD_UP,
    CC_WORLD_GRAVITY,
    CC_WORLD_BACKGROUND,
    CC_WORLD_CAMERA,
    CC_WORLD_CUT,
    CC_WORLD_HIDE,
    CC_WORLD_MATERIALS,
    CC_WORLD_PARTS,
    CC_WORLD_CLIPS,
    CC_WORLD_AVATARS,
    CC_WORLD_NODES,
    CC_WORLD_KEYS
};

#define CC_DEFAULT_AVATARS \
    ((cc_avatars){.walk = CC_NONE, .eye_height = CC_DEFAULT_EYE_HEIGHT, .facing = {{0, -1, 0}}})

/* Between the first two lie the shapes, each at its cc_shape_key. */
enum {
    CC_NODE_NAME,
    CC_NODE_USE = CC_KEY_LATTICE + 1,
    CC_NODE_MATERIAL,
    CC_NODE_INVERT,
    CC_NODE_SHELL,
    CC_NODE_CLIP,
    CC_NODE_KEEP,
    CC_NODE_PATCH,
    CC_NODE_SCALE,
    CC_NODE_ROTATE,
    CC_NODE_TRANSLATE,
    CC_NODE_MATRIX,
    CC_NODE_PLAY,
    CC_NODE_POSE,
    CC_NODE_BODY,
    CC_NODE_INCLUDE,
    CC_NODE_MOLECULE,
    CC_NODE_CHILDREN,
    CC_NODE_KEYS
};

/* A cell has the keys of a node, and then these. */
enum { CC_CELL_ID = CC_NODE_KEYS, CC_CELL_VOID, CC_CELL_FILL, CC_CELL_KEYS };

extern const char *const cc_world_keys[],
    *const cc_node_keys[], *const cc_camera_keys[], *const cc_material_keys[],
                                                        *const cc_clip_keys[],
                                                            *const cc_patch_keys[],
                                                                *const cc_quadric_keys[],
                                                                    *const cc_triangles_keys[];

/* `from` has those before CC_PLAY_FADE. */
enum {
    CC_PLAY_CLIP,
    CC_PLAY_SPEED,
    CC_PLAY_OFFSET,
    CC_PLAY_START,
    CC_PLAY_LOOP,
    CC_PLAY_FADE,
    CC_PLAY_FROM,
    CC_PLAY_KEYS
};

extern const char *const cc_cell_keys[];
extern const char *const cc_lattice_key_names[];
extern const char *const cc_cut_keys[]; /* by cc_cutaway_kind, less one */
extern const char *const cc_avatars_keys[];
extern const char *const cc_body_key_names[];
extern const char *const cc_play_keys[];
extern const char *const cc_from_keys[];
extern const char *const cc_motion_keys[];  /* of an entry of `clips`; cc_clip_keys are those of the cut */
extern const char *const cc_channel_keys[]; /* by cc_channel */
extern const char *const cc_track_keys[];
extern const char *const cc_interpolation_names[]; /* by cc_interpolation */

/* The keys of a shape that is given by its sizes, and how many of cc_node.size each one fills. */
typedef struct cc_size_keys {
    const char *keys[4];
    uint32_t widths[3];
} cc_size_keys;

extern const cc_size_keys cc_sized_shapes[CC_KEY_TORUS + 1];

#endif
