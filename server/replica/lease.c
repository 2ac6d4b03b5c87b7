/* The key holds its holder's id, and every write is a compare-and-set. A holder counts its term from before
 * it wrote, and the others a longer wait from after they read, so clocks need agree only in rate. */
#include "replica/lease.h"

#include <inttypes.h>
#include <math.h>
#include <nats/nats.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "log.h"

enum { POLL_MS = 100, RENEW_MS = 200, REQUEST_MS = 400, COPIES = 3 };
static const double term_seconds = 1.2, expiry_seconds = 1.5, last_resort_seconds = 2, complaint_seconds = 10;
static const char key[] = "leader", vacant[] = "none";

struct cc_lease {
    cc_bus *bus;
    cc_lease_listener *listener;
    void *context;
    _Atomic cc_wish wish;
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t wake;
    bool is_stopping; /* under the lock; the rest is the thread's */

    char id[16];
    jsCtx *jet;
    kvStore *bucket;
    uint64_t revision;                  /* the latest that it knows of; 0 for no key */
    double seen_seconds, until_seconds; /* when it first saw that; when its term ends, or 0 */
    double answered_seconds;            /* when the bucket last answered; INFINITY after a complaint */
    bool has_led, has_values;           /* the second is about the bucket */
};

static natsStatus open_bucket(cc_lease *self)
{
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = REQUEST_MS;
    natsStatus status =
        self->jet ? NATS_OK : natsConnection_JetStream(&self->jet, cc_bus_connection(self->bus), &options);
    if (status != NATS_OK)
        return status;
    char name[96];
    snprintf(name, sizeof name, "conicast-%s-physics", cc_bus_name(self->bus));
    if ((status = js_KeyValue(&self->bucket, self->jet, name)) != NATS_NOT_FOUND)
        return status;
    kvConfig config = {name, .History = 1, .StorageType = js_FileStorage, .Replicas = COPIES};
    status = js_CreateKeyValue(&self->bucket, self->jet, &config);
    /* libnats gives no code here, only the server's words. */
    const char *reason = status == NATS_OK ? NULL : nats_GetLastError(NULL);
    config.Replicas = 1;
    return reason && strstr(reason, "non-clustered") ? js_CreateKeyValue(&self->bucket, self->jet, &config)
                                                     : status;
}

static void step_down(cc_lease *self, cc_log_level level, const char *reason)
{
    if (!self->until_seconds)
        return;
    self->until_seconds = 0;
    self->listener(self->context, 0);
    cc_log_event(level, "physics", NULL, "this replica no longer leads: %s", reason);
}

static natsStatus claim(cc_lease *self)
{
    double begun = cc_clock_seconds();
    int size = (int)strlen(self->id);
    uint64_t revision;
    natsStatus status = self->revision || !self->has_values
                            ? kvStore_Update(&revision, self->bucket, key, self->id, size, self->revision)
                            : kvStore_Create(&revision, self->bucket, key, self->id, size);
    if (status != NATS_OK)
        return status;
    if (!self->until_seconds)
        cc_log_event(CC_LOG_INFO, "physics", NULL, "this replica leads");
    self->revision = revision;
    self->seen_seconds = cc_clock_seconds();
    self->until_seconds = begun + term_seconds;
    self->has_led = true;
    self->listener(self->context, self->until_seconds);
    return NATS_OK;
}

static void give_back(cc_lease *self)
{
    if (!self->until_seconds)
        return;
    step_down(self, CC_LOG_INFO, "it gave the lease back");
    if (self->bucket && cc_bus_is_connected(self->bus))
        kvStore_Update(NULL, self->bucket, key, vacant, (int)strlen(vacant), self->revision);
}

static bool says(kvEntry *entry, const char *text)
{
    return entry && (size_t)kvEntry_ValueLen(entry) == strlen(text) &&
           !memcmp(kvEntry_Value(entry), text, strlen(text));
}

/* An empty bucket is never read, not even by kvStore_Create(): see open_stream() in archive.c. */
static natsStatus read_key(cc_lease *self, kvEntry **entry)
{
    if (!self->has_values) {
        kvStatus *facts = NULL;
        natsStatus status = kvStore_Status(&facts, self->bucket);
        if (status != NATS_OK)
            return status;
        self->has_values = kvStatus_Values(facts) > 0;
        kvStatus_Destroy(facts);
    }
    return self->has_values ? kvStore_Get(entry, self->bucket, key) : NATS_NOT_FOUND;
}

