#include "replica/proposer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "clock.h"
#include "replica/archive.h"
#include "replica/entry.h"

enum { MOST_WAITING = 256, LOOK_MS = 50, RETRY_MS = 100, IDLE_MS = 60000 };
/* The second is for an edit that only waits for the editor, with NATS in reach. */
static const double patience_seconds = 4, stored_patience_seconds = 10;

typedef struct proposal {
    struct proposal *next;
    uint64_t request, history;
    double start_seconds;
    cc_verdict_listener *listener;
    void *context;
    cc_bytes entry; /* the thread takes it away while it sends it */
    bool is_sending, may_be_stored, is_stored;
    size_t exceeded_bytes; /* the limit, if it is over that */
} proposal;

struct cc_proposer {
    cc_archive archive; /* the thread's */
    cc_bell *stored;
    uv_thread_t thread;
    uv_timer_t timer;
    uint64_t last_request;
    size_t count;

    cc_bell bell; /* its lock guards the rest */
    proposal *first;
    cc_error trouble;
};

static proposal **link_to(cc_proposer *self, uint64_t request)
{
    proposal **link = &self->first;
    while (*link && (*link)->request != request)
        link = &(*link)->next;
    return link;
}

/* Gives a copy, since the loop may answer the request meanwhile. Its number is 0 if there is none. */
static proposal take_next(cc_proposer *self)
{
    uv_mutex_lock(&self->bell.lock);
    proposal *next = self->first, taken = {0};
    while (next && (next->is_stored || next->exceeded_bytes))
        next = next->next;
    if (next) {
        taken = *next;
        next->entry = (cc_bytes){0};
        next->is_sending = true;
    }
    uv_mutex_unlock(&self->bell.lock);
    return taken;
}

static void put_back(cc_proposer *self, proposal *taken, cc_answer answer)
{
    uv_mutex_lock(&self->bell.lock);
    proposal *waiting = *link_to(self, taken->request);
    if (waiting) {
        waiting->entry = taken->entry;
        waiting->exceeded_bytes = taken->exceeded_bytes;
        waiting->is_sending = false;
        waiting->is_stored = answer == CC_ANSWER_YES;
        waiting->may_be_stored |= answer == CC_ANSWER_UNKNOWN;
    } else {
        free(taken->entry.items);
    }
    self->trouble = answer == CC_ANSWER_YES || taken->exceeded_bytes ? (cc_error){0} : self->archive.trouble;
    uv_mutex_unlock(&self->bell.lock);
}

static void send_all(void *argument)
{
    cc_proposer *self = argument;
    while (!self->bell.is_closing) {
        size_t most_bytes = cc_archive_most_bytes(&self->archive);
        proposal taken = most_bytes ? take_next(self) : (proposal){0};
        if (!taken.request) {
            cc_bell_wait(&self->bell, most_bytes ? IDLE_MS : RETRY_MS);
            continue;
        }
        char id[64];
        snprintf(id, sizeof id, "%" PRIx32 "-%" PRIx64, cc_bus_replica_id(self->archive.bus), taken.request);
        self->archive.history = taken.history;
        taken.exceeded_bytes = taken.entry.count > most_bytes ? most_bytes : 0;
        cc_answer answer =
            taken.exceeded_bytes ? CC_ANSWER_FAILED : cc_archive_store_edit(&self->archive, id, &taken.entry);
        put_back(self, &taken, answer);
        if (answer == CC_ANSWER_YES) {
            cc_bell_ring(self->stored);
            cc_bus_publish(self->archive.bus, CC_TOPIC_EDITS, NULL, 0);
        } else if (!taken.exceeded_bytes) {
            cc_bell_wait(&self->bell, RETRY_MS);
        }
    }
}

static void answer(cc_proposer *self, proposal *ended, const cc_verdict *verdict)
{
    self->count--;
    ended->listener(ended->context, verdict);
    free(ended->entry.items);
    free(ended);
}

