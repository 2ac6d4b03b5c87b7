#version 300 es
/* One triangle that covers the screen. Draw three vertices with no attributes, before all else. */

uniform mat3 ray_from_screen; /* takes (x, y, 1), with x and y from -1 to 1, to a direction */

out vec3 ray;

void main()
{
    vec2 screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    ray = ray_from_screen * vec3(screen, 1.0);
    gl_Position = vec4(screen, 0.5, 1.0);
}
