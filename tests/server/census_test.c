#include <stdio.h>

#include "census.h"
#include "support/check.h"

/* A trusted entry is passed over, for the one before it. */
static bool is_trusted(const char *proxies, const char *address)
{
    cc_census census = {0};
    assert_true(cc_census_trust(&census, proxies, &(cc_error){0}));
    char header[128];
    snprintf(header, sizeof header, "203.0.113.5, %s", address);
    cc_peer peer = {.is_proxy = true};
    cc_census_follow(&census, header, &peer);
    return !strcmp(peer.name, "203.0.113.5");
}

TEST(a_range_of_proxies_ends_at_its_last_address)
{
    /* 64/26 is 64 to 127, and 8000::/33 in the third group is 8000 to ffff. */
    const char *proxies = "192.0.2.64/26, 2001:db8:8000::/33 ,198.51.100.9/32";
    const char *const inside[] = {"192.0.2.64",      "192.0.2.127",      "::ffff:192.0.2.100",
                                  "2001:db8:8000::", "2001:db8:ffff::1", "198.51.100.9"};
    const char *const outside[] = {"192.0.2.63",       "192.0.2.128", "::c000:264",
                                   "2001:db8:7fff::1", "2001:db9::",  "198.51.100.8"};
    for (size_t i = 0; i < sizeof inside / sizeof *inside; i++) {
        assert_true(is_trusted(proxies, inside[i]));
        assert_false(is_trusted(proxies, outside[i]));
    }
}

TEST(all_of_ipv4_is_none_of_ipv6)
{
    assert_true(is_trusted("0.0.0.0/0", "198.51.100.1"));
    assert_false(is_trusted("0.0.0.0/0", "2001:db8::1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_of_proxies_ends_at_its_last_address),
        cmocka_unit_test(all_of_ipv4_is_none_of_ipv6),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
