/* Regions of space as Boolean expressions with bounds: what a .csg file is worked into before it becomes
 * nodes. NULL is the empty region. After a failure results mean nothing, but are safe to pass on. */
#ifndef CC_FORMATS_CSG_REGION_H
#define CC_FORMATS_CSG_REGION_H

#include "base/error.h"
#include "base/list.h"
#include "world/world.h"

/* OpenSCAD writes six digits, so places that differ by this share of their size may have been one. */
#define CC_CSG_ROUNDING 1e-5

typedef struct cc_csg_store {
    cc_arena scratch; /* holds the regions */
    cc_arena *kept;   /* the world's */
    size_t made;      /* operands and nodes so far, which are limited */
    size_t compared;  /* pairs of regions, likewise */
    cc_error *error;
    bool has_failed;
} cc_csg_store;

typedef enum cc_region_kind { CC_REGION_SHAPE, CC_REGION_ANY, CC_REGION_ALL, CC_REGION_NOT } cc_region_kind;

typedef struct cc_region {
    cc_region_kind kind;
    uint32_t material;     /* its first operand's */
    uint32_t line, column; /* likewise */
    uint32_t depth;        /* of the operations under it */
    double weight;         /* how many shapes it has, with every use counted */
    cc_box bounds;
    const cc_node *shape;   /* without a transform of its own */
    const cc_affine *frame; /* places the shape, or the first one under it */
    struct cc_region **operands;
    size_t count, capacity;
} cc_region;

typedef CC_LIST(cc_region *) cc_regions;

/* These record a failure in the store. The first two return NULL for it. */
void *cc_csg_alloc(cc_csg_store *store, cc_arena *arena, size_t count, size_t item_bytes);
void *cc_csg_copy(cc_csg_store *store, cc_arena *arena, const void *item, size_t item_bytes);
void cc_csg_need_memory(cc_csg_store *store, bool has_room);
bool cc_csg_count_pairs(cc_csg_store *store, size_t count); /* false after any failure */

/* `bounds` are in the shape's own space. */
cc_region *cc_region_of_shape(cc_csg_store *store, cc_node shape, const cc_box *bounds,
                              const cc_affine *frame);
cc_region *cc_region_not(cc_csg_store *store, cc_region *region);

/* The union (CC_REGION_ANY) or the intersection. `first` is used up: it may be changed and returned, so
 * nothing else may refer to it. `second` is only read. */
cc_region *cc_region_join(cc_csg_store *store, cc_region_kind kind, cc_region *first, cc_region *second);

/* A region that is the same within `box`, less operands that lie outside it. */
cc_region *cc_region_near(cc_csg_store *store, cc_region *region, const cc_box *box);

/* The same region, nested at most about a hundred deep. */
cc_region *cc_region_balanced(cc_csg_store *store, cc_region *region);

/* Whether two boxes meet, to within the file's rounding. */
bool cc_csg_boxes_touch(const cc_box *a, const cc_box *b);

/* Unites those of the regions from `first` on that have one material and bounds that touch. Keeps their
 * order, and drops the empty ones. */
void cc_regions_gather(cc_csg_store *store, cc_regions *list, size_t first);

/* Takes from each region what earlier ones of other materials hold. Some may become empty. */
void cc_regions_separate(cc_csg_store *store, cc_regions *list);

#endif
