#include "sample/sleep.h"

#include <stdlib.h>

#include "sample/viewer_parts.h"

static void fit_pieces(cc_held *held)
{
    cc_piece *fitted =
        held->pieces.count ? realloc(held->pieces.items, held->pieces.count * sizeof *fitted) : NULL;
    if (fitted) {
        held->pieces.items = fitted;
        held->pieces.capacity = held->pieces.count;
    }
}

/* A piece knows its leaf, so one bit for each is enough to make the table again. */
static void fold_table(cc_viewer *viewer)
{
    cc_map *table = &viewer->patches.first_piece_of_leaf;
    const cc_held *held = &viewer->held;
    uint8_t *bits = calloc(held->pieces.count / 8 + 1, 1);
    size_t count = 0;
    for (uint32_t id = 0; bits && id < held->pieces.count; id++) {
        if (cc_map_get(table, held->pieces.items[id].leaf) == id) {
            bits[id / 8] |= 1 << id % 8;
            count++;
        }
    }
    if (bits && count == table->count) {
        viewer->first_piece_bits = bits;
        cc_map_free(table);
    } else {
        free(bits);
    }
}

void cc_viewer_sleep(cc_viewer *viewer)
{
    if (viewer->first_piece_bits)
        return;
    cc_pass_free(&viewer->pass);
    cc_patches_rest(&viewer->patches);
    fold_table(viewer);
    fit_pieces(&viewer->held);
}

bool cc_viewer_wake(cc_viewer *viewer)
{
    const uint8_t *bits = viewer->first_piece_bits;
    for (uint32_t id = 0; bits && id < viewer->held.pieces.count; id++)
        if (bits[id / 8] >> id % 8 & 1 &&
            !cc_map_put(&viewer->patches.first_piece_of_leaf, viewer->held.pieces.items[id].leaf, id))
            return false;
    free(viewer->first_piece_bits);
    viewer->first_piece_bits = NULL;
    return true;
}
