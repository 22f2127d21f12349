// Agents turn calmly among others.
#include "support.h"

#define RATE 30

static double angle_turned(nfk_pose before, nfk_pose after) {
    Vec2 from = ground_of(before.facing), to = ground_of(after.facing);
    return atan2(cross(from, to), dot(from, to));
}

static void followers_do_not_waggle(void **state) {
    static const double speeds[] = {0.3, 0.8, 1.4, 2.5};
    for (const double *speed = speeds; speed < speeds + COUNT_OF(speeds); speed++) {
        nfk_world *world = make_room(RATE, -20, -20, 60, 20);
        nfk_agent leader = send_walker(world, xz(0, 0), xz(55, 0), *speed), followers[3];
        for (int i = 0; i < 3; i++) {
            nfk_agent_def def = walker_at(world, xz(-4, -1.6 * i), 3.5);
            def.stop_distance = 1.5;
            followers[i] = add_agent(world, def);
            assert_ok(nfk_agent_follow(world, followers[i], leader));
        }
        uint32_t reversals = 0;
        double last_turn = 0;
        for (int step = 0; step < 10 * RATE; step++) {
            nfk_pose before = pose_of(world, followers[1]);
            assert_ok(nfk_world_step(world));
            double turn = angle_turned(before, pose_of(world, followers[1]));
            reversals += turn * last_turn < 0 && min_of(fabs(turn), fabs(last_turn)) > PI / 180;
            last_turn = turn;
        }
        assert_in_range(reversals, 0, 5);
        nfk_world_destroy(world);
    }
}

// Making room, a slow agent gets a new target before it has walked far. It must not turn round for each.
static void slow_agents_pass_in_a_corridor_without_spinning(void **state) {
    nfk_world *world = make_room(RATE, -25, -10, 25, 10);
    add_box(world, -4, 0.8, 4, 11);
    add_box(world, -4, -11, 4, -0.8);
    nfk_agent agents[4];
    for (int i = 0; i < 4; i++) {
        double x = i < 2 ? 14 : -14;
        agents[i] = send_walker(world, xz(x, i % 2 ? -2.85 : -4.75), xz(-x, i % 2 ? -4.75 : -2.85), i ? 0.3 : 0.15);
    }
    double turned[4] = {0};
    for (int step = 0; step < 400 * RATE; step++) {
        nfk_pose before[4];
        for (int i = 0; i < 4; i++) before[i] = pose_of(world, agents[i]);
        assert_ok(nfk_world_step(world));
        for (int i = 0; i < 4; i++) turned[i] += angle_turned(before[i], pose_of(world, agents[i]));
    }
    for (int i = 0; i < 4; i++) {
        assert_int_equal(steering_of(world, agents[i]).activity, NFK_ACTIVITY_ARRIVED);
        assert_between(turned[i], -4 * PI, 4 * PI);
    }
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(followers_do_not_waggle),
        cmocka_unit_test(slow_agents_pass_in_a_corridor_without_spinning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
