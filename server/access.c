#include "access.h"

#include <arpa/inet.h>
#include <libwebsockets.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNRESERVED "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"

/* Reads HOST or HOST:PORT, and returns what follows; NULL if it is malformed. */
static const char *read_authority(const char *text, cc_site *site)
{
    bool is_bracketed = *text == '[';
    text += is_bracketed;
    size_t length = strspn(text, is_bracketed ? "0123456789abcdefABCDEF:." : UNRESERVED);
    if (!length || length >= sizeof site->host || (is_bracketed && text[length] != ']'))
        return NULL;
    snprintf(site->host, sizeof site->host, "%.*s", (int)length, text);
    text += length + is_bracketed;
    site->port = -1;
    if (*text != ':')
        return text;
    size_t digits = strspn(++text, "0123456789");
    site->port = strtol(text, NULL, 10);
    if (site->port == (site->is_secure ? 443 : 80))
        site->port = -1;
    return digits && site->port <= UINT16_MAX ? text + digits : NULL;
}

/* Returns the path, or NULL. */
static const char *read_url(const char *url, cc_site *site)
{
    site->is_secure = !strncasecmp(url, "https://", 8);
    return site->is_secure || !strncasecmp(url, "http://", 7)
               ? read_authority(url + 7 + site->is_secure, site)
               : NULL;
}

static bool is_all_read(const char *rest)
{
    return rest && !*rest;
}

static bool read_public_url(cc_access *access)
{
    const char *path = read_url(access->public_url, &access->public_site);
    if (!path || (*path && *path != '/') || strlen(access->public_url) >= CC_ACCESS_URL_BYTES ||
        path[strspn(path, UNRESERVED "/%!$&'()*+,;=:@")])
        return false;
    /* As libwebsockets decodes a request's path, so that the two can be compared. */
    if (lws_urldecode(access->prefix, path, sizeof access->prefix))
        return false;
    for (size_t length = strlen(access->prefix); length && access->prefix[length - 1] == '/';)
        access->prefix[--length] = '\0';
    return true;
}

static bool check_token(const char *token, const char *option, cc_error *error)
{
    return !token || (*token && strlen(token) <= CC_ACCESS_MOST_TOKEN_BYTES) ||
           cc_fail(error, "%s must be from 1 to %d bytes long", option, CC_ACCESS_MOST_TOKEN_BYTES);
}

bool cc_access_init(cc_access *access, const cc_server_options *options, cc_error *error)
{
    *access = (cc_access){
        .token = options->view_token, .edit_token = options->edit_token, .public_url = options->public_url};
    read_authority(options->address, &access->listening_site);
    if (!check_token(options->view_token, "--view-token (CONICAST_VIEW_TOKEN)", error) ||
        !check_token(options->edit_token, "--edit-token (CONICAST_EDIT_TOKEN)", error))
        return false;
    return !access->public_url || read_public_url(access) ||
           cc_fail(error,
                   "--public-url (CONICAST_PUBLIC_URL) takes an address such as https://example.org/lab/, "
                   "with no user, query or fragment");
}

static bool is_secret(const char *secret, const char *token, size_t size_bytes)
{
    if (size_bytes > CC_ACCESS_MOST_TOKEN_BYTES)
        return false;
    /* Both are padded to one size, so that the length is hidden too. */
    char given[CC_ACCESS_MOST_TOKEN_BYTES] = {0}, wanted[CC_ACCESS_MOST_TOKEN_BYTES] = {0};
    size_t wanted_bytes = strlen(secret);
    memcpy(given, token, size_bytes);
    memcpy(wanted, secret, wanted_bytes);
    return (CRYPTO_memcmp(given, wanted, sizeof given) | (size_bytes != wanted_bytes)) == 0;
}

bool cc_access_allows_token(const cc_access *access, const char *token, size_t size_bytes)
{
    return !access->token || is_secret(access->token, token, size_bytes);
}

bool cc_access_allows_editor(const cc_access *access, const char *token, size_t size_bytes)
{
    return access->edit_token && is_secret(access->edit_token, token, size_bytes);
}

static bool is_ip_address(const char *host)
{
    struct in6_addr address;
    return inet_pton(AF_INET, host, &address) == 1 || inet_pton(AF_INET6, host, &address) == 1;
}

static bool is_loopback(const char *host)
{
    const char *dot = strrchr(host, '.');
    return !strcasecmp(dot ? dot + 1 : host, "localhost") || !strcmp(host, "::1") ||
           (!strncmp(host, "127.", 4) && is_ip_address(host));
}

/* Anyone can point a name of theirs at this machine, and their page then has our origin. An IP address
 * cannot be turned like that. */
bool cc_access_allows_host(const cc_access *access, const char *host)
{
    cc_site site = {0};
    return !*host || (is_all_read(read_authority(host, &site)) &&
                      (is_ip_address(site.host) || is_loopback(site.host) ||
                       !strcasecmp(site.host, access->public_site.host) ||
                       !strcasecmp(site.host, access->listening_site.host)));
}

static bool is_same_site(const cc_site *a, const cc_site *b)
{
    return !strcasecmp(a->host, b->host) && a->port == b->port && a->is_secure == b->is_secure;
}

bool cc_access_allows_origin(const cc_access *access, const char *origin, const char *host)
{
    cc_site page = {0};
    if (!is_all_read(read_url(origin, &page)))
        return !*origin;
    if (is_loopback(page.host) || is_same_site(&page, &access->public_site))
        return true;
    /* A proxy may have ended TLS, so only the page knows the scheme. */
    cc_site asked = {.is_secure = page.is_secure};
    return is_all_read(read_authority(host, &asked)) && is_same_site(&page, &asked) &&
           cc_access_allows_host(access, host);
}

char *cc_access_escape(char *out, const char *text, const char *kept)
{
    for (*out = '\0'; *text; text++)
        out += strchr(UNRESERVED, *text) || strchr(kept, *text)
                   ? sprintf(out, "%c", *text)
                   : sprintf(out, "%%%02X", (unsigned char)*text);
    return out;
}

void cc_access_write_link(const cc_access *access, const char *local_url, char link[CC_ACCESS_LINK_BYTES])
{
    char *end = stpcpy(link, access->public_url ? access->public_url : local_url);
    if (end[-1] != '/')
        end = stpcpy(end, "/");
    if (access->token)
        cc_access_escape(stpcpy(end, "#token="), access->token, "");
}
