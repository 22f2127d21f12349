# tests/core for Windows, against the preset win-x64. Calls of the API go to the DLL. Some tests also call functions
# that it does not export, and the static library lends those.
cmake_minimum_required(VERSION 3.21)
project(windows-tests LANGUAGES C)
enable_testing()

get_filename_component(root ../../.. ABSOLUTE)
file(GLOB tests CONFIGURE_DEPENDS ${root}/tests/core/test_*.c)
file(GLOB support CONFIGURE_DEPENDS ${root}/tests/core/*.c)
list(REMOVE_ITEM support ${tests})

add_library(support STATIC ${support})
target_include_directories(support PUBLIC . ${root}/include ${root}/src)
target_compile_definitions(support PUBLIC NAVFOLK_SOURCE_DIR="${root}")
target_link_libraries(support PUBLIC ${root}/build/win-x64/libnavfolk-shared.dll.a ${root}/build/win-x64/libnavfolk.a)
target_link_options(support PUBLIC LINKER:--allow-multiple-definition)
target_compile_options(support PRIVATE -O1) # its oracles are slow

foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
