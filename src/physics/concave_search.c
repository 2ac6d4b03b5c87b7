/* The gap between two shapes is the least, over the boundary of either, of the other's signed distance. Boxes
 * that may hold that least are halved again and again, and from the best points in them a descent slides
 * along one boundary towards the other. */
#include <stdlib.h>

#include "physics/concave_slope.h"
#include "physics/concave_touches.h"

enum { BEAM = 64, CHEAP_WORK = 1000000, MOST_ENDS = 256 };

typedef struct cell {
    cc_vec centre;
    double gap; /* of the spot */
    cc_spot spot;
    cc_foot nearest; /* of the second, to the centre */
} cell;

typedef struct search {
    cc_border *borders[2];
    cc_touches *touches;
    cc_vec ends[MOST_ENDS]; /* where descents began and ended */
    int end_count;
    bool has_doubt; /* a touch was set aside as a guess */
    cc_vec doubt;   /* where */
} search;

/* A guessed foot may be in empty space, as between the pins of a large lattice. */
static bool is_real(const cc_slope *down, const cc_spot *at)
{
    return (!at->own.is_guess || cc_border_holds(down->own, at->own.point)) &&
           (!at->other.foot.is_guess || cc_border_holds(down->other, at->own.point));
}

static void add_spot(search *state, const cc_slope *down, cc_spot at)
{
    if (!is_real(down, &at) && at.other.gap <= state->touches->question.tolerance) {
        state->has_doubt = true;
        state->doubt = at.own.point;
        return;
    }
    cc_slope_leave_crease(down, &at);
    cc_touch touch = {at.own.point, cc_add_scaled(at.own.point, at.other.normal, -at.other.gap),
                      at.other.normal, at.other.gap};
    cc_touches_add(state->touches, down->own == state->borders[0] ? touch : cc_touch_reversed(touch));
}

static cc_slope slope_along(const search *state, int which)
{
    return (cc_slope){state->borders[which], state->borders[!which],
                      .precision = cc_min(state->touches->question.tolerance / 16, 1e-5)};
}

static void note_end(search *state, cc_vec point)
{
    state->ends[state->end_count++ % MOST_ENDS] = point;
}

/* The gap a little way from a corner towards a spot on the same face, if the other's face is there too. */
static double gap_inset(const cc_slope *down, const cc_spot *corner, const cc_spot *at)
{
    cc_vec inward = cc_sub(at->own.point, corner->own.point);
    double share = cc_min((0.02 + 4 * fabs(at->other.gap)) / cc_length(inward), 0.5);
    cc_spot inset;
    if (cc_border_foot(down->own, cc_add_scaled(corner->own.point, inward, share), 0.05, &inset.own) &&
        cc_slope_read(down, &inset, corner->other.foot.point) &&
        cc_dot(inset.other.normal, at->other.normal) > 0.9995)
        return inset.other.gap;
    return cc_max(corner->other.gap, at->other.gap);
}

/* Leans each way in turn, to reach the corners of a face that lies flat. True if it overhangs. */
static bool spread(search *state, const cc_slope *from, const cc_spot *at)
{
    bool overhangs = false;
    cc_vec u = cc_perpendicular(at->other.normal), v = cc_cross(at->other.normal, u);
    for (int i = 0; i < 5; i++) {
        double angle = 0.3 + 0.4 * M_PI * i;
        cc_slope down = *from;
        down.tilt = cc_add_scaled(cc_scale(u, 0.06 * cos(angle)), v, 0.06 * sin(angle));
        down.precision = cc_max(down.precision, 1e-4);
        cc_spot corner = *at;
        cc_slope_descend(&down, &corner, 8);
        /* At the brink of a ledge the nearest face may be its side, on which nothing rests. */
        double agreement = cc_dot(corner.other.normal, at->other.normal);
        bool is_brink = agreement < 0.9995 && fabs(corner.other.gap) < 0.05 &&
                        (corner.other.foot.wall_count > 1 || agreement < 0.5);
        overhangs |= is_brink || down.is_blocked || corner.other.foot.wall_count > 1;
        if (cc_distance(corner.own.point, at->own.point) < 2 * state->touches->spacing)
            continue;
        if (is_brink) {
            corner.other.normal = at->other.normal;
            corner.other.gap = gap_inset(&down, &corner, at);
        }
        add_spot(state, &down, corner);
    }
    return overhangs;
}

