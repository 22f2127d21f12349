// Pedestrians among each other, off the pavement and back, and agents that join them.
#include "town.h"

#define MAX_PEOPLE 64
#define PAVEMENT_Z 4.2

// A street along x, on a field.
static nfk_world *make_street(const char *traffic, const char *sections) {
    char text[400];
    snprintf(text, sizeof text,
             "{roads: [{name: high, points: [[0, 0], [150, 0]], pavements: true}]%s}\n"
             "level: {floor: [[-20, -40], [170, -40], [170, 40], [-20, 40]]}\n%s",
             traffic, sections);
    nfk_world *world = make_town(text);
    assert_ok(nfk_navmesh_bake(world, 0.25));
    return world;
}

static nfk_vehicle add_walker(nfk_world *world, double x, double goal_x, double speed) {
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_PEDESTRIAN);
    def.placed = 1;
    def.position = XZ(x, PAVEMENT_Z);
    def.facing = XZ(goal_x - x, 0);
    def.speed = speed;
    def.job = NFK_JOB_GOAL;
    def.points = &XZ(goal_x, PAVEMENT_Z);
    def.point_count = 1;
    return add_vehicle(world, def);
}

// Steps the world, and returns the share of the time for which a pedestrian's middle is within 0.4 m of another's.
static double share_in_contact(nfk_world *world, int seconds) {
    double contacts = 0, total = 0;
    for (int step = 0; step < 2 * seconds; step++) {
        nfk_vehicle vehicles[MAX_PEOPLE];
        nfk_vehicle_pose poses[MAX_PEOPLE];
        run_for(world, 0.5);
        uint32_t count = nfk_vehicle_list(world, vehicles, MAX_PEOPLE);
        assert_ok(nfk_vehicle_get_poses(world, vehicles, count, poses, sizeof *poses));
        for (uint32_t i = 0; i < count; i++) {
            bool touches = false;
            for (uint32_t j = 0; j < count; j++)
                touches |= i != j && hypot(poses[i].position.x - poses[j].position.x,
                                           poses[i].position.z - poses[j].position.z) < 0.4;
            contacts += touches;
            total += poses[i].length < 1;
        }
    }
    return contacts / total;
}

static void test_a_pedestrian_passes_the_slow_the_standing_and_the_oncoming(void **state) {
    nfk_world *world = make_street("", "");
    nfk_vehicle quick = add_walker(world, 5, 140, 1.6);
    add_walker(world, 10, 145, 0.7);
    add_walker(world, 100, 2, 1.4);
    add_walker(world, 60, 62, 1.4);
    nfk_agent player = add_player(world, XZ(110, PAVEMENT_Z + 0.4));
    double nearest = INFINITY;
    for (int second = 0; second < 88; second++) {
        assert_between(share_in_contact(world, 1), 0, 0);
        nfk_pose standing;
        assert_ok(nfk_agent_get_poses(world, &player, 1, &standing, sizeof standing));
        nfk_vec3 at = pose_of(world, quick).position;
        nearest = fmin(nearest, hypot(at.x - standing.position.x, at.z - standing.position.z));
        assert_between(at.z, PAVEMENT_Z - 0.76, PAVEMENT_Z + 0.76);
    }
    assert_between(pose_of(world, quick).position.x, 139, 141);
    assert_between(nearest, 0.75, 1.5);
    nfk_world_destroy(world);
}

// A pavement is 2 m wide, so a walker of 0.5 m gets past whatever leaves it that much at one side.
static void test_a_pedestrian_steps_round_what_leaves_room_and_waits_at_what_does_not(void **state) {
    for (int i = 0; i < 6 * 7; i++) {
        int size = i / 7, place = i % 7;
        double width = 0.2 + 0.38 * size, shift = 0.3 * (place - 3), room = 1 + fabs(shift) - width / 2;
        if (fabs(room - 0.5) < 0.03) continue;
        nfk_world *world = make_town("{roads: [{points: [[0, 0], [60, 0]], pavements: true}]}");
        add_box(world, XZ(20, PAVEMENT_Z + shift), 1, width);
        add_box(world, XZ(22, PAVEMENT_Z - shift), 1, width);
        nfk_vehicle walker = add_walker(world, 10, 30, 1.4);
        add_walker(world, 32, 8, 1.4);
        assert_int_equal(run_for(world, 25).events[NFK_EVENT_ARRIVED], room > 0.5 ? 2 : 0);
        if (room < 0.5) {
            assert_int_equal(info_of(world, walker).wait, NFK_WAIT_OBSTACLE);
            assert_int_equal(run_for(world, 200).last[NFK_EVENT_STUCK].cause, NFK_CAUSE_BLOCKED);
        }
        nfk_world_destroy(world);
    }
}

