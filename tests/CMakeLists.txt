pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# These start first, so that none is left running alone at the end of a first run.
set(long_tests "viewer|mesher|concave|bricks?|tracer|motion|serve_(stream|laggards|limits|tls|walk)|.*_bodies")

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
        if(name MATCHES "^(${long_tests})_test$")
            set_tests_properties(${name} PROPERTIES COST 100)
        endif()
    endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
