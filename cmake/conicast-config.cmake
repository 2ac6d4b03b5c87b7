# Gives conicast::engine and conicast::client.
include("${CMAKE_CURRENT_LIST_DIR}/conicast-targets.cmake")

# The client runs on its caller's libuv loop, so it brings libuv along. The engine does without.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(conicast_uv QUIET IMPORTED_TARGET libuv)
endif()
if(TARGET PkgConfig::conicast_uv)
    set_property(TARGET conicast::client APPEND PROPERTY INTERFACE_LINK_LIBRARIES PkgConfig::conicast_uv)
endif()
