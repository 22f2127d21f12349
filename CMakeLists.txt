cmake_minimum_required(VERSION 3.21)
project(navfolk DESCRIPTION "Non-player characters for any game" LANGUAGES C)

# A game that adds this folder gets the core alone, which needs only a C compiler.
option(NAVFOLK_TOOLS "Build navfolk-bake, navfolk-import and the command line" ${PROJECT_IS_TOP_LEVEL})
option(NAVFOLK_TESTS "Build the tests and examples; needs NAVFOLK_TOOLS" OFF)
option(NAVFOLK_BENCH "Build navfolk-bench; needs NAVFOLK_TOOLS" OFF)
option(NAVFOLK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(PROJECT_IS_TOP_LEVEL)
    add_compile_options(-Wall -Wextra -Wconversion)
endif()
if(NAVFOLK_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -fno-omit-frame-pointer)
    add_link_options(${sanitizers})
endif()

find_package(Threads REQUIRED)
file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.c)
add_library(navfolk ${core_sources})
add_library(navfolk::navfolk ALIAS navfolk)
target_include_directories(navfolk PUBLIC include PRIVATE src)
# A fused multiply-add rounds differently, and would make replays differ between CPUs.
target_compile_options(navfolk PRIVATE -ffp-contract=off -fno-math-errno)
target_link_libraries(navfolk PUBLIC m Threads::Threads)

# Only this file may use AVX2: the library asks the CPU before it calls into it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set_source_files_properties(src/crowd/avoid_8.c PROPERTIES COMPILE_OPTIONS -mavx2)
    target_compile_definitions(navfolk PRIVATE NFK_HAS_AVX2)
endif()

if(NAVFOLK_TOOLS)
    enable_language(CXX)
    find_package(PkgConfig REQUIRED)
    add_subdirectory(bake)
    add_subdirectory(import)
    add_subdirectory(cli)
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
