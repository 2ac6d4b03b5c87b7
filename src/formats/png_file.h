/* Pictures as PNG files. */
#ifndef CC_FORMATS_PNG_FILE_H
#define CC_FORMATS_PNG_FILE_H

#include "base/error.h"

/* `rgb` holds three sRGB bytes a pixel, top row first. A failure leaves any earlier file at `path` whole. */
bool cc_png_save(const char *path, const uint8_t *rgb, uint32_t width, uint32_t height, cc_error *error);

#endif
