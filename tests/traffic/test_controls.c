// What a game does to traffic, and the vehicles that are not cars.
#include "town.h"

#define ROAD "{name: main, points: [[0, 0], [600, 0]]"

static void test_a_closed_lane_sends_cars_round(void **state) {
    nfk_world *world =
        make_town("{roads: [" ROAD "}, {name: bypass, points: [[200, 0], [200, 80], [400, 80], [400, 0]]}]}");
    nfk_vehicle car = send_car(world, "main#0", "main#2", 10);
    uint32_t lane;
    run_for(world, 2);
    assert_ok(nfk_lane_near(world, XZ(300, 1.6), NFK_USER_CAR, &lane));
    assert_ok(nfk_lane_close(world, lane, 1));
    assert_int_equal(run_for(world, 28).last[NFK_EVENT_REROUTED].cause, NFK_CAUSE_CLOSED);
    assert_string_equal(info_of(world, car).road, "bypass#0");
    assert_int_equal(run_for(world, 60).events[NFK_EVENT_ARRIVED], 1);

    assert_ok(nfk_lane_close(world, lane, 0));
    car = send_car(world, "main#0", "main#2", 10);
    run_for(world, 25);
    assert_string_equal(info_of(world, car).road, "main#1");
    nfk_world_destroy(world);
}

static void test_the_host_takes_a_car_and_gives_it_back(void **state) {
    nfk_world *world =
        make_town("{roads: [" ROAD "}, {points: [[300, -50], [300, 50]]}, {points: [[450, -50], [450, 50]]}]}");
    nfk_vehicle car = send_car(world, "main#0", "main#2", 10);
    run_for(world, 2);
    assert_ok(nfk_vehicle_drive(world, car, XZ(100, 20), XZ(1, 0), 5));
    run_for(world, 2);
    assert_between(pose_of(world, car).position.z, 20, 20);
    assert_int_equal(nfk_vehicle_release(world, car), NFK_OFF_MESH);

    nfk_world *copy = reload(world);
    assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
    nfk_world_destroy(copy);

    assert_ok(nfk_vehicle_drive(world, car, XZ(120, 3), XZ(1, 0), 5));
    assert_ok(nfk_vehicle_release(world, car));
    assert_between(pose_of(world, car).position.x, 119.9, 120.1);
    assert_between(pose_of(world, car).position.z, 2.9, 3.1);
    assert_int_equal(run_for(world, 60).events[NFK_EVENT_ARRIVED], 1);
    assert_int_equal(nfk_vehicle_destroy(world, car), NFK_STALE);
    nfk_world_destroy(world);
}

static void test_what_appears_too_near_is_hit_and_reported(void **state) {
    nfk_world *world = make_town("{roads: [" ROAD "}]}");
    nfk_vehicle car = send_car(world, "main#0", "main#0", 10);
    run_for(world, 10);
    nfk_agent person = add_player(world, XZ(pose_of(world, car).position.x + 7, 1.6));
    Report report = run_for(world, 5);
    assert_between(report.hardest_braking, 8, 8.51);
    assert_int_equal(report.events[NFK_EVENT_COLLISION], 1);
    assert_int_equal(report.last[NFK_EVENT_COLLISION].other.id, person.id);
    nfk_world_destroy(world);
}

static void test_a_car_overtakes_smoothly_and_indicates(void **state) {
    nfk_world *world = make_town("{roads: [" ROAD ", lanes: 2}]}");
    const char *roads[] = {"main#0", "main#0"};
    nfk_vehicle_def def = trip_def(world, roads, 10);
    def.depart_lane = 0;
    nfk_vehicle car = add_vehicle(world, def);
    def.speed = 3;
    def.depart_position = 60;
    nfk_vehicle tractor = add_vehicle(world, def);
    uint32_t lights = 0;
    run_for(world, 0.1);
    for (int step = 0; step < 25 * RATE; step++) {
        double z = pose_of(world, car).position.z;
        run_for(world, 0.1);
        assert_between(pose_of(world, car).position.z - z, -0.25, 0.25);
        lights |= pose_of(world, car).lights;
    }
    assert_true(lights & NFK_LIGHT_LEFT);
    assert_true(pose_of(world, car).position.x > pose_of(world, tractor).position.x + 50);
    nfk_world_destroy(world);
}

