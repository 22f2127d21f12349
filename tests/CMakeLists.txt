pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# cmocka's macros turn every argument into its widest integer.
add_compile_options(-Wno-conversion -Wno-sign-conversion)

# navfolk_add_tests([LIBS target...] [INCLUDES folder...] [DEFINITIONS name=value...])
#
# Makes a program and a CTest test of each test_*.c in the calling folder: tests/core/test_path.c becomes the target
# `test-core-path` and the test `core.path`. The folder's other .c files are support that they all link.
# Tests run in their own build folder, and NAVFOLK_SOURCE_DIR is the root of the repository.
function(navfolk_add_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "LIBS;INCLUDES;DEFINITIONS")
    get_filename_component(area ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB tests CONFIGURE_DEPENDS test_*.c)
    file(GLOB support CONFIGURE_DEPENDS *.c)
    list(REMOVE_ITEM support ${tests})

    set(shared tests-${area})
    if(support)
        add_library(${shared} STATIC ${support})
        set(scope PUBLIC)
    else()
        add_library(${shared} INTERFACE)
        set(scope INTERFACE)
    endif()
    target_link_libraries(${shared} ${scope} ${arg_LIBS} PkgConfig::CMOCKA)
    target_include_directories(${shared} ${scope} ${arg_INCLUDES})
    target_compile_definitions(${shared} ${scope} NAVFOLK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ${arg_DEFINITIONS})
    target_compile_options(${shared} ${scope} -ffp-contract=off)

    foreach(source ${tests})
        string(REGEX REPLACE "^.*/test_(.*)\\.c$" "\\1" name ${source})
        add_executable(test-${area}-${name} ${source})
        target_link_libraries(test-${area}-${name} PRIVATE ${shared})
        target_compile_options(test-${area}-${name} PRIVATE $<$<CONFIG:Debug>:-O0>) # twice as quick to compile
        add_test(NAME ${area}.${name} COMMAND test-${area}-${name})
    endforeach()
endfunction()

foreach(area snippets everything pinned promises meddling memory core crowds bake parts import cli docs traffic play window)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${area}/CMakeLists.txt)
        add_subdirectory(${area})
    endif()
endforeach()

# The scripts of the matrix build these. They are listed here so that clang-tidy and editors know how.
file(GLOB standalone CONFIGURE_DEPENDS matrix/*.c package/*.c)
add_library(tests-standalone OBJECT EXCLUDE_FROM_ALL ${standalone})
target_link_libraries(tests-standalone PRIVATE everything)
target_include_directories(tests-standalone PRIVATE ${PROJECT_SOURCE_DIR}/src)
