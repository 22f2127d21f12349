// Level of detail.
#include "support.h"

static bool is_low(nfk_world *world, nfk_agent agent) {
    nfk_detail detail;
    assert_ok(nfk_agent_get_detail(world, agent, &detail, sizeof detail));
    return detail.is_low;
}

static void run_steps(nfk_world *world, int count) {
    for (int i = 0; i < count; i++) assert_ok(nfk_world_step(world));
}

static void watch(nfk_world *world, nfk_interest interest) {
    assert_ok(nfk_world_set_interests(world, &interest, 1, sizeof interest));
}

static void detail_follows_points_of_interest_and_what_is_asked(void **state) {
    nfk_world *world = make_room(30, -50, -50, 50, 50);
    nfk_agent player = add_agent(world, walker_at(world, xz(0, 0), 2));
    nfk_agent near = add_agent(world, walker_at(world, xz(9, 0), 2));
    nfk_agent far = add_agent(world, walker_at(world, xz(40, 0), 2));
    run_steps(world, 8);
    assert_false(is_low(world, far));
    watch(world, (nfk_interest){.radius = 10, .agent = player});
    run_steps(world, 8);
    assert_true(is_low(world, far) && !is_low(world, near) && !is_low(world, player));
    assert_ok(nfk_agent_teleport(world, player, xz(35, 0)));
    run_steps(world, 8);
    assert_true(!is_low(world, far) && is_low(world, near));
    assert_ok(nfk_agent_set_detail(world, near, NFK_DETAIL_FULL));
    assert_ok(nfk_agent_set_detail(world, far, NFK_DETAIL_LOW));
    run_steps(world, 8);
    assert_true(is_low(world, far) && !is_low(world, near));
    assert_ok(nfk_world_set_interests(world, NULL, 0, 0));
    assert_ok(nfk_agent_set_detail(world, near, NFK_DETAIL_AUTO));
    run_steps(world, 8);
    assert_true(is_low(world, far) && !is_low(world, near));
    nfk_world_destroy(world);
}

static void bad_points_are_refused_and_change_nothing(void **state) {
    nfk_world *world = make_room(30, -50, -50, 50, 50);
    nfk_interest points[NFK_MAX_INTERESTS + 1] = {{xz(1, 2), 3, {0}}, {.radius = -1}};
    watch(world, points[0]);
    assert_int_equal(nfk_world_set_interests(world, points, 2, sizeof *points), NFK_INVALID);
    assert_int_equal(nfk_world_set_interests(world, points, COUNT_OF(points), sizeof *points), NFK_LIMIT);
    assert_int_equal(nfk_world_set_interests(world, NULL, 1, sizeof *points), NFK_INVALID);
    assert_int_equal(nfk_interest_list(world, &points[1], 1, sizeof *points), 1);
    assert_near(points[1].radius, 3, 0);
    assert_int_equal(nfk_agent_set_detail(world, add_agent(world, walker_at(world, xz(0, 0), 2)), 3), NFK_LIMIT);
    nfk_world_destroy(world);
}

// Returns the seconds that a walk round a wall takes, and how many steps moved the agent.
static double time_walk(double rate, uint32_t detail, double *moves) {
    nfk_world *world = make_room(rate, -30, -30, 30, 30);
    add_box(world, -1, -31, 1, 20);
    nfk_agent agent = send_walker(world, xz(-20, -20), xz(20, -20), 3);
    assert_ok(nfk_agent_set_detail(world, agent, detail));
    for (*moves = 0; steering_of(world, agent).activity != NFK_ACTIVITY_ARRIVED && nfk_world_time(world) < 60;) {
        nfk_vec3 before = pose_of(world, agent).position;
        run_steps(world, 1);
        *moves += distance3(before, pose_of(world, agent).position) > 0;
    }
    double seconds = nfk_world_time(world);
    nfk_world_destroy(world);
    return seconds;
}

static void a_walk_takes_as_long_in_fewer_strides(void **state) {
    static const double rates[] = {2, 10, 30, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        double full_moves, low_moves;
        double full = time_walk(rates[i], NFK_DETAIL_FULL, &full_moves);
        assert_near(time_walk(rates[i], NFK_DETAIL_LOW, &low_moves), full, 1);
        assert_between(low_moves / full_moves, 0, rates[i] >= 30 ? 0.17 : 1);
    }
}

static void a_stride_never_overshoots_the_goal(void **state) {
    for (int speed = 2; speed <= 14; speed += 3) {
        nfk_world *world = make_room(30, -5, 0, 60, 7);
        nfk_agent_def def = walker_at(world, xz(0, 3), speed);
        def.acceleration = 100;
        nfk_agent agent = add_agent(world, def);
        assert_ok(nfk_agent_go_to(world, agent, xz(20, 3)));
        assert_ok(nfk_agent_set_detail(world, agent, NFK_DETAIL_LOW));
        for (int step = 0; step < 400; step++) {
            run_steps(world, 1);
            assert_between(pose_of(world, agent).position.x, 0, 20.03);
        }
        assert_int_equal(steering_of(world, agent).activity, NFK_ACTIVITY_ARRIVED);
        nfk_world_destroy(world);
    }
}