static void test_a_pedestrian_turns_at_a_dead_end_beside_an_obstacle(void **state) {
    for (int i = 0; i < 5 * 3; i++) {
        int place = i / 3;
        nfk_world *world = make_town("{roads: [{points: [[0, 0], [60, 0]], pavements: true}]}");
        add_box(world, XZ(59.4 - 0.2 * place, PAVEMENT_Z + 0.15 * (i % 3 - 1)), 0.5, 0.5);
        nfk_vehicle walker = add_walker(world, 50, 55, 1.4);
        run_for(world, 5);
        assert_ok(nfk_vehicle_go_to(world, walker, XZ(45, PAVEMENT_Z)));
        assert_int_equal(run_for(world, 30).events[NFK_EVENT_ARRIVED], 1);
        nfk_world_destroy(world);
    }
}

static void test_a_pedestrian_does_not_walk_through_what_is_put_down_at_its_toes(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [60, 0]], pavements: true}]}");
    nfk_vehicle walker = add_walker(world, 20, 25, 1.4);
    run_for(world, 6);
    add_box(world, XZ(pose_of(world, walker).position.x + 1.2, PAVEMENT_Z), 2, 3);
    assert_ok(nfk_vehicle_go_to(world, walker, XZ(40, PAVEMENT_Z)));
    run_for(world, 10);
    assert_int_equal(info_of(world, walker).wait, NFK_WAIT_OBSTACLE);
    nfk_world_destroy(world);
}

