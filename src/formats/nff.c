#include "formats/nff.h"

#include "formats/number.h"
#include "formats/sheets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ENTITIES = 10000000 };

typedef struct fill {
    double numbers[8]; /* r g b Kd Ks shine T ior */
} fill;

typedef struct nff_reader {
    const char *at, *end;
    cc_text_place entity; /* of the keyword being read */
    cc_world *world;
    const cc_listener *listener;
    cc_error *error;
    cc_node *nodes;
    uint32_t material;
    CC_LIST(fill) fills;
    cc_map fill_by_hash;
    cc_sheets sheets;
    cc_sheet polygon; /* the one being read */
} nff_reader;

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool ends_token(const nff_reader *reader, const char *at)
{
    return at == reader->end || is_space(*at) || *at == '#';
}

/* False at the end of the text. */
static bool find_token(nff_reader *reader)
{
    bool in_comment = false;
    const char *at = reader->at;
    for (; at < reader->end && (in_comment || ends_token(reader, at)); at++)
        in_comment = *at == '#' || (in_comment && *at != '\n' && *at != '\r');
    reader->at = at;
    return at < reader->end;
}

static cc_text peek_token(const nff_reader *reader)
{
    cc_text token = {reader->at, reader->at};
    while (!ends_token(reader, token.end))
        token.end++;
    return token;
}

static bool take_word(nff_reader *reader, const char *word)
{
    const char *at = reader->at;
    for (; *word; word++, at++)
        if (at == reader->end || *at != *word)
            return false;
    if (!ends_token(reader, at))
        return false;
    reader->at = at;
    return true;
}

static bool fail_expecting(nff_reader *reader, const char *wanted)
{
    cc_text_place place = reader->entity;
    if (reader->at == reader->end)
        return cc_fail_at(reader->error, place.line, place.column, "the file ends before %s", wanted);
    cc_text_place_advance(&place, reader->at);
    return cc_fail_at(reader->error, place.line, place.column, "expected %s, got \"%s\"", wanted,
                      cc_text_excerpt(peek_token(reader)).text);
}

/* Returns true, since reading goes on. */
static bool skip(const nff_reader *reader, const char *what, const char *why)
{
    cc_error warning;
    cc_fail_at(&warning, reader->entity.line, reader->entity.column, "skipped a %s: %s", what, why);
    if (reader->listener && reader->listener->warn)
        reader->listener->warn(reader->listener->context, &warning);
    return true;
}

static bool read_numbers(nff_reader *reader, double *numbers, int count, const char *wanted)
{
    for (int i = 0; i < count; i++) {
        find_token(reader);
        const char *stop = cc_number_scan(reader->at, reader->end, &numbers[i]);
        if (!stop || !ends_token(reader, stop) || !isfinite(numbers[i])) {
            fail_expecting(reader, wanted);
            return false;
        }
        reader->at = stop;
    }
    return true;
}

static void convert_color(const double rgb[3], uint8_t color[3])
{
    for (int i = 0; i < 3; i++)
        color[i] = (uint8_t)lround(255 * cc_clamp(rgb[i], 0, 1));
}

static bool read_view(nff_reader *reader)
{
    cc_camera camera = {.up = {{0, 0, 1}}, .fov_degrees = 45};
    double unused[2];
    const struct {
        const char *word;
        double *numbers;
        int count;
    } settings[] = {{"from", camera.eye.at, 3},        {"at", camera.look.at, 3}, {"up", camera.up.at, 3},
                    {"angle", &camera.fov_degrees, 1}, {"hither", unused, 1},     {"yon", unused, 1},
                    {"resolution", unused, 2}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings && find_token(reader);) {
        if (!take_word(reader, settings[i].word))
            i++;
        else if (read_numbers(reader, settings[i].numbers, settings[i].count, "a number of the view"))
            i = 0;
        else
            return false;
    }
    cc_error fault;
    if (!cc_camera_check(&camera, &fault))
        return skip(reader, "view", fault.message);
    reader->world->has_camera = true;
    reader->world->camera = camera;
    reader->world->up = camera.up;
    return true;
}

static bool read_background(nff_reader *reader)
{
    double rgb[3];
    if (!read_numbers(reader, rgb, 3, "a number of the background (r g b)"))
        return false;
    convert_color(rgb, reader->world->background);
    return true;
}

/* Viewers bring their own lighting, so a light is only checked. */
static bool read_light(nff_reader *reader)
{
    const char *wanted = "a number of the light (x y z, then optionally r g b)";
    double numbers[3];
    if (!read_numbers(reader, numbers, 3, wanted))
        return false;
    bool has_color = find_token(reader) && cc_number_scan(reader->at, reader->end, numbers);
    return !has_color || read_numbers(reader, numbers, 3, wanted);
}

