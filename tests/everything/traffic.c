// The scene's roads: a crossroads with signals, a stop sign and a level crossing, and one vehicle of every type.
#include "everything.h"

static void lay_roads(nfk_world *world) {
    const nfk_vec3 high[] = {ground(-90, -5), ground(140, -5)}, mill[] = {ground(-30, -90), ground(-30, 60)};
    const nfk_vec3 lane[] = {ground(90, -5), ground(90, -40), ground(-30, -40)};
    const nfk_vec3 rail[] = {ground(-110, -70), ground(60, -70)};
    const nfk_road_def streets[] = {
        {.name = "high", .points = high, .point_count = 2, .lanes = 2, .pavements = 1},
        {.name = "mill", .points = mill, .point_count = 2},
        {.name = "lane", .points = lane, .point_count = 3},
        {.points = rail, .point_count = 2, .rail = 1},
    };
    const nfk_junction_def junctions[] = {
        {.name = "cross", .position = ground(-30, -5), .control = NFK_CONTROL_SIGNALS, .green = 6},
        {.position = ground(90, -5), .control = NFK_CONTROL_STOP},
    };
    nfk_roads_def roads = nfk_roads_defaults();
    roads.roads = streets;
    roads.road_count = LENGTH_OF(streets);
    roads.junctions = junctions;
    roads.junction_count = LENGTH_OF(junctions);
    MUST(world, nfk_roads_set(world, &roads));
}

static void add_through(nfk_world *world, uint32_t type, const char *name, const nfk_vec3 *points, uint32_t count) {
    nfk_vehicle_def def = nfk_vehicle_defaults(world, type);
    def.name = name;
    def.points = points;
    def.point_count = count;
    if (type == NFK_VEHICLE_CAR) def.job = NFK_JOB_SHUTTLE;
    if (type == NFK_VEHICLE_TRAIN) def.wagon_count = 1;
    MUST(world, nfk_vehicle_create(world, &def, NULL));
}

// A bus that stands at its stop, and a police car that chases it there.
static void add_orders(nfk_world *world) {
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR), police = def;
    def.job = NFK_JOB_CIRCUIT;
    def.points = (nfk_vec3[]){ground(20, -40), ground(60, -40)};
    def.waits = (double[]){20, 0};
    def.point_count = 2;
    def.placed = 1;
    def.position = ground(0, -38.4);
    def.start_speed = 5;
    MUST(world, nfk_vehicle_create(world, &def, &police.quarry));
    police.job = NFK_JOB_PURSUE;
    police.emergency = 1;
    MUST(world, nfk_vehicle_create(world, &police, NULL));
}

void add_joiner(nfk_world *world) {
    nfk_agent_def agent = nfk_agent_defaults(world);
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_PEDESTRIAN);
    agent.position = ground(66, 14);
    MUST(world, nfk_agent_create(world, &agent, &def.body));
    MUST(world, nfk_vehicle_create(world, &def, NULL));
}

void build_traffic(nfk_world *world) {
    const nfk_vec3 line[] = {ground(-65, -70), ground(40, -70)}, stops[] = {ground(30, -40), ground(30, -5)};
    const nfk_vec3 sea[] = {ground(0, 100), ground(200, 120), ground(90, 260)};
    const nfk_vec3 sky[] = {ground(0, -200), ground(400, -200), {600, 80, 300}, {-400, 60, 200}};
    lay_roads(world);
    add_through(world, NFK_VEHICLE_TRAIN, "train", line, LENGTH_OF(line));
    add_through(world, NFK_VEHICLE_CAR, "taxi", stops, LENGTH_OF(stops));
    add_through(world, NFK_VEHICLE_SHIP, "ship", sea, LENGTH_OF(sea));
    add_through(world, NFK_VEHICLE_PLANE, "plane", sky, LENGTH_OF(sky));
    for (uint32_t i = 0; i < 9; i++) {
        nfk_vehicle_def def = nfk_vehicle_defaults(world, i < 6 ? NFK_VEHICLE_CAR : NFK_VEHICLE_PEDESTRIAN);
        MUST(world, nfk_vehicle_create(world, &def, NULL));
    }

    static const char *const ends[] = {"high#0", "high#1"};
    nfk_vehicle_def trip = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
    trip.job = NFK_JOB_TRIP;
    trip.roads = ends;
    trip.road_count = LENGTH_OF(ends);
    trip.depart = 8;
    MUST(world, nfk_vehicle_create(world, &trip, NULL));
    add_orders(world);
}
