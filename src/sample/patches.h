/* Brings the patches that a client holds into line with what a pass saw, within its budget. */
#ifndef CC_SAMPLE_PATCHES_H
#define CC_SAMPLE_PATCHES_H

#include "sample/pass.h"
#include "sample/workspace.h"

/* A level is replaced once it is this much too coarse or too fine. The gap keeps levels from flickering. */
#define CC_TOO_COARSE 1.1
#define CC_TOO_FINE 4

typedef struct cc_aged {
    uint32_t last_seen, piece;
} cc_aged;

/* Zeroed, apart from `cache`, `held` and `first_frame_of_rig`, before use. */
typedef struct cc_patches {
    const cc_scene *scene;
    cc_mesh_cache *cache;
    cc_held *held;
    const cc_map *first_frame_of_rig;
    cc_map first_piece_of_leaf;
    cc_ids orphans;  /* first pieces of leaves that have left the scene */
    cc_cost limit;   /* on the held total; the viewer keeps it up to date */
    double share;    /* the triangles that patches may take; likewise */
    double pressure; /* see coarseness.h */

    cc_sight sight;
    bool sharpens, has_stand_in;
    bool is_partial;                          /* the pass saw too little of a held leaf to judge its level */
    uint32_t pass_number, first_pass_of_view; /* what was seen since the second is never dropped for room */
    CC_LIST(cc_sighting) wants;               /* most effect for each byte first */
    size_t wants_done, seen_count;
    bool was_intricate; /* the shape of the last want */
    bool is_waiting; /* the last want needs a mesh that another worker is making, and has gone to the back */
    double missing_area; /* of the wants not yet done that have nothing held */
    size_t refusals;     /* leaves of this view that had no room at all */
    size_t refusals_in_a_row;
    double seen_area, speck_area; /* of the last pass */
    double unfound_area;          /* a guess at how much lies between its rays and is not held */
    double lead_seconds;          /* how much further ahead than usual a moving camera should look */
    CC_LIST(uint8_t) ranks;

    cc_map piece_of_grain;
    double grain_pixels; /* their side; 0 while there are to be none */
    int stalled_passes;
    bool are_grains_outdated;

    bool has_swollen;      /* ever; see swelling.h */
    bool is_swept;         /* wholly, since the camera last moved */
    double swept_pressure; /* a lower one lets less poke through */
    uint32_t swept_piece;

    CC_LIST(cc_aged) by_age;
    size_t aged_done;
    bool is_by_age_current;
} cc_patches;

/* Replaces the wants with those of a finished pass. False when memory runs out. */
bool cc_patches_plan(cc_patches *patches, const cc_pass *pass, bool is_new_view);

static inline bool cc_patches_have_wants(const cc_patches *patches)
{
    return patches->wants_done < patches->wants.count;
}

/* The missing area, discounted by how far ahead it was seen: later passes will find more of it in time. */
static inline double cc_patches_urgent_area(const cc_patches *patches)
{
    return patches->missing_area / (1 + patches->lead_seconds / 0.15);
}

/* Whether the wants will take several slices. */
static inline bool cc_patches_are_costly(const cc_patches *patches)
{
    return patches->wants.count > 8000;
}

/* Only a moving camera's passes look past the screen. */
static inline bool cc_patches_are_moving(const cc_patches *patches)
{
    return patches->sight.margin > 0;
}

/* Serves the next want. Failures show in the workspace's journal, as for the next. */
void cc_patches_serve_next(cc_patches *patches, cc_workspace *workspace);

/* Drops what has gone unseen longest, seen lately or not, until the held total fits `limit` or no patch is
 * left. */
void cc_patches_shrink(cc_patches *patches, cc_journal *journal, cc_cost limit);

/* Drops only what this view has not seen. False if that is not enough. */
bool cc_patches_make_room(cc_patches *patches, cc_journal *journal, cc_cost limit);

/* Drops only what matters less than the sighting, until the total can grow by `change`. */
bool cc_patches_make_room_for(cc_patches *patches, cc_journal *journal, const cc_sighting *seen,
                              cc_cost change);

/* Sends a held leaf's placements again, in the paint that `scene` gives it. */
void cc_patches_repaint(cc_patches *patches, cc_journal *journal, const cc_scene *scene,
                        uint32_t first_piece);

/* Drops the leaves that `is_unwanted` picks. */
void cc_patches_drop_if(cc_patches *patches, cc_journal *journal,
                        bool (*is_unwanted)(void *context, const cc_scene *scene, uint64_t leaf),
                        void *context);

void cc_patches_rest(cc_patches *patches); /* frees what only a busy viewer needs */
void cc_patches_free(cc_patches *patches);

#endif
