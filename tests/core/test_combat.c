// Weapons, damage, zones and the match, without brains.
#include "support.h"

static void set_rules(nfk_world *world, nfk_rules_def rules) {
    rules.size = sizeof rules;
    assert_ok(nfk_world_set_rules(world, &rules));
}

static nfk_agent add_target(nfk_world *world, nfk_vec3 at, uint32_t team) {
    nfk_agent_def def = member_at(world, at, team);
    def.health = 10000;
    return add_agent(world, def);
}

static void damage_a_second_is_the_same_at_any_rate(void **state) {
    const double rates[] = {10, 30, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        nfk_world *world = make_room(rates[i], -20, -20, 20, 20);
        nfk_agent_def def = armed_at(world, xz(0, 0), 1, NULL);
        def.weapon_interval = 0.77;
        nfk_agent target = add_target(world, xz(6, 0), 2);
        assert_ok(nfk_agent_attack(world, add_agent(world, def), target));
        assert_int_equal(run_for(world, 30.3).events[NFK_EVENT_HIT], 39);
        nfk_world_destroy(world);
    }
}

static void a_wind_up_as_long_as_the_interval_does_not_slow_a_low_rate(void **state) {
    for (int rate = 10; rate <= 160; rate *= 4) {
        nfk_world *world = make_room(rate, -20, -20, 20, 20);
        nfk_agent_def def = armed_at(world, xz(0, 0), 1, NULL);
        def.weapon_interval = def.weapon_wind_up;
        nfk_agent target = add_target(world, xz(6, 0), 2);
        assert_ok(nfk_agent_attack(world, add_agent(world, def), target));
        assert_in_range(run_for(world, 14).events[NFK_EVENT_FIRED], 38, 40);
        nfk_world_destroy(world);
    }
}

static void a_target_that_runs_rings_round_it_is_still_fired_on(void **state) {
    nfk_world *world = make_room(10, -20, -20, 20, 20);
    nfk_agent_def def = member_at(world, xz(3, 0), 2);
    def.mover = NFK_MOVER_PLAYER;
    def.health = 10000;
    nfk_agent player = add_agent(world, def);
    assert_ok(nfk_agent_attack(world, add_agent(world, armed_at(world, xz(0, 0), 1, NULL)), player));
    uint32_t shots = 0;
    for (int step = 0; step < 140; step++) {
        nfk_pose pose = {.position = at_height(scale(nf_direction(0.15 * step), 3), 0)};
        assert_ok(nfk_agent_set_poses(world, &player, 1, &pose, sizeof pose));
        shots += run_for(world, 0.1).events[NFK_EVENT_FIRED];
    }
    assert_int_equal(shots, 10);
    nfk_world_destroy(world);
}

static void shots_aim_at_a_target_on_another_storey(void **state) {
    for (int from_above = 0; from_above < 2; from_above++) {
        nfk_world *world = make_two_storeys();
        const nfk_vec3 places[] = {xz(20, 10), {11, 3, 10}};
        nfk_agent target = add_target(world, places[!from_above], 2);
        assert_ok(nfk_agent_attack(world, add_agent(world, armed_at(world, places[from_above], 1, NULL)), target));
        assert_int_equal(await_event(world, NFK_EVENT_HIT, 2).who.id, target.id);
        nfk_world_destroy(world);
    }
}

static void a_fast_shot_stops_at_a_thin_wall(void **state) {
    nfk_world *world = make_room(10, -5, -5, 200, 5);
    add_box(world, 100, -5, 100.01, 5);
    nfk_agent_def def = armed_at(world, xz(0, 0), 1, NULL);
    def.weapon_range = 150;
    def.projectile_speed = 333;
    nfk_agent shooter = add_agent(world, def);
    add_target(world, xz(101, 0), 2);
    assert_ok(nfk_agent_fire_at(world, shooter, (nfk_vec3){101, 1, 0}));
    assert_int_equal(run_for(world, 0.5).events[NFK_EVENT_HIT], 0);
    nfk_shot shot;
    assert_int_equal(nfk_shot_list(world, &shot, 1, sizeof shot), 1);
    assert_true(!shot.flying && fabs(shot.to.x - 100) < 1e-6);
    assert_int_equal(nfk_agent_fire_at(world, shooter, xz(1, 0)), NFK_BLOCKED);
    nfk_world_destroy(world);
}

