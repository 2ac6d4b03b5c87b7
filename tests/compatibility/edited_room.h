/* What room.yaml is after the frozen edits, which README.md lists. */
#ifndef TESTS_COMPATIBILITY_EDITED_ROOM_H
#define TESTS_COMPATIBILITY_EDITED_ROOM_H

#include "frozen.h"
#include "live/calls.h"

static const char room[] = FROZEN "1/room.yaml";

static inline void run(const char *const *words)
{
    program ended = run_program(words);
    assert_succeeded(&ended);
}

static inline const char *look_down(const program *server, double x, double y)
{
    char query[128];
    snprintf(query, sizeof query, "{\"query\": \"ray\", \"point\": [%g, %g, 20], \"direction\": [0, 0, -1]}",
             x, y);
    return call(server, "POST", "query", query, 200);
}

static inline double height_at(const program *server, double x, double y)
{
    return 20 - json_number(look_down(server, x, y), "distance");
}

/* Also makes one more edit, which a second run must find, and stops the server. */
static inline void check_edited_room(program *server, bool is_second_run)
{
    await_url(server);
    while (!strstr(get_with(server->port, "/readyz", LOCAL_HOST), " 200"))
        usleep(10000);
    assert_near(height_at(server, 1.2, 0), 2 + 1.6, 1e-9);
    assert_near(height_at(server, 10, 0), 3.5, 1e-9);
    assert_contains(look_down(server, 10, 2), "lune/cratère");
    assert_near(height_at(server, 10, 2), 3 + 1 + 0.5, 1e-9);
    assert_near(height_at(server, 4, 0), 0.5 + 8 * 0.25 + 0.5, 1e-9);
    assert_null(strstr(get(server, "nodes/track"), "play"));
    call(server, "GET", "nodes/floor", "", 404);
    call(server, "PUT", "nodes/spark", "{}", is_second_run ? 200 : 201);
    stop_server(server, SIGTERM);
    assert_null(strstr(server->err, "does not apply"));
}

#endif
