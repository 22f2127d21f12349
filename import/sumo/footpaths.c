// Pavements and crossings as the core's footpaths, and walking areas as the corners that join them.
#include "sumo/sumo.h"

#define KERB_TO_MIDDLE 1.0 // metres, on SUMO's usual pavement

// One end of a footpath.
typedef struct PathEnd {
    uint32_t *corner; // in its definition
    const SumoLane *lane;
    nfk_vec3 *point;
    nfk_vec3 next_point;
    double extension; // in the world's units
} PathEnd;

// People keep off lanes that they would share with cars.
static bool is_footpath(const SumoLane *lane) {
    if (lane->edge->function == EDGE_CROSSING) return true;
    uint32_t heavy = NFK_USER_CAR | NFK_USER_BUS | NFK_USER_TRUCK | NFK_USER_TRAM | NFK_USER_TRAIN;
    return lane->edge->function == EDGE_NORMAL && lane->users & NFK_USER_PEDESTRIAN && !(lane->users & heavy);
}

static bool has_walking_areas(const Sumo *sumo) {
    for (uint32_t i = 0; i < sumo->lanes.count; i++) {
        if (sumo_lane(sumo, i)->edge->function == EDGE_WALKING_AREA) return true;
    }
    return false;
}

// In a network without walking areas, SUMO lets people walk between any two pavements of a junction.
static uint32_t list_footpaths(Sumo *sumo, nfk_footpath_def *footpaths, PathEnd *ends) {
    bool joins_at_junctions = !has_walking_areas(sumo);
    uint32_t count = 0;
    for (uint32_t i = 0; i < sumo->lanes.count; i++) {
        SumoLane *lane = sumo_lane(sumo, i);
        if (!is_footpath(lane)) continue;
        nfk_vec3 *first = sumo_points(sumo, lane), *last = first + lane->point_count - 1;
        nfk_footpath_def *footpath = &footpaths[count];
        *footpath = (nfk_footpath_def){first, lane->point_count, lane->edge->function == EDGE_CROSSING,
                                       .width = lane->width * sumo->metre};
        for (int end = 0; joins_at_junctions && end < 2; end++)
            footpath->corners[end] = lane->edge->ends[end] ? lane->edge->ends[end]->number : 0;
        *ends++ = (PathEnd){&footpath->corners[0], lane, first, .next_point = first[1]};
        *ends++ = (PathEnd){&footpath->corners[1], lane, last, .next_point = last[-1]};
        lane->footpath = count++;
    }
    return count;
}

// A walking area is a corner, numbered by its lane.
static void join(const Sumo *sumo, nfk_footpath_def *footpaths, const SumoConnection *connection) {
    const SumoLane *from = sumo_lane(sumo, connection->from), *to = sumo_lane(sumo, connection->to);
    if (is_footpath(from) && to->edge->function == EDGE_WALKING_AREA)
        footpaths[from->footpath].corners[1] = connection->to + 1;
    if (!is_footpath(to) || from->edge->function != EDGE_WALKING_AREA) return;
    nfk_footpath_def *footpath = &footpaths[to->footpath];
    footpath->corners[0] = connection->from + 1;
    if (!footpath->crosswalk) return;
    footpath->signal = nf_sumo_signal_of(sumo, connection);
    footpath->light = connection->light;
}

static int compare_corners(const void *a, const void *b) {
    uint32_t first = *((const PathEnd *)a)->corner, second = *((const PathEnd *)b)->corner;
    return (first > second) - (first < second);
}

static bool is_crossing(const PathEnd *end) {
    return end->lane->edge->function == EDGE_CROSSING;
}

// At a dead end, a walking area spans the road from one pavement to the other. People turn round there instead.
static bool is_dead_end(const PathEnd *ends, size_t count) {
    if (count != 2 || is_crossing(&ends[0]) || is_crossing(&ends[1])) return false;
    const SumoEdge *one = ends[0].lane->edge, *other = ends[1].lane->edge;
    return one->ends[0] && one->ends[0] == other->ends[1] && one->ends[1] == other->ends[0];
}

// A crossing ends at the kerb, and a corner from there would graze the road. So it is drawn on to the pavement's
// middle, or less far on a small island.
static void shape_corner(const Sumo *sumo, PathEnd *ends, size_t count) {
    if (is_dead_end(ends, count)) *ends[0].corner = *ends[1].corner = 0;
    for (PathEnd *end = ends; end < ends + count; end++) {
        end->extension = is_crossing(end) ? KERB_TO_MIDDLE * sumo->metre : 0;
        for (const PathEnd *other = ends; end->extension > 0 && other < ends + count; other++) {
            if (other != end && is_crossing(other))
                end->extension = fmin(end->extension, sumo_distance(*end->point, *other->point) / 3);
        }
    }
}

static void extend(const PathEnd *end) {
    double length = sumo_distance(end->next_point, *end->point);
    if (end->extension > 0 && length > 0)
        *end->point = sumo_mix(*end->point, end->next_point, -end->extension / length);
}

bool nf_sumo_build_footpaths(Sumo *sumo, nfk_network_def *def) {
    nfk_footpath_def *footpaths = nf_sumo_allocate(sumo, (sumo->lanes.count + 1) * sizeof *footpaths);
    PathEnd *ends = nf_sumo_allocate(sumo, (2 * sumo->lanes.count + 1) * sizeof *ends);
    if (!footpaths || !ends) return false;
    def->footpaths = footpaths;
    def->footpath_count = list_footpaths(sumo, footpaths, ends);
    for (size_t i = 0; i < sumo->connections.count; i++)
        join(sumo, footpaths, (const SumoConnection *)sumo->connections.items + i);

    size_t total = 2 * (size_t)def->footpath_count;
    qsort(ends, total, sizeof *ends, compare_corners);
    for (size_t first = 0, count; first < total; first += count) {
        count = 1;
        while (*ends[first].corner && first + count < total && *ends[first + count].corner == *ends[first].corner)
            count++;
        shape_corner(sumo, ends + first, count);
    }
    for (size_t i = 0; i < total; i++) extend(&ends[i]);
    return true;
}
