/* One trimming surface at a time, depth first. Over a triangle a quadric is a quadratic, or close
 * to one once lifted, so its values at the corners and the middles of the edges say where it dips
 * to the other sign. The triangle is split at any such dip; after that, a border crosses it only
 * where its corners differ. Every decision about an edge depends on that edge alone, which keeps
 * neighbours in step without their knowing of each other. */
#include "mesh/trim.h"

#include <stdlib.h>

enum { NO_TRIM = 0xffff, MOST_SPLITS = 10, DEEPEST_BORDER = 9 };

typedef struct vertex {
    cc_vec point;
    uint16_t on[2]; /* the trims whose borders it was put on */
} vertex;

typedef CC_LIST(vertex) border;

/* The trim in hand. */
typedef struct cutter {
    cc_trimmer *trimmer;
    uint32_t position; /* in the trimmer's list */
    uint16_t index;
    const cc_quadric *quadric;
} cutter;

static void apply_trims(cc_trimmer *trimmer, uint32_t position, const vertex corner[3]);

static const cc_quadric *quadric_of(const cc_trimmer *trimmer, uint32_t surface)
{
    return &trimmer->solid->surfaces[surface].quadric;
}

/* Exactly zero within rounding of the surface, and zero counts as inside. */
static double snapped_value(const cc_trimmer *trimmer, const cc_quadric *q, cc_vec point)
{
    double value = cc_quadric_value(q, point);
    double rounding = 1e-7 * trimmer->tolerance + 1e-15 * (cc_largest(point) + cc_largest(q->origin));
    return fabs(value) <= rounding * cc_largest(cc_quadric_gradient(q, point)) ? 0 : value;
}

static double value_at(const cutter *cut, const vertex *at)
{
    return snapped_value(cut->trimmer, cut->quadric, at->point);
}

static vertex lifted(const cc_trimmer *trimmer, cc_vec point)
{
    return (vertex){trimmer->is_lifting ? cc_chart_lift(trimmer->chart, point) : point, {NO_TRIM, NO_TRIM}};
}

/* Newton's method, along the face, onto the border of an earlier trim. False if it does not settle nearby. */
static bool move_to_border(const cc_trimmer *trimmer, uint16_t trim, double reach, cc_vec *point)
{
    const cc_quadric *q = quadric_of(trimmer, trim);
    cc_vec moved = *point;
    for (int round = 0; round < 8 && cc_distance(moved, *point) <= reach; round++) {
        double value = snapped_value(trimmer, q, moved);
        if (value == 0) {
            *point = moved;
            return true;
        }
        cc_vec normal = cc_unit(cc_quadric_gradient(quadric_of(trimmer, trimmer->face), moved)),
               slope = cc_quadric_gradient(q, moved);
        slope = cc_add_scaled(slope, normal, -cc_dot(slope, normal));
        moved = cc_chart_lift(trimmer->chart, cc_add_scaled(moved, slope, -value / cc_dot(slope, slope)));
    }
    return false;
}

/* An edge along a border follows that border, so that a corner lies on all three surfaces. */
static vertex along_edge(const cc_trimmer *trimmer, const vertex *a, const vertex *b, double share)
{
    vertex result = lifted(trimmer, cc_mix(a->point, b->point, share));
    for (int i = 0; i < 2 && trimmer->is_lifting; i++) {
        if (a->on[i] != NO_TRIM && (a->on[i] == b->on[0] || a->on[i] == b->on[1]) &&
            move_to_border(trimmer, a->on[i], 4 * trimmer->tolerance, &result.point)) {
            result.on[0] = a->on[i];
            break;
        }
    }
    return result;
}

