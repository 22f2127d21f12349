// Vehicles as things in the world of agents: they block sight and shots, and walkers keep out of their way.
#include "town.h"

#define FIELD "level: {floor: [[-50, -60], [350, -60], [350, 60], [-50, 60]]}\n"

static nfk_world *make_scene(const char *sections) {
    char text[2048];
    nfk_world *world = make_empty(0);
    nfk_import_def def = nfk_import_defaults();
    def.bytes = text;
    def.byte_count = snprintf(text, sizeof text, "navfolk: 1\n" FIELD "%s", sections);
    if (nfk_import(world, "street.yaml", &def) != NFK_OK) fail_msg("%s", nfk_world_error(world));
    return world;
}

static nfk_sighting sighting_of(nfk_world *world) {
    nfk_sighting sighting;
    assert_ok(nfk_agent_get_sighting(world, nfk_agent_find(world, "guard"), nfk_agent_find(world, "thief"), &sighting,
                                     sizeof sighting));
    return sighting;
}

static void test_a_bus_hides_and_shields_until_it_drives_off(void **state) {
    nfk_world *world =
        make_scene("agents: [{name: guard, at: [100, 7], facing: [0, -1], team: 1, brain: sentry, sight: {range: 30}, "
                   "weapon: {range: 30, projectile_speed: 20}}, "
                   "{name: thief, at: [100, -6], team: 2}]\n"
                   "traffic: {roads: [{points: [[0, 0], [300, 0]]}], vehicles: [{name: bus, length: 12, width: 2.5, "
                   "at: [100, 1.6], checkpoints: [{to: [100, 1.6], wait: 10}, [290, 1.6]]}]}");
    Report report = run_for(world, 10);
    assert_int_equal(report.events[NFK_EVENT_SPOTTED] + report.events[NFK_EVENT_HIT], 0);
    assert_int_equal(sighting_of(world).reason, NFK_SIGHT_VEHICLE);
    assert_int_equal(sighting_of(world).vehicle.id, nfk_vehicle_find(world, "bus").id);
    assert_between(sighting_of(world).blocked_at.z, 2.84, 2.86);
    assert_true(run_for(world, 10).events[NFK_EVENT_HIT] > 0);
    nfk_world_destroy(world);
}

static void test_a_shot_in_flight_stops_at_a_car(void **state) {
    nfk_world *world = make_scene("agents: [{name: guard, at: [100, 12], facing: [0, -1], team: 1, brain: sentry, "
                                  "sight: {range: 30}, weapon: {range: 30, projectile_speed: 5, interval: 60}}, "
                                  "{name: thief, at: [100, -6], team: 2}]\ntraffic: {roads: [{points: [[0, 0], [300, "
                                  "0]]}], vehicles: [{name: car, at: [200, 1.6]}]}");
    while (run_for(world, 0.1).events[NFK_EVENT_FIRED] == 0) assert_true(nfk_world_time(world) < 5);
    nfk_world *open = reload(world);
    assert_ok(nfk_vehicle_drive(world, nfk_vehicle_find(world, "car"), XZ(100, 0), XZ(1, 0), 0));
    assert_int_equal(run_for(world, 6).events[NFK_EVENT_HIT], 0);
    assert_int_equal(run_for(open, 6).events[NFK_EVENT_HIT], 1);
    nfk_world_destroy(open);
    nfk_world_destroy(world);
}

// Wherever a vehicle is, in a junction or between lanes, a ray at either end of it meets it, and one over it does not.
static void test_rays_find_every_vehicle(void **state) {
    nfk_world *world = make_random_town(4, nfk_world_defaults());
    nfk_query_def def = nfk_query_defaults(world);
    def.sight = 1;
    nfk_query *query;
    assert_ok(nfk_query_create(world, &def, &query));
    for (int round = 0; round < 60; round++) {
        step_for(world, 1);
        nfk_vehicle vehicles[64];
        for (uint32_t i = nfk_vehicle_list(world, vehicles, 64); i-- > 0;) {
            nfk_vehicle_pose pose = pose_of(world, vehicles[i]);
            if (info_of(world, vehicles[i]).type == NFK_VEHICLE_PEDESTRIAN) continue;
            double ahead = (round % 2 ? 0.48 : -0.48) * pose.length, aside = pose.width / 2 + 0.1;
            nfk_vec3 way = pose.facing, at = {pose.position.x + ahead * way.x, 1, pose.position.z + ahead * way.z};
            nfk_vec3 from = {at.x - aside * way.z, 1, at.z + aside * way.x},
                     to = {at.x + aside * way.z, 1, at.z - aside * way.x};
            assert_int_equal(nfk_query_sight(query, from, to, NULL), NFK_BLOCKED);
            from.y = to.y = 3.1;
            assert_ok(nfk_query_sight(query, from, to, NULL));
        }
    }
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

// Metres from an agent's middle to a vehicle's outline.
static double clearance(nfk_world *world, nfk_agent agent, nfk_vehicle vehicle) {
    nfk_pose own;
    assert_ok(nfk_agent_get_poses(world, &agent, 1, &own, sizeof own));
    nfk_vehicle_pose pose = pose_of(world, vehicle);
    double x = own.position.x - pose.position.x, z = own.position.z - pose.position.z;
    return hypot(fmax(fabs(x * pose.facing.x + z * pose.facing.z) - pose.length / 2, 0),
                 fmax(fabs(z * pose.facing.x - x * pose.facing.z) - pose.width / 2, 0));
}

// Runs until the agent "ann" arrives, and checks that she touches no vehicle.
static Report walk_among_vehicles(nfk_world *world, double seconds) {
    nfk_agent ann = nfk_agent_find(world, "ann");
    Report whole = {0};
    for (uint32_t arrived = 0; arrived != ann.id;) {
        Report report = run_for(world, 0.1);
        arrived = report.last[NFK_EVENT_ARRIVED].who.id;
        whole.hardest_braking = fmax(whole.hardest_braking, report.hardest_braking);
        assert_between(nfk_world_time(world), 0, seconds);
        nfk_vehicle vehicles[8];
        for (uint32_t i = nfk_vehicle_list(world, vehicles, 8); i-- > 0;)
            assert_between(clearance(world, ann, vehicles[i]), 0.49, 1000);
    }
    return whole;
}

// The row is a bus and two cars, bumper to bumper. In odd rounds a wall shuts the way round its nearer end.
static void test_a_walker_goes_round_a_row_of_parked_vehicles(void **state) {
    for (int i = 0; i < 14; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "agents: [{name: ann, at: [%d, 9], goal: [%d, -6]}]\n"
                 "traffic: {roads: [{points: [[0, 0], [300, 0]]}], vehicles: [{length: 12, width: 2.5, at: [20, 1.6]}, "
                 "{at: [40, 1.6]}, {at: [60, 1.6]}]}",
                 96 + i, 110 - i);
        nfk_world *world = make_scene(text);
        nfk_vehicle vehicles[3];
        assert_int_equal(nfk_vehicle_list(world, vehicles, 3), 3);
        for (int j = 0; j < 3; j++)
            assert_ok(nfk_vehicle_drive(world, vehicles[j], XZ(j ? 103.5 + 5 * j : 100, 1.6), XZ(1, 0), 0));
        if (i % 2) add_box(world, XZ(92.5, 1.6), 2.6, 9);
        walk_among_vehicles(world, 20);
        nfk_world_destroy(world);
    }
}

