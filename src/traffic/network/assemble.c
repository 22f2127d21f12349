// The network builder. It collects lanes and signals, and then adds the corners and swerves that follow from them.
#include <string.h>

#include "traffic/network/network.h"

#define MIN_SEGMENT 0.01 // metres
#define SWERVE_SPEED 8.0 // metres a second
#define SWERVE_RUN 6.0   // metres forwards for each metre across
#define NEVER_SWERVE (NFK_USER_TRAM | NFK_USER_TRAIN)

bool nf_builder_add_text(NetworkBuilder *builder, const char *text, uint32_t *start) {
    *start = builder->network.texts.count;
    return ARRAY_APPEND(builder->memory, &builder->network.texts, text, (uint32_t)strlen(text) + 1);
}

bool nf_builder_add_road(NetworkBuilder *builder, const char *name) {
    Road road = {.lanes.first = builder->network.lanes.count};
    return nf_builder_add_text(builder, name, &road.name) && ARRAY_PUSH(builder->memory, &builder->network.roads, road);
}

static void curve_between(const Network *network, const Lane *connector, Vec3 points[CURVE_POINTS]) {
    const Lane *from = lane_at(network, connector->from), *to = lane_at(network, connector->to);
    Vec3 start = nf_lane_point(network, from, from->length), end = nf_lane_point(network, to, 0);
    Vec2 leaving = nf_lane_direction(network, from, from->length), arriving = nf_lane_direction(network, to, 0);
    // Pedestrians cut straight across to a crosswalk, but follow the kerb from one pavement to the next.
    if (from->kind == LANE_CROSSWALK || to->kind == LANE_CROSSWALK) leaving = arriving = heading(start, end);
    nf_curve(start, leaving, end, arriving, points);
}

// Repeated points are dropped, but a lane always keeps two.
bool nf_builder_reshape(NetworkBuilder *builder, Lane *lane, const Vec3 *points, uint32_t count) {
    NF_ASSERT(count > 0);
    Network *network = &builder->network;
    if (!nf_builder_make_room_for_vertices(builder, count + 1)) return false;
    Vertex *vertices = &network->vertices.items[network->vertices.count];
    uint32_t kept = 1;
    vertices[0] = (Vertex){.at = points[0]};
    for (uint32_t i = 1; i < count; i++) {
        if (ground_distance(vertices[kept - 1].at, points[i]) >= MIN_SEGMENT)
            vertices[kept++] = (Vertex){.at = points[i]};
    }
    if (kept == 1) vertices[kept++] = (Vertex){.at = points[count - 1]};
    lane->shape = (Span){network->vertices.count, kept};
    network->vertices.count += kept;
    nf_lane_measure(network, lane);
    return true;
}

bool nf_builder_add_lane(NetworkBuilder *builder, Lane lane, const Vec3 *points, uint32_t count) {
    NF_ASSERT(is_connector(&lane) || (count > 0 && builder->network.roads.count > 0));
    Network *network = &builder->network;
    Vec3 curve[CURVE_POINTS];
    if (count == 0) {
        curve_between(network, &lane, curve);
        points = curve;
        count = CURVE_POINTS;
    }
    if (!nf_builder_reshape(builder, &lane, points, count)) return false;
    if (!is_connector(&lane)) {
        lane.road = network->roads.count - 1;
        network->roads.items[lane.road].lanes.count++;
    }
    return ARRAY_PUSH(builder->memory, &network->lanes, lane);
}

static void reverse_last_lane(Network *network) {
    Lane *lane = &network->lanes.items[network->lanes.count - 1];
    Vertex *low = &network->vertices.items[lane->shape.first], *high = low + lane->shape.count - 1;
    for (; low < high; low++, high--) {
        Vertex kept = *low;
        *low = *high;
        *high = kept;
    }
    nf_lane_measure(network, lane);
}

bool nf_builder_add_footpath(NetworkBuilder *builder, Lane lane, const Vec3 *points, uint32_t count,
                             const uint32_t corners[2]) {
    uint32_t there = builder->network.lanes.count, back = there + 1;
    for (int way = 0; way < 2; way++) {
        if (!nf_builder_add_road(builder, "") || !nf_builder_add_lane(builder, lane, points, count)) return false;
    }
    reverse_last_lane(&builder->network);
    if (!corners) return true;
    return ARRAY_PUSH(builder->memory, &builder->ends, (PathEnd){corners[0], back, there}) &&
           ARRAY_PUSH(builder->memory, &builder->ends, (PathEnd){corners[1], there, back});
}

bool nf_builder_add_signal(NetworkBuilder *builder, const char *name, double offset) {
    Signal signal = {.phases.first = builder->network.phases.count, .offset = offset};
    return nf_builder_add_text(builder, name, &signal.name) &&
           ARRAY_PUSH(builder->memory, &builder->network.signals, signal);
}

bool nf_builder_add_phase(NetworkBuilder *builder, const char *lights, double seconds) {
    NF_ASSERT(builder->network.signals.count > 0 && seconds > 0);
    Signal *signal = &builder->network.signals.items[builder->network.signals.count - 1];
    SignalPhase phase = {.seconds = seconds, .min_seconds = seconds, .max_seconds = seconds};
    signal->phases.count++;
    signal->light_count = (uint32_t)strlen(lights);
    return nf_builder_add_text(builder, lights, &phase.lights) &&
           ARRAY_PUSH(builder->memory, &builder->network.phases, phase);
}

static int compare_ends(const void *a, const void *b) {
    const PathEnd *first = a, *second = b;
    return first->corner != second->corner ? COMPARE(first->corner, second->corner)
                                           : COMPARE(first->arriving, second->arriving);
}

