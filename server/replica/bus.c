#include "replica/bus.h"

#include <nats/nats.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"

enum { MOST_SERVERS = 16, MOST_NAME_BYTES = 64, MOST_QUEUED_BYTES = 8 << 20 };
enum { CONNECT_MS = 1000, RETRY_MS = 200, PING_MS = 1000, MOST_UNANSWERED_PINGS = 2, LISTEN_MS = 1000 };

static const char *const topic_names[CC_TOPIC_COUNT] = {"visitors", "poses", "gestures", "edits"};

/* libnats has threads and memory of its own, which end with the last bus. */
static atomic_int open_count;

typedef struct parcel {
    struct parcel *next;
    cc_topic topic;
    size_t size_bytes;
    char bytes[];
} parcel;

typedef struct tray {
    parcel *first, *last;
    size_t size_bytes;
} tray;

struct cc_bus {
    const char *name;
    uint32_t replica;
    char prefix[MOST_NAME_BYTES + 16]; /* of its subjects */
    natsOptions *options;
    natsConnection *_Atomic connection;
    natsSubscription *subscription;
    atomic_bool is_connected, is_closing;
    pthread_t sender, receiver; /* the first also connects, and then starts the second */
    bool has_receiver;
    uv_async_t news;
    struct {
        cc_bus_listener *hear;
        void *context;
    } listeners[CC_TOPIC_COUNT];

    pthread_mutex_t lock; /* guards the trays */
    pthread_cond_t wake;
    tray inbox, outbox;
};

static void post(cc_bus *bus, tray *box, cc_topic topic, const void *bytes, size_t size_bytes)
{
    parcel *item = malloc(sizeof *item + size_bytes);
    if (!item)
        return;
    *item = (parcel){NULL, topic, size_bytes};
    if (size_bytes)
        memcpy(item->bytes, bytes, size_bytes);
    pthread_mutex_lock(&bus->lock);
    if (box->size_bytes < MOST_QUEUED_BYTES) {
        *(box->first ? &box->last->next : &box->first) = item;
        box->last = item;
        box->size_bytes += sizeof *item + size_bytes;
        item = NULL;
    }
    pthread_mutex_unlock(&bus->lock);
    free(item);
}

static parcel *take_all(cc_bus *bus, tray *box)
{
    pthread_mutex_lock(&bus->lock);
    parcel *first = box->first;
    *box = (tray){0};
    pthread_mutex_unlock(&bus->lock);
    return first;
}

static parcel *discard(parcel *item)
{
    parcel *next = item->next;
    free(item);
    return next;
}

static void on_news(uv_async_t *news)
{
    cc_bus *bus = news->data;
    for (parcel *item = take_all(bus, &bus->inbox); item; item = discard(item))
        if (bus->listeners[item->topic].hear)
            bus->listeners[item->topic].hear(bus->listeners[item->topic].context, item->bytes,
                                             item->size_bytes);
}

static void *receive(void *argument)
{
    cc_bus *bus = argument;
    while (!bus->is_closing && natsSubscription_IsValid(bus->subscription)) {
        natsMsg *message;
        if (natsSubscription_NextMsg(&message, bus->subscription, LISTEN_MS) != NATS_OK)
            continue;
        const char *topic_name = natsMsg_GetSubject(message) + strlen(bus->prefix);
        for (cc_topic topic = 0; topic < CC_TOPIC_COUNT; topic++)
            if (!strcmp(topic_name, topic_names[topic]))
                post(bus, &bus->inbox, topic, natsMsg_GetData(message),
                     (size_t)natsMsg_GetDataLength(message));
        natsMsg_Destroy(message);
        uv_async_send(&bus->news);
    }
    return NULL;
}

/* False once the bus is closing. */
static bool rest(cc_bus *bus)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + RETRY_MS * 1000000L;
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_mutex_lock(&bus->lock);
    if (!bus->is_closing && !bus->outbox.first)
        pthread_cond_timedwait(&bus->wake, &bus->lock, &until);
    pthread_mutex_unlock(&bus->lock);
    return !bus->is_closing;
}

