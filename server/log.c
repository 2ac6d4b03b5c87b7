#include "log.h"

#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* An event's line fits in PIPE_BUF, which a pipe with any room takes whole. */
enum { EVENT_BYTES = 512, REMARK_BYTES = 4608 };

const char *const cc_log_format_names[] = {"text", "json", NULL};
static const char *const level_names[] = {"info", "warning", "error"};

static cc_log_format chosen_format;
static atomic_uint_least64_t dropped_count;

void cc_log_set_format(cc_log_format format)
{
    chosen_format = format;
}

uint64_t cc_log_dropped_count(void)
{
    return atomic_load(&dropped_count);
}

/* The bytes of the printable UTF-8 character at `at`, or 0 if there is none. */
static size_t printable_bytes(const unsigned char *at)
{
    static const uint32_t least_code[] = {[2] = 0xa0, 0x800, 0x10000};
    if (*at < 0xc0 || *at > 0xf4)
        return *at >= ' ' && *at < 0x7f;
    size_t size = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    uint32_t code = *at & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    return code >= least_code[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

/* A message may quote a file or a peer, which must not break the line or steer the terminal. `out` is
 * twice as large as `message`. */
static void make_safe(const char *message, char *out)
{
    while (*message) {
        size_t size = printable_bytes((const unsigned char *)message);
        if (chosen_format == CC_LOG_JSON && (*message == '"' || *message == '\\'))
            *out++ = '\\';
        if (size)
            out = mempcpy(out, message, size);
        else
            *out++ = (unsigned char)*message < ' ' ? ' ' : '?';
        message += size ? size : 1;
    }
    *out = '\0';
}

static void print_line(cc_log_level level, const char *event, const char *peer, const char *message,
                       bool is_bare)
{
    char safe[2 * REMARK_BYTES], line[sizeof safe + 256], when[32];
    make_safe(message, safe);
    struct tm parts;
    strftime(when, sizeof when, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    if (chosen_format == CC_LOG_JSON)
        snprintf(line, sizeof line,
                 "{\"time\":\"%s\",\"level\":\"%s\",\"event\":\"%s%s%s\",\"message\":\"%s\"}\n", when,
                 level_names[level], event, peer ? "\",\"peer\":\"" : "", peer ? peer : "", safe);
    else if (is_bare)
        snprintf(line, sizeof line, "%s\n", safe);
    else
        snprintf(line, sizeof line, "%s %s %s%s%s: %s\n", when, level_names[level], event, peer ? " " : "",
                 peer ? peer : "", safe);
    fputs(line, stderr);
}

void cc_log_event(cc_log_level level, const char *event, const char *peer, const char *format, ...)
{
    if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, 0) != 1) {
        atomic_fetch_add(&dropped_count, 1);
        return;
    }
    char message[EVENT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_line(level, event, peer, message, false);
}

void cc_log_remark(cc_log_level level, const char *event, const char *format, ...)
{
    char message[REMARK_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_line(level, event, NULL, message, true);
}
