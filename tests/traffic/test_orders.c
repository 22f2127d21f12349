// Orders for vehicles: goals, waits, new jobs and traits, pursuit and sirens.
#include "town.h"

#define STREET "roads: [{name: high, points: [[0, 0], [600, 0]], speed: 14}]"
#define GRID "tiles: {size: 60, map: \"#####\\n#.#.#\\n#####\\n#.#.#\\n#####\"}"
#define CROSSROADS \
    "roads: [{name: high, points: [[0, 0], [600, 0]]}, {name: mill, points: [[300, -200], [300, 200]]}], " \
    "junctions: [{at: [300, 0], control: signals}]"

static double distance_to(nfk_world *world, nfk_vehicle vehicle, nfk_vec3 point) {
    nfk_vec3 at = pose_of(world, vehicle).position;
    return hypot(at.x - point.x, at.z - point.z);
}

static nfk_vehicle_traits traits_of(nfk_world *world, nfk_vehicle vehicle) {
    nfk_vehicle_traits traits;
    assert_ok(nfk_vehicle_get_traits(world, vehicle, &traits, sizeof traits));
    return traits;
}

// Seconds for which a vehicle stands at checkpoints during a run.
static double seconds_at_stops(nfk_world *world, nfk_vehicle vehicle, int seconds) {
    int steps = 0;
    for (int i = 0; i < seconds * RATE; i++) {
        run_for(world, 1.0 / RATE);
        steps += is_present(world, vehicle) && pose_of(world, vehicle).speed == 0 &&
                 info_of(world, vehicle).wait == NFK_WAIT_CHECKPOINT;
    }
    return (double)steps / RATE;
}

static void test_a_car_sent_at_any_moment_pulls_up_at_its_goal_and_stays(void **state) {
    for (int seconds = 0; seconds < 40; seconds += 3) {
        nfk_world *world = make_town("{" GRID ", vehicles: [{name: taxi, at: [20, 1.6]}]}");
        nfk_vehicle taxi = nfk_vehicle_find(world, "taxi");
        nfk_vec3 goal = XZ(70 + seconds, seconds % 2 ? 1.6 : -1.6);
        run_for(world, seconds);
        assert_ok(nfk_vehicle_go_to(world, taxi, goal));
        Report report = run_for(world, 130);
        assert_int_equal(report.events[NFK_EVENT_ARRIVED], 1);
        assert_between(report.hardest_braking, 0, 5);
        assert_between(distance_to(world, taxi, goal), 0, 0.2);
        assert_int_equal(info_of(world, taxi).wait, NFK_WAIT_PARKED);
        nfk_world_destroy(world);
    }
}

