conicast_add_tests(conicast_proto conicast_options PkgConfig::yaml ZLIB::ZLIB)
