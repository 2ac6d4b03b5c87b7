#include "translate.h"

#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "physics/walker.h"
#include "universe/showing.h"

struct cc_update_writer {
    cc_wire_packer *packer;
    CC_LIST(cc_wire_mesh) meshes;
    CC_LIST(cc_wire_placement) placements;
    CC_LIST(cc_wire_frame) frames;
    CC_LIST(cc_wire_curve) curves;
    CC_LIST(cc_wire_key) keys;
    CC_LIST(uint32_t) materials;
};

static void put_vector(double numbers[3], cc_vec vector)
{
    memcpy(numbers, vector.at, sizeof vector.at);
}

cc_view_settings cc_translate_settings(const cc_wire_settings *settings)
{
    static const cc_mesh_mode modes[] = {[CC_WIRE_MESH_AUTO] = CC_MESH_AUTO,
                                         [CC_WIRE_MESH_VIEW] = CC_MESH_VIEW,
                                         [CC_WIRE_MESH_PATCHES] = CC_MESH_PATCHES};
    return (cc_view_settings){.pixels = settings->pixels,
                              .fovea_degrees = settings->fovea_degrees,
                              .slope = settings->slope,
                              .sharpen = settings->sharpen,
                              .mesh = modes[settings->mesh],
                              .triangles = settings->triangles,
                              .memory_bytes = settings->memory_bytes};
}

cc_view cc_translate_camera(const cc_wire_camera *camera)
{
    const cc_wire_pose *pose = &camera->pose;
    return (cc_view){
        .id = camera->id,
        .client_seconds = camera->seconds,
        .camera = {cc_vec_from(pose->eye), cc_vec_from(pose->look), cc_vec_from(pose->up), pose->fov_degrees},
        .width = camera->width,
        .height = camera->height,
        .gaze = {camera->gaze[0], camera->gaze[1]}};
}

_Static_assert((int)CC_WIRE_CUT_PLANE == CC_CUTAWAY_PLANE && (int)CC_WIRE_CUT_BOX == CC_CUTAWAY_BOX &&
                   (int)CC_WIRE_CUT_WEDGE == CC_CUTAWAY_WEDGE && (int)CC_WIRE_CUT_SPHERE == CC_CUTAWAY_SPHERE,
               "the kinds of cut are numbered alike");

cc_inspection cc_translate_inspection(const cc_wire_inspection *inspection)
{
    cc_inspection result = {.cut.kind = (cc_cutaway_kind)inspection->cut.kind,
                            .hidden = inspection->hidden,
                            .hidden_count = inspection->hidden_count,
                            .is_only = inspection->is_only,
                            .is_by_cell = inspection->is_by_cell};
    memcpy(result.cut.numbers, inspection->cut.numbers, sizeof result.cut.numbers);
    return result;
}

static cc_wire_material wire_material(const cc_material *material)
{
    return (cc_wire_material){.name = cc_wire_text_of(material->name),
                              .color = {material->color[0], material->color[1], material->color[2]},
                              .metal = material->metal,
                              .gloss = material->gloss,
                              .glow = material->glow,
                              .has_id = material->has_id && material->id >= 0 &&
                                        material->id <= CC_WIRE_MAX_INTEGER,
                              .id = (uint64_t)material->id};
}

/* As many as a client can send back. Returns how many. */
static size_t list_hidden(const cc_scene_facts *facts, const char *names[static CC_WIRE_MAX_HIDDEN])
{
    enum { MOST_BYTES = 40 << 10 };
    size_t count = 0, bytes = 0;
    for (size_t i = 0; i < facts->material_count && count < CC_WIRE_MAX_HIDDEN; i++) {
        const cc_material *material = &facts->materials[i];
        if (material->starts_hidden && (bytes += strlen(material->name)) <= MOST_BYTES)
            names[count++] = material->name;
    }
    return count;
}

static cc_wire_gait wire_gait(const cc_scene_facts *facts)
{
    cc_gait gait = cc_gait_of(facts);
    return (cc_wire_gait){gait.eye_height, gait.radius,    gait.step_height, gait.slope_degrees,
                          gait.speed,      gait.run_speed, gait.jump_speed,  gait.gravity};
}

