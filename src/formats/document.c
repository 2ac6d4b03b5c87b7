#include "formats/document.h"

#include <stdlib.h>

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
