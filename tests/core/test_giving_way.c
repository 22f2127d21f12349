// Crowds where the level is narrow. run_for also checks, at every step, that none speeds or leaves the navmesh.
#include "support.h"

#define TOUCHING 0.005 // metres of overlap that rounding may leave
#define PACE 1.5

// Two rooms, parted along x = 0 by a wall with an opening in its middle.
static nfk_world *make_rooms(double rate, double opening, double thickness) {
    nfk_world *world = make_room(rate, -30, -15, 30, 15);
    add_box(world, -thickness / 2, opening / 2, thickness / 2, 16);
    add_box(world, -thickness / 2, -16, thickness / 2, -opening / 2);
    return world;
}

// The same, joined by a corridor that goes east from z = -6, north along x = 0, and east along z = 6.
static nfk_world *make_bends(double width) {
    nfk_world *world = make_room(30, -26, -15, 26, 15);
    double half = width / 2;
    add_box(world, -8, -6 + half, -half, 16);
    add_box(world, -8, -16, half, -6 - half);
    add_box(world, half, -16, 8, 6 - half);
    add_box(world, -half, 6 + half, 8, 16);
    return world;
}

// Ranks of four, each walker bound for the same place in a block round `to`.
static void send_block(nfk_world *world, Vec2 from, Vec2 to, int count) {
    for (int i = 0; i < count; i++) {
        int rank = i / 4;
        Vec2 place = {2.2 * (rank - (count - 4) / 8.0), 2.2 * (i % 4 - 1.5) + 0.03 * rank};
        send_walker(world, at_height(add(from, place), 0), at_height(add(to, place), 0), PACE);
    }
}

static void send_both_ways(nfk_world *world, double x, int count) {
    send_block(world, (Vec2){-x, 0}, (Vec2){x, 0}, count);
    send_block(world, (Vec2){x, 0}, (Vec2){-x, 0}, count);
}

static nfk_agent add_player(nfk_world *world, nfk_vec3 position) {
    nfk_agent_def def = walker_at(world, position, 0);
    def.mover = NFK_MOVER_PLAYER;
    return add_agent(world, def);
}

// Returns how many said that they were stuck on the way.
static uint32_t expect_arrivals(nfk_world *world, uint32_t count, double seconds) {
    uint32_t arrived = 0;
    uint32_t stuck = 0;
    while (arrived < count && nfk_world_time(world) < seconds) {
        Tally tally = run_for(world, 1);
        assert_between(tally.worst_overlap, 0, TOUCHING);
        arrived += tally.events[NFK_EVENT_ARRIVED];
        stuck += tally.events[NFK_EVENT_STUCK];
    }
    assert_int_equal(arrived, count);
    return stuck;
}

static void finish(nfk_world *world, uint32_t count, double seconds) {
    assert_int_equal(expect_arrivals(world, count, seconds), 0);
    nfk_world_destroy(world);
}

static void crowds_swap_rooms_through_doors_of_any_width(void **state) {
    static const double openings[] = {1.02, 1.3, 2.1, 3, 5};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        nfk_world *world = make_rooms(30, openings[i], 1);
        send_both_ways(world, 12, 20);
        finish(world, 40, 90);
    }
}

static void they_take_turns_at_any_step_rate(void **state) {
    for (int rate = 10; rate <= 144; rate += 134) {
        nfk_world *world = make_rooms(rate, 1.3, 6);
        send_both_ways(world, 10, 8);
        finish(world, 16, 55);
    }
}

static void a_slanted_door_is_no_different(void **state) {
    nfk_world *world = make_room(30, -22, -15, 22, 15);
    for (int side = -1; side <= 1; side += 2) {
        const nfk_vec3 wall[] = {xz(0.6 * side, 0.6 * side), xz(17 * side, 17 * side), xz(17 * side, 16.7 * side),
                                 xz(0.8 * side, 0.5 * side)};
        assert_ok(nfk_level_add_wall(world, wall, 4, 3));
    }
    send_both_ways(world, 13, 12);
    finish(world, 24, 70);
}

