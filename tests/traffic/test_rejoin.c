// Cars and pedestrians that a change of the roads leaves off the lanes find their way back, and touch nothing.
#include "town.h"

#define FLOOR "\nlevel: {floor: [[-30, -90], [330, -90], [330, 90], [-30, 90]]}"

// A car that has parked with its middle at a point of a street along x, on its own side.
static nfk_vehicle park_at(nfk_world *world, nfk_vec3 point, double length) {
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
    def.placed = 1;
    def.position = point;
    def.facing = XZ(point.z, 0);
    def.length = length;
    def.job = NFK_JOB_GOAL;
    def.points = &point;
    def.point_count = 1;
    nfk_vehicle car = add_vehicle(world, def);
    run_for(world, 3);
    assert_int_equal(info_of(world, car).wait, NFK_WAIT_PARKED);
    return car;
}

static void set_road(nfk_world *world, const char *name, nfk_vec3 from, nfk_vec3 to, uint32_t lanes) {
    nfk_road_def def = {
        .name = name, .points = (nfk_vec3[]){from, to}, .point_count = 2, .lanes = lanes, .pavements = 1};
    assert_ok(nfk_road_set(world, &def, sizeof def));
}

static void expect_back_on_road(nfk_world *world, nfk_vehicle car, int variant) {
    nfk_vehicle_info info = info_of(world, car);
    nfk_vec3 at = pose_of(world, car).position;
    if (!info.road[0] || info.waited > 60)
        fail_msg("in variant %d a car is at (%.1f, %.1f): %s", variant, at.x, at.z, nfk_wait_name(info.wait));
}

// Two rows of parked cars, with a bus in each, find themselves in a junction, on a roundabout, beside a narrower
// street, or askew on one that has moved.
static void test_a_crowd_of_cars_gets_out_of_any_new_layout(void **state) {
    for (int variant = 0; variant < 4 * 3; variant++) {
        nfk_world *world = make_town("{roads: [{name: high, points: [[0, 0], [300, 0]], lanes: 2}]}");
        nfk_vehicle cars[10];
        for (int i = 0; i < 10; i++) {
            int place = i / 2;
            double ahead = 18 - 8.5 * place - (place == 4 ? 4 : 0), way = i % 2 ? -1 : 1;
            cars[i] = park_at(world, XZ(150 + way * ahead, way * 4.8), place == 4 ? 12 : 4.5);
        }
        int kind = variant / 3;
        double x = 144 + 7 * (variant % 3);
        nfk_junction_def ring = {.position = XZ(x, 0), .control = NFK_CONTROL_ROUNDABOUT};
        if (kind < 2) set_road(world, "cross", XZ(x, -90), XZ(x, 90), 2);
        if (kind == 1) assert_ok(nfk_junction_set(world, &ring, sizeof ring));
        if (kind >= 2) set_road(world, "high", XZ(0, (2 - kind) * x / 2), XZ(300, (kind - 2) * (300 - x) / 2), 1);
        assert_false(nfk_roads_are_changing(world));
        for (int i = 0; i < 10; i++) assert_ok(nfk_vehicle_set_job(world, cars[i], NULL));
        for (int i = 0; i < 16; i++) assert_ok(nfk_vehicle_create(world, NULL, NULL));
        run_for(world, 6);
        nfk_world *copy = reload(world);
        run_for(world, 150);
        step_for(copy, 150);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        for (int i = 0; i < 10; i++) expect_back_on_road(world, cars[i], variant);
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

static void test_a_car_gets_out_from_between_two_that_stay(void **state) {
    for (int away = 5; away < 60; away += 13) {
        nfk_world *world = make_town("{roads: [{name: high, points: [[0, 0], [300, 0]]}]}");
        park_at(world, XZ(157, 1.6), 4.5);
        nfk_vehicle car = park_at(world, XZ(150, 1.6), 4.5);
        park_at(world, XZ(143, 1.6), 4.5);
        set_road(world, "high", XZ(0, -away), XZ(300, -away), 1);
        add_box(world, XZ(150, -2), 12, 1);
        assert_ok(nfk_vehicle_set_job(world, car, NULL));
        run_for(world, 150);
        expect_back_on_road(world, car, away);
        nfk_world_destroy(world);
    }
}

// The bus stands at a barricade, and the car sets out from beside it.
static void test_a_car_leaves_a_bus_room_to_swing(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [300, 0]]}, {name: spur, points: [[100, 6], [200, 6]]}], "
                                 "vehicles: [{name: car, at: [160, 7.6], goal: [160, 7.6]}, {name: bus, length: 12, "
                                 "width: 2.5, at: [120, 1.6], goal: [280, 1.6]}]}");
    nfk_vehicle car = nfk_vehicle_find(world, "car"), bus = nfk_vehicle_find(world, "bus");
    add_box(world, XZ(172, 0), 1, 7);
    run_for(world, 20);
    assert_ok(nfk_road_remove(world, "spur"));
    assert_ok(nfk_vehicle_set_job(world, car, NULL));
    nfk_vec3 stands = pose_of(world, bus).position;
    for (int i = 0; i < 120 && !info_of(world, car).road[0]; i++) {
        run_for(world, 0.5);
        nfk_vec3 at = pose_of(world, car).position;
        if (fabs(at.x - stands.x) < 6) assert_between(fabs(at.z - stands.z), 4.3, 30);
    }
    assert_true(info_of(world, car).road[0]);
    nfk_world_destroy(world);
}

