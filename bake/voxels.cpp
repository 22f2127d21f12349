#include "voxels.h"

#include <Recast.h>

#include <cstddef>
#include <cstring>
#include <memory>

namespace {

constexpr float contour_error_cells = 0.9F; // how far a straightened edge may cut into the agent's clearance
constexpr float detail_spacing_cells = 4;
constexpr int least_island_cells = 4;
constexpr int merged_region_cells = 400;

// Recast reports a broken outline only in its log, and goes on with polygons missing.
class Log : public rcContext {
  public:
    bool complained() const {
        return m_complained;
    }
    bool out_of_memory() const {
        return m_out_of_memory;
    }

  private:
    void doLog(const rcLogCategory category, const char *message, const int /*length*/) override {
        if (category != RC_LOG_PROGRESS) m_complained = true;
        if (std::strstr(message, "Out of memory") != nullptr) m_out_of_memory = true;
    }

    bool m_complained = false;
    bool m_out_of_memory = false;
};

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

enum class Partition { watershed, monotone };

bool rasterise(Log &log, const VoxelTile &tile, rcHeightfield &solid) {
    const int side = tile.side + 2 * tile.border;
    const float near = static_cast<float>(-tile.border) * tile.cell;
    const float far = static_cast<float>(tile.side + tile.border) * tile.cell;
    const float least[3] = {near, 0, near};
    const float most[3] = {far, static_cast<float>(tile.layers) * tile.layer, far};
    if (!rcCreateHeightfield(&log, solid, side, side, least, most, tile.cell, tile.layer)) return false;
    for (uint32_t i = 0; i < tile.triangle_count; i++) {
        const auto &corners = tile.triangles[i].corners;
        const unsigned char area = tile.triangles[i].walkable ? RC_WALKABLE_AREA : RC_NULL_AREA;
        if (!rcRasterizeTriangle(&log, corners[0], corners[1], corners[2], area, solid, tile.climb)) return false;
    }
    return true;
}

// The voxels where an agent's centre may be.
bool find_floor(Log &log, const VoxelTile &tile, rcCompactHeightfield &floor) {
    rcHeightfield solid;
    if (!rasterise(log, tile, solid)) return false;
    rcFilterLowHangingWalkableObstacles(&log, tile.climb, solid);
    rcFilterLedgeSpans(&log, tile.head_room, tile.ledge, solid);
    rcFilterWalkableLowHeightSpans(&log, tile.head_room, solid);
    return rcBuildCompactHeightfield(&log, tile.head_room, tile.climb, solid, floor) &&
           rcErodeWalkableArea(&log, tile.radius, floor);
}

bool has_too_many_storeys(const rcCompactHeightfield &floor) {
    for (int i = 0; i < floor.width * floor.height; i++) {
        if (floor.cells[i].count > VOXEL_MAX_STOREYS) return true;
    }
    return false;
}

bool find_regions(Log &log, const VoxelTile &tile, Partition partition, rcCompactHeightfield &floor) {
    if (partition == Partition::monotone) {
        return rcBuildRegionsMonotone(&log, floor, tile.border, least_island_cells, merged_region_cells);
    }
    return rcBuildDistanceField(&log, floor) &&
           rcBuildRegions(&log, floor, tile.border, least_island_cells, merged_region_cells);
}

// Null on failure.
Owned<rcPolyMesh> find_polygons(Log &log, const VoxelTile &tile, Partition partition, rcCompactHeightfield &floor) {
    rcContourSet contours;
    Owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
    if (!mesh) log.log(RC_LOG_ERROR, "Out of memory");
    const bool built = mesh && find_regions(log, tile, partition, floor) &&
                       rcBuildContours(&log, floor, contour_error_cells, 0, contours) &&
                       (contours.nconts == 0 || rcBuildPolyMesh(&log, contours, VOXEL_MAX_CORNERS, *mesh));
    if (!built) mesh.reset();
    return mesh;
}

VoxelPolygon describe(const rcPolyMesh &mesh, const rcPolyMeshDetail &detail, size_t index) {
    VoxelPolygon polygon{};
    const unsigned short *corners = &mesh.polys[index * 2 * VOXEL_MAX_CORNERS];
    for (size_t i = 0; i < VOXEL_MAX_CORNERS && corners[i] != RC_MESH_NULL_IDX; i++) {
        for (size_t axis = 0; axis < 3; axis++) polygon.corners[i][axis] = mesh.verts[size_t{3} * corners[i] + axis];
        polygon.corner_count++;
    }
    const unsigned int *part = &detail.meshes[4 * index];
    polygon.detail = &detail.verts[size_t{3} * part[0]];
    polygon.detail_count = part[1];
    polygon.triangles = &detail.tris[size_t{4} * part[2]];
    polygon.triangle_count = part[3];
    return polygon;
}

} // namespace

VoxelResult nf_bake_voxelise(const VoxelTile *tile, VoxelSink *sink, void *context) {
    Log log;
    rcCompactHeightfield floor;
    if (!find_floor(log, *tile, floor)) return VOXEL_NO_MEMORY;
    if (has_too_many_storeys(floor)) return VOXEL_TOO_MANY_STOREYS;
    if (floor.spanCount == 0) return VOXEL_OK;

    // Watershed gives the better polygons, but a region can wind over itself, as on a spiral stair. Monotone's cannot.
    Owned<rcPolyMesh> mesh = find_polygons(log, *tile, Partition::watershed, floor);
    if (!mesh || log.complained()) mesh = find_polygons(log, *tile, Partition::monotone, floor);
    if (!mesh) return log.out_of_memory() ? VOXEL_NO_MEMORY : VOXEL_TOO_COMPLEX;

    const Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    const float spacing = detail_spacing_cells * tile->cell;
    if (!detail || !rcBuildPolyMeshDetail(&log, *mesh, floor, spacing, tile->detail_error, *detail)) {
        return VOXEL_NO_MEMORY;
    }
    for (int i = 0; i < mesh->npolys; i++) {
        const VoxelPolygon polygon = describe(*mesh, *detail, static_cast<size_t>(i));
        if (!sink(context, &polygon)) return VOXEL_NO_MEMORY;
    }
    return VOXEL_OK;
}