static void the_one_who_comes_second_waits_outside_and_says_for_whom(void **state) {
    nfk_world *world = make_rooms(30, 1.3, 10);
    nfk_agent first = send_walker(world, xz(-7, 0), xz(15, 0), PACE);
    nfk_agent second = send_walker(world, xz(11, 0), xz(-15, 0), PACE);
    run_for(world, 7);
    assert_int_equal(steering_of(world, first).delay, NFK_DELAY_NONE);
    assert_string_equal(nfk_delay_name(steering_of(world, second).delay), "turn");
    assert_int_equal(steering_of(world, second).awaited.id, first.id);
    assert_between(pose_of(world, second).position.x, 6, 9);
    assert_between(fabs(pose_of(world, second).position.z), 1, 3);
    finish(world, 2, 30);
}

static void two_pass_in_a_wide_door_without_waiting(void **state) {
    nfk_world *world = make_rooms(30, 3, 1);
    send_walker(world, xz(-9, 0), xz(9, 0), PACE);
    send_walker(world, xz(9, 0), xz(-9, 0), PACE);
    finish(world, 2, 13.5);
}

static void a_large_walker_passes_a_small_idler_in_a_corridor(void **state) {
    for (int decimetres = 34; decimetres <= 46; decimetres += 3) {
        nfk_world *world = make_room(30, 0, 0, 60, decimetres / 10.0);
        nfk_agent idler = add_agent(world, walker_at(world, xz(15, decimetres / 20.0), 3));
        nfk_agent_def large = walker_at(world, xz(2, decimetres / 20.0), 3);
        large.radius = 1;
        assert_ok(nfk_agent_go_to(world, add_agent(world, large), xz(55, decimetres / 20.0)));
        for (int second = 0; second < 15; second++) {
            run_for(world, 1);
            assert_near(pose_of(world, idler).position.x, 15, 5);
        }
        finish(world, 1, 30);
    }
}

// Each hugs its wall, so that they graze each other and neither is quite in the other's way.
static void two_do_not_wedge_in_a_gap_that_is_exactly_as_wide_as_both(void **state) {
    for (int centimetres = 198; centimetres <= 203; centimetres++) {
        double side = centimetres / 200.0 - 0.5;
        nfk_world *world = make_rooms(30, centimetres / 100.0, 2);
        send_walker(world, xz(-0.55, -side), xz(9, -side - 3), PACE);
        send_walker(world, xz(-0.3, side), xz(-9, side + 3), PACE);
        finish(world, 2, 30);
    }
}

static void an_endless_stream_lets_one_through_the_other_way(void **state) {
    for (int decimetres = 4; decimetres <= 19; decimetres += 3) {
        nfk_world *world = make_rooms(30, 1.3, decimetres / 10.0);
        send_block(world, (Vec2){-15, 0}, (Vec2){15, 0}, 48);
        run_for(world, 3);
        nfk_agent lone = send_walker(world, xz(5, 3), xz(-3, 8), PACE);
        Tally tally = run_for(world, 48);
        assert_int_equal(steering_of(world, lone).activity, NFK_ACTIVITY_ARRIVED);
        assert_in_range(tally.events[NFK_EVENT_ARRIVED], 1, 40);
        nfk_world_destroy(world);
    }
}

static void the_lower_priority_backs_out_of_a_corridor(void **state) {
    nfk_world *world = make_bends(1.3);
    nfk_agent_def def = walker_at(world, xz(-5, -6), PACE);
    def.priority = 1;
    nfk_agent lord = add_agent(world, def);
    assert_ok(nfk_agent_go_to(world, lord, xz(12, 6)));
    send_walker(world, xz(-2, -6), xz(-12, -6), PACE);
    assert_int_equal(await_event(world, NFK_EVENT_ARRIVED, 26).who.id, lord.id);
    finish(world, 1, 50);
}

