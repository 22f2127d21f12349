// Faults that other traffic simulations have shipped.
#include "town.h"

#define MAIN "{name: main, points: [[-200, 0], [200, 0]], priority: 1"
#define SIGNALLED "{roads: [" MAIN "}, {points: [[0, -50], [0, 50]]}], junctions: [{at: [0, 0], control: signals}]}"
#define MAIN_RED 0
#define MAIN_GREEN 4
#define MAIN_AMBER 6

static double front_of(nfk_world *world, nfk_vehicle car) {
    return pose_of(world, car).position.x + pose_of(world, car).length / 2;
}

static void test_a_bus_enters_close_junctions_only_when_it_can_clear_both(void **state) {
    nfk_world *world = make_town(
        "{roads: [" MAIN
        "}, {points: [[0, -50], [0, 50]]}, {points: [[18.4, -50], [18.4, 50]]}, {points: [[52, -50], [52, 50]]}]}");
    const char *roads[] = {"main#0", "main#3"};
    nfk_agent blocker = add_player(world, XZ(43, 1.6));
    send_car(world, "main#2", "main#3", 5);
    send_car(world, "main#0", "main#3", 190);
    nfk_vehicle_def def = trip_def(world, roads, 150);
    def.length = 12;
    nfk_vehicle bus = add_vehicle(world, def);
    run_for(world, 30);
    assert_between(front_of(world, bus), -8, -6.2);
    assert_int_equal(info_of(world, bus).wait, NFK_WAIT_NO_ROOM);
    assert_ok(nfk_agent_destroy(world, blocker));
    assert_int_equal(run_for(world, 60).events[NFK_EVENT_ARRIVED], 3);
    nfk_world_destroy(world);
}

static void test_a_queue_never_stands_on_the_rails(void **state) {
    nfk_world *world = make_town(
        "{roads: [" MAIN
        "}], rails: [{points: [[0, -300], [0, 300]]}], trains: [{wagons: 3, checkpoints: [[0, -200], [0, 280]]}]}");
    nfk_vehicle cars[12];
    add_player(world, XZ(32, 1.6));
    add_player(world, XZ(32, -1.6));
    for (int i = 0; i < 12; i++) cars[i] = send_car(world, "main#0", "main#1", 190 - 10 * i);
    assert_true(run_for(world, 200).events[NFK_EVENT_CHECKPOINT] >= 3);
    for (int i = 0; i < 12; i++) assert_between(fabs(pose_of(world, cars[i]).position.x), 2.25 + 2, 200);
    assert_true(front_of(world, cars[2]) > 0 && front_of(world, cars[11]) < 0);
    nfk_world_destroy(world);
}

static void test_a_train_cannot_appear_on_a_crossing_in_use(void **state) {
    nfk_world *world = make_town("{roads: [" MAIN "}], rails: [{points: [[0, -300], [0, 300]]}]}");
    nfk_vehicle car = send_car(world, "main#0", "main#1", 150);
    run_for(world, 1);
    while (front_of(world, car) < -5) run_for(world, 0.1);
    const nfk_vec3 checkpoints[] = {XZ(0, 8), XZ(0, 280)};
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_TRAIN);
    def.points = checkpoints;
    def.point_count = 2;
    assert_int_equal(nfk_vehicle_create(world, &def, NULL), NFK_BLOCKED);
    run_for(world, 5);
    assert_ok(nfk_vehicle_create(world, &def, NULL));
    nfk_world_destroy(world);
}

static void test_all_lanes_that_lead_the_same_way_are_used(void **state) {
    nfk_world *world = make_town(
        "{roads: [" MAIN ", lanes: 3}, {points: [[0, -50], [0, 50]]}], junctions: [{at: [0, 0], control: signals}]}");
    const char *roads[] = {"main#0", "main#1"};
    nfk_vehicle cars[15];
    int queues[3] = {0};
    assert_ok(nfk_signal_hold(world, 1, MAIN_RED));
    nfk_vehicle_def def = trip_def(world, roads, -1);
    def.depart_lane = 0;
    for (int i = 0; i < 15; i++) cars[i] = add_vehicle(world, def);
    run_for(world, 90);
    for (int i = 0; i < 15; i++) queues[(int)(pose_of(world, cars[i]).position.z / 3.2)]++;
    for (int lane = 0; lane < 3; lane++) assert_between(queues[lane], 2, 8);
    nfk_world_destroy(world);
}

static void test_the_follower_stops_when_the_car_ahead_stops_dead(void **state) {
    nfk_world *world = make_town("{roads: [" MAIN ", speed: 8, one_way: true}]}");
    nfk_vehicle leader = send_car(world, "main#0", "main#0", 30), follower = send_car(world, "main#0", "main#0", 10);
    run_for(world, 15);
    nfk_vehicle_pose pose = pose_of(world, leader);
    assert_ok(nfk_vehicle_drive(world, leader, pose.position, pose.facing, 0));
    Report report = run_for(world, 10);
    assert_between(report.hardest_braking, 1, 4.6);
    assert_between(pose.position.x - pose.length / 2 - front_of(world, follower), 0.5, 4.6);
    assert_int_equal(info_of(world, follower).for_vehicle.id, leader.id);
    assert_true(pose_of(world, follower).lights & NFK_LIGHT_BRAKE);
    nfk_world_destroy(world);
}

