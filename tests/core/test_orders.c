// Orders as games give them, where agents end up, and whom they give way to.
#include "links.h"

#define TOUCHING 0.005 // metres of overlap that rounding may leave

static nfk_agent add_player(nfk_world *world, nfk_vec3 position) {
    nfk_agent_def def = walker_at(world, position, 0);
    def.mover = NFK_MOVER_PLAYER;
    return add_agent(world, def);
}

static double metres_from(nfk_world *world, nfk_agent agent, nfk_vec3 place) {
    return distance3(pose_of(world, agent).position, place);
}

// A wall along x = 0, with a door one agent wide at z = 0 and, if wanted, another at z = 11.
static nfk_world *make_doors(bool has_second) {
    nfk_world *world = make_room(30, -20, -14, 20, 14);
    add_box(world, -0.5, -15, 0.5, -0.65);
    add_box(world, -0.5, 0.65, 0.5, has_second ? 10.35 : 15);
    if (has_second) add_box(world, -0.5, 11.65, 0.5, 15);
    return world;
}

static void a_goal_that_moves_in_every_step_is_reached_by_another_door_or_said_to_be_blocked(void **state) {
    for (int has_second = 0; has_second <= 1; has_second++) {
        nfk_world *world = make_doors(has_second);
        add_player(world, xz(0, 0));
        nfk_agent chaser = add_agent(world, walker_at(world, xz(-8, 0), 3));
        uint32_t stuck = 0;
        while (nfk_world_time(world) < 16 && pose_of(world, chaser).position.x < 2) {
            assert_ok(nfk_agent_go_to(world, chaser, xz(8, 3 * sin(nfk_world_time(world)))));
            stuck += run_for(world, 1.0 / 30).events[NFK_EVENT_STUCK];
        }
        assert_int_equal(pose_of(world, chaser).position.x >= 2, has_second);
        assert_int_equal(stuck, !has_second);
        nfk_world_destroy(world);
    }
}

static void followers_close_in_when_room_opens(void **state) {
    enum { COUNT = 24 };
    nfk_world *world = make_room(30, -15, -15, 15, 15);
    nfk_agent leader = add_player(world, xz(0, 0));
    nfk_agent followers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        followers[i] = add_agent(world, walker_at(world, at_height(scale(nf_direction(2.4 * i), 5 + sqrt(i)), 0), 3));
        assert_ok(nfk_agent_follow(world, followers[i], leader));
    }
    assert_int_equal(run_for(world, 10).events[NFK_EVENT_ARRIVED], COUNT);
    uint32_t left = 0;
    for (int i = 0; i < COUNT; i++) {
        if (metres_from(world, followers[i], xz(0, 0)) < 2.2) {
            assert_ok(nfk_agent_destroy(world, followers[i]));
        } else {
            followers[left++] = followers[i];
        }
    }
    assert_int_equal(run_for(world, 10).events[NFK_EVENT_ARRIVED], 0);
    uint32_t near = 0;
    for (uint32_t i = 0; i < left; i++) near += metres_from(world, followers[i], xz(0, 0)) < 1.8;
    assert_in_range(near, 4, 9);
    nfk_world_destroy(world);
}

static void agents_with_places_of_their_own_end_on_them(void **state) {
    enum { SIDE = 6, COUNT = SIDE * SIDE };
    nfk_world *world = make_room(30, -15, -10, 15, 15);
    nfk_agent agents[COUNT];
    nfk_vec3 places[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int rank = i / SIDE;
        int place_rank = i * 11 % COUNT / SIDE;
        places[i] = xz(1.4 * place_rank, 1.4 * (i * 11 % SIDE));
        agents[i] = send_walker(world, xz(-4 - 1.5 * rank, 1.5 * (i % SIDE)), places[i], 3);
    }
    assert_int_equal(run_for(world, 40).events[NFK_EVENT_ARRIVED], COUNT);
    for (int i = 0; i < COUNT; i++) assert_near(metres_from(world, agents[i], places[i]), 0, 0.3);
    nfk_world_destroy(world);
}

