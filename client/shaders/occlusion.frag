#version 300 es
/* Ambient occlusion from a picture's depths alone. Each stage is drawn with sky.vert, and is chosen by a
 * `#define` after the version line:
 *
 *   GATHER  into an R8 texture of half the picture's size, rounded up. Texel t stands for pixel 2t
 *   BLUR    into another, with `across` 1, and back with `across` 0
 *   APPLY   multiplies the picture's samples: with `is_far` 0 and the depth test LESS, then with `is_far` 1
 *           and GEQUAL. So each side of an outline gets its own shade, and stays antialiased
 *
 * Lengths are in widths of a pixel at the point being shaded, so the world's scale does not matter. */
precision highp float;
precision highp int;

uniform highp sampler2D depths; /* reversed, one sample of each pixel. The sky has 0 */
uniform sampler2D shades;       /* the stage before's */

/* Coming one pixel's width nearer adds `pixel_depth_rate * d + pixel_depth_base` to a depth d. With `pixel_size`
 * as in surface.frag, they are that times the rates of clip w and of -z along the line of sight. */
uniform float pixel_depth_rate;
uniform float pixel_depth_base;

out vec4 color;

/* Points farther apart in depth than this do not share their shade. */
const float LAYER_PIXELS = 5.0;

float pixel_depth(float depth)
{
    return pixel_depth_rate * depth + pixel_depth_base;
}

float depth_at(ivec2 pixel)
{
    return texelFetch(depths, clamp(pixel, ivec2(0), textureSize(depths, 0) - 1), 0).r;
}

float shade_at(ivec2 texel)
{
    return texelFetch(shades, clamp(texel, ivec2(0), textureSize(shades, 0) - 1), 0).r;
}

#ifdef GATHER
/* A point is shaded by how far the surface bends towards the eye between pairs of opposite taps. That needs no
 * normal, which depths give badly on fine detail, and leaves whatever is flat or convex alone. */
const int PAIRS = 10;
const float RADIUS = 0.18;     /* of the picture's shorter side */
const float REACH = 1.8;       /* in radii. What is farther casts no shade */
const float LEAST_BEND = 0.12; /* in radians. Less is taken for the next facet of a curve */
const float DARKEST = 0.25;
const float GOLDEN_ANGLE = 2.3999632;

/* From 0 to 15, once each in any 4 by 4 texels, so that the blur leaves no pattern. */
int dither(ivec2 texel)
{
    int mixed = texel.x ^ texel.y;
    return (mixed & 1) << 3 | (texel.y & 1) << 2 | (mixed & 2) | (texel.y & 2) >> 1;
}

/* The way from a pixel's point to that of another, with z towards the eye. */
vec3 way_to(vec2 from_centre, float depth, vec2 offset, float tap_depth)
{
    float rise = (tap_depth - depth) / pixel_depth(tap_depth);
    return vec3(offset - (from_centre + offset) * (pixel_depth_rate * rise), rise);
}

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy), pixel = 2 * texel;
    float depth = depth_at(pixel);
    color = vec4(1.0);
    if (depth == 0.0)
        return;

    vec2 size = vec2(textureSize(depths, 0)), from_centre = vec2(pixel) + 0.5 - 0.5 * size;
    vec2 room = 0.5 * size - 0.5 - abs(from_centre);
    float radius = RADIUS * min(size.x, size.y);
    /* Meshes may be a pixel off, and a close orthographic view of a large world has coarse depths. */
    float slack = 1.5 + 4e-7 * depth / pixel_depth(depth);

    int turn = dither(texel);
    float angle = float(turn) * (3.1415927 / 16.0), start = (float(turn * 7 & 15) + 0.5) / 16.0;
    vec2 direction = vec2(cos(angle), sin(angle));
    const mat2 next = mat2(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));
    float hidden = 0.0;
    for (int i = 0; i < PAIRS; i++, direction = next * direction) {
        /* Taps crowd towards the middle, so that small creases show as well as large hollows. */
        float share = (float(i) + start) / float(PAIRS);
        vec2 offset = clamp(round(direction * (2.0 + radius * share * sqrt(share))), -room, room);
        vec2 taps = vec2(depth_at(pixel + ivec2(offset)), depth_at(pixel - ivec2(offset)));
        /* Depth is linear across a plane. */
        if (taps.x + taps.y <= 2.0 * depth || min(taps.x, taps.y) == 0.0)
            continue;
        vec3 ahead = way_to(from_centre, depth, offset, taps.x);
        vec3 behind = way_to(from_centre, depth, -offset, taps.y);
        vec2 ranges = vec2(length(ahead), length(behind));
        float bend = length(ahead / ranges.x + behind / ranges.y) - slack / min(ranges.x, ranges.y);
        float front_range = taps.x > taps.y ? ranges.x : ranges.y;
        hidden += max(bend - LEAST_BEND, 0.0) * (1.0 - smoothstep(0.25, 1.0, front_range / (REACH * radius)));
    }
    hidden /= float(PAIRS);
    /* The square deepens hollows, which show a dense model's form, and leaves a room's corners light. */
    color = vec4(mix(DARKEST, 1.0, exp(-hidden * (1.5 + 2.5 * hidden))));
}
#endif