static void long_corridors_with_bends_are_passed_by_turns_or_in_lanes(void **state) {
    for (int lanes = 1; lanes <= 2; lanes++) {
        nfk_world *world = make_bends(1.3 * lanes);
        send_both_ways(world, 17, 8 * lanes);
        finish(world, 16 * lanes, 100);
    }
}

static void junctions_of_narrow_corridors_do_not_lock(void **state) {
    static const Vec2 ends[] = {{15, 0}, {0, 15}, {-15, 0}, {0, -15}};
    for (int arms = 3; arms <= 4; arms++) {
        nfk_world *world = make_room(30, -22, -22, 22, 22);
        for (int corner = 0; corner < 4; corner++) {
            Vec2 sign = {corner % 2 ? 1 : -1, corner / 2 ? 1 : -1};
            add_box(world, 0.65 * sign.x, 0.65 * sign.z, 8 * sign.x, 8 * sign.z);
            add_box(world, 7.9 * sign.x, 7.9 * sign.z, 23 * sign.x, 23 * sign.z);
        }
        if (arms == 3) add_box(world, -1, -8, 1, -0.65);
        for (int i = 0; i < 6 * arms; i++) {
            int from = i % arms;
            int number = i / arms;
            Vec2 place = {number - 2.5, 2.2 * (number % 3 - 1)};
            Vec2 to = ends[(from + 1 + number % (arms - 1)) % arms];
            send_walker(world, at_height(add(ends[from], place), 0), at_height(add(to, place), 0), PACE);
        }
        finish(world, 6 * arms, 130);
    }
}

static void mixed_sizes_and_speeds_get_through_two_doors(void **state) {
    for (uint64_t seed = 0; seed < 1 + seed_count() / 5; seed++) {
        Random random = {seed};
        nfk_world *world = make_rooms(30, 10, 1);
        add_box(world, -0.5, random_between(&random, -3.5, -2), 0.5, random_between(&random, 2, 3.5));
        for (int i = 0; i < 32; i++) {
            int rank = i / 8;
            nfk_vec3 place = xz((i % 2 ? 1 : -1) * (6 + 2.5 * rank), 2.5 * (i % 8 - 3.5));
            nfk_agent_def def = walker_at(world, place, random_between(&random, 1, 5));
            def.radius = 0.3 + 0.2 * random_below(&random, 3);
            assert_ok(nfk_agent_go_to(world, add_agent(world, def), xz(-place.x, -place.z)));
        }
        finish(world, 32, 90);
    }
}

// A bridge one agent wide between two decks, 3 m above a passage as narrow that runs the same way.
static nfk_world *make_bridge_over_passage(void) {
    static const double pieces[][3] = {{-15, -5, 6}, {-5, 5, 0.15}, {5, 15, 6}};
    nfk_vec3 vertices[24];
    uint32_t indices[24];
    for (uint32_t i = 0; i < 24; i++) {
        const double *piece = pieces[i / 4 % 3];
        vertices[i] = (nfk_vec3){piece[i % 4 == 1 || i % 4 == 2], i < 12 ? 0 : 3, i % 4 < 2 ? -piece[2] : piece[2]};
        indices[i] = i;
    }
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_navmesh_def mesh = nfk_navmesh_defaults(world);
    mesh.vertices = vertices;
    mesh.vertex_count = 24;
    mesh.indices = indices;
    mesh.polygon_sizes = (const uint32_t[]){4, 4, 4, 4, 4, 4};
    mesh.polygon_count = 6;
    assert_ok(nfk_navmesh_add(world, &mesh));
    return world;
}

