# A game's project, in C alone, that finds the installed package.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

find_package(navfolk 0.1 REQUIRED)
foreach(library navfolk-import navfolk-import-shared)
    add_executable(with-${library} play_scene.c)
    target_link_libraries(with-${library} PRIVATE navfolk::${library})
endforeach()