static cc_verdict failure_of(const cc_proposer *self, const proposal *ended)
{
    cc_verdict verdict = {.delivery = ended->exceeded_bytes ? CC_DELIVERY_TOO_LARGE : CC_DELIVERY_FAILED};
    const char *cause = self->bell.is_closing                     ? "the server is stopping"
                        : !cc_bus_is_connected(self->archive.bus) ? "there is no connection to NATS"
                        : ended->is_stored                        ? "this replica is behind"
                        : *self->trouble.message                  ? self->trouble.message
                                                                  : "NATS does not answer";
    if (ended->exceeded_bytes)
        cc_fail(&verdict.error, "the body is too large: NATS's max_payload leaves %zu bytes for an edit",
                ended->exceeded_bytes);
    else
        cc_fail(&verdict.error, "%.180s; %s", cause,
                ended->is_stored                            ? "the edit is stored, and may still apply"
                : ended->may_be_stored || ended->is_sending ? "the edit may still apply"
                                                            : "the edit was not applied");
    return verdict;
}

static bool is_overdue(const cc_proposer *self, const proposal *waiting)
{
    bool is_slow = waiting->is_stored && cc_bus_is_connected(self->archive.bus);
    return self->bell.is_closing || waiting->exceeded_bytes ||
           cc_clock_seconds() - waiting->start_seconds >
               (is_slow ? stored_patience_seconds : patience_seconds);
}

static void answer_overdue(uv_timer_t *timer)
{
    cc_proposer *self = timer->data;
    for (;;) {
        uv_mutex_lock(&self->bell.lock);
        proposal **link = &self->first;
        while (*link && !is_overdue(self, *link))
            link = &(*link)->next;
        proposal *ended = *link;
        cc_verdict verdict;
        if (ended) {
            *link = ended->next;
            verdict = failure_of(self, ended);
        }
        uv_mutex_unlock(&self->bell.lock);
        if (!ended)
            break;
        answer(self, ended, &verdict);
    }
    if (!self->count)
        uv_timer_stop(timer);
}

cc_proposer *cc_proposer_start(uv_loop_t *loop, cc_bus *bus, cc_bell *stored, cc_error *error)
{
    cc_proposer *self = malloc(sizeof *self);
    if (self)
        *self = (cc_proposer){.archive.bus = bus, .stored = stored, .timer.data = self};
    if (!self || !cc_bell_init(&self->bell) || uv_thread_create(&self->thread, send_all, self)) {
        free(self);
        cc_fail(error, "cannot start a thread for NATS");
        return NULL;
    }
    uv_timer_init(loop, &self->timer);
    return self;
}

void cc_proposer_close(cc_proposer *proposer)
{
    if (!proposer)
        return;
    cc_bell_close(&proposer->bell);
    answer_overdue(&proposer->timer);
    uv_close((uv_handle_t *)&proposer->timer, NULL);
}

void cc_proposer_free(cc_proposer *proposer)
{
    if (!proposer)
        return;
    uv_thread_join(&proposer->thread);
    cc_archive_free(&proposer->archive);
    cc_bell_destroy(&proposer->bell);
    free(proposer);
}

void cc_proposer_submit(cc_proposer *proposer, uint64_t history, const cc_edit *edit,
                        cc_verdict_listener *listener, void *context)
{
    bool is_busy = proposer->count >= MOST_WAITING || proposer->bell.is_closing;
    proposal *new = is_busy ? NULL : malloc(sizeof *new);
    if (new) {
        *new = (proposal){NULL,     ++proposer->last_request, history, cc_clock_seconds(),
                          listener, .context = context};
        cc_entry_write(&(cc_entry){*edit, cc_bus_replica_id(proposer->archive.bus), new->request},
                       &new->entry);
    }
    if (!new || new->entry.is_short) {
        free(new ? new->entry.items : NULL);
        free(new);
        cc_verdict verdict = {.delivery = CC_DELIVERY_FAILED};
        cc_fail(&verdict.error, "%s; the edit was not applied",
                is_busy ? "too many requests are waiting" : "out of memory");
        listener(context, &verdict);
        return;
    }
    uv_mutex_lock(&proposer->bell.lock);
    *link_to(proposer, 0) = new;
    uv_mutex_unlock(&proposer->bell.lock);
    cc_bell_ring(&proposer->bell);
    if (!proposer->count++)
        uv_timer_start(&proposer->timer, answer_overdue, LOOK_MS, LOOK_MS);
}

void cc_proposer_settle(cc_proposer *proposer, uint64_t request, const cc_verdict *verdict)
{
    uv_mutex_lock(&proposer->bell.lock);
    proposal **link = link_to(proposer, request), *ended = *link;
    if (ended)
        *link = ended->next;
    uv_mutex_unlock(&proposer->bell.lock);
    if (ended)
        answer(proposer, ended, verdict);
}