static void test_a_roaming_car_that_is_cut_off_from_the_town_keeps_driving(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [600, 0]]}, {points: [[300, -200], [300, 100]]}, {points: "
                                 "[[0, 300], [200, 300]]}], vehicles: [{at: [50, 301.6]}]}");
    Report report = run_for(world, 200);
    assert_int_equal(report.events[NFK_EVENT_NO_PATH], 1);
    assert_between(report.longest_wait, 0, 10);
    nfk_world_destroy(world);
}

static void test_a_car_that_parked_for_want_of_a_route_roams_where_it_is(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [600, 0]]}, {points: [[300, -200], [300, 100]]}, {name: "
                                 "high, points: [[0, 300], [200, 300]]}], vehicles: [{name: lost, at: [50, 301.6]}]}");
    nfk_vehicle lost = nfk_vehicle_find(world, "lost");
    assert_ok(nfk_vehicle_go_to(world, lost, XZ(100, 1.6)));
    run_for(world, 30);
    assert_int_equal(info_of(world, lost).wait, NFK_WAIT_NO_ROUTE);
    assert_ok(nfk_vehicle_set_job(world, lost, NULL));
    run_for(world, 30);
    assert_between(info_of(world, lost).waited, 0, 5);
    nfk_world_destroy(world);
}

// The street is widened as a pedestrian passes its level crossing, where nobody may be left standing.
static void test_a_pedestrian_gets_off_the_rails_before_it_gives_up_its_place(void **state) {
    for (int metres = 3; metres < 14; metres++) {
        nfk_world *world = make_town("{roads: [{name: high, points: [[0, 0], [300, 0]], pavements: true}], rails: "
                                     "[{points: [[150, -80], [150, 80]]}]}" FLOOR);
        assert_ok(nfk_navmesh_bake(world, 0.25));
        nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_PEDESTRIAN);
        def.placed = 1;
        def.position = XZ(144 - metres, 4.2);
        def.facing = XZ(1, 0);
        nfk_vehicle walker = add_vehicle(world, def);
        assert_ok(nfk_vehicle_go_to(world, walker, XZ(250, 4.2)));
        run_for(world, 5);
        set_road(world, "high", XZ(0, 0), XZ(300, 0), 2);
        while (nfk_roads_are_changing(world)) run_for(world, 0.1);
        assert_between(fabs(pose_of(world, walker).position.x - 150), 2, 20);
        nfk_world_destroy(world);
    }
}

// The street moves again while they are on their way to its pavements.
static void test_pedestrians_on_a_navmesh_hold_no_change_up_and_follow_their_street(void **state) {
    nfk_world *world =
        make_town("{roads: [{name: high, points: [[0, 0], [300, 0]], pavements: true}], pedestrians: 8}" FLOOR);
    assert_ok(nfk_navmesh_bake(world, 0.25));
    set_road(world, "high", XZ(0, 30), XZ(300, 30), 1);
    assert_int_equal(run_for(world, 7).events[NFK_EVENT_ROADS_CHANGED], 1);
    set_road(world, "high", XZ(0, -30), XZ(300, -30), 1);
    assert_int_equal(run_for(world, 60).events[NFK_EVENT_NO_PATH], 0);
    nfk_vehicle people[8];
    for (uint32_t i = nfk_vehicle_list(world, people, 8); i-- > 0;) {
        assert_int_not_equal(info_of(world, people[i]).wait, NFK_WAIT_AWAY);
        assert_between(pose_of(world, people[i]).position.z, -36, -24);
    }
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_crowd_of_cars_gets_out_of_any_new_layout),
        cmocka_unit_test(test_a_car_gets_out_from_between_two_that_stay),
        cmocka_unit_test(test_a_car_leaves_a_bus_room_to_swing),
        cmocka_unit_test(test_a_roaming_car_that_is_cut_off_from_the_town_keeps_driving),
        cmocka_unit_test(test_a_car_that_parked_for_want_of_a_route_roams_where_it_is),
        cmocka_unit_test(test_a_pedestrian_gets_off_the_rails_before_it_gives_up_its_place),
        cmocka_unit_test(test_pedestrians_on_a_navmesh_hold_no_change_up_and_follow_their_street),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
