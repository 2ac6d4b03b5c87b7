/* A viewer driven directly, with a client that checks each delta against the protocol's rules. */
#ifndef TESTS_ENGINE_CLIENT_H
#define TESTS_ENGINE_CLIENT_H

#include "engine/canvas.h"
#include "engine/scenes.h"
#include "sample/viewer.h"

enum { MOST_IDS = 1 << 17 };

enum { MOST_FRAMES = 1 << 10 };

typedef struct held_frame {
    bool is_held;
    cc_new_frame definition;
    CC_LIST(cc_key) keys[CC_CHANNELS];
} held_frame;

typedef struct client {
    cc_scene *scene;
    cc_mesh_cache *cache;
    cc_workspace *workspace;
    cc_viewer *viewer;
    cc_view_settings settings;
    cc_view view;
    cc_inspection inspection;
    double seconds, waited_seconds, load;
    cc_compact_mesh *meshes[MOST_IDS];
    cc_placement placements[MOST_IDS];
    bool is_placed[MOST_IDS];
    uint32_t id_limit, answered_id;
    held_frame frames[MOST_FRAMES];
    double world_seconds;
    uint64_t meshes_received, keys_received;
    uint64_t triangles, memory_bytes, numbers_received, rays;
} client;

#define UNIFORM ((cc_view_settings){1, 0, 0, false, CC_MESH_AUTO, 4000000, 1 << 28})
#define HEADSET ((cc_view_settings){1, 8, 0.25, false, CC_MESH_AUTO, 4000000, 1 << 28})

static inline void change_settings(client *c, cc_view_settings settings)
{
    c->settings = settings;
    cc_viewer_set_settings(c->viewer, &settings);
}

/* Takes over the scene. */
static inline client *open_client(cc_scene *scene, cc_view_settings settings, uint32_t width, uint32_t height)
{
    client *c = calloc(1, sizeof *c);
    c->scene = scene;
    c->cache = cc_mesh_cache_create(1 << 20);
    c->workspace = cc_workspace_create();
    c->viewer = cc_viewer_create(scene, c->cache);
    c->view = (cc_view){.width = width, .height = height, .gaze = {0.5, 0.5}};
    change_settings(c, settings);
    return c;
}

/* Takes over the scene. */
static inline void change_scene(client *c, cc_scene *scene)
{
    cc_scene_free(c->scene);
    cc_viewer_set_scene(c->viewer, c->scene = scene);
}

/* The names must last. */
static inline void inspect(client *c, cc_inspection inspection)
{
    c->inspection = inspection;
    assert_true(cc_viewer_set_inspection(c->viewer, &inspection));
}

static inline void close_client(client *c)
{
    for (size_t i = 0; i < MOST_IDS; i++)
        free(c->meshes[i]);
    for (size_t i = 0; i < (size_t)MOST_FRAMES * CC_CHANNELS; i++)
        free(c->frames[i / CC_CHANNELS].keys[i % CC_CHANNELS].items);
    cc_viewer_free(c->viewer);
    cc_workspace_free(c->workspace);
    cc_mesh_cache_free(c->cache);
    cc_scene_free(c->scene);
    free(c);
}

static inline void unplace(client *c, uint32_t id)
{
    assert_true(c->is_placed[id] && c->meshes[c->placements[id].mesh]);
    c->triangles -= c->meshes[c->placements[id].mesh]->triangle_count;
    c->memory_bytes -= 96;
    c->is_placed[id] = false;
}

static inline cc_vec rounded(cc_vec v, double step)
{
    return step > 0 ? cc_scale(V(round(v.x / step), round(v.y / step), round(v.z / step)), step) : v;
}

/* As the protocol's forms would deliver it. */
static inline cc_affine delivered(const cc_placement *placement)
{
    const cc_affine *exact = &placement->world_from_mesh;
    double radius = rounded(V(cc_length(exact->axis[0]), 0, 0), placement->step).x;
    cc_affine map = cc_affine_scaling(V(radius, radius, radius));
    map.origin = rounded(exact->origin, placement->step);
    for (int i = 0; i < 3 && placement->form != CC_FORM_BALL; i++)
        map.axis[i] = rounded(exact->axis[i], placement->step);
    if (placement->form == CC_FORM_ROD) {
        map.axis[0] = cc_scale(cc_perpendicular(map.axis[2]), radius);
        map.axis[1] = cc_cross(cc_unit(map.axis[2]), map.axis[0]);
    }
    return map;
}

