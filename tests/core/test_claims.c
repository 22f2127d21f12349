// What agents share out: spots, positions round a target, and a squad's tokens, variables and sightings.
#include "minds.h"

static const nfk_brain_line SLEEPER[] = {ONE_STATE, DO(0, "use"), USING("tag", "bed"), DO(1, "action"),
                                         USING(NULL, "sleep")};

static nfk_spot add_spot(nfk_world *world, const char *tags, nfk_vec3 position) {
    nfk_spot spot;
    nfk_spot_def def = nfk_spot_defaults();
    def.tags = tags;
    def.position = position;
    def.facing = xz(0, -1);
    assert_ok(nfk_spot_create(world, &def, &spot));
    return spot;
}

static void an_agent_finds_claims_reaches_faces_and_releases_a_spot(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    DEFINE_BRAIN(world, "sleeper", SLEEPER);
    add_block(world, -4, -21, -3, 21, 3);
    add_spot(world, "bed", xz(-5, 0));
    add_spot(world, "flowerbed bedroom", xz(1, 1));
    nfk_spot bed = add_spot(world, "seat bed", xz(9, 3));
    nfk_agent first = add_agent(world, armed_at(world, xz(0, 0), 1, "sleeper"));
    nfk_agent second = add_agent(world, armed_at(world, xz(0, 5), 1, "sleeper"));
    nfk_event sleep = await_event(world, NFK_EVENT_ACTION, 10);
    assert_true(sleep.who.id == first.id && nfk_spot_holder(world, bed).id == first.id);
    assert_between(distance3(pose_of(world, first).position, xz(9, 3)), 0, 0.15);
    assert_between(pose_of(world, first).facing.z, -1, -0.99);
    assert_string_equal(thought_of(world, second).failed, "use bed");
    expect_to_survive_a_save(world, 10);
    assert_ok(nfk_agent_finish_action(world, first, sleep.ticket, 1));
    run_for(world, 0.1);
    assert_int_equal(nfk_spot_holder(world, bed).id, second.id);
    nfk_world_destroy(world);
}

static void the_game_claims_moves_and_removes_spots(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    DEFINE_BRAIN(world, "sleeper", SLEEPER);
    nfk_spot bed = add_spot(world, "bed", xz(1, 0));
    nfk_agent sleeper = add_agent(world, armed_at(world, xz(0, 0), 1, "sleeper"));
    nfk_agent player = add_agent(world, member_at(world, xz(9, 9), 1));
    await_event(world, NFK_EVENT_ACTION, 5);
    assert_ok(nfk_agent_claim(world, player, bed));
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_CANCELLED], 1);
    expect_to_survive_a_save(world, 1);
    assert_ok(nfk_agent_damage(world, player, 1000, (nfk_agent){0}));
    assert_int_equal(await_event(world, NFK_EVENT_ACTION, 1).who.id, sleeper.id);

    nfk_spot_def def;
    assert_ok(nfk_spot_get_def(world, bed, &def, sizeof def));
    def.position = xz(-6, 0);
    assert_ok(nfk_spot_set_def(world, bed, &def));
    assert_near(await_event(world, NFK_EVENT_ACTION, 5).position.x, -6, 0.15);
    assert_ok(nfk_spot_destroy(world, bed));
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_CANCELLED], 1);
    assert_int_equal(nfk_spot_destroy(world, bed), NFK_STALE);
    nfk_world_destroy(world);
}

// Agents die, pause, vanish and change their minds at random. When all have stopped, every spot must be free.
static void no_claim_is_shared_or_outlives_its_owner(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        nfk_world *world = make_room(10, -10, -10, 10, 10);
        DEFINE_BRAIN(world, "sleeper", SLEEPER);
        nfk_spot beds[4];
        nfk_agent agents[12];
        for (int i = 0; i < 4; i++) beds[i] = add_spot(world, "bed", xz(3 * i - 5, 5));
        for (int i = 0; i < 12; i++) agents[i] = add_agent(world, armed_at(world, xz(1.5 * i - 8, -3), 1, "sleeper"));
        for (int round = 0; round < 20; round++) {
            nfk_agent agent = nfk_spot_holder(world, beds[random_below(&random, 4)]);
            uint32_t fate = random_below(&random, 5);
            if (agent.id && fate == 0) assert_ok(nfk_agent_damage(world, agent, 1000, (nfk_agent){0}));
            if (agent.id && fate == 1) assert_ok(nfk_agent_destroy(world, agent));
            if (agent.id && fate == 2) assert_ok(nfk_agent_pause_brain(world, agent, 1));
            if (fate == 3) DEFINE_BRAIN(world, "sleeper", SLEEPER);
            run_for(world, 0.3);
            for (int i = 0; i < 4; i++) {
                nfk_agent holder = nfk_spot_holder(world, beds[i]);
                assert_true(!holder.id ||
                            (claim_of(world, holder).spot.id == beds[i].id && vitals_of(world, holder).alive));
            }
        }
        for (int i = 0; i < 12; i++) nfk_agent_pause_brain(world, agents[i], 1);
        for (int i = 0; i < 4; i++) assert_int_equal(nfk_spot_holder(world, beds[i]).id, 0);
        nfk_world_destroy(world);
    }
}

