/* State folders as earlier releases left them, and as later ones may. */
#include <sqlite3.h>

#include "frozen.h"
#include "live/calls.h"

static const char room[] = FROZEN "1/room.yaml", kept[] = FROZEN "1/state";

static void run(const char *const *words)
{
    program ended = run_program(words);
    assert_succeeded(&ended);
}

static void copy_folder(const char *from, const char *to)
{
    run(WORDS("cp", "-r", "--no-preserve=mode", from, to));
}

static const char *look_down(const program *server, double x, double y)
{
    char query[128];
    snprintf(query, sizeof query, "{\"query\": \"ray\", \"point\": [%g, %g, 20], \"direction\": [0, 0, -1]}",
             x, y);
    return call(server, "POST", "query", query, 200);
}

static double height_at(const program *server, double x, double y)
{
    return 20 - json_number(look_down(server, x, y), "distance");
}

/* README.md lists the requests that made the folder. */
TEST(every_kind_of_edit_applies_and_still_does_after_a_new_one)
{
    copy_folder(kept, "state");
    for (int round = 0; round < 2; round++) {
        program server = start_program(WORDS(conicast_path, "serve", room, "--listen=127.0.0.1:0",
                                             "--workers=1", "--edit-token=sesame", "--state=state"));
        await_url(&server);
        while (!strstr(get_with(server.port, "/healthz", LOCAL_HOST), " 200"))
            usleep(10000);
        assert_near(height_at(&server, 1.2, 0), 2 + 1.6, 1e-9);
        assert_near(height_at(&server, 10, 0), 3.5, 1e-9);
        assert_contains(look_down(&server, 10, 2), "lune/cratère");
        assert_near(height_at(&server, 10, 2), 3 + 1 + 0.5, 1e-9);
        assert_near(height_at(&server, 4, 0), 0.5 + 8 * 0.25 + 0.5, 1e-9);
        assert_null(strstr(get(&server, "nodes/track"), "play"));
        call(&server, "GET", "nodes/floor", "", 404);
        call(&server, "PUT", "nodes/spark", "{}", round ? 200 : 201);
        stop_server(&server, SIGTERM);
        assert_null(strstr(server.err, "does not apply"));
    }
}

/* The change is left in the write-ahead log, as by a newer server that was killed, or else in the file. */
static void upgrade(const char *path, bool stays_in_log)
{
    sqlite3 *database;
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, (int)stays_in_log, NULL);
    assert_int_equal(sqlite3_exec(database, "ALTER TABLE edits RENAME TO deeds; PRAGMA user_version = 2",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(database);
}

TEST(a_newer_state_is_refused_for_its_version_and_left_untouched)
{
    for (int stays_in_log = 0; stays_in_log < 2; stays_in_log++) {
        copy_folder(kept, "newer");
        upgrade("newer/edits.sqlite", stays_in_log);
        copy_folder("newer", "before");
        program ended = CONICAST("serve", room, "--listen=127.0.0.1:0", "--state=newer");
        assert_refused(&ended, "version 2, and needs a newer conicast");
        run(WORDS("cmp", "before/edits.sqlite", "newer/edits.sqlite"));
        if (stays_in_log)
            run(WORDS("cmp", "before/edits.sqlite-wal", "newer/edits.sqlite-wal"));
        run(WORDS("rm", "-r", "before", "newer"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_edit_applies_and_still_does_after_a_new_one),
        cmocka_unit_test(a_newer_state_is_refused_for_its_version_and_left_untouched),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
