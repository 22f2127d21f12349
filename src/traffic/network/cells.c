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

// Lists the lanes that have no twin, or all of them if `twins` is null.
static bool list_lanes(const Memory *memory, const uint32_t *twins, Network *network) {
    network->cells.count = 0;
    for (uint32_t index = 0; index < network->lanes.count; index++) {
        if ((!twins || twins[index] == NONE) && !add_lane(memory, network, index)) return false;
    }
    ARRAY_SORT(&network->cells, compare_entries);
    return true;
}

bool nf_cells_build(const Memory *memory, Network *network) {
    return list_lanes(memory, NULL, network);
}

// The two lists are merged from their ends. Lanes mostly keep their order within a cell, so little is left to sort.
bool nf_cells_carry(const Memory *memory, const Network *old, const uint32_t *twins, Network *network) {
    if (!list_lanes(memory, twins, network)) return false;
    uint32_t fresh = network->cells.count, total = fresh;
    for (uint32_t i = 0; i < old->cells.count; i++) total += has_twin(twins, network, old->cells.items[i].lane);
    if (!ARRAY_RESIZE(memory, &network->cells, total)) return false;
    CellEntry *entries = network->cells.items;
    for (uint32_t i = old->cells.count, place = total; i-- > 0;) {
        CellEntry kept = old->cells.items[i];
        if (!has_twin(twins, network, kept.lane)) continue;
        while (fresh > 0 && entries[fresh - 1].cell > kept.cell) entries[--place] = entries[--fresh];
        entries[--place] = (CellEntry){kept.cell, network->successors.items[kept.lane]};
    }
    for (uint32_t i = 1; i < total; i++) {
        CellEntry entry = entries[i];
        uint32_t at = i;
        for (; at > 0 && compare_entries(&entries[at - 1], &entry) > 0; at--) entries[at] = entries[at - 1];
        entries[at] = entry;
    }
    return true;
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
} Nearest;

static void try_lane(void *argument, uint32_t index) {
    Nearest *nearest = argument;
    const LaneSearch *search = &nearest->search;
    const Lane *lane = lane_at(nearest->network, index);
    if (lane->kind > LANE_PAVEMENT || !(lane->users & search->users) || lane->length < search->min_length) return;
    Projection foot = nf_lane_project(nearest->network, lane, search->point);
    if (foot.distance > search->reach) return;
    if (dot(search->facing, nf_lane_direction(nearest->network, lane, foot.along)) < 0) return;
    double away = foot.distance + fabs(foot.rise) / 2; // height tells a bridge from the road under it
    if (away > nearest->distance || (away == nearest->distance && index > nearest->lane)) return;
    nearest->lane = index;
    nearest->distance = away;
}

uint32_t nf_lane_nearest(const Network *network, LaneSearch search) {
    Nearest nearest = {network, search, NONE, INFINITY};
    nf_cells_visit(network, search.point, search.reach, try_lane, &nearest);
    return nearest.lane;
}
