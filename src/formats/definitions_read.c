/* A world's materials, clips and parts. */
#include "formats/world_read.h"

#include <stdio.h>
#include <stdlib.h>

static bool read_share(cc_field field, double *share, cc_error *error)
{
    return cc_field_number(field, share, error) &&
           ((*share >= 0 && *share <= 1) || cc_field_refuse(field, "from 0 to 1", error));
}

static bool read_materials(cc_world_reader *reader, cc_material *materials)
{
    enum { COLOR, METAL, GLOSS, GLOW, ID, KEYS };
    cc_error *error = reader->error;
    for (uint32_t i = 0; i < reader->materials.count; i++) {
        cc_field name = cc_section_name(&reader->materials, i), fields[KEYS];
        cc_material *material = &materials[i];
        *material = CC_DEFAULT_MATERIAL;
        if (!cc_reader_name(reader, name, &material->name) ||
            !cc_field_keys((cc_field){"a material", .value = name.value + 1}, cc_material_keys, fields,
                           error) ||
            !cc_field_color(fields[COLOR], material->color, error) ||
            !read_share(fields[METAL], &material->metal, error) ||
            !read_share(fields[GLOSS], &material->gloss, error) ||
            !read_share(fields[GLOW], &material->glow, error) ||
            !cc_field_whole(fields[ID], 0, CC_LARGEST_ID, &material->id, error))
            return false;
        material->has_id = fields[ID].value;
    }
    return true;
}

static bool read_clips(cc_world_reader *reader, cc_clip *clips)
{
    for (uint32_t i = 0; i < reader->clips.count; i++)
        if (!cc_clip_read(reader, cc_section_name(&reader->clips, i), &clips[i]))
            return false;
    return true;
}

/* A part's stretch of the reader's uses, and its state in the search for a loop. */
typedef struct visit {
    size_t next_use, end_use;
    uint32_t user, used; /* its neighbours on the path being followed */
    bool is_on_path;
} visit;

static bool refuse_loop(const cc_world_reader *reader, const visit *visits, const cc_use *closing)
{
    char chain[192];
    size_t length = 0;
    uint32_t part = closing->part;
    do {
        length += snprintf(chain + length, sizeof chain - length, "%s -> ",
                           cc_name_excerpt(reader->parts.names.list.items[part]).text);
        part = visits[part].used;
    } while (part != closing->part && length < sizeof chain / 2);
    cc_excerpt name = cc_name_excerpt(reader->parts.names.list.items[closing->part]);
    return cc_fail_on(reader->error, closing->value, "part \"%s\" uses itself: %s%s%s", name.text, chain,
                      part == closing->part ? "" : "... -> ", name.text);
}

/* Depth first. A part that was searched before has no uses left, so it is left at once. */
static bool check_no_loop_from(const cc_world_reader *reader, visit *visits, uint32_t part)
{
    visits[part].user = CC_NONE;
    while (part != CC_NONE) {
        visit *here = &visits[part];
        here->is_on_path = here->next_use < here->end_use;
        if (!here->is_on_path) {
            part = here->user;
            continue;
        }
        const cc_use *use = &reader->uses.items[here->next_use++];
        here->used = use->part;
        if (visits[use->part].is_on_path)
            return refuse_loop(reader, visits, use);
        visits[use->part].user = part;
        part = use->part;
    }
    return true;
}

static bool read_parts(cc_world_reader *reader, cc_part *parts)
{
    uint32_t count = reader->parts.count;
    visit *visits = calloc(reader->parts.names.list.count + 1, sizeof *visits);
    bool ok = visits;
    if (!ok)
        cc_fail_memory(reader->error);
    for (uint32_t i = 0; ok && i < count; i++) {
        cc_field name = cc_section_name(&reader->parts, i);
        cc_pending_nodes body = {.values = name.value + 1, .nodes = &parts[i].node, .count = 1, .depth = 1};
        reader->part = &parts[i].node;
        visits[i].next_use = reader->uses.count;
        ok = cc_reader_name(reader, name, &parts[i].name) &&
             (cc_list_push(&reader->pending, body) || cc_fail_memory(reader->error)) &&
             cc_nodes_read_pending(reader);
        visits[i].end_use = reader->uses.count;
    }
    for (uint32_t i = 0; ok && i < count; i++)
        ok = check_no_loop_from(reader, visits, i);
    free(visits);
    return ok;
}

bool cc_definitions_read(cc_world_reader *reader, const cc_field *fields, cc_world *world)
{
    if (!cc_section_index(&reader->materials, fields[CC_WORLD_MATERIALS], reader->error) ||
        !cc_section_index(&reader->parts, fields[CC_WORLD_PARTS], reader->error) ||
        !cc_section_index(&reader->clips, fields[CC_WORLD_CLIPS], reader->error) || !cc_includes_load(reader))
        return false;
    world->material_count = reader->materials.names.list.count;
    world->part_count = reader->parts.names.list.count;
    world->clip_count = reader->clips.names.list.count;
    cc_definitions all = {cc_reader_alloc(reader, world->material_count, sizeof(cc_material)),
                          cc_reader_alloc(reader, world->part_count, sizeof(cc_part)),
                          cc_reader_alloc(reader, world->clip_count, sizeof(cc_clip))};
    world->materials = all.materials;
    world->parts = all.parts;
    world->clips = all.clips;
    bool ok = all.materials && all.parts && all.clips && read_materials(reader, all.materials) &&
              read_clips(reader, all.clips) && read_parts(reader, all.parts);
    for (size_t i = 0; ok && i < reader->includes.count; i++)
        ok = cc_include_merge(reader, &reader->includes.items[i], all);
    return ok;
}
