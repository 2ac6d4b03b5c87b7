add_library(fuzz_targets STATIC files.c messages.c requests.c scratch.c targets.c)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=stat,--wrap=access,--wrap=fopen,--wrap=cc_effort_of)

option(CONICAST_FUZZ "Build conicast-fuzz, which needs clang" OFF)
target_compile_definitions(fuzz_targets PRIVATE FUZZ_EFFORT_SHARE=$<IF:$<BOOL:${CONICAST_FUZZ}>,0.01,1>)
if(NOT CONICAST_FUZZ)
    target_link_libraries(fuzz_targets PUBLIC conicast_server conicast_client ZLIB::ZLIB)
    conicast_add_tests(conicast_engine ZLIB::ZLIB)
    target_link_libraries(fuzz_replay_test PRIVATE fuzz_targets)
    foreach(name malloc calloc realloc aligned_alloc cc_arena_alloc cc_arena_copy cc_arena_text)
        target_link_options(damage_test PRIVATE LINKER:--wrap=${name})
    endforeach()
    return()
endif()

# Instrumented code compiles slowly, so the fuzzer has a library of only what it can reach.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB reached CONFIGURE_DEPENDS ${root}/proto/*.c ${root}/src/*/*.c)
list(FILTER reached EXCLUDE REGEX "/src/(api|sample)/[^/]*$|/proto/(inspect|options|pack|words)\\.c$")
set(simulation dynamics encounters flight footwork handling islands landing leeway mass moments outlook response
               roster simulation steering walker)
list(JOIN simulation | simulation)
list(FILTER reached EXCLUDE REGEX "/physics/(${simulation})\\.c$|/formats/(glb_write|mesh_file|png_file)\\.c$")
foreach(name clock frames held session walking)
    list(APPEND reached ${root}/client/lib/${name}.c)
endforeach()

# Only queries come here, and optimising it would double the build.
file(GLOB queried ${root}/src/mesh/*.c ${root}/src/physics/*.c)
set_source_files_properties(${queried} PROPERTIES COMPILE_OPTIONS -O0)
file(GLOB binary_readers ${root}/proto/*.c ${root}/src/formats/packed.c)
set_source_files_properties(${binary_readers} PROPERTIES COMPILE_OPTIONS -fsanitize=alignment)

add_library(fuzz_reached STATIC ${reached} ${root}/server/question.c ${root}/src/trace/kernel/kernel.c)
target_include_directories(fuzz_reached PUBLIC ${root} ${root}/src ${root}/server)
target_compile_definitions(fuzz_reached PRIVATE KERNEL=baseline CONICAST_IMPORTS=0
                           FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
# The checks on every pointer would double it again, and clang's refuses NULL + 0, the end of an empty list.
# The replay under the preset "asan" makes them.
target_compile_options(fuzz_reached PUBLIC -fsanitize=fuzzer-no-link
                       -fno-sanitize=alignment,null,object-size,pointer-overflow)
target_link_libraries(fuzz_reached PUBLIC m Threads::Threads ZLIB::ZLIB PkgConfig::yaml PkgConfig::expat
                      PkgConfig::msgpack PkgConfig::cglm PkgConfig::uv)
target_link_libraries(fuzz_targets PUBLIC fuzz_reached)

add_executable(conicast-fuzz main.c mutator.c)
target_link_libraries(conicast-fuzz PRIVATE fuzz_targets)
target_link_options(conicast-fuzz PRIVATE -fsanitize=fuzzer
                    LINKER:--defsym=cc_kernel_avx2=cc_kernel_baseline,--defsym=cc_kernel_avx512=cc_kernel_baseline)
