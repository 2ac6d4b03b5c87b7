file(GLOB engine_sources CONFIGURE_DEPENDS */*.c)
list(FILTER engine_sources EXCLUDE REGEX "/api/[^/]*$")
add_library(conicast_engine STATIC ${engine_sources})
target_include_directories(conicast_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(conicast_engine PUBLIC m PRIVATE Threads::Threads ZLIB::ZLIB PNG::PNG PkgConfig::yaml
                      PkgConfig::expat PkgConfig::msgpack PkgConfig::cglm)

# The engine as the installed library presents it.
add_library(conicast_api STATIC api/engine.c api/queries.c)
target_link_libraries(conicast_api PUBLIC conicast_engine)

# One copy of the tracer's kernel for each instruction set; the tracer picks one at start-up.
function(conicast_add_kernel name)
    add_library(conicast_kernel_${name} OBJECT trace/kernel/kernel.c)
    target_include_directories(conicast_kernel_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(conicast_kernel_${name} PRIVATE KERNEL=${name})
    target_compile_options(conicast_kernel_${name} PRIVATE -ffp-contract=fast ${ARGN})
    target_sources(conicast_engine PRIVATE $<TARGET_OBJECTS:conicast_kernel_${name}>)
endfunction()

conicast_add_kernel(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    conicast_add_kernel(avx2 -mavx2 -mfma)
    conicast_add_kernel(avx512 -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw)
endif()

option(CONICAST_IMPORTS "Build conicast-import, which reads .x, BVH and glTF through assimp" ON)
set_source_files_properties(formats/import.c PROPERTIES COMPILE_DEFINITIONS
                            CONICAST_IMPORTS=$<BOOL:${CONICAST_IMPORTS}>)
if(CONICAST_IMPORTS)
    add_subdirectory(formats/import)
endif()

option(CONICAST_BODIES "Simulate bodies, with ODE" ON)
set_source_files_properties(physics/dynamics.c PROPERTIES COMPILE_DEFINITIONS
                            CONICAST_BODIES=$<BOOL:${CONICAST_BODIES}>)
if(CONICAST_BODIES)
    pkg_check_modules(ode REQUIRED IMPORTED_TARGET ode)
    target_link_libraries(conicast_engine PRIVATE PkgConfig::ode)
endif()