/* The corners that matter may be the other's. */
static void spread_back(search *state, const cc_slope *down, const cc_spot *at)
{
    cc_slope back = slope_along(state, down->own == state->borders[0]);
    if (!back.other->is_closed)
        back.side = cc_scale(at->other.normal, -1);
    cc_spot turned = {.own = at->other.foot};
    if (cc_slope_read(&back, &turned, at->own.point) && cc_dot(turned.other.normal, at->other.normal) < -0.99)
        spread(state, &back, &turned);
}

/* Where a shell is crossed, either thing may be the one that pokes into the other. */
static void choose_depth(const search *state, cc_slope *down, cc_spot *at)
{
    bool is_crossed = cc_largest(down->side) > 0, is_sound = cc_slope_is_sound(down, at);
    if (is_crossed && is_sound && at->other.gap > -0.02)
        return;
    cc_slope back = slope_along(state, down->own == state->borders[0]);
    cc_spot turned = {.own = is_crossed ? down->crossing : at->other.foot};
    if (!cc_slope_read(&back, &turned, at->own.point))
        return;
    cc_slope_slide(&back, &turned, 0.05);
    bool is_back_sound = cc_slope_is_sound(&back, &turned);
    if (turned.other.gap < 0 &&
        (at->other.gap == 0 ||
         (is_sound == is_back_sound ? turned.other.gap > at->other.gap : is_back_sound))) {
        *at = turned;
        *down = back;
    }
}

/* Descends along one boundary, and then along the other, which is the quicker where it has the sharper
 * feature. */
static cc_slope descend_both(const search *state, cc_spot *at, double stride)
{
    bool has_shell = !state->borders[0]->is_closed || !state->borders[1]->is_closed;
    cc_slope down = slope_along(state, 0);
    cc_slope_slide(&down, at, stride);
    for (int round = 1; round <= 4 && !(has_shell && at->other.gap <= 0); round++) {
        cc_slope back = slope_along(state, round % 2);
        cc_spot turned = {.own = at->other.foot};
        if (!cc_slope_read(&back, &turned, at->own.point))
            break;
        cc_slope_slide(&back, &turned, cc_max(fabs(turned.other.gap), 0.1 * stride));
        if (!(turned.other.gap < at->other.gap - down.precision))
            break;
        *at = turned;
        down = back;
    }
    if (has_shell && at->other.gap <= 0 && state->touches->question.most_touches)
        choose_depth(state, &down, at);
    return down;
}

static void polish(search *state, cc_spot at, double stride)
{
    cc_touches *touches = state->touches;
    note_end(state, at.own.point);
    const cc_slope down = descend_both(state, &at, stride);
    cc_vec place = down.own == state->borders[0] ? at.own.point : at.other.foot.point;
    note_end(state, place);
    bool is_new = touches->question.most_touches > 1 && at.other.gap < cc_touches_bar(touches);
    for (int i = 0; i < touches->count && is_new; i++)
        is_new =
            touches->items[i].gap > touches->question.within ||
            cc_dot(touches->items[i].normal, at.other.normal) * (down.own == state->borders[0] ? 1 : -1) <
                0.999;
    add_spot(state, &down, at);
    if (is_new && spread(state, &down, &at))
        spread_back(state, &down, &at);
}

static bool has_overlap(const search *state, double depth)
{
    return state->touches->count && state->touches->items[0].gap < -depth;
}

/* A whole part of the second may lie within the first, with no boundaries crossing. */
static void try_enclosed(search *state, const cc_foot *of_second)
{
    cc_slope back = slope_along(state, 1);
    if (has_overlap(state, 0) || !cc_border_holds(back.other, of_second->point))
        return;
    cc_spot at = {*of_second, cc_border_read(back.other, of_second->point, 0)};
    if (at.other.gap < -back.precision) {
        cc_slope_slide(&back, &at, 0.25);
        add_spot(state, &back, at);
    }
}

