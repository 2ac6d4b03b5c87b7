#include "formats/xml.h"

#define XML_DTD /* declares the guard against entities that expand */
#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 10000000, MOST_DEPTH = 100, MOST_EXPANSION = 4, FREE_EXPANSION_BYTES = 8 << 20 };

typedef struct builder {
    XML_Parser parser;
    cc_arena *arena;
    cc_element *root, *open;
    cc_bytes text;
    size_t count, depth;
    size_t attribute_bytes, most_attribute_bytes; /* expat does not count a DTD's defaults as expansion */
    uint32_t lines_skipped;
    bool has_failed;
    cc_error *error;
} builder;

static uint32_t line_of(const builder *build)
{
    return (uint32_t)XML_GetCurrentLineNumber(build->parser) + build->lines_skipped;
}

/* Expat may still call a handler or two after this. */
static void stop(builder *build)
{
    build->has_failed = true;
    XML_StopParser(build->parser, XML_FALSE);
}

static const char **copy_attributes(cc_arena *arena, const char **given)
{
    size_t count = 0;
    while (given[count])
        count++;
    const char **copies = cc_arena_alloc(arena, count + 1, sizeof *copies);
    for (size_t i = 0; copies && i < count; i++)
        if (!(copies[i] = cc_arena_text(arena, given[i], strlen(given[i]))))
            return NULL;
    return copies;
}

static bool fail_count(const builder *build, uint32_t line)
{
    return cc_fail_at(build->error, line, 0, "too many elements: the limit is %d", MOST_ELEMENTS);
}

static bool fail_expansion(const builder *build)
{
    return cc_fail_at(
        build->error, line_of(build), 0,
        "entities or default attributes expand the file too far: the limit is %d MiB, or %d times its size",
        FREE_EXPANSION_BYTES >> 20, MOST_EXPANSION);
}

static bool admit(builder *build, const char **attributes)
{
    for (; *attributes; attributes++)
        build->attribute_bytes += strlen(*attributes) + 1;
    if (build->attribute_bytes > build->most_attribute_bytes)
        return fail_expansion(build);
    if (++build->depth > MOST_DEPTH)
        return cc_fail_at(build->error, line_of(build), 0, "elements are nested too deeply: the limit is %d",
                          MOST_DEPTH);
    return ++build->count <= MOST_ELEMENTS || fail_count(build, line_of(build));
}

static cc_element *new_element(builder *build, const char *name, const char **attributes)
{
    if (!admit(build, attributes))
        return NULL;
    cc_element made = {cc_arena_text(build->arena, name, strlen(name)),
                       copy_attributes(build->arena, attributes), "", build->open, .line = line_of(build)};
    cc_element *element =
        made.name && made.attributes ? cc_arena_copy(build->arena, &made, 1, sizeof made) : NULL;
    if (!element)
        cc_fail_memory(build->error);
    return element;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    builder *build = context;
    cc_element *element = build->has_failed ? NULL : new_element(build, name, attributes),
               *parent = build->open;
    if (!element) {
        stop(build);
        return;
    }
    *(!parent              ? &build->root
      : parent->last_child ? &parent->last_child->next
                           : &parent->first_child) = element;
    if (parent)
        parent->last_child = element;
    build->open = element;
    build->text.count = 0;
}

static void on_text(void *context, const char *text, int length)
{
    cc_bytes_add(&((builder *)context)->text, text, length);
}

static void on_end(void *context, const char *name)
{
    builder *build = context;
    cc_element *element = build->open;
    (void)name;
    if (build->has_failed)
        return;
    if (!element->first_child && build->text.count)
        element->text = cc_arena_text(build->arena, build->text.items, build->text.count);
    if (!element->text || build->text.is_short) {
        cc_fail_memory(build->error);
        stop(build);
    }
    build->open = element->parent;
    build->depth--;
}