static double time_crowds(double width, uint32_t detail) {
    nfk_world *world = make_room(30, -30, -15, 30, 15);
    add_box(world, -8, -16, 8, -width / 2);
    add_box(world, -8, width / 2, 8, 16);
    for (int i = 0; i < 32; i++) {
        int rank = i / 8;
        nfk_vec3 start = xz((i % 2 ? 1 : -1) * (14 + 2.0 * rank), i % 8 - 3.5);
        assert_ok(nfk_agent_set_detail(world, send_walker(world, start, xz(-start.x, start.z), 3), detail));
    }
    for (uint32_t arrived = 0; arrived < 32 && nfk_world_time(world) < 200;) {
        run_steps(world, 1);
        for (uint32_t i = 0; i < nfk_world_events(world).count; i++)
            arrived += nfk_event_at(nfk_world_events(world), i)->type == NFK_EVENT_ARRIVED;
    }
    double seconds = nfk_world_time(world);
    nfk_world_destroy(world);
    return seconds;
}

static void crowds_pass_in_a_street_almost_as_soon(void **state) {
    double full = 0, low = 0;
    for (int decimetres = 24; decimetres <= 42; decimetres += 6) {
        full += time_crowds(decimetres / 10.0, NFK_DETAIL_FULL);
        low += time_crowds(decimetres / 10.0, NFK_DETAIL_LOW);
    }
    assert_between(low / full, 0.7, 1.3);
}

static void smooth_poses_glide_through_a_nap(void **state) {
    nfk_world *world = make_room(30, -5, 0, 60, 7);
    nfk_agent agent = send_walker(world, xz(0, 3), xz(55, 3), 3);
    assert_ok(nfk_agent_set_detail(world, agent, NFK_DETAIL_LOW));
    run_steps(world, 60);
    nfk_pose before, now;
    assert_ok(nfk_agent_get_smooth_poses(world, &agent, 1, &before, sizeof before));
    for (int frame = 0; frame < 200; frame++, before = now) {
        assert_ok(nfk_world_advance(world, 0.01));
        assert_ok(nfk_agent_get_smooth_poses(world, &agent, 1, &now, sizeof now));
        assert_near(now.position.x - before.position.x, 0.03, 0.002);
    }
    nfk_world_destroy(world);
}

static void a_brain_keeps_time(void **state) {
    static const nfk_brain_line lines[] = {NFK_BRAIN_START("wait"), NFK_BRAIN_STATE("wait"),
                                           NFK_BRAIN_NODE(0, "look_around")};
    double seconds[2];
    for (int low = 0; low < 2; low++) {
        nfk_world *world = make_room(30, -30, -30, 30, 30);
        assert_ok(SET_BRAIN(world, "watchman", lines));
        nfk_agent_def def = walker_at(world, xz(0, 0), 2);
        def.brain = "watchman";
        nfk_agent agent = add_agent(world, def);
        assert_ok(nfk_agent_set_detail(world, agent, low ? NFK_DETAIL_LOW : NFK_DETAIL_FULL));
        while (pose_of(world, agent).facing.x > -0.9 && nfk_world_time(world) < 20) run_steps(world, 1);
        seconds[low] = nfk_world_time(world);
        nfk_world_destroy(world);
    }
    assert_between(seconds[0], 0.5, 10);
    assert_near(seconds[1], seconds[0], 0.6);
}

static void a_war_with_low_detail_replays_from_any_save(void **state) {
    nfk_world *world = make_room(30, 0, 0, 60, 30);
    add_war(world, 40);
    watch(world, (nfk_interest){xz(0, 0), 15, {0}});
    for (int i = 0; i < 20; i++) {
        nfk_world *copy = reload(world);
        run_steps(world, 19);
        run_steps(copy, 19);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        nfk_world_destroy(copy);
    }
    nfk_world *later = reload_in_another_release(world);
    assert_int_equal(nfk_interest_list(later, NULL, 0, 0), 1);
    nfk_world_destroy(later);
    nfk_world_destroy(world);
}

// In one of these steps the walker has just taken its last long stride, and nothing else tells of low detail.
static void a_save_replays_while_low_detail_ends(void **state) {
    for (int lead = 16; lead < 24; lead++) {
        nfk_world *world = make_room(30, -50, -50, 50, 50);
        send_walker(world, xz(0, 4 * (lead % 2)), xz(40, 0), 2);
        watch(world, (nfk_interest){xz(-40, -40), .radius = 1});
        run_steps(world, lead);
        assert_ok(nfk_world_set_interests(world, NULL, 0, 0));
        for (int step = 0; step < 10; step++) {
            nfk_world *copy = reload(world);
            run_steps(world, 1);
            run_steps(copy, 1);
            assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
            nfk_world_destroy(copy);
        }
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(detail_follows_points_of_interest_and_what_is_asked),
        cmocka_unit_test(bad_points_are_refused_and_change_nothing),
        cmocka_unit_test(a_walk_takes_as_long_in_fewer_strides),
        cmocka_unit_test(crowds_pass_in_a_street_almost_as_soon),
        cmocka_unit_test(a_stride_never_overshoots_the_goal),
        cmocka_unit_test(smooth_poses_glide_through_a_nap),
        cmocka_unit_test(a_brain_keeps_time),
        cmocka_unit_test(a_war_with_low_detail_replays_from_any_save),
        cmocka_unit_test(a_save_replays_while_low_detail_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
