#include "api.h"

#include <stdlib.h>
#include <string.h>

#include "admission.h"
#include "body_report.h"
#include "json_response.h"
#include "question.h"

enum { MOST_JOBS = 256, MOST_QUERIES = 64, STATUS_CREATED = 201, STATUS_UNPROCESSABLE = 422 };

struct cc_call {
    cc_editor_job job;
    cc_job query_job;
    struct lws *wsi; /* NULL once the client has gone */
    cc_service *service;
    bool is_away, is_answered;
    size_t announced_bytes;
    cc_waiter waiter;       /* an edit is answered once it is on show */
    cc_body_report *report; /* which does all the work, if there is one */

    /* The editor's thread, or a worker, has these while the call is away. */
    const cc_api_operation *operation;
    cc_bytes body;
    double seconds;
    cc_scene *snapshot; /* that an edit made, or that a query is about */
    cc_response answer;
    char name[];
};

static bool keep(void *state, const cc_edit *edit, cc_error *error)
{
    return !state || cc_state_keep(state, edit, error);
}

/* libwebsockets turns a plus sign into a space before we see the path, so the two cannot be told apart. */
static void mention_plus(cc_error *error)
{
    const cc_error cause = *error;
    cc_fail(error, "%s; in a URL, + means a space, so write a plus sign as %%2B", cause.message);
}

static cc_edit edit_of(const cc_call *call)
{
    const char *body = call->body.count ? call->body.items : "";
    return (cc_edit){
        call->operation->kind, call->name, {body, body + call->body.count}, .seconds = call->seconds};
}

/* The answer to an edit, or to any other call that has failed. */
static cc_response answer_of(const cc_call *call, cc_outcome outcome, bool is_saved, cc_error error)
{
    static const unsigned statuses[] = {
        [CC_OUTCOME_DONE] = HTTP_STATUS_OK,
        [CC_OUTCOME_ADDED] = STATUS_CREATED,
        [CC_OUTCOME_INVALID] = HTTP_STATUS_BAD_REQUEST,
        [CC_OUTCOME_MISSING] = HTTP_STATUS_NOT_FOUND,
        [CC_OUTCOME_AMBIGUOUS] = HTTP_STATUS_CONFLICT,
        [CC_OUTCOME_FAILED] = HTTP_STATUS_INTERNAL_SERVER_ERROR,
    };
    if (outcome == CC_OUTCOME_MISSING && strchr(call->name, ' '))
        mention_plus(&error);
    if (!cc_outcome_is_success(outcome))
        return cc_response_of_error(statuses[outcome], error);
    cc_response answer =
        cc_response_of_text(statuses[outcome], is_saved ? "{\"saved\": true}\n" : "{\"saved\": false}\n");
    answer.content_type = "application/json";
    return answer;
}

static void run_call(cc_editor_job *job, cc_desk *desk)
{
    cc_call *call = (cc_call *)job;
    cc_error error = {0};
    if (call->operation->is_edit) {
        const cc_edit edit = edit_of(call);
        cc_outcome outcome =
            cc_live_edit(desk->live, &edit, (cc_keeper){keep, desk->state}, &call->snapshot, &error);
        call->answer = answer_of(call, outcome, desk->state != NULL, error);
        return;
    }
    cc_bytes json = {0};
    cc_outcome outcome = CC_OUTCOME_FAILED;
    if (desk->live)
        outcome = cc_live_write(desk->live, *call->name ? call->name : NULL, call->seconds, &json, &error);
    else
        cc_fail_memory(&error); /* a replica could not begin anew, and is about to end */
    if (cc_outcome_is_success(outcome)) {
        call->answer = cc_response_of_json(HTTP_STATUS_OK, json, true);
    } else {
        free(json.items);
        call->answer = answer_of(call, outcome, false, error);
    }
}

static void announce_answer(void *context)
{
    cc_call *call = context;
    call->is_answered = true;
    if (call->wsi)
        cc_request_resume(call->wsi);
}

static void answer_once_shown(cc_call *call)
{
    call->waiter = (cc_waiter){announce_answer, .context = call};
    cc_stage_await_snapshot(call->service->stage, &call->waiter);
}

static void finish_call(cc_editor_job *job)
{
    cc_call *call = (cc_call *)job;
    if (!call->snapshot) {
        announce_answer(call);
        return;
    }
    cc_stage_show(call->service->stage, call->snapshot, NULL, false);
    call->snapshot = NULL;
    answer_once_shown(call);
}

static void free_if_unused(cc_call *call)
{
    if (call->wsi || call->is_away)
        return;
    cc_waiter_cancel(&call->waiter);
    cc_body_report_end(call->report);
    cc_scene_free(call->snapshot);
    free(call->answer.owned);
    free(call->body.items);
    free(call);
}

static void release_call(cc_editor_job *job)
{
    cc_call *call = (cc_call *)job;
    call->is_away = false;
    free_if_unused(call);
}

static void on_verdict(void *context, const cc_verdict *verdict)
{
    cc_call *call = context;
    if (verdict->delivery == CC_DELIVERY_MADE) {
        call->answer = answer_of(call, verdict->outcome, true, verdict->error);
        answer_once_shown(call);
    } else {
        bool is_too_large = verdict->delivery == CC_DELIVERY_TOO_LARGE;
        call->answer = cc_response_of_error(is_too_large ? HTTP_STATUS_REQ_ENTITY_TOO_LARGE
                                                         : HTTP_STATUS_SERVICE_UNAVAILABLE,
                                            verdict->error);
        announce_answer(call);
    }
    release_call(&call->job);
}

