// Agents at rest fall asleep, and whatever concerns them wakes them.
#include "crowd/sleep.h"
#include "support.h"

static bool sleeps(nfk_world *world, nfk_agent agent) {
    return !is_awake(nf_crowd_of(world), slot_of(nf_entities_of(world), agent));
}

static nfk_agent add_sleeper(nfk_world *world, nfk_vec3 position) {
    nfk_agent agent = add_agent(world, walker_at(world, position, 2));
    run_for(world, 0.2);
    assert_true(sleeps(world, agent));
    return agent;
}

static double metres_from(nfk_world *world, nfk_agent agent, nfk_vec3 place) {
    return distance3(pose_of(world, agent).position, place);
}

static void an_agent_sleeps_between_its_orders(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    nfk_agent agent = add_sleeper(world, xz(0, 0));
    assert_ok(nfk_agent_go_to(world, agent, xz(6, 0)));
    assert_int_equal(run_for(world, 8).events[NFK_EVENT_ARRIVED], 1);
    assert_true(sleeps(world, agent));
    assert_between(metres_from(world, agent, xz(6, 0)), 0, 0.05);
    nfk_world_destroy(world);
}

static void a_sleeper_in_a_door_lets_a_walker_through_and_goes_back(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_box(world, -0.5, -21, 0.5, -0.7);
    add_box(world, -0.5, 0.7, 0.5, 21);
    nfk_agent sleeper = add_sleeper(world, xz(0, 0));
    nfk_agent bystander = add_sleeper(world, xz(-4, 5));
    nfk_agent walker = send_walker(world, xz(-8, 0), xz(8, 0), 2);
    for (int second = 0; second < 40; second++) {
        assert_between(run_for(world, 1).worst_overlap, 0, 0.005);
        assert_true(sleeps(world, bystander));
    }
    assert_between(metres_from(world, walker, xz(8, 0)), 0, 0.5);
    assert_between(metres_from(world, sleeper, xz(0, 0)), 0, 0.3);
    assert_true(sleeps(world, sleeper) && sleeps(world, walker));
    nfk_world_destroy(world);
}

static void sleepers_leave_a_giant_that_is_put_on_them(void **state) {
    nfk_world *world = make_room(30, -40, -40, 40, 40);
    nfk_agent sleepers[25];
    for (int x = 0; x < 5; x++) {
        for (int z = 0; z < 5; z++) sleepers[5 * x + z] = add_sleeper(world, xz(2.0 * x - 3.5, 2.0 * z - 3.5));
    }
    nfk_agent_def giant = walker_at(world, xz(0, 0), 0);
    giant.mover = NFK_MOVER_PLAYER;
    giant.radius = 9;
    assert_ok(nfk_agent_create(world, &giant, NULL));
    run_for(world, 20);
    for (size_t i = 0; i < COUNT_OF(sleepers); i++) assert_between(metres_from(world, sleepers[i], xz(0, 0)), 9.49, 20);
    nfk_world_destroy(world);
}

static void a_sleeper_wakes_when_its_ground_or_its_way_changes(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    nfk_agent covered = add_sleeper(world, xz(0.2, 0));
    nfk_agent barred = add_sleeper(world, xz(-10, 0));
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    def.facing = xz(0, 1);
    def.length = 50;
    nfk_obstacle wall;
    assert_ok(nfk_obstacle_create(world, &def, &wall));
    assert_ok(nfk_agent_go_to(world, barred, xz(10, 10)));
    assert_int_equal(run_for(world, 15).events[NFK_EVENT_NO_PATH], 1);
    assert_true(sleeps(world, barred) && sleeps(world, covered));
    assert_between(pose_of(world, covered).position.x, 0.5, 2);
    assert_ok(nfk_obstacle_destroy(world, wall));
    run_for(world, 20);
    assert_between(metres_from(world, barred, xz(10, 10)), 0, 0.5);
    nfk_world_destroy(world);
}

// A giant far away must not make a gate count as too narrow to pass in.
static void a_distant_giant_changes_nobody_s_walk(void **state) {
    nfk_vec3 ends[2];
    for (int has_giant = 0; has_giant < 2; has_giant++) {
        nfk_world *world = make_room(30, -20, -20, 200, 20);
        add_box(world, -2, -21, 2, -1.5);
        add_box(world, -2, 1.5, 2, 21);
        nfk_agent watched = send_walker(world, xz(-8, 0), xz(15, 0), 2);
        for (int i = 0; i < 4; i++) send_walker(world, xz(6 + 2 * i, 0.3), xz(-8 - 2 * i, 0), 2);
        nfk_agent_def giant = walker_at(world, xz(150, 0), 0);
        giant.mover = NFK_MOVER_PLAYER;
        giant.radius = 15;
        if (has_giant) assert_ok(nfk_agent_create(world, &giant, NULL));
        run_for(world, 7);
        ends[has_giant] = pose_of(world, watched).position;
        nfk_world_destroy(world);
    }
    assert_between(distance3(ends[0], ends[1]), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_agent_sleeps_between_its_orders),
        cmocka_unit_test(a_sleeper_in_a_door_lets_a_walker_through_and_goes_back),
        cmocka_unit_test(sleepers_leave_a_giant_that_is_put_on_them),
        cmocka_unit_test(a_sleeper_wakes_when_its_ground_or_its_way_changes),
        cmocka_unit_test(a_distant_giant_changes_nobody_s_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
