#include "proto/inspect.h"

#include <string.h>

#include "proto/words.h"

static bool read_cut(const char *text, cc_wire_cut *cut, cc_wire_error *error)
{
    size_t size = strcspn(text, ":");
    int kind = cc_wire_name_index((cc_wire_text){text, (int)size}, cc_wire_cut_names);
    if (kind < 0 || (kind == CC_WIRE_CUT_NONE && text[size]))
        return cc_wire_fail(error,
                            "must be plane:A,B,C,D, box:X,Y,Z,X,Y,Z, wedge:A,B,C,D,A,B,C,D, sphere:X,Y,Z,R "
                            "or none, got \"%s\"",
                            text);
    *cut = (cc_wire_cut){.kind = (cc_wire_cut_kind)kind};
    const char *at = text + size;
    int count = cc_wire_cut_number_count(cut->kind), found = 0;
    for (; *at && found < count; found++) {
        size = strcspn(++at, ",");
        if (!cc_word_number(at, size, &cut->numbers[found]))
            break;
        at += size;
    }
    if (*at || found < count)
        return cc_wire_fail(error, "needs %d numbers with \",\" between them after \"%s:\", got \"%s\"",
                            count, cc_wire_cut_names[kind], text);
    cc_wire_error cause;
    return cc_wire_cut_check(cut, &cause) || cc_wire_fail(error, "cannot be used: %s", cause.message);
}

bool cc_inspect_read_cut(void *target, const char *value, char *problem, size_t problem_bytes)
{
    cc_inspect_options *options = target;
    cc_wire_error error;
    options->has_cut = read_cut(value, &options->inspection.cut, &error);
    if (!options->has_cut)
        snprintf(problem, problem_bytes, "%s", error.message);
    return options->has_cut;
}

/* Keeps the name at *at, and leaves *at on the comma or the zero after it. */
static bool add_name(cc_inspect_options *options, const char **at, cc_wire_error *error)
{
    if (!**at || **at == ',')
        return cc_wire_fail(error, "has an empty name");
    if (options->inspection.hidden_count == CC_WIRE_MAX_HIDDEN)
        return cc_wire_fail(error, "takes at most %d names", CC_WIRE_MAX_HIDDEN);
    size_t end = options->text_bytes;
    for (; **at && **at != ','; ++*at) {
        if (**at == '\\' && !*++*at)
            return cc_wire_fail(error, "ends with a backslash; write two for one");
        if (end + 1 >= sizeof options->text)
            return cc_wire_fail(error, "takes at most %zu bytes of names", sizeof options->text);
        options->text[end++] = **at;
    }
    options->text[end] = '\0';
    options->names[options->inspection.hidden_count++] = options->text + options->text_bytes;
    options->inspection.hidden = options->names;
    options->text_bytes = end + 1;
    return true;
}

bool cc_inspect_read_hide(void *target, const char *value, char *problem, size_t problem_bytes)
{
    cc_wire_error error;
    ((cc_inspect_options *)target)->has_hide = true;
    if (!*value)
        return true;
    while (add_name(target, &value, &error))
        if (!*value++)
            return true;
    snprintf(problem, problem_bytes, "%s", error.message);
    return false;
}

void cc_inspect_set_hidden(cc_inspect_options *options, const char *const *names, size_t count)
{
    size_t kept = options->text_bytes = 0;
    for (; kept < count && kept < CC_WIRE_MAX_HIDDEN; kept++) {
        size_t bytes = strlen(names[kept]) + 1;
        if (bytes > sizeof options->text - options->text_bytes)
            break;
        options->names[kept] = memcpy(options->text + options->text_bytes, names[kept], bytes);
        options->text_bytes += bytes;
    }
    options->inspection.hidden = options->names;
    options->inspection.hidden_count = kept;
}

bool cc_inspect_read_color(void *target, const char *value, char *problem, size_t problem_bytes)
{
    int index = cc_wire_name_index(cc_wire_text_of(value), cc_wire_color_names);
    ((cc_inspect_options *)target)->inspection.is_by_cell = index == 1;
    if (index < 0)
        snprintf(problem, problem_bytes, "must be one of material|cell, got \"%s\"", value);
    return index >= 0;
}