static bool is_same_fill(const fill *a, const fill *b)
{
    for (int i = 0; i < 8; i++)
        if (a->numbers[i] != b->numbers[i])
            return false;
    return true;
}

static bool read_fill(nff_reader *reader)
{
    fill next;
    if (!read_numbers(reader, next.numbers, 8, "a number of the material (r g b Kd Ks shine T ior)"))
        return false;
    uint64_t hash = cc_hash_bytes(0, &next, sizeof next);
    reader->material = cc_map_get(&reader->fill_by_hash, hash);
    if (reader->material < reader->fills.count && is_same_fill(&reader->fills.items[reader->material], &next))
        return true;
    reader->material = reader->fills.count;
    return (cc_list_push(&reader->fills, next) &&
            cc_map_put(&reader->fill_by_hash, hash, reader->material)) ||
           cc_fail_memory(reader->error);
}

static cc_node *add_node(nff_reader *reader, cc_shape_key shape)
{
    cc_node *node = &reader->nodes[reader->world->nodes.count++];
    *node = (cc_node){.line = reader->entity.line,
                      .column = reader->entity.column,
                      .material = reader->material,
                      .part = CC_NONE,
                      .shape = shape};
    return node;
}

static bool read_sphere(nff_reader *reader)
{
    double numbers[4];
    if (!read_numbers(reader, numbers, 4, "a number of the sphere (x y z radius)"))
        return false;
    if (numbers[3] == 0)
        return skip(reader, "sphere", "its radius is 0");
    cc_node *node = add_node(reader, CC_KEY_SPHERE);
    node->translate = cc_vec_of(numbers[0], numbers[1], numbers[2]);
    node->size[0] = fabs(numbers[3]);
    return true;
}

static bool read_cone(nff_reader *reader)
{
    double numbers[8];
    if (!read_numbers(reader, numbers, 8, "a number of the cone (x y z radius, twice)"))
        return false;
    cc_vec base = {{numbers[0], numbers[1], numbers[2]}}, apex = {{numbers[4], numbers[5], numbers[6]}};
    double bottom = fabs(numbers[3]), top = fabs(numbers[7]), height = cc_distance(base, apex);
    if (bottom == 0 && top == 0)
        return skip(reader, "cone", "both radii are 0");
    if (!isnormal(height * height))
        return skip(reader, "cone", height < 1 ? "its ends are the same point" : "it is too long");
    cc_pose *pose = cc_arena_alloc(&reader->world->arena, 1, sizeof *pose);
    if (!pose)
        return cc_fail_memory(reader->error);
    cc_vec along = cc_unit(cc_sub(apex, base)), across = cc_perpendicular(along);
    pose->is_matrix = true;
    pose->matrix = (cc_affine){{across, cc_cross(along, across), along}, cc_mix(base, apex, 0.5)};
    cc_node *node = add_node(reader, bottom == top ? CC_KEY_CYLINDER : CC_KEY_CONE);
    node->shell = true;
    node->pose = pose;
    node->size[0] = bottom;
    node->size[1] = bottom == top ? height : top;
    node->size[2] = bottom == top ? 0 : height;
    return true;
}

static bool read_vector(nff_reader *reader, cc_vectors *list)
{
    cc_vec vector;
    return read_numbers(reader, vector.at, 3, "a number of the polygon") &&
           (cc_list_push(list, vector) || cc_fail_memory(reader->error));
}

static bool read_vertices(nff_reader *reader, bool has_normals)
{
    const char *wanted = "the polygon's count of vertices";
    cc_sheet *polygon = &reader->polygon;
    polygon->points.count = polygon->normals.count = polygon->corners.count = 0;
    find_token(reader);
    const char *start = reader->at;
    double count;
    if (!read_numbers(reader, &count, 1, wanted))
        return false;
    if (count < 0 || count != floor(count)) {
        reader->at = start;
        return fail_expecting(reader, wanted);
    }
    while ((double)polygon->points.count < count) {
        if (polygon->points.count == CC_MOST_POLYGON_POINTS)
            return cc_fail_at(reader->error, reader->entity.line, reader->entity.column,
                              "the polygon has too many vertices: the limit is %d", CC_MOST_POLYGON_POINTS);
        if (!read_vector(reader, &polygon->points) ||
            (has_normals && !read_vector(reader, &polygon->normals)))
            return false;
    }
    return true;
}

