// A crowd that another release saved opens whole and plays on, and the validator catches a crowd that is unsound.
#include "links.h"

#define TOUCHING 0.005 // metres of overlap that rounding may leave
#define MAX_AGENTS 32

static void expect_same_agent(nfk_world *world, nfk_world *copy, nfk_agent agent) {
    nfk_pose poses[] = {pose_of(world, agent), pose_of(copy, agent)};
    assert_memory_equal(&poses[0], &poses[1], sizeof *poses);
    nfk_steering before = steering_of(world, agent);
    nfk_steering after = steering_of(copy, agent);
    assert_int_equal(after.activity, before.activity);
    assert_memory_equal(&after.desired_velocity, &before.desired_velocity, sizeof(nfk_vec3));
    assert_memory_equal(&after.desired_facing, &before.desired_facing, sizeof(nfk_vec3));
    if (before.activity == NFK_ACTIVITY_WALKING) assert_true((after.distance_left > 0) == (before.distance_left > 0));
    if (before.activity != NFK_ACTIVITY_CROSSING) return;
    assert_near(crossing_of(copy, agent).progress, crossing_of(world, agent).progress, 0);
    assert_near(distance3(crossing_of(copy, agent).to, crossing_of(world, agent).to), 0, 0);
}

// Replaces the world by what another release would make of its save.
static nfk_world *restart(nfk_world *world) {
    nfk_agent agents[MAX_AGENTS];
    nfk_world *copy = reload_in_another_release(world);
    uint32_t count = nfk_agent_list(world, agents, MAX_AGENTS);
    assert_int_equal(nfk_agent_list(copy, NULL, 0), count);
    for (uint32_t i = 0; i < count; i++) expect_same_agent(world, copy, agents[i]);
    nfk_world_destroy(world);
    return copy;
}

static void play(nfk_world *world, double seconds, Tally *total) {
    Tally tally = run_for(world, seconds);
    assert_between(tally.worst_overlap, 0, TOUCHING);
    for (size_t type = 0; type < COUNT_OF(tally.events); type++) total->events[type] += tally.events[type];
}

// Restarts the world at a random moment in its first `busy` seconds, and plays until all have arrived.
static Tally play_through_restart(nfk_world *world, Random *random, double busy) {
    Tally total = {0};
    uint32_t count = nfk_agent_list(world, NULL, 0);
    play(world, random_between(random, 0, busy), &total);
    world = restart(world);
    nfk_world *twin = reload(world);
    play(world, 2, &total);
    run_for(twin, 2);
    assert_int_equal(nfk_world_hash(twin), nfk_world_hash(world));
    while (total.events[NFK_EVENT_ARRIVED] < count && nfk_world_time(world) < 120) play(world, 1, &total);
    play(world, 3, &total);
    assert_int_equal(total.events[NFK_EVENT_ARRIVED], count);
    assert_int_equal(total.events[NFK_EVENT_NO_PATH], 0);
    nfk_world_destroy(twin);
    nfk_world_destroy(world);
    return total;
}

// The split room's shape, with a passage of this length and width through its wall.
static nfk_world *make_passage(double length, double width) {
    nfk_world *world = make_room(30, 0, 0, 40, 20);
    add_box(world, 20 - length / 2, -1, 20 + length / 2, 10 - width / 2);
    add_box(world, 20 - length / 2, 10 + width / 2, 20 + length / 2, 21);
    return world;
}

static void send_both_ways(nfk_world *world, Random *random, int each_way) {
    for (int i = 0; i < 2 * each_way; i++) {
        int rank = i / 8;
        int file = i / 2 % 4;
        double side = i % 2 ? 1 : -1;
        double z = 6.5 + 2.3 * file + random_between(random, -0.3, 0.3);
        send_walker(world, xz(20 + side * (8 + 2.3 * rank), z), xz(20 - side * (17 - 2.3 * rank), z), 2.5);
    }
}

