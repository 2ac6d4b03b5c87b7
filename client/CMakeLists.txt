# The client library and the programs built on it.
add_library(conicast_client STATIC lib/clock.c lib/connection.c lib/failure.c lib/frames.c lib/held.c
                                   lib/session.c lib/trust.c lib/url.c lib/walking.c)
target_link_libraries(conicast_client PUBLIC conicast_proto PkgConfig::uv PRIVATE m PkgConfig::websockets OpenSSL::SSL)

# The command-line options that every client program has.
add_library(conicast_client_options STATIC lib/view_options.c)
target_link_libraries(conicast_client_options PUBLIC conicast_options conicast_proto)

# All of the load tool but its main(), so that tests can link it.
add_library(conicast_load STATIC load/clip.c load/crowd.c load/csv.c load/moments.c load/path.c load/ramp.c
                                 load/record.c load/report.c load/search.c load/snapshot.c load/tour.c
                                 load/viewer.c load/wander.c)
target_link_libraries(conicast_load PUBLIC conicast_client conicast_client_options m)

add_executable(conicast-load load/main.c)
target_link_libraries(conicast-load PRIVATE conicast_load)

add_subdirectory(native)
