#include <sys/stat.h>

#include "cpus.h"
#include "programs.h"

static unsigned cpus_with(const char *path, const char *text)
{
    write_text(path, text);
    return cc_cpus_within_quota(8, "membership", ".");
}

TEST(a_quota_is_rounded_up_and_never_adds_cpus)
{
    assert_int_equal(cc_cpus_within_quota(8, "absent", "."), 8);
    assert_int_equal(cpus_with("membership", "0::/\n"), 8);
    assert_int_equal(cpus_with("cpu.max", "200000 100000\n"), 2);
    assert_int_equal(cpus_with("cpu.max", "25000 100000\n"), 1);
    assert_int_equal(cpus_with("cpu.max", "250000 100000\n"), 3);
    assert_int_equal(cpus_with("cpu.max", "6400000 100000\n"), 8);
    assert_int_equal(cpus_with("cpu.max", "max 100000\n"), 8);
}

TEST(the_tightest_ancestor_decides)
{
    assert_int_equal(mkdir("slice", 0700) || mkdir("slice/unit", 0700), 0);
    write_text("membership", "0::/slice/unit\n");
    assert_int_equal(cpus_with("slice/unit/cpu.max", "400000 100000\n"), 4);
    assert_int_equal(cpus_with("slice/cpu.max", "150000 50000\n"), 3);
}

TEST(the_first_version_of_cgroups_is_read_too)
{
    assert_int_equal(mkdir("cpu", 0700), 0);
    write_text("membership", "3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n");
    write_text("cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cpus_with("cpu/cpu.cfs_quota_us", "-1\n"), 8);
    assert_int_equal(cpus_with("cpu/cpu.cfs_quota_us", "200000\n"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quota_is_rounded_up_and_never_adds_cpus),
        cmocka_unit_test(the_tightest_ancestor_decides),
        cmocka_unit_test(the_first_version_of_cgroups_is_read_too),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
