// Agents and the jumps that a bake finds: crowds, obstacles, doors, terrain, the game's rules, saves and rollback.
#include <stdlib.h>

#include "jumping.h"

#define assert_ok(call) assert_int_equal(call, NFK_OK)
#define MAX_AGENTS 64

// Two roofs of 12 by 20 m and 2 m high, with a gap from x = 0 to 1.5, on open ground.
static nfk_world *make_roofs(Blocks *blocks) {
    add_slab(blocks, V(-40, 0, -20), V(40, 0, 20));
    add_box(blocks, V(-12, 0, -10), V(0, 2, 10));
    add_box(blocks, V(1.5, 0, -10), V(13.5, 2, 10));
    return world_with_jumps(blocks, 0.5, 3, 2);
}

static nfk_agent send(nfk_world *world, nfk_vec3 from, nfk_vec3 to) {
    nfk_agent_def def = nfk_agent_defaults(world);
    nfk_agent agent;
    def.position = from;
    def.speed = 3;
    assert_ok(nfk_agent_create(world, &def, &agent));
    assert_ok(nfk_agent_go_to(world, agent, to));
    return agent;
}

typedef struct {
    uint32_t arrived, no_path, drops, leaps;
    uint32_t most_in_the_air;
} Outcome;

// Checks that no two agents on the ground overlap. Returns how many are in the air.
static uint32_t check_agents(nfk_world *world) {
    nfk_agent agents[MAX_AGENTS];
    nfk_pose poses[MAX_AGENTS];
    nfk_steering steering[MAX_AGENTS];
    uint32_t count = nfk_agent_list(world, agents, MAX_AGENTS);
    uint32_t in_the_air = 0;
    assert_ok(nfk_agent_get_poses(world, agents, count, poses, sizeof *poses));
    assert_ok(nfk_agent_get_steering(world, agents, count, steering, sizeof *steering));
    for (uint32_t i = 0; i < count; i++) {
        in_the_air += steering[i].activity == NFK_ACTIVITY_CROSSING;
        for (uint32_t k = 0; k < i && steering[i].activity != NFK_ACTIVITY_CROSSING; k++) {
            nfk_vec3 a = poses[i].position;
            nfk_vec3 b = poses[k].position;
            if (steering[k].activity != NFK_ACTIVITY_CROSSING && fabs(a.y - b.y) < 1)
                assert_true(hypot(a.x - b.x, a.z - b.z) > 0.99);
        }
    }
    return in_the_air;
}

static Outcome play(nfk_world *world, double seconds) {
    Outcome outcome = {0};
    for (long steps = lround(30 * seconds); steps > 0; steps--) {
        assert_ok(nfk_world_step(world));
        nfk_events events = nfk_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) {
            const nfk_event *event = nfk_event_at(events, i);
            assert_int_not_equal(event->type, NFK_EVENT_STUCK);
            outcome.arrived += event->type == NFK_EVENT_ARRIVED;
            outcome.no_path += event->type == NFK_EVENT_NO_PATH;
            outcome.drops += event->type == NFK_EVENT_CROSSED && event->link.id == NFK_DROPS_ID;
            outcome.leaps += event->type == NFK_EVENT_CROSSED && event->link.id == NFK_LEAPS_ID;
        }
        uint32_t in_the_air = check_agents(world);
        if (in_the_air > outcome.most_in_the_air) outcome.most_in_the_air = in_the_air;
    }
    return outcome;
}

static void a_crowd_drops_from_a_ledge_at_once(void **state) {
    (void)state;
    FOR_SEEDS(4) {
        Random random = {seed};
        Blocks blocks = placed_blocks(&random);
        nfk_world *world = make_roofs(&blocks);
        for (int row = 0; row < 4; row++) {
            for (int i = 0; i < 12; i++) {
                double z = -8.25 + 1.5 * i;
                send(world, placed(&blocks, V(10 - 1.5 * row, 2, z)), placed(&blocks, V(30 - 2 * row, 0, z)));
            }
        }
        Outcome outcome = play(world, 15);
        assert_int_equal(outcome.arrived, 48);
        assert_int_equal(outcome.drops, 48);
        assert_true(outcome.most_in_the_air >= 12);
        nfk_world_destroy(world);
    }
}

