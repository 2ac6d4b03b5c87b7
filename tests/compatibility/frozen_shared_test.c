/* A shared world as an earlier release left it in NATS: a snapshot, and edits after it. */
#include "edited_room.h"
#include "replica/rig.h"

TEST(a_replica_catches_up_with_every_kind_of_edit_and_adds_to_them)
{
    static const char store[] = FROZEN "1/jetstream.tar.gz";
    nats_rig nats = start_nats(1);
    kill_nats_node(&nats, 0);
    char folder[64];
    snprintf(folder, sizeof folder, "%s/0", nats.folder);
    run(WORDS("tar", "-xzf", store, "-C", folder));
    start_nats_node(&nats, 0);
    for (int round = 0; round < 2; round++) {
        program replica = launch_replica(&nats, room, NULL);
        check_edited_room(&replica, round);
    }
    stop_nats(&nats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replica_catches_up_with_every_kind_of_edit_and_adds_to_them),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
