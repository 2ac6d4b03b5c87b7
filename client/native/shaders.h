/* The text of the files in client/shaders, which the build embeds. */
#ifndef CC_NATIVE_SHADERS_H
#define CC_NATIVE_SHADERS_H

extern const char cc_shader_surface_vert[], cc_shader_surface_frag[], cc_shader_distance_frag[];
extern const char cc_shader_sky_vert[], cc_shader_sky_frag[], cc_shader_occlusion_frag[];

#endif
