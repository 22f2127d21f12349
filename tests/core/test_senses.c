// Sight, hearing and memory, without brains.
#include "nav/level/parts.h"
#include "support.h"

static nfk_sighting sighting_of(nfk_world *world, nfk_agent observer, nfk_agent target) {
    nfk_sighting sighting;
    assert_ok(nfk_agent_get_sighting(world, observer, target, &sighting, sizeof sighting));
    return sighting;
}

static void add_wall(nfk_world *world, double x, double z0, double z1, double height) {
    assert_ok(
        nfk_level_add_wall(world, (nfk_vec3[]){xz(x, z0), xz(x + 0.1, z0), xz(x + 0.1, z1), xz(x, z1)}, 4, height));
}

static void it_says_why_it_does_not_see(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    add_wall(world, 5, 2, 8, 3);
    add_wall(world, 5, -2, -8, 1); // low cover
    add_wall(world, 7, -1, 1, 0);  // a pit
    nfk_agent watcher = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    const struct {
        nfk_vec3 at;
        uint32_t team;
        uint32_t reason;
        double visibility;
    } cases[] = {
        {xz(10, 0), 2, NFK_SIGHT_CLEAR, 1},        {xz(10, -8), 2, NFK_SIGHT_CLEAR, 1},
        {xz(3, 0.5), 1, NFK_SIGHT_NO_INTEREST, 1}, {xz(16, 0), 2, NFK_SIGHT_TOO_FAR, 1},
        {xz(12, -1), 2, NFK_SIGHT_TOO_DIM, 0.5},   {xz(1, 5), 2, NFK_SIGHT_OUT_OF_VIEW, 1},
        {xz(10, 8), 2, NFK_SIGHT_WALL, 1},
    };
    nfk_agent others[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        nfk_agent_def def = member_at(world, cases[i].at, cases[i].team);
        def.visibility = cases[i].visibility;
        others[i] = add_agent(world, def);
    }
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_SPOTTED], 2);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(sighting_of(world, watcher, others[i]).reason, cases[i].reason);
        assert_int_equal(sighting_of(world, watcher, others[i]).spotted, cases[i].reason == NFK_SIGHT_CLEAR);
    }
    assert_near(distance(ground_of(sighting_of(world, watcher, others[6]).blocked_at), (Vec2){5, 4}), 0, 1e-3);
    assert_near(sighting_of(world, watcher, others[5]).angle, atan2(5, 1), 1e-6);
    assert_int_equal(sighting_of(world, others[0], watcher).reason, NFK_SIGHT_BLIND);
    nfk_world_destroy(world);
}

static void awareness_builds_and_fades_and_memory_outlasts_it(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    nfk_agent watcher = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    nfk_agent thief = add_agent(world, member_at(world, xz(14.9, 0), 2));
    run_for(world, 1.0 / 30);
    assert_between(sighting_of(world, watcher, thief).awareness, 0.1, 0.5);
    assert_between(await_event(world, NFK_EVENT_SPOTTED, 2).time, 0.2, 1);
    assert_ok(nfk_agent_teleport(world, thief, xz(-20, 0)));
    assert_int_equal(await_event(world, NFK_EVENT_LOST, 0.25).other.id, thief.id);
    run_for(world, 2);
    assert_near(sighting_of(world, watcher, thief).awareness, 0.45, 0.06);
    run_for(world, 20);
    nfk_sighting memory = sighting_of(world, watcher, thief);
    assert_true(memory.awareness == 0 && memory.last_time < 1.1);
    assert_near(distance3(memory.last_position, xz(14.9, 0)), 0, 1.0 / 128);
    run_for(world, 10);
    assert_true(sighting_of(world, watcher, thief).last_time == -1);
    assert_ok(nfk_agent_teleport(world, thief, xz(3, 0)));
    assert_int_equal(await_event(world, NFK_EVENT_SPOTTED, 0.2).other.id, thief.id);
    nfk_world_destroy(world);
}