static void a_comrade_in_the_way_holds_fire_and_is_hurt_only_by_friendly_fire(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    nfk_agent shooter = add_agent(world, armed_at(world, xz(0, 0), 1, NULL));
    nfk_agent comrade = add_target(world, xz(4, 0), 1);
    assert_ok(nfk_agent_attack(world, shooter, add_target(world, xz(8, 0), 2)));
    assert_int_equal(run_for(world, 3).events[NFK_EVENT_FIRED], 0);
    assert_ok(nfk_agent_fire_at(world, shooter, (nfk_vec3){8, 1, 0}));
    assert_int_equal(run_for(world, 3).events[NFK_EVENT_HIT], 0);
    set_rules(world, (nfk_rules_def){.friendly_fire = 1});
    assert_ok(nfk_agent_fire_at(world, shooter, (nfk_vec3){8, 1, 0}));
    assert_int_equal(await_event(world, NFK_EVENT_HIT, 1).who.id, comrade.id);
    nfk_world_destroy(world);
}

static void a_weapon_hurts_only_its_classes_by_a_random_amount(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    nfk_agent_def def = armed_at(world, xz(0, 0), 1, NULL);
    def.weapon_hurts = 1 << 3;
    def.weapon_most_damage = 30;
    nfk_agent target = add_target(world, xz(5, 0), 2);
    assert_ok(nfk_agent_attack(world, add_agent(world, def), target));
    assert_int_equal(run_for(world, 3).events[NFK_EVENT_HIT], 0);
    assert_ok(nfk_agent_get_def(world, target, &def, sizeof def));
    def.unit_class = 3;
    assert_ok(nfk_agent_set_def(world, target, &def));
    double first = await_event(world, NFK_EVENT_HIT, 2).amount;
    double second = await_event(world, NFK_EVENT_HIT, 2).amount;
    assert_true(first != second && within(first, 25, 30) && within(second, 25, 30));
    assert_near(vitals_of(world, target).health, 10000 - first - second, 1e-9);
    nfk_world_destroy(world);
}

static void duellists_fall_together_and_return_where_they_started(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    set_rules(world, (nfk_rules_def){.respawn = 5});
    nfk_agent pair[2];
    for (uint32_t i = 0; i < 2; i++) {
        nfk_agent_def def = armed_at(world, xz(i ? 10 : -10, 0), i + 1, NULL);
        def.facing.x = i ? -1 : 1;
        def.weapon_damage = 100;
        def.projectile_speed = 0;
        pair[i] = add_agent(world, def);
        assert_ok(nfk_agent_go_to(world, pair[i], xz(i ? 3 : -3, 0)));
    }
    assert_ok(nfk_agent_attack(world, pair[0], pair[1]));
    assert_ok(nfk_agent_attack(world, pair[1], pair[0]));
    double died = await_event(world, NFK_EVENT_DIED, 5).time;
    assert_true(!vitals_of(world, pair[0]).alive && !vitals_of(world, pair[1]).alive);
    assert_int_equal(nfk_agent_go_to(world, pair[0], xz(0, 0)), NFK_INVALID);
    assert_near(await_event(world, NFK_EVENT_RESPAWNED, 6).time - died, 5, 1e-9);
    assert_true(pose_of(world, pair[1]).position.x == 10 && vitals_of(world, pair[1]).health == 100);
    nfk_world_destroy(world);
}

static void the_host_can_release_shots_and_keep_its_own_combat(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    set_rules(world, (nfk_rules_def){.host_combat = 1, .respawn = -1});
    nfk_agent_def def = armed_at(world, xz(0, 0), 1, NULL);
    def.host_release = 1;
    nfk_agent shooter = add_agent(world, def);
    nfk_agent target = add_agent(world, member_at(world, xz(5, 0), 2));
    assert_int_equal(nfk_agent_release_shot(world, shooter), NFK_STALE);
    assert_ok(nfk_agent_attack(world, shooter, target));
    Tally tally = run_for(world, 3);
    assert_true(tally.events[NFK_EVENT_WIND_UP] == 1 && tally.events[NFK_EVENT_WANTS_TO_FIRE] == 0);
    assert_ok(nfk_agent_release_shot(world, shooter));
    tally = run_for(world, 1);
    assert_true(tally.events[NFK_EVENT_WANTS_TO_FIRE] == 1 && tally.events[NFK_EVENT_HIT] == 0);
    assert_ok(nfk_agent_damage(world, target, 500, shooter));
    assert_int_equal(await_event(world, NFK_EVENT_DIED, 0.1).other.id, shooter.id);
    assert_int_equal(run_for(world, 30).events[NFK_EVENT_RESPAWNED], 0);
    assert_ok(nfk_agent_respawn(world, target));
    assert_int_equal(run_for(world, 0.1).events[NFK_EVENT_RESPAWNED], 1);
    nfk_world_destroy(world);
}

