/* A solid is a Boolean formula over the insides of some surfaces. A point of a surface is on a
 * face when crossing that surface, and no other, changes the formula. Surfaces that coincide are
 * stored once, so faces that meet exactly leave no skin. */
#ifndef CC_GEOMETRY_SOLID_H
#define CC_GEOMETRY_SOLID_H

#include <stdint.h>

#include "geometry/quadric.h"

enum { CC_MAX_SURFACES = 1024, CC_MAX_TERMS = 8192 };

typedef enum cc_operation { CC_INSIDE, CC_OUTSIDE, CC_ALL, CC_ANY } cc_operation;

/* A formula is an array of terms, each followed by its operands. The first is CC_ALL or CC_ANY. */
typedef struct cc_term {
    cc_operation operation;
    uint32_t value; /* a surface's index; for CC_ALL and CC_ANY, how many terms lie under this one */
} cc_term;

typedef struct cc_surface {
    cc_quadric quadric;
    cc_box bounds; /* around its faces; empty when it has none */
    bool is_drawn; /* false for the surfaces that only trim a shell */
} cc_surface;

typedef struct cc_solid {
    cc_surface *surfaces;
    cc_term *terms;
    uint32_t surface_count;
    bool is_closed; /* false for a shell, whose faces may have free edges */
    cc_box bounds;  /* around all faces */
} cc_solid;

/* Kleene's logic: in this order, "and" is the least and "or" the greatest. */
typedef enum __attribute__((packed)) cc_truth { CC_NO, CC_MAYBE, CC_YES } cc_truth;

static inline const cc_term *cc_term_after(const cc_term *term)
{
    return term + 1 + (term->operation >= CC_ALL ? term->value : 0);
}

/* At most 0 for a point inside the surface that has this index among `surfaces`. */
typedef double cc_surface_value(const void *surfaces, uint32_t index, cc_vec point);

/* Asks only about the surfaces that decide. Inline, so that each caller's `value` is called directly. */
static inline bool cc_term_holds(const cc_term *term, cc_surface_value *value, const void *surfaces,
                                 cc_vec point)
{
    if (term->operation < CC_ALL)
        return (value(surfaces, term->value, point) <= 0) == (term->operation == CC_INSIDE);
    bool settles = term->operation == CC_ANY;
    for (const cc_term *operand = term + 1; operand < cc_term_after(term); operand = cc_term_after(operand))
        if (cc_term_holds(operand, value, surfaces, point) == settles)
            return settles;
    return !settles;
}

/* `inside` says, for each surface, whether the point is inside it. */
cc_truth cc_term_truth(const cc_term *term, const cc_truth *inside);

/* The same, and for CC_MAYBE it also writes at *out what is left of the formula, and moves *out past that. */
cc_truth cc_term_prune(const cc_term *term, const cc_truth *inside, cc_term **out);

/* Whether such a point of `surface` is on a face. For CC_YES, *faces_out says whether the
 * surface's gradient points out of the solid. inside[surface] is overwritten. */
cc_truth cc_solid_face_truth(const cc_solid *solid, uint32_t surface, cc_truth *inside, bool *faces_out);

/* Fills `inside` with what holds throughout a finite box. */
void cc_solid_sides(const cc_solid *solid, const cc_box *box, cc_truth *inside);

/* Works out the bounds of the solid and of each surface, given that only `within` matters. */
void cc_solid_find_bounds(cc_solid *solid, const cc_box *within);

#endif