static void a_door_hides_until_it_moves_and_glass_stops_only_shots(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    nfk_agent watcher = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    nfk_agent thief = add_agent(world, member_at(world, xz(8, 0), 2));
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    nfk_obstacle door;
    def.position = xz(4, 0);
    def.facing = xz(0, 1);
    def.width = 0.1;
    assert_ok(nfk_obstacle_create(world, &def, &door));
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_SPOTTED], 0);
    assert_int_equal(sighting_of(world, watcher, thief).obstacle.id, door.id);
    def.blocks_sight = 0;
    assert_ok(nfk_obstacle_set_def(world, door, &def));
    assert_ok(nfk_agent_attack(world, watcher, thief));
    Tally tally = run_for(world, 3);
    assert_true(tally.events[NFK_EVENT_SPOTTED] == 1 && tally.events[NFK_EVENT_FIRED] == 0);
    assert_int_equal(nfk_obstacle_list(world, &door, 1), 1);
    assert_ok(nfk_obstacle_get_def(world, door, &def, sizeof def));
    def.position.z += 0.6;
    assert_ok(nfk_obstacle_set_def(world, door, &def));
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_HIT], 1);
    assert_ok(nfk_obstacle_destroy(world, door));
    assert_int_equal(nfk_obstacle_destroy(world, door), NFK_STALE);
    nfk_world_destroy(world);
}

static void an_eye_pose_turns_the_view_and_props_and_corpses_are_noticed(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    nfk_agent watcher = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    nfk_agent comrade = add_agent(world, member_at(world, xz(5, 0), 1));
    nfk_agent_def prop = member_at(world, xz(-5, 0), 0);
    prop.conspicuous = 1;
    nfk_agent vase = add_agent(world, prop);
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_NOTICED], 0);
    assert_ok(nfk_agent_damage(world, comrade, 100, (nfk_agent){0}));
    assert_int_equal(await_event(world, NFK_EVENT_NOTICED, 1).other.id, comrade.id);
    assert_ok(nfk_agent_set_eyes(world, watcher, (nfk_vec3){0, 1.6, 0}, xz(-1, 0)));
    assert_int_equal(await_event(world, NFK_EVENT_NOTICED, 1).other.id, vase.id);
    assert_int_equal(run_for(world, 5).events[NFK_EVENT_NOTICED], 0);
    nfk_world_destroy(world);
}

static uint32_t answer_rays(nfk_world *world, uint8_t blocked, int steps) {
    uint32_t spotted = 0;
    for (int step = 0; step < steps; step++) {
        spotted += run_for(world, 1.0 / 30).events[NFK_EVENT_SPOTTED];
        assert_ok(nfk_world_answer_rays(world, &blocked, nfk_ray_list(world, NULL, 0, 0)));
    }
    return spotted;
}

static void the_host_can_answer_the_rays(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    add_wall(world, 2, -5, 5, 3); // which the host knows to be glass
    nfk_agent watcher = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    nfk_agent thief = add_agent(world, member_at(world, xz(8, 0), 2));
    nfk_rules_def rules;
    assert_ok(nfk_world_get_rules(world, &rules, sizeof rules));
    rules.host_rays = 1;
    assert_ok(nfk_world_set_rules(world, &rules));
    run_for(world, 1.0 / 30);
    nfk_ray ray;
    assert_int_equal(nfk_ray_list(world, &ray, 1, sizeof ray), 1);
    assert_true(ray.observer.id == watcher.id && ray.target.id == thief.id && ray.to.x == 8 && ray.from.y > 1.5);
    assert_int_equal(nfk_world_answer_rays(world, NULL, 0), NFK_INVALID);
    assert_int_equal(answer_rays(world, 1, 30), 0);
    assert_int_equal(sighting_of(world, watcher, thief).reason, NFK_SIGHT_HOST);
    assert_int_equal(answer_rays(world, 0, 30), 1);
    nfk_world_destroy(world);
}