static void add_zone(nfk_world *world, const char *name, nfk_vec3 at) {
    nfk_zone_def def = nfk_zone_defaults(world);
    def.name = name;
    def.position = at;
    assert_ok(nfk_zone_add(world, &def));
    assert_int_equal(nfk_zone_add(world, &def), NFK_INVALID);
}

static void a_contested_zone_stays_as_it_is(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_zone(world, "hill", xz(0, 0));
    add_target(world, xz(0, 0), 1);
    run_for(world, 2);
    nfk_agent rival = add_target(world, xz(3, 0), 2);
    assert_int_equal(run_for(world, 20).events[NFK_EVENT_CAPTURED], 0);
    nfk_zone_info zone;
    nfk_zone_list(world, &zone, 1, sizeof zone);
    assert_true(zone.contested && zone.taker == 1 && fabs(zone.progress - 0.4) < 1e-9);
    assert_ok(nfk_agent_destroy(world, rival));
    nfk_event captured = await_event(world, NFK_EVENT_CAPTURED, 5);
    assert_near(captured.time, 25, 1e-9);
    assert_string_equal(nfk_symbol_text(world, captured.name), "hill");
    nfk_world_destroy(world);
}

static void a_zone_is_not_taken_from_the_storey_below(void **state) {
    nfk_world *world = make_two_storeys();
    nfk_zone_def def = nfk_zone_defaults(world);
    def.name = "deck";
    def.position = (nfk_vec3){6, 3, 10};
    def.radius = 8;
    assert_ok(nfk_zone_add(world, &def));
    add_target(world, xz(6, 10), 1);
    assert_int_equal(run_for(world, 10).events[NFK_EVENT_CAPTURED], 0);
    nfk_world_destroy(world);
}

static void a_tied_match_ends_once_and_favours_no_team(void **state) {
    int first_wins = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        nfk_world *world = make_room(10, -20, -20, 20, 20);
        world->content.state.random.state = scramble(seed);
        set_rules(world, (nfk_rules_def){.winning_score = 10});
        add_zone(world, "west", xz(-10, 0));
        add_zone(world, "east", xz(10, 0));
        add_target(world, xz(-10, 0), 1);
        add_target(world, xz(10, 0), 2);
        assert_int_equal(run_for(world, 20).events[NFK_EVENT_WON], 1);
        assert_true(nfk_world_score(world, 1) == 10 && nfk_world_score(world, 2) == 10);
        first_wins += nfk_world_winner(world) == 1;
        nfk_world_destroy(world);
    }
    assert_in_range(first_wins, 12, 28);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_a_second_is_the_same_at_any_rate),
        cmocka_unit_test(a_wind_up_as_long_as_the_interval_does_not_slow_a_low_rate),
        cmocka_unit_test(a_target_that_runs_rings_round_it_is_still_fired_on),
        cmocka_unit_test(shots_aim_at_a_target_on_another_storey),
        cmocka_unit_test(a_fast_shot_stops_at_a_thin_wall),
        cmocka_unit_test(a_comrade_in_the_way_holds_fire_and_is_hurt_only_by_friendly_fire),
        cmocka_unit_test(a_weapon_hurts_only_its_classes_by_a_random_amount),
        cmocka_unit_test(duellists_fall_together_and_return_where_they_started),
        cmocka_unit_test(the_host_can_release_shots_and_keep_its_own_combat),
        cmocka_unit_test(a_contested_zone_stays_as_it_is),
        cmocka_unit_test(a_zone_is_not_taken_from_the_storey_below),
        cmocka_unit_test(a_tied_match_ends_once_and_favours_no_team),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
