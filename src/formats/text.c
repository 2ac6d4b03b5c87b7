#include "formats/text.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

int32_t cc_utf8_next(const char **at, const char *end)
{
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)*at;
    int more = (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if ((bytes[0] & 0xc0) == 0x80 || bytes[0] > 0xf4 || end - *at <= more)
        return -1;
    int32_t character = bytes[0] & 0x7f >> more;
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return -1;
        character = character << 6 | (bytes[i] & 0x3f);
    }
    if (character < least[more] || character > 0x10ffff || (character >= 0xd800 && character <= 0xdfff))
        return -1;
    *at += more + 1;
    return character;
}

void cc_utf8_add(cc_bytes *out, uint32_t character)
{
    static const uint8_t marks[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    uint8_t bytes[4] = {marks[more] | character >> 6 * more};
    for (int i = 1; i <= more; i++)
        bytes[i] = 0x80 | (character >> 6 * (more - i) & 0x3f);
    cc_bytes_add(out, bytes, more + 1);
}

const char *cc_utf8_find_fault(cc_text text)
{
    for (const char *at = text.start; at < text.end;)
        if (cc_utf8_next(&at, text.end) < 0)
            return at;
    return NULL;
}

uint32_t cc_utf16_pair(uint32_t first, uint32_t second)
{
    if ((first & 0xfc00) != 0xd800 || (second & 0xfc00) != 0xdc00)
        return 0;
    return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
}

int cc_ascii_lower(int letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool cc_starts_with_word(const char *text, const char *lower_case_word)
{
    for (; *lower_case_word; text++, lower_case_word++)
        if (cc_ascii_lower(*text) != *lower_case_word)
            return false;
    return true;
}

int cc_hex_digit(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int lower = cc_ascii_lower(digit);
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static bool convert(cc_text *text, const char *encoding, cc_bytes *storage, cc_error *error)
{
    char *in = (char *)text->start;
    size_t in_left = text->end - text->start, out_left = in_left / 2 * 3;
    if (!cc_list_reserve(storage, out_left))
        return cc_fail_memory(error);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return cc_fail(error, "cannot read %s here: %s", encoding, strerror(errno));
    char *out = storage->items;
    bool ok = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1, is_cut = errno == EINVAL;
    iconv_close(converter);
    *text = (cc_text){storage->items, out};
    if (ok)
        return true;
    cc_text_place place = {text->start, 1, 1};
    cc_text_place_advance(&place, text->end);
    return cc_fail_at(error, place.line, place.column, "the %s text is %s", encoding,
                      is_cut ? "cut short" : "damaged");
}

static bool starts_with(const cc_text *text, const char *mark, size_t size)
{
    return (size_t)(text->end - text->start) >= size && memcmp(text->start, mark, size) == 0;
}

bool cc_text_decode(cc_text *text, cc_bytes *storage, cc_error *error)
{
    if (starts_with(text, "\xff\xfe\0\0", 4) || starts_with(text, "\0\0\xfe\xff", 4))
        return convert(text, "UTF-32", storage, error);
    if (starts_with(text, "\xff\xfe", 2) || starts_with(text, "\xfe\xff", 2))
        return convert(text, "UTF-16", storage, error);
    if (starts_with(text, "\xef\xbb\xbf", 3))
        text->start += 3;
    const char *at = text->start;
    return text->end - at < 4 || !at[0] == !at[1] || !at[0] != !at[2] || !at[1] != !at[3] ||
           cc_fail_at(error, 1, 1, "this looks like UTF-16 with no byte order mark; save the file as UTF-8");
}

void cc_text_place_advance(cc_text_place *place, const char *to)
{
    uint32_t line = place->line, column = place->column;
    for (const char *at = place->at; at < to; at++) {
        column += (*at & 0xc0) != 0x80;
        if (*at == '\n' || (*at == '\r' && (at + 1 == to || at[1] != '\n'))) {
            line++;
            column = 1;
        }
    }
    *place = (cc_text_place){to, line, column};
}

cc_excerpt cc_text_excerpt(cc_text text)
{
    cc_excerpt excerpt = {0};
    size_t length = 0;
    const char *at = text.start;
    while (at < text.end && length < sizeof excerpt.text - 16) {
        const char *from = at;
        int32_t character = cc_utf8_next(&at, text.end);
        if (character < ' ' || (character >= 0x7f && character < 0xa0)) {
            at += character < 0;
            excerpt.text[length++] = '?';
        } else if (character == 0xa0) { /* it would pass for a space */
            memcpy(excerpt.text + length, "\\u00a0", sizeof "\\u00a0");
            length += strlen("\\u00a0");
        } else {
            memcpy(excerpt.text + length, from, at - from);
            length += at - from;
        }
    }
    if (at < text.end)
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}
