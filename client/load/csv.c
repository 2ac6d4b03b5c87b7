#include "client/load/csv.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 256 << 20 };

/* NULL, or what went wrong. */
static const char *read_all(int file, cc_wire_buffer *text)
{
    struct stat status;
    if (fstat(file, &status) != 0 || fcntl(file, F_SETFL, 0) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        return S_ISDIR(status.st_mode) ? "it is a folder, not a file" : "it is a device, not a file";
    char chunk[1 << 14];
    while (status.st_size <= MAX_FILE_BYTES && text->size <= MAX_FILE_BYTES) {
        ssize_t size = read(file, chunk, sizeof chunk);
        if (size == 0)
            return S_ISFIFO(status.st_mode) && !text->size ? "it is a pipe, and nothing writes to it" : NULL;
        if (size < 0 && errno != EINTR)
            return strerror(errno);
        if (size > 0 && !cc_wire_buffer_append(text, chunk, size))
            return "out of memory";
    }
    return "the file is larger than the limit of 256 MiB";
}

bool cc_csv_load(const char *file_name, cc_wire_buffer *text, cc_wire_error *error)
{
    int file =
        open(file_name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC); /* a pipe may never get a writer */
    const char *problem = file < 0 ? strerror(errno) : read_all(file, text);
    if (file >= 0)
        close(file);
    return !problem || cc_wire_fail(error, "%s: %s", file_name, problem);
}

static bool starts_with(const cc_wire_buffer *text, const char *mark, size_t size)
{
    return text->bytes && text->size >= size && memcmp(text->bytes, mark, size) == 0;
}

static bool convert(cc_wire_buffer *text, const char *encoding, cc_wire_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return cc_wire_fail(error, "cannot read %s here: %s", encoding, strerror(errno));
    size_t in_left = text->size, out_left = text->size / 2 * 3;
    char *in = (char *)text->bytes, *plain = malloc(out_left), *out = plain;
    bool is_damaged = plain && iconv(converter, &in, &in_left, &out, &out_left) == (size_t)-1;
    iconv_close(converter);
    text->size = 0;
    bool has_room = plain && cc_wire_buffer_append(text, plain, out - plain);
    free(plain);
    if (is_damaged)
        return cc_wire_fail(error, "the %s text is damaged or cut short", encoding);
    return has_room || cc_wire_fail(error, "out of memory");
}

bool cc_csv_open(cc_csv *csv, cc_wire_buffer *text, cc_wire_error *error)
{
    const char *encoding = starts_with(text, "\xff\xfe\0\0", 4) || starts_with(text, "\0\0\xfe\xff", 4)
                               ? "UTF-32"
                           : starts_with(text, "\xff\xfe", 2) || starts_with(text, "\xfe\xff", 2) ? "UTF-16"
                                                                                                  : NULL;
    if (encoding && !convert(text, encoding, error))
        return false;
    const char *start = text->bytes ? (const char *)text->bytes : "";
    *csv = (cc_csv){start + (starts_with(text, "\xef\xbb\xbf", 3) ? 3 : 0), start + text->size, 1, ','};
    return text->size < 2 || !start[0] == !start[1] ||
           cc_wire_fail(error, "this looks like UTF-16 with no byte order mark; save the file as UTF-8");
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
        csv->line += letter == '\n' || (letter == '\r' && (csv->at + 1 == csv->end || csv->at[1] != '\n'));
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
