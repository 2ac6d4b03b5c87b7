#include "replica/entry.h"

#include <math.h>
#include <msgpack.h>
#include <string.h>

enum { VERSION, KIND, NAME, BODY, SECONDS, FADE_SOURCE, ORIGIN, REQUEST, FIELDS };
enum { FIXARRAY = 0x90, MOST_FIXARRAY = 0x9f, MOST_FIXINT = 0x7f };

static int append(void *out, const char *bytes, size_t size_bytes)
{
    if (size_bytes)
        cc_bytes_add(out, bytes, size_bytes);
    return 0;
}

static void put_bytes(msgpack_packer *packer, const char *bytes, size_t size_bytes)
{
    msgpack_pack_bin(packer, size_bytes);
    msgpack_pack_bin_body(packer, bytes, size_bytes);
}

void cc_entry_write(const cc_entry *entry, cc_bytes *out)
{
    const cc_edit *edit = &entry->edit;
    msgpack_packer packer = {out, append};
    msgpack_pack_array(&packer, FIELDS);
    msgpack_pack_int(&packer, CC_SHARED_VERSION);
    msgpack_pack_int(&packer, (int)edit->kind);
    put_bytes(&packer, edit->name, strlen(edit->name) + 1); /* terminated, so that a reader can borrow it */
    put_bytes(&packer, edit->body.start, (size_t)(edit->body.end - edit->body.start));
    msgpack_pack_double(&packer, edit->seconds);
    msgpack_pack_int(&packer, (int)edit->fade_source);
    msgpack_pack_uint32(&packer, entry->origin);
    msgpack_pack_uint64(&packer, entry->request);
}

static bool read_fields(const msgpack_object fields[FIELDS], cc_entry *entry)
{
    static const msgpack_object_type types[FIELDS] = {
        [VERSION] = MSGPACK_OBJECT_POSITIVE_INTEGER,
        [KIND] = MSGPACK_OBJECT_POSITIVE_INTEGER,
        [NAME] = MSGPACK_OBJECT_BIN,
        [BODY] = MSGPACK_OBJECT_BIN,
        [SECONDS] = MSGPACK_OBJECT_FLOAT64,
        [FADE_SOURCE] = MSGPACK_OBJECT_POSITIVE_INTEGER,
        [ORIGIN] = MSGPACK_OBJECT_POSITIVE_INTEGER,
        [REQUEST] = MSGPACK_OBJECT_POSITIVE_INTEGER,
    };
    for (int i = 0; i < FIELDS; i++)
        if (fields[i].type != types[i])
            return false;
    const msgpack_object_bin name = fields[NAME].via.bin, body = fields[BODY].via.bin;
    if (fields[KIND].via.u64 > CC_EDIT_PLAY || fields[FADE_SOURCE].via.u64 > CC_FADE_FROM_WORLD ||
        !name.size || name.ptr[name.size - 1] || !isfinite(fields[SECONDS].via.f64))
        return false;
    *entry = (cc_entry){{(cc_edit_kind)fields[KIND].via.u64,
                         name.ptr,
                         {body.ptr, body.ptr + body.size},
                         .seconds = fields[SECONDS].via.f64,
                         .fade_source = (cc_fade_source)fields[FADE_SOURCE].via.u64},
                        (uint32_t)fields[ORIGIN].via.u64,
                        fields[REQUEST].via.u64};
    return true;
}

cc_reading cc_entry_read(cc_text *rest, cc_entry *entry)
{
    const unsigned char *start = (const unsigned char *)rest->start;
    size_t size_bytes = (size_t)(rest->end - rest->start), used_bytes = 0;
    if (size_bytes < 2 || start[0] <= FIXARRAY || start[0] > MOST_FIXARRAY || start[1] > MOST_FIXINT)
        return CC_READ_GARBAGE;
    if (start[1] > CC_SHARED_VERSION)
        return CC_READ_NEWER;
    if (start[0] != FIXARRAY + FIELDS)
        return CC_READ_GARBAGE;
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    msgpack_unpack_return status = msgpack_unpack_next(&unpacked, rest->start, size_bytes, &used_bytes);
    bool is_whole = status == MSGPACK_UNPACK_SUCCESS && read_fields(unpacked.data.via.array.ptr, entry);
    msgpack_unpacked_destroy(&unpacked);
    rest->start += used_bytes;
    return is_whole                               ? CC_READ_WHOLE
           : status == MSGPACK_UNPACK_NOMEM_ERROR ? CC_READ_NO_MEMORY
                                                  : CC_READ_GARBAGE;
}