bool cc_translate_welcome(const cc_scene_facts *facts, const char *file_name, size_t material_count,
                          cc_wire_buffer *out)
{
    cc_wire_material *materials = calloc(material_count, sizeof *materials);
    if (!materials)
        return false;
    for (size_t i = 0; i < material_count; i++)
        materials[i] =
            wire_material(&facts->materials[i < facts->material_count ? i : facts->material_count - 1]);
    uint8_t tints[CC_TINT_COUNT][3];
    for (size_t i = 0; i < CC_TINT_COUNT; i++)
        memcpy(tints[i], facts->materials[facts->material_count + i].color, sizeof *tints);
    const char *hidden[CC_WIRE_MAX_HIDDEN];
    cc_wire_welcome welcome = {.name = cc_wire_text_of(facts->name ? facts->name : file_name),
                               .camera.fov_degrees = facts->camera.fov_degrees,
                               .has_bounds = !cc_box_is_empty(&facts->bounds),
                               .materials = materials,
                               .material_count = material_count,
                               .has_duration = facts->mover_count > 0,
                               .duration_seconds = facts->duration,
                               .tints = (const uint8_t(*)[3])tints,
                               .tint_count = CC_TINT_COUNT,
                               .has_gait = facts->gravity > 0,
                               .gait = wire_gait(facts),
                               .hidden = hidden,
                               .hidden_count = list_hidden(facts, hidden),
                               .cut.kind = (cc_wire_cut_kind)facts->first_cut.kind};
    memcpy(welcome.cut.numbers, facts->first_cut.numbers, sizeof welcome.cut.numbers);
    put_vector(welcome.up, facts->up);
    put_vector(welcome.camera.eye, facts->camera.eye);
    put_vector(welcome.camera.look, facts->camera.look);
    put_vector(welcome.camera.up, facts->camera.up);
    put_vector(welcome.low, facts->bounds.low);
    put_vector(welcome.high, facts->bounds.high);
    memcpy(welcome.background, facts->background, sizeof welcome.background);
    bool is_written = cc_wire_encode(&(cc_wire_message){CC_WIRE_WELCOME, .welcome = welcome}, out);
    free(materials);
    return is_written;
}

cc_update_writer *cc_update_writer_create(void)
{
    cc_update_writer *writer = calloc(1, sizeof *writer);
    if (writer && (writer->packer = cc_wire_packer_create()))
        return writer;
    free(writer);
    return NULL;
}

void cc_update_writer_free(cc_update_writer *writer)
{
    if (!writer)
        return;
    cc_wire_packer_free(writer->packer);
    free(writer->meshes.items);
    free(writer->placements.items);
    free(writer->frames.items);
    free(writer->curves.items);
    free(writer->keys.items);
    free(writer->materials.items);
    free(writer);
}

static cc_wire_mesh wire_mesh(const cc_new_mesh *added)
{
    const cc_compact_mesh *mesh = added->mesh;
    cc_wire_mesh wire = {.id = added->id,
                         .vertex_count = mesh->vertex_count,
                         .triangle_count = mesh->triangle_count,
                         .is_perspective = mesh->is_perspective,
                         .is_uncut = mesh->is_uncut,
                         .normal_max = mesh->normal_max,
                         .positions = mesh->positions,
                         .normals = mesh->normals,
                         .corners = mesh->corners,
                         .materials = mesh->materials};
    put_vector(wire.origin, mesh->origin);
    put_vector(wire.step, mesh->step);
    return wire;
}

static void put_map(double axis[3][3], double origin[3], const cc_affine *map)
{
    for (int i = 0; i < 3; i++)
        put_vector(axis[i], map->axis[i]);
    put_vector(origin, map->origin);
}

static cc_wire_placement wire_placement(const cc_placement *placement)
{
    static const cc_wire_form forms[] = {[CC_FORM_BALL] = CC_WIRE_BALL,
                                         [CC_FORM_ROD] = CC_WIRE_ROD,
                                         [CC_FORM_AFFINE] = CC_WIRE_AFFINE,
                                         [CC_FORM_EXACT] = CC_WIRE_EXACT};
    cc_wire_placement wire = {.id = placement->id,
                              .mesh = placement->mesh,
                              .material = placement->material,
                              .form = forms[placement->form],
                              .step = placement->step,
                              .frame = placement->frame};
    put_map(wire.axis, wire.origin, &placement->world_from_mesh);
    return wire;
}

/* Writes the curve's keys at `keys`. */
static cc_wire_curve wire_curve(const cc_delta *delta, const cc_curve *curve, cc_wire_key *keys)
{
    static const cc_wire_channel channels[] = {
        [CC_TRANSLATION] = CC_WIRE_TRANSLATION, [CC_ROTATION] = CC_WIRE_ROTATION, [CC_SCALE] = CC_WIRE_SCALE};
    for (uint32_t i = 0; i < curve->key_count; i++) {
        const cc_key *key = &delta->keys[curve->first_key + i];
        keys[i].tick = key->tick;
        memcpy(keys[i].value, key->value.at, sizeof keys[i].value);
    }
    return (cc_wire_curve){curve->frame, channels[curve->channel], curve->step, keys, curve->key_count};
}

