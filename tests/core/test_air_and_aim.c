// Sound through the air, bodies that show in part, crouching, and weapons that lead, pass allies and splash.
#include "minds.h"

static bool is_heard(nfk_world *world, nfk_vec3 position, double range) {
    nfk_noise_def noise = nfk_noise_defaults(world);
    noise.position = position;
    noise.range = range;
    assert_ok(nfk_world_make_noise(world, &noise));
    return run_for(world, 0.1).events[NFK_EVENT_HEARD] > 0;
}

// The wall's corners are at z = 6, so the way round is 2 * sqrt(5.5² + 6²) + 1 = 17.3 m.
static void sound_goes_round_a_corner_and_over_a_pit_wherever_that_lies(void **state) {
    for (int pit = -4; pit <= 4; pit++) {
        nfk_world *world = make_room(30, -20, -10, 20, 20);
        add_block(world, -0.5, -10, 0.5, 6, 3);
        add_block(world, pit - 0.4, -11, pit + 0.4, 21, 0);
        add_agent(world, armed_at(world, xz(6, 0), 1, NULL));
        assert_false(is_heard(world, xz(-6, 0), 17));
        assert_true(is_heard(world, xz(-6, 0), 19.5));
        nfk_world_destroy(world);
    }
}

static void no_sound_leaves_a_closed_room(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        nfk_world *world = make_room(30, -12, -8, 12, 8);
        double half = random_between(&random, 0.02, 1);
        add_block(world, -half, -8, half, 8, random_between(&random, 2, 6));
        double x = random_between(&random, -6, 5);
        add_block(world, x, -3, x + 1, 3, 0);
        add_agent(world, armed_at(world, xz(8, random_between(&random, -7, 7)), 1, NULL));
        assert_false(is_heard(world, xz(-8, random_between(&random, -7, 7)), 100));
        nfk_world_destroy(world);
    }
}

static void sound_comes_down_over_a_ledge_and_not_through_a_floor(void **state) {
    const nfk_vec3 corners[] = {{0, 0, 0}, {0, 0, 20}, {30, 0, 20}, {30, 0, 0},
                                {0, 4, 0}, {0, 4, 20}, {15, 4, 20}, {15, 4, 0}};
    nfk_world *world = nfk_world_create(NULL, NULL);
    assert_ok(nfk_level_set_triangles(world, corners, 8, (uint32_t[]){0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}, 4));
    nfk_bake_def bake = nfk_bake_defaults(world);
    assert_ok(nfk_bake(world, &bake));
    nfk_agent_def def = armed_at(world, xz(16, 10), 1, NULL);
    nfk_agent listener;
    assert_ok(nfk_agent_create(world, &def, &listener));
    assert_true(is_heard(world, (nfk_vec3){7, 4, 10}, 14));
    assert_ok(nfk_agent_teleport(world, listener, xz(7, 10)));
    assert_false(is_heard(world, (nfk_vec3){7, 4, 10}, 14));
    assert_ok(nfk_agent_teleport(world, listener, (nfk_vec3){12, 4, 10}));
    assert_false(is_heard(world, xz(12, 10), 7));
    assert_true(is_heard(world, xz(12, 10), 11));
    nfk_world_destroy(world);
}

static uint32_t reason_of(nfk_world *world, nfk_agent observer, nfk_agent target) {
    nfk_sighting sighting;
    assert_ok(nfk_agent_get_sighting(world, observer, target, &sighting, sizeof sighting));
    return sighting.reason;
}

static void a_wide_body_behind_a_post_is_seen_and_shot(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_block(world, 6, -0.15, 6.3, 0.15, 5);
    nfk_agent sentry = add_agent(world, armed_at(world, xz(0, 0), 1, "sentry"));
    nfk_agent_def def = member_at(world, xz(8, 0), 2);
    def.radius = 0.2;
    nfk_agent target = add_agent(world, def);
    assert_int_equal(reason_of(world, sentry, target), NFK_SIGHT_WALL);
    assert_ok(nfk_agent_destroy(world, target));
    def.radius = 1;
    target = add_agent(world, def);
    assert_int_equal(await_event(world, NFK_EVENT_HIT, 3).who.id, target.id);
    nfk_world_destroy(world);
}

static void crouching_hides_blinds_and_slows(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_block(world, 9, -3, 9.4, 3, 1.1);
    nfk_agent watcher = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    nfk_agent_def def = armed_at(world, xz(10, 0), 2, NULL);
    def.facing = xz(-1, 0);
    nfk_agent sneak = add_agent(world, def);
    assert_true(reason_of(world, watcher, sneak) == NFK_SIGHT_CLEAR &&
                reason_of(world, sneak, watcher) == NFK_SIGHT_CLEAR);
    assert_ok(nfk_agent_crouch(world, sneak, 1));
    assert_true(reason_of(world, watcher, sneak) == NFK_SIGHT_WALL &&
                reason_of(world, sneak, watcher) == NFK_SIGHT_WALL);
    assert_ok(nfk_agent_fire_at(world, watcher, (nfk_vec3){10, 1.5, 0}));
    assert_ok(nfk_agent_go_to(world, sneak, xz(19, 0)));
    assert_int_equal(run_for(world, 2).events[NFK_EVENT_HIT], 0);
    expect_to_survive_a_save(world, 1);
    assert_near(length3(pose_of(world, sneak).velocity), 1.5, 0.01);
    assert_ok(nfk_agent_damage(world, sneak, 1000, watcher));
    run_for(world, 0.1);
    assert_false(vitals_of(world, sneak).crouched);
    nfk_world_destroy(world);
}

