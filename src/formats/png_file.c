#include "formats/png_file.h"

#include "formats/file.h"

#include <png.h>

typedef struct picture {
    const uint8_t *rgb;
    uint32_t width, height;
} picture;

static bool write_png(FILE *file, void *context, cc_error *error)
{
    const picture *source = context;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = source->width,
                       .height = source->height,
                       .format = PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&image, file, 0, source->rgb, 0, NULL) ||
           cc_fail(error, "cannot write the picture: %s", image.message);
}

bool cc_png_save(const char *path, const uint8_t *rgb, uint32_t width, uint32_t height, cc_error *error)
{
    if (!width || !height)
        return cc_fail(error, "a picture needs at least one pixel");
    return cc_file_replace(path, write_png, &(picture){rgb, width, height}, error);
}