/* False if the box cannot hold a point of the first boundary that matters. */
static bool read_cell(search *state, cell *made, cc_vec half)
{
    double radius = cc_length(half), bar = cc_touches_bar(state->touches);
    cc_border *own = state->borders[0], *other = state->borders[1];
    if (!cc_border_foot(own, made->centre, radius, &made->spot.own)) {
        cc_foot enclosed;
        if (cc_border_holds(own, made->centre) && cc_border_foot(other, made->centre, radius, &enclosed))
            try_enclosed(state, &enclosed);
        return false;
    }
    cc_reading middle = cc_border_read(other, made->centre, cc_max(bar + radius, 0));
    if (!middle.is_found || middle.gap - radius >= bar)
        return false;
    /* The point that is nearest the box's side towards the other finds what juts out. */
    cc_foot jutting;
    double lean = cc_min(radius, middle.gap > 0 || !other->is_closed ? middle.gap : radius);
    if (cc_border_foot(own, cc_add_scaled(made->centre, middle.normal, -lean), 2 * radius, &jutting) &&
        cc_distance(jutting.point, made->centre) < 1.2 * radius)
        made->spot.own = jutting;
    made->spot.other =
        cc_border_read(other, made->spot.own.point, cc_just_past(made->spot.own.point, middle.foot.point));
    made->gap = made->spot.other.gap;
    made->nearest = middle.foot;
    return made->spot.other.is_found;
}

static int by_gap(const void *first, const void *second)
{
    const cell *a = first, *b = second;
    for (int i = 0; i < 3 && a->gap == b->gap; i++)
        if (a->centre.at[i] != b->centre.at[i])
            return a->centre.at[i] < b->centre.at[i] ? -1 : 1;
    return (a->gap > b->gap) - (a->gap < b->gap);
}

static bool is_spent(const search *state)
{
    return cc_border_is_spent(state->borders[0]) || cc_border_is_spent(state->borders[1]) ||
           cc_touches_bar(state->touches) == -INFINITY;
}

/* Polishes each cell that beats all that is known, or is the best of its neighbours in a new place. */
static void polish_cells(search *state, const cell *cells, int count, double radius)
{
    const cc_touches *touches = state->touches;
    for (int i = 0, polished = 0; i < count && polished < 12 && !(touches->count && is_spent(state)); i++) {
        const cc_spot *at = &cells[i].spot;
        bool is_best =
            !touches->count || cells[i].gap < touches->items[0].gap - touches->question.tolerance / 4;
        bool is_new = cells[i].gap - radius / 2 < cc_touches_bar(touches);
        for (int j = 0; j < i && is_new; j++)
            is_new = cc_distance(cells[j].spot.own.point, at->own.point) > 1.5 * radius ||
                     cc_dot(cells[j].spot.other.normal, at->other.normal) < 0.7;
        for (int j = 0; j < state->end_count && j < MOST_ENDS && is_new; j++)
            is_new = cc_distance(state->ends[j], at->own.point) > radius / 2;
        if (is_best || is_new) {
            polish(state, *at, radius);
            polished++;
        }
    }
}

/* Keeps `most` cells: first those that are well apart, so that one wide dip does not crowd out the rest. */
static int thin_out(cell *cells, int count, int most, double radius)
{
    int kept = 0;
    for (int i = 0; i < count && kept < most; i++) {
        bool is_apart = true;
        for (int j = 0; j < kept && is_apart && kept >= most / 2 && count - i > most - kept; j++)
            is_apart = cc_distance(cells[j].centre, cells[i].centre) > 2 * radius;
        if (is_apart)
            cells[kept++] = cells[i];
    }
    return kept;
}

