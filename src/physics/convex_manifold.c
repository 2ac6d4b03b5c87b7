/* The touches that hold two convex things steady: where their flats overlap, seen along the normal. */
#include "physics/convex_gap.h"

enum { MOST_POINTS = 2 * CC_MOST_OUTLINE + 2 };

typedef struct manifold {
    const cc_convex *first, *second;
    const cc_pair_question *question;
    cc_core_gap least;
    cc_convex_flat flats[2];
    int count;
    cc_touch touches[MOST_POINTS + 1];
} manifold;

static cc_touch touch_of(const cc_convex *first, const cc_convex *second, cc_vec normal, cc_vec on_core,
                         double core_gap)
{
    cc_vec on_first = cc_add_scaled(on_core, normal, -first->margin);
    double gap = core_gap - first->margin - second->margin;
    return (cc_touch){on_first, cc_add_scaled(on_first, normal, -gap), normal, gap};
}

static void add_touch(manifold *m, cc_vec on_core, double core_gap)
{
    m->touches[m->count] = touch_of(m->first, m->second, m->least.normal, on_core, core_gap);
    m->count += m->touches[m->count].gap <= m->question->within;
}

/* Adds the touches between points of one core and a plane of the other, which is the first if `side` is 0. */
static void add_against(manifold *m, const cc_vec *points, int count, int side, cc_vec on_plane,
                        cc_vec across)
{
    double scale = (side ? 1 : -1) / cc_dot(across, m->least.normal);
    for (int i = 0; i < count; i++) {
        double gap = cc_dot(cc_sub(points[i], on_plane), across) * scale;
        add_touch(m, side ? points[i] : cc_add_scaled(points[i], m->least.normal, gap), gap);
    }
}

/* Keeps what of a polygon or a segment lies behind a plane. */
static int clip(const cc_vec *points, int count, cc_vec on_plane, cc_vec outward, cc_vec *kept)
{
    int kept_count = 0;
    cc_vec from = points[count - 1];
    double start = cc_dot(cc_sub(from, on_plane), outward);
    for (int i = 0; i < count && kept_count + 2 <= MOST_POINTS; i++) {
        double end = cc_dot(cc_sub(points[i], on_plane), outward);
        if ((start > 0) != (end > 0) && (count > 2 || i == 1))
            kept[kept_count++] = cc_mix(from, points[i], start / (start - end));
        if (end <= 0)
            kept[kept_count++] = points[i];
        from = points[i];
        start = end;
    }
    return kept_count;
}

static void add_over_polygon(manifold *m, int side)
{
    const cc_convex_flat *base = &m->flats[side], *other = &m->flats[!side];
    const cc_vec *corners = base->points, *points = other->points;
    cc_vec buffers[2][MOST_POINTS], winding = {{0, 0, 0}};
    for (int i = 2; i < base->count; i++)
        winding =
            cc_add(winding, cc_cross(cc_sub(corners[i - 1], corners[0]), cc_sub(corners[i], corners[0])));
    cc_vec up = cc_scale(m->least.normal, copysign(1, cc_dot(winding, m->least.normal)));
    int count = other->count;
    for (int i = 0, before = base->count - 1; i < base->count && count; before = i++) {
        count = clip(points, count, corners[i], cc_cross(cc_sub(corners[i], corners[before]), up),
                     buffers[i % 2]);
        points = buffers[i % 2];
    }
    add_against(m, points, count, side, corners[0], base->normal);
}

/* Two segments touch at the ends of the stretch along which they stay side by side. */
static void add_along_segments(manifold *m)
{
    const cc_vec *base = m->flats[1].points;
    cc_vec edge = cc_sub(base[1], base[0]), once[MOST_POINTS], twice[MOST_POINTS];
    cc_vec aside = cc_unit(cc_cross(edge, m->least.normal)), along = cc_cross(m->least.normal, aside);
    if (cc_dot(along, edge) < 0.5 * cc_length(edge))
        return;
    int count = clip(m->flats[0].points, 2, base[0], cc_scale(along, -1), once);
    count = count ? clip(once, count, base[1], along, twice) : 0;
    /* On round things, a point that strays by this much is still within about the tolerance of both. */
    double tolerance = m->question->tolerance, margins = m->first->margin + m->second->margin;
    double stray = cc_max(4 * tolerance, sqrt(tolerance * margins));
    for (int i = 0; i < count; i++)
        if (fabs(cc_dot(cc_sub(twice[i], base[0]), aside)) <= stray)
            add_against(m, &twice[i], 1, 1, base[0], cc_cross(aside, edge));
}

