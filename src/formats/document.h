/* The tree of values that YAML, JSON and packed files all stand for. Its depth costs no stack. */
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

/* Shorthands for writers. Each adds `key` first, unless it is NULL. Text is borrowed, not copied. */
void cc_document_put(cc_document *document, const char *key, cc_value value);
void cc_document_put_text(cc_document *document, const char *key, const char *text);
void cc_document_put_flag(cc_document *document, const char *key, bool flag);
void cc_document_put_number(cc_document *document, const char *key, double number);
void cc_document_put_unusual(cc_document *document, const char *key, double number, double usual);
void cc_document_put_numbers(cc_document *document, const char *key, const double *numbers, size_t count);
void cc_document_put_open(cc_document *document, const char *key, cc_value_kind kind);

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

/* A stop on a walk through a value. Each collection is met twice: before its items, and after them. */
typedef struct cc_step {
    const cc_value *value, *parent; /* the root has no parent */
    uint32_t index;                 /* among the parent's items */
    bool is_end;
} cc_step;

/* False as soon as `visit` is, or when memory runs out. */
bool cc_value_walk(const cc_value *root, bool (*visit)(void *context, cc_step step), void *context);

/* Each reads one value, which is then document->values.items[0]. */
bool cc_json_read(cc_text text, cc_document *document);
bool cc_yaml_read(cc_text text, cc_document *document);
bool cc_packed_read(cc_text bytes, cc_document *document);

/* Each appends to `out`. Numbers must be finite, and text UTF-8. */
bool cc_json_write(const cc_value *root, cc_bytes *out, cc_error *error);
bool cc_yaml_write(const cc_value *root, cc_bytes *out, cc_error *error);
bool cc_packed_write(const cc_value *root, cc_bytes *out, cc_error *error);

#endif
