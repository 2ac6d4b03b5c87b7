/* The .ccw file: the magic, a version byte, and a zlib stream holding one MessagePack value. */
#include "formats/document.h"
#include "formats/number.h"

#include <msgpack.h>
#include <stdlib.h>
#include <string.h>

static const char magic[4] = "\x89"
                             "CCW";

enum { PACKED_VERSION = 1, HEADER_BYTES = sizeof magic + 1 };

/* MessagePack's first bytes for collections. */
enum { FIXMAP = 0x80, FIXARRAY = 0x90, FIXSTR = 0xa0, ARRAY16 = 0xdc, MAP16 = 0xde, MAP32 = 0xdf };

static int append(void *context, const char *bytes, size_t size)
{
    cc_bytes_add(context, bytes, size);
    return 0;
}

/* People type short decimals, which fill all of a double with noise. So extension type N holds
 * a big-endian signed integer, to be divided by 10^N. */
static void pack_number(msgpack_packer *packer, double number)
{
    cc_decimal decimal;
    if (!cc_decimal_find(number, &decimal) || llabs(decimal.digits) > INT32_MAX) {
        msgpack_pack_double(packer, number);
    } else if (!decimal.places) {
        msgpack_pack_int64(packer, decimal.digits);
    } else {
        size_t size = llabs(decimal.digits) <= INT8_MAX ? 1 : llabs(decimal.digits) <= INT16_MAX ? 2 : 4;
        uint8_t body[4];
        for (size_t i = 0; i < size; i++)
            body[i] = (uint64_t)decimal.digits >> 8 * (size - 1 - i);
        msgpack_pack_ext(packer, size, (int8_t)decimal.places);
        msgpack_pack_ext_body(packer, body, size);
    }
}

static bool pack_step(void *context, cc_step step)
{
    msgpack_packer *packer = context;
    const cc_value *value = step.value;
    if (step.is_end)
        return true;
    if (value->kind == CC_VALUE_MAP)
        msgpack_pack_map(packer, value->count / 2);
    else if (value->kind == CC_VALUE_LIST)
        msgpack_pack_array(packer, value->count);
    else if (value->kind == CC_VALUE_NUMBER)
        pack_number(packer, value->number);
    else if (value->kind == CC_VALUE_FLAG)
        (value->flag ? msgpack_pack_true : msgpack_pack_false)(packer);
    else if (value->kind == CC_VALUE_NULL)
        msgpack_pack_nil(packer);
    else
        msgpack_pack_str_with_body(packer, value->text, value->count);
    return true;
}

bool cc_packed_write(const cc_value *root, cc_bytes *out, cc_error *error)
{
    cc_bytes plain = {0};
    msgpack_packer packer;
    msgpack_packer_init(&packer, &plain, append);
    cc_bytes_add(out, magic, sizeof magic);
    cc_bytes_add(out, &(uint8_t){PACKED_VERSION}, 1);
    bool ok = cc_value_walk(root, pack_step, &packer) && !plain.is_short && !out->is_short
                  ? cc_bytes_deflate(out, plain.items, plain.count, CC_WRAPPER_ZLIB, error)
                  : cc_fail_memory(error);
    free(plain.items);
    return ok;
}

typedef struct unpacker {
    cc_bytes plain;
    size_t offset;
    cc_document *document;
    msgpack_zone zone;
    CC_LIST(uint32_t) counts; /* of the items that each open collection declared */
} unpacker;

static bool fail_damaged(const unpacker *from, const char *why)
{
    return cc_fail(from->document->error, "the packed world is damaged: %s", why);
}

/* msgpack-c reads only the scalars: it stops at 32 levels, and allocates whatever a count declares. */
static bool unpack_collection(unpacker *from, uint8_t first)
{
    bool is_map = first < FIXARRAY || first >= MAP16;
    size_t width = first < ARRAY16 ? 0 : first % 2 ? 4 : 2, left = from->plain.count - ++from->offset;
    if (width > left)
        return fail_damaged(from, "it ends inside a value");
    uint64_t count = width ? 0 : first & 0xf;
    for (size_t i = 0; i < width; i++)
        count = count << 8 | (uint8_t)from->plain.items[from->offset++];
    count *= is_map ? 2 : 1;
    if (count > left - width)
        return fail_damaged(from, "it declares more items than it has bytes");
    return cc_document_open(from->document, is_map ? CC_VALUE_MAP : CC_VALUE_LIST) &&
           (cc_list_push(&from->counts, count) || cc_fail_memory(from->document->error));
}