static void test_a_goal_is_reached_in_the_kerb_lane_and_can_be_left(void **state) {
    nfk_world *world = make_town(
        "{roads: [{points: [[0, 0], [600, 0]], lanes: 3}], vehicles: [{name: taxi, at: [20, 1.6], goal: [400, 12]}]}");
    nfk_vehicle taxi = nfk_vehicle_find(world, "taxi");
    assert_int_equal(run_for(world, 240).events[NFK_EVENT_STUCK], 0);
    assert_between(distance_to(world, taxi, XZ(400, 8)), 0, 0.2);
    nfk_world *copy = restart(world);
    assert_int_equal(run_for(copy, 5).events[NFK_EVENT_ARRIVED], 0);
    assert_ok(nfk_vehicle_set_job(copy, taxi, NULL));
    run_for(copy, 10);
    assert_between(pose_of(copy, taxi).speed, 10, 14);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void test_two_cars_with_one_goal_both_arrive(void **state) {
    nfk_world *world = make_town(
        "{" STREET ", vehicles: [{at: [20, 1.6], goal: [200, 1.6]}, {name: second, at: [5, 1.6], goal: [200, 1.6]}]}");
    assert_int_equal(run_for(world, 40).events[NFK_EVENT_ARRIVED], 2);
    assert_between(pose_of(world, nfk_vehicle_find(world, "second")).position.x, 190, 195);
    nfk_world_destroy(world);
}

static void test_no_car_is_left_in_the_junction_behind_one_that_parks_just_beyond_it(void **state) {
    for (int seconds = 0; seconds <= 12; seconds += 2) {
        nfk_world *world =
            make_town("{roads: [{name: high, points: [[0, 0], [400, 0]]}, {points: [[100, -90], [100, 90]]}]}");
        nfk_vehicle cars[4];
        for (int i = 0; i < 4; i++) cars[i] = send_car(world, "high#0", "high#1", 50 - 8 * i);
        run_for(world, 0.1 + seconds / 2.0);
        assert_ok(nfk_vehicle_go_to(world, cars[0], XZ(112, 1.6)));
        run_for(world, 30);
        for (int i = 1; i < 4; i++) {
            if (is_present(world, cars[i]) && pose_of(world, cars[i]).speed == 0)
                assert_between(fabs(pose_of(world, cars[i]).position.x - 100), 8.4, 300);
        }
        nfk_world_destroy(world);
    }
}

static void test_buses_and_trains_keep_their_waits_and_timetables(void **state) {
    nfk_world *world = make_town("{" STREET ", vehicles: [{name: bus, length: 12, at: [20, 1.6], checkpoints: [{to: "
                                 "[100, 1.6], wait: 20}, {to: [200, 1.6], until: 70}, [590, 1.6]]}]}");
    nfk_vehicle bus = nfk_vehicle_find(world, "bus");
    assert_between(seconds_at_stops(world, bus, 40), 19.8, 20.3);
    run_for(world, 29.5);
    assert_between(distance_to(world, bus, XZ(200, 1.6)), 0, 0.2);
    run_for(world, 2);
    assert_between(pose_of(world, bus).speed, 2, 5);
    nfk_world_destroy(world);

    world = make_town("{rails: [{points: [[0, 0], [900, 0]]}], trains: [{name: ic, checkpoints: [[50, 0], {to: [300, "
                      "0], wait: 30}, [800, 0]]}]}");
    nfk_vehicle train = nfk_vehicle_find(world, "ic");
    assert_between(seconds_at_stops(world, train, 55), 5, 30);
    assert_between(pose_of(world, train).position.x, 290.8, 291.1);
    assert_between(seconds_at_stops(world, train, 40), 1, 25);
    assert_between(pose_of(world, train).position.x, 400, 800);
    nfk_world_destroy(world);
}

static void test_trips_and_fixed_routes_serve_their_stops_and_then_leave(void **state) {
    static const char *const roads[] = {"row0.0#0", "column2.0#0", "row2.0#1", "column4.0#1"};
    for (uint32_t job = NFK_JOB_TRIP; job <= NFK_JOB_ROUTE; job++) {
        nfk_world *world = make_town("{" GRID "}");
        nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
        def.job = job;
        def.roads = roads;
        def.road_count = COUNT_OF(roads);
        def.points = (nfk_vec3[]){XZ(60, 1.6), XZ(118.4, 60), XZ(238.4, 180)};
        def.waits = (double[]){4, 0, 6};
        def.point_count = 3;
        nfk_vehicle bus = add_vehicle(world, def);
        double stood = seconds_at_stops(world, bus, 20);
        nfk_world *copy = reload(world);
        assert_between(stood + seconds_at_stops(world, bus, 80), 9.8, 10.5);
        assert_false(is_present(world, bus));
        Report report = run_for(copy, 80);
        assert_int_equal(report.events[NFK_EVENT_ARRIVED], 1);
        assert_int_equal(report.last[NFK_EVENT_CHECKPOINT].index, 2);
        assert_int_equal(nfk_world_hash(world), nfk_world_hash(copy));
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

static void test_a_pedestrian_and_a_train_take_new_jobs(void **state) {
    nfk_world *world =
        make_town("{roads: [{points: [[0, 0], [80, 0]], pavements: true}], pedestrians: 1, rails: [{points: [[0, 50], "
                  "[2000, 50]]}], trains: [{name: ic, wagons: 2, checkpoints: [[100, 50], [900, 50]]}]}");
    nfk_vehicle person = nfk_vehicle_find(world, "pedestrian1"), train = nfk_vehicle_find(world, "ic");
    run_for(world, 20);
    nfk_vec3 goal = XZ(40, pose_of(world, person).position.z);
    assert_ok(nfk_vehicle_go_to(world, person, goal));
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_TRAIN);
    def.points = (nfk_vec3[]){XZ(120, 50), XZ(230, 50)};
    def.point_count = 2;
    assert_int_equal(nfk_vehicle_set_job(world, train, &def), NFK_BLOCKED);
    def.points = (nfk_vec3[]){XZ(120, 50), XZ(1500, 50)};
    def.waits = (double[]){0, 500};
    assert_ok(nfk_vehicle_set_job(world, train, &def));
    assert_int_equal(run_for(world, 150).events[NFK_EVENT_ARRIVED], 1);
    assert_between(distance_to(world, person, goal), 0, 1.5);
    assert_between(pose_of(world, train).position.x, 1490.8, 1491.1);
    nfk_world_destroy(world);
}

static void test_a_car_starts_at_speed_and_changes_its_traits(void **state) {
    nfk_world *world =
        make_town("{" STREET ", vehicles: [{name: car, at: [500, 0], facing: [-1, 0], start_speed: 14}]}");
    nfk_vehicle car = nfk_vehicle_find(world, "car");
    assert_between(pose_of(world, car).speed, 14, 14);
    assert_between(pose_of(world, car).facing.x, -1, -1);
    nfk_vehicle_traits traits = traits_of(world, car);
    traits.speed = 4;
    traits.length = 6;
    assert_ok(nfk_vehicle_set_traits(world, car, &traits));
    assert_between(traits_of(world, car).speed, 4, 4);
    assert_between(run_for(world, 6).hardest_braking, 1, 4.5);
    assert_between(pose_of(world, car).speed, 4, 4);
    assert_between(pose_of(world, car).length, 6, 6);
    traits.length = 400;
    assert_int_equal(nfk_vehicle_set_traits(world, car, &traits), NFK_BLOCKED);
    traits.length = NAN;
    assert_int_equal(nfk_vehicle_set_traits(world, car, &traits), NFK_INVALID);
    nfk_world_destroy(world);
}

static void test_a_pursuer_catches_its_quarry_and_keeps_up(void **state) {
    nfk_world *world = make_town("{" GRID ", cars: 6, vehicles: [{name: police, at: [20, 1.6], pursue: thief, "
                                 "emergency: true}, {name: thief, at: [200, 241.6], speed: 9}]}");
    nfk_vehicle police = nfk_vehicle_find(world, "police"), thief = nfk_vehicle_find(world, "thief");
    assert_true(run_for(world, 120).events[NFK_EVENT_ARRIVED] > 0);
    for (int i = 0; i < 10; i++) {
        run_for(world, 10);
        assert_between(distance_to(world, police, pose_of(world, thief).position), 0, 70);
    }
    assert_ok(nfk_vehicle_destroy(world, thief));
    assert_int_equal(run_for(world, 1).last[NFK_EVENT_NO_PATH].cause, NFK_CAUSE_LEADER_GONE);
    assert_int_equal(info_of(world, police).job, NFK_JOB_ROAM);

    nfk_agent runner = add_player(world, XZ(60, 126));
    assert_ok(nfk_vehicle_pursue_agent(world, police, runner));
    run_for(world, 70);
    assert_between(distance_to(world, police, XZ(60, 126)), 0, 8);
    assert_ok(nfk_agent_teleport(world, runner, XZ(180, -6)));
    assert_int_equal(run_for(world, 70).events[NFK_EVENT_ARRIVED], 1);
    assert_between(distance_to(world, police, XZ(180, -6)), 0, 8);
    nfk_world_destroy(world);
}

static void test_an_emergency_vehicle_speeds_and_crosses_on_red_with_care(void **state) {
    nfk_world *world =
        make_town("{" CROSSROADS ", vehicles: [{name: siren, at: [20, 1.6], goal: [500, 1.6], emergency: true}]}");
    nfk_vehicle siren = nfk_vehicle_find(world, "siren");
    assert_ok(nfk_signal_hold(world, 1, 3)); // all red
    run_for(world, 11);
    assert_between(pose_of(world, siren).speed, 19, 21);
    assert_true(pose_of(world, siren).lights & NFK_LIGHT_SIREN);
    double slowest = INFINITY;
    while (pose_of(world, siren).position.x < 300 && nfk_world_time(world) < 40) {
        run_for(world, 0.1);
        slowest = fmin(slowest, pose_of(world, siren).speed);
    }
    assert_between(slowest, 1, 6);
    nfk_world_destroy(world);
}

static void test_cars_make_way_on_one_lane_and_on_two(void **state) {
    for (int lanes = 1; lanes <= 2; lanes++) {
        char text[512];
        snprintf(
            text, sizeof text,
            "{roads: [{points: [[0, 0], [900, 0]], lanes: %d}], vehicles: [{name: siren, at: [20, 1.6], goal: [850, "
            "1.6], emergency: true}, "
            "{name: van, at: [90, 1.6], goal: [880, 1.6], speed: 8}, {at: [110, 1.6], goal: [870, 1.6], speed: 8}]}",
            lanes);
        nfk_world *world = make_town(text);
        run_for(world, 62);
        assert_int_equal(info_of(world, nfk_vehicle_find(world, "siren")).wait, NFK_WAIT_PARKED);
        assert_between(pose_of(world, nfk_vehicle_find(world, "van")).speed, 7, 8);
        nfk_world_destroy(world);
    }
}

static void test_bad_orders_are_refused_and_change_nothing(void **state) {
    nfk_world *world = make_town("{" STREET ", cars: 1, ships: [{name: ferry, trajectory: [[0, 90], [90, 90]]}]}");
    nfk_vehicle car = nfk_vehicle_find(world, "car1");
    uint64_t hash = nfk_world_hash(world);
    assert_int_equal(nfk_vehicle_go_to(world, car, XZ(100, 200)), NFK_OFF_MESH);
    assert_int_equal(nfk_vehicle_go_to(world, nfk_vehicle_find(world, "ferry"), XZ(100, 0)), NFK_INVALID);
    assert_int_equal(nfk_vehicle_pursue(world, car, car), NFK_INVALID);
    assert_int_equal(nfk_vehicle_pursue(world, car, (nfk_vehicle){0}), NFK_INVALID);
    assert_int_equal(nfk_vehicle_pursue_agent(world, car, (nfk_agent){77}), NFK_STALE);
    assert_int_equal(nfk_world_hash(world), hash);
    nfk_world_destroy(world);
    expect_refusal("{" STREET ", vehicles: [{goal: [9, 0], checkpoints: [[9, 0], [90, 0]]}]}", "only one of");
    expect_refusal("{" STREET ", vehicles: [{pursue: nobody}]}", "no vehicle or agent \"nobody\"");
    expect_refusal("{" STREET ", vehicles: [{checkpoints: [{wait: 3}, [90, 0]]}]}", "needs `to`");
}

static void test_an_order_for_another_type_of_vehicle_says_so(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [300, 0]], pavements: true}], pedestrians: 1, "
                                 "rails: [{points: [[0, 50], [300, 50]]}], "
                                 "trains: [{name: local, checkpoints: [[50, 50], [250, 50]]}]}");
    nfk_vehicle train = nfk_vehicle_find(world, "local");
    assert_int_equal(nfk_vehicle_go_to(world, train, XZ(200, 50)), NFK_INVALID);
    assert_non_null(strstr(nfk_world_error(world), "give a train checkpoints"));
    assert_int_equal(nfk_vehicle_pursue(world, nfk_vehicle_find(world, "pedestrian1"), train), NFK_INVALID);
    assert_non_null(strstr(nfk_world_error(world), "only a car"));
    nfk_world_destroy(world);
}

