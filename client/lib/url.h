/* From the address of a page to the address of its stream. */
#ifndef CC_CLIENT_URL_H
#define CC_CLIENT_URL_H

#include "proto/messages.h"

enum { CC_CLIENT_TOKEN_CAPACITY = 1025 };

typedef struct cc_stream_url {
    bool is_secure;
    int port;
    char host[256];      /* an IPv6 address has no brackets here */
    char authority[272]; /* for the Host header */
    char path[2048];     /* "/lab/view/stream", and then the page's query without its token */
    char token[CC_CLIENT_TOKEN_CAPACITY]; /* decoded; empty when there is none */
} cc_stream_url;

/* As in a browser's address bar, "http://" may be left out. The page's path names a folder, with or
 * without its last slash, unless it ends with ".html". A `token` in the fragment wins over one in the query.
 * No error quotes either. */
bool cc_stream_url_of(const char *page_url, cc_stream_url *url, cc_wire_error *error);

#endif