static void a_jam_at_a_door_clears_after_a_restart(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        nfk_world *world = make_passage(1, random_between(&random, 1.1, 2.5));
        send_both_ways(world, &random, 10);
        play_through_restart(world, &random, 15);
    }
}

static void agents_inside_a_one_wide_passage_get_through_after_a_restart(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        nfk_world *world = make_passage(random_between(&random, 4, 12), 1.3);
        send_both_ways(world, &random, 6);
        play_through_restart(world, &random, 15);
    }
}

static void a_queue_at_a_link_crosses_once_each_after_a_restart(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        nfk_world *world = make_split_room();
        add_link_across(world, seed % (NFK_LINK_TELEPORTER + 1), 10);
        send_both_ways(world, &random, 4);
        Tally total = play_through_restart(world, &random, 12);
        assert_int_equal(total.events[NFK_EVENT_CROSSING], 8);
        assert_int_equal(total.events[NFK_EVENT_CROSSED], 8);
    }
}

static void a_jump_lands_and_names_its_link_even_if_that_is_gone(void **state) {
    nfk_world *world = make_split_room();
    nfk_link_def def = link_between(NFK_LINK_JUMP, xz(18, 10), xz(22, 10));
    def.name = "gap";
    nfk_link link = add_link(world, def);
    nfk_agent agent = send_walker(world, xz(15, 10), xz(30, 10), 3);
    assert_int_equal(await_event(world, NFK_EVENT_CROSSING, 5).who.id, agent.id);
    run_for(world, 0.2);
    assert_ok(nfk_link_destroy(world, link));
    world = restart(world);
    assert_true(pose_of(world, agent).position.y > 0);
    assert_string_equal(nfk_symbol_text(world, await_event(world, NFK_EVENT_CROSSED, 3).name), "gap");
    assert_int_equal(await_event(world, NFK_EVENT_ARRIVED, 5).who.id, agent.id);
    nfk_world_destroy(world);
}

static void a_restart_in_every_step_slows_nobody(void **state) {
    nfk_world *world = make_passage(1, 4);
    nfk_agent agent = send_walker(world, xz(2, 10), xz(38, 10), 3);
    run_for(world, 1);
    for (int step = 0; step < 10; step++) {
        world = restart(world);
        run_for(world, 1.0 / 30);
        assert_near(pose_of(world, agent).velocity.x, 3, 1e-3);
    }
    nfk_world_destroy(world);
}

static void no_path_and_stuck_are_not_said_again(void **state) {
    nfk_world *world = make_passage(4, 1.3);
    assert_ok(nfk_agent_hold(world, add_agent(world, walker_at(world, xz(20, 10), 3)), 1));
    nfk_agent blocked = send_walker(world, xz(14, 10), xz(30, 10), 3);
    nfk_agent_def def = walker_at(world, xz(2, 2), 0.5);
    def.or_nearest = 1;
    assert_ok(nfk_agent_go_to(world, add_agent(world, def), xz(2, 90)));
    send_walker(world, xz(35, 2), xz(90, 2), 3);
    Tally before = run_for(world, 15);
    assert_int_equal(before.events[NFK_EVENT_NO_PATH], 2);
    assert_int_equal(before.events[NFK_EVENT_STUCK], 1);
    world = restart(world);
    Tally after = run_for(world, 30);
    assert_memory_equal(after.events, (Tally){0}.events, sizeof after.events);
    assert_int_equal(steering_of(world, blocked).delay, NFK_DELAY_BLOCKED);
    nfk_world_destroy(world);
}

