#include "translate.h"

#include <stdlib.h>
#include <string.h>

#include "base/list.h"

struct cc_update_writer {
    cc_wire_packer *packer;
    CC_LIST(cc_wire_mesh) meshes;
    CC_LIST(cc_wire_placement) placements;
};

static cc_vec vector_of(const double numbers[3])
{
    return cc_vec_of(numbers[0], numbers[1], numbers[2]);
}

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
        .camera = {vector_of(pose->eye), vector_of(pose->look), vector_of(pose->up), pose->fov_degrees},
        .width = camera->width,
        .height = camera->height,
        .gaze = {camera->gaze[0], camera->gaze[1]}};
}

static cc_wire_material wire_material(const cc_material *material)
{
    return (cc_wire_material){.name = cc_wire_text_of(material->name),
                              .color = {material->color[0], material->color[1], material->color[2]},
                              .metal = material->metal,
                              .gloss = material->gloss,
                              .glow = material->glow};
}

bool cc_translate_welcome(const cc_scene_facts *facts, const char *file_name, cc_wire_buffer *out)
{
    cc_wire_material *materials = calloc(facts->material_count, sizeof *materials);
    if (!materials)
        return false;
    for (size_t i = 0; i < facts->material_count; i++)
        materials[i] = wire_material(&facts->materials[i]);
    cc_wire_welcome welcome = {.name = cc_wire_text_of(facts->name ? facts->name : file_name),
                               .camera.fov_degrees = facts->camera.fov_degrees,
                               .has_bounds = !cc_box_is_empty(&facts->bounds),
                               .materials = materials,
                               .material_count = facts->material_count};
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
    free(writer);
}

static cc_wire_mesh wire_mesh(const cc_new_mesh *added)
{
    const cc_compact_mesh *mesh = added->mesh;
    cc_wire_mesh wire = {.id = added->id,
                         .vertex_count = mesh->vertex_count,
                         .triangle_count = mesh->triangle_count,
                         .is_perspective = mesh->is_perspective,
                         .normal_max = mesh->normal_max,
                         .positions = mesh->positions,
                         .normals = mesh->normals,
                         .corners = mesh->corners,
                         .materials = mesh->materials};
    put_vector(wire.origin, mesh->origin);
    put_vector(wire.step, mesh->step);
    return wire;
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
                              .step = placement->step};
    for (int axis = 0; axis < 3; axis++)
        put_vector(wire.axis[axis], placement->world_from_mesh.axis[axis]);
    put_vector(wire.origin, placement->world_from_mesh.origin);
    return wire;
}

bool cc_translate_update(cc_update_writer *writer, uint64_t number, const cc_step_result *result,
                         cc_wire_buffer *out, cc_wire_error *error)
{
    const cc_delta *delta = &result->delta;
    if (!cc_list_reserve(&writer->meshes, delta->mesh_count) ||
        !cc_list_reserve(&writer->placements, delta->placement_count))
        return cc_wire_fail(error, CC_OUT_OF_MEMORY_REASON);
    for (size_t i = 0; i < delta->mesh_count; i++)
        writer->meshes.items[i] = wire_mesh(&delta->meshes[i]);
    for (size_t i = 0; i < delta->placement_count; i++)
        writer->placements.items[i] = wire_placement(&delta->placements[i]);
    const cc_wire_batch batch = {.dropped = delta->dropped,
                                 .dropped_count = delta->dropped_count,
                                 .forgotten = delta->forgotten,
                                 .forgotten_count = delta->forgotten_count,
                                 .meshes = writer->meshes.items,
                                 .mesh_count = delta->mesh_count,
                                 .placements = writer->placements.items,
                                 .placement_count = delta->placement_count};
    cc_wire_message message = {
        CC_WIRE_UPDATE,
        .update = {.number = number, .camera = result->view_id, .is_finished = result->is_finished}};
    return cc_wire_pack_batch(writer->packer, &batch, &message.update, error) &&
           (cc_wire_encode(&message, out) || cc_wire_fail(error, CC_OUT_OF_MEMORY_REASON));
}