static void search_boxes(search *state, const cc_box *box)
{
    const cc_pair_question *question = &state->touches->question;
    bool is_thorough = question->tolerance < 1e-4;
    int count = 1;
    double finest = cc_min(cc_length(cc_box_half(box)), 1) * (is_thorough ? 0.03 : 0.15);
    cell cells[2 * BEAM];
    cc_vec half = cc_box_half(box);
    cells[0].centre = cc_box_centre(box);
    for (int level = 0; level < 60 && count && cc_length(half) > finest && !is_spent(state); level++) {
        int axis = half.x == cc_largest(half) ? 0 : half.y == cc_largest(half) ? 1 : 2, made = 0;
        half.at[axis] /= 2;
        cc_vec centres[BEAM];
        for (int i = 0; i < count; i++)
            centres[i] = cells[i].centre;
        for (int i = 0; i < 2 * count && !is_spent(state); i++) {
            cells[made].centre = centres[i / 2];
            cells[made].centre.at[axis] += i % 2 ? half.at[axis] : -half.at[axis];
            made += read_cell(state, &cells[made], half);
        }
        qsort(cells, (size_t)made, sizeof *cells, by_gap);
        polish_cells(state, cells, made, cc_length(half));
        for (int i = 0; i < made; i++)
            try_enclosed(state, &cells[i].nearest);
        bool is_cheap = state->borders[0]->work + state->borders[1]->work < CHEAP_WORK;
        count = thin_out(cells, made, !is_thorough ? BEAM / 4 : is_cheap ? BEAM : BEAM / 3, cc_length(half));
    }
}

/* Two solids that share a face from the same side overlap, though no boundary is within the other. */
static void try_shared_face(search *state, cc_vec point)
{
    cc_slope back = slope_along(state, 1);
    cc_spot at;
    if (!back.own->is_closed || !back.other->is_closed || !cc_border_foot(back.own, point, 2, &at.own))
        return;
    at.other = cc_border_read(back.other, at.own.point, 1e-3);
    if (!at.other.is_found || fabs(at.other.gap) > back.precision ||
        cc_dot(at.own.facing, at.other.foot.facing) < 0.99)
        return;
    double depth = 0;
    for (int i = 0; i < 24 && depth < 2; i++) {
        cc_vec under = cc_add_scaled(at.own.point, at.own.facing, -depth - 1e-6);
        double gap = cc_max(cc_border_read(back.own, under, 0).gap, cc_border_read(back.other, under, 0).gap);
        if (gap >= 0)
            break;
        depth += 1e-6 - gap;
    }
    if (depth > 0)
        cc_touches_add(state->touches, (cc_touch){cc_add_scaled(at.own.point, at.own.facing, -depth),
                                                  at.own.point, at.own.facing, -depth});
}

/* When neither has bounds, descends from their points nearest the origin, and returns a box to search. */
static cc_box start_unbounded(search *state)
{
    cc_vec middle = {{0, 0, 0}};
    cc_spot at;
    if (cc_border_foot(state->borders[0], middle, INFINITY, &at.own)) {
        middle = at.own.point;
        at.other = cc_border_read(state->borders[1], middle, INFINITY);
        if (at.other.is_found) {
            const cc_slope down = slope_along(state, 0);
            cc_slope_follow_valley(&down, &at);
            polish(state, at, 1);
        }
    }
    if (cc_border_foot(state->borders[1], middle, INFINITY, &at.own))
        try_enclosed(state, &at.own);
    return cc_box_grown(&(cc_box){middle, middle}, 4);
}

/* Starts afresh from where work ran out, with short steps, which need few walls. */
static void settle_doubt(search *state)
{
    for (int round = 0; round < 3 && state->has_doubt && !has_overlap(state, 0); round++) {
        state->has_doubt = false;
        for (int i = 0; i < 2; i++) {
            const cc_border was = *state->borders[i];
            if (was.has_failed)
                return;
            cc_border_open(state->borders[i], was.shape, &was.mount, &was.focus);
        }
        cc_spot at;
        if (!cc_border_foot(state->borders[0], state->doubt, INFINITY, &at.own))
            return;
        at.other = cc_border_read(state->borders[1], at.own.point, INFINITY);
        if (at.other.is_found)
            polish(state, at, 1e-4);
    }
}

void cc_search_borders(cc_border *first, cc_border *second, cc_touches *touches)
{
    search state;
    state.borders[0] = first, state.borders[1] = second, state.touches = touches, state.end_count = 0;
    state.has_doubt = false;
    cc_box box = first->bounds;
    if (!cc_box_is_finite(&box) || first->shape->is_cavity)
        box = start_unbounded(&state);
    search_boxes(&state, &box);
    settle_doubt(&state);
    if (touches->count && fabs(touches->items[0].gap) <= slope_along(&state, 0).precision)
        try_shared_face(&state, cc_box_centre(&box));
}
