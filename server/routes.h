/* Which path gets which answer. */
#ifndef CC_SERVER_ROUTES_H
#define CC_SERVER_ROUTES_H

#include "request.h"

typedef struct cc_response {
    unsigned status;
    const char *content_type;
    const char *header_name, *header_value; /* one more header, or NULL; the name ends with a colon */
    const unsigned char *body;              /* what is still to be written */
    size_t body_bytes;
    void *owned; /* freed once the response has gone; all else lasts as long as the program */
    bool ends_connection;
} cc_response;

/* `text` is borrowed. */
cc_response cc_response_of_text(unsigned status, const char *text);

/* Answers a GET or a HEAD. */
cc_response cc_routes_answer(struct lws *wsi, const char *path);

/* What follows "/api/", or NULL if the path is not the API's. */
const char *cc_routes_api_path(struct lws *wsi, const char *path);

/* The status that refuses a WebSocket, or 0 if it may become a stream. */
unsigned cc_routes_judge_upgrade(struct lws *wsi);

#endif