static void send_both_ways(nfk_world *world, const Blocks *blocks, Random *random) {
    for (int i = 0; i < 32; i++) {
        int place = i / 2;
        int row = place / 8;
        double side = i % 2 ? 1 : -1;
        double z = -7 + 2 * (place % 8) + random_between(random, -0.3, 0.3);
        send(world, placed(blocks, V(0.75 + side * (4 + 1.5 * row), 2, z)),
             placed(blocks, V(0.75 - side * (11 - 2 * row), 2, z)));
    }
}

static void crowds_leap_past_each_other(void **state) {
    (void)state;
    FOR_SEEDS(6) {
        Random random = {seed};
        Blocks blocks = placed_blocks(&random);
        nfk_world *world = make_roofs(&blocks);
        send_both_ways(world, &blocks, &random);
        Outcome outcome = play(world, 25);
        assert_int_equal(outcome.arrived, 32);
        assert_true(outcome.leaps == 32 && outcome.drops == 0);
        nfk_world_destroy(world);
    }
}

static bool can_leap(nfk_world *world, uint32_t team, const char *profile) {
    nfk_query_def def = nfk_query_defaults(world);
    nfk_query *query;
    const nfk_path *path;
    def.team = team;
    def.cost_profile = profile;
    assert_ok(nfk_query_create(world, &def, &query));
    nfk_status status = nfk_query_path(query, V(-6, 2, 0), V(8, 2, 0), NULL, &path);
    nfk_query_destroy(query);
    return status == NFK_OK;
}

static nfk_obstacle add_door(nfk_world *world, double x, double y, double height) {
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    nfk_obstacle door;
    def.position = V(x, y, 0);
    def.length = 0.1;
    def.width = 22;
    def.height = height;
    def.open_to = 1 << 2;
    assert_ok(nfk_obstacle_create(world, &def, &door));
    return door;
}

static void a_door_anywhere_on_the_way_closes_a_leap_to_other_teams(void **state) {
    (void)state;
    Blocks blocks = {0};
    nfk_world *world = make_roofs(&blocks);
    for (int i = 0; i <= 20; i++) {
        nfk_obstacle door = add_door(world, -1.25 + 0.2 * i, 2, 2);
        assert_false(can_leap(world, 1, NULL));
        assert_true(can_leap(world, 2, NULL));
        assert_ok(nfk_obstacle_destroy(world, door));
        assert_true(can_leap(world, 1, NULL));
    }
    add_door(world, 0.75, 0, 1.5);
    assert_true(can_leap(world, 1, NULL));
    nfk_world_destroy(world);
}

static void forbidden_terrain_at_either_end_closes_a_leap(void **state) {
    (void)state;
    for (int end = 0; end < 2; end++) {
        Blocks blocks = {0};
        nfk_world *world = make_roofs(&blocks);
        double x = end ? 1.5 : -1;
        const nfk_vec3 outline[] = {V(x, 2, -11), V(x + 1, 2, -11), V(x + 1, 2, 11), V(x, 2, 11)};
        nfk_area_def area = nfk_area_defaults(world);
        area.terrain = "tar";
        area.points = outline;
        area.point_count = 4;
        assert_ok(nfk_area_create(world, &area, NULL));
        assert_ok(nfk_terrain_set_cost(world, "barefoot", "tar", NFK_FORBIDDEN));
        assert_false(can_leap(world, 0, "barefoot"));
        assert_true(can_leap(world, 0, NULL));
        nfk_world_destroy(world);
    }
}

static void an_agent_stops_for_a_door_in_the_gap_and_goes_on_when_it_is_gone(void **state) {
    (void)state;
    Blocks blocks = {0};
    nfk_world *world = make_roofs(&blocks);
    send(world, V(-10, 2, 0), V(8, 2, 0));
    play(world, 0.5);
    nfk_obstacle door = add_door(world, 0.75, 2, 2);
    assert_int_equal(play(world, 0.2).no_path, 1);
    assert_int_equal(play(world, 5).leaps, 0);
    assert_ok(nfk_obstacle_destroy(world, door));
    Outcome outcome = play(world, 8);
    assert_true(outcome.leaps == 1 && outcome.arrived == 1);
    nfk_world_destroy(world);
}

static nfk_world *reloaded(nfk_world *world) {
    uint64_t size;
    assert_ok(nfk_world_save(world, NULL, 0, &size));
    void *bytes = malloc(size);
    assert_ok(nfk_world_save(world, bytes, size, &size));
    nfk_world *copy = nfk_world_create(NULL, NULL);
    assert_ok(nfk_world_load(copy, bytes, size));
    free(bytes);
    return copy;
}