// The obstacle is put down in turn on the pavement, the corner and the crosswalk, and it is a crate or the game's car.
static void test_a_pedestrian_takes_another_way_round_a_barrier(void **state) {
    for (int i = 0; i < 2 * 9; i++) {
        nfk_world *world = make_town("{tiles: {size: 30, pavements: true, map: \"#####\\n#.#.#\\n#####\"}}");
        int place = i / 2;
        nfk_vec3 at = XZ(44 + 3.0 * place, PAVEMENT_Z);
        nfk_vehicle walker = add_walker(world, 30, 90, 1.4);
        run_for(world, 5);
        if (i % 2) {
            nfk_vehicle car = add_vehicle(world, nfk_vehicle_defaults(world, NFK_VEHICLE_CAR));
            run_for(world, 0.5);
            assert_ok(nfk_vehicle_drive(world, car, at, XZ(0, 1), 0));
            step_for(world, 1);
        } else {
            add_box(world, at, 2, 4.5);
        }
        nfk_world *copy = reload(world);
        assert_int_equal(run_for(world, 240).last[NFK_EVENT_ARRIVED].vehicle.id, walker.id);
        step_for(copy, 240);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

// Without avoidance, those who wait at a light all stand on one spot, and the share is over a third.
static void test_people_spread_out_at_lights_and_keep_going(void **state) {
    const char *seeds = getenv("NAVFOLK_SEEDS");
    for (long seed = 0; seed < (seeds ? strtol(seeds, NULL, 10) : 2); seed++) {
        nfk_world *world = make_empty(seed);
        assert_ok(import_traffic(
            world, "{roads: [{points: [[-60, 0], [60, 0]], pavements: true}, {points: [[0, -60], [0, 60]], "
                   "pavements: true}], junctions: [{at: [0, 0], control: signals}], pedestrians: 50, cars: 6}"));
        assert_between(share_in_contact(world, 150), 0, 0.04);
        assert_between(run_for(world, 60).longest_wait, 10, 60);
        nfk_world_destroy(world);
    }
}

// A search for a goal across the town would cost more the larger the town is. Such goals would take people 1.2 km away.
static void test_people_roam_near_where_they_are(void **state) {
    char text[1000], row[200] = "", sides[200] = "";
    for (int i = 0; i < 199; i++) {
        row[i] = '#';
        sides[i] = i % 2 ? '.' : '#';
    }
    snprintf(text, sizeof text, "{tiles: {pavements: true, map: \"%s\\n%s\\n%s\"}, pedestrians: 12}", row, sides, row);
    nfk_world_def def = nfk_world_defaults();
    def.step_rate = 1;
    nfk_world *world = nfk_world_create(&def, NULL);
    assert_ok(import_traffic(world, text));
    nfk_vehicle people[12];
    double starts[12], mean = 0;
    nfk_vehicle_list(world, people, 12);
    for (int i = 0; i < 12; i++) starts[i] = pose_of(world, people[i]).position.x;
    for (int i = 0; i < 1000; i++) assert_ok(nfk_world_step(world));
    for (int i = 0; i < 12; i++) mean += fabs(pose_of(world, people[i]).position.x - starts[i]) / 12;
    assert_between(mean, 50, 600);
    nfk_world_destroy(world);
}

static void test_a_pedestrian_visits_a_shop_and_comes_back(void **state) {
    nfk_world *world = make_street("", "");
    nfk_vehicle shopper = add_walker(world, 10, 120, 1.4);
    nfk_agent body = info_of(world, shopper).body;
    run_for(world, 5);
    assert_ok(nfk_agent_go_to(world, body, XZ(30, 25)));
    assert_int_equal(run_for(world, 25).last[NFK_EVENT_ARRIVED].who.id, body.id);
    assert_between(pose_of(world, shopper).position.z, 24.4, 25.6);
    assert_int_equal(info_of(world, shopper).wait, NFK_WAIT_AWAY);
    assert_int_equal(run_for(world, 200).events[NFK_EVENT_STUCK], 0);

    assert_ok(nfk_pedestrian_return(world, shopper));
    run_for(world, 5);
    nfk_world *copies[] = {reload(world), restart(world)};
    Report report = run_for(world, 100);
    assert_int_equal(report.events[NFK_EVENT_ARRIVED], 1);
    assert_int_equal(report.last[NFK_EVENT_ARRIVED].vehicle.id, shopper.id);
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        run_for(copies[i], 100);
        assert_between(pose_of(copies[i], shopper).position.x, 119, 121);
        assert_between(pose_of(copies[i], shopper).position.z, PAVEMENT_Z - 0.76, PAVEMENT_Z + 0.76);
    }
    assert_int_equal(nfk_world_hash(world), nfk_world_hash(copies[0]));
    nfk_world_destroy(copies[0]);
    nfk_world_destroy(copies[1]);
    nfk_world_destroy(world);
}

static void test_an_order_calls_off_a_return_and_cars_stop_for_the_body(void **state) {
    nfk_world *world = make_street("", "");
    nfk_vehicle walker = add_walker(world, 80, 120, 1.4);
    nfk_agent body = info_of(world, walker).body;
    assert_ok(nfk_pedestrian_leave(world, walker));
    assert_ok(nfk_agent_teleport(world, body, XZ(80, 10)));
    assert_ok(nfk_pedestrian_return(world, walker));
    run_for(world, 1);
    assert_ok(nfk_agent_go_to(world, body, XZ(80, 1.6)));
    run_for(world, 10);
    assert_between(pose_of(world, walker).position.z, 1, 2.2);
    nfk_vehicle car = send_car(world, "high#0", "high#0", 50);
    bool has_waited = false;
    for (int i = 0; i < 16; i++) {
        has_waited |= info_of(world, car).for_agent.id == body.id;
        run_for(world, 0.5);
    }
    assert_true(has_waited);
    nfk_world_destroy(world);
}

static void test_an_agent_joins_the_pavements_and_outlives_its_pedestrian(void **state) {
    nfk_world *world = make_street(", joining: [ann]", "agents: [{name: ann, at: [40, -30], radius: 0.3}]");
    nfk_agent ann = nfk_agent_find(world, "ann");
    nfk_vehicle pedestrian = nfk_vehicle_find(world, "ann");
    assert_int_equal(info_of(world, pedestrian).body.id, ann.id);
    assert_between(pose_of(world, pedestrian).position.z, -30, -30);
    run_for(world, 40);
    assert_between(pose_of(world, pedestrian).position.z, -PAVEMENT_Z - 0.76, -PAVEMENT_Z + 0.76);
    assert_between(fabs(pose_of(world, pedestrian).position.x - 40), 20, 50);

    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_PEDESTRIAN);
    def.body = ann;
    assert_int_equal(nfk_vehicle_create(world, &def, NULL), NFK_INVALID);
    nfk_world *copy = restart(world);
    assert_ok(nfk_vehicle_destroy(copy, pedestrian));
    assert_ok(nfk_agent_go_to(copy, ann, XZ(40, -30)));
    assert_int_equal(run_for(copy, 30).last[NFK_EVENT_ARRIVED].who.id, ann.id);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void test_without_a_way_a_pedestrian_stays_and_says_so(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [150, 0]], pavements: true}]}");
    nfk_vehicle walker = add_walker(world, 10, 120, 1.4);
    assert_int_not_equal(nfk_pedestrian_leave(world, walker), NFK_OK);
    assert_int_equal(run_for(world, 90).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(world);

    world = make_town("{roads: [{points: [[0, 0], [150, 0]], pavements: true}], joining: [ann]}\n"
                      "level: {floor: [[0, 20], [50, 20], [50, 40], [0, 40]]}\nagents: [{name: ann, at: [40, 30]}]");
    Report report = run_for(world, 20);
    assert_int_equal(report.events[NFK_EVENT_NO_PATH], 1);
    assert_int_equal(report.last[NFK_EVENT_NO_PATH].vehicle.id, nfk_vehicle_find(world, "ann").id);
    nfk_world_destroy(world);
}

