#include "client/load/csv.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 30 };

bool cc_csv_load(const char *file_name, cc_wire_buffer *text, cc_wire_error *error)
{
    FILE *file = fopen(file_name, "rb");
    if (!file)
        return cc_wire_fail(error, "%s: %s", file_name, strerror(errno));
    char chunk[1 << 14];
    int problem = 0;
    while (!problem && !feof(file)) {
        size_t size = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file))
            problem = errno ? errno : EIO;
        else if (!cc_wire_buffer_append(text, chunk, size))
            problem = ENOMEM;
        else if (text->size > MAX_FILE_BYTES)
            problem = EFBIG;
    }
    fclose(file);
    return !problem || cc_wire_fail(error, "%s: %s", file_name, strerror(problem));
}

static bool starts_with(const cc_wire_buffer *text, const char *mark)
{
    return text->size >= strlen(mark) && memcmp(text->bytes, mark, strlen(mark)) == 0;
}

cc_csv cc_csv_open(cc_wire_buffer *text)
{
    size_t is_big_endian = starts_with(text, "\xfe\xff");
    if (is_big_endian || starts_with(text, "\xff\xfe")) {
        text->size = text->size / 2 - 1;
        for (size_t i = 0; i < text->size; i++) {
            const uint8_t *unit = &text->bytes[2 * i + 2];
            text->bytes[i] =
                unit[1 - is_big_endian] || unit[is_big_endian] > 0x7f ? '?' : unit[is_big_endian];
        }
    }
    const char *start = text->bytes ? (const char *)text->bytes : "";
    return (cc_csv){start + (starts_with(text, "\xef\xbb\xbf") ? 3 : 0), start + text->size, 1, ','};
}

/* Spaces, tabs, quotes and the no-break space. Returns how many bytes of one start at `at`. */
static int padding_at(const char *at, const char *end)
{
    if (end - at >= 2 && memcmp(at, "\xc2\xa0", 2) == 0)
        return 2;
    return at < end && (*at == ' ' || *at == '\t' || *at == '"');
}

static cc_wire_text trimmed(const char *start, const char *end)
{
    while (padding_at(start, end))
        start += padding_at(start, end);
    const char *last = start;
    for (const char *at = start; at < end;)
        if (padding_at(at, end))
            at += padding_at(at, end);
        else
            last = ++at;
    return (cc_wire_text){start, (int)(last - start)};
}

bool cc_csv_field(cc_csv *csv, cc_wire_text *field)
{
    while (csv->at < csv->end && *csv->at == ' ')
        csv->at++;
    const char *start = csv->at;
    bool has_quotes = start < csv->end && *start == '"';
    for (bool is_quoted = false; csv->at < csv->end; csv->at++) {
        char letter = *csv->at;
        if (!is_quoted && (letter == csv->separator || letter == '\n' || letter == '\r'))
            break;
        is_quoted ^= has_quotes && letter == '"';
        csv->line += letter == '\n';
    }
    *field = trimmed(start, csv->at);
    if (csv->at == csv->end)
        return false;
    char stop = *csv->at++;
    if (stop == csv->separator)
        return true;
    csv->at += stop == '\r' && csv->at < csv->end && *csv->at == '\n';
    csv->line++;
    return false;
}
