/* What a user hands the load tool: camera paths and URLs. */
#include <stdio.h>

#include "client/lib/url.h"
#include "client/load/path.h"
#include "support/check.h"

#define HEADER "t,eye_x,eye_y,eye_z,look_x,look_y,look_z,up_x,up_y,up_z,fov\n"

static cc_wire_error error;

/* The eye's x at `seconds`, or NAN if the path is refused. */
static double eye_x(const char *csv, double seconds)
{
    cc_wire_buffer text = {0};
    cc_path path;
    assert_true(cc_wire_buffer_append(&text, csv, strlen(csv)));
    double x = cc_path_parse(&path, "p.csv", &text, &error) ? cc_path_pose(&path, seconds).eye[0] : NAN;
    cc_path_free(&path);
    cc_wire_buffer_free(&text);
    return x;
}

TEST(a_path_is_interpolated_and_looped)
{
    const char *csv = HEADER "0,1,0,0,0,0,0,0,0,1,45\n2,5,0,0,0,0,0,0,0,1,45\n3,2,0,0,0,0,0,0,0,1,45";
    assert_near(eye_x(csv, 0.5), 2, 0);
    assert_near(eye_x(csv, 2.5), 3.5, 0);
    assert_near(eye_x(csv, 7), 3, 0);
}

TEST(a_spreadsheets_file_is_read)
{
    assert_near(eye_x("\xef\xbb\xbf\"FOV\";note;t;eye_x;eye_y;eye_z;look_x;look_y;look_z;up_x;up_y;up_z\r\n"
                      "\r\n45;\"a;b\";0; 1,5 ;0;0;0;0;0;0;0;1\r\n",
                      9),
                1.5, 0);
}

TEST(a_bad_path_is_refused_by_line_and_cause)
{
    static const char *const cases[][2] = {
        {"", "p.csv:1: expected the header"},
        {"t,eye_x\n", "no column \"eye_y\""},
        {HEADER "# A comment, and no more", "no rows"},
        {HEADER "#REF!,1,0,0,0,0,0,0,0,1,45", "t must be a number"},
        {HEADER "0,nan,0,0,0,0,0,0,0,1,45", "p.csv:2: eye_x must be a number"},
        {HEADER "0,1,5,0,0,0,0,0,0,0,1,45", "12 fields"},
        {HEADER "1,1,0,0,0,0,0,0,0,1,45\n0,1,0,0,0,0,0,0,0,1,45", "p.csv:3: t goes back"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(isnan(eye_x(cases[i][0], 0)));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(the_stream_lies_beside_the_page)
{
    static const char *const cases[][3] = {
        {"localhost:8080", "localhost:8080", "/stream"},
        {"https://localhost:443/lab/view#eye=1", "localhost", "/lab/view/stream"},
        {"http://[::1]:81/a b/index.html?x=1", "[::1]:81", "/a%20b/stream?x=1"},
    };
    cc_stream_url url;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(cc_stream_url_of(cases[i][0], &url, &error));
        assert_string_equal(url.authority, cases[i][1]);
        assert_string_equal(url.path, cases[i][2]);
    }
    assert_false(cc_stream_url_of("ftp://localhost/", &url, &error));
    assert_false(cc_stream_url_of("http://localhost:65536/", &url, &error));
}

TEST(the_token_is_decoded_and_kept_out_of_the_path)
{
    static const char *const cases[][3] = {
        {"localhost/#eye=1&token=a%20b%2b%C3%A9+%&fov=2", "a b+\xc3\xa9+%", "/stream"},
        {"localhost?token=a", "a", "/stream"},
        {"localhost/?token=long&x=1&mytoken=2#token=b", "b", "/stream?x=1&mytoken=2"},
        {"localhost/#", "", "/stream"},
    };
    cc_stream_url url;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(cc_stream_url_of(cases[i][0], &url, &error));
        assert_string_equal(url.token, cases[i][1]);
        assert_string_equal(url.path, cases[i][2]);
    }
}

TEST(no_error_quotes_the_token)
{
    char too_long[2000];
    snprintf(too_long, sizeof too_long, "localhost/#token=secret%01500d", 0);
    const char *const cases[] = {"localhost:80&token=secret", "localhost/#token=secret%00", too_long};
    cc_stream_url url;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_false(cc_stream_url_of(cases[i], &url, &error));
        assert_null(strstr(error.message, "secret"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_interpolated_and_looped),
        cmocka_unit_test(a_spreadsheets_file_is_read),
        cmocka_unit_test(a_bad_path_is_refused_by_line_and_cause),
        cmocka_unit_test(the_stream_lies_beside_the_page),
        cmocka_unit_test(the_token_is_decoded_and_kept_out_of_the_path),
        cmocka_unit_test(no_error_quotes_the_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
