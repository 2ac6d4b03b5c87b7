/* Finds where one trim's border runs over a triangle of a face. For trim.c. */
#ifndef CC_MESH_TRIM_BORDER_H
#define CC_MESH_TRIM_BORDER_H

#include "mesh/trim.h"

enum { CC_NO_TRIM = 0xffff };

typedef struct cc_trim_point {
    cc_vec point;
    uint16_t on[2]; /* the trims whose borders it was put on */
} cc_trim_point;

typedef CC_LIST(cc_trim_point) cc_trim_border;

/* The trim in hand. */
typedef struct cc_cutter {
    cc_trimmer *trimmer;
    uint32_t position; /* in the trimmer's list */
    uint16_t index;
    const cc_quadric *quadric;
} cc_cutter;

static inline const cc_quadric *cc_trimmer_quadric(const cc_trimmer *trimmer, uint32_t surface)
{
    return &trimmer->solid->surfaces[surface].quadric;
}

/* Of the trim in hand. It is exactly zero within rounding, and zero counts as inside. */
double cc_cutter_value_at(const cc_cutter *cut, const cc_trim_point *at);

/* Looks between two ends on one side for a point on the other. Also gives the value halfway. */
bool cc_cutter_find_dip(const cc_cutter *cut, const cc_trim_point *a, const cc_trim_point *b, double *halfway,
                        cc_trim_point *dip);

/* Looks for a hole or an island that touches no edge, at the quadratic's stationary point. */
bool cc_cutter_find_pit(const cc_cutter *cut, const cc_trim_point corner[3], const double value[3],
                        const double halfway[3], cc_trim_point *pit);

/* Where the border crosses from an end inside to one outside, by the Illinois form of false position. */
cc_trim_point cc_cutter_find_crossing(const cc_cutter *cut, const cc_trim_point *inner,
                                      const cc_trim_point *outer);

/* Appends the border's points after `from`, up to `to`. Corner 0 is alone on its side, to the left. */
void cc_cutter_follow_border(const cc_cutter *cut, const cc_trim_point corner[3], cc_trim_point from,
                             cc_trim_point to, int depth, cc_trim_border *points);

#endif
