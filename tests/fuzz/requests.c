/* The target whose input is a run of API requests. Each piece is a line such as "PUT ann/head", and a body.
 */
#include <stdlib.h>
#include <string.h>

#include "fuzz/targets.h"
#include "live/live.h"
#include "question.h"

/* A server allows a query a second, which would leave the fuzzer few turns.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(cc_effort_of) __real_cc_effort_of, __wrap_cc_effort_of;

cc_effort __wrap_cc_effort_of(double seconds)
{
    return __real_cc_effort_of(FUZZ_EFFORT_SHARE * seconds);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct desk {
    cc_live *live;
    cc_scene *snapshot;
    double seconds;
} desk;

static bool edit(desk *at, cc_edit_kind kind, const char *name, cc_text body, cc_error *error)
{
    const cc_edit change = {kind, name, body, .seconds = at->seconds};
    cc_scene *next = NULL;
    if (!cc_outcome_is_success(cc_live_edit(at->live, &change, (cc_keeper){0}, &next, error)))
        return false;
    cc_scene_free(at->snapshot);
    at->snapshot = next;
    return fuzz_look(next, &cc_scene_facts_of(next)->camera);
}

static bool serve(desk *at, char *line, cc_text body, cc_bytes *answer, cc_error *error)
{
    static const char *const verbs[] = {
        [CC_EDIT_PUT] = "PUT", [CC_EDIT_DELETE] = "DELETE", [CC_EDIT_POSE] = "POSE", [CC_EDIT_PLAY] = "PLAY"};
    const char *verb = strsep(&line, " "), *name = line ? line : "";
    for (cc_edit_kind kind = CC_EDIT_PUT; kind <= CC_EDIT_PLAY; kind++)
        if (!strcmp(verb, verbs[kind]))
            return edit(at, kind, name, body, error);
    if (!strcmp(verb, "GET"))
        return cc_outcome_is_success(cc_live_write(at->live, line, at->seconds, answer, error));
    cc_asker asker = {0};
    bool ok = cc_question_serve(body, at->snapshot, at->seconds, &asker, answer, &(cc_lookup){0}, error);
    cc_asker_free(&asker);
    return ok;
}

bool fuzz_api(cc_text input)
{
    enum { MOST_REQUESTS = 6 };
    cc_error error;
    uint64_t next_leaf = 0;
    desk at = {.live = cc_live_create(fuzz_yard(), &next_leaf, &error)};
    fuzz_require(at.live);
    at.snapshot = cc_live_build(at.live, &error);
    fuzz_require(at.snapshot);
    bool ok = true;
    cc_text piece;
    for (int i = 0; i < MOST_REQUESTS && fuzz_next_piece(&input, &piece); i++) {
        const char *end = memchr(piece.start, '\n', piece.end - piece.start);
        char *line = strndup(piece.start, (end ? end : piece.end) - piece.start);
        fuzz_require(line);
        cc_bytes answer = {0};
        error = (cc_error){0};
        at.seconds += 0.25;
        bool is_served = serve(&at, line, (cc_text){end ? end + 1 : piece.end, piece.end}, &answer, &error);
        fuzz_require(is_served || *error.message);
        ok = ok && is_served;
        free(answer.items);
        free(line);
    }
    cc_scene_free(at.snapshot);
    cc_live_free(at.live);
    return ok;
}