static natsStatus connect_once(cc_bus *bus)
{
    char subjects[sizeof bus->prefix + 1];
    snprintf(subjects, sizeof subjects, "%s*", bus->prefix);
    natsConnection *connection = NULL;
    natsStatus status = natsConnection_Connect(&connection, bus->options);
    if (status == NATS_OK)
        status = natsConnection_SubscribeSync(&bus->subscription, connection, subjects);
    if (status != NATS_OK) {
        natsConnection_Destroy(connection);
        return status;
    }
    natsSubscription_SetPendingLimits(bus->subscription, -1, MOST_QUEUED_BYTES);
    bus->connection = connection;
    bus->has_receiver = !pthread_create(&bus->receiver, NULL, receive, bus);
    return NATS_OK;
}

static void note_state(cc_bus *bus)
{
    bool is_connected = natsConnection_Status(bus->connection) == NATS_CONN_STATUS_CONNECTED;
    if (atomic_exchange(&bus->is_connected, is_connected) != is_connected)
        cc_log_event(is_connected ? CC_LOG_INFO : CC_LOG_WARNING, "nats", NULL, "%s",
                     is_connected ? "connected" : "the connection is lost; trying again");
}

static void send_all(cc_bus *bus)
{
    for (parcel *item = take_all(bus, &bus->outbox); item; item = discard(item)) {
        char subject[sizeof bus->prefix + 16];
        snprintf(subject, sizeof subject, "%s%s", bus->prefix, topic_names[item->topic]);
        if (natsConnection_Status(bus->connection) == NATS_CONN_STATUS_CONNECTED)
            natsConnection_Publish(bus->connection, subject, item->bytes, (int)item->size_bytes);
    }
}

/* libnats writes on the caller's thread, and a stalled server would hold that up. */
static void *connect_and_send(void *argument)
{
    cc_bus *bus = argument;
    for (natsStatus status, reported = NATS_OK; (status = connect_once(bus)) != NATS_OK; reported = status) {
        if (status != reported)
            cc_log_event(CC_LOG_WARNING, "nats", NULL, "cannot connect (%s); trying again",
                         status == NATS_CONNECTION_AUTH_FAILED ? "NATS refuses the user, password or token"
                                                               : natsStatus_GetText(status));
        if (!rest(bus))
            return NULL;
    }
    do {
        note_state(bus);
        send_all(bus);
    } while (rest(bus));
    send_all(bus);
    /* Closing a socket that has unread bytes resets it, and the server may then lose our last words. */
    if (natsConnection_Status(bus->connection) == NATS_CONN_STATUS_CONNECTED)
        natsConnection_FlushTimeout(bus->connection, RETRY_MS);
    return NULL;
}

static void ignore_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                         void *context)
{
    (void)connection, (void)subscription, (void)status, (void)context;
}

static bool is_address(const char *url)
{
    if (strncmp(url, "nats://", 7) != 0 && strncmp(url, "tls://", 6) != 0)
        return false;
    const char *host = strstr(url, "://") + 3, *at = strrchr(host, '@');
    host = at ? at + 1 : host;
    const char *bracket = strrchr(host, ']'), *colon = strchr(bracket ? bracket : host, ':');
    if (!colon)
        return *host != '\0';
    char *end;
    long port = strtol(colon + 1, &end, 10);
    return colon > host && port > 0 && port <= UINT16_MAX && (!*end || *end == '/');
}

/* A URL may hold a password, so no message quotes one. */
static bool set_servers(natsOptions *options, const char *urls, cc_error *error)
{
    char *copy = strdup(urls), *rest_of_list = copy;
    if (!copy)
        return cc_fail_memory(error);
    const char *servers[MOST_SERVERS];
    int count = 0;
    bool is_valid = true;
    for (char *url; is_valid && (url = strsep(&rest_of_list, ","));) {
        url += strspn(url, " ");
        is_valid = count < MOST_SERVERS && is_address(url);
        if (is_valid)
            servers[count++] = url;
    }
    is_valid = is_valid && natsOptions_SetServers(options, servers, count) == NATS_OK;
    free(copy);
    return is_valid || cc_fail(error,
                               "--nats takes up to %d addresses such as nats://HOST:4222 or tls://HOST:4222, "
                               "with commas between them",
                               MOST_SERVERS);
}

