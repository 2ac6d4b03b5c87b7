# The messages and their codec.
add_library(conicast_proto STATIC buffer.c decode.c decode_inspection.c decode_walking.c encode.c
    encode_walking.c fields.c messages.c pack.c unpack.c unpack_motion.c)
target_include_directories(conicast_proto PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(conicast_proto PRIVATE m ZLIB::ZLIB PkgConfig::msgpack)

# The command-line parser that every program shares.
add_library(conicast_options STATIC inspect.c options.c words.c)
target_include_directories(conicast_options PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(conicast_options PRIVATE conicast_proto m Threads::Threads)
