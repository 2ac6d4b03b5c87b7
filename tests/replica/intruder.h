/* The test's own place on a world's subjects, from which it overhears replicas and garbles what they say. */
#ifndef TESTS_REPLICA_INTRUDER_H
#define TESTS_REPLICA_INTRUDER_H

#include <unistd.h>

#include "replica/bus.h"
#include "rig.h"

#define SHARED_WORLD "--nats-world=yard"

typedef struct intruder {
    uv_loop_t loop;
    cc_bus *bus;
    char heard[2048];
    size_t heard_bytes;
} intruder;

static inline void open_intruder(intruder *self, const nats_rig *nats)
{
    uv_loop_init(&self->loop);
    self->bus = cc_bus_open(&self->loop, nats->urls, "yard", &(cc_error){0});
    assert_non_null(self->bus);
    for (int waited_ms = 0; !cc_bus_is_connected(self->bus); waited_ms += 10) {
        assert_true(waited_ms < PATIENCE_MS);
        usleep(10000);
    }
}

static inline void keep_heard(void *context, const void *bytes, size_t size_bytes)
{
    intruder *self = context;
    self->heard_bytes = size_bytes < sizeof self->heard ? size_bytes : sizeof self->heard;
    memcpy(self->heard, bytes, self->heard_bytes);
}

/* Waits for a real message, and repeats it cut off at each length, and with each byte changed in turn. */
static inline void garble(intruder *self, cc_topic topic)
{
    self->heard_bytes = 0;
    cc_bus_listen(self->bus, topic, keep_heard, self);
    for (int waited_ms = 0; self->heard_bytes < 16; waited_ms += 10) {
        assert_true(waited_ms < PATIENCE_MS);
        usleep(10000);
        uv_run(&self->loop, UV_RUN_NOWAIT);
    }
    cc_bus_listen(self->bus, topic, NULL, NULL);
    static const uint8_t strays[] = {0, 1, 2, 3, 0x7f, 0x91, 0xc0, 0xc1, 0xcb, 0xcf, 0xdb, 0xdd, 0xff};
    for (size_t at = 0; at < self->heard_bytes; at++) {
        cc_bus_publish(self->bus, topic, self->heard, at);
        char sound = self->heard[at];
        for (size_t i = 0; i < sizeof strays; i++) {
            self->heard[at] = (char)strays[i];
            cc_bus_publish(self->bus, topic, self->heard, self->heard_bytes);
        }
        self->heard[at] = sound;
    }
}

static inline void close_intruder(intruder *self)
{
    cc_bus_close(self->bus);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&self->loop), 0);
    cc_bus_free(self->bus);
}

#endif