static bool configure(cc_bus *bus, const char *urls, cc_error *error)
{
    if (natsOptions_Create(&bus->options) != NATS_OK)
        return cc_fail_memory(error);
    natsOptions *options = bus->options;
    natsOptions_SetName(options, "conicast");
    natsOptions_SetNoEcho(options, true);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetTimeout(options, CONNECT_MS);
    natsOptions_SetWriteDeadline(options, (int64_t)PING_MS * MOST_UNANSWERED_PINGS);
    natsOptions_SetPingInterval(options, PING_MS);
    natsOptions_SetMaxPingsOut(options, MOST_UNANSWERED_PINGS);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RETRY_MS);
    natsOptions_SetFailRequestsOnDisconnect(options, true);
    natsOptions_SetErrorHandler(options, ignore_error, NULL); /* the default one prints */
    return set_servers(options, urls, error);
}

static bool check_name(const char *name, cc_error *error)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return (length > 0 && length <= MOST_NAME_BYTES && !name[length]) ||
           cc_fail(error, "--nats-world takes 1 to %d ASCII letters, digits, - and _, not \"%.80s\"",
                   MOST_NAME_BYTES, name);
}

static bool start(cc_bus *bus, uv_loop_t *loop, cc_error *error)
{
    while (!bus->replica)
        if (uv_random(NULL, NULL, &bus->replica, sizeof bus->replica, 0, NULL))
            return cc_fail(error, "the system gives no random numbers");
    /* The thread's first news must find the handle ready. */
    pthread_mutex_lock(&bus->lock);
    bool is_started = !pthread_create(&bus->sender, NULL, connect_and_send, bus);
    if (is_started)
        uv_async_init(loop, &bus->news, on_news);
    bus->news.data = bus;
    pthread_mutex_unlock(&bus->lock);
    return is_started || cc_fail(error, "cannot start a thread for NATS");
}

cc_bus *cc_bus_open(uv_loop_t *loop, const char *urls, const char *name, cc_error *error)
{
    if (!check_name(name, error))
        return NULL;
    cc_bus *bus = malloc(sizeof *bus);
    if (!bus) {
        cc_fail_memory(error);
        return NULL;
    }
    *bus = (cc_bus){name, .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    open_count++;
    snprintf(bus->prefix, sizeof bus->prefix, "conicast.%s.v1.", name);
    if (configure(bus, urls, error) && start(bus, loop, error))
        return bus;
    cc_bus_free(bus);
    return NULL;
}

static void wake_sender(cc_bus *bus)
{
    pthread_mutex_lock(&bus->lock);
    pthread_cond_signal(&bus->wake);
    pthread_mutex_unlock(&bus->lock);
}

void cc_bus_close(cc_bus *bus)
{
    if (!bus)
        return;
    bus->is_closing = true;
    wake_sender(bus);
    pthread_join(bus->sender, NULL);
    bus->is_connected = false;
    natsConnection_Close(bus->connection);
    if (bus->has_receiver)
        pthread_join(bus->receiver, NULL);
    uv_close((uv_handle_t *)&bus->news, NULL);
}

void cc_bus_free(cc_bus *bus)
{
    if (!bus)
        return;
    for (parcel *item = take_all(bus, &bus->inbox); item;)
        item = discard(item);
    for (parcel *item = take_all(bus, &bus->outbox); item;)
        item = discard(item);
    natsSubscription_Destroy(bus->subscription);
    natsConnection_Destroy(bus->connection);
    natsOptions_Destroy(bus->options);
    if (--open_count == 0)
        nats_CloseAndWait(CONNECT_MS);
    pthread_cond_destroy(&bus->wake);
    pthread_mutex_destroy(&bus->lock);
    free(bus);
}

void cc_bus_listen(cc_bus *bus, cc_topic topic, cc_bus_listener *listener, void *context)
{
    bus->listeners[topic].hear = listener;
    bus->listeners[topic].context = context;
}

void cc_bus_publish(cc_bus *bus, cc_topic topic, const void *bytes, size_t size_bytes)
{
    if (!bus->is_connected || size_bytes > CC_BUS_MOST_BYTES)
        return;
    post(bus, &bus->outbox, topic, bytes, size_bytes);
    wake_sender(bus);
}

const char *cc_bus_name(const cc_bus *bus)
{
    return bus->name;
}

uint32_t cc_bus_replica_id(const cc_bus *bus)
{
    return bus->replica;
}

bool cc_bus_is_connected(cc_bus *bus)
{
    return bus->is_connected;
}

void *cc_bus_connection(cc_bus *bus)
{
    return bus->connection;
}
