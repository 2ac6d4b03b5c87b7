#include "formats/csg_syntax.h"

#include "base/map.h"
#include "formats/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_VECTOR = 16, DEEPEST_CALL = 100000, MOST_CALLS = 1 << 22, MOST_VALUES = 1 << 25 };

typedef struct parser {
    const char *at, *end;
    cc_text_place place; /* of the last call */
    cc_csg_file *file;
    cc_error *error;
    int depth; /* of the open calls */
} parser;

static bool starts_with(const parser *in, const char pair[2])
{
    return in->end - in->at >= 2 && in->at[0] == pair[0] && in->at[1] == pair[1];
}

/* Steps over spaces and comments. False at the end of the text. */
static bool find_token(parser *in)
{
    while (in->at < in->end) {
        if (starts_with(in, "//")) {
            while (in->at < in->end && *in->at != '\n' && *in->at != '\r')
                in->at++;
        } else if (starts_with(in, "/*")) {
            const char *start = in->at;
            for (in->at += 2; in->at < in->end && !starts_with(in, "*/");)
                in->at++;
            bool is_closed = in->at < in->end;
            in->at = is_closed ? in->at + 2 : start;
            if (!is_closed)
                return true;
        } else if (starts_with(in, "\xc2\xa0")) { /* OpenSCAD allows the no-break space */
            in->at += 2;
        } else if (*in->at == ' ' || (*in->at >= '\t' && *in->at <= '\r')) {
            in->at++;
        } else {
            return true;
        }
    }
    return false;
}

static bool take(parser *in, char mark)
{
    bool is_there = find_token(in) && *in->at == mark;
    in->at += is_there;
    return is_there;
}

/* Empty when no name starts here. */
static cc_text take_name(parser *in)
{
    find_token(in);
    const char *start = in->at;
    for (; in->at < in->end; in->at++) {
        int letter = cc_ascii_lower(*in->at);
        if (!(letter >= 'a' && letter <= 'z') && letter != '_' && letter != '$' &&
            !(in->at > start && letter >= '0' && letter <= '9'))
            break;
    }
    return (cc_text){start, in->at};
}

static bool fail_expecting(parser *in, const char *wanted)
{
    bool has_more = find_token(in);
    cc_text_place_advance(&in->place, in->at);
    if (!has_more)
        return cc_fail_at(in->error, in->place.line, in->place.column, "the file ends before %s", wanted);
    cc_text rest = {in->at, in->at};
    while (rest.end < in->end && *rest.end != '\n' && *rest.end != '\r')
        rest.end++;
    return cc_fail_at(in->error, in->place.line, in->place.column, "expected %s, got \"%s\"", wanted,
                      cc_text_excerpt(rest).text);
}

static bool fail_nesting(const parser *in, const char *what, int limit)
{
    return cc_fail_at(in->error, in->place.line, in->place.column,
                      "%s are nested too deeply: the limit is %d", what, limit);
}

static bool read_plain_value(parser *in, cc_csg_value *value)
{
    if (take(in, '"')) {
        while (in->at < in->end && *in->at != '"')
            in->at += 1 + (*in->at == '\\' && in->end - in->at > 1);
        return take(in, '"') || fail_expecting(in, "the closing quote");
    }
    const char *start = in->at, *stop = cc_number_scan(in->at, in->end, &value->number);
    value->kind = CC_CSG_NUMBER;
    if (stop) {
        in->at = stop;
        return true;
    }
    take(in, '-');
    cc_text word = take_name(in);
    if (cc_csg_is_named(word, "inf") || cc_csg_is_named(word, "nan")) {
        value->number = NAN;
    } else if (cc_csg_is_named(word, "true") || cc_csg_is_named(word, "false")) {
        *value = (cc_csg_value){CC_CSG_TRUTH, .number = *word.start == 't'};
    } else if (cc_csg_is_named(word, "undef")) {
        value->kind = CC_CSG_OTHER;
    } else {
        in->at = start;
        return fail_expecting(in, "a number, vector, text, true, false or undef");
    }
    return true;
}

static bool read_value(parser *in, int depth)
{
    size_t index = in->file->values.count;
    cc_csg_value value = {0};
    if (index == MOST_VALUES)
        return cc_fail(in->error, "the file has too many values: the limit is %d", MOST_VALUES);
    if (!cc_list_push(&in->file->values, value))
        return cc_fail_memory(in->error);
    if (take(in, '[')) {
        if (depth == DEEPEST_VECTOR)
            return fail_nesting(in, "vectors", DEEPEST_VECTOR);
        for (value.kind = CC_CSG_VECTOR; !take(in, ']'); value.count++) {
            if (!read_value(in, depth + 1))
                return false;
            if (!take(in, ',') && !(find_token(in) && *in->at == ']'))
                return fail_expecting(in, "\",\" or \"]\"");
        }
    } else if (!read_plain_value(in, &value)) {
        return false;
    }
    value.span = (uint32_t)(in->file->values.count - index - 1);
    in->file->values.items[index] = value;
    return true;
}

