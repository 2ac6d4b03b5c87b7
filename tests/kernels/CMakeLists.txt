# Kernels that this CPU may not run. The engine's own tests take every kernel that it does.
if(CONICAST_SANITIZE OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    return()
endif()

add_test(NAME neon_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on-arm)
set_tests_properties(neon_test PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)

find_path(SIMDE_INCLUDE_DIR simde/x86/avx512.h)
if(SIMDE_INCLUDE_DIR)
    add_executable(avx512_test check.c ${PROJECT_SOURCE_DIR}/src/trace/kernel/kernel.c)
    set_target_properties(avx512_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(avx512_test SYSTEM PRIVATE simulated ${SIMDE_INCLUDE_DIR})
    target_compile_definitions(avx512_test PRIVATE LANES=16 KERNEL=simulated CHECKED=cc_kernel_simulated)
    # Sixteen lanes in plain code are slow to optimise.
    target_compile_options(avx512_test PRIVATE -O0 -g0 -Wno-psabi)
    target_link_libraries(avx512_test PRIVATE conicast_engine)
    add_test(NAME avx512_test COMMAND avx512_test)
endif()
