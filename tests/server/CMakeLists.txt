add_library(server_test_support STATIC programs.c peer.c)
target_include_directories(server_test_support PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(server_test_support PRIVATE BIN_DIR="${PROJECT_BINARY_DIR}/bin")
target_link_libraries(server_test_support PRIVATE PkgConfig::cmocka PkgConfig::msgpack)
add_dependencies(server_test_support conicast conicast-load)

conicast_add_tests(server_test_support conicast_server PNG::PNG)
set_tests_properties(render_command_test serve_command_test serve_stream_test serve_metrics_test
                     serve_inspect_test serve_walk_test pool_test PROPERTIES LABELS threaded)
if(CONICAST_SANITIZE)
    target_compile_definitions(render_command_test PRIVATE IS_SANITIZED)
    target_compile_definitions(serve_laggards_test PRIVATE IS_SANITIZED)
endif()
