/* What a solid, a shell or a cell model is within one box: a short formula over the walls that pass through.
 */
#ifndef CC_PHYSICS_CONCAVE_PIECE_H
#define CC_PHYSICS_CONCAVE_PIECE_H

#include "physics/collider.h"
#include "physics/concave_feet.h"

enum { CC_PIECE_WALLS = 96, CC_PIECE_TERMS = CC_MAX_TERMS + 8 };

typedef struct cc_piece_wall {
    cc_wall wall;  /* a plane's value is its distance */
    cc_axes axes;  /* of a curved quadric; none until they are needed */
    cc_box bounds; /* around where it may bear a face or trim one; may be empty */
    bool is_drawn;
} cc_piece_wall;

typedef struct cc_piece {
    cc_piece_wall *walls;
    cc_term *terms;
    uint32_t wall_count, term_count;
    cc_box box;
    bool is_closed;
} cc_piece;

typedef enum cc_gathering { CC_GATHERED_NOTHING, CC_GATHERED, CC_GATHERED_TOO_MUCH } cc_gathering;

/* Fills a piece that has its finite box, and room for the most walls and terms. The mount's parent is the
 * box's space. `most_walls` limits those that may bear faces. */
cc_gathering cc_piece_gather(cc_piece *piece, const cc_shape *shape, const cc_mount *mount,
                             uint32_t most_walls);

/* A point of a boundary. */
typedef struct cc_foot {
    cc_vec point;
    cc_vec facing; /* the unit normal of a face there, out of a closed solid */
    double distance;
    int wall_count; /* 1 on a face, 2 on an edge, 3 at a corner */
    bool is_curved; /* one of those walls is */
    bool is_guess;  /* work ran out, and this is only a point of a box that may hold a face */
} cc_foot;

/* Whether a point of the listed `wall_count` walls is on the boundary. If so, fills in its `facing`. */
bool cc_piece_bears(const cc_piece *piece, const uint32_t *walls, cc_foot *foot, uint64_t *work);

enum { CC_HUNT_FEET = 16 };

/* A search for the feet of one point, which may go through many pieces. */
typedef struct cc_hunt {
    cc_vec point;
    double reach; /* only nearer feet count. It shrinks to each one found, unless all are wanted */
    bool wants_all;
    uint64_t most_work;         /* past this, boxes are no longer halved */
    cc_foot feet[CC_HUNT_FEET]; /* nearest first */
    int count;
    const cc_piece_wall *wall; /* of the last foot found, if that is on a face; only to compare with */
    double others;             /* no face of another wall of that piece is nearer than this */
    uint64_t work;             /* grows by about one for each ten nanoseconds */
} cc_hunt;

void cc_hunt_add(cc_hunt *hunt, const cc_foot *foot);

/* Adds the feet that lie in the piece's box. Those with no closed form need walls that are nearly flat
 * there. False if they may matter and the piece must be halved for them, which it never is if `is_last`. Its
 * halves then need only iterate. */
bool cc_piece_hunt(const cc_piece *piece, bool iterates_only, bool is_last, cc_hunt *hunt);

/* False if all its faces, edges and corners have closed forms. */
bool cc_piece_needs_iteration(const cc_piece *piece);

static inline double cc_box_distance_to(const cc_box *box, cc_vec point)
{
    cc_vec out;
    for (int i = 0; i < 3; i++)
        out.at[i] = cc_max(0, cc_max(box->low.at[i] - point.at[i], point.at[i] - box->high.at[i]));
    return cc_box_is_empty(box) ? INFINITY : cc_length(out);
}

/* Wider by enough that rounding leaves nothing out. */
static inline cc_box cc_box_padded(const cc_box *box)
{
    cc_box padded = *box;
    for (int i = 0; i < 3 && !cc_box_is_empty(box); i++) {
        padded.low.at[i] -= 1e-7 + 1e-11 * fabs(box->low.at[i]);
        padded.high.at[i] += 1e-7 + 1e-11 * fabs(box->high.at[i]);
    }
    return padded;
}

#endif