/* False when memory runs out. */
static bool translate_motion(cc_update_writer *writer, const cc_delta *delta, cc_wire_motion *motion)
{
    size_t key_count = 0;
    for (size_t i = 0; i < delta->curve_count; i++)
        key_count += delta->curves[i].key_count;
    if (!cc_list_reserve(&writer->frames, delta->frame_count) ||
        !cc_list_reserve(&writer->curves, delta->curve_count) || !cc_list_reserve(&writer->keys, key_count))
        return false;
    for (size_t i = 0; i < delta->frame_count; i++) {
        cc_wire_frame *frame = &writer->frames.items[i];
        *frame = (cc_wire_frame){.id = delta->frames[i].id, .parent = delta->frames[i].parent};
        put_map(frame->axis, frame->origin, &delta->frames[i].base);
    }
    for (size_t i = 0, first = 0; i < delta->curve_count; first += delta->curves[i++].key_count)
        writer->curves.items[i] = wire_curve(delta, &delta->curves[i], &writer->keys.items[first]);
    *motion = (cc_wire_motion){.frames = writer->frames.items,
                               .frame_count = delta->frame_count,
                               .curves = writer->curves.items,
                               .curve_count = delta->curve_count,
                               .released = delta->released,
                               .released_count = delta->released_count};
    return true;
}

/* A viewer may finish a pass on the scene before, so the result is kept in range until that is replaced. */
static uint32_t renumber(uint32_t material, cc_first_tints tints)
{
    return material < tints.in_scene ? material : tints.on_wire + (material - tints.in_scene) % CC_TINT_COUNT;
}

/* False when memory runs out. */
static bool renumber_tints(cc_update_writer *writer, const cc_delta *delta, cc_first_tints tints)
{
    size_t count = 0;
    for (size_t i = 0; i < delta->mesh_count; i++)
        count += writer->meshes.items[i].materials ? writer->meshes.items[i].vertex_count : 0;
    if (!cc_list_reserve(&writer->materials, count))
        return false;
    uint32_t *next = writer->materials.items;
    for (size_t i = 0; i < delta->mesh_count; i++) {
        cc_wire_mesh *mesh = &writer->meshes.items[i];
        if (!mesh->materials)
            continue;
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
            next[vertex] = renumber(mesh->materials[vertex], tints);
        mesh->materials = next;
        next += mesh->vertex_count;
    }
    for (size_t i = 0; i < delta->placement_count; i++)
        writer->placements.items[i].material = renumber(writer->placements.items[i].material, tints);
    return true;
}

bool cc_translate_update(cc_update_writer *writer, uint64_t number, const cc_step_result *result,
                         cc_first_tints tints, cc_wire_buffer *out, cc_wire_error *error)
{
    const cc_delta *delta = &result->delta;
    cc_wire_motion motion;
    if (!translate_motion(writer, delta, &motion) || !cc_list_reserve(&writer->meshes, delta->mesh_count) ||
        !cc_list_reserve(&writer->placements, delta->placement_count))
        return cc_wire_fail(error, CC_OUT_OF_MEMORY_REASON);
    for (size_t i = 0; i < delta->mesh_count; i++)
        writer->meshes.items[i] = wire_mesh(&delta->meshes[i]);
    for (size_t i = 0; i < delta->placement_count; i++)
        writer->placements.items[i] = wire_placement(&delta->placements[i]);
    if (tints.in_scene != tints.on_wire && !renumber_tints(writer, delta, tints))
        return cc_wire_fail(error, CC_OUT_OF_MEMORY_REASON);
    const cc_wire_batch batch = {.dropped = delta->dropped,
                                 .dropped_count = delta->dropped_count,
                                 .forgotten = delta->forgotten,
                                 .forgotten_count = delta->forgotten_count,
                                 .meshes = writer->meshes.items,
                                 .mesh_count = delta->mesh_count,
                                 .placements = writer->placements.items,
                                 .placement_count = delta->placement_count,
                                 .motion = motion};
    cc_wire_message message = {
        CC_WIRE_UPDATE, .update = {.number = number,
                                   .camera = result->view_id,
                                   .is_finished = result->is_finished,
                                   .clock = {result->has_clock, result->is_paused, result->world_seconds}}};
    return cc_wire_pack_batch(writer->packer, &batch, &message.update, error) &&
           (cc_wire_encode(&message, out) || cc_wire_fail(error, CC_OUT_OF_MEMORY_REASON));
}
