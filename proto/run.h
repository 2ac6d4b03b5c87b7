/* Private to the codec: runs, the protocol's lists of integers, and the columns of placements. */
#ifndef CC_PROTO_RUN_H
#define CC_PROTO_RUN_H

#include "proto/messages.h"

#define RUN_LIMIT (INT64_C(1) << 52) /* every value is smaller than this in size */

enum { RUN_MAX_BYTES = 8, MAP_NUMBERS = 12, EXACT_BYTES = MAP_NUMBERS * 8 };

static inline size_t columns_of(cc_wire_form form)
{
    return form == CC_WIRE_BALL ? 4 : form == CC_WIRE_ROD ? 7 : MAP_NUMBERS;
}

static inline size_t columns_of_channel(cc_wire_channel channel)
{
    return channel == CC_WIRE_ROTATION ? 4 : 3;
}

typedef struct run_writer {
    uint8_t *at; /* needs RUN_MAX_BYTES of room for each value */
    int64_t last;
} run_writer;

static inline void run_write(run_writer *run, int64_t value)
{
    int64_t difference = value - run->last;
    uint64_t code = difference < 0 ? ~((uint64_t)difference << 1) : (uint64_t)difference << 1;
    run->last = value;
    for (; code >= 0x80; code >>= 7)
        *run->at++ = (uint8_t)(code | 0x80);
    *run->at++ = (uint8_t)code;
}

typedef struct run_reader {
    const uint8_t *at, *end;
    int64_t last;
    bool is_broken; /* a value was cut off, too long or too large; it and those after it read as 0 */
} run_reader;

static inline int64_t run_read(run_reader *run)
{
    uint64_t code = 0;
    for (int shift = 0; shift < 7 * RUN_MAX_BYTES && run->at < run->end; shift += 7) {
        uint8_t byte = *run->at++;
        code |= (uint64_t)(byte & 0x7f) << shift;
        if (byte & 0x80)
            continue;
        run->last += (int64_t)(code >> 1) ^ -(int64_t)(code & 1);
        if (run->last <= -RUN_LIMIT || run->last >= RUN_LIMIT)
            break;
        return run->last;
    }
    run->is_broken = true;
    run->at = run->end;
    return 0;
}

#endif