static void a_big_follower_comes_as_near_as_it_fits(void **state) {
    nfk_world *world = make_room(30, 0, 0, 20, 20);
    nfk_agent hero = add_agent(world, walker_at(world, xz(19.5, 19.5), 3));
    nfk_agent_def def = walker_at(world, xz(5, 10), 3);
    def.radius = 2;
    nfk_agent ogre = add_agent(world, def);
    assert_ok(nfk_agent_follow(world, ogre, hero));
    Tally tally = run_for(world, 10);
    assert_true(tally.events[NFK_EVENT_ARRIVED] == 1 && tally.events[NFK_EVENT_NO_PATH] == 0);
    assert_between(metres_from(world, ogre, xz(19.5, 19.5)), 2.5, 3);
    nfk_world_destroy(world);
}

static void a_stopping_distance_counts_from_the_goal_that_was_given(void **state) {
    for (int i = 0; i < 6; i++) {
        nfk_world *world = make_room(30, -20, -20, 20, 20);
        double half = i % 2 ? 0.3 : 2;
        add_box(world, -half, -half, half, half);
        nfk_agent_def def = walker_at(world, at_height(scale(nf_direction(i), 12), 0), 3);
        def.stop_distance = 5;
        nfk_agent agent = add_agent(world, def);
        assert_ok(nfk_agent_go_to(world, agent, xz(0, 0)));
        assert_int_equal(run_for(world, 5).events[NFK_EVENT_ARRIVED], 1);
        assert_near(metres_from(world, agent, xz(0, 0)), 5, 0.1);
        nfk_world_destroy(world);
    }
}

static void an_idler_in_a_door_makes_way_for_all_but_enemies(void **state) {
    static const struct {
        uint32_t team, yields;
        int32_t priority;
        bool passes;
    } idlers[] = {{1, 0, 9, true}, {0, 0, 0, true}, {2, 0, 0, false}, {2, 1, 0, true}};
    for (size_t i = 0; i < COUNT_OF(idlers); i++) {
        nfk_world *world = make_doors(false);
        nfk_agent_def def = member_at(world, xz(0, 0), idlers[i].team);
        def.yields_to_enemies = idlers[i].yields;
        def.priority = idlers[i].priority;
        nfk_agent idler = add_agent(world, def);
        assert_ok(nfk_agent_go_to(world, add_agent(world, member_at(world, xz(-6, 0), 1)), xz(6, 0)));
        Tally tally = run_for(world, 14);
        assert_int_equal(tally.events[NFK_EVENT_ARRIVED], idlers[i].passes);
        assert_int_equal(tally.last_event.cause, idlers[i].passes ? NFK_CAUSE_NONE : NFK_CAUSE_BLOCKED);
        assert_near(metres_from(world, idler, xz(0, 0)), 0, idlers[i].passes ? 0.25 : 0.001);
        nfk_world_destroy(world);
    }
}

static void an_agent_can_do_without_turns_or_avoidance(void **state) {
    for (uint32_t avoids = 0; avoids <= 1; avoids++) {
        nfk_world *world = make_doors(false);
        nfk_agent_def def = walker_at(world, xz(-5, 0), 1.5);
        def.avoids = avoids;
        def.takes_turns = !avoids;
        nfk_agent rude = add_agent(world, def);
        assert_ok(nfk_agent_go_to(world, rude, xz(5, 0)));
        nfk_agent other = send_walker(world, xz(4.5, 0), xz(-5, 0), 1.5);
        double overlap = 0;
        for (int i = 0; i < 100; i++) {
            overlap = max_of(overlap, run_for(world, 0.2).worst_overlap);
            assert_int_not_equal(steering_of(world, rude).delay, NFK_DELAY_TURN);
            assert_int_not_equal(steering_of(world, other).delay, NFK_DELAY_TURN);
        }
        assert_between(overlap, avoids ? 0 : 0.8, avoids ? TOUCHING : 1);
        assert_near(metres_from(world, rude, xz(5, 0)) + metres_from(world, other, xz(-5, 0)), 0, 0.1);
        nfk_world_destroy(world);
    }
}

