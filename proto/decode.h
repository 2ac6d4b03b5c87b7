/* Reads messages from bytes that may be hostile, and checks every range that the protocol gives. */
#ifndef CC_PROTO_DECODE_H
#define CC_PROTO_DECODE_H

#include "proto/batch.h"

/* One thread's scratch memory. It keeps no state between messages, so connections can share it. */
typedef struct cc_wire_decoder cc_wire_decoder;

cc_wire_decoder *cc_wire_decoder_create(void);       /* NULL when memory runs out */
void cc_wire_decoder_free(cc_wire_decoder *decoder); /* accepts NULL */

/* Each reads one whole WebSocket message. Missing optional keys get their defaults, and a type that
 * this side should not receive comes back as CC_WIRE_UNKNOWN. `message` points into `bytes`, and into
 * the decoder until either function is next called. On false, `error` names the cause. */
bool cc_wire_decode_from_client(cc_wire_decoder *decoder, const void *bytes, size_t size,
                                cc_wire_message *message, cc_wire_error *error);
bool cc_wire_decode_from_server(cc_wire_decoder *decoder, const void *bytes, size_t size,
                                cc_wire_message *message, cc_wire_error *error);

/* Reads the batch of an update, which is empty if it has none. `batch` lives in the decoder until
 * the next message is decoded. */
bool cc_wire_unpack_batch(cc_wire_decoder *decoder, const cc_wire_update *update,
                          cc_wire_decoded_batch *batch, cc_wire_error *error);

#endif
