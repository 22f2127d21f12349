// Roads that change while traffic runs.
#include "town.h"

#define MAP "map: \"#######\\n#..#..#\\n#..#..#\\n#######\\n#..#..#\\n#..#..#\\n#######\""
#define GRID "tiles: {size: 40, pavements: true, " MAP "}"

static nfk_status set_road(nfk_world *world, const char *name, nfk_vec3 from, nfk_vec3 to) {
    nfk_road_def def = {.name = name, .points = (nfk_vec3[]){from, to}, .point_count = 2};
    return nfk_road_set(world, &def, sizeof def);
}

// Runs until the change has taken over, and returns how long that took.
static double finish_change(nfk_world *world) {
    double began = nfk_world_time(world);
    while (nfk_roads_are_changing(world) && nfk_world_time(world) < began + 400) run_for(world, 0.5);
    return nfk_world_time(world) - began;
}

static bool has_lane_at(nfk_world *world, nfk_vec3 point) {
    uint32_t lane = 0;
    return nfk_lane_near(world, point, NFK_USER_CAR, &lane) == NFK_OK;
}

static void test_a_new_road_is_used_and_moves_no_car(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [400, 0], [400, 200], [0, 200]]}], vehicles: [{name: "
                                 "taxi, at: [20, 1.6], goal: [50, 198.4]}]}");
    nfk_vehicle taxi = nfk_vehicle_find(world, "taxi");
    run_for(world, 4);
    nfk_vehicle_pose before = pose_of(world, taxi);
    assert_ok(set_road(world, "cut", XZ(150, 0), XZ(150, 200)));
    assert_false(nfk_roads_are_changing(world));
    assert_between(pose_of(world, taxi).position.x - before.position.x, -1e-9, 1e-9);
    assert_between(pose_of(world, taxi).speed - before.speed, 0, 0);
    nfk_world *copy = restart(world);
    Report report = run_for(copy, 45);
    assert_int_equal(report.events[NFK_EVENT_ROADS_CHANGED], 1);
    assert_int_equal(report.last[NFK_EVENT_REROUTED].vehicle.id, taxi.id);
    assert_int_equal(report.events[NFK_EVENT_ARRIVED], 1);
    assert_ok(nfk_road_remove(copy, "cut"));
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void test_vehicles_elsewhere_do_not_notice(void **state) {
    nfk_world *world = make_town("{" GRID ", roads: [{points: [[900, 0], [1000, 0]]}], cars: 40, pedestrians: 20}");
    run_for(world, 30);
    nfk_world *twin = reload(world);
    assert_ok(set_road(world, NULL, XZ(950, -50), XZ(950, 50)));
    run_for(world, 60);
    step_for(twin, 60);
    nfk_vehicle vehicles[60];
    for (uint32_t i = nfk_vehicle_list(world, vehicles, 60); i-- > 0;) {
        nfk_vec3 own = pose_of(world, vehicles[i]).position, other = pose_of(twin, vehicles[i]).position;
        assert_between(hypot(own.x - other.x, own.z - other.z), 0, 0);
    }
    nfk_world_destroy(twin);
    nfk_world_destroy(world);
}

static void test_a_removed_road_drains_first_and_the_wait_saves_and_rolls_back(void **state) {
    nfk_world *world = make_town("{" GRID ", cars: 60, pedestrians: 20}");
    nfk_checkpoint *before, *during;
    assert_ok(nfk_checkpoint_create(world, &before));
    assert_ok(nfk_checkpoint_create(world, &during));
    run_for(world, 20);
    uint64_t hash = nfk_world_hash(world);
    assert_ok(nfk_checkpoint_take(before));
    assert_ok(nfk_road_remove(world, "row3.0"));
    run_for(world, 8);
    assert_true(nfk_roads_are_changing(world) && has_lane_at(world, XZ(60, 120)));
    assert_ok(nfk_checkpoint_take(during));
    nfk_world *copy = reload(world);
    assert_between(finish_change(world), 1, 300);
    assert_false(has_lane_at(world, XZ(60, 120)));
    assert_between(run_for(world, 60).longest_wait, 0, 150);
    assert_int_equal(nfk_vehicle_list(world, NULL, 0), 80);
    while (nfk_world_time(copy) < nfk_world_time(world)) assert_ok(nfk_world_step(copy));
    assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
    assert_ok(nfk_checkpoint_restore(during));
    while (nfk_world_time(world) < nfk_world_time(copy)) assert_ok(nfk_world_step(world));
    assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
    assert_ok(nfk_checkpoint_restore(before));
    assert_int_equal(nfk_world_hash(world), hash);
    nfk_checkpoint_destroy(before);
    nfk_checkpoint_destroy(during);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void test_signals_limits_lanes_and_roundabouts_change_under_traffic(void **state) {
    nfk_world *world = make_town("{tiles: {size: 40, " MAP "}, cars: 60}");
    run_for(world, 20);
    nfk_junction_def junction = {.name = "middle", .position = XZ(120, 120), .control = NFK_CONTROL_SIGNALS};
    assert_ok(nfk_junction_set(world, &junction, sizeof junction));
    assert_ok(nfk_signal_hold(world, nfk_signal_find(world, "middle"), 4));
    nfk_road_def road = {.name = "row0.0", .speed = 8};
    assert_ok(nfk_road_set(world, &road, sizeof road));
    assert_false(nfk_roads_are_changing(world));
    assert_int_equal(run_for(world, 30).events[NFK_EVENT_SIGNAL], 0);
    junction.control = NFK_CONTROL_ROUNDABOUT;
    assert_ok(nfk_junction_set(world, &junction, sizeof junction));
    assert_ok(nfk_signal_hold(world, 1, -1));
    assert_between(finish_change(world), 0, 150);
    assert_int_equal(nfk_signal_find(world, "middle"), 0);
    for (road.lanes = 2; road.lanes > 0; road.lanes--) {
        assert_ok(nfk_road_set(world, &road, sizeof road));
        assert_between(finish_change(world), 0, 150);
        assert_between(run_for(world, 40).longest_wait, 0, 150);
    }
    nfk_world_destroy(world);
}

static void test_a_train_keeps_its_run_when_a_road_crosses_its_rails(void **state) {
    for (int seconds = 5; seconds < 60; seconds += 9) {
        nfk_world *world = make_town("{rails: [{name: line, points: [[0, 0], [900, 0]]}], trains: [{name: ic, wagons: "
                                     "3, checkpoints: [[300, 0], {to: [800, 0], wait: 900}]}]}");
        run_for(world, seconds);
        assert_ok(set_road(world, "behind", XZ(100, -60), XZ(100, 60)));
        assert_ok(set_road(world, "ahead", XZ(500, -100), XZ(500, 100)));
        assert_false(nfk_roads_are_changing(world));
        for (int i = 0; i < 6; i++) assert_ok(nfk_vehicle_create(world, NULL, NULL));
        run_for(world, 70);
        assert_between(pose_of(world, nfk_vehicle_find(world, "ic")).position.x, 790.8, 791.2);
        assert_int_equal(nfk_road_remove(world, "line"), NFK_BLOCKED);
        nfk_world_destroy(world);
    }
}

static void test_a_road_comes_and_goes_under_a_train_that_rests(void **state) {
    nfk_world *world =
        make_town("{rails: [{points: [[0, 0], [900, 0]]}], roads: [{points: [[0, 300], [100, 300]]}], "
                  "trains: [{name: ic, wagons: 3, checkpoints: [[300, 0], {to: [400, 0], wait: 200}]}]}");
    run_for(world, 40);
    assert_ok(set_road(world, "under", XZ(370, -100), XZ(370, 100)));
    assert_false(nfk_roads_are_changing(world));
    nfk_vehicle car = send_car(world, "under#0", "under#1", 70);
    run_for(world, 20);
    assert_int_equal(info_of(world, car).wait, NFK_WAIT_TRAIN);
    nfk_road_def wider = {.name = "under", .lanes = 2};
    assert_ok(nfk_vehicle_destroy(world, car));
    assert_ok(nfk_road_set(world, &wider, sizeof wider));
    assert_false(nfk_roads_are_changing(world));
    nfk_world *copy = reload(world);
    car = send_car(world, "under#0", "under#1", 70);
    run_for(world, 20);
    assert_int_equal(info_of(world, car).wait, NFK_WAIT_TRAIN);
    assert_int_equal(run_for(world, 200).last[NFK_EVENT_ARRIVED].vehicle.id, car.id);
    assert_ok(nfk_road_remove(copy, "under"));
    assert_false(nfk_roads_are_changing(copy));
    assert_int_equal(run_for(copy, 240).events[NFK_EVENT_CHECKPOINT], 2);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

// The car is parked before the rails, or on them, when its road goes. It then edges over them to the road beyond.
static void test_a_train_and_a_car_that_is_on_no_lane_keep_clear_of_each_other(void **state) {
    for (int i = 0; i < 2 * 8; i++) {
        nfk_world *world =
            make_town("{roads: [{name: high, points: [[400, -100], [400, 100]]}], vehicles: [{name: taxi, at: "
                      "[398.4, -30], goal: [398.4, -10]}]}");
        nfk_vehicle taxi = nfk_vehicle_find(world, "taxi");
        run_for(world, 10);
        int place = i % 2, delay = i / 2;
        double z = place ? -10 : 0;
        nfk_road_def line = {.points = (nfk_vec3[]){XZ(0, z), XZ(600, z)}, .point_count = 2, .rail = 1};
        assert_ok(set_road(world, "high", XZ(400, 15), XZ(400, 100)));
        assert_ok(nfk_road_set(world, &line, sizeof line));
        nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_TRAIN);
        def.points = (nfk_vec3[]){XZ(50, z), XZ(580, z)};
        def.point_count = 2;
        nfk_vehicle train = add_vehicle(world, def);
        run_for(world, 6 * delay);
        assert_ok(nfk_vehicle_go_to(world, taxi, XZ(398.4, 60)));
        Report report = run_for(world, 120);
        assert_int_equal(report.last[NFK_EVENT_ARRIVED].vehicle.id, taxi.id);
        assert_int_equal(report.last[NFK_EVENT_CHECKPOINT].vehicle.id, train.id);
        nfk_world_destroy(world);
    }
}

// Puts a box just far enough ahead of a car for it to stop.
static nfk_obstacle shut_in(nfk_world *world, nfk_vehicle car) {
    nfk_world *future = reload(world);
    nfk_vehicle_pose pose = pose_of(world, car), later = pose;
    double metres = pose.length / 2 + pose.speed * pose.speed / 16 + 2.5;
    while (hypot(later.position.x - pose.position.x, later.position.z - pose.position.z) < metres) {
        assert_ok(nfk_world_step(future));
        later = pose_of(future, car);
    }
    nfk_world_destroy(future);
    return add_box(world, later.position, 1, 1);
}

// The car passes a crate, and then turns at a junction. It is shut in at every stage of that, and its road is widened.
static void test_a_car_that_is_shut_in_anywhere_holds_up_no_change(void **state) {
    for (int tenths = 30; tenths < 180; tenths += 6) {
        nfk_world *world =
            make_town("{roads: [{name: high, points: [[0, 0], [250, 0]], speed: 8}, {points: [[110, -90], "
                      "[110, 90]], speed: 8}], vehicles: [{name: taxi, at: [10, 1.6], goal: [111.6, -60]}]}");
        nfk_vehicle taxi = nfk_vehicle_find(world, "taxi");
        add_box(world, XZ(50, 1.6), 2, 2);
        run_for(world, tenths / 10.0);
        nfk_obstacle box = shut_in(world, taxi);
        nfk_road_def wider = {.name = "high", .lanes = 2, .speed = 8};
        assert_ok(nfk_road_set(world, &wider, sizeof wider));
        assert_between(finish_change(world), 0, 90);
        nfk_world *copy = reload(world);
        run_for(world, 10);
        step_for(copy, 10);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        assert_ok(nfk_obstacle_destroy(world, box));
        run_for(world, 150);
        nfk_vec3 at = pose_of(world, taxi).position;
        if (hypot(at.x - 110, at.z + 60) > 2)
            fail_msg("shut in after %d tenths, it ends at (%.1f, %.1f): %s", tenths, at.x, at.z,
                     nfk_wait_name(info_of(world, taxi).wait));
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

static void test_a_car_that_has_yet_to_depart_starts_nearby_or_not_at_all(void **state) {
    nfk_world *world =
        make_town("{roads: [{points: [[0, 0], [300, 0]]}, {name: island, points: [[0, 200], [300, 200]]}, "
                  "{name: high, points: [[0, 400], [300, 400]]}], vehicles: [{name: placed, at: [90, "
                  "201.6], depart: 9}, {name: moved, at: [90, 401.6], depart: 10, goal: [200, 401.6]}]}");
    static const char *const roads[] = {"island#0", "-island#0"};
    nfk_vehicle_def def = trip_def(world, roads, 10);
    def.depart = 8;
    nfk_vehicle trip = add_vehicle(world, def), moved = nfk_vehicle_find(world, "moved");
    assert_ok(nfk_road_remove(world, "island"));
    assert_ok(set_road(world, "high", XZ(-50, 410), XZ(300, 410)));
    assert_string_equal(info_of(world, trip).road, "");
    assert_int_equal(nfk_vehicle_go_to(world, trip, XZ(100, 1.6)), NFK_OFF_MESH);
    nfk_world *copy = restart(world);
    Report report = run_for(copy, 10.2);
    assert_int_equal(report.events[NFK_EVENT_NO_PATH], 2);
    assert_int_equal(report.events[NFK_EVENT_DEPARTED], 1);
    assert_between(hypot(pose_of(copy, moved).position.x - 90, pose_of(copy, moved).position.z - 411.6), 0, 1);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void test_a_car_parked_in_a_new_junction_gets_out_of_it(void **state) {
    nfk_world *world =
        make_town("{roads: [{points: [[0, 0], [300, 0]]}], vehicles: [{name: taxi, at: [90, 1.6], goal: [99, 1.6]}]}");
    run_for(world, 10);
    assert_ok(set_road(world, NULL, XZ(100, -90), XZ(100, 90)));
    assert_ok(nfk_vehicle_go_to(world, nfk_vehicle_find(world, "taxi"), XZ(200, 1.6)));
    assert_int_equal(run_for(world, 40).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(world);
}

static void test_cars_with_no_way_off_a_removed_road_park_and_say_so(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [300, 0]]}, {name: island, points: [[0, 200], [300, "
                                 "200]]}], vehicles: [{name: lost, at: [90, 201.6]}]}");
    static const char *const roads[] = {"island#0", "-island#0"};
    nfk_vehicle_def trip = trip_def(world, roads, 10);
    trip.depart = 200;
    nfk_vehicle late = add_vehicle(world, trip);
    assert_ok(nfk_road_remove(world, "island"));
    assert_between(finish_change(world), 1, 120);
    assert_int_equal(run_for(world, 200).last[NFK_EVENT_NO_PATH].vehicle.id, late.id);
    assert_int_equal(info_of(world, nfk_vehicle_find(world, "lost")).wait, NFK_WAIT_NO_ROUTE);
    assert_ok(set_road(world, "island", XZ(0, 200), XZ(300, 200)));
    nfk_world_destroy(world);
}

static void test_a_pedestrian_whose_pavement_went_while_it_was_away_finds_another(void **state) {
    nfk_world *world =
        make_town("{roads: [{name: high, points: [[0, 0], [100, 0]], pavements: true}], pedestrians: 1}\n"
                  "level: {floor: [[-30, -50], [130, -50], [130, 50], [-30, 50]]}");
    nfk_vehicle person = nfk_vehicle_find(world, "pedestrian1");
    assert_ok(nfk_navmesh_bake(world, 0.25));
    run_for(world, 1);
    assert_ok(nfk_pedestrian_leave(world, person));
    nfk_road_def moved = {
        .name = "high", .points = (nfk_vec3[]){XZ(0, 15), XZ(100, 15)}, .point_count = 2, .pavements = 1};
    assert_ok(nfk_road_set(world, &moved, sizeof moved));
    assert_false(nfk_roads_are_changing(world));
    assert_ok(nfk_pedestrian_return(world, person));
    run_for(world, 30);
    assert_int_equal(info_of(world, person).wait, NFK_WAIT_NONE);
    assert_between(fabs(pose_of(world, person).position.z - 15), 3, 5.5);
    nfk_world_destroy(world);
}

// Two streets with pavements, which start `x` metres east. A pedestrian on "low" walks to a goal there.
static nfk_world *make_two_streets(double x, bool has_navmesh, nfk_vehicle *person) {
    char text[512];
    snprintf(text, sizeof text,
             "{roads: [{name: low, points: [[%g, 0], [%g, 0]], pavements: true}, {points: [[%g, 30], [%g, 30]], "
             "pavements: true}]}%s",
             x, x + 100, x, x + 100,
             has_navmesh ? "\nlevel: {floor: [[-30, -50], [130, -50], [130, 50], [-30, 50]]}" : "");
    nfk_world *world = make_town(text);
    if (has_navmesh) assert_ok(nfk_navmesh_bake(world, 0.25));
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_PEDESTRIAN);
    def.placed = 1;
    def.position = XZ(x + 40, 4.2);
    *person = add_vehicle(world, def);
    assert_ok(nfk_vehicle_go_to(world, *person, XZ(x + 60, 4.2)));
    return world;
}

static void test_a_pedestrian_that_stays_on_a_removed_pavement_steps_off_and_walks_to_another(void **state) {
    enum { ARRIVED, ON_ITS_WAY, ROAMING, DEAD, KINDS };
    for (int i = 0; i < 2 * KINDS; i++) {
        int kind = i / 2;
        bool has_navmesh = i % 2;
        nfk_vehicle person;
        nfk_world *world = make_two_streets(0, has_navmesh, &person);
        if (kind == ROAMING) assert_ok(nfk_vehicle_set_job(world, person, NULL));
        if (kind == DEAD) assert_ok(nfk_agent_damage(world, info_of(world, person).body, 1000, (nfk_agent){0}));
        run_for(world, kind == ARRIVED ? 200 : 1);
        assert_ok(nfk_road_remove(world, "low"));
        assert_between(finish_change(world), 1, 300);
        nfk_world *copy = reload(world);
        run_for(world, 2);
        step_for(copy, 2);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        assert_int_equal(info_of(world, person).wait, kind == DEAD ? NFK_WAIT_DEAD : NFK_WAIT_AWAY);
        assert_between(fabs(pose_of(world, person).position.z), 0, has_navmesh ? 9 : 6);
        if (has_navmesh && kind != DEAD) {
            run_for(world, 40);
            assert_int_not_equal(info_of(world, person).wait, NFK_WAIT_AWAY);
            assert_between(pose_of(world, person).position.z, 24, 36);
        }
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

static void test_a_pedestrian_with_no_body_vanishes_with_its_pavement(void **state) {
    nfk_vehicle person;
    nfk_world *world = make_two_streets(2 * NFK_MAX_COORDINATE, false, &person);
    assert_int_equal(info_of(world, person).body.id, 0);
    assert_ok(nfk_road_remove(world, "low"));
    assert_int_equal(run_for(world, 300).last[NFK_EVENT_VANISHED].vehicle.id, person.id);
    assert_false(nfk_roads_are_changing(world));
    nfk_world_destroy(world);
}

static void test_no_train_is_sent_onto_rails_that_are_to_go(void **state) {
    nfk_world *world = make_town("{roads: [{name: high, points: [[0, 300], [300, 300]]}], cars: 1, rails: [{points: "
                                 "[[0, 0], [400, 0]]}, {name: spur, points: [[400, 0], [900, 0]]}], trains: [{name: "
                                 "ic, checkpoints: [[100, 0], [300, 0]]}]}");
    nfk_vehicle train = nfk_vehicle_find(world, "ic");
    assert_ok(nfk_road_remove(world, "high"));
    assert_ok(nfk_road_remove(world, "spur"));
    assert_true(nfk_roads_are_changing(world));
    uint64_t hash = nfk_world_hash(world);
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_TRAIN);
    def.points = (nfk_vec3[]){XZ(600, 0), XZ(800, 0)};
    def.point_count = 2;
    assert_int_equal(nfk_vehicle_create(world, &def, NULL), NFK_BLOCKED);
    assert_non_null(strstr(nfk_world_error(world), "to go"));
    assert_int_equal(nfk_vehicle_set_job(world, train, &def), NFK_BLOCKED);
    assert_non_null(strstr(nfk_world_error(world), "to go"));
    assert_int_equal(nfk_world_hash(world), hash);
    def.points = (nfk_vec3[]){XZ(150, 0), XZ(350, 0)};
    assert_ok(nfk_vehicle_set_job(world, train, &def));
    assert_between(finish_change(world), 1, 150);
    nfk_world_destroy(world);
}

static void test_a_scene_changes_its_roads_at_set_times_through_saves_and_rollbacks(void **state) {
    nfk_world *world =
        make_town("{" GRID ", cars: 20, changes: [{time: 10, road: {name: spur, points: [[240, 60], [400, "
                  "60]]}}, {time: 10, road: {name: spur, speed: 5}}, {time: 60, junction: {name: middle, at: "
                  "[120, 120], control: signals}}, {time: 70, remove: spur}]}");
    nfk_checkpoint *start;
    assert_ok(nfk_checkpoint_create(world, &start));
    assert_ok(nfk_checkpoint_take(start));
    assert_int_equal(run_for(world, 10).events[NFK_EVENT_ROADS_CHANGED], 0);
    nfk_world *copies[] = {reload(world), restart(world)};
    run_for(world, 45);
    assert_true(has_lane_at(world, XZ(380, 60)) && !nfk_signal_find(world, "middle"));
    run_for(world, 145);
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        step_for(copies[i], 190);
        assert_true(!has_lane_at(copies[i], XZ(380, 60)) && nfk_signal_find(copies[i], "middle"));
    }
    assert_int_equal(nfk_world_hash(world), nfk_world_hash(copies[0]));
    assert_ok(nfk_checkpoint_restore(start));
    step_for(world, 200);
    assert_int_equal(nfk_world_hash(world), nfk_world_hash(copies[0]));
    nfk_checkpoint_destroy(start);
    nfk_world_destroy(copies[0]);
    nfk_world_destroy(copies[1]);
    nfk_world_destroy(world);
}

static void test_a_timed_change_that_cannot_be_made_says_so(void **state) {
    expect_refusal("{" GRID ", changes: [{time: 5, remove: row9.0}]}", "town.yaml:2: there is no road \"row9.0\"");
    expect_refusal("{" GRID ", changes: [{time: 5, remove: row0.0}, {time: 4, remove: row3.0}]}", "in order of time");
    expect_refusal("{" GRID ", changes: [{time: 5}]}", "exactly one of");
    expect_refusal("{changes: [{time: 5, road: {name: new}}]}", "needs two points");
    nfk_world *world = make_town("{changes: [{time: 2, rail: {name: line, points: [[0, 0], [400, 0]]}}]}");
    assert_int_equal(nfk_road_remove_at(world, -1, "line"), NFK_INVALID);
    assert_ok(nfk_road_remove_at(world, 3, "line"));
    assert_ok(nfk_road_remove_at(world, 1, "line"));
    assert_int_equal(run_for(world, 2.5).last[NFK_EVENT_ROADS_CHANGED].cause, NFK_CAUSE_BLOCKED);
    assert_int_equal(nfk_lane_get_points(world, 0, NULL, 0), 2);
    assert_int_equal(run_for(world, 1).last[NFK_EVENT_ROADS_CHANGED].cause, NFK_CAUSE_NONE);
    assert_int_equal(nfk_lane_get_points(world, 0, NULL, 0), 0);
    nfk_world_destroy(world);
}

static void *allocate_while_allowed(void *allowed, uint64_t bytes) {
    return (*(long *)allowed)-- > 0 ? malloc(bytes) : NULL;
}

static void release(void *allowed, void *block, uint64_t bytes) {
    free(block);
}

static void test_a_change_without_memory_changes_nothing(void **state) {
    long allowed = 1000000;
    nfk_world_def def = nfk_world_defaults();
    def.step_rate = RATE;
    def.allocator = (nfk_allocator){allocate_while_allowed, release, &allowed};
    nfk_world *world = nfk_world_create(&def, NULL);
    assert_ok(import_traffic(world,
                             "{roads: [{points: [[0, 0], [300, 0]]}], vehicles: [{at: [20, 1.6]}], rails: [{points: "
                             "[[0, 50], [400, 50]]}], trains: [{checkpoints: [[30, 50], [380, 50]]}]}"));
    uint64_t hash = nfk_world_hash(world);
    nfk_status status = NFK_NO_MEMORY;
    for (long limit = 0; status == NFK_NO_MEMORY; limit++) {
        assert_int_equal(nfk_world_hash(world), hash);
        allowed = limit;
        status = set_road(world, NULL, XZ(200, 0), XZ(200, 100));
    }
    assert_ok(status);
    allowed = 1000000;
    assert_int_equal(run_for(world, 30).events[NFK_EVENT_ROADS_CHANGED], 1);
    nfk_world_destroy(world);
}

static void test_bad_changes_are_refused_and_change_nothing(void **state) {
    nfk_world *world = make_town("{roads: [{name: high, points: [[0, 0], [300, 0]]}], cars: 2}");
    uint64_t hash = nfk_world_hash(world);
    nfk_junction_def junction = {.position = XZ(150, 0)};
    nfk_road_def shapeless = {.name = "new"};
    assert_int_equal(nfk_road_remove(world, "low"), NFK_NOT_FOUND);
    assert_int_equal(nfk_road_remove(world, "high"), NFK_BLOCKED);
    assert_int_equal(nfk_junction_set(world, &junction, sizeof junction), NFK_NOT_FOUND);
    assert_int_equal(nfk_road_set(world, &shapeless, sizeof shapeless), NFK_INVALID);
    assert_int_equal(set_road(world, "stub", XZ(0, 0), XZ(0, 1)), NFK_INVALID);
    assert_int_equal(nfk_world_hash(world), hash);
    nfk_world_destroy(world);
}

static void test_a_reroute_says_where_the_car_is(void **state) {
    nfk_world *world =
        make_town("{roads: [{points: [[0, 0], [600, 0]]}, {name: side, points: [[400, 0], [400, 200]]}], "
                  "vehicles: [{name: taxi, at: [100, 1.6], goal: [500, 1.6]}]}");
    run_for(world, 5);
    double x = pose_of(world, nfk_vehicle_find(world, "taxi")).position.x;
    assert_ok(nfk_road_remove(world, "side"));
    Report report = run_for(world, 0.1);
    assert_int_equal(report.events[NFK_EVENT_REROUTED], 1);
    assert_between(report.last[NFK_EVENT_REROUTED].position.x, x, x + 2);
    nfk_world_destroy(world);
}

static void test_the_density_clears_away_its_cars_that_a_change_has_stranded(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, -90], [0, 90]]}, {name: spur, points: [[0, 0], [500, 0]]}]}");
    assert_ok(nfk_traffic_keep_density(world, XZ(300, 0), 10, 190, 5));
    run_for(world, 10);
    add_box(world, XZ(120, 0), 2, 12);
    assert_ok(nfk_road_remove(world, "spur"));
    step_for(world, 200);
    assert_between(nfk_vehicle_list(world, NULL, 0), 1, 5);
    assert_ok(nfk_traffic_keep_density(world, XZ(0, 0), 10, 50, 0));
    step_for(world, 1);
    assert_int_equal(nfk_vehicle_list(world, NULL, 0), 0);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_new_road_is_used_and_moves_no_car),
        cmocka_unit_test(test_vehicles_elsewhere_do_not_notice),
        cmocka_unit_test(test_a_removed_road_drains_first_and_the_wait_saves_and_rolls_back),
        cmocka_unit_test(test_signals_limits_lanes_and_roundabouts_change_under_traffic),
        cmocka_unit_test(test_a_train_keeps_its_run_when_a_road_crosses_its_rails),
        cmocka_unit_test(test_a_road_comes_and_goes_under_a_train_that_rests),
        cmocka_unit_test(test_a_train_and_a_car_that_is_on_no_lane_keep_clear_of_each_other),
        cmocka_unit_test(test_a_car_that_is_shut_in_anywhere_holds_up_no_change),
        cmocka_unit_test(test_a_car_that_has_yet_to_depart_starts_nearby_or_not_at_all),
        cmocka_unit_test(test_a_car_parked_in_a_new_junction_gets_out_of_it),
        cmocka_unit_test(test_cars_with_no_way_off_a_removed_road_park_and_say_so),
        cmocka_unit_test(test_a_pedestrian_whose_pavement_went_while_it_was_away_finds_another),
        cmocka_unit_test(test_a_pedestrian_that_stays_on_a_removed_pavement_steps_off_and_walks_to_another),
        cmocka_unit_test(test_a_pedestrian_with_no_body_vanishes_with_its_pavement),
        cmocka_unit_test(test_no_train_is_sent_onto_rails_that_are_to_go),
        cmocka_unit_test(test_a_scene_changes_its_roads_at_set_times_through_saves_and_rollbacks),
        cmocka_unit_test(test_a_timed_change_that_cannot_be_made_says_so),
        cmocka_unit_test(test_a_change_without_memory_changes_nothing),
        cmocka_unit_test(test_bad_changes_are_refused_and_change_nothing),
        cmocka_unit_test(test_a_reroute_says_where_the_car_is),
        cmocka_unit_test(test_the_density_clears_away_its_cars_that_a_change_has_stranded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