static void a_crowd_shares_itself_between_doors_or_links_and_a_lone_agent_takes_the_nearest(void **state) {
    for (int i = 0; i < 4; i++) {
        uint32_t count = i % 2 ? 40 : 1;
        nfk_world *world = i < 2 ? make_doors(true) : make_split_room();
        Vec2 middle = i < 2 ? (Vec2){0, 0} : (Vec2){20, 5};
        nfk_agent agents[40];
        for (int z = 5; z <= 16 && i >= 2; z += 11) add_link_across(world, NFK_LINK_JUMP, z);
        for (uint32_t j = 0; j < count; j++) {
            uint32_t rank = j / 5;
            Vec2 place = {5 + 1.5 * rank, 1.5 * (j % 5) - 3};
            agents[j] = send_walker(world, xz(middle.x - place.x, middle.z + place.z),
                                    xz(middle.x + place.x, middle.z + place.z), 3);
        }
        uint64_t by_far_way = 0;
        for (uint32_t arrived = 0; arrived < count;) {
            arrived += run_for(world, 0.3).events[NFK_EVENT_ARRIVED];
            assert_between(nfk_world_time(world), 0, 70);
            for (uint32_t j = 0; j < count; j++) {
                nfk_vec3 at = pose_of(world, agents[j]).position;
                by_far_way |= (uint64_t)(at.x > middle.x && at.z > middle.z + 9) << j;
            }
        }
        assert_in_range(__builtin_popcountll(by_far_way), count / 8, count / 2);
        nfk_world_destroy(world);
    }
}

static void a_pile_parts(void **state) {
    nfk_world *world = make_room(10, -25, -25, 25, 25);
    for (int i = 0; i < 150; i++) add_agent(world, walker_at(world, xz(0, 0), 3));
    for (int i = 0; i < 300; i++) assert_ok(nfk_world_step(world));
    assert_between(run_for(world, 0.1).worst_overlap, 0, 0.05);
    nfk_world_destroy(world);
}

// The host takes each velocity 200 ms late.
static void agents_whose_host_lags_keep_apart(void **state) {
    enum { COUNT = 16, LAG = 6 };
    nfk_world *world = make_room(30, -12, -12, 12, 12);
    nfk_agent agents[COUNT];
    nfk_pose poses[COUNT];
    nfk_steering steering[LAG][COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        nfk_agent_def def = walker_at(world, at_height(scale(nf_direction(2 * PI * i / COUNT), 6 + 0.1 * i), 0), 3);
        def.mover = NFK_MOVER_HOST;
        agents[i] = add_agent(world, def);
        assert_ok(nfk_agent_go_to(world, agents[i], scale3(def.position, -1)));
    }
    uint32_t arrived = 0;
    for (int step = 0; step < 40 * 30 && arrived < COUNT; step++) {
        assert_ok(nfk_agent_get_poses(world, agents, COUNT, poses, sizeof *poses));
        for (int i = 0; i < COUNT; i++) {
            poses[i].velocity = steering[step % LAG][i].desired_velocity;
            poses[i].position = add3(poses[i].position, scale3(poses[i].velocity, 1.0 / 30));
            if (step >= LAG) poses[i].facing = steering[step % LAG][i].desired_facing;
            for (int j = 0; j < i; j++) assert_between(distance3(poses[i].position, poses[j].position), 0.95, 99);
        }
        assert_ok(nfk_agent_set_poses(world, agents, COUNT, poses, sizeof *poses));
        arrived += run_for(world, 1.0 / 30).events[NFK_EVENT_ARRIVED];
        assert_ok(nfk_agent_get_steering(world, agents, COUNT, steering[step % LAG], sizeof **steering));
    }
    assert_int_equal(arrived, COUNT);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goal_that_moves_in_every_step_is_reached_by_another_door_or_said_to_be_blocked),
        cmocka_unit_test(followers_close_in_when_room_opens),
        cmocka_unit_test(agents_with_places_of_their_own_end_on_them),
        cmocka_unit_test(a_big_follower_comes_as_near_as_it_fits),
        cmocka_unit_test(a_stopping_distance_counts_from_the_goal_that_was_given),
        cmocka_unit_test(an_idler_in_a_door_makes_way_for_all_but_enemies),
        cmocka_unit_test(an_agent_can_do_without_turns_or_avoidance),
        cmocka_unit_test(a_crowd_shares_itself_between_doors_or_links_and_a_lone_agent_takes_the_nearest),
        cmocka_unit_test(a_pile_parts),
        cmocka_unit_test(agents_whose_host_lags_keep_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
