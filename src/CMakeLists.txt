file(GLOB engine_sources CONFIGURE_DEPENDS */*.c)
add_library(conicast_engine STATIC ${engine_sources})
target_include_directories(conicast_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(conicast_engine PUBLIC m PRIVATE Threads::Threads ZLIB::ZLIB PNG::PNG PkgConfig::yaml
                      PkgConfig::msgpack PkgConfig::cglm)
