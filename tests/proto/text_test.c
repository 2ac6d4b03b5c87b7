/* Copying untrusted text, against the rules of UTF-8. */
#include "proto/messages.h"
#include "support/check.h"

static void expect_copy(cc_wire_text text, size_t room, const char *expected)
{
    char out[32];
    memset(out, '#', sizeof out);
    cc_wire_copy_text(out, room, text);
    assert_string_equal(out, expected);
    assert_int_equal(out[room], '#');
}

TEST(text_is_cut_between_characters)
{
    const char *whole = "aë城🏰"; /* of 1, 2, 3 and 4 bytes */
    const char *const fits[] = {"", "a", "a", "aë", "aë", "aë", "aë城", "aë城", "aë城", "aë城", whole, whole};
    for (size_t i = 0; i < sizeof fits / sizeof *fits; i++)
        expect_copy(cc_wire_text_of(whole), i + 1, fits[i]);
}

TEST(controls_and_bytes_that_are_not_utf8_become_question_marks)
{
    const char *const cases[][2] = {
        {"\x1b[2J\n\x7f ~", "?[2J?? ~"},
        {"\xc2\x9b\xc2\xa0", "??\xc2\xa0"}, /* a C1 control, and the first character after them */
        {"\x80z\xff", "?z?"},
        {"\xc0\xaf\xe0\x9f\xbf", "?????"}, /* overlong */
        {"\xed\xa0\x80", "???"},           /* a surrogate */
        {"\xf4\x90\x80\x80", "????"},      /* past U+10FFFF */
        {"\xe5\x9fz", "??z"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_copy(cc_wire_text_of(cases[i][0]), 20, cases[i][1]);
    expect_copy((cc_wire_text){"a\0b", 3}, 20, "a?b");
    expect_copy((cc_wire_text){"城", 2}, 20, "??");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_cut_between_characters),
        cmocka_unit_test(controls_and_bytes_that_are_not_utf8_become_question_marks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
