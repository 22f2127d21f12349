# These drive the real playground under Xvfb, with xdotool's clicks and keys.
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
navfolk_add_tests(LIBS m PkgConfig::STB DEFINITIONS NAVFOLK_PLAY="$<TARGET_FILE:navfolk-play>")
add_dependencies(tests-window navfolk-play)
