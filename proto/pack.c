/* Writes and compresses batches. */
#include "proto/encode.h"

#include <endian.h>
#include <stdlib.h>
#include <zlib.h>

#include "proto/put.h"
#include "proto/run.h"
#include "proto/vector.h"

enum { DEFLATE_LEVEL = 1, DEFLATE_MEMORY_LEVEL = 8 };

struct cc_wire_packer {
    z_stream deflater;
    msgpack_packer out;    /* writes to `plain` */
    cc_wire_buffer run;    /* one bin, until its length is known */
    cc_wire_buffer plain;  /* the batch */
    cc_wire_buffer packed; /* the same, compressed */
};

cc_wire_packer *cc_wire_packer_create(void)
{
    cc_wire_packer *packer = calloc(1, sizeof *packer);
    if (packer && deflateInit2(&packer->deflater, DEFLATE_LEVEL, Z_DEFLATED, -MAX_WBITS, DEFLATE_MEMORY_LEVEL,
                               Z_DEFAULT_STRATEGY) == Z_OK)
        return packer;
    free(packer);
    return NULL;
}

void cc_wire_packer_free(cc_wire_packer *packer)
{
    if (!packer)
        return;
    deflateEnd(&packer->deflater);
    cc_wire_buffer_free(&packer->run);
    cc_wire_buffer_free(&packer->plain);
    cc_wire_buffer_free(&packer->packed);
    free(packer);
}

/* The writer's `at` is NULL when memory runs out. */
static run_writer start_run(cc_wire_packer *packer, size_t count)
{
    run_writer run = {cc_wire_buffer_reserve(&packer->run, count * RUN_MAX_BYTES), 0};
    packer->plain.has_failed |= !run.at;
    return run;
}

static void put_run(cc_wire_packer *packer, const char *key, run_writer run)
{
    if (run.at)
        put_bin(&packer->out, key, packer->run.bytes, (size_t)(run.at - packer->run.bytes));
}

static void put_list(cc_wire_packer *packer, const char *key, const uint32_t *values, size_t count)
{
    run_writer run = start_run(packer, count);
    for (size_t i = 0; run.at && i < count; i++)
        run_write(&run, values[i]);
    put_run(packer, key, run);
}

static void put_columns(cc_wire_packer *packer, const char *key, const int32_t *rows, size_t count,
                        size_t columns)
{
    run_writer run = start_run(packer, count * columns);
    for (size_t column = 0; run.at && column < columns; column++)
        for (size_t i = 0; i < count; i++)
            run_write(&run, rows[i * columns + column]);
    put_run(packer, key, run);
}

static void put_mesh(cc_wire_packer *packer, const cc_wire_mesh *mesh)
{
    msgpack_packer *out = &packer->out;
    msgpack_pack_map(out, 9 + mesh->is_perspective + (mesh->materials != NULL));
    put_integer(out, "id", mesh->id);
    put_integer(out, "vertices", mesh->vertex_count);
    put_integer(out, "triangles", mesh->triangle_count);
    put_numbers(out, "origin", mesh->origin, 3);
    put_numbers(out, "step", mesh->step, 3);
    if (mesh->is_perspective)
        put_flag(out, "perspective", true);
    put_number(out, "normal_max", mesh->normal_max);
    put_columns(packer, "positions", mesh->positions, mesh->vertex_count, 3);
    put_columns(packer, "normals", mesh->normals, mesh->vertex_count, 2);
    put_list(packer, "indices", mesh->corners, (size_t)mesh->triangle_count * 3);
    if (mesh->materials)
        put_list(packer, "materials", mesh->materials, mesh->vertex_count);
}

static double column_value(const cc_wire_placement *placement, cc_wire_form form, size_t column)
{
    if (column < 3)
        return placement->origin[column];
    if (form == CC_WIRE_AFFINE || form == CC_WIRE_EXACT)
        return placement->axis[column / 3 - 1][column % 3];
    if (column + 1 < columns_of(form))
        return placement->axis[2][column - 3];
    /* A radius that rounded to zero would leave nothing to draw. */
    return fmax(cc_wire_length(placement->axis[0]), placement->step);
}

static bool fits_step(const cc_wire_placement *placement)
{
    for (size_t column = 0; column < columns_of(placement->form); column++)
        if (!(fabs(column_value(placement, placement->form, column)) < placement->step * (RUN_LIMIT >> 1)))
            return false;
    /* A rod whose length rounded to zero would have no direction. */
    return placement->form != CC_WIRE_ROD || cc_wire_length(placement->axis[2]) >= placement->step;
}

static cc_wire_form form_of_group(const cc_wire_placement *group, size_t count)
{
    for (size_t i = 0; group->form != CC_WIRE_EXACT && i < count; i++)
        if (!fits_step(&group[i]))
            return CC_WIRE_EXACT;
    return group->form;
}

