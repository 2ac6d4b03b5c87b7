/* Makes and ends a viewer, and takes in what its client says. None of it casts a ray. */
#include <stdlib.h>

#include "sample/viewer_parts.h"

cc_viewer *cc_viewer_create(const cc_scene *scene, cc_mesh_cache *cache)
{
    cc_viewer *viewer = calloc(1, sizeof *viewer);
    if (!viewer)
        return NULL;
    viewer->scenery.snapshot = cc_scene_retain(scene);
    viewer->scene = cc_scene_retain(scene);
    cc_feed_note_scene(&viewer->rigs.feed, scene);
    viewer->schedule = CC_FIRST_SCHEDULE;
    viewer->pace = CC_FIRST_PACE;
    viewer->changed_box = CC_NOWHERE;
    viewer->posed_seconds = NAN;
    viewer->next_stand_in_seconds = -INFINITY;
    const cc_map *frames = &viewer->rigs.first_frame_of_rig;
    viewer->patches = (cc_patches){.cache = cache, .held = &viewer->held, .first_frame_of_rig = frames};
    viewer->bricks = (cc_bricks){.cache = cache, .held = &viewer->held, .first_frame_of_rig = frames};
    viewer->view_mesh = (cc_view_mesh){
        .held = &viewer->held, .cover = {&viewer->patches.first_piece_of_leaf, .bricks = &viewer->bricks}};
    return viewer;
}

void cc_viewer_free(cc_viewer *viewer)
{
    if (!viewer)
        return;
    cc_pass_free(&viewer->pass);
    free(viewer->first_piece_bits);
    cc_patches_free(&viewer->patches);
    cc_bricks_free(&viewer->bricks);
    cc_view_mesh_free(&viewer->view_mesh);
    cc_held_free(&viewer->held);
    cc_rigs_free(&viewer->rigs);
    cc_scene_free(viewer->posed);
    cc_arena_free(&viewer->pose);
    cc_scene_free(viewer->scene);
    cc_scenery_free(&viewer->scenery);
    free(viewer);
}

void cc_viewer_set_settings(cc_viewer *viewer, const cc_view_settings *settings)
{
    viewer->settings = *settings;
    viewer->has_settings = true;
    cc_schedule_set_settings(&viewer->schedule, settings);
    cc_pace_hurry(&viewer->pace);
}

void cc_viewer_set_view(cc_viewer *viewer, const cc_view *view, double now_seconds)
{
    cc_motion_observe(&viewer->motion, view);
    cc_schedule_note_change(&viewer->schedule, CC_NEW_VIEW, now_seconds);
}

void cc_viewer_set_scene(cc_viewer *viewer, const cc_scene *scene)
{
    cc_scenery_set_snapshot(&viewer->scenery, scene);
    cc_feed_note_scene(&viewer->rigs.feed, scene);
}

bool cc_viewer_set_inspection(cc_viewer *viewer, const cc_inspection *inspection)
{
    return cc_scenery_set_inspection(&viewer->scenery, inspection);
}

void cc_viewer_set_clock(cc_viewer *viewer, double world_seconds, double now_seconds, bool is_paused)
{
    viewer->clock_offset = is_paused ? world_seconds : world_seconds - now_seconds;
    viewer->is_paused = is_paused;
    cc_schedule_note_change(&viewer->schedule, CC_NEW_VIEW, now_seconds);
    cc_pace_hurry(&viewer->pace);
    cc_rigs_restart(&viewer->rigs);
}

void cc_viewer_set_body_clock(cc_viewer *viewer, double offset_seconds)
{
    viewer->body_clock_offset = offset_seconds;
}

double cc_viewer_next_pass_seconds(const cc_viewer *viewer)
{
    return cc_schedule_earliest_seconds(&viewer->schedule);
}
