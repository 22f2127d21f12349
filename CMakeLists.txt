cmake_minimum_required(VERSION 3.21)
file(STRINGS include/navfolk/base.h version REGEX "#define NFK_VERSION ")
string(REGEX MATCH "[0-9.]+" version ${version})
project(navfolk VERSION ${version} DESCRIPTION "Non-player characters for any game" LANGUAGES C)

# A game that adds this folder gets the core alone, which needs only a C compiler.
option(NAVFOLK_TOOLS "Build navfolk-import and the command line" ${PROJECT_IS_TOP_LEVEL})
option(NAVFOLK_TESTS "Build the tests and examples; needs NAVFOLK_TOOLS" OFF)
option(NAVFOLK_BENCH "Build navfolk-bench; needs NAVFOLK_TOOLS" OFF)
option(NAVFOLK_FUZZ "Build the libFuzzer targets; needs Clang and NAVFOLK_TOOLS" OFF)
option(NAVFOLK_INSTALL "Build shared libraries too, and give rules to install and pack" ${PROJECT_IS_TOP_LEVEL})
option(NAVFOLK_THREADS "Let nfk_pool start threads; turn it off where there are none" ON)
option(NAVFOLK_VALIDATE "Assert invariants, and validate the whole state after each step and edit; slow" OFF)
option(NAVFOLK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
    add_compile_options(-Wall -Wextra -Wconversion)
endif()
if(PROJECT_IS_TOP_LEVEL AND MINGW)
    add_compile_options(-Wno-float-conversion) # its isfinite macro trips that
endif()
if(EMSCRIPTEN)
    # Clang 14 may move a load that it has made into a splat past a store to the same place. Our own SIMD stays on.
    add_compile_options(-fno-slp-vectorize -fno-vectorize)
    add_compile_options(-finline-functions) # emcc turns it off at -Os, which makes a step six times as slow
    set(CMAKE_POSITION_INDEPENDENT_CODE OFF) # nothing is linked dynamically, and it makes the download larger
endif()
if(NAVFOLK_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -fno-omit-frame-pointer)
    add_link_options(${sanitizers})
endif()
if(NAVFOLK_FUZZ)
    # Clang counts the end of an empty array, null plus zero, as an overflow. GCC checks the real ones in `make test`.
    add_compile_options(-fno-sanitize=pointer-overflow)
    add_compile_options(-fsanitize=fuzzer-no-link
                        -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/unwatched.txt)
endif()

include(cmake/core.cmake)

if(NAVFOLK_TOOLS)
    enable_language(CXX)
    find_package(PkgConfig REQUIRED)
    add_subdirectory(import)
    add_subdirectory(cli)
    add_subdirectory(play)
elseif(EMSCRIPTEN AND NAVFOLK_BAKER)
    add_subdirectory(play)
endif()

if(NAVFOLK_BENCH)
    add_subdirectory(bench)
endif()

if(NAVFOLK_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples)
endif()

if(NAVFOLK_FUZZ)
    add_subdirectory(tests/fuzz)
endif()

if(NAVFOLK_INSTALL AND NOT EMSCRIPTEN AND NOT BUILD_SHARED_LIBS)
    include(cmake/install.cmake)
endif()
