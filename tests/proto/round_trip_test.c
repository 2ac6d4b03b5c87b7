/* Seeded batches come back as they were sent, to within their step. */
#include "proto/decode.h"
#include "proto/encode.h"
#include "support/check.h"

enum { COUNT = 40 };

static cc_wire_placement random_placement(uint64_t *seed, uint32_t i)
{
    cc_wire_placement p = {
        .id = 3 * i, .mesh = i / 16, .material = i % 3, .form = (cc_wire_form)(i / 4 % 4), .step = 0x1p-10};
    double radius = random_between(seed, 1, 9);
    for (int k = 0; k < 3; k++) {
        p.origin[k] = random_between(seed, -1e6, 1e6) * (i == 1 ? 1e12 : 1); /* one is too far for its step */
        p.axis[k][k] = radius;
    }
    if (p.form != CC_WIRE_BALL)
        p.axis[2][2] = random_between(seed, 1, 9);
    if (p.form == CC_WIRE_AFFINE || p.form == CC_WIRE_EXACT)
        p.axis[1][0] = random_between(seed, -9, 9);
    return p;
}

static void expect_placement(const cc_wire_placement *got, const cc_wire_placement *sent)
{
    double tolerance = sent->form == CC_WIRE_EXACT ? 0 : sent->step / 2;
    assert_true(got->id == sent->id && got->mesh == sent->mesh && got->material == sent->material);
    for (int k = 0; k < 9; k++) {
        assert_near(got->origin[k % 3], sent->origin[k % 3], tolerance);
        assert_near(got->axis[k / 3][k % 3], sent->axis[k / 3][k % 3], tolerance);
    }
}

TEST(batches_survive_packing)
{
    cc_wire_packer *packer = cc_wire_packer_create();
    cc_wire_decoder *decoder = cc_wire_decoder_create();
    for (uint64_t round = 0, seed = 1; round < 50; round++) {
        cc_wire_placement placements[COUNT];
        int32_t positions[3 * COUNT], normals[2 * COUNT] = {0};
        uint32_t corners[3 * COUNT];
        for (uint32_t i = 0; i < 3 * COUNT; i++) {
            placements[i / 3] = random_placement(&seed, i / 3);
            positions[i] = (int32_t)random_between(&seed, -1e6, 1e6);
            corners[i] = (uint32_t)random_between(&seed, 0, COUNT);
        }
        const cc_wire_mesh mesh = {1,         COUNT,   COUNT,   {1, 2, 3}, {0.5, 0.5, 0.5}, false, 7,
                                   positions, normals, corners, NULL};
        const cc_wire_batch sent = {corners, corners + 1, &mesh, placements, 5, 6, 1, COUNT};
        cc_wire_update update = {0};
        cc_wire_decoded_batch got;
        cc_wire_error error;
        assert_true(cc_wire_pack_batch(packer, &sent, &update, &error));
        assert_true(cc_wire_unpack_batch(decoder, &update, &got, &error));
        assert_true(got.dropped_count == 5 && got.forgotten_count == 6 && got.placement_count == COUNT);
        assert_memory_equal(got.forgotten, sent.forgotten, 6 * sizeof *corners);
        assert_memory_equal(got.meshes->corners, corners, sizeof corners);
        for (size_t i = 0; i < 3 * COUNT; i++) {
            assert_near(got.meshes->positions[i], 0.5 * positions[i], 0);
            expect_placement(&got.placements[i / 3], &placements[i / 3]);
        }
    }
    cc_wire_packer_free(packer);
    cc_wire_decoder_free(decoder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(batches_survive_packing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
