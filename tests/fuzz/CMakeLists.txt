add_library(fuzz-support STATIC exercise.c)
target_link_libraries(fuzz-support PUBLIC navfolk)
target_link_options(fuzz-support INTERFACE -fsanitize=fuzzer)

add_executable(fuzz-save save.c)
target_link_libraries(fuzz-save PRIVATE fuzz-support)

if(NOT TARGET everything)
    add_subdirectory(../everything everything)
endif()
add_executable(seed-saves seed_saves.c)
target_link_libraries(seed-saves PRIVATE everything)

add_executable(fuzz-import import.c folder.c)
target_link_libraries(fuzz-import PRIVATE fuzz-support navfolk-import)
target_link_options(fuzz-import PRIVATE LINKER:--wrap=nf_source_read,--wrap=gzopen)
target_include_directories(fuzz-import PRIVATE ${PROJECT_SOURCE_DIR}/import)

add_custom_target(fuzzers DEPENDS fuzz-save seed-saves fuzz-import)
