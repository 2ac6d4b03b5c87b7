/* A world made ready to trace and mesh. It never changes, so any number of threads may read it. */
#ifndef CC_WORLD_SCENE_H
#define CC_WORLD_SCENE_H

#include "world/world.h"

typedef struct cc_scene cc_scene;

typedef struct cc_scene_facts {
    const char *name;     /* NULL when untitled */
    uint64_t shape_count; /* every use counted; a list of triangles is one shape */
    bool is_bounded;
    cc_box bounds; /* around the bounded shapes; empty when there are none */
    cc_vec up;
    bool has_own_camera;
    cc_camera camera; /* the world's own, or one that frames `bounds` */
    uint8_t background[3];
    const cc_material *materials; /* the world's, the default one, and then CC_TINT_COUNT tints */
    size_t material_count;        /* without the tints */
    bool has_auto_cut;
    cc_cutaway first_cut; /* the world's own, or with `has_auto_cut` one that faces `camera` */
    uint64_t empty_count; /* nodes whose cuts leave nothing to draw */
    cc_error first_empty;
    uint32_t mover_count; /* frames that clips move, and bodies */
    uint32_t body_count;
    double eye_height; /* of the avatars, or of a person in metres */
    double gravity;    /* a length a second squared, against `up` */
    double duration;   /* seconds until every clip has played once */
} cc_scene_facts;

/* The scene copies what it needs, so `world` may be freed. NULL on failure, and `error` says why. */
cc_scene *cc_scene_build(const cc_world *world, cc_error *error);
/* A scene lasts until it has been freed once more than it has been retained. Both are safe on any thread. */
cc_scene *cc_scene_retain(const cc_scene *scene);
void cc_scene_free(const cc_scene *scene); /* accepts NULL */

/* A scene is built at time 0. This moves it to another, once, before it is shared. False when memory runs
 * out. */
bool cc_scene_pose(cc_scene *scene, double seconds);

/* The scene at another time, sharing all that does not move. NULL when memory runs out. */
cc_scene *cc_scene_at(const cc_scene *scene, double seconds);

/* The same two for a viewer with a clock of its own, which bodies do not follow. */
typedef struct cc_times {
    double clip_seconds, body_seconds;
} cc_times;
bool cc_scene_pose_times(cc_scene *scene, cc_times times);
cc_scene *cc_scene_at_times(const cc_scene *scene, cc_times times);

/* Moves a result of cc_scene_at_times() that nobody else holds. The new pose lives in `arena`, which is
 * cleared first, so a run of poses allocates nothing. False when memory runs out, and it can then only be
 * freed. */
struct cc_arena;
bool cc_scene_repose(cc_scene *posed, cc_times times, struct cc_arena *arena);

const cc_scene_facts *cc_scene_facts_of(const cc_scene *scene);

#endif