static bool read_arguments(parser *in, cc_csg_call *call)
{
    if (!take(in, '('))
        return fail_expecting(in, "\"(\" (a .csg file is exported by `openscad -o model.csg model.scad`)");
    for (call->first_argument = (uint32_t)in->file->arguments.count; !take(in, ')'); call->argument_count++) {
        cc_csg_argument argument = {take_name(in), (uint32_t)in->file->values.count};
        if (!take(in, '='))
            in->at = argument.name.end = argument.name.start;
        if (!read_value(in, 0))
            return false;
        if (!cc_list_push(&in->file->arguments, argument))
            return cc_fail_memory(in->error);
        if (!take(in, ',') && !(find_token(in) && *in->at == ')'))
            return fail_expecting(in, "\",\" or \")\"");
    }
    return true;
}

/* While a call's block is open, its `end` holds the index of the call around it. */
static bool read_call(parser *in, uint32_t *open)
{
    cc_csg_call call = {0};
    for (; find_token(in) && *in->at && strchr("%*!#", *in->at); in->at++) {
        call.is_ignored |= *in->at == '%' || *in->at == '*';
        call.is_root |= *in->at == '!';
    }
    cc_text_place_advance(&in->place, in->at);
    call.line = in->place.line, call.column = in->place.column;
    call.name = take_name(in);
    if (call.name.start == call.name.end)
        return fail_expecting(in, "the name of an operation");
    if (!read_arguments(in, &call))
        return false;
    uint32_t index = (uint32_t)in->file->calls.count;
    if (index == MOST_CALLS)
        return cc_fail(in->error, "the file has too many operations: the limit is %d", MOST_CALLS);
    if (take(in, '{'))
        call.end = *open, *open = index, in->depth++;
    else if (take(in, ';'))
        call.end = index + 1;
    else
        return fail_expecting(in, "\";\" or \"{\"");
    if (in->depth > DEEPEST_CALL)
        return fail_nesting(in, "operations", DEEPEST_CALL);
    return cc_list_push(&in->file->calls, call) || cc_fail_memory(in->error);
}

bool cc_csg_parse(cc_text text, cc_csg_file *file, cc_error *error)
{
    parser in = {text.start, text.end, {text.start, 1, 1}, file, error, 0};
    uint32_t open = CC_NONE;
    while (find_token(&in)) {
        if (open != CC_NONE && take(&in, '}')) {
            cc_csg_call *call = &file->calls.items[open];
            open = call->end;
            in.depth--;
            call->end = (uint32_t)file->calls.count;
        } else if (!take(&in, ';') && !read_call(&in, &open)) {
            return false;
        }
    }
    if (open == CC_NONE)
        return true;
    const cc_csg_call *call = &file->calls.items[open];
    return cc_fail_at(error, call->line, call->column, "the file ends before the \"}\" of this %s()",
                      cc_text_excerpt(call->name).text);
}

void cc_csg_file_free(cc_csg_file *file)
{
    free(file->calls.items);
    free(file->arguments.items);
    free(file->values.items);
}

bool cc_csg_is_named(cc_text name, const char *word)
{
    return (size_t)(name.end - name.start) == strlen(word) && memcmp(name.start, word, strlen(word)) == 0;
}

const cc_csg_value *cc_csg_argument_of(const cc_csg_file *file, const cc_csg_call *call, const char *name,
                                       int position)
{
    const cc_csg_value *found = NULL;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const cc_csg_argument *argument = &file->arguments.items[call->first_argument + i];
        if (cc_csg_is_named(argument->name, name))
            return &file->values.items[argument->value];
        if (argument->name.start == argument->name.end && position-- == 0)
            found = &file->values.items[argument->value];
    }
    return found;
}

bool cc_csg_numbers(const cc_csg_value *value, double *numbers, uint32_t least, uint32_t most)
{
    if (!value || value->kind != CC_CSG_VECTOR || value->count < least || value->count > most)
        return false;
    for (uint32_t i = 0; i < value->count; i++) {
        if (value[1 + i].kind != CC_CSG_NUMBER)
            return false;
        numbers[i] = value[1 + i].number;
    }
    return true;
}
