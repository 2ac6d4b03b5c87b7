/* Between the public types and the engine's own. A cc_engine_world is a cc_scene under a name that may be
 * promised. */
#ifndef CC_API_BRIDGE_H
#define CC_API_BRIDGE_H

#include <stdio.h>

#include "api/engine.h"
#include "world/scene.h"

static inline const cc_scene *scene_of(const cc_engine_world *world)
{
    return (const cc_scene *)world;
}

static inline bool pass_on(const cc_error *cause, cc_engine_error *error)
{
    if (error) {
        *error = (cc_engine_error){.line = cause->line, .column = cause->column};
        snprintf(error->message, sizeof error->message, "%s", cause->message);
    }
    return false;
}

#endif