static void test_a_pedestrian_that_is_boxed_in_after_a_rest_stands_and_says_stuck_in_time(void **state) {
    nfk_world *world = make_town("{roads: [{points: [[0, 0], [200, 0]], pavements: true}]}");
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_PEDESTRIAN);
    def.placed = 1;
    def.position = XZ(55, PAVEMENT_Z);
    def.job = NFK_JOB_SHUTTLE;
    def.points = (nfk_vec3[]){XZ(60, PAVEMENT_Z), XZ(150, PAVEMENT_Z)};
    def.waits = (double[]){200, 0};
    def.point_count = 2;
    nfk_vehicle person = add_vehicle(world, def);
    run_for(world, 10);
    for (int side = -1; side <= 1; side += 2)
        add_box(world, XZ(pose_of(world, person).position.x + 0.8 * side, PAVEMENT_Z), 1, 4);
    Report report = run_for(world, 400);
    assert_int_equal(report.events[NFK_EVENT_REROUTED], 0);
    assert_int_equal(report.events[NFK_EVENT_STUCK], 1);
    assert_between(report.last[NFK_EVENT_STUCK].time, 380, 390);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_pedestrian_passes_the_slow_the_standing_and_the_oncoming),
        cmocka_unit_test(test_a_pedestrian_steps_round_what_leaves_room_and_waits_at_what_does_not),
        cmocka_unit_test(test_a_pedestrian_turns_at_a_dead_end_beside_an_obstacle),
        cmocka_unit_test(test_a_pedestrian_does_not_walk_through_what_is_put_down_at_its_toes),
        cmocka_unit_test(test_a_pedestrian_takes_another_way_round_a_barrier),
        cmocka_unit_test(test_people_spread_out_at_lights_and_keep_going),
        cmocka_unit_test(test_people_roam_near_where_they_are),
        cmocka_unit_test(test_a_pedestrian_visits_a_shop_and_comes_back),
        cmocka_unit_test(test_an_order_calls_off_a_return_and_cars_stop_for_the_body),
        cmocka_unit_test(test_an_agent_joins_the_pavements_and_outlives_its_pedestrian),
        cmocka_unit_test(test_without_a_way_a_pedestrian_stays_and_says_so),
        cmocka_unit_test(test_a_pedestrian_that_is_boxed_in_after_a_rest_stands_and_says_stuck_in_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