static bool comes_before(cc_vec a, cc_vec b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* Looks between two ends on one side for a point on the other. Also gives the value halfway. */
static bool find_dip(const cutter *cut, const vertex *a, const vertex *b, double *halfway, vertex *dip)
{
    if (comes_before(b->point, a->point))
        return find_dip(cut, b, a, halfway, dip);
    vertex middle = along_edge(cut->trimmer, a, b, 0.5);
    double first = value_at(cut, a), last = value_at(cut, b);
    *halfway = value_at(cut, &middle);
    if ((first > 0) != (last > 0))
        return false;
    double curve = 2 * (first + last - 2 * *halfway), share = (first - last + curve) / (2 * curve);
    if (share > 1e-9 && share < 1 - 1e-9) {
        *dip = fabs(share - 0.5) < 1e-9 ? middle : along_edge(cut->trimmer, a, b, share);
        if (first > 0 ? value_at(cut, dip) < 0 : value_at(cut, dip) > 0)
            return true;
    }
    *dip = middle;
    return first > 0 ? *halfway < 0 : *halfway > 0;
}

/* Looks for a hole or an island that touches no edge, at the quadratic's stationary point. */
static bool find_pit(const cutter *cut, const vertex corner[3], const double value[3],
                     const double halfway[3], vertex *pit)
{
    double ss = 2 * (value[0] + value[1] - 2 * halfway[0]), tt = 2 * (value[0] + value[2] - 2 * halfway[2]);
    double st = 2 * (value[0] + halfway[1] - halfway[0] - halfway[2]);
    double s1 = (value[1] - value[0] - ss) / 2, t1 = (value[2] - value[0] - tt) / 2,
           determinant = ss * tt - st * st;
    double s = (st * t1 - tt * s1) / determinant, t = (st * s1 - ss * t1) / determinant;
    if (!(determinant > 0 && s > 0 && t > 0 && s + t < 1))
        return false;
    *pit = lifted(cut->trimmer, cc_add_scaled(cc_mix(corner[0].point, corner[1].point, s),
                                              cc_sub(corner[2].point, corner[0].point), t));
    return value[0] > 0 ? value_at(cut, pit) < 0 : value_at(cut, pit) > 0;
}

static vertex marked(const cutter *cut, vertex at)
{
    if (at.on[0] != cut->index)
        at.on[at.on[0] != NO_TRIM] = cut->index;
    return at;
}

/* Where the border crosses from an end inside to one outside, by the Illinois form of false position. */
static vertex find_crossing(const cutter *cut, const vertex *inner, const vertex *outer)
{
    double share[2] = {0, 1}, value[2] = {value_at(cut, inner), value_at(cut, outer)};
    vertex at = *inner;
    if (value[0] == 0) {
        /* The edge starts on the border, but may go inside before it comes out. */
        vertex middle = along_edge(cut->trimmer, inner, outer, 0.5);
        double curve = 2 * value[1] - 4 * value_at(cut, &middle);
        share[0] = (curve - value[1]) / (2 * curve);
        if (!(curve > value[1]))
            return marked(cut, at);
        middle = along_edge(cut->trimmer, inner, outer, share[0]);
        if (!((value[0] = value_at(cut, &middle)) < 0))
            return marked(cut, at);
    }
    for (int round = 0, last_side = -1; round < 100 && share[1] - share[0] > 1e-15; round++) {
        double next = (share[0] * value[1] - share[1] * value[0]) / (value[1] - value[0]);
        at = along_edge(cut->trimmer, inner, outer, next);
        double found = value_at(cut, &at);
        if (found == 0)
            break;
        int side = found > 0;
        if (side == last_side)
            value[!side] /= 2;
        share[side] = next;
        value[side] = found;
        last_side = side;
    }
    return marked(cut, at);
}

/* Where a line from `start`, in the triangle's plane, leaves it. */
static cc_vec exit_of(const vertex corner[3], cc_vec normal, cc_vec start, cc_vec direction)
{
    double reach = INFINITY;
    for (int i = 0; i < 3; i++) {
        cc_vec outward = cc_cross(cc_sub(corner[(i + 1) % 3].point, corner[i].point), normal);
        double speed = cc_dot(direction, outward);
        if (speed > 0)
            reach = cc_min(reach, cc_dot(cc_sub(corner[i].point, start), outward) / speed);
    }
    return cc_add_scaled(start, direction, isfinite(reach) ? cc_max(reach, 0) : 0);
}

/* Whether a later trim passes through the sliver between a chord and its arc, as the far side of a thin
 * wall does, or the border at a corner. It would put points there, on the wrong side of this one. */
static bool hides_later_border(const cutter *cut, const cc_vec sliver[4])
{
    const cc_trimmer *trimmer = cut->trimmer;
    for (uint32_t i = cut->position + 1; i < trimmer->trim_count; i++) {
        double least = 0, most = 0;
        for (int j = 0; j < 4; j++) {
            double value = snapped_value(trimmer, quadric_of(trimmer, trimmer->trims[i]), sliver[j]);
            least = cc_min(least, value);
            most = cc_max(most, value);
        }
        if (least < 0 && most > 0)
            return true;
    }
    return false;
}

/* Appends the border's points after `from`, up to `to`. Corner 0 is alone on its side, to the left. */
static void follow_border(const cutter *cut, const vertex corner[3], vertex from, vertex to, int depth,
                          border *points)
{
    const cc_trimmer *trimmer = cut->trimmer;
    cc_vec chord = cc_sub(to.point, from.point), centre = cc_mix(from.point, to.point, 0.5);
    vertex middle = lifted(trimmer, centre), arc = middle;
    double value = value_at(cut, &middle);
    bool is_found = depth < DEEPEST_BORDER && cc_largest(chord) > 0;
    if (is_found && value != 0) {
        cc_vec normal = cc_unit(
            cc_cross(cc_sub(corner[1].point, corner[0].point), cc_sub(corner[2].point, corner[0].point)));
        bool is_left = (value > 0) == (value_at(cut, &corner[0]) > 0);
        vertex edge = lifted(trimmer, exit_of(corner, normal, middle.point,
                                              cc_scale(cc_cross(normal, chord), is_left ? -1 : 1)));
        double at_edge = value_at(cut, &edge);
        /* Lifting can leave a border that grazes the triangle's edge just beyond it. */
        if (value * at_edge > 0) {
            edge = lifted(trimmer, cc_add_scaled(edge.point, cc_unit(cc_cross(normal, chord)),
                                                 (is_left ? -1 : 1) * trimmer->tolerance / 4));
            at_edge = value_at(cut, &edge);
        }
        is_found = value * at_edge <= 0;
        if (is_found)
            arc = at_edge == 0 ? edge
                  : value < 0  ? find_crossing(cut, &middle, &edge)
                               : find_crossing(cut, &edge, &middle);
    }
    double bow = is_found ? cc_length(cc_cross(cc_unit(chord), cc_sub(arc.point, centre))) : 0;
    if (bow > trimmer->tolerance * (1 + 1e-9) ||
        (bow > trimmer->tolerance / 1024 &&
         hides_later_border(cut, (const cc_vec[4]){from.point, to.point, middle.point, arc.point}))) {
        follow_border(cut, corner, from, marked(cut, arc), depth + 1, points);
        follow_border(cut, corner, marked(cut, arc), to, depth + 1, points);
    } else if (!cc_list_push(points, to)) {
        trimmer->out->has_failed = true;
    }
}

/* Hands a piece that lies on one side of this trim to the next. */
static void pass_on(const cutter *cut, bool is_inside, vertex a, vertex b, vertex c)
{
    if (cc_is_same(a.point, b.point) || cc_is_same(b.point, c.point) || cc_is_same(c.point, a.point))
        return;
    cut->trimmer->inside[cut->index] = is_inside ? CC_YES : CC_NO;
    apply_trims(cut->trimmer, cut->position + 1, (const vertex[3]){a, b, c});
    cut->trimmer->inside[cut->index] = CC_MAYBE;
}

/* Corner 0 is alone on its side. */
static void cut_across(const cutter *cut, const vertex corner[3], bool is_first_inside)
{
    vertex ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = is_first_inside ? find_crossing(cut, &corner[0], &corner[1 + i])
                                  : find_crossing(cut, &corner[1 + i], &corner[0]);
    border points = {0};
    if (cc_list_push(&points, ends[0]))
        follow_border(cut, corner, ends[0], ends[1], 0, &points);
    else
        cut->trimmer->out->has_failed = true;

    /* The border is a conic's arc. Corner 0 sees all of it, and each of the others sees its own end
     * as far as the point nearest to their edge. */
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < points.count; i++) {
        double away = cc_length(cc_cross(cc_sub(corner[2].point, corner[1].point),
                                         cc_sub(points.items[i].point, corner[1].point)));
        if (away < least)
            least = away, nearest = i;
    }
    for (size_t i = 0; i + 1 < points.count; i++) {
        pass_on(cut, is_first_inside, corner[0], points.items[i], points.items[i + 1]);
        pass_on(cut, !is_first_inside, corner[i < nearest ? 1 : 2], points.items[i + 1], points.items[i]);
    }
    if (points.count)
        pass_on(cut, !is_first_inside, corner[1], corner[2], points.items[nearest]);
    free(points.items);
}