static void turns_on_a_bridge_do_not_hold_up_those_under_it(void **state) {
    nfk_world *world = make_bridge_over_passage();
    nfk_agent below = send_walker(world, xz(12, 0), xz(-12, 0), PACE);
    for (int i = 0; i < 8; i++) {
        double x = i % 2 ? 12 : -8;
        send_walker(world, (nfk_vec3){x, 3, i - 3.5}, (nfk_vec3){-x, 3, i - 3.5}, PACE);
    }
    uint32_t arrived = run_for(world, 16.5).events[NFK_EVENT_ARRIVED];
    assert_int_equal(steering_of(world, below).activity, NFK_ACTIVITY_ARRIVED);
    finish(world, 9 - arrived, 50);
}

static void idlers_back_round_bends_and_return_without_a_word(void **state) {
    static const nfk_vec3 places[] = {{-4, 0, -6}, {0, 0, 2}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        nfk_world *world = make_bends(1.3);
        nfk_agent idler = add_agent(world, walker_at(world, places[i], PACE));
        send_walker(world, xz(-12, -4), xz(16, 0), PACE);
        run_for(world, 15);
        assert_between(distance3(pose_of(world, idler).position, places[i]), 2, 30);
        assert_int_not_equal(steering_of(world, idler).delay, NFK_DELAY_NONE);
        assert_int_equal(run_for(world, 35).events[NFK_EVENT_ARRIVED], 1);
        assert_near(distance3(pose_of(world, idler).position, places[i]), 0, 0.25);
        assert_true(steering_of(world, idler).activity == NFK_ACTIVITY_IDLE && !steering_of(world, idler).delay);
        nfk_world_destroy(world);
    }
}

static void one_who_has_arrived_in_a_door_makes_way_and_goes_back(void **state) {
    nfk_world *world = make_rooms(30, 1.3, 1);
    nfk_agent porter = send_walker(world, xz(-3, 0), xz(0, 0), PACE);
    send_block(world, (Vec2){10, 0}, (Vec2){-10, 0}, 8);
    assert_int_equal(run_for(world, 40).events[NFK_EVENT_ARRIVED], 9);
    assert_near(distance3(pose_of(world, porter).position, xz(0, 0)), 0, 0.25);
    assert_int_equal(steering_of(world, porter).activity, NFK_ACTIVITY_ARRIVED);
    nfk_world_destroy(world);
}

static void those_in_a_blind_alley_come_out_before_another_goes_in(void **state) {
    nfk_world *world = make_rooms(30, 1.3, 16);
    add_box(world, 7, -2, 9, 2);
    send_walker(world, xz(1, 0), xz(6, 0), PACE);
    send_walker(world, xz(3, 0), xz(-11, 4), PACE);
    send_walker(world, xz(5, 0), xz(-11, -4), PACE);
    finish(world, 3, 45);
}

static void a_door_that_stays_blocked_is_given_up_for_another(void **state) {
    for (int shift = 0; shift < 6; shift++) {
        nfk_world *world = make_room(30, -20, -14, 20, 14);
        add_box(world, -0.5, -15, 0.5, -2);
        add_box(world, -0.5, 2, 0.5, 10);
        add_box(world, -0.5, 12, 0.5, 15);
        add_player(world, xz(0, -0.9));
        add_player(world, xz(0, 0.9));
        send_block(world, (Vec2){-8 + 0.01 * shift, 0}, (Vec2){8, 0}, 8);
        if (shift % 2) assert_ok(nfk_navmesh_bake_index(world, 0));
        expect_arrivals(world, 8, 50);
        nfk_world_destroy(world);
    }
}

static void a_row_that_stands_firm_is_walked_round(void **state) {
    nfk_world *world = make_room(30, -20, -14, 20, 14);
    for (int i = -6; i <= 6; i++) add_player(world, xz(-0.08 * i * i, 1.3 * i));
    send_walker(world, xz(-8, 0), xz(8, 0), PACE);
    finish(world, 1, 30);
}

