// Random towns with people, obstacles, orders and changes of road. Nothing touches or jumps, a loaded copy does the
// same, and once the meddling ends every vehicle gets going again. NAVFOLK_SEEDS sets how many towns are tried.
#include "town.h"

#define MAX_VEHICLES 64
#define ROUNDS 40
#define ROUND_SECONDS 5
// Metres from any car, and from any pedestrian, at which something is put down, so that all can stop for it.
#define CLEARANCE 45.0
#define WALKING_CLEARANCE 30.0

typedef struct {
    nfk_world *world;
    uint64_t chance;
} Meddler;

static uint32_t draw(Meddler *meddler, uint32_t count) {
    return random_below(&meddler->chance, count);
}

static nfk_vehicle any_car(Meddler *meddler) {
    char name[16];
    snprintf(name, sizeof name, "car%u", 1 + draw(meddler, 30));
    return nfk_vehicle_find(meddler->world, draw(meddler, 12) ? name : "bus");
}

// A point in the middle of a lane for those users.
static nfk_vec3 any_address(Meddler *meddler, uint32_t users) {
    uint32_t lane = 0;
    nfk_vec3 near = {0}, points[256];
    do {
        near.x = draw(meddler, 400) - 70.0;
        near.z = draw(meddler, 400) - 70.0;
    } while (nfk_lane_near(meddler->world, near, users, &lane) != NFK_OK);
    uint32_t segment = draw(meddler, nfk_lane_get_points(meddler->world, lane, points, COUNT_OF(points)) - 1);
    double share = draw(meddler, 100) / 100.0;
    nfk_vec3 from = points[segment], to = points[segment + 1];
    return XZ(from.x + share * (to.x - from.x), from.z + share * (to.z - from.z));
}

static bool is_deserted(nfk_world *world, nfk_vec3 point) {
    nfk_vehicle vehicles[MAX_VEHICLES];
    for (uint32_t i = nfk_vehicle_list(world, vehicles, MAX_VEHICLES); i-- > 0;) {
        nfk_vec3 at = pose_of(world, vehicles[i]).position;
        bool is_car = info_of(world, vehicles[i]).type == NFK_VEHICLE_CAR;
        if (hypot(at.x - point.x, at.z - point.z) < (is_car ? CLEARANCE : WALKING_CLEARANCE)) return false;
    }
    return true;
}

static void put_something_down(Meddler *meddler) {
    nfk_vec3 point = any_address(meddler, draw(meddler, 3) ? NFK_USER_CAR : NFK_USER_PEDESTRIAN);
    if (!is_deserted(meddler->world, point)) return;
    if (draw(meddler, 3) == 0) {
        add_player(meddler->world, point);
    } else {
        double size = (double[]){0.5, 1.5, 1.5, 7}[draw(meddler, 4)];
        add_box(meddler->world, point, size, size);
    }
}

static void give_order(Meddler *meddler) {
    nfk_world *world = meddler->world;
    nfk_vehicle car = any_car(meddler), other = any_car(meddler);
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
    nfk_vec3 points[2] = {any_address(meddler, NFK_USER_CAR), XZ(0, 0)};
    nfk_vehicle_traits traits;
    assert_ok(nfk_vehicle_get_traits(world, car, &traits, sizeof traits));
    switch (draw(meddler, 5)) {
    case 0: assert_ok(nfk_vehicle_go_to(world, car, points[0])); return;
    case 1: nfk_vehicle_pursue(world, car, other); return;
    case 2: traits.emergency = !traits.emergency; break;
    case 3: traits.speed = 4 + draw(meddler, 20); break;
    default:
        points[1] = any_address(meddler, NFK_USER_CAR);
        def.job = NFK_JOB_SHUTTLE;
        def.points = points;
        def.waits = (double[]){5, 30};
        def.point_count = 2;
        nfk_vehicle_set_job(world, car, &def);
    }
    assert_ok(nfk_vehicle_set_traits(world, car, &traits));
}

static void send_pedestrian(Meddler *meddler) {
    char name[16];
    snprintf(name, sizeof name, "pedestrian%u", 1 + draw(meddler, 20));
    nfk_vec3 goal = any_address(meddler, NFK_USER_PEDESTRIAN);
    assert_ok(nfk_vehicle_go_to(meddler->world, nfk_vehicle_find(meddler->world, name), goal));
}

// A change may be refused, such as a road that leaves too little room for a roundabout.
static void change_roads(Meddler *meddler) {
    char name[16];
    double at = -50.0 - 5 * draw(meddler, 4);
    bool is_upright = draw(meddler, 2);
    const nfk_vec3 line[] = {is_upright ? XZ(at, -30) : XZ(-45, at), is_upright ? XZ(at, 330) : XZ(330, at)};
    nfk_road_def road = {
        .name = "new", .points = line, .point_count = 2, .lanes = 1 + draw(meddler, 2), .pavements = 1};
    nfk_junction_def junction = {.position = XZ(0, 0), .control = draw(meddler, 5)};
    snprintf(name, sizeof name, "road%u", 1 + draw(meddler, 6));
    switch (draw(meddler, 5)) {
    case 0: nfk_road_remove(meddler->world, draw(meddler, 3) ? road.name : name); return;
    case 1: nfk_junction_set(meddler->world, &junction, sizeof junction); return;
    case 2: road = (nfk_road_def){.name = name, .lanes = road.lanes, .pavements = 1}; break;
    default: break;
    }
    nfk_road_set(meddler->world, &road, sizeof road);
}

