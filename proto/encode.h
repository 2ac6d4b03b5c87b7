/* Writes messages. Once its buffers have grown to fit, nothing here allocates.
 *
 *     cc_wire_buffer out = {.headroom = LWS_PRE};
 *     cc_wire_message message = {CC_WIRE_UPDATE, .update = {.number = 1, .camera = 7}};
 *     if (cc_wire_pack_batch(packer, &batch, &message.update, &error) && cc_wire_encode(&message, &out))
 *         lws_write(wsi, out.bytes, out.size, LWS_WRITE_BINARY);
 */
#ifndef CC_PROTO_ENCODE_H
#define CC_PROTO_ENCODE_H

#include "proto/batch.h"
#include "proto/buffer.h"

/* Replaces the content of `out` with one message, whose ranges are not checked.
 * False when memory runs out. Safe on any thread. */
bool cc_wire_encode(const cc_wire_message *message, cc_wire_buffer *out);

/* One thread's compressor and scratch memory. */
typedef struct cc_wire_packer cc_wire_packer;

cc_wire_packer *cc_wire_packer_create(void);      /* NULL when memory runs out */
void cc_wire_packer_free(cc_wire_packer *packer); /* accepts NULL */

/* Sets update->batch and update->batch_bytes, to bytes that live until the packer's next use, or
 * to NULL for an empty batch. A group that its step cannot express goes in the exact form.
 * False when memory runs out or the batch is larger than the protocol allows. */
bool cc_wire_pack_batch(cc_wire_packer *packer, const cc_wire_batch *batch, cc_wire_update *update,
                        cc_wire_error *error);

#endif