static bool is_out_of_reach(const cc_quadric *q, const vertex corner[3], double value)
{
    double reach = 1.25 * cc_max(cc_distance(corner[0].point, corner[1].point),
                                 cc_distance(corner[0].point, corner[2].point));
    double curve = cc_largest(q->squares) + 2 * cc_largest(q->crosses);
    return fabs(value) > (cc_length(cc_quadric_gradient(q, corner[0].point)) + curve * reach) * reach;
}

static void apply_trim(const cutter *cut, const vertex corner[3], int splits)
{
    double value[3], halfway[3];
    for (int i = 0; i < 3; i++)
        value[i] = value_at(cut, &corner[i]);
    bool is_even = (value[0] > 0) == (value[1] > 0) && (value[0] > 0) == (value[2] > 0);
    if (splits < MOST_SPLITS && !is_out_of_reach(cut->quadric, corner, value[0])) {
        vertex extra;
        for (int i = 0; i < 3; i++) {
            if (find_dip(cut, &corner[i], &corner[(i + 1) % 3], &halfway[i], &extra)) {
                apply_trim(cut, (const vertex[3]){corner[i], extra, corner[(i + 2) % 3]}, splits + 1);
                apply_trim(cut, (const vertex[3]){extra, corner[(i + 1) % 3], corner[(i + 2) % 3]},
                           splits + 1);
                return;
            }
        }
        if (is_even && find_pit(cut, corner, value, halfway, &extra)) {
            for (int i = 0; i < 3; i++)
                apply_trim(cut, (const vertex[3]){corner[i], corner[(i + 1) % 3], extra}, splits + 1);
            return;
        }
    }
    if (is_even) {
        pass_on(cut, !(value[0] > 0), corner[0], corner[1], corner[2]);
        return;
    }
    int alone = (value[0] > 0) == (value[1] > 0) ? 2 : (value[0] > 0) == (value[2] > 0) ? 1 : 0;
    cut_across(cut, (const vertex[3]){corner[alone], corner[(alone + 1) % 3], corner[(alone + 2) % 3]},
               !(value[alone] > 0));
}

