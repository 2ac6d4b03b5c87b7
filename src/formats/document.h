/* The tree of values that YAML, JSON and packed files all stand for. Nothing that walks it recurses,
 * so depth costs no stack. */
#ifndef CC_FORMATS_DOCUMENT_H
#define CC_FORMATS_DOCUMENT_H

#include "base/arena.h"
#include "formats/text.h"

enum {
    CC_MOST_NODE_DEPTH = 10000,
    CC_MOST_VALUE_DEPTH = 2 * CC_MOST_NODE_DEPTH + 10, /* a node is a mapping in a list */
    CC_MOST_VALUES = 50000000,
};

typedef enum cc_value_kind {
    CC_VALUE_NULL,
    CC_VALUE_FLAG,
    CC_VALUE_NUMBER,
    CC_VALUE_TEXT,
    CC_VALUE_PLAIN, /* unquoted YAML: a number, flag or text, whichever its key calls for */
    CC_VALUE_LIST,
    CC_VALUE_MAP,
} cc_value_kind;

typedef struct cc_value {
    cc_value_kind kind;
    uint32_t line, column; /* 0 when unknown */
    uint32_t count;        /* bytes of text, or items; a mapping's keys and values alternate */
    union {
        bool flag;
        double number;
        const char *text; /* terminated */
        const struct cc_value *items;
    };
} cc_value;

/* Built in reading order. Start it zeroed but for `error`. After a failure every call does nothing
 * and returns false, so a builder may check only its last one. */
typedef struct cc_document {
    cc_error *error;
    bool has_failed;
    uint32_t line, column; /* given to the values that are added */
    cc_arena arena;
    CC_LIST(cc_value) values; /* each open collection, followed by its items so far; at last the root */
    CC_LIST(size_t) open;     /* where those collections are in `values` */
    size_t total;
} cc_document;

bool cc_document_add(cc_document *document, cc_value value);
bool cc_document_add_text(cc_document *document, cc_value_kind kind, const char *text, size_t length);
bool cc_document_open(cc_document *document, cc_value_kind kind);
bool cc_document_close(cc_document *document);
void cc_document_free(cc_document *document);

/* The innermost open collection, with the items that it has so far. Of the null kind when none is open. */
cc_value cc_document_innermost(const cc_document *document);

static inline bool cc_value_is_collection(const cc_value *value)
{
    return value->kind == CC_VALUE_LIST || value->kind == CC_VALUE_MAP;
}

static inline bool cc_value_has_text(const cc_value *value)
{
    return value->kind == CC_VALUE_TEXT || value->kind == CC_VALUE_PLAIN;
}

/* Each reads one value, which is then document->values.items[0]. */
bool cc_json_read(cc_text text, cc_document *document);
bool cc_yaml_read(cc_text text, cc_document *document);

#endif