static void put_rounded_maps(cc_wire_packer *packer, const cc_wire_placement *group, size_t count)
{
    size_t columns = columns_of(group->form);
    run_writer run = start_run(packer, count * columns);
    for (size_t column = 0; run.at && column < columns; column++)
        for (size_t i = 0; i < count; i++)
            run_write(&run, llrint(column_value(&group[i], group->form, column) / group->step));
    put_number(&packer->out, "step", group->step);
    put_run(packer, "numbers", run);
}

static void put_exact_maps(msgpack_packer *out, const cc_wire_placement *group, size_t count)
{
    put_string(out, "numbers");
    msgpack_pack_bin(out, count * EXACT_BYTES);
    for (size_t i = 0; i < count; i++) {
        uint64_t words[MAP_NUMBERS];
        for (size_t column = 0; column < MAP_NUMBERS; column++) {
            double value = column_value(&group[i], CC_WIRE_EXACT, column);
            memcpy(&words[column], &value, sizeof value);
            words[column] = htole64(words[column]);
        }
        msgpack_pack_bin_body(out, words, sizeof words);
    }
}

static void put_group(cc_wire_packer *packer, const cc_wire_placement *group, size_t count)
{
    cc_wire_form form = form_of_group(group, count);
    msgpack_pack_map(&packer->out, form == CC_WIRE_EXACT ? 6 : 7);
    put_integer(&packer->out, "mesh", group->mesh);
    put_integer(&packer->out, "count", count);
    put_text(&packer->out, "form", cc_wire_text_of(cc_wire_form_names[form]));

    run_writer run = start_run(packer, count);
    for (size_t i = 0; run.at && i < count; i++)
        run_write(&run, group[i].id);
    put_run(packer, "ids", run);

    run = start_run(packer, count);
    for (size_t i = 0; run.at && i < count; i++)
        run_write(&run, group[i].material);
    put_run(packer, "materials", run);

    if (form == CC_WIRE_EXACT)
        put_exact_maps(&packer->out, group, count);
    else
        put_rounded_maps(packer, group, count);
}

static size_t end_of_group(const cc_wire_batch *batch, size_t start)
{
    const cc_wire_placement *all = batch->placements, *first = &all[start];
    size_t end = start + 1;
    while (end < batch->placement_count && all[end].mesh == first->mesh && all[end].form == first->form &&
           (all[end].step == first->step || first->form == CC_WIRE_EXACT))
        end++;
    return end;
}

static void put_groups(cc_wire_packer *packer, const cc_wire_batch *batch)
{
    size_t group_count = 0;
    for (size_t start = 0; start < batch->placement_count; start = end_of_group(batch, start))
        group_count++;
    put_string(&packer->out, "place");
    msgpack_pack_array(&packer->out, group_count);
    for (size_t start = 0, end; start < batch->placement_count; start = end) {
        end = end_of_group(batch, start);
        put_group(packer, &batch->placements[start], end - start);
    }
}

static void put_batch(cc_wire_packer *packer, const cc_wire_batch *batch, size_t key_count)
{
    packer->out = start_writing(&packer->plain);
    msgpack_pack_map(&packer->out, key_count);
    if (batch->dropped_count)
        put_list(packer, "drop", batch->dropped, batch->dropped_count);
    if (batch->mesh_count) {
        put_string(&packer->out, "meshes");
        msgpack_pack_array(&packer->out, batch->mesh_count);
        for (size_t i = 0; i < batch->mesh_count; i++)
            put_mesh(packer, &batch->meshes[i]);
    }
    if (batch->placement_count)
        put_groups(packer, batch);
    if (batch->forgotten_count)
        put_list(packer, "forget", batch->forgotten, batch->forgotten_count);
}

static bool compress_batch(cc_wire_packer *packer, cc_wire_update *update)
{
    z_stream *stream = &packer->deflater;
    deflateReset(stream);
    stream->next_in = packer->plain.bytes;
    stream->avail_in = (uInt)packer->plain.size;
    stream->avail_out = (uInt)deflateBound(stream, packer->plain.size) + 16;
    stream->next_out = cc_wire_buffer_reserve(&packer->packed, stream->avail_out);
    if (!stream->next_out || deflate(stream, Z_FINISH) != Z_STREAM_END)
        return false;
    update->batch = packer->packed.bytes;
    update->batch_bytes = stream->total_out;
    return true;
}

bool cc_wire_pack_batch(cc_wire_packer *packer, const cc_wire_batch *batch, cc_wire_update *update,
                        cc_wire_error *error)
{
    update->batch = NULL;
    update->batch_bytes = 0;
    size_t key_count = (batch->dropped_count > 0) + (batch->mesh_count > 0) + (batch->placement_count > 0) +
                       (batch->forgotten_count > 0);
    if (key_count == 0)
        return true;
    put_batch(packer, batch, key_count);
    if (packer->plain.size > CC_WIRE_MAX_BATCH_BYTES)
        return cc_wire_fail(error, "a batch of %zu bytes is larger than 256 MiB", packer->plain.size);
    if (packer->plain.has_failed || !compress_batch(packer, update))
        return cc_wire_fail(error, "out of memory while packing a batch");
    return true;
}
