#include "formats/document.h"

#include <stdlib.h>
#include <string.h>

static bool fail_memory(cc_document *document)
{
    document->has_failed = true;
    return cc_fail_memory(document->error);
}

static bool fail_limit(cc_document *document, const char *what, int limit)
{
    document->has_failed = true;
    return cc_fail_at(document->error, document->line, document->column, "%s: the limit is %d", what, limit);
}

bool cc_document_add(cc_document *document, cc_value value)
{
    if (document->has_failed)
        return false;
    if (++document->total > CC_MOST_VALUES)
        return fail_limit(document, "too many values", CC_MOST_VALUES);
    value.line = document->line;
    value.column = document->column;
    return cc_list_push(&document->values, value) || fail_memory(document);
}

bool cc_document_add_text(cc_document *document, cc_value_kind kind, const char *text, size_t length)
{
    if (document->has_failed)
        return false;
    cc_value value = {.kind = kind, .count = length, .text = cc_arena_text(&document->arena, text, length)};
    return value.text ? cc_document_add(document, value) : fail_memory(document);
}

bool cc_document_open(cc_document *document, cc_value_kind kind)
{
    if (!cc_document_add(document, (cc_value){.kind = kind}))
        return false;
    if (document->open.count == CC_MOST_VALUE_DEPTH)
        return fail_limit(document, "lists and mappings are nested too deeply", CC_MOST_VALUE_DEPTH);
    return cc_list_push(&document->open, document->values.count - 1) || fail_memory(document);
}

cc_value cc_document_innermost(const cc_document *document)
{
    if (!document->open.count)
        return (cc_value){.kind = CC_VALUE_NULL};
    size_t at = document->open.items[document->open.count - 1];
    cc_value collection = document->values.items[at];
    collection.items = &document->values.items[at + 1];
    collection.count = document->values.count - at - 1;
    return collection;
}

bool cc_document_close(cc_document *document)
{
    if (document->has_failed)
        return false;
    cc_value collection = cc_document_innermost(document);
    collection.items = cc_arena_copy(&document->arena, collection.items, collection.count, sizeof(cc_value));
    if (!collection.items)
        return fail_memory(document);
    document->open.count--;
    document->values.count -= collection.count;
    document->values.items[document->values.count - 1] = collection;
    return true;
}

void cc_document_free(cc_document *document)
{
    cc_arena_free(&document->arena);
    free(document->values.items);
    free(document->open.items);
    *document = (cc_document){.error = document->error};
}

static cc_value borrowed(const char *text)
{
    return (cc_value){.kind = CC_VALUE_TEXT, .count = strlen(text), .text = text};
}

void cc_document_put(cc_document *document, const char *key, cc_value value)
{
    if (key)
        cc_document_add(document, borrowed(key));
    cc_document_add(document, value);
}

void cc_document_put_text(cc_document *document, const char *key, const char *text)
{
    cc_document_put(document, key, borrowed(text));
}

void cc_document_put_flag(cc_document *document, const char *key, bool flag)
{
    cc_document_put(document, key, (cc_value){.kind = CC_VALUE_FLAG, .flag = flag});
}

void cc_document_put_number(cc_document *document, const char *key, double number)
{
    cc_document_put(document, key, (cc_value){.kind = CC_VALUE_NUMBER, .number = number});
}

void cc_document_put_unusual(cc_document *document, const char *key, double number, double usual)
{
    if (number != usual)
        cc_document_put_number(document, key, number);
}

void cc_document_put_numbers(cc_document *document, const char *key, const double *numbers, size_t count)
{
    cc_document_put_open(document, key, CC_VALUE_LIST);
    for (size_t i = 0; i < count; i++)
        cc_document_put_number(document, NULL, numbers[i]);
    cc_document_close(document);
}

void cc_document_put_open(cc_document *document, const char *key, cc_value_kind kind)
{
    if (key)
        cc_document_add(document, borrowed(key));
    cc_document_open(document, kind);
}

bool cc_value_walk(const cc_value *root, bool (*visit)(void *context, cc_step step), void *context)
{
    CC_LIST(cc_step) path = {0};
    cc_step step = {.value = root};
    bool ok;
    while ((ok = visit(context, step))) {
        if (cc_value_is_collection(step.value) && !step.is_end) {
            step.is_end = true;
            if (!step.value->count)
                continue;
            ok = cc_list_push(&path, step);
            if (!ok)
                break;
            step = (cc_step){.value = step.value->items, .parent = step.value};
        } else if (!path.count || !step.parent) {
            break;
        } else if (step.index + 1 < step.parent->count) {
            step = (cc_step){.value = step.value + 1, .parent = step.parent, .index = step.index + 1};
        } else {
            step = path.items[--path.count];
        }
    }
    free(path.items);
    return ok;
}
