/* Who may see the world: the view token, and the names and origins under which the server answers. */
#ifndef CC_SERVER_ACCESS_H
#define CC_SERVER_ACCESS_H

#include <stddef.h>

#include "base/error.h"
#include "server.h"

enum { CC_ACCESS_MOST_TOKEN_BYTES = 256, CC_ACCESS_URL_BYTES = 512, CC_ACCESS_LINK_BYTES = 2048 };

typedef struct cc_site {
    char host[256]; /* empty for none; an IPv6 address has no brackets */
    long port;      /* -1 if it was left out, or is the scheme's own */
    bool is_secure;
} cc_site;

typedef struct cc_access {
    const char *token, *edit_token, *public_url;
    cc_site public_site, listening_site;
    char prefix[CC_ACCESS_URL_BYTES]; /* the public URL's path, decoded, without its last slash */
} cc_access;

/* Borrows the options' texts. Its errors never quote the token or the URL, which may hold one. */
bool cc_access_init(cc_access *access, const cc_server_options *options, cc_error *error);

/* True for anything if there is no view token. The time taken says nothing of how much was right. */
bool cc_access_allows_token(const cc_access *access, const char *token, size_t size_bytes);

/* Likewise for the edit token, but false for anything if there is none. */
bool cc_access_allows_editor(const cc_access *access, const char *token, size_t size_bytes);

/* Each takes a header's value, which is empty if the request had none. */
bool cc_access_allows_host(const cc_access *access, const char *host);
bool cc_access_allows_origin(const cc_access *access, const char *origin, const char *host);

/* The link to give to viewers, with the token. `local_url` is used if there is no public one. */
void cc_access_write_link(const cc_access *access, const char *local_url, char link[CC_ACCESS_LINK_BYTES]);

/* Percent-encodes all but letters, digits, "-._~" and `kept`. `out` holds three times as much as `text`.
 * Returns its end. */
char *cc_access_escape(char *out, const char *text, const char *kept);

#endif