static void the_game_says_who_may_leap_and_at_what_cost(void **state) {
    (void)state;
    Blocks blocks = {0};
    nfk_world *original = make_roofs(&blocks);
    nfk_link leaps = {NFK_LEAPS_ID};
    nfk_link_def def;
    assert_int_equal(nfk_link_list(original, NULL, 0), 0);
    assert_int_equal(nfk_link_destroy(original, leaps), NFK_INVALID);
    assert_ok(nfk_link_get_def(original, leaps, &def, sizeof def));
    def.name = "vault";
    def.cost = 5;
    def.open_to = 1;
    assert_ok(nfk_link_set_def(original, leaps, &def));

    nfk_world *world = reloaded(original);
    nfk_query *query;
    const nfk_path *path;
    assert_int_equal(nfk_link_find(world, "vault").id, NFK_LEAPS_ID);
    assert_false(can_leap(world, 1, NULL));
    assert_ok(nfk_query_create(world, NULL, &query));
    assert_ok(nfk_query_path(query, V(-6, 2, 3), V(8, 2, 3), NULL, &path));
    assert_int_equal(path->links[1].id, NFK_LEAPS_ID);
    assert_near(path->cost, 14 + 5, 0.01);
    nfk_query_destroy(query);
    nfk_world_destroy(world);
    nfk_world_destroy(original);
}

static void jumps_replay_after_a_save_and_a_rollback(void **state) {
    (void)state;
    Random random = {1};
    Blocks blocks = placed_blocks(&random);
    nfk_world *world = make_roofs(&blocks);
    nfk_checkpoint *checkpoint;
    assert_ok(nfk_checkpoint_create(world, &checkpoint));
    send_both_ways(world, &blocks, &random);
    for (int round = 0; round < 6; round++) {
        nfk_world *copy = reloaded(world);
        assert_ok(nfk_checkpoint_take(checkpoint));
        enable_jumps(world, NFK_LEAPS_ID, 0);
        play(world, 0.3);
        assert_ok(nfk_checkpoint_restore(checkpoint));
        play(world, 0.9);
        play(copy, 0.9);
        assert_int_equal(nfk_world_hash(world), nfk_world_hash(copy));
        nfk_world_destroy(copy);
    }
    nfk_checkpoint_destroy(checkpoint);
    nfk_world_destroy(world);
}

// Agents with one far goal share a coarse search, and the budget is too small to better all their routes at once.
// The way down the ramp is over 90 m long.
static void rough_routes_take_jumps_in_a_world_without_links(void **state) {
    (void)state;
    FOR_SEEDS(2) {
        Random random = {seed};
        Blocks blocks = placed_blocks(&random);
        add_slab(&blocks, V(-40, 0, -20), V(60, 0, 20));
        add_box(&blocks, V(-12, 0, -10), V(0, 2, 10));
        add_slab(&blocks, V(-30, 0, -10), V(-12, 2, 10));
        nfk_world_def def = nfk_world_defaults();
        def.path_budget = 600;
        nfk_world *world = world_of(&blocks, &def);
        bake_with_jumps(world, 0.5, 3, 0);
        nfk_agent agents[12];
        nfk_steering steering[12];
        for (int i = 0; i < 12; i++)
            agents[i] = send(world, placed(&blocks, V(-3, 2, -8.25 + 1.5 * i)), placed(&blocks, V(50, 0, 0)));
        for (int step = 0; step < 10; step++) {
            assert_ok(nfk_world_step(world));
            assert_ok(nfk_agent_get_steering(world, agents, 12, steering, sizeof *steering));
            for (int i = 0; i < 12; i++) assert_true(steering[i].distance_left < 70);
        }
        assert_int_equal(play(world, 8).drops, 12);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_drops_from_a_ledge_at_once),
        cmocka_unit_test(crowds_leap_past_each_other),
        cmocka_unit_test(a_door_anywhere_on_the_way_closes_a_leap_to_other_teams),
        cmocka_unit_test(forbidden_terrain_at_either_end_closes_a_leap),
        cmocka_unit_test(an_agent_stops_for_a_door_in_the_gap_and_goes_on_when_it_is_gone),
        cmocka_unit_test(the_game_says_who_may_leap_and_at_what_cost),
        cmocka_unit_test(jumps_replay_after_a_save_and_a_rollback),
        cmocka_unit_test(rough_routes_take_jumps_in_a_world_without_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