// The alley is open at its mouth, or else sealed, so that the walker can never get past the idlers.
static void idlers_are_let_out_of_a_dead_end_or_else_the_walker_is_stuck(void **state) {
    for (int is_sealed = 0; is_sealed <= 1; is_sealed++) {
        nfk_world *world = make_rooms(30, 1.3, 16);
        add_box(world, 7, -2, 9, 2);
        if (is_sealed) add_box(world, -9, -2, -7, 2);
        for (int i = 0; i < 4; i++) add_agent(world, walker_at(world, xz(5.3 - 1.1 * i, 0), PACE));
        nfk_agent walker = send_walker(world, xz(-2, 0), xz(6.4, 0), PACE);
        Tally tally = run_for(world, 70);
        assert_int_equal(tally.events[NFK_EVENT_STUCK], is_sealed);
        assert_int_equal(tally.last_event.cause, is_sealed ? NFK_CAUSE_CROWD : NFK_CAUSE_NONE);
        assert_int_equal(steering_of(world, walker).activity, is_sealed ? NFK_ACTIVITY_STUCK : NFK_ACTIVITY_ARRIVED);
        nfk_world_destroy(world);
    }
}

static void crowds_that_cross_in_the_open_are_not_stuck(void **state) {
    nfk_world *world = make_room(30, -25, -25, 25, 25);
    send_both_ways(world, 12, 24);
    send_block(world, (Vec2){0, 12}, (Vec2){0, -12}, 16);
    finish(world, 64, 50);
}

// A reversal is a velocity that points against that of a fifth of a second before.
static void nobody_vibrates_or_spins_at_a_door(void **state) {
    enum { COUNT = 40, SAMPLES = 200 };
    nfk_world *world = make_rooms(30, 3, 1);
    send_both_ways(world, 12, COUNT / 2);
    Body before[COUNT];
    double turned = 0;
    double reversals = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const Body *entities = world->content.state.entities.bodies.items;
        memcpy(before, entities, sizeof before);
        run_for(world, 0.2);
        for (int i = 0; i < COUNT; i++) {
            Vec2 facing = entities[i].pose.facing;
            turned += fabs(atan2(cross(before[i].pose.facing, facing), dot(before[i].pose.facing, facing)));
            reversals += dot(widen(before[i].velocity), widen(entities[i].velocity)) < -0.02;
        }
    }
    assert_between(turned / COUNT, 0, 2.5 * 2 * PI);
    assert_between(reversals / (COUNT * SAMPLES), 0, 0.02);
    nfk_world_destroy(world);
}

static void turns_and_blockages_replay_from_a_save_at_any_time(void **state) {
    nfk_world *world = make_rooms(30, 9, 1);
    add_box(world, -0.5, -3.2, 0.5, 2);
    add_player(world, xz(0, -3.85));
    add_agent(world, walker_at(world, xz(0, 3), PACE));
    send_both_ways(world, 9, 12);
    world->content.settings.path_budget = 20;
    for (int i = 0; i < 25; i++) {
        nfk_world *copy = reload(world);
        run_for(world, 1.3);
        run_for(copy, 1.3);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        nfk_world_destroy(copy);
    }
    assert_int_equal(world->content.state.crowd.blockers.count, 1);
    nfk_world_destroy(world);
}

static void one_knocked_onto_another_island_goes_on_when_it_is_back(void **state) {
    nfk_world *world = make_room(30, -15, -10, 15, 10);
    add_box(world, -16, 2, 16, 2.5);
    nfk_agent_def def = walker_at(world, xz(-10, 0), PACE);
    def.mover = NFK_MOVER_HOST;
    nfk_agent agent = add_agent(world, def);
    assert_ok(nfk_agent_go_to(world, agent, xz(10, 0)));
    run_for(world, 1);
    assert_ok(nfk_agent_set_poses(world, &agent, 1, &(nfk_pose){.position = xz(-5, 5)}, sizeof(nfk_pose)));
    assert_int_equal(await_event(world, NFK_EVENT_NO_PATH, 10).cause, NFK_CAUSE_UNREACHABLE);
    assert_ok(nfk_agent_set_poses(world, &agent, 1, &(nfk_pose){.position = xz(-5, 0)}, sizeof(nfk_pose)));
    run_for(world, 1);
    assert_int_equal(steering_of(world, agent).activity, NFK_ACTIVITY_WALKING);
    assert_near(steering_of(world, agent).desired_velocity.x, PACE, 0.01);
    nfk_world_destroy(world);
}

