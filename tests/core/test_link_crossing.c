// Agents on links: each kind's motion, the host's part, interruptions, queues and state.
#include "links.h"

typedef struct {
    nfk_world *world;
    nfk_link link;
    nfk_agent agent;
} Climb;

// An agent who is a second up a ladder, from the ground at (13, 10) to the deck, on its way to (2, 3, 10).
static Climb start_climb(uint32_t kind) {
    Climb climb = {.world = make_two_storeys()};
    climb.link = add_link(climb.world, link_between(kind, xz(13, 10), (nfk_vec3){11.5, 3, 10}));
    climb.agent = send_walker(climb.world, xz(16, 10), (nfk_vec3){2, 3, 10}, 3);
    assert_int_equal(await_event(climb.world, NFK_EVENT_CROSSING, 5).link.id, climb.link.id);
    run_for(climb.world, 1);
    assert_int_equal(steering_of(climb.world, climb.agent).activity, NFK_ACTIVITY_CROSSING);
    return climb;
}

static void each_kind_has_its_motion_and_time(void **state) {
    static const double seconds[] = {0.81, 2.8, 2.1, 0};
    for (uint32_t kind = NFK_LINK_JUMP; kind <= NFK_LINK_TELEPORTER; kind++) {
        nfk_world *world = make_split_room();
        nfk_link link = add_link_across(world, kind, 10);
        nfk_agent agent = send_walker(world, xz(10, 4), xz(30, 4), 3);
        run_for(world, 0.1);
        assert_int_equal(crossing_of(world, agent).link.id, link.id);
        double start = await_event(world, NFK_EVENT_CROSSING, 10).time;
        double highest = 0;
        while (steering_of(world, agent).activity == NFK_ACTIVITY_CROSSING) {
            run_for(world, 1.0 / 30);
            highest = max_of(highest, pose_of(world, agent).position.y);
        }
        assert_near(nfk_world_time(world) - start, seconds[kind], 0.12);
        assert_near(highest, kind == NFK_LINK_JUMP ? 0.82 : 0, 0.03);
        assert_near(pose_of(world, agent).position.x, 22, 1e-4);
        assert_int_equal(run_for(world, 6).events[NFK_EVENT_ARRIVED], 1);
        assert_near(pose_of(world, agent).position.x, 30, 0.05);
        nfk_world_destroy(world);
    }
}

static void a_goal_at_the_top_of_a_ladder_is_not_reached_at_its_foot(void **state) {
    nfk_world *world = make_two_storeys();
    add_link(world, link_between(NFK_LINK_LADDER, xz(6, 10), (nfk_vec3){6, 3, 10}));
    send_walker(world, xz(6, 10), (nfk_vec3){6, 3, 10}, 3);
    nfk_event arrival = await_event(world, NFK_EVENT_ARRIVED, 5);
    assert_near(arrival.time, 2.05, 0.1);
    assert_near(arrival.position.y, 3, 1e-3);
    nfk_world_destroy(world);
}

