/* Private to the codec: reads the runs, arrays and exact maps of a batch. */
#ifndef CC_PROTO_GET_H
#define CC_PROTO_GET_H

#include <endian.h>
#include <string.h>

#include "proto/batch.h"
#include "proto/fields.h"
#include "proto/run.h"

static inline bool fail_count(const cc_fields *fields, const char *key, uint64_t count)
{
    return cc_wire_fail(fields->error, "\"%s\" in the %s must be a run of exactly %llu integers below 2^52",
                        key, fields->owner, (unsigned long long)count);
}

/* Each value takes a byte or more, so after this it is safe to allocate for `count` of them. */
static inline bool open_run(const cc_fields *fields, const char *key, uint64_t count, run_reader *run)
{
    msgpack_object bin;
    *run = (run_reader){0};
    if (!cc_fields_typed(fields, key, MSGPACK_OBJECT_BIN, &bin))
        return false;
    if (bin.via.bin.size) {
        run->at = (const uint8_t *)bin.via.bin.ptr;
        run->end = run->at + bin.via.bin.size;
    }
    return count <= bin.via.bin.size || fail_count(fields, key, count);
}

static inline bool close_run(const cc_fields *fields, const char *key, uint64_t count, const run_reader *run)
{
    return (!run->is_broken && run->at == run->end) || fail_count(fields, key, count);
}

static inline bool read_within(const cc_fields *fields, const char *key, run_reader *run, int64_t low,
                               int64_t high, int64_t *value)
{
    *value = run_read(run);
    return (*value >= low && *value <= high) ||
           cc_wire_fail(fields->error, "\"%s\" in the %s must be from %lld to %lld, got %lld", key,
                        fields->owner, (long long)low, (long long)high, (long long)*value);
}

/* A run of `count` values from `low` to `high`, or NULL. */
static inline const uint32_t *read_list(const cc_fields *fields, const char *key, uint64_t count,
                                        uint32_t low, uint32_t high)
{
    run_reader run;
    uint32_t *values =
        open_run(fields, key, count, &run) ? cc_fields_allocate(fields, count, sizeof *values) : NULL;
    if (!values)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        int64_t value;
        if (!read_within(fields, key, &run, low, high, &value))
            return NULL;
        values[i] = (uint32_t)value;
    }
    return close_run(fields, key, count, &run) ? values : NULL;
}

/* An optional run of any length. */
static inline bool read_ids(const cc_fields *fields, const char *key, uint32_t low, uint32_t limit,
                            const uint32_t **ids, size_t *count)
{
    run_reader run;
    if (!cc_fields_find(fields, key))
        return true;
    if (!open_run(fields, key, 0, &run))
        return false;
    for (; run.at != run.end; run.at++)
        *count += *run.at < 0x80 || run.at + 1 == run.end;
    *ids = read_list(fields, key, *count, low, limit - 1);
    return *ids != NULL;
}

/* Sets each reader at the top of its column, so that rows can be read with no copy in between. */
static inline bool open_columns(const cc_fields *fields, const char *key, size_t rows, size_t columns,
                                run_reader *tops)
{
    run_reader run;
    if (!open_run(fields, key, (uint64_t)rows * columns, &run))
        return false;
    for (size_t column = 0; column < columns; column++) {
        tops[column] = run;
        for (size_t row = 0; row < rows; row++)
            run_read(&run);
    }
    return close_run(fields, key, (uint64_t)rows * columns, &run);
}

/* A missing array is empty. */
static inline bool read_array(const cc_fields *fields, const char *key, msgpack_object_array *array)
{
    msgpack_object value = {0};
    bool is_valid =
        !cc_fields_find(fields, key) || cc_fields_typed(fields, key, MSGPACK_OBJECT_ARRAY, &value);
    *array = value.type == MSGPACK_OBJECT_ARRAY ? value.via.array : (msgpack_object_array){0};
    return is_valid;
}

/* `bytes` need not be aligned. */
static inline void read_exact_map(const char *bytes, double numbers[MAP_NUMBERS])
{
    uint64_t words[MAP_NUMBERS];
    memcpy(words, bytes, sizeof words);
    for (size_t column = 0; column < MAP_NUMBERS; column++)
        words[column] = le64toh(words[column]);
    memcpy(numbers, words, sizeof words);
}

/* Reads a batch's `frames`, `keys` and `release` into a zeroed `motion`. */
bool cc_fields_motion(const cc_fields *batch, cc_wire_motion *motion);

#endif
