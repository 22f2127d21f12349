# These run the real program. jansson and stb read what it wrote, and the library makes saves as a game would.
pkg_check_modules(READERS REQUIRED IMPORTED_TARGET jansson stb)
navfolk_add_tests(LIBS navfolk PkgConfig::READERS DEFINITIONS NAVFOLK_PROGRAM="$<TARGET_FILE:navfolk-cli>")
add_dependencies(tests-cli navfolk-cli)
target_compile_definitions(test-cli-playground PRIVATE NAVFOLK_PLAY="$<TARGET_FILE:navfolk-play>")
add_dependencies(test-cli-playground navfolk-play)