static void emit(cc_trimmer *trimmer, const vertex corner[3], bool faces_out)
{
    const cc_quadric *q = quadric_of(trimmer, trimmer->face);
    cc_vec centre = cc_mix(cc_mix(corner[0].point, corner[1].point, 0.5), corner[2].point, 1.0 / 3);
    cc_vec typical = cc_quadric_gradient(q, centre);
    uint32_t index[3];
    for (int i = 0; i < 3; i++) {
        cc_vec gradient = cc_quadric_gradient(q, corner[i].point);
        /* A cone's tip has no normal of its own. */
        if (cc_largest(gradient) < 1e-6 * cc_largest(typical))
            gradient = cc_quadric_gradient(q, cc_chart_lift(trimmer->chart, centre));
        index[i] = cc_mesh_share_vertex(trimmer->out, corner[i].point,
                                        cc_scale(cc_unit(gradient), faces_out ? 1 : -1));
    }
    cc_mesh_add_triangle(trimmer->out, index[0], index[faces_out ? 1 : 2], index[faces_out ? 2 : 1]);
}

static bool names(const cc_term *terms, uint32_t surface)
{
    for (const cc_term *term = terms, *end = cc_term_after(terms); term < end; term++)
        if (term->operation < CC_ALL && term->value == surface)
            return true;
    return false;
}

