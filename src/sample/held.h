/* The server's record of what one client holds. Every change to it is also written to a journal,
 * which becomes the next update, so the two cannot drift apart. */
#ifndef CC_SAMPLE_HELD_H
#define CC_SAMPLE_HELD_H

#include "sample/viewer.h"

/* The protocol's accounting of a client's memory. */
enum { CC_VERTEX_BYTES = 32, CC_TRIANGLE_BYTES = 12, CC_PLACEMENT_BYTES = 96 };

typedef struct cc_cost {
    int64_t triangles, bytes;
} cc_cost;

/* One placement; its index is its id. The pieces of one leaf, brick or region of view mesh, form a chain. */
typedef struct cc_piece {
    uint64_t leaf; /* UINT64_MAX unless it is a patch; a grain's key */
    uint32_t mesh; /* CC_NONE while the id is free */
    uint32_t next;
    uint32_t last_seen : 29; /* a pass's number; kept on a chain's first piece */
    uint32_t is_coarsest : 1;
    uint32_t is_grain : 1, is_swollen : 1;
    float error;
} cc_piece;

/* Its index is its id. One with no triangles is recorded, so that it is not made again, but never sent. */
typedef struct cc_held_mesh {
    uint64_t key;      /* a recipe's; 0 for a view mesh */
    uint64_t cell_key; /* which cell it shows, at any level; 0 for a whole shape */
    uint32_t users, triangles, bytes;
    bool is_idle; /* has no users, but is kept for the next */
} cc_held_mesh;

typedef CC_LIST(uint32_t) cc_ids;

/* Zeroed before its first use. It owns the meshes in it. */
typedef struct cc_journal {
    cc_ids dropped, forgotten, unused, released;
    CC_LIST(cc_new_frame) frames;
    CC_LIST(cc_curve) curves;
    CC_LIST(cc_key) keys;
    CC_LIST(cc_new_mesh) meshes;
    CC_LIST(cc_placement) placements;
    size_t bytes;    /* roughly, once sent */
    bool has_failed; /* memory ran out, and the record is no longer whole */
} cc_journal;

/* Zeroed before its first use. */
typedef struct cc_held {
    CC_LIST(cc_piece) pieces;
    CC_LIST(cc_held_mesh) meshes;
    cc_ids free_pieces, free_meshes;
    cc_map mesh_of_key;
    cc_cost total; /* idle meshes apart */
    int64_t idle_bytes;
} cc_held;

/* Idle meshes take at most this, which a viewer sets aside from its memory budget. */
enum { CC_IDLE_BYTES = 1 << 18 };

/* What one placement of a mesh adds to the total, if the mesh has no other user. */
cc_cost cc_cost_of_mesh(const cc_compact_mesh *mesh);
/* The same for a held mesh, as things stand. */
cc_cost cc_held_cost_to_place(const cc_held *held, uint32_t mesh);
/* What removing a piece is sure to save. */
cc_cost cc_held_saving(const cc_held *held, uint32_t piece);

/* Whether the piece is one cell of its leaf. */
static inline bool cc_held_is_split(const cc_held *held, uint32_t piece)
{
    return held->meshes.items[held->pieces.items[piece].mesh].cell_key != 0;
}

static inline cc_cost cc_cost_plus(cc_cost a, cc_cost b, int sign)
{
    return (cc_cost){a.triangles + sign * b.triangles, a.bytes + sign * b.bytes};
}

static inline bool cc_cost_fits(cc_cost cost, cc_cost limit)
{
    return cost.triangles <= limit.triangles && cost.bytes <= limit.bytes;
}

/* Takes over `mesh`. Each returns the new id, or CC_NONE once the journal has failed. The placement's
 * own id and mesh are filled in from the piece. */
uint32_t cc_held_add_mesh(cc_held *held, cc_journal *journal, cc_compact_mesh *mesh, uint64_t key,
                          uint64_t cell_key);
uint32_t cc_held_add_piece(cc_held *held, cc_journal *journal, cc_piece piece, cc_placement placement);

void cc_held_place_again(const cc_held *held, cc_journal *journal, uint32_t piece, cc_placement placement);

/* A piece must not be placed and removed within one journal. */
void cc_held_remove_piece(cc_held *held, cc_journal *journal, uint32_t piece);
void cc_held_remove_chain(cc_held *held, cc_journal *journal, uint32_t first);

/* Ends the journal. The result lasts until the journal is cleared. */
cc_delta cc_held_commit(cc_held *held, cc_journal *journal);

void cc_journal_clear(cc_journal *journal);
void cc_journal_free(cc_journal *journal);
void cc_held_free(cc_held *held);

#endif
