conicast_add_tests(server_test_support conicast_server)
target_sources(soak_test PRIVATE caller.c guest.c line.c)
string(COMPARE NOTEQUAL "${CONICAST_SANITIZE}" "" is_sanitized)
target_compile_definitions(soak_test PRIVATE IS_SANITIZED=${is_sanitized}
                                             STATE_OPTION=$<IF:$<BOOL:${CONICAST_STATE}>,"--state=edits",NULL>)
set_tests_properties(soak_test PROPERTIES LABELS threaded)
if(NOT CONICAST_BODIES)
    set_tests_properties(soak_test PROPERTIES DISABLED ON)
endif()
