# libnavfolk. It needs only a C compiler.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
add_library(navfolk ${core_sources})
add_library(navfolk::navfolk ALIAS navfolk)
target_include_directories(navfolk PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
if(BUILD_SHARED_LIBS)
    target_compile_definitions(navfolk PRIVATE NFK_BUILDING_DLL)
endif()

# A game's debug build gets the cheap assertions. Validating doubles the cost of a step, so it is asked for by name.
target_compile_definitions(navfolk PRIVATE $<$<OR:$<CONFIG:Debug>,$<BOOL:${NAVFOLK_VALIDATE}>>:NFK_ASSERTS>
                           $<$<BOOL:${NAVFOLK_VALIDATE}>:NFK_VALIDATE>)

# A fused multiply-add rounds differently, and would make replays differ between CPUs.
if(MSVC)
    target_compile_options(navfolk PRIVATE /fp:precise /experimental:c11atomics)
else()
    target_compile_options(navfolk PRIVATE -ffp-contract=off -fno-math-errno)
    target_link_libraries(navfolk PUBLIC m)
endif()

if(NOT NAVFOLK_THREADS OR (EMSCRIPTEN AND NOT CMAKE_C_FLAGS MATCHES "-pthread"))
    target_compile_definitions(navfolk PRIVATE NFK_NO_THREADS)
elseif(NOT WIN32)
    find_package(Threads REQUIRED)
    target_link_libraries(navfolk PUBLIC ${CMAKE_THREAD_LIBS_INIT})
endif()

# Only files named *_8.c may use AVX2: the library asks the CPU before it calls into them. GCC for Windows cannot align
# the stack for it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT WIN32)
    set(wide_sources ${core_sources})
    list(FILTER wide_sources INCLUDE REGEX "_8\\.c$")
    set_source_files_properties(${wide_sources} PROPERTIES COMPILE_OPTIONS -mavx2)
    target_compile_definitions(navfolk PRIVATE NFK_HAS_AVX2)
endif()

# The smallest build for a browser is optimised as a whole, and for speed only where every walker goes in every step.
# The linker would vectorise, which Clang 14 does wrongly, so the SIMD kernels alone have SIMD, and stay out of that.
if(EMSCRIPTEN AND CMAKE_BUILD_TYPE STREQUAL "MinSizeRel")
    target_compile_options(navfolk PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
    set(hot_sources "crowd/flow/[a-z_]+" "crowd/follow/[a-z_]+" crowd/sleep "entity/spatial_[a-z]+"
                    base/radix_sort nav/mesh/mesh nav/mesh/surface nav/query/locate nav/query/walk nav/query/walls)
    list(JOIN hot_sources "|" hot_sources)
    foreach(source ${core_sources})
        if(source MATCHES "_4\\.c$")
            set(options -O3)
        elseif(source MATCHES "/src/(${hot_sources})\\.c$")
            set(options -O2 -flto -mno-simd128)
        else()
            set(options -Oz -flto -mno-simd128)
        endif()
        set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS ${options})
    endforeach()
endif()
