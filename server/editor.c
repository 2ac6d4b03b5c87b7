#include "editor.h"

#include <pthread.h>
#include <stdlib.h>

#include "queue.h"

typedef CC_QUEUE(cc_editor_job) queue;

/* The loop and the thread each hold it, and the last to let go frees it. */
struct cc_editor {
    cc_desk desk;
    uv_async_t news;
    pthread_t thread;
    size_t job_count; /* the loop's */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t wake;
    queue waiting, done;
    cc_editor_job *running;
    bool is_stopping;
    int holder_count;
};

static void release_all(queue *jobs)
{
    for (cc_editor_job *job; cc_queue_pop(jobs, job);)
        job->release(job);
}

static void let_go(cc_editor *editor)
{
    pthread_mutex_lock(&editor->lock);
    bool is_last = --editor->holder_count == 0;
    pthread_mutex_unlock(&editor->lock);
    if (!is_last)
        return;
    release_all(&editor->done);
    cc_live_free(editor->desk.live);
    cc_state_close(editor->desk.state);
    pthread_cond_destroy(&editor->wake);
    pthread_mutex_destroy(&editor->lock);
    free(editor);
}

static void *work(void *argument)
{
    cc_editor *editor = argument;
    pthread_mutex_lock(&editor->lock);
    while (!editor->is_stopping) {
        cc_editor_job *job;
        editor->running = cc_queue_pop(&editor->waiting, job);
        if (!job) {
            pthread_cond_wait(&editor->wake, &editor->lock);
            continue;
        }
        pthread_mutex_unlock(&editor->lock);
        job->run(job, &editor->desk);
        pthread_mutex_lock(&editor->lock);
        cc_queue_push(&editor->done, job);
        if (!editor->is_stopping)
            uv_async_send(&editor->news);
    }
    pthread_mutex_unlock(&editor->lock);
    let_go(editor);
    return NULL;
}

static void on_news(uv_async_t *news)
{
    cc_editor *editor = news->data;
    while (!uv_is_closing((uv_handle_t *)news)) {
        pthread_mutex_lock(&editor->lock);
        cc_editor_job *job;
        (void)cc_queue_pop(&editor->done, job);
        pthread_mutex_unlock(&editor->lock);
        if (!job)
            return;
        editor->job_count--;
        job->finish(job);
        job->release(job);
    }
}

static void on_closed(uv_handle_t *news)
{
    let_go(news->data);
}

cc_editor *cc_editor_start(uv_loop_t *loop, cc_state *state, cc_error *error)
{
    cc_editor *editor = malloc(sizeof *editor);
    if (!editor) {
        cc_state_close(state);
        cc_fail_memory(error);
        return NULL;
    }
    *editor = (cc_editor){.desk.state = state,
                          .news.data = editor,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .wake = PTHREAD_COND_INITIALIZER,
                          .holder_count = 2};
    int status = uv_async_init(loop, &editor->news, on_news);
    bool has_handle = !status;
    if (has_handle && !(status = -pthread_create(&editor->thread, NULL, work, editor)))
        return editor;
    editor->holder_count = 1;
    if (has_handle)
        uv_close((uv_handle_t *)&editor->news, on_closed);
    else
        let_go(editor);
    cc_fail(error, "cannot start loading: %s", uv_strerror(status));
    return NULL;
}

void cc_editor_submit(cc_editor *editor, cc_editor_job *job)
{
    editor->job_count++;
    pthread_mutex_lock(&editor->lock);
    cc_queue_push(&editor->waiting, job);
    pthread_cond_signal(&editor->wake);
    pthread_mutex_unlock(&editor->lock);
}

size_t cc_editor_job_count(const cc_editor *editor)
{
    return editor->job_count;
}

void cc_editor_stop(cc_editor *editor)
{
    if (!editor)
        return;
    pthread_mutex_lock(&editor->lock);
    editor->is_stopping = true;
    bool abandons = editor->running && editor->running->may_be_abandoned;
    release_all(&editor->waiting);
    release_all(&editor->done);
    pthread_cond_signal(&editor->wake);
    pthread_mutex_unlock(&editor->lock);
    if (abandons) {
        pthread_detach(editor->thread);
    } else {
        pthread_join(editor->thread, NULL);
        release_all(&editor->done);
    }
    uv_close((uv_handle_t *)&editor->news, on_closed);
}