// Joins each footpath at a corner to each of the others. Pedestrians turn back only at a dead end.
static bool join_corner(NetworkBuilder *builder, const PathEnd *ends, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < count; j++) {
            Lane corner = plain_lane(CONNECTOR_CORNER, NFK_USER_PEDESTRIAN, PAVEMENT_WIDTH, TOWN_SPEED);
            corner.from = ends[i].arriving;
            corner.to = ends[j].leaving;
            if ((i != j || count == 1) && !nf_builder_add_lane(builder, corner, NULL, 0)) return false;
        }
    }
    return true;
}

static bool add_corners(NetworkBuilder *builder) {
    ARRAY_SORT(&builder->ends, compare_ends);
    for (uint32_t first = 0, count; first < builder->ends.count; first += count) {
        const PathEnd *ends = &builder->ends.items[first];
        count = 1;
        while (ends->corner && first + count < builder->ends.count && ends[count].corner == ends->corner) count++;
        if (!join_corner(builder, ends, count)) return false;
    }
    builder->ends.count = 0;
    return true;
}

static uint32_t users_towards(const Network *network, const Lane *lane, uint32_t road) {
    uint32_t users = 0;
    for (uint32_t i = 0; i < lane->exits.count; i++) {
        uint32_t connector = connector_in(network, lane->exits, i);
        if (road_after(network, connector) == road) users |= lane_at(network, connector)->users;
    }
    return users;
}

// The users of `lane` that have no turn to this turn's road, either from `lane` or from a lane between the two.
static uint32_t stranded_users(const Network *network, uint32_t lane, uint32_t turn) {
    uint32_t users = lane_at(network, lane)->users & lane_at(network, turn)->users & ~(uint32_t)NEVER_SWERVE;
    uint32_t proper = lane_at(network, turn)->from;
    for (uint32_t between = lane; between != proper; between = between < proper ? between + 1 : between - 1) {
        users &= ~users_towards(network, lane_at(network, between), road_after(network, turn));
    }
    return lane == proper ? 0 : users;
}

// Metres along a turn at which a swerve from the end of `lane` joins it. That is before the turn doubles back, since a
// wider loop than the turn's own would reach beyond a dead end.
static double joining_point(const Network *network, const Lane *lane, const Lane *turn) {
    const Vertex *vertices = &network->vertices.items[turn->shape.first];
    double along = SWERVE_RUN * ground_distance(nf_lane_point(network, lane, lane->length), vertices[0].at);
    Vec2 leaving = nf_lane_direction(network, lane, lane->length);
    for (uint32_t i = 1; i + 1 < turn->shape.count && vertices[i].along < along; i++) {
        if (dot(leaving, heading(vertices[i].at, vertices[i + 1].at)) < 0) return vertices[i].along;
    }
    return along;
}

// A swerve takes its turn's course as soon as it can, because only that is known to keep to the tarmac.
static bool add_swerve(NetworkBuilder *builder, Lane swerve, const Lane *turn) {
    const Network *network = &builder->network;
    const Lane *lane = lane_at(network, swerve.from);
    double joins = joining_point(network, lane, turn);
    if (joins >= turn->length) return nf_builder_add_lane(builder, swerve, NULL, 0);
    Vec2 arriving = heading(nf_lane_point(network, turn, joins - 1), nf_lane_point(network, turn, joins + 1));
    Vec3 points[2 * CURVE_POINTS];
    nf_curve(nf_lane_point(network, lane, lane->length), nf_lane_direction(network, lane, lane->length),
             nf_lane_point(network, turn, joins), arriving, points);
    for (int i = 1; i <= CURVE_POINTS; i++)
        points[CURVE_POINTS + i - 1] = nf_lane_point(network, turn, joins + (turn->length - joins) * i / CURVE_POINTS);
    return nf_builder_add_lane(builder, swerve, points, 2 * CURVE_POINTS);
}

// With swerves, every lane leads wherever its road does, so no car depends on a gap to change lane. Without them, two
// cars that each want the other's lane would lock a street.
static bool add_swerves(NetworkBuilder *builder, uint32_t first_lane) {
    const Network *network = &builder->network;
    for (uint32_t turn = first_lane, count = network->lanes.count; turn < count; turn++) {
        if (lane_at(network, turn)->kind != CONNECTOR_TURN) continue;
        Span lanes = network->roads.items[lane_at(network, lane_at(network, turn)->from)->road].lanes;
        for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
            Lane swerve = *lane_at(network, turn);
            swerve.kind = CONNECTOR_SWERVE;
            swerve.from = lane;
            swerve.users = stranded_users(network, lane, turn);
            swerve.speed = min_of(swerve.speed, SWERVE_SPEED);
            if (swerve.users && !add_swerve(builder, swerve, lane_at(network, turn))) return false;
        }
    }
    return true;
}

bool nf_builder_finish(NetworkBuilder *builder, uint32_t first_lane) {
    Network *network = &builder->network;
    uint32_t connected = network->connectors.count;
    if (!add_corners(builder) || !nf_network_connect(builder->memory, network, first_lane) ||
        !add_swerves(builder, first_lane))
        return false;
    network->connectors.count = connected;
    return nf_network_connect(builder->memory, network, first_lane);
}

void nf_builder_free(NetworkBuilder *builder) {
    nf_network_free(builder->memory, &builder->network);
    ARRAY_FREE(builder->memory, &builder->ends);
    ARRAY_FREE(builder->memory, &builder->trims);
    ARRAY_FREE(builder->memory, &builder->twins);
    nf_lane_survey_free(builder->memory, &builder->survey);
}
