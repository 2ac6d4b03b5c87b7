/* The state of a world's reader: its memory, and the names that its sections define. */
#include "formats/world_read.h"

#include <stdlib.h>

cc_world_reader cc_reader_begin(const cc_source *source, cc_arena *arena, cc_error *error)
{
    return (cc_world_reader){.source = source,
                             .arena = arena,
                             .error = error,
                             .materials.noun = "material",
                             .parts.noun = "part",
                             .clips.noun = "clip"};
}

void cc_reader_free(cc_world_reader *reader)
{
    cc_names_free(&reader->materials.names);
    cc_names_free(&reader->parts.names);
    cc_names_free(&reader->clips.names);
    free(reader->includes.items);
    free(reader->mentions.items);
    free(reader->pending.items);
    free(reader->uses.items);
}

void *cc_reader_alloc(cc_world_reader *reader, size_t count, size_t item_bytes)
{
    void *items = cc_arena_alloc(reader->arena, count, item_bytes);
    if (!items)
        cc_fail_memory(reader->error);
    return items;
}

bool cc_reader_name(cc_world_reader *reader, cc_field field, const char **name)
{
    /* Scripts write null or "" for no name. Materials and parts had their names checked when indexed. */
    if (!field.value || field.value->kind == CC_VALUE_NULL ||
        (cc_value_has_text(field.value) && !field.value->count))
        return true;
    if (!cc_field_name(field, name, reader->error))
        return false;
    *name = cc_arena_text(reader->arena, *name, field.value->count);
    return *name || cc_fail_memory(reader->error);
}

bool cc_section_find(const cc_section *section, cc_field field, uint32_t *index, cc_error *error)
{
    const char *name;
    *index = CC_NONE;
    if (!field.value)
        return true;
    if (!cc_field_name(field, &name, error))
        return false;
    *index = cc_names_find(&section->names, name);
    if (*index != CC_NONE)
        return true;
    const char *meant = cc_names_guess(&section->names, name);
    if (meant)
        return cc_fail_on(error, field.value, "unknown %s \"%s\"; did you mean \"%s\"?", section->noun,
                          cc_name_excerpt(name).text, cc_name_excerpt(meant).text);
    return cc_fail_on(error, field.value, "unknown %s \"%s\"; define it under \"%ss\"", section->noun,
                      cc_name_excerpt(name).text, section->noun);
}

cc_field cc_section_name(const cc_section *section, uint32_t index)
{
    return (cc_field){"a name", .value = &section->pairs[2 * index]};
}

bool cc_section_index(cc_section *section, cc_field field, cc_error *error)
{
    if (!field.value || field.value->kind == CC_VALUE_NULL)
        return true;
    if (field.value->kind != CC_VALUE_MAP)
        return cc_field_refuse(field, "a mapping from names to definitions", error);
    section->pairs = field.value->items;
    for (; section->count < field.value->count / 2; section->count++) {
        cc_field entry = cc_section_name(section, section->count);
        const char *name;
        if (!cc_field_name(entry, &name, error))
            return false;
        uint32_t index = cc_names_add(&section->names, name);
        if (index == CC_NONE)
            return cc_fail_memory(error);
        if (index != section->count)
            return cc_fail_on(error, entry.value, "duplicate key \"%s\" in %s", cc_name_excerpt(name).text,
                              field.name);
    }
    return true;
}
