#include "walkway.h"

#include <stdlib.h>

static const double pose_life_seconds = 0.004;

struct cc_walkway {
    cc_pool *pool;
    size_t job_count;
    /* The thread's while there are jobs. */
    cc_prober *prober;
    const cc_scene *source, *posed;
    double posed_seconds;
};

cc_walkway *cc_walkway_create(uv_loop_t *loop, cc_error *error)
{
    cc_walkway *walkway = calloc(1, sizeof *walkway);
    if (!walkway || !(walkway->prober = cc_prober_create()))
        cc_fail_memory(error);
    else if ((walkway->pool = cc_pool_create(loop, 1, 0, error)))
        return walkway;
    cc_walkway_free(walkway);
    return NULL;
}

void cc_walkway_stop(cc_walkway *walkway)
{
    if (walkway)
        cc_pool_stop(walkway->pool);
}

void cc_walkway_free(cc_walkway *walkway)
{
    if (!walkway)
        return;
    cc_pool_free(walkway->pool);
    cc_prober_free(walkway->prober);
    free(walkway);
}

bool cc_walkway_submit(cc_walkway *walkway, cc_job *job)
{
    bool is_taken = cc_pool_submit(walkway->pool, job);
    walkway->job_count += is_taken;
    return is_taken;
}

static void forget_pose(cc_walkway *walkway)
{
    cc_scene_free(walkway->posed);
    cc_scene_free(walkway->source);
    walkway->posed = walkway->source = NULL;
}

void cc_walkway_note_finish(cc_walkway *walkway)
{
    if (--walkway->job_count == 0)
        forget_pose(walkway);
}

bool cc_walkway_pose(cc_walkway *walkway, const cc_scene *scene, double *seconds, cc_surroundings *around)
{
    if (!walkway->posed || walkway->source != scene ||
        *seconds > walkway->posed_seconds + pose_life_seconds) {
        forget_pose(walkway);
        walkway->posed_seconds = fmax(*seconds, walkway->posed_seconds);
        walkway->source = cc_scene_retain(scene);
        walkway->posed = cc_scene_at(scene, walkway->posed_seconds);
    }
    *seconds = walkway->posed_seconds;
    *around = (cc_surroundings){.prober = walkway->prober, .scene = walkway->posed};
    return walkway->posed != NULL;
}