/* Expat would otherwise leave out what such an entity stands for, and say nothing. */
static int refuse_entity(XML_Parser parser, const char *context, const char *base, const char *system_id,
                         const char *public_id)
{
    (void)parser, (void)context, (void)base, (void)system_id, (void)public_id;
    return XML_STATUS_ERROR;
}

/* People rule their comments with dashes, which XML forbids and OpenMC allows. Line breaks stay. */
static void blank_comments(char *at, char *end)
{
    for (char *close;
         (at = memmem(at, end - at, "<!--", 4)) && (close = memmem(at + 4, end - at - 4, "-->", 3));)
        for (; at < close + 3; at++)
            if (*at != '\n' && *at != '\r')
                *at = ' ';
}

static bool explain(const builder *build)
{
    enum XML_Error code = XML_GetErrorCode(build->parser);
    uint32_t line = line_of(build), column = (uint32_t)XML_GetCurrentColumnNumber(build->parser) + 1;
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
        return fail_expansion(build);
    if (!build->open)
        return cc_fail_at(build->error, line, column, "bad XML: %s", XML_ErrorString(code));
    return cc_fail_at(build->error, line, column, "bad XML: %s, in the <%.40s> that begins on line %u",
                      code == XML_ERROR_NO_ELEMENTS ? "the file ends" : XML_ErrorString(code),
                      build->open->name, build->open->line);
}

/* Refuses most files with too many elements before any memory is spent on them. */
static bool check_tag_count(const builder *build, cc_text text)
{
    size_t count = 0;
    for (const char *at = text.start; count <= MOST_ELEMENTS && (at = memchr(at, '<', text.end - at)); at++)
        count += at[1] != '/' && at[1] != '?' && at[1] != '!';
    return count <= MOST_ELEMENTS || fail_count(build, 0);
}

static bool parse(builder *build, cc_text text)
{
    cc_text rest = {text.start + strspn(text.start, " \t\r\n"), text.end};
    for (const char *at = text.start; at < rest.start; at++)
        build->lines_skipped += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (!check_tag_count(build, rest))
        return false;
    build->most_attribute_bytes = FREE_EXPANSION_BYTES + MOST_EXPANSION * (size_t)(rest.end - rest.start);
    build->parser = XML_ParserCreate(cc_utf8_find_fault(rest) ? "ISO-8859-1" : "UTF-8");
    if (!build->parser)
        return cc_fail_memory(build->error);
    XML_SetBillionLaughsAttackProtectionActivationThreshold(build->parser, FREE_EXPANSION_BYTES);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(build->parser, MOST_EXPANSION);
    XML_SetUserData(build->parser, build);
    XML_SetElementHandler(build->parser, on_start, on_end);
    XML_SetCharacterDataHandler(build->parser, on_text);
    XML_SetExternalEntityRefHandler(build->parser, refuse_entity);
    bool ok = XML_Parse(build->parser, rest.start, (int)(rest.end - rest.start), true) == XML_STATUS_OK ||
              (!build->has_failed && explain(build));
    XML_ParserFree(build->parser);
    return ok;
}

const cc_element *cc_xml_read(cc_text text, cc_arena *arena, cc_error *error)
{
    builder build = {.arena = arena, .error = error};
    cc_bytes copy = {0};
    cc_bytes_add(&copy, text.start, text.end - text.start);
    cc_bytes_add(&copy, "", 1);
    bool ok = !copy.is_short || cc_fail_memory(error);
    if (ok) {
        blank_comments(copy.items, copy.items + copy.count - 1);
        ok = cc_size_check(copy.count - 1, error) &&
             parse(&build, (cc_text){copy.items, copy.items + copy.count - 1});
    }
    free(copy.items);
    free(build.text.items);
    return ok ? build.root : NULL;
}

const cc_element *cc_element_child(const cc_element *element, const char *name)
{
    const cc_element *child = element->first_child;
    while (child && strcmp(child->name, name) != 0)
        child = child->next;
    return child;
}

const char *cc_element_attribute(const cc_element *element, const char *name)
{
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (!strcmp(*pair, name))
            return pair[1];
    return NULL;
}
