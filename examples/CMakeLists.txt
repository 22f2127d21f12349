# Each example is also a test: it exits with 1 unless its story happens. tests/cli runs shopkeeper.yaml.
function(navfolk_add_example name)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE navfolk::navfolk ${ARGN})
    add_test(NAME examples.${name} COMMAND ${name})
endfunction()

# Chipmunk ships no pkg-config or CMake file.
find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)

navfolk_add_example(first_walk)
navfolk_add_example(top_down ${CHIPMUNK_LIBRARY})
navfolk_add_example(drawbridge)
navfolk_add_example(rollback)
navfolk_add_example(shopkeeper)
navfolk_add_example(stealth_guard)
navfolk_add_example(village)

add_test(NAME examples.readme COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme.cmake)