static bool hits_a_runner(double lead, double rate, double speed, double slant) {
    nfk_world *world = make_room(rate, -60, -60, 60, 60);
    nfk_agent_def def = armed_at(world, xz(0, 0), 1, NULL);
    def.weapon_range = 40;
    def.weapon_lead = lead;
    nfk_agent gunner = add_agent(world, def);
    def = member_at(world, xz(16, -8), 2);
    def.speed = speed;
    nfk_agent runner = add_agent(world, def);
    assert_ok(nfk_agent_go_to(world, runner, xz(16 + slant, 55)));
    run_for(world, 1);
    assert_ok(nfk_agent_attack(world, gunner, runner));
    assert_int_equal(await_event(world, NFK_EVENT_FIRED, 2).who.id, gunner.id);
    assert_ok(nfk_agent_attack(world, gunner, (nfk_agent){0}));
    bool is_hit = run_for(world, 2.5).events[NFK_EVENT_HIT] > 0;
    nfk_world_destroy(world);
    return is_hit;
}

static void a_weapon_that_leads_hits_a_runner_at_any_rate(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        double rate = 15 + random_below(&random, 100);
        double speed = random_between(&random, 3, 7);
        double slant = random_between(&random, -20, 30);
        assert_true(hits_a_runner(1, rate, speed, slant));
        assert_false(hits_a_runner(0, rate, speed, slant));
    }
}

static void a_weapon_may_shoot_past_allies(void **state) {
    for (uint32_t passes = 0; passes < 2; passes++) {
        nfk_world *world = make_room(30, -20, -20, 20, 20);
        nfk_agent_def def = armed_at(world, xz(0, 0), 1, "sentry");
        def.weapon_passes_allies = passes;
        add_agent(world, def);
        add_agent(world, member_at(world, xz(3, 0), 1));
        nfk_agent foe = add_agent(world, member_at(world, xz(8, 0), 2));
        assert_int_equal(await_event(world, NFK_EVENT_HIT, 3).who.id, passes ? foe.id : 0);
        nfk_world_destroy(world);
    }
}

static void a_splash_fades_with_distance_and_stops_at_walls(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_block(world, 6, -1.2, 14, -1, 3);
    nfk_agent_def def = armed_at(world, xz(0, 0), 1, NULL);
    def.weapon_splash = 4;
    def.weapon_damage = 80;
    nfk_agent thrower = add_agent(world, def);
    const struct {
        nfk_vec3 at;
        uint32_t team;
        double health;
    } others[] = {
        {xz(10, 1.5), 2, 40}, {xz(13.5, 0), 2, 80}, {xz(10, 5), 2, 100}, {xz(10, -2), 2, 100}, {xz(8, 2), 1, 100}};
    nfk_agent agents[COUNT_OF(others)];
    for (size_t i = 0; i < COUNT_OF(others); i++)
        agents[i] = add_agent(world, member_at(world, others[i].at, others[i].team));
    assert_ok(nfk_agent_fire_at(world, thrower, (nfk_vec3){10, 1, 0}));
    run_for(world, 0.2);
    expect_to_survive_a_save(world, 30);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_near(vitals_of(world, agents[i]).health, others[i].health, 1.5);
    nfk_world_destroy(world);
}

static void an_agent_fires_over_any_wall_that_it_sees_over(void **state) {
    for (int tenths = 9; tenths <= 23; tenths += 2) {
        nfk_world *world = make_room(30, -20, -20, 20, 20);
        add_block(world, 0.6, -9, 1, 9, tenths / 10.0);
        nfk_agent gunner = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
        nfk_agent foe = add_agent(world, member_at(world, xz(10, 0), 2));
        bool sees = reason_of(world, gunner, foe) == NFK_SIGHT_CLEAR;
        assert_true(sees || tenths > 15);
        assert_ok(nfk_agent_attack(world, gunner, foe));
        assert_int_equal(run_for(world, 2).events[NFK_EVENT_HIT] > 0, sees);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_goes_round_a_corner_and_over_a_pit_wherever_that_lies),
        cmocka_unit_test(no_sound_leaves_a_closed_room),
        cmocka_unit_test(sound_comes_down_over_a_ledge_and_not_through_a_floor),
        cmocka_unit_test(a_wide_body_behind_a_post_is_seen_and_shot),
        cmocka_unit_test(crouching_hides_blinds_and_slows),
        cmocka_unit_test(a_weapon_that_leads_hits_a_runner_at_any_rate),
        cmocka_unit_test(a_weapon_may_shoot_past_allies),
        cmocka_unit_test(a_splash_fades_with_distance_and_stops_at_walls),
        cmocka_unit_test(an_agent_fires_over_any_wall_that_it_sees_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