static void apply_next_trim(cc_trimmer *trimmer, uint32_t position, const vertex corner[3])
{
    bool faces_out;
    if (!names(trimmer->nearby.terms, trimmer->face) ||
        cc_solid_face_truth(&trimmer->nearby, trimmer->face, trimmer->inside, &faces_out) == CC_NO)
        return;
    while (trimmer->may_skip && position < trimmer->trim_count &&
           !names(trimmer->nearby.terms, trimmer->trims[position]))
        position++;
    if (position == trimmer->trim_count) {
        emit(trimmer, corner, faces_out);
        return;
    }
    uint16_t index = trimmer->trims[position];
    apply_trim(&(cutter){trimmer, position, index, quadric_of(trimmer, index)}, corner, 0);
}

/* Each piece goes on with what is left of the formula on its side of the trims so far. */
static void apply_trims(cc_trimmer *trimmer, uint32_t position, const vertex corner[3])
{
    enum { FEW_TERMS = 32 };
    cc_term *outer = trimmer->nearby.terms, few[FEW_TERMS];
    size_t count = (size_t)(cc_term_after(outer) - outer);
    cc_term *pruned = count <= FEW_TERMS ? few : malloc(count * sizeof *pruned), *end = pruned;
    trimmer->out->has_failed |= !pruned;
    trimmer->inside[trimmer->face] = CC_MAYBE;
    if (pruned && cc_mesh_spend(trimmer->out) && cc_term_prune(outer, trimmer->inside, &end) == CC_MAYBE) {
        trimmer->nearby.terms = pruned;
        apply_next_trim(trimmer, position, corner);
        trimmer->nearby.terms = outer;
    }
    if (pruned != few)
        free(pruned);
}

/* Whether the formula can still depend on `surface`, given what is known of the others. */
static void mark_relevant(const cc_term *term, const cc_truth *inside, bool *is_relevant)
{
    if (cc_term_truth(term, inside) != CC_MAYBE)
        return;
    if (term->operation < CC_ALL)
        is_relevant[term->value] = true;
    for (const cc_term *operand = term + 1; operand < cc_term_after(term); operand = cc_term_after(operand))
        mark_relevant(operand, inside, is_relevant);
}

/* Planes go first: they cut cheaply, and leave less for the curved trims. Then balls, which tend to hide the
 * joints of rods. */
static int turn_of(const cc_quadric *q)
{
    cc_affine a = {.axis = {cc_quadric_apply(q, CC_IDENTITY.axis[0]),
                            cc_quadric_apply(q, CC_IDENTITY.axis[1]),
                            cc_quadric_apply(q, CC_IDENTITY.axis[2])}};
    return cc_quadric_is_plane(q)                                             ? 0
           : cc_affine_determinant(&a) > 0.5 * pow(cc_largest(q->squares), 3) ? 1
                                                                              : 2;
}

