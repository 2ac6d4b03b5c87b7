# conicast-import, the only program that links assimp.
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
find_package(JPEG REQUIRED)

file(GLOB import_sources CONFIGURE_DEPENDS *.c)
add_executable(conicast-import ${import_sources})
target_link_libraries(conicast-import PRIVATE conicast_engine PkgConfig::assimp PNG::PNG JPEG::JPEG)
install(TARGETS conicast-import)
