#version 300 es
/* With surface.vert, writes a surface's depth in view space, as a float's bits, to an R32UI target. */
precision highp float;

uniform float near;

out highp uint depth_bits;

void main()
{
    depth_bits = floatBitsToUint(1.0 / gl_FragCoord.w);
    gl_FragDepth = near * gl_FragCoord.w;
}
