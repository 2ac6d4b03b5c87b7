/* What replicas say on plain subjects: a run of MessagePack numbers and strings, with no arrays or maps. */
#ifndef CC_SERVER_REPLICA_LETTER_H
#define CC_SERVER_REPLICA_LETTER_H

#include "geometry/vector.h"
#include "proto/buffer.h"
#include "replica/bus.h"

/* Records for one topic, which go out in as many messages as they need. For one thread at a time. Zero all
 * but the first two, and end it with cc_wire_buffer_free(). */
typedef struct cc_letter {
    cc_bus *bus;
    cc_topic topic;
    cc_wire_buffer buffer;
} cc_letter;

/* Starts a record, of under 4 kB, with its kind. */
void cc_letter_begin(cc_letter *letter, uint64_t kind);
void cc_letter_put_whole(cc_letter *letter, uint64_t number);
void cc_letter_put_number(cc_letter *letter, double number);
void cc_letter_put_vector(cc_letter *letter, cc_vec vector);
void cc_letter_put_rough_vector(cc_letter *letter, cc_vec vector); /* as floats, if they can hold it */
void cc_letter_put_text(cc_letter *letter, const char *text);      /* cut to CC_LETTER_TEXT_BYTES; or NULL */
void cc_letter_send(cc_letter *letter);                            /* if it holds anything */

enum { CC_LETTER_TEXT_BYTES = 1024 };

/* Once a value is missing, of another type or out of range, `has_failed` is set and all that follow are 0. */
typedef struct cc_reading {
    const char *bytes;
    size_t size_bytes, offset;
    bool has_failed;
} cc_reading;

/* Whether another record follows a sound one. */
bool cc_reading_goes_on(const cc_reading *reading);
uint64_t cc_read_whole(cc_reading *reading, uint64_t most);
double cc_read_number(cc_reading *reading); /* within CC_FARTHEST of 0 */
cc_vec cc_read_vector(cc_reading *reading);
/* Returns `out`, made printable, or NULL for what was NULL. */
const char *cc_read_text(cc_reading *reading, char *out, size_t out_bytes);

#endif