static void a_noise_goes_round_corners_and_not_through_walls(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    add_wall(world, 0, -31, 8, 3);
    nfk_agent listener = add_agent(world, armed_at(world, xz(3, 0), 1, NULL));
    nfk_noise_def noise = nfk_noise_defaults(world);
    noise.position = xz(-3, 0);
    noise.range = 17; // the way round is 18.3 m
    assert_ok(nfk_world_make_noise(world, &noise));
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_HEARD], 0);
    noise.range = 19;
    assert_ok(nfk_world_make_noise(world, &noise));
    assert_int_equal(await_event(world, NFK_EVENT_HEARD, 1.0 / 30).who.id, listener.id);
    nfk_world_destroy(world);
}

static void footsteps_and_alerts_tell_where_an_enemy_is(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    nfk_agent_def def = armed_at(world, xz(0, 0), 1, NULL);
    def.alert_range = 25;
    nfk_agent lookout = add_agent(world, def);
    nfk_agent sleeper = add_agent(world, armed_at(world, xz(20, 10), 1, NULL));
    def = member_at(world, xz(-6, 3), 2);
    def.footstep_range = 5;
    nfk_agent thief = add_agent(world, def);
    assert_int_equal(run_for(world, 2).events[NFK_EVENT_HEARD], 0);
    assert_ok(nfk_agent_go_to(world, thief, xz(5, 3)));
    assert_int_equal(await_event(world, NFK_EVENT_HEARD, 2).who.id, lookout.id);
    assert_between(sighting_of(world, lookout, thief).last_position.x, -4, -2);
    assert_true(sighting_of(world, sleeper, thief).last_time == -1);
    run_for(world, 4);
    assert_between(sighting_of(world, sleeper, thief).last_position.x, 1.5, 3.5);
    nfk_world_destroy(world);
}

static void the_nearest_of_a_throng_are_kept_in_mind(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    nfk_agent watcher = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    for (int i = 0; i < 35; i++) add_agent(world, member_at(world, xz(7 + i % 5 * 1.2, i % 7 * 1.2 - 4), 2));
    assert_int_equal(run_for(world, 2).events[NFK_EVENT_SPOTTED], NFK_MAX_CONTACTS);
    nfk_agent assassin = add_agent(world, member_at(world, xz(2, 0), 2));
    assert_int_equal(run_for(world, 0.5).events[NFK_EVENT_LOST], 1);
    assert_true(sighting_of(world, watcher, assassin).spotted);
    nfk_world_destroy(world);
}

static void more_corpses_than_it_can_keep_in_mind_are_not_noticed_over_and_over(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    add_agent(world, armed_at(world, xz(0, 0), 1, "sentry"));
    for (int i = 0; i < 12; i++) {
        assert_ok(nfk_agent_damage(world, add_agent(world, member_at(world, xz(5, i - 6), 1)), 100, (nfk_agent){0}));
    }
    assert_int_equal(run_for(world, 25).events[NFK_EVENT_NOTICED], NFK_MAX_CONTACTS);
    nfk_world_destroy(world);
}

static void a_shot_is_heard_by_one_who_sees_the_shooter(void **state) {
    nfk_world *world = make_room(30, -30, -30, 30, 30);
    nfk_agent witness = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    nfk_agent robber = add_agent(world, armed_at(world, xz(3, 0), 2, NULL));
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_SPOTTED], 1);
    assert_ok(nfk_agent_fire_at(world, robber, xz(9, 9)));
    assert_int_equal(await_event(world, NFK_EVENT_HEARD, 0.1).who.id, witness.id);
    nfk_world_destroy(world);
}

static nfk_query *make_sight_query(nfk_world *world) {
    nfk_query_def def = nfk_query_defaults(world);
    nfk_query *query;
    def.sight = 1;
    assert_ok(nfk_query_create(world, &def, &query));
    return query;
}