static inline void apply_frames(client *c, const cc_delta *delta)
{
    for (size_t i = 0; i < delta->frame_count; i++) {
        const cc_new_frame *added = &delta->frames[i];
        assert_true(added->id < MOST_FRAMES && !c->frames[added->id].is_held &&
                    (added->parent == 0 || c->frames[added->parent].is_held));
        c->frames[added->id].is_held = true;
        c->frames[added->id].definition = *added;
    }
    for (size_t i = 0; i < delta->curve_count; i++) {
        const cc_curve *curve = &delta->curves[i];
        assert_true(c->frames[curve->frame].is_held && curve->key_count > 0);
        __typeof__(&c->frames[0].keys[0]) keys = &c->frames[curve->frame].keys[curve->channel];
        while (keys->count && keys->items[keys->count - 1].tick >= delta->keys[curve->first_key].tick)
            keys->count--;
        for (uint32_t j = 0; j < curve->key_count; j++, c->keys_received++) {
            cc_key key = delta->keys[curve->first_key + j];
            for (int k = 0; k < 4; k++)
                key.value.at[k] = round(key.value.at[k] / curve->step) * curve->step;
            assert_true(cc_list_push(keys, key));
        }
    }
}

static inline void release_frames(client *c, const cc_delta *delta)
{
    for (size_t i = 0; i < delta->released_count; i++) {
        held_frame *frame = &c->frames[delta->released[i]];
        assert_true(frame->is_held);
        frame->is_held = false;
        for (int channel = 0; channel < CC_CHANNELS; channel++)
            frame->keys[channel].count = 0;
    }
    for (uint32_t id = 0; (delta->released_count || delta->placement_count) && id < c->id_limit; id++)
        assert_true(!c->is_placed[id] || !c->placements[id].frame ||
                    c->frames[c->placements[id].frame].is_held);
}

/* As the protocol says to work it out, at the client's `world_seconds`. */
static inline cc_affine world_from_frame(const client *c, uint32_t id)
{
    if (id == 0)
        return CC_IDENTITY;
    const held_frame *frame = &c->frames[id];
    cc_steps steps = {{{{0}}, {{0, 0, 0, 1}}, {{1, 1, 1}}}};
    double tick = c->world_seconds / CC_TICK_SECONDS;
    for (cc_channel channel = 0; channel < CC_CHANNELS; channel++) {
        const cc_key *keys = frame->keys[channel].items;
        size_t count = frame->keys[channel].count, at = 0;
        while (at + 1 < count && (double)keys[at + 1].tick <= tick)
            at++;
        if (count) {
            const cc_key *next = &keys[at + 1 < count ? at + 1 : at];
            steps.of[channel] = cc_channel_mix(
                channel, keys[at].value, next->value,
                cc_clamp((tick - (double)keys[at].tick) / cc_max(1, (double)(next->tick - keys[at].tick)), 0,
                         1));
        }
    }
    cc_affine parent = world_from_frame(c, frame->definition.parent), local = cc_affine_of_steps(&steps);
    parent = cc_affine_compose(&parent, &frame->definition.base);
    return cc_affine_compose(&parent, &local);
}