static void stuck_at_a_link_is_not_said_again(void **state) {
    nfk_world *world = make_split_room();
    nfk_agent_def giant = walker_at(world, xz(22, 10), 0);
    giant.mover = NFK_MOVER_PLAYER;
    giant.radius = 4;
    add_link(world, link_between(NFK_LINK_JUMP, xz(16, 10), xz(22, 10)));
    add_agent(world, giant);
    send_walker(world, xz(12, 10), xz(30, 10), 3);
    assert_int_equal(await_event(world, NFK_EVENT_STUCK, 10).cause, NFK_CAUSE_LINK);
    world = restart(world);
    assert_int_equal(run_for(world, 15).events[NFK_EVENT_STUCK], 0);
    nfk_world_destroy(world);
}

static void a_way_that_opened_just_before_the_save_is_found(void **state) {
    nfk_world *world = make_split_room();
    nfk_agent agent = send_walker(world, xz(15, 10), xz(30, 10), 3);
    assert_int_equal(await_event(world, NFK_EVENT_NO_PATH, 1).who.id, agent.id);
    add_link_across(world, NFK_LINK_JUMP, 10);
    world = restart(world);
    assert_int_equal(await_event(world, NFK_EVENT_ARRIVED, 10).who.id, agent.id);
    nfk_world_destroy(world);
}

static void an_agent_that_gave_way_goes_back_in_silence(void **state) {
    nfk_world *world = make_passage(2, 1.3);
    nfk_agent idler = add_agent(world, walker_at(world, xz(20, 10), 3));
    send_walker(world, xz(16, 10), xz(24, 15), 3);
    assert_int_equal(await_event(world, NFK_EVENT_ARRIVED, 15).type, NFK_EVENT_ARRIVED);
    while (steering_of(world, idler).delay != NFK_DELAY_RETURNING) {
        run_for(world, 1.0 / 30);
        assert_between(nfk_world_time(world), 0, 20);
    }
    world = restart(world);
    assert_int_equal(run_for(world, 10).events[NFK_EVENT_ARRIVED], 0);
    assert_near(distance3(pose_of(world, idler).position, xz(20, 10)), 0, 0.3);
    nfk_world_destroy(world);
}

static void a_follower_and_a_held_agent_keep_their_orders(void **state) {
    nfk_world *world = make_passage(1, 4);
    nfk_agent leader = send_walker(world, xz(10, 10), xz(35, 10), 3);
    nfk_agent follower = add_agent(world, walker_at(world, xz(5, 10), 3));
    assert_ok(nfk_agent_follow(world, follower, leader));
    assert_ok(nfk_agent_hold(world, leader, 1));
    run_for(world, 4);
    world = restart(world);
    run_for(world, 1);
    assert_near(pose_of(world, leader).position.x, 10, 0);
    assert_ok(nfk_agent_hold(world, leader, 0));
    run_for(world, 12);
    assert_between(pose_of(world, follower).position.x, 33, 35);
    nfk_world_destroy(world);
}

