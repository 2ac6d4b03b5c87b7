/* An edit as NATS keeps it: the MessagePack array [version, kind, name, body, seconds, fade source, origin,
 * request]. */
#ifndef CC_SERVER_REPLICA_ENTRY_H
#define CC_SERVER_REPLICA_ENTRY_H

#include "formats/bytes.h"
#include "live/edit.h"

/* Of all that a shared world keeps in NATS. */
enum { CC_SHARED_VERSION = 1 };

typedef struct cc_entry {
    cc_edit edit;
    uint32_t origin;  /* the replica that was asked */
    uint64_t request; /* its number there */
} cc_entry;

typedef enum cc_reading { CC_READ_WHOLE, CC_READ_GARBAGE, CC_READ_NEWER, CC_READ_NO_MEMORY } cc_reading;

void cc_entry_write(const cc_entry *entry, cc_bytes *out);

/* Reads one from the start of `rest`, and moves that on. The entry borrows the bytes. */
cc_reading cc_entry_read(cc_text *rest, cc_entry *entry);

#endif
