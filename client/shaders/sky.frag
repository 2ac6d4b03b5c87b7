#version 300 es
/* The world's background, paler at the horizon and deeper above and below. Black stays black. */
precision highp float;

in vec3 ray;

uniform vec3 up;         /* length 1 */
uniform vec3 background; /* sRGB, from 0 to 1 */

out vec4 color;

void main()
{
    float height = dot(normalize(ray), up);
    float brightest = max(background.r, max(background.g, background.b));
    vec3 haze = mix(background, vec3(min(brightest * 1.12, 1.0)), 0.45);
    vec3 deep = background * mix(background / max(brightest, 0.001), vec3(1.0), 0.7) * 0.85;
    vec3 sky = mix(background, deep, smoothstep(0.2, 1.0, abs(height)));
    sky = mix(sky, haze, exp(-7.0 * sqrt(height * height + 0.0004)));

    /* Less than half a level of noise breaks up the bands of so slow a gradient. */
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    color = vec4(sky + noise * (0.9 / 255.0), 1.0);
}