// Living attackers that stand within reach.
static uint32_t count_at_arms_length(nfk_world *world, const nfk_agent *agents, uint32_t count, double reach) {
    uint32_t close = 0;
    for (uint32_t i = 0; i < count; i++) {
        nfk_pose pose = pose_of(world, agents[i]);
        close += vitals_of(world, agents[i]).alive && length3(pose.position) <= reach && length3(pose.velocity) < 0.1;
    }
    return close;
}

static void attackers_ring_a_target_of_any_size_and_step_in_when_one_falls(void **state) {
    for (uint64_t seed = 0; seed < (seed_count() + 1) / 2; seed++) {
        Random random = {scramble(seed)};
        nfk_world *world = make_room(20, -25, -20, 25, 20);
        nfk_agent_def def = member_at(world, xz(0, 0), 2);
        def.radius = random_between(&random, 0.4, 1.6);
        def.health = 1e6;
        double reach = def.radius + 1.2;
        assert_ok(nfk_agent_hold(world, add_agent(world, def), 1));
        nfk_agent agents[20];
        for (int i = 0; i < 20; i++) {
            def = armed_at(world, xz(-8 - 1.2 * (i % 4), 0.3 * i - 3), 1, "guard");
            def.weapon_range = 1.8;
            def.sight_fov = 2 * PI;
            agents[i] = add_agent(world, def);
        }
        run_for(world, 15);
        uint32_t ring = count_at_arms_length(world, agents, 20, reach);
        assert_true(ring >= (uint32_t)(2 * PI * (reach - 0.375) / 1.25) - 1);
        for (int i = 0; i < 20; i++) {
            if (i % 2 && length3(pose_of(world, agents[i]).position) <= reach)
                assert_ok(nfk_agent_damage(world, agents[i], 1000, (nfk_agent){0}));
        }
        expect_to_survive_a_save(world, 20);
        run_for(world, 9);
        assert_true(count_at_arms_length(world, agents, 20, reach) + 1 >= ring);
        nfk_world_destroy(world);
    }
}

static nfk_agent enlist(nfk_world *world, nfk_vec3 position, const char *brain, const char *squad) {
    nfk_agent agent = add_agent(world, armed_at(world, position, 1, brain));
    assert_ok(nfk_agent_set_squad(world, agent, squad));
    return agent;
}

static void a_squad_has_one_value_for_each_shared_variable(void **state) {
    const nfk_brain_line counter[] = {NUMBER("own"),   NFK_BRAIN_SHARED("all", "number", 0),
                                      ONE_STATE,       DO(0, "sequence"),
                                      COUNT(1, "own"), COUNT(1, "all")};
    const nfk_brain_line reader[] = {NFK_BRAIN_SHARED("all", "number", 7), NFK_BRAIN_SHARED("own", "number", 0),
                                     ONE_STATE};
    nfk_world *world = make_room(10, -20, -20, 20, 20);
    DEFINE_BRAIN(world, "counter", counter);
    DEFINE_BRAIN(world, "reader", reader);
    nfk_agent first = enlist(world, xz(0, 0), "counter", "red");
    nfk_agent second = enlist(world, xz(2, 0), "counter", "red");
    nfk_agent other = enlist(world, xz(4, 0), "counter", "blue");
    expect_to_survive_a_save(world, 10);
    nfk_agent late = enlist(world, xz(6, 0), "reader", "red");
    assert_int_equal(variable_named(world, first, "own").number, 10);
    assert_int_equal(variable_named(world, other, "all").number, 10);
    assert_int_equal(variable_named(world, late, "all").number, 20);
    assert_int_equal(variable_named(world, late, "own").number, 0);
    assert_ok(nfk_agent_destroy(world, first));
    set_number(world, late, "all", 99);
    assert_int_equal(variable_named(world, second, "all").number, 99);
    assert_int_equal(nfk_squad_members(world, "red", NULL, 0), 2);
    for (int i = 2; i < NFK_MAX_SQUAD_SIZE; i++) enlist(world, xz(i - 18, 5), "reader", "red");
    assert_int_equal(nfk_agent_set_squad(world, other, "red"), NFK_LIMIT);
    nfk_world_destroy(world);
}

static void a_squad_keeps_track_of_what_one_member_sees(void **state) {
    const nfk_brain_line idle[] = {ONE_STATE};
    nfk_world *world = make_room(30, -40, -20, 20, 20);
    DEFINE_BRAIN(world, "idle", idle);
    enlist(world, xz(0, 0), "idle", "red");
    nfk_agent mate = enlist(world, xz(-35, 0), "idle", "red");
    nfk_agent stranger = enlist(world, xz(-35, 5), "guard", NULL);
    nfk_agent thief = add_agent(world, member_at(world, xz(8, -6), 2));
    assert_ok(nfk_agent_go_to(world, thief, xz(8, 6)));
    run_for(world, 1);
    nfk_sighting sighting;
    for (int i = 0; i < 8; i++) {
        run_for(world, 0.4);
        assert_ok(nfk_agent_get_sighting(world, mate, thief, &sighting, sizeof sighting));
        assert_between(distance3(sighting.last_position, pose_of(world, thief).position), 0, 0.75);
    }
    assert_string_equal(state_of(world, stranger), "patrol");
    assert_ok(nfk_agent_tell(world, stranger, thief, xz(-30, 15)));
    run_for(world, 5);
    assert_string_equal(state_of(world, stranger), "investigate");
    assert_between(distance3(pose_of(world, stranger).position, xz(-30, 15)), 0, 1.5);
    nfk_world_destroy(world);
}

