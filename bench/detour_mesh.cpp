#include "detour_mesh.h"

#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <vector>

namespace {

bool bake_polygons(const Ground &ground, rcPolyMesh &polygons) {
    rcContext context(false);
    const int across = 2 * ground.columns;
    const int down = 2 * ground.rows;
    const float low[] = {0, 0, 0};
    const float high[] = {static_cast<float>(ground.columns), 5, static_cast<float>(ground.rows)};
    rcHeightfield solid;
    if (!rcCreateHeightfield(&context, solid, across, down, low, high, VOXEL, VOXEL)) return false;
    for (int i = 0; i < across * down; i++) {
        if (!ground.is_open(i % across / 2, i / across / 2)) continue;
        rcAddSpan(&context, solid, i % across, i / across, 0, 1, RC_WALKABLE_AREA, 0);
    }
    rcCompactHeightfield open;
    rcContourSet outlines;
    return rcBuildCompactHeightfield(&context, 4, 1, solid, open) &&
           rcErodeWalkableArea(&context, ground.erosion, open) && rcBuildDistanceField(&context, open) &&
           rcBuildRegions(&context, open, 0, 64, 400) &&
           rcBuildContours(&context, open, 1.3F, ground.longest_wall, outlines) &&
           rcBuildPolyMesh(&context, outlines, DT_VERTS_PER_POLYGON, polygons);
}

} // namespace

size_t bake_detour_mesh(const Ground &ground, dtNavMesh &mesh) {
    rcPolyMesh polygons;
    if (!bake_polygons(ground, polygons)) return 0;
    std::vector<unsigned short> walkable(static_cast<size_t>(polygons.npolys), 1);
    dtNavMeshCreateParams source{};
    source.vertCount = polygons.nverts;
    source.verts = polygons.verts;
    source.polyCount = polygons.npolys;
    source.polys = polygons.polys;
    source.nvp = polygons.nvp;
    source.polyFlags = walkable.data();
    source.polyAreas = polygons.areas;
    source.walkableClimb = source.ch = source.cs = VOXEL;
    source.buildBvTree = true;
    dtVcopy(source.bmin, polygons.bmin);
    dtVcopy(source.bmax, polygons.bmax);
    unsigned char *bytes = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&source, &bytes, &size)) return 0;
    return dtStatusSucceed(mesh.init(bytes, size, DT_TILE_FREE_DATA)) ? static_cast<size_t>(size) : 0;
}
