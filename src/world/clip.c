#include "world/clip.h"

static double dot4(cc_value4 a, cc_value4 b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

static cc_value4 weighted(cc_value4 a, double a_weight, cc_value4 b, double b_weight)
{
    for (int i = 0; i < 4; i++)
        a.at[i] = a.at[i] * a_weight + b.at[i] * b_weight;
    return a;
}

static cc_value4 unit_rotation(cc_value4 q)
{
    double length = sqrt(dot4(q, q));
    return length > 0 ? weighted(q, 1 / length, q, 0) : (cc_value4){{0, 0, 0, 1}};
}

cc_value4 cc_channel_mix(cc_channel channel, cc_value4 from, cc_value4 to, double share)
{
    if (channel != CC_ROTATION)
        return weighted(from, 1 - share, to, share);
    double cosine = dot4(from, to), sign = cosine < 0 ? -1 : 1;
    /* Shoemake's slerp. Over a small angle the chord is within 1e-6 of it, and much cheaper. */
    if (fabs(cosine) > 0.9995)
        return unit_rotation(weighted(from, 1 - share, to, sign * share));
    double angle = acos(fabs(cosine));
    return unit_rotation(weighted(from, sin((1 - share) * angle), to, sign * sin(share * angle)));
}

/* A key's value, with a rotation's sign chosen to be near `beside`. */
static cc_value4 value_near(const cc_track *track, size_t key, cc_value4 beside)
{
    cc_value4 value = track->values[key];
    return track->channel == CC_ROTATION && !track->tangents && dot4(value, beside) < 0
               ? weighted(value, -1, value, 0)
               : value;
}

/* Without given tangents, the slope between a key's neighbours, as in a Catmull-Rom spline; flat at the ends.
 */
static cc_value4 tangent_of(const cc_track *track, size_t key, cc_value4 value, bool is_out)
{
    if (track->tangents)
        return track->tangents[2 * key + is_out];
    if (key == 0 || key + 1 == track->key_count)
        return (cc_value4){{0}};
    double per_second = 1 / (track->times[key + 1] - track->times[key - 1]);
    return weighted(value_near(track, key + 1, value), per_second, value_near(track, key - 1, value),
                    -per_second);
}

static cc_value4 hermite(const cc_track *track, size_t key, double t)
{
    double span = track->times[key + 1] - track->times[key], rise = t * t * (3 - 2 * t);
    cc_value4 from = track->values[key], to = value_near(track, key + 1, from);
    cc_value4 slopes = weighted(tangent_of(track, key, from, true), t * (t - 1) * (t - 1),
                                tangent_of(track, key + 1, to, false), t * t * (t - 1));
    cc_value4 value = weighted(weighted(from, 1 - rise, to, rise), 1, slopes, span);
    return track->channel == CC_ROTATION ? unit_rotation(value) : value;
}

cc_value4 cc_track_at(const cc_track *track, double seconds)
{
    size_t key = 0, after = track->key_count;
    while (after - key > 1) {
        size_t middle = key + (after - key) / 2;
        *(track->times[middle] <= seconds ? &key : &after) = middle;
    }
    if (after == track->key_count || seconds <= track->times[key] || track->interpolation == CC_STEPWISE)
        return track->values[key];
    double share = (seconds - track->times[key]) / (track->times[after] - track->times[key]);
    return track->interpolation == CC_CUBIC
               ? hermite(track, key, share)
               : cc_channel_mix(track->channel, track->values[key], track->values[after], share);
}

double cc_playing_seconds(const cc_playing *playing, double duration, double world_seconds)
{
    double seconds = playing->offset + playing->speed * (world_seconds - playing->start);
    /* The very end is the last pose; only time past it loops. */
    if (!playing->loops || !(duration > 0) || (seconds >= 0 && seconds <= duration * (1 + 1e-6)))
        return cc_clamp(seconds, 0, duration);
    return seconds - duration * floor(seconds / duration);
}

cc_value4 cc_rotation_of_degrees(cc_vec degrees)
{
    double s[3], c[3];
    for (int i = 0; i < 3; i++) {
        s[i] = sin(cc_radians(degrees.at[i]) / 2);
        c[i] = cos(cc_radians(degrees.at[i]) / 2);
    }
    return (cc_value4){{s[0] * c[1] * c[2] - c[0] * s[1] * s[2], c[0] * s[1] * c[2] + s[0] * c[1] * s[2],
                        c[0] * c[1] * s[2] - s[0] * s[1] * c[2], c[0] * c[1] * c[2] + s[0] * s[1] * s[2]}};
}

static cc_vec vector_of(cc_value4 value)
{
    return cc_vec_of(value.at[0], value.at[1], value.at[2]);
}

cc_affine cc_affine_of_steps(const cc_steps *steps)
{
    cc_vec axis = vector_of(steps->of[CC_ROTATION]);
    cc_affine map = CC_IDENTITY;
    for (int i = 0; i < 3; i++) {
        cc_vec twice = cc_scale(cc_cross(axis, map.axis[i]), 2);
        cc_vec turned =
            cc_add(cc_add_scaled(map.axis[i], twice, steps->of[CC_ROTATION].at[3]), cc_cross(axis, twice));
        map.axis[i] = cc_scale(turned, steps->of[CC_SCALE].at[i]);
    }
    map.origin = vector_of(steps->of[CC_TRANSLATION]);
    return map;
}

cc_steps cc_steps_of_affine(const cc_affine *map)
{
    cc_steps steps = {0};
    cc_vec axis[3];
    for (int i = 0; i < 3; i++) {
        steps.of[CC_TRANSLATION].at[i] = map->origin.at[i];
        steps.of[CC_SCALE].at[i] =
            cc_length(map->axis[i]) * (i == 0 && cc_affine_determinant(map) < 0 ? -1 : 1);
        axis[i] = cc_scale(map->axis[i], 1 / steps.of[CC_SCALE].at[i]);
    }
    /* Each row is the quaternion times four of one of its numbers; the one with the largest rounds least. */
    double x = axis[0].x, y = axis[1].y, z = axis[2].z;
    const cc_value4 rows[4] = {
        {{1 + x - y - z, axis[0].y + axis[1].x, axis[0].z + axis[2].x, axis[1].z - axis[2].y}},
        {{axis[0].y + axis[1].x, 1 - x + y - z, axis[1].z + axis[2].y, axis[2].x - axis[0].z}},
        {{axis[0].z + axis[2].x, axis[1].z + axis[2].y, 1 - x - y + z, axis[0].y - axis[1].x}},
        {{axis[1].z - axis[2].y, axis[2].x - axis[0].z, axis[0].y - axis[1].x, 1 + x + y + z}}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = rows[i].at[i] > rows[best].at[best] ? i : best;
    steps.of[CC_ROTATION] = unit_rotation(rows[best]);
    return steps;
}