static inline void apply_delta(client *c, const cc_delta *delta)
{
    apply_frames(c, delta);
    c->meshes_received += delta->mesh_count;
    for (size_t i = 0; i < delta->dropped_count; i++)
        unplace(c, delta->dropped[i]);
    for (const cc_new_mesh *added = delta->meshes; added < delta->meshes + delta->mesh_count; added++) {
        assert_true(added->id < MOST_IDS && !c->meshes[added->id] && added->mesh->triangle_count > 0);
        c->meshes[added->id] = cc_compact_copy(added->mesh);
        c->memory_bytes += 32 * added->mesh->vertex_count + 12 * added->mesh->triangle_count;
        c->numbers_received += 5 * added->mesh->vertex_count + 3 * added->mesh->triangle_count;
    }
    for (const cc_placement *placed = delta->placements; placed < delta->placements + delta->placement_count;
         placed++) {
        assert_true(placed->id < MOST_IDS && c->meshes[placed->mesh]);
        if (c->is_placed[placed->id])
            unplace(c, placed->id);
        c->placements[placed->id] = *placed;
        c->placements[placed->id].world_from_mesh = delivered(placed);
        c->is_placed[placed->id] = true;
        c->id_limit = placed->id < c->id_limit ? c->id_limit : placed->id + 1;
        c->triangles += c->meshes[placed->mesh]->triangle_count;
        c->memory_bytes += 96;
        c->numbers_received += 6;
    }
    for (size_t i = 0; i < delta->forgotten_count; i++) {
        cc_compact_mesh **mesh = &c->meshes[delta->forgotten[i]];
        assert_non_null(*mesh);
        c->memory_bytes -= 32 * (*mesh)->vertex_count + 12 * (*mesh)->triangle_count;
        free(*mesh);
        *mesh = NULL;
    }
    for (uint32_t id = 0; delta->forgotten_count && id < c->id_limit; id++)
        assert_true(!c->is_placed[id] || c->meshes[c->placements[id].mesh]);
    release_frames(c, delta);
    assert_at_most((double)c->triangles, (double)c->settings.triangles);
    assert_at_most((double)c->memory_bytes, (double)c->settings.memory_bytes);
}

static inline cc_step_result step(client *c)
{
    cc_step_result result;
    assert_true(cc_viewer_step(c->viewer, c->workspace,
                               &(cc_step_input){c->seconds, 0.1, 1 << 16, 0, c->waited_seconds, c->load},
                               &result));
    if (result.has_update)
        apply_delta(c, &result.delta);
    c->answered_id = result.has_update ? result.view_id : c->answered_id;
    c->rays += result.rays;
    c->world_seconds = result.world_seconds;
    return result;
}

/* Moves the camera a twentieth of a second on, and lets the viewer do what it can in that time. */
static inline void move_to(client *c, cc_camera camera)
{
    c->view.id++;
    c->view.client_seconds = c->seconds += 0.0501;
    c->view.camera = camera;
    cc_viewer_set_view(c->viewer, &c->view, c->seconds);
    for (int steps = 0; step(c).wake_seconds <= c->seconds; steps++)
        assert_true(steps < 100000);
}

static inline void finish(client *c)
{
    for (int steps = 0;; steps++) {
        cc_step_result result = step(c);
        assert_true(steps < 100000);
        if (result.is_finished)
            return;
        assert_true(isfinite(result.wake_seconds));
        c->seconds = cc_max(c->seconds, result.wake_seconds);
    }
}

static inline void look_from(client *c, cc_vec eye, cc_vec look, double fov_degrees)
{
    move_to(c, (cc_camera){eye, look, V(0, 0, 1), fov_degrees});
    finish(c);
}

static inline cc_vec projected(const cc_lens *lens, const cc_placement *placement,
                               const cc_compact_mesh *mesh, uint32_t vertex)
{
    cc_vec p;
    for (int i = 0; i < 3; i++)
        p.at[i] = mesh->origin.at[i] + mesh->step.at[i] * mesh->positions[3 * vertex + i];
    if (mesh->is_perspective)
        p = cc_scale(V(p.x, p.y, 1), exp2(p.z));
    return on_screen(lens, cc_add(cc_affine_direction(&placement->world_from_mesh, p),
                                  cc_sub(placement->world_from_mesh.origin, lens->eye)));
}

typedef struct held_triangle {
    cc_vec corner[3]; /* from on_screen() */
    uint32_t material;
    bool is_uncut;
} held_triangle;

typedef void triangle_visitor(void *context, const held_triangle *triangle);