// Whenever the car comes, the walker is either across in time or lets it pass. The car never has to brake hard.
static void test_a_walker_does_not_step_in_front_of_a_car(void **state) {
    for (int x = 20; x < 100; x += 4) {
        char text[512];
        snprintf(text, sizeof text,
                 "agents: [{name: ann, speed: 1.4, at: [100, 6], goal: [100, -6]}]\n"
                 "traffic: {roads: [{points: [[0, 0], [600, 0]]}], vehicles: [{at: [%d, 1.6], start_speed: 13.8}]}",
                 x);
        nfk_world *world = make_scene(text);
        assert_between(walk_among_vehicles(world, 16).hardest_braking, 0, 4.6);
        nfk_world_destroy(world);
    }
}

// She runs at every angle across the way of a car that is pulling away, ahead of it, beside it or behind it.
static void test_a_runner_does_not_cut_in_on_a_car_that_gathers_speed(void **state) {
    for (int i = 0; i < 8 * 5; i++) {
        char text[512];
        int x = 92 + 2 * (i % 8), run = 6 * (i / 8);
        snprintf(text, sizeof text,
                 "agents: [{name: ann, speed: 5, at: [%d, 7], goal: [%d, -5]}]\n"
                 "traffic: {roads: [{points: [[0, 0], [600, 0]]}], vehicles: [{at: [100, 1.6], start_speed: 0.5}]}",
                 x, x + run);
        nfk_world *world = make_scene(text);
        assert_between(walk_among_vehicles(world, 16).hardest_braking, 0, 4.6);
        nfk_world_destroy(world);
    }
}

// She walks along the rails, or crosses them at a slant.
static void test_a_walker_gets_off_the_rails_for_a_train(void **state) {
    for (int i = 0; i < 10; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "agents: [{name: ann, speed: 1.2, at: [100, %g], goal: [140, %g]}]\n"
                 "traffic: {rails: [{points: [[-300, 0], [600, 0]]}], trains: [{checkpoints: [[-50, 0], [500, 0]]}]}",
                 0.5 * i, -0.3 * i);
        nfk_world *world = make_scene(text);
        walk_among_vehicles(world, 50);
        nfk_world_destroy(world);
    }
}

// People stand in an arc by the flank of a car, and she starts in the pocket between them.
static void test_a_walker_is_not_penned_between_a_car_and_people(void **state) {
    for (int i = 0; i < 5; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "agents: [{name: ann, speed: 1.4, at: [100, 3.1], goal: [%d, 9]}]\n"
                 "traffic: {roads: [{points: [[0, 0], [300, 0]]}], vehicles: [{name: car, at: [20, 1.6]}]}",
                 102 + 2 * i);
        nfk_world *world = make_scene(text);
        assert_ok(nfk_vehicle_drive(world, nfk_vehicle_find(world, "car"), XZ(100, 1.6), XZ(1, 0), 0));
        add_player(world, XZ(101.6, 3.3));
        add_player(world, XZ(100.9, 4.3));
        add_player(world, XZ(99.7, 4.6));
        walk_among_vehicles(world, 20);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_bus_hides_and_shields_until_it_drives_off),
        cmocka_unit_test(test_a_shot_in_flight_stops_at_a_car),
        cmocka_unit_test(test_rays_find_every_vehicle),
        cmocka_unit_test(test_a_walker_goes_round_a_row_of_parked_vehicles),
        cmocka_unit_test(test_a_walker_does_not_step_in_front_of_a_car),
        cmocka_unit_test(test_a_runner_does_not_cut_in_on_a_car_that_gathers_speed),
        cmocka_unit_test(test_a_walker_gets_off_the_rails_for_a_train),
        cmocka_unit_test(test_a_walker_is_not_penned_between_a_car_and_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
