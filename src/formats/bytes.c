#include "formats/bytes.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

/* zlib picks the wrapper by what is added to the window's size. */
enum { GZIP_WRAPPER = 16, EITHER_WRAPPER = 32 };

#define CUT_SHORT "the compressed data is cut short"

void cc_bytes_add(cc_bytes *bytes, const void *more, size_t size)
{
    if (!size || bytes->is_short)
        return;
    bytes->is_short = !cc_list_reserve(bytes, size);
    if (bytes->is_short)
        return;
    memcpy(bytes->items + bytes->count, more, size);
    bytes->count += size;
}

void cc_bytes_add_text(cc_bytes *bytes, const char *text)
{
    cc_bytes_add(bytes, text, strlen(text));
}

bool cc_size_check(size_t size, cc_error *error)
{
    return size <= CC_MOST_FILE_BYTES || cc_fail(error, "the content is larger than the limit of 1 GiB");
}

bool cc_is_gzip(const void *bytes, size_t size)
{
    return size >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

bool cc_bytes_deflate(cc_bytes *out, const void *bytes, size_t size, cc_wrapper wrapper, cc_error *error)
{
    if (!cc_size_check(size, error))
        return false;
    /* On megabytes of numbers the best level is several times slower, and gains about one per cent. */
    int level = size < 1 << 20 ? Z_BEST_COMPRESSION : Z_DEFAULT_COMPRESSION;
    int window = MAX_WBITS + (wrapper == CC_WRAPPER_GZIP ? GZIP_WRAPPER : 0);
    z_stream stream = {.next_in = bytes, .avail_in = size};
    if (deflateInit2(&stream, level, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        return cc_fail_memory(error);
    stream.avail_out = deflateBound(&stream, size);
    bool ok = cc_list_reserve(out, stream.avail_out);
    if (ok) {
        stream.next_out = (Bytef *)out->items + out->count;
        ok = deflate(&stream, Z_FINISH) == Z_STREAM_END;
        out->count += stream.total_out;
    }
    deflateEnd(&stream);
    return ok || cc_fail_memory(error);
}

/* Sets *size to how much there is. Once that is over `most_kept`, `out` is only scratch. */
static bool inflate_all(z_stream *stream, cc_bytes *out, size_t most_kept, size_t *size, cc_error *error)
{
    enum { STEP_BYTES = 1 << 18 };
    for (*size = 0;;) {
        if (!cc_list_reserve(out, STEP_BYTES))
            return cc_fail_memory(error);
        stream->next_out = (Bytef *)out->items + out->count;
        stream->avail_out = STEP_BYTES;
        int status = inflate(stream, Z_NO_FLUSH);
        out->count += *size <= most_kept ? STEP_BYTES - stream->avail_out : 0;
        *size += STEP_BYTES - stream->avail_out;
        if (!cc_size_check(*size, error))
            return false;
        if (status == Z_MEM_ERROR)
            return cc_fail_memory(error);
        if (status == Z_BUF_ERROR)
            return cc_fail(error, CUT_SHORT);
        if (status == Z_OK)
            continue;
        if (status != Z_STREAM_END)
            return cc_fail(error, "the compressed data is damaged: %s",
                           stream->msg ? stream->msg : "bad header");
        /* Tape blocks pad with zeros, and gzip files may be joined end to end. */
        for (; stream->avail_in && !*stream->next_in; stream->avail_in--)
            stream->next_in++;
        if (!stream->avail_in)
            return true;
        if (!cc_is_gzip(stream->next_in, stream->avail_in))
            return cc_fail(error, "other bytes follow the compressed data");
        inflateReset(stream);
    }
}

bool cc_error_is_cut_short(const cc_error *error)
{
    return strcmp(error->message, CUT_SHORT) == 0;
}

bool cc_bytes_inflate(cc_bytes *out, const void *bytes, size_t size, cc_error *error)
{
    if (!cc_size_check(size, error))
        return false;
    z_stream stream = {.next_in = bytes, .avail_in = size};
    if (inflateInit2(&stream, MAX_WBITS + EITHER_WRAPPER) != Z_OK)
        return cc_fail_memory(error);
    /* Large content is measured before it is kept, so that refusing it takes little memory. */
    enum { UNMEASURED_BYTES = 1 << 27 };
    size_t start = out->count, whole;
    bool ok = inflate_all(&stream, out, UNMEASURED_BYTES, &whole, error);
    if (whole > out->count - start && (ok || cc_error_is_cut_short(error))) {
        inflateReset(&stream);
        stream.next_in = bytes;
        stream.avail_in = size;
        out->count = start;
        ok = inflate_all(&stream, out, CC_MOST_FILE_BYTES, &whole, error);
    }
    inflateEnd(&stream);
    return ok;
}
