/* Published models against a table of joint positions from three.js and from another reader of .x files. */
#include "models.h"

#include <unistd.h>

typedef struct pose_row {
    const char *file, *clip, *joint;
    double seconds;
    cc_vec origin, probe;
} pose_row;

static pose_row parse_row(char *line)
{
    pose_row row;
    row.file = strsep(&line, "\t");
    row.clip = strsep(&line, "\t");
    assert_non_null(line);
    row.seconds = strtod(line, &line);
    line++;
    row.joint = strsep(&line, "\t");
    assert_non_null(line);
    for (int i = 0; i < 6; i++)
        (i < 3 ? &row.origin : &row.probe)->at[i % 3] = strtod(line, &line);
    if (strcmp(row.clip, "-") == 0 || strcmp(row.clip, "(rest)") == 0)
        row.clip = NULL;
    return row;
}

/* The figure's size is taken as the longest side of the box around its joints at one time, and at least 1. */
static double size_of(const pose_row *rows, size_t count)
{
    cc_box box = CC_NOWHERE;
    for (size_t i = 0; i < count; i++)
        if (rows[i].seconds == rows[0].seconds)
            cc_box_include(&box, rows[i].origin);
    return cc_max(2 * cc_largest(cc_box_half(&box)), 1);
}

static void check_model(const pose_row *rows, size_t count)
{
    char path[1024];
    snprintf(path, sizeof path, "%s%s", SKELETONS, rows->file);
    cc_world *world = load_model(path);
    double mirror = rows->file[0] == 'x' ? -1 : 1, worst = 0, size = size_of(rows, count);
    for (const pose_row *row = rows; row < rows + count; row++) {
        cc_affine map = frame_at(world, row->clip, row->seconds, row->joint);
        cc_vec origin = map.origin, probe = cc_affine_point(&map, cc_vec_of(1, 1, mirror));
        origin.z *= mirror;
        probe.z *= mirror;
        double error = (cc_distance(origin, row->origin) + cc_distance(probe, row->probe)) / size;
        if (!(error <= 1e-3))
            fail_msg("%s of %s at %g s is off by %g of the size", row->joint, row->file, row->seconds, error);
        worst = cc_max(worst, error);
    }
    print_message("%s: %zu rows, worst error %.4f%%\n", rows->file, count, 100 * worst);
    cc_world_free(world);
}

TEST(every_joint_is_within_a_thousandth_of_the_figures_size)
{
    if (access(SKELETONS "poses.tsv", R_OK) != 0)
        skip();
    cc_bytes table = read_file(SKELETONS "poses.tsv");
    CC_LIST(pose_row) rows = {0};
    char *rest = table.items;
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        assert_true(cc_list_push(&rows, parse_row(line)));
    assert_true(rows.count > 1000);
    for (size_t start = 0, end = 0; start < rows.count; start = end) {
        while (end < rows.count && strcmp(rows.items[end].file, rows.items[start].file) == 0)
            end++;
        check_model(rows.items + start, end - start);
    }
    free(rows.items);
    free(table.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_joint_is_within_a_thousandth_of_the_figures_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
