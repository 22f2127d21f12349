# Debian's Recast comes with neither a pkg-config nor a CMake file.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)

add_library(navfolk-bake bake.c clip.c geometry.c polygons.c settings.c tile.c tiling.c voxels.cpp)
target_include_directories(navfolk-bake SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_link_libraries(navfolk-bake PUBLIC navfolk PRIVATE ${RECAST_LIBRARY})