#ifdef BLUR
uniform int across;

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy), axis = ivec2(across, 1 - across);
    float depth = depth_at(2 * texel), layer = LAYER_PIXELS * pixel_depth(depth);
    color = vec4(1.0);
    if (depth == 0.0)
        return;

    float sum = shade_at(texel), total = 1.0;
    for (int i = 1; i <= 2; i++) {
        ivec2 ahead = texel + i * axis, behind = texel - i * axis;
        vec2 rises = vec2(depth_at(2 * ahead), depth_at(2 * behind)) - depth;
        /* Rises that cancel lie in one plane, however steep. */
        vec2 gaps = min(abs(rises), abs(rises.x + rises.y)) / layer;
        /* The two outer texels have the same dither, so they count as one. */
        vec2 weights = clamp(2.0 - gaps, 0.0, 1.0) / float(i);
        sum += dot(weights, vec2(shade_at(ahead), shade_at(behind)));
        total += weights.x + weights.y;
    }
    color = vec4(sum / total);
}
#endif

#ifdef APPLY
uniform int is_far;

/* Interpolates the texels around a pixel, favouring those at its depth. */
float enlarged_shade(ivec2 pixel, float depth)
{
    float layer = LAYER_PIXELS * pixel_depth(depth), sum = 0.0, total = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 texel = (pixel + ivec2(i & 1, i >> 1)) >> 1;
        float gap = min(abs(depth_at(2 * texel) - depth) / layer, 1e4);
        float weight = 1.0 / (1.0 + 4.0 * gap * gap);
        sum += weight * shade_at(texel);
        total += weight;
    }
    return sum / total;
}

void main()
{
    const ivec2 sides[4] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));
    ivec2 pixel = ivec2(gl_FragCoord.xy), nearest = pixel, farthest = pixel;
    float depth = depth_at(pixel), high = depth, low = depth;
    vec4 around;
    for (int i = 0; i < 4; i++) {
        around[i] = depth_at(pixel + sides[i]);
        nearest = around[i] > high ? pixel + sides[i] : nearest;
        farthest = around[i] < low ? pixel + sides[i] : farthest;
        high = max(high, around[i]);
        low = min(low, around[i]);
    }
    vec2 bends = abs(around.xz + around.yw - 2.0 * depth);
    bool is_outline = max(bends.x, bends.y) > LAYER_PIXELS * pixel_depth(high);
    bool has_far_side = is_outline && low > 0.0;
    if (high == 0.0 || (is_far == 1 && !has_far_side))
        discard;

    /* At 0, the depth test spares just the samples of the sky. */
    gl_FragDepth = has_far_side ? 0.5 * (low + high) : 0.0;
    if (is_outline || depth == 0.0) {
        pixel = is_far == 1 ? farthest : nearest;
        depth = is_far == 1 ? low : high;
    }
    color = vec4(vec3(enlarged_shade(max(pixel, 0), depth)), 1.0);
}
#endif
