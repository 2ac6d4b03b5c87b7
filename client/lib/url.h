/* From the address of a page to the address of its stream. */
#ifndef CC_CLIENT_URL_H
#define CC_CLIENT_URL_H

#include "proto/messages.h"

typedef struct cc_stream_url {
    bool is_secure;
    int port;
    char host[256];      /* an IPv6 address has no brackets here */
    char authority[272]; /* for the Host header */
    char path[2048];     /* "/lab/view/stream", and then the page's query */
} cc_stream_url;

/* As in a browser's address bar, "http://" may be left out. The page's path names a folder, with or
 * without its last slash, unless it ends with ".html". */
bool cc_stream_url_of(const char *page_url, cc_stream_url *url, cc_wire_error *error);

#endif