static void triangles_block_from_both_sides(void **state) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    const nfk_vec3 roof[] = {{0, 3, 0}, {0, 3, 10}, {10, 3, 10}, {10, 3, 0}};
    assert_ok(nfk_level_set_triangles(world, roof, 4, (uint32_t[]){0, 1, 2, 0, 2, 3}, 2));
    nfk_query *query = make_sight_query(world);
    nfk_vec3 end;
    assert_int_equal(nfk_query_sight(query, (nfk_vec3){5, 1, 5}, (nfk_vec3){5, 9, 5}, &end), NFK_BLOCKED);
    assert_near(end.y, 3, 1e-9);
    assert_int_equal(nfk_query_sight(query, (nfk_vec3){2, 9, 7}, (nfk_vec3){3, 1, 6}, NULL), NFK_BLOCKED);
    assert_ok(nfk_query_sight(query, (nfk_vec3){5, 9, 5}, (nfk_vec3){15, 1, 5}, NULL));
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

static bool crosses_a_wall(const Level *level, Point a, Point b) {
    for (uint32_t index = 0; nf_parts_wall(&level->parts, index); index++) {
        const Points *ring = &nf_parts_wall(&level->parts, index)->ring;
        for (uint32_t i = 0; i < ring->count; i++) {
            if (segments_cross(a, b, ring->items[i], ring->items[(i + 1) % ring->count])) return true;
        }
    }
    return false;
}

static void random_rays_agree_with_testing_every_wall(void **state) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        Random random = {seed};
        nfk_world *world = make_random_plan(&random, 20, (Vec2){9000, -9000});
        nfk_query *query = make_sight_query(world);
        Point from = point_of((Vec2){9000, -9000});
        for (int i = 0; i < 500; i++) {
            Point to = {to_units(9000 + random_between(&random, 0, 50)), 0};
            to.z = to_units(random_between(&random, 0, 40) - 9000);
            nfk_status status =
                nfk_query_sight(query, at_height(metres_of(from), 1), at_height(metres_of(to), 2), NULL);
            assert_int_equal(status, crosses_a_wall(&world->content.level, from, to) ? NFK_BLOCKED : NFK_OK);
            from = to;
        }
        nfk_query_destroy(query);
        nfk_world_destroy(world);
    }
}

// The share of the way at which a ray first crosses the side of a cell that differs from its neighbour.
static double share_to_grid_wall(const Grid *grid, Vec2 from, Vec2 way) {
    double nearest = 1;
    for (int64_t row = 0; row <= grid->rows; row++) {
        for (int64_t column = 0; column <= grid->columns; column++) {
            Vec2 corner = sub(scale((Vec2){(double)column, (double)row}, grid->cell_size), from);
            Vec2 share = {corner.x / way.x, corner.z / way.z};
            bool is_open = is_walkable_cell(grid, column, row);
            if (share.x >= 0 && is_open != is_walkable_cell(grid, column - 1, row) &&
                within(way.z * share.x - corner.z, -1e-9, grid->cell_size + 1e-9))
                nearest = min_of(nearest, share.x);
            if (share.z >= 0 && is_open != is_walkable_cell(grid, column, row - 1) &&
                within(way.x * share.z - corner.x, -1e-9, grid->cell_size + 1e-9))
                nearest = min_of(nearest, share.z);
        }
    }
    return nearest;
}

// Half of the coordinates lie on a line or in the middle of a cell, so many rays run along walls and through corners.
static double somewhere_on_grid(Random *random, const Grid *grid) {
    double cells = random_between(random, -3, grid->columns + 3);
    return grid->cell_size * (random_below(random, 2) ? cells : floor(2 * cells) / 2);
}

