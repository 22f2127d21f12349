find_path(DETOUR_INCLUDE_DIR DetourCrowd.h PATH_SUFFIXES recastnavigation REQUIRED)
add_executable(navfolk-bench main.c barracks.c detour_peer.cpp)
target_include_directories(navfolk-bench SYSTEM PRIVATE ${DETOUR_INCLUDE_DIR})
target_link_libraries(navfolk-bench PRIVATE navfolk Recast Detour DetourCrowd)