static void the_host_animates_and_finishes_a_crossing(void **state) {
    nfk_world *world = make_split_room();
    nfk_link_def def = link_between(NFK_LINK_JUMP, xz(18, 10), xz(22, 10));
    def.host_animates = 1;
    def.name = "vault";
    add_link(world, def);
    nfk_agent agent = send_walker(world, xz(10, 10), xz(30, 10), 3);
    nfk_pose pose = {.position = {20, 2, 10}};
    assert_int_equal(nfk_agent_finish_crossing(world, agent), NFK_STALE);
    assert_int_equal(nfk_agent_set_poses(world, &agent, 1, &pose, sizeof pose), NFK_INVALID);
    nfk_event event = await_event(world, NFK_EVENT_CROSSING, 5);
    assert_int_equal(event.cause, NFK_CAUSE_HOST);
    assert_string_equal(nfk_symbol_text(world, event.name), "vault");
    assert_ok(nfk_agent_set_poses(world, &agent, 1, &pose, sizeof pose));
    assert_int_equal(run_for(world, 10).last_event.type, 0);
    assert_true(pose_of(world, agent).position.y == 2 && crossing_of(world, agent).progress == 1);
    assert_ok(nfk_agent_finish_crossing(world, agent));
    assert_near(await_event(world, NFK_EVENT_CROSSED, 0.04).position.x, 22, 1e-4);
    assert_int_equal(run_for(world, 5).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(world);
}

static void a_held_climber_stays_on_the_ladder(void **state) {
    Climb climb = start_climb(NFK_LINK_LADDER);
    double height = pose_of(climb.world, climb.agent).position.y;
    assert_near(height, 1.55, 0.05);
    assert_ok(nfk_agent_hold(climb.world, climb.agent, 1));
    run_for(climb.world, 8);
    assert_true(pose_of(climb.world, climb.agent).position.y == height);
    assert_ok(nfk_agent_hold(climb.world, climb.agent, 0));
    assert_int_equal(run_for(climb.world, 8).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(climb.world);
}

static void an_order_in_mid_crossing_starts_from_the_far_end(void **state) {
    Climb climb = start_climb(NFK_LINK_LADDER);
    assert_ok(nfk_agent_go_to(climb.world, climb.agent, xz(16, 10)));
    assert_near(await_event(climb.world, NFK_EVENT_CROSSED, 5).position.y, 3, 1e-3);
    assert_near(await_event(climb.world, NFK_EVENT_ARRIVED, 6).position.y, 0, 1e-3);
    nfk_world_destroy(climb.world);
}

static void a_crossing_outlasts_its_order_and_its_link(void **state) {
    Climb climb = start_climb(NFK_LINK_LIFT);
    assert_ok(nfk_agent_stop(climb.world, climb.agent));
    assert_ok(nfk_link_destroy(climb.world, climb.link));
    assert_int_equal(run_for(climb.world, 3).events[NFK_EVENT_CROSSED], 1);
    assert_near(pose_of(climb.world, climb.agent).position.y, 3, 1e-3);
    assert_int_equal(steering_of(climb.world, climb.agent).activity, NFK_ACTIVITY_IDLE);
    nfk_world_destroy(climb.world);
}

static void death_teleport_and_destruction_free_the_link(void **state) {
    for (int how = 0; how < 3; how++) {
        Climb climb = start_climb(NFK_LINK_LADDER);
        nfk_world *world = climb.world;
        if (how == 0) assert_ok(nfk_agent_damage(world, climb.agent, 1000, (nfk_agent){0}));
        if (how == 1) assert_ok(nfk_agent_teleport(world, climb.agent, (nfk_vec3){3, 3, 10}));
        if (how == 2) assert_ok(nfk_agent_destroy(world, climb.agent));
        nfk_world_destroy(reload(world));
        send_walker(world, xz(16, 10), (nfk_vec3){2, 3, 15}, 3);
        nfk_event event = await_event(world, NFK_EVENT_CROSSED, 0.04);
        assert_int_equal(event.cause, how == 2 ? 0 : NFK_CAUSE_INTERRUPTED);
        if (how == 0) assert_true(event.position.y == 0 && event.position.x > 12.9);
        assert_int_equal(run_for(world, 10).events[NFK_EVENT_ARRIVED], how == 1 ? 2 : 1);
        nfk_world_destroy(world);
    }
}

static void switching_a_link_replans_only_those_affected(void **state) {
    nfk_world *world = make_split_room();
    nfk_link near = add_link_across(world, NFK_LINK_JUMP, 2);
    nfk_link far = add_link_across(world, NFK_LINK_JUMP, 18);
    nfk_agent agent = send_walker(world, xz(2, 2), xz(38, 2), 3);
    send_walker(world, xz(2, 6), xz(2, 18), 1);
    const Walker *walkers = world->content.state.crowd.walkers.items;
    for (uint32_t enabled = 0; enabled <= 1; enabled++) {
        run_for(world, 0.5);
        assert_ok(switch_link(world, near, enabled));
        assert_true(enabled ? walkers[0].planning.doubt == DOUBT_OUTDATED : walkers[0].planning.need == NEED_PATH);
        assert_true(walkers[1].planning.need == NEED_NOTHING && walkers[1].planning.doubt == DOUBT_NONE);
        run_for(world, 0.1);
        assert_int_equal(crossing_of(world, agent).link.id, enabled ? near.id : far.id);
    }
    assert_ok(switch_link(world, far, 0));
    assert_int_equal(walkers[0].planning.need, NEED_NOTHING);
    assert_ok(switch_link(world, near, 0));
    assert_int_equal(await_event(world, NFK_EVENT_NO_PATH, 0.1).cause, NFK_CAUSE_UNREACHABLE);
    assert_ok(switch_link(world, far, 1));
    run_for(world, 0.1);
    assert_int_equal(crossing_of(world, agent).link.id, far.id);
    nfk_world_destroy(world);
}

static void one_lands_beside_a_taken_exit_or_says_that_it_cannot(void **state) {
    for (int has_room = 0; has_room <= 1; has_room++) {
        nfk_world *world = make_split_room();
        nfk_agent_def sitter = walker_at(world, xz(22, 10), 3);
        sitter.mover = NFK_MOVER_PLAYER;
        sitter.radius = has_room ? 0.5 : 2.9;
        assert_ok(nfk_agent_create(world, &sitter, NULL));
        add_link_across(world, NFK_LINK_JUMP, 10);
        send_walker(world, xz(14, 10), xz(30, 10), 3);
        Tally tally = run_for(world, 15);
        assert_between(tally.worst_overlap, 0, 1e-3);
        assert_int_equal(tally.events[NFK_EVENT_ARRIVED], has_room);
        assert_int_equal(tally.events[NFK_EVENT_STUCK], !has_room);
        if (!has_room) assert_int_equal(tally.last_event.cause, NFK_CAUSE_LINK);
        nfk_world_destroy(world);
    }
}

static void send_both_ways(nfk_world *world, Random *random, int each_way) {
    for (int i = 0; i < each_way; i++) {
        nfk_vec3 west = xz(2 + 1.5 * (i % 4) + random_share(random) / 4, 2 + 2.5 * (i - i % 4) / 4);
        nfk_vec3 east = xz(40 - west.x, west.z);
        send_walker(world, west, east, random_between(random, 2, 4));
        send_walker(world, east, west, random_between(random, 2, 4));
    }
}

// On odd seeds, each end is at the bottom of a passage one or two agents wide.
static void crowds_pass_both_ways_without_overlap(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        nfk_world *world = make_room(15, 0, 0, 40, 20);
        add_box(world, 19, -1, 21, 21);
        double half_width = seed % 3 ? 0.65 : 1.2;
        if (seed % 2) add_box(world, 12, -1, 28, 10 - half_width);
        if (seed % 2) add_box(world, 12, 10 + half_width, 28, 21);
        add_link_across(world, seed / 2 % 4, 10);
        send_both_ways(world, &random, 10);
        uint32_t arrivals = 0;
        while (arrivals < 20) {
            Tally tally = run_for(world, 5);
            arrivals += tally.events[NFK_EVENT_ARRIVED];
            assert_between(tally.worst_overlap, 0, 1e-3);
            assert_between(nfk_world_time(world), 0, 150);
        }
        nfk_world_destroy(world);
    }
}

static void saves_and_checkpoints_replay_from_any_step(void **state) {
    nfk_world *world = make_split_room();
    nfk_link link = add_link_across(world, NFK_LINK_JUMP, 6);
    nfk_checkpoint *checkpoint;
    add_link_across(world, NFK_LINK_LADDER, 14);
    world->content.settings.path_budget = 5;
    send_both_ways(world, &(Random){1}, 4);
    assert_ok(nfk_checkpoint_create(world, &checkpoint));
    for (int round = 0; round < 40; round++) {
        nfk_world *copy = reload(world);
        assert_ok(nfk_checkpoint_take(checkpoint));
        assert_ok(switch_link(world, link, round % 2));
        run_for(world, 0.2);
        assert_ok(nfk_checkpoint_restore(checkpoint));
        run_for(world, 0.5);
        run_for(copy, 0.5);
        assert_true(nfk_world_hash(copy) == nfk_world_hash(world));
        nfk_world_destroy(copy);
    }
    for (uint32_t slot = 0; slot < 8; slot++) {
        double x = world->content.state.entities.bodies.items[slot].pose.position.x;
        assert_true(slot % 2 ? x < 20 : x > 20);
    }
    nfk_checkpoint_destroy(checkpoint);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_has_its_motion_and_time),
        cmocka_unit_test(a_goal_at_the_top_of_a_ladder_is_not_reached_at_its_foot),
        cmocka_unit_test(the_host_animates_and_finishes_a_crossing),
        cmocka_unit_test(a_held_climber_stays_on_the_ladder),
        cmocka_unit_test(an_order_in_mid_crossing_starts_from_the_far_end),
        cmocka_unit_test(a_crossing_outlasts_its_order_and_its_link),
        cmocka_unit_test(death_teleport_and_destruction_free_the_link),
        cmocka_unit_test(switching_a_link_replans_only_those_affected),
        cmocka_unit_test(one_lands_beside_a_taken_exit_or_says_that_it_cannot),
        cmocka_unit_test(crowds_pass_both_ways_without_overlap),
        cmocka_unit_test(saves_and_checkpoints_replay_from_any_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
