#include "bench/ply.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERTEX_BYTES = 31, FACE_BYTES = 13 };

static void read_count(const char *line, const char *prefix, size_t *count)
{
    if (strncmp(line, prefix, strlen(prefix)) == 0)
        *count = strtoul(line + strlen(prefix), NULL, 10);
}

/* Keeps three words of each row, from `offset` on. */
static bool read_rows(FILE *file, size_t count, size_t row_bytes, size_t offset, uint32_t *words)
{
    for (size_t i = 0; i < count; i++) {
        char row[VERTEX_BYTES];
        if (!words || fread(row, row_bytes, 1, file) != 1)
            return false;
        memcpy(words + 3 * i, row + offset, 3 * sizeof *words);
        for (size_t k = 3 * i; k < 3 * i + 3; k++)
            words[k] = le32toh(words[k]);
    }
    return true;
}

bool cc_bench_ply_read(const char *path, RTCGeometry triangles, cc_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return cc_fail(error, "cannot open %s: %s", path, strerror(errno));
    size_t vertices = 0, faces = 0;
    bool ok = false;
    for (char line[128]; !ok && fgets(line, sizeof line, file);) {
        read_count(line, "element vertex ", &vertices);
        read_count(line, "element face ", &faces);
        ok = strcmp(line, "end_header\n") == 0;
    }
    ok = ok &&
         read_rows(file, vertices, VERTEX_BYTES, 0,
                   rtcSetNewGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12,
                                           vertices)) &&
         read_rows(
             file, faces, FACE_BYTES, 1,
             rtcSetNewGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, faces)) &&
         fgetc(file) == EOF;
    fclose(file);
    return ok || cc_fail(error, "cannot read %s as a snapshot", path);
}