static void random_rays_on_a_grid_agree_with_testing_every_cell(void **state) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        Random random = {seed};
        nfk_world *world = make_random_grid(&random, 24, 0.01 * (double)(1 + seed), seed % 2 ? 2 : 0.5);
        const Level *level = &world->content.level;
        for (uint32_t i = 0; seed >= 4 && i < 20; i++)
            assert_ok(nfk_level_set_cells(world, random_below(&random, 24), i, 1, 1, &(uint8_t){i % 2}));
        for (int i = 0; i < 1500; i++) {
            Vec2 ends[2];
            for (int k = 0; k < 2; k++) {
                ends[k].x = somewhere_on_grid(&random, &level->grid);
                ends[k].z = somewhere_on_grid(&random, &level->grid);
            }
            double expected = share_to_grid_wall(&level->grid, ends[0], sub(ends[1], ends[0]));
            double share = nf_cast_at_parts(level, RAY_SIGHT, at_height(ends[0], 1), at_height(ends[1], 1));
            assert_between(share, expected - 1e-9, expected + 1e-9);
        }
        nfk_world_destroy(world);
    }
}

// The listener is in the air over a pit, nearer the noise's side, while its walker is already on the far side.
static uint32_t noises_heard_on_a_link(bool had_a_door) {
    nfk_world *world = make_room(30, 0, 0, 30, 10);
    assert_ok(nfk_level_add_wall(world, (nfk_vec3[]){xz(12, -1), xz(16, -1), xz(16, 11), xz(12, 11)}, 4, 0));
    nfk_agent listener = add_agent(world, armed_at(world, xz(10, 5), 1, NULL));
    nfk_link_def link = nfk_link_defaults();
    link.from = xz(11, 5);
    link.to = xz(17, 5);
    assert_ok(nfk_link_create(world, &link, NULL));
    if (had_a_door) {
        nfk_obstacle door;
        nfk_obstacle_def def = nfk_obstacle_defaults(world);
        def.position = xz(27, 2);
        def.open_to = 1 << 1;
        assert_ok(nfk_obstacle_create(world, &def, &door));
        assert_ok(nfk_obstacle_destroy(world, door));
    }
    assert_ok(nfk_agent_go_to(world, listener, xz(22, 5)));
    for (int i = 0; i < 300 && steering_of(world, listener).activity != NFK_ACTIVITY_CROSSING; i++)
        assert_ok(nfk_world_step(world));
    assert_int_equal(steering_of(world, listener).activity, NFK_ACTIVITY_CROSSING);
    nfk_noise_def noise = nfk_noise_defaults(world);
    noise.position = xz(8, 5);
    assert_ok(nfk_world_make_noise(world, &noise));
    uint32_t heard = await_event(world, NFK_EVENT_HEARD, 0.1).type == NFK_EVENT_HEARD;
    nfk_world_destroy(world);
    return heard;
}

static void a_listener_hears_from_where_its_body_is_whatever_doors_there_have_been(void **state) {
    assert_int_equal(noises_heard_on_a_link(false), 1);
    assert_int_equal(noises_heard_on_a_link(true), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_says_why_it_does_not_see),
        cmocka_unit_test(a_listener_hears_from_where_its_body_is_whatever_doors_there_have_been),
        cmocka_unit_test(awareness_builds_and_fades_and_memory_outlasts_it),
        cmocka_unit_test(a_door_hides_until_it_moves_and_glass_stops_only_shots),
        cmocka_unit_test(an_eye_pose_turns_the_view_and_props_and_corpses_are_noticed),
        cmocka_unit_test(the_host_can_answer_the_rays),
        cmocka_unit_test(a_noise_goes_round_corners_and_not_through_walls),
        cmocka_unit_test(footsteps_and_alerts_tell_where_an_enemy_is),
        cmocka_unit_test(the_nearest_of_a_throng_are_kept_in_mind),
        cmocka_unit_test(more_corpses_than_it_can_keep_in_mind_are_not_noticed_over_and_over),
        cmocka_unit_test(a_shot_is_heard_by_one_who_sees_the_shooter),
        cmocka_unit_test(triangles_block_from_both_sides),
        cmocka_unit_test(random_rays_agree_with_testing_every_wall),
        cmocka_unit_test(random_rays_on_a_grid_agree_with_testing_every_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