static void tokens_limit_how_many_act_and_go_round(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        uint32_t limit = 1 + random_below(&random, 3);
        uint32_t count = limit + 1 + random_below(&random, 5);
        const nfk_brain_line lines[] = {
            NUMBER("turns"),      ONE_STATE,         DO(0, "token"),    USING("name", "attack"),
            WITH("limit", limit), DO(1, "sequence"), COUNT(2, "turns"), WAIT(2, 0.3)};
        nfk_world *world = make_room(10, -20, -20, 20, 20);
        DEFINE_BRAIN(world, "thug", lines);
        nfk_agent agents[8];
        for (uint32_t i = 0; i < count; i++) agents[i] = enlist(world, xz(2 * i, 0), "thug", "gang");
        for (int step = 0; step < 80; step++) {
            if (step == 2) assert_ok(nfk_agent_damage(world, agents[0], 1000, (nfk_agent){0}));
            assert_ok(nfk_world_step(world));
            uint32_t acting = 0;
            for (uint32_t i = 0; i < count; i++) acting += thought_of(world, agents[i]).running[0] != 0;
            assert_true(acting <= limit);
        }
        for (uint32_t i = 1; i < count; i++) assert_true(variable_named(world, agents[i], "turns").number >= 2);
        nfk_world_destroy(world);
    }
}

static nfk_vec3 anywhere(Random *random) {
    double x = random_between(random, -55, 55);
    return xz(x, random_between(random, -55, 55));
}

static void expect_the_spots_in_reach(nfk_world *world, nfk_agent agent, nfk_vec3 centre, double radius) {
    const nfk_brain_line lines[] = {DO(0, "spots"), USING("tag", "bed"), WITH("radius", radius),
                                    USING("around", "target")};
    nfk_pick_def pick = nfk_pick_defaults();
    pick.lines = lines;
    pick.line_count = COUNT_OF(lines);
    pick.target = (nfk_value){.type = NFK_VALUE_POINT, .is_set = 1, .point = centre};
    nfk_spot spots[32];
    uint32_t expected = 0;
    for (uint32_t i = 0, count = nfk_spot_list(world, spots, COUNT_OF(spots)); i < count; i++) {
        nfk_spot_def def;
        assert_ok(nfk_spot_get_def(world, spots[i], &def, sizeof def));
        expected += distance3(def.position, centre) <= radius;
    }
    uint32_t offered;
    assert_ok(nfk_agent_get_candidates(world, agent, &pick, NULL, 0, sizeof(nfk_candidate), &offered));
    assert_int_equal(offered, expected);
}

// Spots come, go and move at random.
static void a_pick_is_offered_exactly_the_spots_in_reach(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        nfk_world *world = make_room(10, -60, -60, 60, 60);
        nfk_agent agent = add_agent(world, member_at(world, xz(0, 0), 1));
        nfk_spot spots[30];
        for (size_t i = 0; i < COUNT_OF(spots); i++) spots[i] = add_spot(world, "bed", anywhere(&random));
        for (int round = 0; round < 20; round++) {
            nfk_spot *spot = &spots[random_below(&random, COUNT_OF(spots))];
            assert_ok(nfk_spot_destroy(world, *spot));
            *spot = add_spot(world, "bed", anywhere(&random));
            nfk_spot_def def;
            spot = &spots[random_below(&random, COUNT_OF(spots))];
            assert_ok(nfk_spot_get_def(world, *spot, &def, sizeof def));
            def.position = anywhere(&random);
            assert_ok(nfk_spot_set_def(world, *spot, &def));
            nfk_vec3 centre = anywhere(&random);
            expect_the_spots_in_reach(world, agent, xz(floor(centre.x), floor(centre.z)), 1 + 4 * round);
        }
        nfk_world *twin = reload(world);
        expect_the_spots_in_reach(twin, agent, xz(5, -9), 30);
        nfk_world_destroy(twin);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_agent_finds_claims_reaches_faces_and_releases_a_spot),
        cmocka_unit_test(the_game_claims_moves_and_removes_spots),
        cmocka_unit_test(no_claim_is_shared_or_outlives_its_owner),
        cmocka_unit_test(attackers_ring_a_target_of_any_size_and_step_in_when_one_falls),
        cmocka_unit_test(a_squad_has_one_value_for_each_shared_variable),
        cmocka_unit_test(a_squad_keeps_track_of_what_one_member_sees),
        cmocka_unit_test(tokens_limit_how_many_act_and_go_round),
        cmocka_unit_test(a_pick_is_offered_exactly_the_spots_in_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
