/* The page's files, built into the program by embed_assets.cmake. */
#ifndef CC_SERVER_ASSETS_H
#define CC_SERVER_ASSETS_H

#include <stddef.h>

typedef struct cc_asset {
    const char *path; /* as in a URL, such as "/index.html" */
    const char *etag; /* with its quotes */
    const unsigned char *bytes;
    size_t size_bytes;
} cc_asset;

/* Ends with an entry whose path is NULL. */
extern const cc_asset cc_assets[];

#endif
