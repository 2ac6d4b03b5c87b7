/* State folders as earlier releases left them, and as later ones may. */
#include <sqlite3.h>

#include "edited_room.h"

static const char kept[] = FROZEN "1/state";

static void copy_folder(const char *from, const char *to)
{
    run(WORDS("cp", "-r", "--no-preserve=mode", from, to));
}

TEST(every_kind_of_edit_applies_and_still_does_after_a_new_one)
{
    copy_folder(kept, "state");
    for (int round = 0; round < 2; round++) {
        program server = start_program(WORDS(conicast_path, "serve", room, "--listen=127.0.0.1:0",
                                             "--workers=1", "--edit-token=sesame", "--state=state"));
        check_edited_room(&server, round);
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
