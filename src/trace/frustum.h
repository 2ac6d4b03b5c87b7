/* Finds the leaves that a block of rays could hit, without casting any. */
#ifndef CC_TRACE_FRUSTUM_H
#define CC_TRACE_FRUSTUM_H

#include "trace/tracer.h"
#include "world/survey.h"

/* Calls `visit` for each leaf, hidden or not, whose faces may lie within the pyramid around a grid's rays, in
 * no order, until it returns false or very many groups have been searched. Returns whether all were visited.
 * The leaves' materials are not set. */
bool cc_frustum_survey(const cc_scene *scene, const cc_lens *lens, const cc_grid *grid,
                       bool (*visit)(void *, const cc_found_leaf *), void *context);

#endif