static void test_density_follows_a_point_unseen(void **state) {
    nfk_world *world =
        make_town("{tiles: {size: 50, map: \"#############\\n#..#..#..#..#\\n#..#..#..#..#\\n#############\"}}");
    uint32_t vanished = 0;
    for (int step = 0; step < 100 * RATE; step++) {
        nfk_vec3 centre = XZ(100 + 0.4 * step, 75);
        assert_ok(nfk_traffic_keep_density(world, centre, 90, 200, 12));
        assert_ok(nfk_world_step(world));
        nfk_events events = nfk_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) {
            const nfk_event *event = nfk_event_at(events, i);
            assert_between(hypot(event->position.x - centre.x, event->position.z - centre.z), 90, 215);
            vanished += event->type == NFK_EVENT_VANISHED;
        }
        assert_between(nfk_vehicle_list(world, NULL, 0), step > 10 * RATE ? 8 : 0, 12);
    }
    assert_true(vanished > 5);
    nfk_world_destroy(world);
}

static void test_a_pedestrian_is_a_body(void **state) {
    nfk_world *world = make_town("{roads: [" ROAD ", pavements: true}], pedestrians: 1}");
    nfk_vehicle person = nfk_vehicle_find(world, "pedestrian1");
    nfk_agent body = info_of(world, person).body;
    nfk_pose pose;
    run_for(world, 5);
    assert_ok(nfk_agent_get_poses(world, &body, 1, &pose, sizeof pose));
    assert_between(pose.position.x - pose_of(world, person).position.x, 0, 0);
    assert_between(fabs(pose.velocity.x), 1, 2);
    assert_ok(nfk_agent_damage(world, body, 1000, (nfk_agent){0}));
    run_for(world, 1);
    assert_int_equal(info_of(world, person).wait, NFK_WAIT_DEAD);
    assert_between(pose_of(world, person).position.x - pose.position.x, -0.2, 0.2);
    assert_ok(nfk_agent_destroy(world, body));
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_VANISHED], 1);
    assert_int_equal(nfk_vehicle_list(world, NULL, 0), 0);
    nfk_world_destroy(world);
}

static void test_tiles_make_crossings_and_bridges(void **state) {
    nfk_world *world = make_town("{tiles: {map: \"..#..=.\\n##B##+#\\n..#..=.\"}}");
    nfk_vehicle over = send_car(world, "row1.0#0", "row1.0#1", -1);
    double highest = 0, steepest = 0;
    send_car(world, "column2.0#0", "row1.0#1", -1);
    assert_int_equal(run_for(world, 0.1).events[NFK_EVENT_NO_PATH], 1);
    for (; is_present(world, over); run_for(world, 0.1)) {
        highest = fmax(highest, pose_of(world, over).position.y);
        steepest = fmax(steepest, pose_of(world, over).pitch);
    }
    assert_between(highest, 5.5, 6);
    assert_between(steepest, 0.14, 0.16);
    nfk_world_destroy(world);
}

// run_for fails if they ever touch.
static void test_trains_never_meet(void **state) {
    const char *const lines[] = {
        "{rails: [{points: [[-400, 0], [400, 0]]}, {points: [[0, -400], [0, 400]]}], trains: "
        "[{wagons: 3, checkpoints: [[-250, 0], [300, 0]]}, {wagons: 3, checkpoints: [[0, -250], [0, 300]]}]}",
        "{rails: [{points: [[-600, 0], [600, 0]]}], trains: "
        "[{wagons: 2, checkpoints: [[-450, 0], [200, 0]]}, {wagons: 2, checkpoints: [[450, 0], [-200, 0]]}]}",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        nfk_world *world = make_town(lines[i]);
        Report report = run_for(world, 500);
        assert_true(report.events[NFK_EVENT_CHECKPOINT] >= 6);
        assert_between(report.longest_wait, 0, 60);
        nfk_world_destroy(world);
    }
}