// In every other town the roads change so often that the changes pile up.
static void meddle(nfk_world *world, uint64_t seed, int round) {
    Meddler meddler = {world, (seed * ROUNDS + round) * 7919 + 3};
    give_order(&meddler);
    if (draw(&meddler, 4) == 0) send_pedestrian(&meddler);
    put_something_down(&meddler);
    if (draw(&meddler, seed % 2 ? 2 : 8) == 0) change_roads(&meddler);
}

static void clear_up(nfk_world *world) {
    nfk_obstacle obstacle;
    while (nfk_obstacle_list(world, &obstacle, 1)) assert_ok(nfk_obstacle_destroy(world, obstacle));
    nfk_agent agents[2 * MAX_VEHICLES];
    for (uint32_t i = nfk_agent_list(world, agents, COUNT_OF(agents)); i-- > 0;) {
        if (!nfk_agent_name(world, agents[i])[0]) assert_ok(nfk_agent_destroy(world, agents[i]));
    }
    nfk_vehicle vehicles[MAX_VEHICLES];
    for (uint32_t i = nfk_vehicle_list(world, vehicles, MAX_VEHICLES); i-- > 0;) {
        if (info_of(world, vehicles[i]).type != NFK_VEHICLE_TRAIN)
            assert_ok(nfk_vehicle_set_job(world, vehicles[i], NULL));
    }
}

// Nothing that has been put down may hold a change up.
static void check_change_takes_over(nfk_world *world) {
    for (int minute = 0; minute < 20 && nfk_roads_are_changing(world); minute++) run_for(world, 60);
    assert_false(nfk_roads_are_changing(world));
}

// A car whose road has gone from under it, with no other in reach, has said `no_path` and has nowhere to go.
static bool is_out_of_reach(nfk_world *world, nfk_vehicle_info info, nfk_vec3 at) {
    uint32_t lane = 0;
    return info.type == NFK_VEHICLE_CAR && info.wait == NFK_WAIT_NO_ROUTE &&
           nfk_lane_near(world, at, NFK_USER_CAR, &lane) != NFK_OK;
}

static void check_all_get_going(nfk_world *world) {
    nfk_vehicle vehicles[MAX_VEHICLES];
    run_for(world, 180);
    assert_int_equal(nfk_vehicle_list(world, vehicles, MAX_VEHICLES), 52);
    for (uint32_t i = 0; i < 52; i++) {
        nfk_vehicle_info info = info_of(world, vehicles[i]);
        nfk_vec3 at = pose_of(world, vehicles[i]).position;
        if (info.waited < 170 || is_out_of_reach(world, info, at)) continue;
        fail_msg("\"%s\" has stood for %.0f s at (%.1f, %.1f): %s, for \"%s\"", nfk_vehicle_name(world, vehicles[i]),
                 info.waited, at.x, at.z, nfk_wait_name(info.wait), nfk_vehicle_name(world, info.for_vehicle));
    }
}

static void meddle_with_town(long seed) {
    nfk_world *world = make_random_town(seed, nfk_world_defaults());
    assert_ok(nfk_navmesh_bake(world, 0.25)); // for pedestrians whose pavement goes
    print_message("town %ld\n", seed);
    run_for(world, 5);
    for (int round = 0; round < ROUNDS; round++) {
        meddle(world, seed, round);
        nfk_world *copy = round % 8 == seed % 8 ? reload(world) : NULL;
        assert_between(run_for(world, ROUND_SECONDS).hardest_braking, 0, 8.51);
        if (!copy) continue;
        step_for(copy, ROUND_SECONDS);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        nfk_world_destroy(copy);
    }
    check_change_takes_over(world);
    clear_up(world);
    check_all_get_going(world);
    nfk_world_destroy(world);
}

static void test_random_towns_bear_any_meddling(void **state) {
    const char *seeds = getenv("NAVFOLK_SEEDS"), *first = getenv("NAVFOLK_FIRST_SEED");
    long count = seeds ? strtol(seeds, NULL, 10) : 2;
    for (long seed = first ? strtol(first, NULL, 10) : 0; count > 0; count--) meddle_with_town(seed++);
}

// In this town a car passes by the oncoming lane at a dead end, behind one that wants to merge and then to turn into
// it.
static void test_a_car_that_passes_does_not_wait_for_one_that_merges(void **state) {
    meddle_with_town(30213);
}

// In this town a bus passes two parked cars, behind a car that pulls in between them.
static void test_a_parked_car_does_not_wait_for_a_passing_one_that_queues_behind_it(void **state) {
    meddle_with_town(40021);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_towns_bear_any_meddling),
        cmocka_unit_test(test_a_car_that_passes_does_not_wait_for_one_that_merges),
        cmocka_unit_test(test_a_parked_car_does_not_wait_for_a_passing_one_that_queues_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
