/* Cuts triangles that dwarf the view, such as a floor seen from just above it, into pieces that shrink
 * towards the eye. Software rasterisers get their depth wrong otherwise. */
#ifndef CC_NATIVE_GRADING_H
#define CC_NATIVE_GRADING_H

#include "client/native/geometry.h"
#include "client/native/pose.h"

/* The grading for one viewpoint. */
typedef struct cc_grading {
    triple eye;
    double longest; /* edges up to this long are left alone */
    uint32_t cuts_left;
} cc_grading;

typedef struct cc_grading_extent {
    double radius; /* about the anchor */
    double longest_edge;
} cc_grading_extent;

cc_grading cc_grading_start(const cc_wire_pose *pose);

/* Whether what was cut for `old` will do for `wanted`. */
bool cc_grading_serves(const cc_grading *old, const cc_grading *wanted);

cc_grading_extent cc_grading_measure(const cc_client_mesh *mesh);

/* A quick test, which nearly every placement fails. */
bool cc_grading_may_cut(const cc_grading *grading, const cc_client_placement *placement,
                        cc_grading_extent extent);

/* `draft` holds the placement's mesh. False if memory runs out. */
bool cc_grading_cut(cc_grading *grading, const cc_client_placement *placement, cc_draft *draft);

#endif