static bool read_polygon(nff_reader *reader, bool has_normals)
{
    cc_sheet *polygon = &reader->polygon;
    if (!read_vertices(reader, has_normals))
        return false;
    if (!cc_polygon_triangulate(polygon->points.items, polygon->points.count, &polygon->corners))
        return cc_fail_memory(reader->error);
    if (!polygon->corners.count)
        return skip(reader, "polygon", "it has no area");
    /* A normal of no length gives no direction, so its polygon is shaded flat. */
    for (size_t i = 0; i < polygon->normals.count; i++)
        if (cc_largest(polygon->normals.items[i]) == 0)
            polygon->normals.count = 0;
    polygon->material = reader->material;
    polygon->line = reader->entity.line;
    polygon->column = reader->entity.column;
    return cc_sheets_add(&reader->sheets, polygon) || cc_fail_memory(reader->error);
}

static bool read_entity(nff_reader *reader)
{
    cc_text_place_advance(&reader->entity, reader->at);
    if (take_word(reader, "s"))
        return read_sphere(reader);
    if (take_word(reader, "c"))
        return read_cone(reader);
    if (take_word(reader, "p"))
        return read_polygon(reader, false);
    if (take_word(reader, "pp"))
        return read_polygon(reader, true);
    if (take_word(reader, "f"))
        return read_fill(reader);
    if (take_word(reader, "v"))
        return read_view(reader);
    if (take_word(reader, "b"))
        return read_background(reader);
    if (take_word(reader, "l"))
        return read_light(reader);
    return fail_expecting(reader, "an NFF keyword (v, b, l, f, s, c, p or pp)");
}

static bool keep_materials(nff_reader *reader)
{
    cc_world *world = reader->world;
    cc_material *materials = cc_arena_alloc(&world->arena, reader->fills.count, sizeof *materials);
    if (!materials)
        return cc_fail_memory(reader->error);
    for (size_t i = 0; i < reader->fills.count; i++) {
        const double *numbers = reader->fills.items[i].numbers;
        char name[32];
        materials[i].name = cc_arena_text(&world->arena, name, snprintf(name, sizeof name, "fill%zu", i + 1));
        if (!materials[i].name)
            return cc_fail_memory(reader->error);
        convert_color(numbers, materials[i].color);
        materials[i].gloss = cc_clamp(numbers[4], 0, 1);
    }
    world->materials = materials;
    world->material_count = reader->fills.count;
    return true;
}

/* A bound, since each has one of these letters. It lets the nodes be written once, in place; the pages that
 * they do not reach are never touched. */
static size_t most_entities(nff_reader reader)
{
    size_t count = 0;
    for (const char *letter = "scpf"; *letter; letter++)
        for (const char *at = reader.at;
             count <= MOST_ENTITIES && (at = memchr(at, *letter, reader.end - at)); at++)
            count++;
    if (count <= MOST_ENTITIES)
        return count;
    for (count = 0; count <= MOST_ENTITIES && find_token(&reader); reader.at = peek_token(&reader).end)
        count += *reader.at == 's' || *reader.at == 'c' || *reader.at == 'p' || *reader.at == 'f';
    return count;
}

bool cc_nff_read(cc_text text, const cc_listener *listener, cc_world *world, cc_error *error)
{
    nff_reader reader = {.at = text.start,
                         .end = text.end,
                         .entity = {text.start, 1, 1},
                         .world = world,
                         .listener = listener,
                         .error = error,
                         .material = CC_NONE};
    if (!find_token(&reader))
        return cc_fail_at(error, 1, 1, "the file is empty");
    size_t count = most_entities(reader);
    if (count > MOST_ENTITIES)
        return cc_fail(error, "the file has too many shapes and materials: the limit is %d", MOST_ENTITIES);
    world->up = cc_vec_of(0, 0, 1);
    world->has_background = true;
    world->nodes.items = reader.nodes = cc_arena_alloc(&world->arena, count + 1, sizeof(cc_node));
    if (!reader.nodes)
        return cc_fail_memory(error);
    bool ok = true;
    while (ok && find_token(&reader))
        ok = read_entity(&reader);
    for (size_t i = 0; ok && i < reader.sheets.list.count; i++)
        ok = cc_sheet_to_node(&reader.sheets.list.items[i], &world->arena,
                              &reader.nodes[world->nodes.count++]) ||
             cc_fail_memory(error);
    ok = ok && keep_materials(&reader);
    cc_sheet_free(&reader.polygon);
    cc_sheets_free(&reader.sheets);
    free(reader.fills.items);
    cc_map_free(&reader.fill_by_hash);
    return ok;
}
