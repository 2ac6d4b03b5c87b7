conicast_add_tests(server_test_support conicast_api conicast_client)
if(CONICAST_STATE)
    pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
    target_link_libraries(frozen_state_test PRIVATE PkgConfig::sqlite)
else()
    set_target_properties(frozen_state_test PROPERTIES EXCLUDE_FROM_ALL ON)
    set_tests_properties(frozen_state_test PROPERTIES DISABLED ON)
endif()

add_test(NAME frozen_checksums COMMAND sha256sum --check --quiet SHA256SUMS
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
if(TARGET conicast_client_shared)
    add_test(NAME frozen_headers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-headers ${PROJECT_BINARY_DIR}/include)
endif()

add_executable(conicast-record EXCLUDE_FROM_ALL record.c)
set_target_properties(conicast-record PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_include_directories(conicast-record PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(conicast-record PRIVATE server_test_support conicast_proto)