static void run_query(void *context, cc_worker *worker)
{
    static const unsigned statuses[] = {
        [CC_LOOKUP_FOUND] = HTTP_STATUS_BAD_REQUEST,
        [CC_LOOKUP_MISSING] = HTTP_STATUS_NOT_FOUND,
        [CC_LOOKUP_AMBIGUOUS] = HTTP_STATUS_CONFLICT,
        [CC_LOOKUP_TOO_LARGE] = STATUS_UNPROCESSABLE,
        [CC_LOOKUP_NO_MEMORY] = HTTP_STATUS_INTERNAL_SERVER_ERROR,
    };
    (void)worker;
    cc_call *call = context;
    cc_error error = {0};
    cc_bytes json = {0};
    cc_lookup lookup;
    const cc_text body = {call->body.items, call->body.items + call->body.count};
    if (cc_question_serve(body, call->snapshot, call->seconds, &call->service->asker, &json, &lookup,
                          &error)) {
        call->answer = cc_response_of_json(HTTP_STATUS_OK, json, true);
    } else {
        free(json.items);
        call->answer = cc_response_of_error(statuses[lookup], error);
    }
}

static void answer_busy(cc_call *call)
{
    call->answer = cc_response_of_error(HTTP_STATUS_SERVICE_UNAVAILABLE,
                                        (cc_error){.message = "too many requests are waiting; try again"});
    announce_answer(call);
}

static void finish_query(void *context)
{
    cc_call *call = context;
    if (call->answer.status)
        announce_answer(call);
    else
        answer_busy(call);
    release_call(&call->job);
}

static void submit_query(cc_call *call)
{
    cc_service *service = call->service;
    call->snapshot = cc_scene_retain(cc_stage_scene(service->stage));
    call->seconds = cc_stage_world_seconds(service->stage);
    call->query_job = (cc_job){run_query, finish_query, .context = call};
    call->is_away = service->queries.count < MOST_QUERIES &&
                    cc_turns_submit(&service->queries, service->pool, &call->query_job);
    if (call->is_away)
        cc_request_suspend(call->wsi, call->announced_bytes > 0);
    else
        answer_busy(call);
}

static void submit(cc_call *call)
{
    cc_editor *editor = call->service->editor;
    if (call->operation->is_query) {
        submit_query(call);
        return;
    }
    if (!editor || cc_editor_job_count(editor) >= MOST_JOBS) {
        answer_busy(call);
        return;
    }
    cc_request_suspend(call->wsi, call->announced_bytes > 0); /* it may wait behind a long reload */
    call->seconds = cc_stage_world_seconds(call->service->stage);
    call->is_away = true;
    const cc_sharing *sharing = &call->service->sharing;
    const cc_edit edit = edit_of(call);
    if (call->operation->is_edit && sharing->propose)
        sharing->propose(sharing->context, &edit, on_verdict, call);
    else
        cc_editor_submit(editor, &call->job);
}

/* Without this, curl waits a second before it sends a large body. */
static void invite_body(struct lws *wsi)
{
    static const char line[] = "HTTP/1.1 100 Continue\r\n\r\n";
    unsigned char buffer[LWS_PRE + sizeof line];
    memcpy(buffer + LWS_PRE, line, sizeof line);
    if (lws_hdr_total_length(wsi, WSI_TOKEN_HTTP_EXPECT))
        lws_write(wsi, buffer + LWS_PRE, sizeof line - 1, LWS_WRITE_HTTP_HEADERS);
}

cc_call *cc_call_begin(struct lws *wsi, const char *path, cc_response *refusal)
{
    size_t size_bytes;
    const cc_api_operation *asked = cc_admit(wsi, path, &size_bytes, refusal);
    if (!asked)
        return NULL;
    const char *name = path + strlen(asked->path);
    cc_call *call = malloc(sizeof *call + strlen(name) + 1);
    if (!call) {
        *refusal = cc_refusal_of(HTTP_STATUS_SERVICE_UNAVAILABLE, "out of memory");
        return NULL;
    }
    *call = (cc_call){{run_call, finish_call, .release = release_call},
                      .wsi = wsi,
                      .service = cc_request_service(wsi),
                      .announced_bytes = size_bytes,
                      .operation = asked};
    memcpy(call->name, name, strlen(name) + 1);
    if (asked->is_report && !(call->report = cc_body_report_begin(wsi, path, name, refusal))) {
        free(call);
        return NULL;
    }
    if (size_bytes)
        invite_body(wsi);
    else if (!asked->is_report)
        submit(call);
    return call;
}

bool cc_call_receive(cc_call *call, const void *bytes, size_t size_bytes)
{
    if (!size_bytes)
        return true;
    if (size_bytes > call->announced_bytes - call->body.count)
        return false;
    cc_bytes_add(&call->body, bytes, size_bytes);
    if (call->body.is_short)
        return false;
    if (call->body.count == call->announced_bytes)
        submit(call);
    return true;
}

bool cc_call_take_answer(cc_call *call, cc_response *answer)
{
    if (call->report)
        return cc_body_report_take_answer(call->report, answer);
    if (!call->is_answered)
        return false;
    *answer = call->answer;
    call->answer.owned = NULL;
    return true;
}

void cc_call_end(cc_call *call)
{
    if (!call)
        return;
    call->wsi = NULL;
    free_if_unused(call);
}
