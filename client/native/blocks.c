#include "client/native/blocks.h"

#include <stdlib.h>

enum { BLOCK_ROOM = 1 << 18 }; /* vertices, and as many triangles, unless one mesh needs more */
#define HOLES_ALLOWED 0.4

typedef struct cc_block {
    struct cc_block *older;
    cc_geometry geometry;
    uint32_t room, vertex_count, triangle_count;
    uint32_t hole_size; /* vertices and triangles */
} cc_block;

typedef struct copy {
    cc_block *block; /* NULL if there is no copy */
    uint32_t first_triangle, triangle_count, vertex_count;
} copy;

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static void send_unsent(cc_blocks *blocks)
{
    cc_draft *unsent = &blocks->unsent;
    const cc_block *block = blocks->newest;
    if (!block || !unsent->triangles.size)
        return;
    cc_geometry_write(&block->geometry, unsent,
                      block->vertex_count - ARRAY_COUNT(cc_gpu_vertex, unsent->vertices),
                      block->triangle_count - ARRAY_COUNT(cc_triangle, unsent->triangles));
    cc_wire_buffer_clear(&unsent->vertices);
    cc_wire_buffer_clear(&unsent->triangles);
}

static cc_block *make_room(cc_blocks *blocks, uint32_t vertex_count, uint32_t triangle_count)
{
    cc_block *block = blocks->newest;
    if (block &&
        larger(block->vertex_count + vertex_count, block->triangle_count + triangle_count) <= block->room)
        return block;
    send_unsent(blocks);
    block = malloc(sizeof *block);
    if (!block)
        return NULL;
    uint32_t room = larger(BLOCK_ROOM, larger(vertex_count, triangle_count));
    *block = (cc_block){blocks->newest, cc_geometry_create(room, room, blocks->has_edges), .room = room};
    blocks->newest = block;
    return block;
}

bool cc_blocks_add(cc_blocks *blocks, uint32_t placement, const cc_draft *draft)
{
    uint32_t vertex_count = ARRAY_COUNT(cc_gpu_vertex, draft->vertices);
    uint32_t triangle_count = ARRAY_COUNT(cc_triangle, draft->triangles);
    cc_blocks_remove(blocks, placement);
    cc_block *block = make_room(blocks, vertex_count, triangle_count);
    copy *entry = array_reach(&blocks->copies, placement, sizeof *entry);
    cc_draft *unsent = &blocks->unsent;
    cc_gpu_vertex *vertices =
        (cc_gpu_vertex *)cc_wire_buffer_reserve(&unsent->vertices, draft->vertices.size);
    uint32_t *corners = (uint32_t *)cc_wire_buffer_reserve(&unsent->triangles, draft->triangles.size);
    if (!block || !entry || !vertices || !corners)
        return false;
    for (uint32_t i = 0; i < vertex_count; i++) {
        vertices[i] = ARRAY_ITEMS(cc_gpu_vertex, draft->vertices)[i];
        vertices[i].placement = placement;
    }
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        corners[i] = block->vertex_count + ARRAY_ITEMS(uint32_t, draft->triangles)[i];
    unsent->vertices.size += draft->vertices.size;
    unsent->triangles.size += draft->triangles.size;
    *entry = (copy){block, block->triangle_count, triangle_count, vertex_count};
    block->vertex_count += vertex_count;
    block->triangle_count += triangle_count;
    return true;
}

bool cc_blocks_has(const cc_blocks *blocks, uint32_t placement)
{
    return placement < ARRAY_COUNT(copy, blocks->copies) &&
           ARRAY_ITEMS(copy, blocks->copies)[placement].block;
}

void cc_blocks_remove(cc_blocks *blocks, uint32_t placement)
{
    if (!cc_blocks_has(blocks, placement))
        return;
    copy *gone = &ARRAY_ITEMS(copy, blocks->copies)[placement];
    send_unsent(blocks);
    cc_geometry_erase(&gone->block->geometry, gone->first_triangle, gone->triangle_count);
    gone->block->hole_size += gone->vertex_count + gone->triangle_count;
    gone->block = NULL;
}

static void unlink_block(cc_block **link)
{
    cc_block *block = *link;
    *link = block->older;
    cc_geometry_free(&block->geometry);
    free(block);
}

bool cc_blocks_evict(cc_blocks *blocks)
{
    bool has_lost_copies = false;
    copy *copies = ARRAY_ITEMS(copy, blocks->copies);
    send_unsent(blocks);
    for (cc_block **link = &blocks->newest; *link;) {
        cc_block *block = *link;
        if (block->hole_size <= HOLES_ALLOWED * (block->vertex_count + block->triangle_count)) {
            link = &block->older;
            continue;
        }
        for (uint32_t id = 0; id < ARRAY_COUNT(copy, blocks->copies); id++) {
            if (copies[id].block == block) {
                copies[id].block = NULL;
                has_lost_copies = true;
            }
        }
        unlink_block(link);
    }
    return has_lost_copies;
}

unsigned cc_blocks_draw(cc_blocks *blocks, cc_primitive primitive)
{
    unsigned calls = 0;
    send_unsent(blocks);
    for (const cc_block *block = blocks->newest; block; block = block->older, calls++)
        cc_geometry_draw(&block->geometry, primitive, block->triangle_count);
    return calls;
}

void cc_blocks_free(cc_blocks *blocks)
{
    while (blocks->newest)
        unlink_block(&blocks->newest);
    cc_wire_buffer_free(&blocks->copies);
    cc_draft_free(&blocks->unsent);
}
