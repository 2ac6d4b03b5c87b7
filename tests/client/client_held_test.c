/* The held set, and the snapshots taken of it. */
#include <stdlib.h>

#include "client/lib/held.h"
#include "client/load/snapshot.h"
#include "support/check.h"

static const cc_wire_decoded_mesh triangle = {
    .id = 4,
    .vertex_count = 3,
    .triangle_count = 1,
    .anchor = {10, 0, 0},
    .positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0},
    .normals = (const float[]){0.6F, 0.8F, 0, 0, 0, 1, 0, 0, 1},
    .corners = (const uint32_t[]){0, 1, 2},
};
static const cc_wire_placement places[] = {
    {.id = 7, .mesh = 4, .material = 1, .axis = {{-4, 0, 0}, {0, 3, 0}, {0, 0, 1}}, .origin = {1, 2, 3}},
    {.id = 900, .mesh = 4},
    {.id = 0, .mesh = 4},
};
static cc_wire_error error;

static cc_client_held holding(size_t count)
{
    cc_client_held held = {.material_count = 2, .triangle_budget = 3, .memory_budget_bytes = 1000};
    const cc_wire_decoded_batch batch = {
        .meshes = &triangle, .mesh_count = 1, .placements = places, .placement_count = count};
    assert_true(cc_client_held_apply(&held, &batch, &error));
    return held;
}

TEST(counts_follow_drops_and_replacements)
{
    cc_client_held held = holding(3);
    assert_int_equal(held.memory_bytes, 3 * 32 + 12 + 3 * 96);
    cc_wire_decoded_batch batch = {
        .dropped = (uint32_t[]){7}, .dropped_count = 1, .placements = &places[2], .placement_count = 1};
    assert_true(cc_client_held_apply(&held, &batch, &error));
    assert_int_equal(held.triangles, 2);
    batch = (cc_wire_decoded_batch){
        .dropped = (uint32_t[]){0, 900}, .dropped_count = 2, .forgotten = &triangle.id, .forgotten_count = 1};
    assert_true(cc_client_held_apply(&held, &batch, &error));
    assert_int_equal(held.triangles + held.memory_bytes, 0);
    cc_client_held_free(&held);
}

static void expect_refusal(cc_wire_decoded_batch batch, const char *cause)
{
    cc_client_held held = holding(3);
    assert_false(cc_client_held_apply(&held, &batch, &error));
    assert_contains(error.message, cause);
    cc_client_held_free(&held);
}

TEST(a_batch_that_does_not_fit_what_is_held_is_refused)
{
    const cc_wire_placement bad[] = {{.mesh = 5}, {.mesh = 4, .material = 2}, {.id = 1, .mesh = 4}};
    expect_refusal((cc_wire_decoded_batch){.placements = &bad[0], .placement_count = 1}, "not held");
    expect_refusal((cc_wire_decoded_batch){.placements = &bad[1], .placement_count = 1}, "material 2");
    expect_refusal((cc_wire_decoded_batch){.placements = &bad[2], .placement_count = 1}, "budget");
    expect_refusal((cc_wire_decoded_batch){.meshes = &triangle, .mesh_count = 1}, "in use");
    expect_refusal((cc_wire_decoded_batch){.dropped = (uint32_t[]){8}, .dropped_count = 1}, "not held");
    expect_refusal((cc_wire_decoded_batch){.forgotten = &triangle.id, .forgotten_count = 1}, "still placed");
}

TEST(a_snapshot_outlives_its_client_and_is_written_in_world_space)
{
    cc_client_held held = holding(1);
    const cc_wire_welcome welcome = {.materials = (cc_wire_material[]){{.color = {0}}, {.color = {9, 8, 7}}},
                                     .material_count = 2};
    cc_client_state seen = {.welcome = &welcome};
    seen.placements = cc_client_held_placements(&held, &seen.placement_count);
    cc_snapshot snapshot;
    assert_true(cc_snapshot_take(&snapshot, &seen));
    cc_client_held_free(&held);

    char ply[1024] = "";
    FILE *file = fmemopen(ply, sizeof ply, "w");
    assert_true(cc_snapshot_write_ply(&snapshot, file));
    fclose(file);
    cc_snapshot_free(&snapshot);
    assert_contains(ply, "element vertex 3\n");
    const char *body = strstr(ply, "end_header\n") + strlen("end_header\n");
    /* The normal goes to (0.6 / -4, 0.8 / 3, 0), which lies along (-9, 16, 0). */
    const double expected[6] = {-39, 2, 3, -9 / sqrt(337), 16 / sqrt(337), 0};
    float vertex[6];
    memcpy(vertex, body, sizeof vertex);
    for (int i = 0; i < 6; i++)
        assert_near(vertex[i], expected[i], 1e-6);
    assert_memory_equal(body + 24, "\11\10\7\1\0\0\0", 7);
    assert_memory_equal(body + 3 * 31, "\3\2\0\0\0\1\0\0\0\0\0\0\0", 13); /* mirrored, so wound backwards */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_follow_drops_and_replacements),
        cmocka_unit_test(a_batch_that_does_not_fit_what_is_held_is_refused),
        cmocka_unit_test(a_snapshot_outlives_its_client_and_is_written_in_world_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