// The obstacle grows without being carved again, as if the release that loads the save carved it wider.
static void an_agent_whose_ground_is_gone_moves_to_the_nearest(void **state) {
    for (int size = 0; size < 4; size++) {
        double radius = 1.75 * pow(1.5, size);
        nfk_world *world = make_room(30, 0, 0, 40, 20);
        nfk_obstacle_def pillar = nfk_obstacle_defaults(world);
        pillar.shape = NFK_SHAPE_CYLINDER;
        pillar.position = xz(20, 10);
        assert_ok(nfk_obstacle_create(world, &pillar, NULL));
        nfk_agent agent = send_walker(world, xz(18, 10), xz(30, 10), 3);
        world->content.state.dynamic.obstacles.items[0].radius = radius;
        nfk_world *copy = reload_in_another_release(world);
        assert_near(distance3(pose_of(copy, agent).position, pillar.position), radius + 0.5, 0.1);
        assert_int_equal(run_for(copy, 15).events[NFK_EVENT_ARRIVED], 1);
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

static void dropping_resume_sections_that_do_not_fit_leaves_no_message(void **state) {
    nfk_world *world = make_split_room();
    send_walker(world, xz(2, 2), xz(10, 2), 3);
    world->content.state.crowd.walkers.items[0].rest.tries = MAX_RETURN_TRIES + 1; // as a build with other tuning might
    uint64_t size;
    assert_ok(nfk_world_save(world, NULL, 0, &size));
    uint8_t *bytes = malloc(size);
    assert_ok(nfk_world_save(world, bytes, size, &size));
    nfk_world_set_error(world, NFK_IO, "an earlier failure");
    assert_ok(nfk_world_load(world, bytes, size));
    assert_int_equal(world->content.state.crowd.walkers.items[0].rest.tries, 0);
    assert_string_equal(nfk_world_error(world), "an earlier failure");
    free(bytes);
    nfk_world_destroy(world);
}

// Changes a value, expects a flaw, and changes it back.
#define EXPECT_CAUGHT(step, value, wrong) \
    do { \
        uint8_t kept[sizeof(value)]; \
        memcpy(kept, &(value), sizeof kept); \
        (value) = (wrong); \
        assert_non_null(nf_crowd_validate(step)); \
        memcpy(&(value), kept, sizeof kept); \
        assert_null(nf_crowd_validate(step)); \
    } while (0)

static void the_validator_catches_planted_faults(void **state) {
    nfk_world *world = make_split_room();
    add_link_across(world, NFK_LINK_JUMP, 10);
    send_walker(world, xz(16, 10), xz(30, 10), 3);
    send_walker(world, xz(2, 2), xz(30, 2), 3);
    await_event(world, NFK_EVENT_CROSSING, 5);
    CrowdStep step = nf_crowd_step(world);
    Crowd *crowd = step.crowd;
    Walker *walker = &crowd->walkers.items[1];
    RoutePoint *point = &crowd->routes.points.items[walker->route.ahead];
    EXPECT_CAUGHT(&step, walker->location.at.x, to_units(20));
    EXPECT_CAUGHT(&step, walker->mesh, step.meshes->count);
    EXPECT_CAUGHT(&step, walker->speed, 1);
    EXPECT_CAUGHT(&step, walker->access.team, 1);
    EXPECT_CAUGHT(&step, walker->event, NFK_EVENT_DIED);
    EXPECT_CAUGHT(&step, walker->link_state, LINK_STATE_CROSSING);
    EXPECT_CAUGHT(&step, walker->route, NO_ROUTE);
    EXPECT_CAUGHT(&step, walker->route.ahead, crowd->walkers.items[0].route.ahead);
    EXPECT_CAUGHT(&step, point->next, walker->route.ahead);
    EXPECT_CAUGHT(&step, point->next, NONE);
    EXPECT_CAUGHT(&step, crowd->routes.free_count, crowd->routes.free_count + 1);
    EXPECT_CAUGHT(&step, crowd->crossings.count, 0);
    EXPECT_CAUGHT(&step, crowd->request, ((PathRequest){.active = true, .slot = 2}));
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jam_at_a_door_clears_after_a_restart),
        cmocka_unit_test(agents_inside_a_one_wide_passage_get_through_after_a_restart),
        cmocka_unit_test(a_queue_at_a_link_crosses_once_each_after_a_restart),
        cmocka_unit_test(a_jump_lands_and_names_its_link_even_if_that_is_gone),
        cmocka_unit_test(a_restart_in_every_step_slows_nobody),
        cmocka_unit_test(no_path_and_stuck_are_not_said_again),
        cmocka_unit_test(stuck_at_a_link_is_not_said_again),
        cmocka_unit_test(a_way_that_opened_just_before_the_save_is_found),
        cmocka_unit_test(an_agent_that_gave_way_goes_back_in_silence),
        cmocka_unit_test(a_follower_and_a_held_agent_keep_their_orders),
        cmocka_unit_test(an_agent_whose_ground_is_gone_moves_to_the_nearest),
        cmocka_unit_test(dropping_resume_sections_that_do_not_fit_leaves_no_message),
        cmocka_unit_test(the_validator_catches_planted_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
