# conicast-view, the native viewer.
option(CONICAST_VIEWER "Build conicast-view, which needs SDL2 and OpenGL ES 3" ON)
if(NOT CONICAST_VIEWER)
    return()
endif()
pkg_check_modules(viewer IMPORTED_TARGET sdl2>=2.0.22 glesv2)
if(NOT viewer_FOUND)
    message(FATAL_ERROR "conicast-view needs SDL 2.0.22 or a later SDL2, and OpenGL ES (on Debian, libsdl2-dev "
                        "and libgles-dev). Install them, or leave it out with -DCONICAST_VIEWER=OFF.")
endif()

# The page's shader files become the strings that shaders.h declares.
set(shaders "#include \"client/native/shaders.h\"\n")
foreach(name surface.vert surface.frag distance.frag occlusion.frag sky.vert sky.frag)
    set(file ${PROJECT_SOURCE_DIR}/client/shaders/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(MAKE_C_IDENTIFIER ${name} identifier)
    string(APPEND shaders "const char cc_shader_${identifier}[] = \"${escaped}\";\n")
endforeach()
file(CONFIGURE OUTPUT shaders.c CONTENT "@shaders@" @ONLY)

# All of the viewer but its main(), so that tests can link it.
add_library(conicast_view STATIC app.c blocks.c caption.c feed.c geometry.c grading.c input.c motion.c
                                 occlusion.c pose.c renderer.c rig.c scene.c stroll.c tables.c uniforms.c
                                 waiter.c window.c ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)
target_link_libraries(conicast_view PUBLIC conicast_client conicast_client_options PkgConfig::viewer
                                           PkgConfig::cglm PkgConfig::uv PNG::PNG m)

add_executable(conicast-view main.c)
target_link_libraries(conicast-view PRIVATE conicast_view)
install(TARGETS conicast-view)
