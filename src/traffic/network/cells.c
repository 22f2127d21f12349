// A grid that finds the lanes near a point. Each lane is listed under the square cells that it runs through.
#include "traffic/network/network.h"

#define CELL 16.0   // metres
#define SPACING 4.0 // metres between the points at which a lane is sampled

static uint32_t cell_along(double coordinate) {
    return (uint32_t)((clamp(coordinate, -2.0 * ROAD_REACH, 2.0 * ROAD_REACH) + 2.0 * ROAD_REACH) / CELL);
}

static uint64_t cell_at(double x, uint32_t row) {
    return (uint64_t)row << 32 | cell_along(x);
}

static int compare_entries(const void *a, const void *b) {
    const CellEntry *first = a, *second = b;
    return first->cell != second->cell ? COMPARE(first->cell, second->cell) : COMPARE(first->lane, second->lane);
}

static bool add_lane(const Memory *memory, Network *network, uint32_t index) {
    const Lane *lane = lane_at(network, index);
    uint32_t pieces = (uint32_t)(lane->length / SPACING) + 1;
    uint64_t last = UINT64_MAX;
    for (uint32_t i = 0; i <= pieces; i++) {
        Vec3 point = nf_lane_point(network, lane, lane->length * i / pieces);
        uint64_t cell = cell_at(point.x, cell_along(point.z));
        if (cell != last && !ARRAY_PUSH(memory, &network->cells, (CellEntry){cell, index})) return false;
        last = cell;
    }
    return true;
}

bool nf_cells_build(const Memory *memory, Network *network) {
    network->cells.count = 0;
    for (uint32_t index = 0; index < network->lanes.count; index++) {
        if (!add_lane(memory, network, index)) return false;
    }
    ARRAY_SORT(&network->cells, compare_entries);
    return true;
}

// Entries come in the order of their cells, and nearly in that of their lanes.
static inline CellEntry *append_entry(const CellEntry *first, CellEntry *end, CellEntry entry) {
    CellEntry *place = end;
    for (; place > first && (place[-1].cell == entry.cell) & (place[-1].lane > entry.lane); place--) *place = place[-1];
    *place = entry;
    return end + 1;
}

// Merges the old network's entries with those of the new lanes, which are in the network's `cells`.
static bool merge(const Memory *memory, const Lineage *lineage, Network *network) {
    const Network *old = lineage->old;
    ARRAY(CellEntry) merged = {0};
    if (!ARRAY_RESERVE(memory, &merged, (uint64_t)old->cells.count + network->cells.count)) return false;
    const uint32_t *successors = network->successors.items, *twins = lineage->twins.items;
    const CellEntry *fresh = network->cells.items;
    uint32_t taken = 0, fresh_count = network->cells.count;
    CellEntry *end = merged.items;
    for (const CellEntry *entry = old->cells.items; entry < old->cells.items + old->cells.count; entry++) {
        uint32_t lane = successors[entry->lane];
        if (lane == NONE || twins[lane] == NONE) continue;
        while (taken < fresh_count && fresh[taken].cell < entry->cell)
            end = append_entry(merged.items, end, fresh[taken++]);
        end = append_entry(merged.items, end, (CellEntry){entry->cell, lane});
    }
    while (taken < fresh_count) end = append_entry(merged.items, end, fresh[taken++]);
    merged.count = (uint32_t)(end - merged.items);
    ARRAY_FREE(memory, &network->cells);
    network->cells.raw = merged.raw;
    return true;
}

bool nf_cells_carry(const Memory *memory, const Lineage *lineage, Network *network) {
    network->cells.count = 0;
    for (uint32_t i = 0; i < lineage->laid.count; i++) {
        uint32_t lane = lineage->laid.items[i];
        if (lineage->twins.items[lane] == NONE && !add_lane(memory, network, lane)) return false;
    }
    ARRAY_SORT(&network->cells, compare_entries);
    return lineage->old->cells.count == 0 || merge(memory, lineage, network);
}

static uint32_t first_from(const Network *network, uint64_t cell) {
    uint32_t low = 0;
    for (uint32_t high = network->cells.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        bool is_before = network->cells.items[middle].cell < cell;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

void nf_cells_visit(const Network *network, Vec3 point, double reach, LaneVisit *visit, void *argument) {
    reach += SPACING / 2;
    for (uint32_t row = cell_along(point.z - reach); row <= cell_along(point.z + reach); row++) {
        uint64_t last = cell_at(point.x + reach, row);
        uint32_t i = first_from(network, cell_at(point.x - reach, row));
        for (; i < network->cells.count && network->cells.items[i].cell <= last; i++) {
            visit(argument, network->cells.items[i].lane);
        }
    }
}

typedef struct {
    const Network *network;
    LaneSearch search;
    uint32_t lane;
    double distance;
    double longest; // metres, of the junction's lanes that are within reach
} Nearest;

static void try_lane(void *argument, uint32_t index) {
    Nearest *nearest = argument;
    const LaneSearch *search = &nearest->search;
    const Lane *lane = lane_at(nearest->network, index);
    bool is_inner = lane->kind > LANE_PAVEMENT;
    if (!(lane->users & search->users) || lane->length < (is_inner ? 2 * LANE_REACH : search->min_length)) return;
    Projection foot = nf_lane_project(nearest->network, lane, search->point);
    if (foot.distance > search->reach) return;
    if (is_inner) nearest->longest = max_of(nearest->longest, lane->length);
    if (is_inner || dot(search->facing, nf_lane_direction(nearest->network, lane, foot.along)) < 0) return;
    double away = foot.distance + fabs(foot.rise) / 2; // height tells a bridge from the road under it
    if (away > nearest->distance || (away == nearest->distance && index > nearest->lane)) return;
    nearest->lane = index;
    nearest->distance = away;
}

uint32_t nf_lane_nearest(const Network *network, LaneSearch search) {
    Nearest nearest = {network, search, NONE, INFINITY, 0};
    nf_cells_visit(network, search.point, search.reach, try_lane, &nearest);
    nearest.search.reach += nearest.longest;
    if (nearest.lane == NONE && nearest.longest > 0 && search.reach == LANE_REACH)
        nf_cells_visit(network, search.point, nearest.search.reach, try_lane, &nearest);
    return nearest.lane;
}
