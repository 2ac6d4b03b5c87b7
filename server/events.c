#include "events.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct event {
    char *names[2], *visitor; /* each may be NULL */
    double seconds, speed;
    cc_vec point, normal;
    uint64_t number;
} event;

struct cc_events {
    pthread_mutex_t lock;
    uint64_t last;
    event ring[CC_KEPT_EVENTS];
};

cc_events *cc_events_create(void)
{
    cc_events *events = calloc(1, sizeof *events);
    if (events)
        pthread_mutex_init(&events->lock, NULL);
    return events;
}

static void free_names(const event *old)
{
    free(old->names[0]);
    free(old->names[1]);
    free(old->visitor);
}

void cc_events_free(cc_events *events)
{
    if (!events)
        return;
    for (size_t i = 0; i < CC_KEPT_EVENTS; i++)
        if (events->ring[i].number)
            free_names(&events->ring[i]);
    pthread_mutex_destroy(&events->lock);
    free(events);
}

/* Short of memory, an event goes without the name. */
static char *copy_of(const char *name)
{
    return name ? strdup(name) : NULL;
}

void cc_events_add(cc_events *events, const cc_collision *collision, const char *visitor)
{
    const event added = {{copy_of(collision->names[0]), copy_of(collision->names[1])},
                         copy_of(visitor),
                         collision->seconds,
                         collision->speed,
                         collision->point,
                         .normal = collision->normal};
    pthread_mutex_lock(&events->lock);
    event *slot = &events->ring[++events->last % CC_KEPT_EVENTS], old = *slot;
    *slot = added;
    slot->number = events->last;
    pthread_mutex_unlock(&events->lock);
    free_names(&old);
}

void cc_events_skip_to(cc_events *events, uint64_t last)
{
    pthread_mutex_lock(&events->lock);
    events->last = last;
    pthread_mutex_unlock(&events->lock);
}

uint64_t cc_events_last(cc_events *events)
{
    pthread_mutex_lock(&events->lock);
    uint64_t last = events->last;
    pthread_mutex_unlock(&events->lock);
    return last;
}

/* The document outlasts the lock, so it takes a copy. */
static void write_name(cc_document *out, const char *key, const char *name)
{
    cc_document_put_text(out, NULL, key);
    if (name)
        cc_document_add_text(out, CC_VALUE_TEXT, name, strlen(name));
    else
        cc_document_add(out, (cc_value){.kind = CC_VALUE_NULL});
}

static void write_event(cc_document *out, const event *one)
{
    cc_document_open(out, CC_VALUE_MAP);
    cc_document_put_number(out, "number", (double)one->number);
    cc_document_put_number(out, "time", one->seconds);
    write_name(out, "body", one->names[0]);
    write_name(out, "other", one->names[1]);
    if (one->visitor)
        write_name(out, "visitor", one->visitor);
    cc_document_put_numbers(out, "point", (double[]){one->point.x, one->point.y, one->point.z}, 3);
    cc_document_put_numbers(out, "normal", (double[]){one->normal.x, one->normal.y, one->normal.z}, 3);
    cc_document_put_number(out, "speed", one->speed);
    cc_document_close(out);
}

static bool is_kept(const cc_events *events, uint64_t number)
{
    return number <= events->last && events->ring[number % CC_KEPT_EVENTS].number == number;
}

void cc_events_write(cc_events *events, uint64_t after, cc_document *out)
{
    pthread_mutex_lock(&events->lock);
    uint64_t forgotten = events->last > CC_KEPT_EVENTS ? events->last - CC_KEPT_EVENTS : 0;
    uint64_t first = (after < forgotten ? forgotten : after) + 1;
    while (first <= events->last && !is_kept(events, first))
        first++;
    /* It ends before a gap, which the next answer then counts. */
    uint64_t missed = first - 1 - after, next = first <= events->last ? first : events->last;
    while (next + 1 < first + CC_MOST_EVENTS_AT_ONCE && is_kept(events, next + 1))
        next++;
    cc_document_open(out, CC_VALUE_MAP);
    cc_document_put_number(out, "next", (double)next);
    cc_document_put_number(out, "missed", (double)missed);
    cc_document_put_open(out, "events", CC_VALUE_LIST);
    for (uint64_t number = first; number <= next; number++)
        write_event(out, &events->ring[number % CC_KEPT_EVENTS]);
    pthread_mutex_unlock(&events->lock);
    cc_document_close(out);
    cc_document_close(out);
}