static inline void visit_triangles(const client *c, const cc_lens *lens, triangle_visitor *visit,
                                   void *context)
{
    for (uint32_t id = 0; id < c->id_limit; id++) {
        const cc_compact_mesh *mesh = c->is_placed[id] ? c->meshes[c->placements[id].mesh] : NULL;
        cc_placement placement = c->placements[id];
        cc_affine frame = world_from_frame(c, mesh ? placement.frame : 0);
        placement.world_from_mesh = cc_affine_compose(&frame, &placement.world_from_mesh);
        for (uint32_t i = 0; mesh && i < 3 * mesh->triangle_count; i += 3) {
            held_triangle triangle = {.material = mesh->materials ? mesh->materials[mesh->corners[i]]
                                                                  : placement.material,
                                      .is_uncut = mesh->is_uncut};
            for (int j = 0; j < 3; j++)
                triangle.corner[j] = projected(lens, &placement, mesh, mesh->corners[i + j]);
            visit(context, &triangle);
        }
    }
}

typedef struct painter {
    canvas picture;
    cc_removal removal;
} painter;

static inline void draw_triangle(void *context, const held_triangle *triangle)
{
    painter *with = context;
    paint_triangle(&with->picture, triangle->corner, triangle->material,
                   triangle->is_uncut ? NULL : &with->removal);
}

static inline canvas draw_held(const client *c, const cc_lens *lens)
{
    painter with = {open_canvas(lens), cc_removal_of(&c->inspection.cut)};
    visit_triangles(c, lens, draw_triangle, &with);
    return with.picture;
}

/* What `render` would show at the client's time, under its inspection. */
static inline canvas draw_exact(const client *c, const cc_lens *lens, int rows)
{
    cc_scene *inspected = cc_scene_inspected(c->scene, &c->inspection),
             *posed = cc_scene_at(inspected, c->world_seconds);
    canvas exact = trace_canvas(posed, lens, rows);
    cc_scene_free(posed);
    cc_scene_free(inspected);
    return exact;
}

static inline int count_bare_pixels(const client *c, const cc_lens *lens)
{
    canvas held = draw_held(c, lens);
    int count = 0;
    for (int pixel = 0; pixel < held.width * held.height; pixel++)
        count += held.depth[pixel] == INFINITY;
    close_canvas(&held);
    return count;
}

typedef struct verdict {
    int shown;       /* pixels where the scene has a surface */
    int wrong;       /* the held depth is not that of the scene anywhere within `slack` pixels */
    int see_through; /* of those, where it is farther than all of them, or absent */
} verdict;

/* Compares what the client would draw with one exact ray a pixel. */
static inline verdict judge(const client *c, const cc_lens *lens, int slack)
{
    int width = (int)lens->width, height = (int)lens->height;
    canvas held = draw_held(c, lens);
    canvas exact = draw_exact(c, lens, 1);
    verdict result = {0};
    for (int y = slack; y < height - slack; y++) {
        for (int x = slack; x < width - slack; x++) {
            double least = INFINITY, most = 0, depth = held.depth[y * width + x];
            for (int near_y = y - slack; near_y <= y + slack; near_y++) {
                for (int near_x = x - slack; near_x <= x + slack; near_x++) {
                    least = cc_min(least, exact.depth[near_y * width + near_x]);
                    most = cc_max(most, exact.depth[near_y * width + near_x]);
                }
            }
            bool is_too_far = depth > most * (1 + 1.5 * slack * lens->pixel);
            result.shown += isfinite(exact.depth[y * width + x]) != 0;
            result.wrong += is_too_far || depth < least * (1 - 1.5 * slack * lens->pixel);
            result.see_through += is_too_far;
        }
    }
    close_canvas(&exact);
    close_canvas(&held);
    return result;
}

static inline agreement judge_materials(const client *c)
{
    cc_lens lens = cc_lens_of(&c->view.camera, c->view.width, c->view.height);
    canvas held = draw_held(c, &lens), exact = draw_exact(c, &lens, CC_BLOCK_SIDE);
    agreement found = compare_canvases(&held, &exact, c->scene->facts.material_count + CC_TINT_COUNT);
    close_canvas(&held);
    close_canvas(&exact);
    return found;
}

static inline verdict judge_view(const client *c, int slack)
{
    cc_lens lens = cc_lens_of(&c->view.camera, c->view.width, c->view.height);
    return judge(c, &lens, slack);
}

#endif
