pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Makes a test program of each *_test.c in the calling folder, linked with the given libraries.
function(conicast_add_tests)
    file(GLOB sources CONFIGURE_DEPENDS *_test.c)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
        target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   BIN_DIR="${PROJECT_BINARY_DIR}/bin")
        target_link_libraries(${name} PRIVATE PkgConfig::cmocka m ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 300)
    endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
