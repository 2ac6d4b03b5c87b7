if(TARGET conicast_view)
    conicast_add_tests(conicast_view)
    add_test(NAME viewer_links_no_engine
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links-no-engine $<TARGET_FILE:conicast-view>
                     $<TARGET_FILE:conicast_engine>)
endif()