static void a_host_is_not_blamed_for_a_wait_in_a_queue(void **state) {
    enum { COUNT = 12 };
    nfk_world *world = make_rooms(30, 1.6, 8);
    nfk_agent agents[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int row = i / 2;
        nfk_agent_def def = walker_at(world, xz(i % 2 ? 14 : -14, 1.9 * row - 4.75), 3.5);
        def.mover = NFK_MOVER_HOST;
        agents[i] = add_agent(world, def);
        assert_ok(nfk_agent_go_to(world, agents[i], xz(-def.position.x, def.position.z)));
    }
    uint32_t events[32] = {0};
    for (int step = 0; step < 90 * 30 && events[NFK_EVENT_ARRIVED] < COUNT; step++) {
        for (int i = 0; i < COUNT; i++) {
            nfk_steering steering = steering_of(world, agents[i]);
            nfk_pose pose = pose_of(world, agents[i]);
            pose.position = add3(pose.position, scale3(steering.desired_velocity, 1 / 30.0));
            pose.velocity = steering.desired_velocity;
            pose.facing = steering.desired_facing;
            assert_ok(nfk_agent_set_poses(world, &agents[i], 1, &pose, sizeof pose));
        }
        assert_ok(nfk_world_step(world));
        nfk_events news = nfk_world_events(world);
        for (uint32_t i = 0; i < news.count; i++) events[nfk_event_at(news, i)->type]++;
    }
    assert_int_equal(events[NFK_EVENT_ARRIVED], COUNT);
    assert_int_equal(events[NFK_EVENT_STUCK], 0);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crowds_swap_rooms_through_doors_of_any_width),
        cmocka_unit_test(they_take_turns_at_any_step_rate),
        cmocka_unit_test(a_slanted_door_is_no_different),
        cmocka_unit_test(the_one_who_comes_second_waits_outside_and_says_for_whom),
        cmocka_unit_test(two_pass_in_a_wide_door_without_waiting),
        cmocka_unit_test(a_large_walker_passes_a_small_idler_in_a_corridor),
        cmocka_unit_test(two_do_not_wedge_in_a_gap_that_is_exactly_as_wide_as_both),
        cmocka_unit_test(an_endless_stream_lets_one_through_the_other_way),
        cmocka_unit_test(the_lower_priority_backs_out_of_a_corridor),
        cmocka_unit_test(long_corridors_with_bends_are_passed_by_turns_or_in_lanes),
        cmocka_unit_test(junctions_of_narrow_corridors_do_not_lock),
        cmocka_unit_test(mixed_sizes_and_speeds_get_through_two_doors),
        cmocka_unit_test(turns_on_a_bridge_do_not_hold_up_those_under_it),
        cmocka_unit_test(idlers_back_round_bends_and_return_without_a_word),
        cmocka_unit_test(one_who_has_arrived_in_a_door_makes_way_and_goes_back),
        cmocka_unit_test(those_in_a_blind_alley_come_out_before_another_goes_in),
        cmocka_unit_test(a_door_that_stays_blocked_is_given_up_for_another),
        cmocka_unit_test(a_row_that_stands_firm_is_walked_round),
        cmocka_unit_test(idlers_are_let_out_of_a_dead_end_or_else_the_walker_is_stuck),
        cmocka_unit_test(crowds_that_cross_in_the_open_are_not_stuck),
        cmocka_unit_test(a_host_is_not_blamed_for_a_wait_in_a_queue),
        cmocka_unit_test(nobody_vibrates_or_spins_at_a_door),
        cmocka_unit_test(turns_and_blockages_replay_from_a_save_at_any_time),
        cmocka_unit_test(one_knocked_onto_another_island_goes_on_when_it_is_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
