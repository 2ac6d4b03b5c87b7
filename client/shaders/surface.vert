#version 300 es
/* Places a mesh's vertex relative to the eye.
 *
 * A vertex is 24 bytes:
 *    0  position   3 floats, from the mesh's anchor, in the mesh's space
 *   12  normal     2 normalised shorts, the protocol's octahedral (x, y)
 *   16  material   uint: the material's number plus 1, or 0 for the placement's
 *   20  placement  uint: a placement id. An instanced draw feeds this from a list of ids instead
 *
 * `placements` is RGBA32F, 512 placements to a row, 4 texels each, in order of id:
 *   (high.xyz, material)  (X, low.x)  (Y, low.y)  (Z, low.z)
 * X, Y and Z are the map's axes. The mesh's anchor goes to the world point high + low, where high
 * is that point rounded to floats and low is what the rounding lost. The eye is split alike.
 *
 * `materials` is RGBA8, 1024 materials to a row, 2 texels each:
 *   (sRGB colour, unused)  (metal, gloss, glow, unused)
 *
 * View space has the world's axes, the eye at its origin, and lengths times `view_scale`, which
 * keeps numbers near 1 in a world of any size. Depth is reversed, with no far plane: clip z is the
 * near plane's depth and clip w the vertex's. Use a float depth buffer, cleared to 0, and GREATER. */

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 normal;
layout(location = 2) in uint material;
layout(location = 3) in uint placement;

uniform highp sampler2D placements;
uniform highp sampler2D materials;
uniform vec3 eye_high;
uniform vec3 eye_low;
uniform float view_scale;
uniform mat4 clip_from_view;

/* Edges must land on their faces. This also stops drivers from reordering the high and low sums. */
invariant gl_Position;

out vec3 view_position;
centroid out vec3 view_normal;
out vec3 albedo;
out vec3 metal_gloss_glow;

float largest(vec3 v)
{
    vec3 size = abs(v);
    return max(max(size.x, size.y), max(size.z, 1e-37));
}

vec3 unfold(vec2 folded)
{
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    vec2 signs = step(0.0, folded) * 2.0 - 1.0;
    return vec3(z < 0.0 ? (1.0 - abs(folded.yx)) * signs : folded, z);
}

/* Cofactors give the inverse transpose up to a factor, whose sign two-sided shading ignores. */
vec3 map_normal(mat3 axes, vec3 n)
{
    mat3 m = axes / max(max(largest(axes[0]), largest(axes[1])), largest(axes[2]));
    vec3 mapped = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * n;
    return normalize(mapped / largest(mapped));
}

vec3 linear_from_srgb(vec3 c)
{
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

void main()
{
    ivec2 at = ivec2((placement & 511u) * 4u, placement >> 9);
    vec4 high = texelFetch(placements, at, 0);
    vec4 x = texelFetch(placements, at + ivec2(1, 0), 0);
    vec4 y = texelFetch(placements, at + ivec2(2, 0), 0);
    vec4 z = texelFetch(placements, at + ivec2(3, 0), 0);
    mat3 axes = mat3(x.xyz, y.xyz, z.xyz);

    vec3 anchor = (high.xyz - eye_high) + (vec3(x.w, y.w, z.w) - eye_low);
    view_position = (anchor + axes * position) * view_scale;
    view_normal = map_normal(axes, unfold(normal));
    gl_Position = clip_from_view * vec4(view_position, 1.0);

    uint number = material == 0u ? uint(high.w) : material - 1u;
    ivec2 entry = ivec2((number & 1023u) * 2u, number >> 10);
    albedo = linear_from_srgb(texelFetch(materials, entry, 0).rgb);
    metal_gloss_glow = texelFetch(materials, entry + ivec2(1, 0), 0).rgb;
}
