#include "client/lib/url.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define NAME_LETTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-._"

static const char example[] = "http://127.0.0.1:8080/", too_long[] = "the URL is too long";

static bool read_scheme(const char **at, cc_stream_url *url, cc_wire_error *error)
{
    int size = (int)strspn(*at, NAME_LETTERS);
    if (strncmp(*at + size, "://", 3) != 0)
        return true;
    url->is_secure = strncasecmp(*at, "https:", 6) == 0;
    if (!url->is_secure && strncasecmp(*at, "http:", 5) != 0)
        return cc_wire_fail(error, "the URL must start with http:// or https://, not %.*s://", size, *at);
    *at += size + 3;
    return true;
}

static bool read_authority(const char *at, int size, cc_stream_url *url, cc_wire_error *error)
{
    if (memchr(at, '@', (size_t)size))
        return cc_wire_fail(error, "the URL may not hold a user name or a password");
    int brackets = at[0] == '[';
    int host_size = (int)strspn(at + brackets, brackets ? HEX_DIGITS ":." : NAME_LETTERS);
    int end = host_size + 2 * brackets;
    if (host_size == 0 || host_size >= (int)sizeof url->host || (brackets && at[end - 1] != ']') ||
        (end < size && at[end] != ':'))
        return cc_wire_fail(error, "the URL has no valid host name; it should look like %s", example);
    snprintf(url->host, sizeof url->host, "%.*s", host_size, at + brackets);

    int usual_port = url->is_secure ? 443 : 80, digits = size - end - 1;
    url->port = usual_port;
    if (digits > 0) {
        long port = (int)strspn(at + end + 1, DIGITS) == digits ? strtol(at + end + 1, NULL, 10) : 0;
        if (port < 1 || port > 65535)
            return cc_wire_fail(error, "the URL's port must be a number from 1 to 65535");
        url->port = (int)port;
    }
    snprintf(url->authority, sizeof url->authority, url->port == usual_port ? "%.*s" : "%.*s:%d", end, at,
             url->port);
    return true;
}

/* Escapes what may not stand in a request line. False when the path is full. */
static bool append_to_path(cc_stream_url *url, const char *text, size_t size)
{
    size_t used = strlen(url->path);
    for (size_t i = 0; i < size; i++) {
        if (used + sizeof "%00" > sizeof url->path)
            return false;
        unsigned char byte = (unsigned char)text[i];
        used += (size_t)snprintf(url->path + used, sizeof "%00", byte > ' ' && byte < 0x7f ? "%c" : "%%%02X",
                                 byte);
    }
    return true;
}

/* A plus sign and a percent sign that starts no escape both stand for themselves. */
static bool read_token(const char *at, const char *end, cc_stream_url *url, cc_wire_error *error)
{
    size_t used = 0;
    for (; at < end; at++) {
        char byte = *at;
        if (byte == '%' && strspn(at + 1, HEX_DIGITS) >= 2) {
            byte = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        }
        if (!byte)
            return cc_wire_fail(error, "the URL's token may not hold %%00");
        if (used + 1 == sizeof url->token)
            return cc_wire_fail(error, "the URL's token is longer than %zu bytes", used);
        url->token[used++] = byte;
    }
    url->token[used] = 0;
    return true;
}

/* Reads the query and the fragment. The token stays out of the path, which proxies write to their logs. */
static bool read_parameters(const char *at, cc_stream_url *url, cc_wire_error *error)
{
    static const char key[] = "token=";
    const char *fragment = at + strcspn(at, "#"), *separator = "?";
    while (*at) {
        const char *start = at + 1;
        at = start + strcspn(start, "&#");
        if (strncmp(start, key, strlen(key)) == 0) {
            if (!read_token(start + strlen(key), at, url, error))
                return false;
        } else if (start < fragment) {
            if (!append_to_path(url, separator, 1) || !append_to_path(url, start, (size_t)(at - start)))
                return cc_wire_fail(error, too_long);
            separator = "&";
        }
    }
    return true;
}

bool cc_stream_url_of(const char *page_url, cc_stream_url *url, cc_wire_error *error)
{
    *url = (cc_stream_url){0};
    const char *at = page_url;
    if (!read_scheme(&at, url, error))
        return false;
    const char *path = at + strcspn(at, "/?#"), *query = path + strcspn(path, "?#"), *folder_end = query;
    if (!read_authority(at, (int)(path - at), url, error))
        return false;
    if (query - path > 5 && strncasecmp(query - 5, ".html", 5) == 0)
        while (folder_end[-1] != '/')
            folder_end--;
    if (folder_end > path && folder_end[-1] == '/')
        folder_end--;
    if (!append_to_path(url, path, (size_t)(folder_end - path)) || !append_to_path(url, "/stream", 7))
        return cc_wire_fail(error, too_long);
    return read_parameters(query, url, error);
}
