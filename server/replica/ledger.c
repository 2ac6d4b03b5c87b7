#include "replica/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "loader.h"
#include "replica/follower.h"
#include "replica/proposer.h"

struct cc_ledger {
    cc_editor_job job; /* applies the batch */
    cc_service *service;
    cc_loader *loader;
    cc_proposer *proposer;
    cc_follower follower;
    uv_thread_t thread;
    bool has_thread;
    uv_async_t news;
    uint64_t history;

    /* The editor's thread has these during the job. */
    cc_batch *batch;
    cc_verdict verdicts[CC_MOST_BATCH_ENTRIES];
    cc_scene *unshown;
    bool is_edited, is_ruined;
};

static void replace_unshown(cc_ledger *self, cc_scene *scene)
{
    cc_scene_free(self->unshown);
    self->unshown = scene;
    self->is_edited = true;
}

static bool replay_snapshot(cc_ledger *self, cc_live *live, cc_error *error)
{
    const cc_bytes *snapshot = &self->batch->snapshot;
    const char *start = snapshot->count ? snapshot->items : "";
    for (cc_text rest = {start, start + snapshot->count}; rest.start < rest.end;) {
        cc_entry entry;
        cc_reading reading = cc_entry_read(&rest, &entry);
        if (reading == CC_READ_NO_MEMORY || self->follower.bell.is_closing)
            return cc_fail_memory(error);
        if (reading != CC_READ_WHOLE)
            return cc_fail(error, "it is damaged, or needs a newer conicast");
        entry.edit.is_exact = true;
        if (!cc_live_replay(live, &entry.edit, error) ||
            !cc_logbook_keep(&self->follower.logbook, &entry.edit, error))
            return false;
    }
    return true;
}

static bool load_snapshot(cc_ledger *self, cc_desk *desk)
{
    if (!self->is_edited && !self->batch->snapshot.count)
        return true;
    cc_error error;
    cc_logbook_clear(&self->follower.logbook);
    desk->live = cc_live_restart(desk->live, &error);
    replace_unshown(self, desk->live && replay_snapshot(self, desk->live, &error)
                              ? cc_live_build(desk->live, &error)
                              : NULL);
    return self->unshown ||
           cc_fail(&self->batch->error, "cannot load the shared world's snapshot: %s", error.message);
}

/* Every replica refuses a bad edit alike. One that fails only here must be tried again, and not passed. */
static void run_batch(cc_editor_job *job, cc_desk *desk)
{
    cc_ledger *self = (cc_ledger *)job;
    cc_batch *batch = self->batch;
    self->is_ruined = batch->begins_anew && !load_snapshot(self, desk);
    for (; batch->applied_count < batch->count && !self->follower.bell.is_closing; batch->applied_count++) {
        cc_verdict *verdict = &self->verdicts[batch->applied_count];
        cc_scene *scene;
        *verdict = (cc_verdict){.delivery = CC_DELIVERY_MADE};
        verdict->outcome =
            cc_live_edit(desk->live, &batch->entries[batch->applied_count].edit,
                         (cc_keeper){cc_logbook_keep, &self->follower.logbook}, &scene, &verdict->error);
        if (scene)
            replace_unshown(self, scene);
        else if (verdict->outcome == CC_OUTCOME_FAILED || cc_error_is_memory(&verdict->error))
            return;
    }
}

static void show(cc_ledger *self)
{
    cc_stage *stage = self->service->stage;
    cc_scene *scene = self->unshown;
    self->unshown = NULL;
    if (cc_stage_scene(stage)) {
        cc_stage_show(stage, scene, NULL, false);
        return;
    }
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    double seconds = (double)now.tv_sec + now.tv_usec * 1e-6 - (double)self->batch->epoch_ms * 1e-3;
    cc_stage_set_world_seconds(stage, seconds > 0 ? seconds : 0);
    cc_loader_present(self->loader, scene);
}

