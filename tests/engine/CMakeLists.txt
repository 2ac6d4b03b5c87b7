conicast_add_tests(conicast_engine)
# It counts the engine's calls of these.
foreach(function malloc calloc realloc aligned_alloc pthread_mutex_lock)
    target_link_options(steady_test PRIVATE LINKER:--wrap=${function})
endforeach()
if(NOT CONICAST_BODIES)
    set_tests_properties(feed_test PROPERTIES DISABLED ON)
endif()
set_tests_properties(tree_test bounded_work_test PROPERTIES LABELS threaded)
