# The installed libraries. The programs do not use them: they link the same code statically.
include(CMakePackageConfigHelpers)

set(header_dir ${PROJECT_BINARY_DIR}/include/conicast)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/conicast)
# It never changes, so that a program linked with one release loads every later one.
set(abi_version 0)

# Makes conicast::NAME and libFILE.so from the static library `whole` and what that links.
function(conicast_add_shared name file description requires exports whole)
    set(target conicast_${name}_shared)
    add_library(${target} SHARED $<TARGET_OBJECTS:${whole}>)
    target_link_libraries(${target} PRIVATE ${whole})
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports},--no-undefined,--as-needed)
    target_include_directories(${target} INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} EXPORT_NAME ${name} LINK_DEPENDS ${exports}
                          VERSION ${PROJECT_VERSION} SOVERSION ${abi_version} LINKER_LANGUAGE C
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    install(TARGETS ${target} EXPORT conicast)

    # A relative path keeps the file true under `cmake --install --prefix`.
    file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(cmake/library.pc.in ${file}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${file}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Sets `declarations` to the paragraphs of `header` that declare the given types and functions.
function(conicast_excerpt header)
    file(READ ${header} text)
    set(declarations "")
    foreach(name ${ARGN})
        if(NOT text MATCHES "\n\n(([^\n]+\n)*([^\n]*} ${name};|[a-z][^\n]* ${name}\\()[^\n]*\n([^\n]+\n)*)")
            message(FATAL_ERROR "${header} does not declare ${name}")
        endif()
        string(APPEND declarations "\n${CMAKE_MATCH_1}")
    endforeach()
    set(declarations "${declarations}" PARENT_SCOPE)
endfunction()

# The installed client.h takes only the few parts of proto/messages.h that it needs.
function(conicast_write_headers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS proto/messages.h client/lib/client.h)
    conicast_excerpt(proto/messages.h cc_wire_error cc_wire_text cc_wire_mesh_mode cc_wire_profile
                     cc_wire_settings cc_wire_pose cc_wire_clock cc_wire_cut_kind cc_wire_cut
                     cc_wire_inspection cc_wire_picked cc_wire_gait cc_wire_material cc_wire_welcome
                     cc_wire_profile_settings cc_wire_pose_check)
    configure_file(cmake/wire.h.in ${header_dir}/wire.h @ONLY)
    file(READ client/lib/client.h text)
    string(REPLACE "proto/messages.h" "wire.h" text "${text}")
    file(CONFIGURE OUTPUT ${header_dir}/client.h CONTENT "@text@" @ONLY)
    configure_file(src/api/engine.h ${header_dir}/engine.h COPYONLY)
endfunction()

conicast_add_shared(engine conicast "Loads worlds of quadric surfaces and casts rays at them" ""
                    ${PROJECT_SOURCE_DIR}/src/api/exports.map conicast_api)
conicast_add_shared(client conicast-client "Streams a world's triangles from a conicast server" libuv
                    ${PROJECT_SOURCE_DIR}/client/lib/exports.map conicast_client)
conicast_write_headers()
install(DIRECTORY ${header_dir} TYPE INCLUDE)

write_basic_package_version_file(conicast-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT conicast NAMESPACE conicast:: FILE conicast-targets.cmake DESTINATION ${config_dir})
install(FILES cmake/conicast-config.cmake ${PROJECT_BINARY_DIR}/conicast-config-version.cmake
        DESTINATION ${config_dir})