// The corners are far tighter than either can turn.
static void test_a_missed_waypoint_is_left_behind(void **state) {
    nfk_world *world = make_town(
        "{planes: [{name: a, trajectory: [[0, 0, 0], [900, 0, 0], [2500, 150, 0], [2500, 150, 60], [2440, 150, 60], "
        "[2440, 150, 2500], [-3500, 150, 2500], [-3500, 120, 0], [-900, 0, 0]]}], "
        "ships: [{name: b, trajectory: [[0, -900], [400, -900], [400, -890], [390, -890], [0, -600]]}]}");
    nfk_vehicle plane = nfk_vehicle_find(world, "a"), ship = nfk_vehicle_find(world, "b");
    int landings = 0, calls = 0;
    for (int second = 0; second < 1000; second++) {
        bool was_flying = pose_of(world, plane).position.y > 0.01, was_out = pose_of(world, ship).position.x > 100;
        run_for(world, 1);
        landings += was_flying && pose_of(world, plane).position.y <= 0.01;
        calls += was_out && pose_of(world, ship).position.x <= 100;
        assert_between(pose_of(world, plane).position.y, 0, 170);
    }
    assert_between(landings, 3, 4);
    assert_between(calls, 6, 9);
    nfk_world_destroy(world);
}

static void expect_unmade(nfk_world *world, nfk_vehicle_def def, nfk_status status, const char *words) {
    assert_int_equal(nfk_vehicle_create(world, &def, NULL), status);
    assert_non_null(strstr(nfk_world_error(world), words));
}

static void test_half_a_setting_is_refused_not_ignored(void **state) {
    (void)state;
    nfk_world *world = make_town("{roads: [{name: high, points: [[0, 0], [300, 0]]}]}");
    nfk_vehicle_def plain = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR), def = plain;
    def.position = XZ(100, 0);
    expect_unmade(world, def, NFK_INVALID, "placed");
    def = plain;
    def.points = (nfk_vec3[]){XZ(20, 0), XZ(200, 0)};
    def.point_count = 2;
    expect_unmade(world, def, NFK_INVALID, "NFK_JOB_SHUTTLE");
    def = plain;
    def.roads = (const char *[]){"high"};
    def.road_count = 1;
    expect_unmade(world, def, NFK_INVALID, "NFK_JOB_TRIP");
    def.job = NFK_JOB_TRIP;
    expect_unmade(world, def, NFK_NOT_FOUND, "high#0");

    add_vehicle(world, plain);
    nfk_roads_def roads = nfk_roads_defaults();
    assert_int_equal(nfk_roads_set(world, &roads), NFK_BLOCKED);
    nfk_world_destroy(world);
}

static void test_a_car_that_is_left_askew_manoeuvres_onto_its_lane(void **state) {
    for (int i = -4; i <= 4; i++) {
        nfk_world *world = make_town("{roads: [{points: [[0, 0], [400, 0]]}], cars: 8, "
                                     "vehicles: [{name: taxi, at: [100, 1.6], goal: [300, 1.6]}]}");
        nfk_vehicle taxi = nfk_vehicle_find(world, "taxi");
        step_for(world, 1);
        assert_ok(nfk_vehicle_drive(world, taxi, XZ(110, i ? 1.6 : 0.2), XZ(cos(0.35 * i), sin(0.35 * i)), 0));
        step_for(world, 30);
        nfk_vehicle_pose before = pose_of(world, taxi);
        assert_ok(nfk_vehicle_release(world, taxi));
        nfk_world *copy = reload(world);
        while (info_of(world, taxi).wait != NFK_WAIT_PARKED && nfk_world_time(world) < 150) {
            run_for(world, 0.1);
            assert_ok(nfk_world_step(copy));
            nfk_vehicle_pose after = pose_of(world, taxi);
            assert_between(before.facing.x * after.facing.x + before.facing.z * after.facing.z, 0.98, 1.01);
            before = after;
        }
        assert_between(before.position.x, 299, 301);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_half_a_setting_is_refused_not_ignored),
        cmocka_unit_test(test_a_closed_lane_sends_cars_round),
        cmocka_unit_test(test_the_host_takes_a_car_and_gives_it_back),
        cmocka_unit_test(test_what_appears_too_near_is_hit_and_reported),
        cmocka_unit_test(test_a_car_overtakes_smoothly_and_indicates),
        cmocka_unit_test(test_density_follows_a_point_unseen),
        cmocka_unit_test(test_a_pedestrian_is_a_body),
        cmocka_unit_test(test_tiles_make_crossings_and_bridges),
        cmocka_unit_test(test_trains_never_meet),
        cmocka_unit_test(test_a_missed_waypoint_is_left_behind),
        cmocka_unit_test(test_a_car_that_is_left_askew_manoeuvres_onto_its_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