/* The side whose polygon lies most nearly across the normal, or -1 if neither has one. */
static int flatter_side(const manifold *m)
{
    double facing[2];
    for (int i = 0; i < 2; i++)
        facing[i] = m->flats[i].count > 2 ? fabs(cc_dot(m->flats[i].normal, m->least.normal)) : 0;
    return cc_max(facing[0], facing[1]) < 0.1 ? -1 : facing[1] >= facing[0];
}

/* A search leaves a normal a little off. Where a face's own is as good, things rest truly level on it. */
static void level_normal(manifold *m, int side)
{
    cc_vec normal = cc_scale(m->flats[side].normal, side ? 1 : -1);
    double off = cc_distance(normal, m->least.normal);
    if (off < 1e-14 || off > 0.1 || off * fabs(m->least.gap) > m->question->tolerance)
        return;
    double gap = cc_dot(cc_difference_least(m->first, m->second, normal).point, normal);
    if (gap >= m->least.gap - m->question->tolerance / 8) {
        m->least.normal = normal;
        m->least.gap = gap;
        cc_convex_find_flat(side ? m->first : m->second, cc_scale(m->flats[side].normal, -1),
                            &m->flats[!side]);
    }
}

static void add_flats(manifold *m)
{
    cc_convex_find_flat(m->first, cc_scale(m->least.normal, -1), &m->flats[0]);
    cc_convex_find_flat(m->second, m->least.normal, &m->flats[1]);
    if (m->first->kind == CC_CONVEX_HALF_SPACE || m->second->kind == CC_CONVEX_HALF_SPACE) {
        int side = m->second->kind == CC_CONVEX_HALF_SPACE;
        add_against(m, m->flats[!side].points, m->flats[!side].count, side,
                    (side ? m->second : m->first)->centre, m->least.normal);
        return;
    }
    int side = flatter_side(m);
    if (side >= 0)
        level_normal(m, side);
    if (m->flats[0].count == 0 || m->flats[1].count == 0 || m->question->most_touches == 1)
        return;
    if (side >= 0)
        add_over_polygon(m, side);
    else if (m->flats[0].count == 2 && m->flats[1].count == 2)
        add_along_segments(m);
}

int cc_convex_manifold(const cc_convex *first, const cc_convex *second, const cc_core_gap *least,
                       const cc_pair_question *question, cc_touch *touches)
{
    manifold m; /* too large to clear */
    m.first = first;
    m.second = second;
    m.question = question;
    m.least = *least;
    m.count = 0;
    if (!(cc_convex_is_ball(first) && cc_convex_is_faceted(second)) &&
        !(cc_convex_is_ball(second) && cc_convex_is_faceted(first)))
        add_flats(&m);
    touches[0] = touch_of(first, second, m.least.normal, m.least.on_first, m.least.gap);
    if (m.count == 0 || question->most_touches == 1)
        return 1;
    /* Between flats that lie level the least gap is anywhere, and a corner serves better. */
    bool is_matched = false;
    for (int i = 0; i < m.count; i++)
        is_matched |= m.touches[i].gap <= touches[0].gap + question->tolerance / 4;
    if (!is_matched)
        m.touches[m.count++] = touches[0];
    int count = cc_touches_thin(m.touches, m.count, question->most_touches, question->tolerance);
    for (int i = 0; i < count; i++)
        touches[i] = m.touches[i];
    return count;
}

static void swap(cc_touch *a, cc_touch *b)
{
    cc_touch held = *a;
    *a = *b;
    *b = held;
}

/* The square of the distance to the nearest that is chosen; infinite if it faces another way than all. */
static double novelty(const cc_touch *chosen, int count, const cc_touch *touch)
{
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        cc_vec between = cc_sub(touch->on_first, chosen[i].on_first);
        if (cc_dot(touch->normal, chosen[i].normal) > 0.9)
            least = cc_min(least, cc_dot(between, between));
    }
    return least;
}

int cc_touches_thin(cc_touch *touches, int count, int room, double apart)
{
    int chosen = 0;
    for (; chosen < room && chosen < count; chosen++) {
        int best = -1;
        double most = apart * apart;
        for (int i = chosen; i < count; i++) {
            double worth = novelty(touches, chosen, &touches[i]);
            if (worth > most || (best >= 0 && worth == most && touches[i].gap < touches[best].gap)) {
                most = worth;
                best = i;
            }
        }
        if (best < 0)
            break;
        swap(&touches[chosen], &touches[best]);
    }
    for (int i = 2; i < chosen; i++)
        for (int j = i; j > 1 && touches[j].gap < touches[j - 1].gap; j--)
            swap(&touches[j], &touches[j - 1]);
    return chosen;
}
