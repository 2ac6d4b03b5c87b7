/* Finds what a scene has in a box or at a point, through its trees. */
#ifndef CC_WORLD_SURVEY_H
#define CC_WORLD_SURVEY_H

#include "base/effort.h"
#include "universe/locate.h"
#include "world/layout.h"

/* A leaf as a survey comes to it. It lasts for the call that it is given to. */
typedef struct cc_found_leaf {
    uint64_t number;
    const cc_shape *shape;
    uint32_t material;
    cc_mount mount; /* its parent is the world */
} cc_found_leaf;

/* Where an item stands in the world, given where its group does, or NULL if that has the world's space. */
cc_mount cc_item_mount(const cc_item *item, const cc_mount *group_mount);

/* Calls `visit` once for each leaf, hidden or not, whose faces or matter may meet a finite box of the world,
 * in no order, until it returns false. Returns whether all were visited. A cell model counts only within its
 * bounds. */
bool cc_scene_survey(const cc_scene *scene, const cc_box *box, bool (*visit)(void *, const cc_found_leaf *),
                     void *context);

/* The same, but it also stops once the effort is spent. Each leaf or group near the box is a small step. */
bool cc_scene_survey_within(cc_effort *effort, const cc_scene *scene, const cc_box *box,
                            bool (*visit)(void *, const cc_found_leaf *), void *context);

/* For a survey of one small place. Uses of uses can put trillions of leaves there. */
#define CC_LOCAL_EFFORT (&(cc_effort){.most_steps = 1 << 18})

/* Whether a point of its own space is within a shape that is a closed solid. */
bool cc_shape_holds(const cc_shape *shape, cc_vec point);

typedef struct cc_finding {
    uint64_t leaf;
    uint32_t material; /* CC_NONE for void */
    cc_place place;    /* in a cell model; otherwise it has no steps and no cell */
} cc_finding;

/* What holds a point, whatever is hidden or cut away, and beyond the box that an infinite model is drawn in.
 * Where leaves overlap, matter comes before void, and then the lowest number. False if nothing does. */
bool cc_scene_locate(const cc_scene *scene, cc_vec point, cc_finding *finding);

/* The material or tint that a cut face shows at a point, warnings included, and the leaf that gives it. Of
 * shown leaves that overlap, the lowest number has it. CC_NONE if it shows nothing. */
uint32_t cc_scene_cut_paint(const cc_scene *scene, cc_vec point, uint64_t *leaf);

#endif
