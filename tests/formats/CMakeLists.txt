conicast_add_tests(conicast_engine ZLIB::ZLIB PNG::PNG)

# A locale with a decimal comma, built here because few machines have one installed.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
    set(german ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
    add_custom_command(OUTPUT ${german}/LC_NUMERIC COMMAND ${LOCALEDEF} -i de_DE -f UTF-8 ${german})
    add_custom_target(german_locale DEPENDS ${german}/LC_NUMERIC)
    add_dependencies(world_save_test german_locale)
    target_compile_definitions(world_save_test PRIVATE LOCALE_DIR="${CMAKE_CURRENT_BINARY_DIR}")
endif()

if(TARGET conicast-import)
    add_dependencies(world_include_test conicast-import)
    target_compile_definitions(world_include_test PRIVATE HAS_IMPORTER)
endif()