static bool unpack_decimal(const msgpack_object_ext *ext, double *number)
{
    if (ext->type < 1 || ext->type > CC_MOST_PLACES || ext->size < 1 || ext->size > 4)
        return false;
    cc_decimal decimal = {.digits = ext->ptr[0] & 0x80 ? -1 : 0, .places = (uint8_t)ext->type};
    for (uint32_t i = 0; i < ext->size; i++)
        decimal.digits = decimal.digits * 256 + (uint8_t)ext->ptr[i];
    *number = cc_decimal_value(decimal);
    return true;
}

static bool unpack_scalar(unpacker *from)
{
    msgpack_object object;
    if (msgpack_unpack(from->plain.items, from->plain.count, &from->offset, &from->zone, &object) <=
        MSGPACK_UNPACK_CONTINUE)
        return fail_damaged(from, "a value is cut short or is not MessagePack");
    if (object.type == MSGPACK_OBJECT_STR)
        return cc_document_add_text(from->document, CC_VALUE_TEXT, object.via.str.ptr, object.via.str.size);
    cc_value value = {.kind = CC_VALUE_NUMBER};
    if (object.type == MSGPACK_OBJECT_NIL)
        value.kind = CC_VALUE_NULL;
    else if (object.type == MSGPACK_OBJECT_BOOLEAN)
        value = (cc_value){.kind = CC_VALUE_FLAG, .flag = object.via.boolean};
    else if (object.type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        value.number = (double)object.via.u64;
    else if (object.type == MSGPACK_OBJECT_NEGATIVE_INTEGER)
        value.number = (double)object.via.i64;
    else if (object.type == MSGPACK_OBJECT_FLOAT32 || object.type == MSGPACK_OBJECT_FLOAT64)
        value.number = object.via.f64;
    else if (object.type != MSGPACK_OBJECT_EXT || !unpack_decimal(&object.via.ext, &value.number))
        return fail_damaged(from, "it holds a kind of value that worlds do not use");
    return cc_document_add(from->document, value);
}

static bool unpack_next(unpacker *from)
{
    cc_value inside = cc_document_innermost(from->document);
    if (from->counts.count && inside.count == from->counts.items[from->counts.count - 1]) {
        from->counts.count--;
        return cc_document_close(from->document);
    }
    if (from->offset == from->plain.count)
        return fail_damaged(from, "it ends inside a value");
    uint8_t first = from->plain.items[from->offset];
    bool is_collection = (first >= FIXMAP && first < FIXSTR) || (first >= ARRAY16 && first <= MAP32);
    return is_collection ? unpack_collection(from, first) : unpack_scalar(from);
}

static bool unpack_all(unpacker *from)
{
    if (!msgpack_zone_init(&from->zone, MSGPACK_ZONE_CHUNK_SIZE))
        return cc_fail_memory(from->document->error);
    bool ok;
    do
        ok = unpack_next(from);
    while (ok && from->counts.count);
    msgpack_zone_destroy(&from->zone);
    return ok && (from->offset == from->plain.count || fail_damaged(from, "other bytes follow the world"));
}

bool cc_packed_read(cc_text bytes, cc_document *document)
{
    size_t size = bytes.end - bytes.start;
    if (size < HEADER_BYTES || memcmp(bytes.start, magic, sizeof magic) != 0)
        return cc_fail(document->error, "not a packed world: it lacks the header of a .ccw file");
    uint8_t version = bytes.start[sizeof magic];
    if (version != PACKED_VERSION)
        return cc_fail(
            document->error,
            "the world is packed in version %d, and needs a newer conicast; this one reads version %d",
            version, PACKED_VERSION);
    unpacker from = {.document = document};
    bool ok =
        cc_bytes_inflate(&from.plain, bytes.start + HEADER_BYTES, size - HEADER_BYTES, document->error) &&
        unpack_all(&from);
    free(from.plain.items);
    free(from.counts.items);
    return ok;
}