bool cc_trimmer_begin(cc_trimmer *trimmer, const cc_box *region)
{
    const cc_solid *solid = trimmer->solid;
    bool faces_out, is_relevant[CC_MAX_SURFACES] = {false};
    cc_solid_sides(solid, region, trimmer->inside);
    if (cc_solid_face_truth(solid, trimmer->face, trimmer->inside, &faces_out) == CC_NO)
        return false;
    trimmer->inside[trimmer->face] = CC_MAYBE;
    mark_relevant(solid->terms, trimmer->inside, is_relevant);

    trimmer->region_trim_count = 0;
    for (int turn = 0; turn < 3; turn++)
        for (uint32_t i = 0; i < solid->surface_count; i++)
            if (i != trimmer->face && is_relevant[i] && turn_of(quadric_of(trimmer, i)) == turn)
                trimmer->region_trims[trimmer->region_trim_count++] = (uint16_t)i;
    return is_relevant[trimmer->face];
}

/* Settles the trims that pass the triangle by, so that its pieces need not. False if no face is left. */
static bool gather_trims(cc_trimmer *trimmer, const vertex corner[3])
{
    cc_box box = CC_NOWHERE;
    for (int i = 0; i < 3; i++)
        cc_box_include(&box, corner[i].point);
    double lift = 4 * trimmer->tolerance;
    box = cc_box_around(cc_box_centre(&box), cc_add(cc_box_half(&box), cc_vec_of(lift, lift, lift)));
    for (uint32_t i = 0; i < trimmer->region_trim_count; i++) {
        uint16_t index = trimmer->region_trims[i];
        const cc_quadric *q = quadric_of(trimmer, index);
        double least = cc_quadric_value(q, corner[0].point), most = least;
        if (!is_out_of_reach(q, corner, least))
            cc_quadric_range(q, &box, &least, &most);
        trimmer->inside[index] = least > 0 ? CC_NO : most < 0 ? CC_YES : CC_MAYBE;
    }
    trimmer->inside[trimmer->face] = CC_MAYBE;
    cc_term *end = trimmer->nearby.terms = trimmer->nearby_terms;
    if (cc_term_prune(trimmer->solid->terms, trimmer->inside, &end) != CC_MAYBE)
        return false;
    trimmer->trim_count = 0;
    for (uint32_t i = 0; i < trimmer->region_trim_count; i++)
        if (trimmer->inside[trimmer->region_trims[i]] == CC_MAYBE &&
            (!trimmer->may_skip || names(trimmer->nearby.terms, trimmer->region_trims[i])))
            trimmer->trims[trimmer->trim_count++] = trimmer->region_trims[i];
    return true;
}

static void trim(cc_trimmer *trimmer, cc_vec a, cc_vec b, cc_vec c)
{
    cc_vec normal = cc_cross(cc_sub(b, a), cc_sub(c, a)), centre = cc_mix(cc_mix(a, b, 0.5), c, 1.0 / 3);
    if (cc_largest(normal) == 0 || !cc_mesh_spend(trimmer->out))
        return;
    /* From here on, triangles run anticlockwise about the gradient. */
    bool is_reversed = cc_dot(normal, cc_quadric_gradient(quadric_of(trimmer, trimmer->face),
                                                          cc_chart_lift(trimmer->chart, centre))) < 0;
    const vertex corner[3] = {{a, {NO_TRIM, NO_TRIM}},
                              {is_reversed ? c : b, {NO_TRIM, NO_TRIM}},
                              {is_reversed ? b : c, {NO_TRIM, NO_TRIM}}};
    if (gather_trims(trimmer, corner))
        apply_trims(trimmer, 0, corner);
}

void cc_trim_triangle(cc_trimmer *trimmer, cc_vec a, cc_vec b, cc_vec c)
{
    trimmer->is_lifting = true;
    trim(trimmer, a, b, c);
}

void cc_trim_flange(cc_trimmer *trimmer, cc_vec a, cc_vec b, cc_vec c)
{
    trimmer->is_lifting = false;
    trim(trimmer, a, b, c);
}
