# The conicast program, with the page built in.

# Adds each file under `folder` to `asset_files`, and its line for embed_assets.cmake to `asset_manifest`.
macro(conicast_embed folder url_prefix)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
    list(FILTER names EXCLUDE REGEX "(^|/)[.#]|~$") # what editors leave behind
    foreach(name ${names})
        list(APPEND asset_files ${folder}/${name})
        string(APPEND asset_manifest "${url_prefix}${name}|${folder}/${name}\n")
    endforeach()
endmacro()
conicast_embed(${PROJECT_SOURCE_DIR}/client/web /)
conicast_embed(${PROJECT_SOURCE_DIR}/client/shaders /shaders/)

set(manifest ${CMAKE_CURRENT_BINARY_DIR}/assets.txt)
file(CONFIGURE OUTPUT ${manifest} CONTENT "@asset_manifest@" @ONLY)
add_custom_command(
    OUTPUT assets.c
    COMMAND ${CMAKE_COMMAND} -DMANIFEST=${manifest} -DOUTPUT=assets.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_assets.cmake
    DEPENDS embed_assets.cmake ${manifest} ${asset_files}
    COMMENT "Embedding the page"
    VERBATIM)

find_package(OpenSSL REQUIRED)
file(GLOB server_sources CONFIGURE_DEPENDS *.c)
list(FILTER server_sources EXCLUDE REGEX "/main\\.c$")
add_library(conicast_server STATIC ${server_sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
target_include_directories(conicast_server PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(conicast_server PUBLIC conicast_engine conicast_proto conicast_options PkgConfig::uv
                      PRIVATE PkgConfig::websockets OpenSSL::SSL Threads::Threads)

option(CONICAST_STATE "Keep edits in SQLite, for serve --state" ON)
set_source_files_properties(state.c PROPERTIES COMPILE_DEFINITIONS CONICAST_STATE=$<BOOL:${CONICAST_STATE}>)
if(CONICAST_STATE)
    pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
    target_link_libraries(conicast_server PRIVATE PkgConfig::sqlite)
endif()

option(CONICAST_NATS "Share a world between replicas, for serve --nats" ON)
if(CONICAST_NATS)
    pkg_check_modules(nats REQUIRED IMPORTED_TARGET libnats)
    file(GLOB replica_sources CONFIGURE_DEPENDS replica/*.c)
    list(FILTER replica_sources EXCLUDE REGEX "/absent\\.c$")
    target_sources(conicast_server PRIVATE ${replica_sources})
    target_link_libraries(conicast_server PRIVATE PkgConfig::nats PkgConfig::msgpack)
else()
    target_sources(conicast_server PRIVATE replica/absent.c)
endif()

add_executable(conicast main.c)
if(CONICAST_IMPORTS)
    add_dependencies(conicast conicast-import)
endif()
target_link_libraries(conicast PRIVATE conicast_server)
