# What `cmake --install` and `cpack` deliver.
include(cmake/libraries.cmake)

install(TARGETS conicast conicast-load)
install(FILES examples/courtyard.yaml examples/assembly.yaml examples/helices.pdb
        DESTINATION ${CMAKE_INSTALL_DATADIR}/conicast)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC PATTERN man EXCLUDE PATTERN *.md EXCLUDE)

file(GLOB pages CONFIGURE_DEPENDS docs/*.md proto/PROTOCOL.md)
foreach(page ${pages})
    cmake_path(GET page FILENAME name)
    set(copy ${PROJECT_BINARY_DIR}/manual/${name})
    set(copier ${PROJECT_SOURCE_DIR}/cmake/copy_page.cmake)
    add_custom_command(OUTPUT ${copy} COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DCOPY=${copy} -P ${copier}
                       DEPENDS ${page} ${copier} VERBATIM)
    list(APPEND manual ${copy})
endforeach()
add_custom_target(conicast-manual ALL DEPENDS ${manual})
install(FILES ${manual} TYPE DOC)

# Each man page is made from its program's --help, so the two cannot disagree.
foreach(program conicast conicast-load conicast-view)
    if(TARGET ${program} AND NOT CMAKE_CROSSCOMPILING)
        set(page ${PROJECT_BINARY_DIR}/${program}.1)
        set(maker ${PROJECT_SOURCE_DIR}/docs/man/make-page)
        add_custom_command(
            OUTPUT ${page}
            COMMAND ${maker} $<TARGET_FILE:${program}> ${PROJECT_VERSION} ${page}
            DEPENDS ${program} ${maker} docs/man/${program}.roff
            VERBATIM)
        add_custom_target(${program}-man ALL DEPENDS ${page})
        install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    endif()
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The conicast authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Streams worlds of quadric surfaces as triangles")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The server with its web page, the clients, and the C libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# dpkg-shlibdeps cannot see what is loaded at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libwebsockets-evlib-uv)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
if(TARGET conicast-view)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libegl1, libgl1-mesa-dri")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libuv1-dev)
include(CPack)