static void test_a_pursuer_passes_a_car_whose_handle_has_the_number_of_its_quarry(void **state) {
    nfk_world *world = make_town("{" STREET ", vehicles: [{name: taxi, at: [190, 1.6], goal: [200, 1.6]}, "
                                 "{name: police, at: [30, 1.6]}]}");
    nfk_agent thief = add_player(world, XZ(500, 8));
    nfk_vehicle police = nfk_vehicle_find(world, "police");
    assert_int_equal(thief.id, nfk_vehicle_find(world, "taxi").id);
    assert_ok(nfk_vehicle_pursue_agent(world, police, thief));
    run_for(world, 70);
    assert_between(distance_to(world, police, XZ(500, 1.6)), 0, 1);
    nfk_world_destroy(world);
}

static void test_a_pursuer_roams_until_its_quarry_departs(void **state) {
    nfk_world *world = make_town("{" GRID ", vehicles: [{name: police, at: [20, 1.6]}]}");
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
    def.depart = 100;
    def.speed = 6;
    nfk_vehicle police = nfk_vehicle_find(world, "police");
    assert_ok(nfk_vehicle_pursue(world, police, add_vehicle(world, def)));
    Report before = run_for(world, 50);
    nfk_world *copy = restart(world);
    Report later = run_for(copy, 49);
    assert_int_equal(before.events[NFK_EVENT_ARRIVED] + later.events[NFK_EVENT_ARRIVED], 0);
    assert_between(fmax(before.longest_wait, later.longest_wait), 0, 5);
    assert_between(run_for(copy, 150).events[NFK_EVENT_ARRIVED], 1, 5);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void test_a_trip_that_gets_an_order_before_it_departs_keeps_its_start(void **state) {
    nfk_world *world = make_town("{" CROSSROADS "}");
    nfk_vehicle_def def = trip_def(world, (const char *[]){"high#0", "high#1"}, 40);
    def.depart = 2;
    nfk_vehicle car = add_vehicle(world, def);
    assert_ok(nfk_vehicle_go_to(world, car, XZ(200, 1.6)));
    run_for(world, 2.2);
    assert_between(distance_to(world, car, XZ(40, 1.6)), 0, 10);
    nfk_world_destroy(world);
}

static void test_a_car_that_is_leaving_takes_an_order_only_while_it_could_stop(void **state) {
    for (int x = 250; x < 290; x += 3) {
        nfk_world *world =
            make_town("{roads: [{name: high, points: [[0, 0], [600, 0]]}, {points: [[300, -90], [300, 90]]}], "
                      "junctions: [{at: [300, 0], control: stop}]}");
        nfk_vehicle car = send_car(world, "high#0", "high#0", 10);
        run_for(world, 1);
        while (pose_of(world, car).position.x < x) run_for(world, 1.0 / RATE);
        nfk_status status = nfk_vehicle_go_to(world, car, XZ(400, 1.6));
        if (x < 270 || x > 285) assert_int_equal(status, x < 270 ? NFK_OK : NFK_BLOCKED);
        run_for(world, 40);
        assert_int_equal(is_present(world, car), status == NFK_OK);
        nfk_world_destroy(world);
    }
}

static nfk_vehicle add_with_goal(nfk_world *world, uint32_t type, nfk_vec3 position, nfk_vec3 goal) {
    nfk_vehicle_def def = nfk_vehicle_defaults(world, type);
    def.placed = 1;
    def.position = position;
    def.job = NFK_JOB_GOAL;
    def.points = &goal;
    def.point_count = 1;
    return add_vehicle(world, def);
}

// They search again every few seconds, which would take all the searches of every step. The cars' goal is beyond a
// barricade, and the pedestrians' is on another street.
static void test_vehicles_that_cannot_reach_their_goal_do_not_keep_others_from_planning(void **state) {
    for (uint32_t type = NFK_VEHICLE_CAR; type <= NFK_VEHICLE_PEDESTRIAN; type++) {
        nfk_world *world =
            make_town("{roads: [{points: [[0, 0], [4000, 0]], pavements: true}, "
                      "{points: [[3900, -90], [3900, 90]]}, {points: [[0, 500], [600, 500]], pavements: true}]}");
        double z = type == NFK_VEHICLE_CAR ? 1.6 : 4.2;
        for (int i = 0; i < 300; i++)
            add_with_goal(world, type, XZ(20 + 10 * i, z), type == NFK_VEHICLE_CAR ? XZ(3980, z) : XZ(300, 500 + z));
        add_box(world, XZ(3920, 0), 2, 12);
        step_for(world, 10);
        nfk_vehicle late = add_with_goal(world, type, XZ(20, 500 + z), XZ(35, 500 + z));
        step_for(world, 15);
        assert_between(distance_to(world, late, XZ(35, 500 + z)), 0, 0.5);
        assert_int_equal(info_of(world, late).wait, NFK_WAIT_PARKED);
        nfk_world_destroy(world);
    }
}

static void test_the_density_gives_up_a_car_that_gets_an_order(void **state) {
    nfk_world *world = make_town("{" GRID "}");
    nfk_vehicle taxi;
    assert_ok(nfk_traffic_keep_density(world, XZ(0, 0), 10, 80, 1));
    run_for(world, 2);
    assert_int_equal(nfk_vehicle_list(world, &taxi, 1), 1);
    assert_ok(nfk_vehicle_go_to(world, taxi, XZ(200, 241.6)));
    assert_ok(nfk_traffic_keep_density(world, XZ(0, 0), 10, 80, 0));
    run_for(world, 130);
    assert_between(distance_to(world, taxi, XZ(200, 241.6)), 0, 0.2);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_car_sent_at_any_moment_pulls_up_at_its_goal_and_stays),
        cmocka_unit_test(test_a_goal_is_reached_in_the_kerb_lane_and_can_be_left),
        cmocka_unit_test(test_two_cars_with_one_goal_both_arrive),
        cmocka_unit_test(test_no_car_is_left_in_the_junction_behind_one_that_parks_just_beyond_it),
        cmocka_unit_test(test_buses_and_trains_keep_their_waits_and_timetables),
        cmocka_unit_test(test_trips_and_fixed_routes_serve_their_stops_and_then_leave),
        cmocka_unit_test(test_a_pedestrian_and_a_train_take_new_jobs),
        cmocka_unit_test(test_a_car_starts_at_speed_and_changes_its_traits),
        cmocka_unit_test(test_a_pursuer_catches_its_quarry_and_keeps_up),
        cmocka_unit_test(test_an_emergency_vehicle_speeds_and_crosses_on_red_with_care),
        cmocka_unit_test(test_cars_make_way_on_one_lane_and_on_two),
        cmocka_unit_test(test_bad_orders_are_refused_and_change_nothing),
        cmocka_unit_test(test_an_order_for_another_type_of_vehicle_says_so),
        cmocka_unit_test(test_a_pursuer_passes_a_car_whose_handle_has_the_number_of_its_quarry),
        cmocka_unit_test(test_a_pursuer_roams_until_its_quarry_departs),
        cmocka_unit_test(test_a_trip_that_gets_an_order_before_it_departs_keeps_its_start),
        cmocka_unit_test(test_a_car_that_is_leaving_takes_an_order_only_while_it_could_stop),
        cmocka_unit_test(test_vehicles_that_cannot_reach_their_goal_do_not_keep_others_from_planning),
        cmocka_unit_test(test_the_density_gives_up_a_car_that_gets_an_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