static natsStatus contend(cc_lease *self, cc_wish wish)
{
    kvEntry *entry = NULL;
    natsStatus status = read_key(self, &entry);
    if (status != NATS_OK && status != NATS_NOT_FOUND)
        return status;
    uint64_t revision = entry ? kvEntry_Revision(entry) : 0;
    if (revision != self->revision)
        self->seen_seconds = cc_clock_seconds();
    self->revision = revision;
    /* Its own id is from a term that ran out, or from a write whose answer was lost. */
    bool is_own = says(entry, self->id);
    double wait_seconds = (says(entry, vacant) ? 0 : expiry_seconds) +
                          (wish == CC_WISH_EAGER || self->has_led ? 0 : last_resort_seconds);
    kvEntry_Destroy(entry);
    /* To lose the race for it is no fault. */
    if (wish != CC_WISH_NONE && (is_own || cc_clock_seconds() >= self->seen_seconds + wait_seconds))
        claim(self);
    return NATS_OK;
}

static void take_turn(cc_lease *self)
{
    cc_wish wish = self->wish;
    if (wish == CC_WISH_NONE)
        give_back(self);
    if (cc_clock_seconds() >= self->until_seconds)
        step_down(self, CC_LOG_WARNING, "it could not renew the lease");
    if (!cc_bus_is_connected(self->bus)) {
        self->answered_seconds = cc_clock_seconds();
        self->has_values = false;
        return;
    }
    natsStatus status = self->bucket ? NATS_OK : open_bucket(self);
    if (status == NATS_OK && !(self->until_seconds && claim(self) == NATS_OK))
        status = contend(self, wish);
    if (status == NATS_OK) {
        self->answered_seconds = cc_clock_seconds();
        return;
    }
    /* It may have gone with the server's store. */
    kvStore_Destroy(self->bucket);
    self->bucket = NULL;
    self->has_values = false;
    if (cc_clock_seconds() > self->answered_seconds + complaint_seconds) {
        const char *reason = nats_GetLastError(NULL);
        cc_log_event(CC_LOG_WARNING, "physics", NULL, "cannot reach the lease in JetStream: %s",
                     reason ? reason : natsStatus_GetText(status));
        self->answered_seconds = INFINITY;
    }
}

/* False once it is stopping. */
static bool rest(cc_lease *self)
{
    uv_mutex_lock(&self->lock);
    if (!self->is_stopping)
        uv_cond_timedwait(&self->wake, &self->lock,
                          UINT64_C(1000000) * (self->until_seconds ? RENEW_MS : POLL_MS));
    bool goes_on = !self->is_stopping;
    uv_mutex_unlock(&self->lock);
    return goes_on;
}

static void run(void *argument)
{
    cc_lease *self = argument;
    while (rest(self))
        take_turn(self);
    give_back(self);
    kvStore_Destroy(self->bucket);
    jsCtx_Destroy(self->jet);
    nats_ReleaseThreadMemory();
}

cc_lease *cc_lease_start(cc_bus *bus, cc_lease_listener *listener, void *context, cc_error *error)
{
    cc_lease *self = malloc(sizeof *self);
    if (self)
        *self = (cc_lease){bus, listener, context, .seen_seconds = -INFINITY};
    if (self && !uv_mutex_init(&self->lock)) {
        snprintf(self->id, sizeof self->id, "%08" PRIx32, cc_bus_replica_id(bus));
        self->answered_seconds = cc_clock_seconds();
        if (!uv_cond_init(&self->wake)) {
            if (!uv_thread_create(&self->thread, run, self))
                return self;
            uv_cond_destroy(&self->wake);
        }
        uv_mutex_destroy(&self->lock);
    }
    free(self);
    cc_fail(error, "cannot start a thread for the physics lease");
    return NULL;
}

void cc_lease_stop(cc_lease *self)
{
    if (!self)
        return;
    uv_mutex_lock(&self->lock);
    self->is_stopping = true;
    uv_cond_signal(&self->wake);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    uv_cond_destroy(&self->wake);
    uv_mutex_destroy(&self->lock);
    free(self);
}

void cc_lease_wish(cc_lease *self, cc_wish wish)
{
    self->wish = wish;
}
