#include "replica/letter.h"

#include "proto/put.h"
#include "world/layout.h"

enum { FULL_BYTES = 60000 };

static msgpack_packer *packer_of(cc_letter *letter, msgpack_packer *packer)
{
    *packer = (msgpack_packer){&letter->buffer, append_to_buffer};
    return packer;
}

void cc_letter_begin(cc_letter *letter, uint64_t kind)
{
    if (letter->buffer.size >= FULL_BYTES)
        cc_letter_send(letter);
    cc_letter_put_whole(letter, kind);
}

void cc_letter_put_whole(cc_letter *letter, uint64_t number)
{
    msgpack_pack_uint64(packer_of(letter, &(msgpack_packer){0}), number);
}

/* One that is out of range would cost the records after it. */
void cc_letter_put_number(cc_letter *letter, double number)
{
    put_bare_number(packer_of(letter, &(msgpack_packer){0}),
                    isnan(number) ? 0 : cc_clamp(number, -CC_FARTHEST, CC_FARTHEST));
}

void cc_letter_put_vector(cc_letter *letter, cc_vec vector)
{
    for (int i = 0; i < 3; i++)
        cc_letter_put_number(letter, vector.at[i]);
}

void cc_letter_put_rough_vector(cc_letter *letter, cc_vec vector)
{
    double largest = cc_largest(vector);
    for (int i = 0; i < 3; i++)
        cc_letter_put_number(letter, largest > 1e-30 && largest < 1e30 ? (float)vector.at[i] : vector.at[i]);
}

void cc_letter_put_text(cc_letter *letter, const char *text)
{
    msgpack_packer packer;
    if (text)
        msgpack_pack_str_with_body(packer_of(letter, &packer), text, strnlen(text, CC_LETTER_TEXT_BYTES));
    else
        msgpack_pack_nil(packer_of(letter, &packer));
}

void cc_letter_send(cc_letter *letter)
{
    if (letter->buffer.size && !letter->buffer.has_failed)
        cc_bus_publish(letter->bus, letter->topic, letter->buffer.bytes, letter->buffer.size);
    cc_wire_buffer_clear(&letter->buffer);
}

bool cc_reading_goes_on(const cc_reading *reading)
{
    return !reading->has_failed && reading->offset < reading->size_bytes;
}

static bool opens_array_or_map(uint8_t first)
{
    return (first >= 0x80 && first < 0xa0) || (first >= 0xdc && first < 0xe0);
}

/* msgpack-c allocates only for arrays and maps, so the zone is never used. */
static msgpack_object read_value(cc_reading *reading)
{
    msgpack_object value;
    msgpack_zone unused = {0};
    if (cc_reading_goes_on(reading) && !opens_array_or_map((uint8_t)reading->bytes[reading->offset]) &&
        msgpack_unpack(reading->bytes, reading->size_bytes, &reading->offset, &unused, &value) >
            MSGPACK_UNPACK_CONTINUE)
        return value;
    reading->has_failed = true;
    return (msgpack_object){.type = MSGPACK_OBJECT_NIL};
}

uint64_t cc_read_whole(cc_reading *reading, uint64_t most)
{
    msgpack_object value = read_value(reading);
    reading->has_failed |= value.type != MSGPACK_OBJECT_POSITIVE_INTEGER || value.via.u64 > most;
    return reading->has_failed ? 0 : value.via.u64;
}

double cc_read_number(cc_reading *reading)
{
    msgpack_object value = read_value(reading);
    bool is_float = value.type == MSGPACK_OBJECT_FLOAT32 || value.type == MSGPACK_OBJECT_FLOAT64;
    double number = is_float                                        ? value.via.f64
                    : value.type == MSGPACK_OBJECT_POSITIVE_INTEGER ? (double)value.via.u64
                    : value.type == MSGPACK_OBJECT_NEGATIVE_INTEGER ? (double)value.via.i64
                                                                    : NAN;
    reading->has_failed |= !(fabs(number) <= CC_FARTHEST);
    return reading->has_failed ? 0 : number;
}

cc_vec cc_read_vector(cc_reading *reading)
{
    cc_vec vector;
    for (int i = 0; i < 3; i++)
        vector.at[i] = cc_read_number(reading);
    return vector;
}

const char *cc_read_text(cc_reading *reading, char *out, size_t out_bytes)
{
    msgpack_object value = read_value(reading);
    *out = '\0';
    if (value.type != MSGPACK_OBJECT_STR) {
        reading->has_failed |= value.type != MSGPACK_OBJECT_NIL;
        return NULL;
    }
    cc_wire_copy_text(out, out_bytes, (cc_wire_text){value.via.str.ptr, value.via.str.size});
    return out;
}