static void end_batch(cc_ledger *self)
{
    self->batch->is_done = true;
    cc_bell_ring(&self->follower.bell);
}

static void finish_batch(cc_editor_job *job)
{
    cc_ledger *self = (cc_ledger *)job;
    const cc_batch *batch = self->batch;
    if (self->is_ruined) {
        cc_loader_give_up(self->loader, &batch->error);
        return;
    }
    self->history = batch->history;
    self->service->is_catching_up = !batch->is_caught_up || batch->applied_count < batch->count;
    if (!self->service->is_catching_up && self->unshown)
        show(self);
    for (size_t i = 0; i < batch->applied_count; i++)
        if (batch->entries[i].origin == cc_bus_replica_id(self->follower.archive.bus))
            cc_proposer_settle(self->proposer, batch->entries[i].request, &self->verdicts[i]);
    end_batch(self);
}

static void release_batch(cc_editor_job *job)
{
    (void)job;
}

static void on_news(uv_async_t *news)
{
    cc_ledger *self = news->data;
    cc_batch *batch = atomic_exchange(&self->follower.batch, NULL);
    if (!batch)
        return;
    self->batch = batch;
    if (batch->kind == CC_BATCH_EDITS) {
        cc_editor_submit(self->service->editor, &self->job);
    } else if (batch->kind == CC_BATCH_REFUSAL) {
        cc_loader_give_up(self->loader, &batch->error);
    } else {
        self->service->is_catching_up = true;
        end_batch(self);
    }
}

static void on_edit_elsewhere(void *bell, const void *bytes, size_t size_bytes)
{
    (void)bytes, (void)size_bytes;
    cc_bell_ring(bell);
}

static void begin(void *context, cc_loader *loader, cc_scene *scene)
{
    cc_ledger *self = context;
    cc_record *record = &self->follower.record;
    self->loader = loader;
    self->unshown = scene;
    record->fingerprint = loader->fingerprint;
    cc_wire_copy_text(record->file_name, sizeof record->file_name,
                      cc_wire_text_of(basename(self->service->options->world_path)));
    self->has_thread = !uv_thread_create(&self->thread, cc_follower_run, &self->follower);
    if (!self->has_thread)
        cc_loader_give_up(loader, &(cc_error){.message = "cannot start a thread for NATS"});
}

static void propose(void *context, const cc_edit *edit, cc_verdict_listener *listener, void *listener_context)
{
    cc_ledger *self = context;
    cc_proposer_submit(self->proposer, self->history, edit, listener, listener_context);
}

bool cc_ledger_start(cc_ledger **ledger, cc_service *service, cc_bus *bus, cc_error *error)
{
    cc_ledger *self = calloc(1, sizeof *self);
    if (!self || !cc_bell_init(&self->follower.bell) || uv_async_init(service->loop, &self->news, on_news)) {
        free(self);
        return cc_fail_memory(error);
    }
    *ledger = self->news.data = self;
    self->job = (cc_editor_job){run_batch, finish_batch, .release = release_batch};
    self->service = service;
    self->follower.archive.bus = bus;
    self->follower.news = &self->news;
    service->sharing = (cc_sharing){begin, propose, self};
    service->is_catching_up = true;
    cc_bus_listen(bus, CC_TOPIC_EDITS, on_edit_elsewhere, &self->follower.bell);
    return (self->proposer = cc_proposer_start(service->loop, bus, &self->follower.bell, error));
}

void cc_ledger_close(cc_ledger *ledger)
{
    if (!ledger)
        return;
    cc_bell_close(&ledger->follower.bell);
    cc_proposer_close(ledger->proposer);
    uv_close((uv_handle_t *)&ledger->news, NULL);
}

void cc_ledger_free(cc_ledger *ledger)
{
    if (!ledger)
        return;
    cc_proposer_free(ledger->proposer);
    if (ledger->has_thread)
        uv_thread_join(&ledger->thread);
    cc_follower_free(&ledger->follower);
    cc_scene_free(ledger->unshown);
    free(ledger);
}
