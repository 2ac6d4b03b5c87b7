/* A model on its way from a file to a world. The importer reads one model and ends, so all that the
 * model holds lasts as long as the program. Each call that returns false has filled `error`. */
#ifndef CC_FORMATS_IMPORT_MODEL_H
#define CC_FORMATS_IMPORT_MODEL_H

#include "formats/document.h"
#include "world/world.h"

typedef enum cc_model_format { CC_MODEL_X, CC_MODEL_BVH, CC_MODEL_GLTF, CC_MODEL_GLB } cc_model_format;

/* Parents come before their children. */
typedef struct cc_bone {
    const char *name;      /* NULL for a frame that assimp added */
    const char *read_name; /* what assimp calls it */
    const char *target;    /* what tracks call it; NULL until cc_model_add_clips() needs it */
    uint32_t parent;
    cc_affine parent_from_local, world_from_local; /* at rest */
    CC_LIST(cc_node) children;                     /* its shapes, and at last its bones too */
} cc_bone;

/* A track as the file has it. */
typedef struct cc_keys {
    uint32_t bone;
    cc_channel channel;
    cc_interpolation interpolation;
    size_t count;
    double *times;
    cc_value4 *values, *tangents;
} cc_keys;

typedef struct cc_take {
    const char *name; /* NULL or empty when unnamed */
    CC_LIST(cc_keys) tracks;
} cc_take;

typedef struct cc_model {
    const char *path;
    bool may_open_files;
    cc_model_format format;
    cc_bytes content;
    cc_error *error;
    cc_world world;
    CC_LIST(cc_bone) bones;
    cc_map bone_of_name; /* from the hash of a read_name to the first bone with it */
    CC_LIST(cc_take) takes;
    CC_LIST(cc_material) materials;
    CC_LIST(cc_part) parts;
} cc_model;

/* Zeroed memory, and text; NULL on failure. */
void *cc_model_alloc(cc_model *model, size_t count, size_t item_bytes);
char *cc_model_print(cc_model *model, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes one line for the program that started this one. `kind` is "warning" or "error". */
void cc_model_report(const char *kind, const cc_error *message);

/* Reads a file that the model refers to. Its `error` is not the model's, since a texture may be missing. */
bool cc_model_read_file(const cc_model *model, const char *name, cc_bytes *out, cc_error *error);

bool cc_model_add_bone(cc_model *model, const char *name, const char *read_name, uint32_t parent,
                       cc_affine parent_from_local);
uint32_t cc_model_find_bone(const cc_model *model, const char *read_name); /* CC_NONE when absent */
bool cc_model_hang(cc_model *model, uint32_t bone, cc_node shape);

/* Finds or adds a material like `look`, whose name is only a suggestion. CC_NONE on failure. */
uint32_t cc_model_material(cc_model *model, cc_material look);

/* Turns the takes into the world's clips, and then the bones into its nodes. */
bool cc_model_add_clips(cc_model *model);
bool cc_model_finish(cc_model *model);

#define CC_BLANK_NODE ((cc_node){.material = CC_NONE, .part = CC_NONE})

static inline cc_vec cc_vec_of_value(cc_value4 value)
{
    return cc_vec_of(value.at[0], value.at[1], value.at[2]);
}

/* Rounds at the place of the last of `digits` significant digits of `scale`. */
double cc_round_beside(double number, double scale, int digits);
cc_vec cc_round_vec(cc_vec v, double scale, int digits);

/* The angles that `rotate` needs for a unit quaternion, to `places` decimal places. */
cc_vec cc_degrees_of_rotation(cc_value4 rotation, int places);

/* Gives the node this transform: as steps, which are easier to edit, unless it shears. */
bool cc_model_place(cc_model *model, cc_node *node, const cc_affine *map);

/* Gives the node a pose, unless these steps do nothing. */
bool cc_model_turn(cc_model *model, cc_node *node, cc_vec scale, cc_vec degrees);

#endif