static void test_a_car_stays_at_red_when_the_road_clears(void **state) {
    nfk_world *world = make_town(SIGNALLED);
    nfk_agent person = add_player(world, XZ(-5.5, 1.6));
    nfk_vehicle car = send_car(world, "main#0", "main#1", 150);
    assert_ok(nfk_signal_hold(world, 1, MAIN_GREEN));
    run_for(world, 15);
    assert_int_equal(info_of(world, car).for_agent.id, person.id);
    assert_ok(nfk_signal_hold(world, 1, MAIN_RED));
    run_for(world, 1);
    assert_ok(nfk_agent_destroy(world, person));
    run_for(world, 10);
    assert_between(front_of(world, car), -8, -6.2);
    assert_int_equal(info_of(world, car).wait, NFK_WAIT_SIGNAL);
    nfk_world_destroy(world);
}

static void test_amber_stops_only_those_who_can(void **state) {
    for (int metres = 10; metres <= 50; metres += 4) {
        nfk_world *world = make_town(SIGNALLED);
        nfk_vehicle car = send_car(world, "main#0", "main#1", 50);
        assert_ok(nfk_signal_hold(world, 1, MAIN_GREEN));
        for (run_for(world, 0.1); front_of(world, car) < -6.2 - metres;) run_for(world, 0.1);
        assert_ok(nfk_signal_hold(world, 1, MAIN_AMBER));
        assert_between(run_for(world, 8).hardest_braking, 0, 4.6);
        if (metres < 20) assert_true(front_of(world, car) > 50); // it needs 21.4 m to stop
        if (metres > 25) assert_true(front_of(world, car) < -6.2);
        nfk_world_destroy(world);
    }
}

// Four one-way streets round a block, which give way to those who enter. Every car must go round three sides.
static void test_a_ring_of_streets_never_fills(void **state) {
    static const char *const ends[4][2] = {{"n#0", "w#2"}, {"e#0", "n#2"}, {"s#0", "e#2"}, {"w#0", "s#2"}};
    nfk_world *world =
        make_town("{left_hand: true, roads: [{name: n, points: [[-90, 0], [130, 0]], one_way: true}, {name: e, points: "
                  "[[40, -90], [40, 130]], one_way: true}, "
                  "{name: s, points: [[130, 40], [-90, 40]], one_way: true}, {name: w, points: [[0, "
                  "130], [0, -90]], one_way: true}]}");
    for (int i = 0; i < 80; i++) send_car(world, ends[i % 4][0], ends[i % 4][1], -1);
    assert_int_equal(run_for(world, 400).events[NFK_EVENT_ARRIVED], 80);
    nfk_world_destroy(world);
}

static void test_useless_checkpoints_are_refused(void **state) {
    expect_refusal("{roads: [" MAIN "}], vehicles: [{checkpoints: []}]}", "town.yaml:2: it needs two checkpoints");
    expect_refusal("{roads: [" MAIN "}], vehicles: [{checkpoints: [[0, 0]]}]}", "two checkpoints at least, not 1");
    expect_refusal("{roads: [" MAIN "}], vehicles: [{checkpoints: [[0, 0], [0, 0]]}]}",
                   "0 and 1 are in the same place");
    expect_refusal("{roads: [" MAIN "}], vehicles: [{checkpoints: [[0, 0], [0, 90]]}]}",
                   "checkpoint 1 is more than 30 m");
}

static void test_nowhere_to_go_is_one_event(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [60, 0]]}], cars: 1}");
    Report report = run_for(world, 30);
    assert_int_equal(report.events[NFK_EVENT_NO_PATH], 1);
    assert_int_equal(report.last[NFK_EVENT_NO_PATH].cause, NFK_CAUSE_NO_DESTINATION);
    nfk_world_destroy(world);

    world = make_town("{roads: [" MAIN "}, {name: island, points: [[0, 99], [99, 99]]}]}");
    send_car(world, "main#0", "island#0", -1);
    report = run_for(world, 0.1);
    assert_int_equal(report.last[NFK_EVENT_NO_PATH].cause, NFK_CAUSE_UNREACHABLE);
    assert_string_equal(info_of(world, report.last[NFK_EVENT_NO_PATH].vehicle).road, "main#0");
    nfk_world_destroy(world);
}

static void test_broken_roads_are_named(void **state) {
    expect_refusal("\n  roads:\n   - {points: [[0, 0], [99, 0]]}\n   - {name: stub, points: [[5, 5]]}",
                   "town.yaml:5: road \"stub\" needs two");
    expect_refusal("{roads: [" MAIN "}], junctions: [{at: [0, 0]}]}", "no roads meet within 20 m");
    expect_refusal("{roads: [" MAIN "}], pedestrians: 1}", "no pavements");
    expect_refusal("{tiles: {map: '#?#'}}", "row 1, column 2");
    expect_refusal("{rails: [{points: [[0, 0], [500, 0]]}], trains: [{wagons: 9, checkpoints: [[50, 0], [400, 0]]}]}",
                   "the train is 189 m long");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_bus_enters_close_junctions_only_when_it_can_clear_both),
        cmocka_unit_test(test_a_queue_never_stands_on_the_rails),
        cmocka_unit_test(test_a_train_cannot_appear_on_a_crossing_in_use),
        cmocka_unit_test(test_all_lanes_that_lead_the_same_way_are_used),
        cmocka_unit_test(test_the_follower_stops_when_the_car_ahead_stops_dead),
        cmocka_unit_test(test_a_car_stays_at_red_when_the_road_clears),
        cmocka_unit_test(test_amber_stops_only_those_who_can),
        cmocka_unit_test(test_a_ring_of_streets_never_fills),
        cmocka_unit_test(test_useless_checkpoints_are_refused),
        cmocka_unit_test(test_nowhere_to_go_is_one_event),
        cmocka_unit_test(test_broken_roads_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
