// Position queries: their sources and measures, cover, and the budget that brains pick under.
#include "minds.h"

static nfk_pick_def pick_of(const nfk_brain_line *lines, uint32_t count, nfk_vec3 target) {
    nfk_pick_def def = nfk_pick_defaults();
    def.lines = lines;
    def.line_count = count;
    def.target = (nfk_value){.type = NFK_VALUE_POINT, .is_set = 1, .point = target};
    return def;
}

#define PICK_OF(target, ...) \
    pick_of((nfk_brain_line[]){__VA_ARGS__}, sizeof((nfk_brain_line[]){__VA_ARGS__}) / sizeof(nfk_brain_line), target)

// Its `rejected_by` is "all" if none passes.
static nfk_candidate best_of(nfk_world *world, nfk_agent agent, nfk_pick_def def) {
    nfk_candidate best = {.rejected_by = "all"};
    nfk_status status = nfk_agent_pick(world, agent, &def, &best, sizeof best);
    if (status != NFK_OK && status != NFK_NOT_FOUND) fail_msg("%s", nfk_world_error(world));
    return best;
}

static void cover_is_what_hides_a_crouched_body_and_follows_the_level(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_block(world, 1, -2, 2, 2, 0);
    add_block(world, 1, 3, 2, 6, 0.4);
    add_block(world, 1, -10, 2, -6, 1.1);
    nfk_agent agent = add_agent(world, armed_at(world, xz(-1, 0), 1, NULL));
    uint64_t hash = nfk_world_hash(world);
    nfk_candidate best = best_of(world, agent, PICK_OF(xz(15, -4), DO(0, "cover")));
    assert_int_equal(nfk_world_hash(world), hash);
    assert_near(best.position.x, 0.45, 0.1);
    assert_between(best.position.z, -10, -6.4);
    assert_non_null(best_of(world, agent, PICK_OF(xz(15, -4), DO(0, "cover"), DO(0, "hidden"))).rejected_by);
    assert_between(best_of(world, agent, PICK_OF(xz(-15, -8), DO(0, "cover"))).position.x, 2.4, 2.7);

    nfk_obstacle crate;
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    def.position = xz(-4, 0);
    def.length = def.width = def.height = 2;
    assert_ok(nfk_obstacle_create(world, &def, &crate));
    assert_between(best_of(world, agent, PICK_OF(xz(15, 0), DO(0, "cover"))).position.x, -5.7, -5.3);
    assert_ok(nfk_obstacle_destroy(world, crate));
    assert_true(best_of(world, agent, PICK_OF(xz(15, 0), DO(0, "cover"))).position.z < -6);
    nfk_world_destroy(world);
}

static void paths_know_links_and_costs(void **state) {
    nfk_world *world = make_room(30, -20, -10, 20, 10);
    add_block(world, 2, -11, 4, 11, 0);
    nfk_agent agent = add_agent(world, member_at(world, xz(0, 0), 1));
    nfk_pick_def def = PICK_OF(xz(8, 0), DO(0, "point"), USING(NULL, "target"), DO(0, "path"));
    nfk_candidate only;
    uint32_t count;
    assert_ok(nfk_agent_get_candidates(world, agent, &def, &only, 1, sizeof only, &count));
    assert_string_equal(only.rejected_by, "unreachable");
    nfk_link_def link = nfk_link_defaults();
    link.from = xz(0, 6);
    link.to = xz(8, 6);
    link.cost = 8;
    assert_ok(nfk_link_create(world, &link, NULL));
    assert_near(best_of(world, agent, def).score, 20, 0.01);

    nfk_area_def mud = nfk_area_defaults(world);
    mud.points = (nfk_vec3[]){xz(-10, -11), xz(-4, -11), xz(-4, 11), xz(-10, 11)};
    mud.point_count = 4;
    mud.terrain = "mud";
    assert_ok(nfk_terrain_set_cost(world, NULL, "mud", 3));
    assert_ok(nfk_area_create(world, &mud, NULL));
    def.target.point = xz(-12, 0);
    assert_near(best_of(world, agent, def).score, 24, 0.5);
    nfk_candidate muddy = best_of(world, agent, PICK_OF(xz(0, 0), DO(0, "grid"), DO(0, "terrain"), USING(NULL, "mud")));
    assert_between(muddy.position.x, -6.1, -3.9);
    nfk_world_destroy(world);
}

static void a_flank_is_reached_out_of_sight(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_block(world, -12, 3, -3, 4, 3);
    nfk_agent agent = add_agent(world, armed_at(world, xz(-12, 5), 1, NULL));
    // clang-format off
    nfk_candidate best = best_of(world, agent, PICK_OF(xz(0, 0),
        DO(0, "ring"), USING("around", "target"), WITH("radius", 6), WITH("count", 36),
        DO(0, "flank"), WITH("min", 60), DO(0, "can_shoot"), DO(0, "exposure"), WITH("weight", -1)));
    // clang-format on
    assert_between(best.position.x, -1.5, 1.5);
    assert_near(best.position.z, 6, 0.2);
    assert_between(best.score, -7, -2);
    nfk_world_destroy(world);
}

static void a_bad_pick_is_refused(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    nfk_agent agent = add_agent(world, member_at(world, xz(0, 0), 1));
    const nfk_pick_def defs[] = {PICK_OF(xz(0, 0), DO(0, "path")),
                                 PICK_OF(xz(0, 0), DO(0, "ring"), DO(0, "attack")),
                                 PICK_OF(xz(0, 0), DO(0, "ring"), NFK_BRAIN_STATE("s")),
                                 PICK_OF(xz(0, 0), WITH("inertia", 1), DO(0, "ring")),
                                 PICK_OF(xz(0, 0), DO(0, "ring"), USING("radius", "reach")),
                                 nfk_pick_defaults()};
    nfk_candidate best;
    for (size_t i = 0; i < COUNT_OF(defs); i++)
        assert_int_equal(nfk_agent_pick(world, agent, &defs[i], &best, sizeof best), NFK_INVALID);
    nfk_world_destroy(world);
}

static uint32_t draw_pick(Random *random, nfk_brain_line *lines) {
    static const char *const sources[] = {"cover", "ring", "grid"};
    static const char *const measures[] = {"distance",  "flank", "hidden",   "visible",
                                           "can_shoot", "path",  "exposure", "chance"};
    static const char *const curves[] = {"linear", "square", "root", "smooth"};
    uint32_t count = 0;
    lines[count++] = (nfk_brain_line)DO(0, sources[random_below(random, COUNT_OF(sources))]);
    for (uint32_t left = 1 + random_below(random, 4); left > 0; left--) {
        lines[count++] = (nfk_brain_line)DO(0, measures[random_below(random, COUNT_OF(measures))]);
        uint32_t form = random_below(random, 8);
        if (form & 1) lines[count++] = (nfk_brain_line)WITH("weight", random_between(random, -3, 3));
        if (form == 2 || form == 3) lines[count++] = (nfk_brain_line)WITH("max", random_between(random, 5, 60));
        if (form < 5) continue;
        lines[count++] = (nfk_brain_line)WITH(form == 6 ? "worst" : "best", random_between(random, 0, 20));
        lines[count++] = (nfk_brain_line)USING("curve", curves[random_below(random, COUNT_OF(curves))]);
    }
    return count;
}

static nfk_vec3 any_ground(nfk_query *query, Random *random) {
    nfk_vec3 point = xz(random_between(random, 5, 45), 0);
    point.z = random_between(random, 5, 35);
    assert_ok(nfk_query_nearest(query, point, 100, &point, NULL));
    return point;
}

static void putting_measures_off_never_changes_the_winner(void **state) {
    uint32_t winners = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        nfk_world *world = make_random_plan(&random, 25, (Vec2){0});
        nfk_query *query = make_query(world, 0.5);
        nfk_agent agent = add_agent(world, armed_at(world, any_ground(query, &random), 1, NULL));
        for (int round = 0; round < 20; round++) {
            nfk_brain_line lines[24];
            nfk_candidate all[NFK_MAX_CANDIDATES];
            uint32_t count = draw_pick(&random, lines);
            nfk_pick_def def = pick_of(lines, count, any_ground(query, &random));
            assert_ok(nfk_agent_get_candidates(world, agent, &def, all, COUNT_OF(all), sizeof *all, &count));
            nfk_candidate best = best_of(world, agent, def);
            assert_int_equal(!best.rejected_by, count > 0 && !all[0].rejected_by);
            if (best.rejected_by) continue;
            assert_true(best.score == all[0].score && distance3(best.position, all[0].position) == 0);
            winners++;
        }
        nfk_query_destroy(query);
        nfk_world_destroy(world);
    }
    assert_true(winners > 10 * seed_count());
}

static void nobody_in_cover_can_be_seen_or_shot(void **state) {
    uint32_t tried = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        nfk_world *world = make_random_plan(&random, 25, (Vec2){0});
        nfk_query *query = make_query(world, 0.5);
        nfk_agent_def def = armed_at(world, any_ground(query, &random), 2, NULL);
        def.sight_range = def.weapon_range = 80;
        def.sight_fov = 2 * PI;
        nfk_agent enemy = add_agent(world, def);
        nfk_agent agent = add_agent(world, member_at(world, any_ground(query, &random), 1));
        nfk_pick_def pick = PICK_OF(xz(0, 0), DO(0, "cover"));
        pick.target = (nfk_value){.type = NFK_VALUE_AGENT, .is_set = 1, .agent = enemy};
        nfk_candidate all[NFK_MAX_CANDIDATES];
        uint32_t count;
        assert_ok(nfk_agent_get_candidates(world, agent, &pick, all, COUNT_OF(all), sizeof *all, &count));
        assert_ok(nfk_agent_crouch(world, agent, 1));
        assert_ok(nfk_agent_attack(world, enemy, agent));
        for (uint32_t i = 0; i < count && i < 4 && !all[i].rejected_by; i++, tried++) {
            assert_ok(nfk_agent_teleport(world, agent, all[i].position));
            Tally tally = run_for(world, 1);
            assert_int_equal(tally.events[NFK_EVENT_SPOTTED] + tally.events[NFK_EVENT_WIND_UP], 0);
        }
        nfk_query_destroy(query);
        nfk_world_destroy(world);
    }
    assert_true(tried > 2 * seed_count());
}

static void every_agent_gets_its_turn_under_a_small_budget(void **state) {
    const nfk_brain_line lines[] = {NUMBER("picks"), NFK_BRAIN_VARIABLE("p", "point", 0),
                                    ONE_STATE,       DO(0, "sequence"),
                                    DO(1, "pick"),   USING("into", "p"),
                                    DO(2, "grid"),   COUNT(1, "picks")};
    nfk_world_def def = nfk_world_defaults();
    def.path_budget = 600;
    nfk_world *world = nfk_world_create(&def, NULL);
    assert_ok(nfk_level_set_floor(world, (nfk_vec3[]){xz(-30, -30), xz(60, -30), xz(60, 30), xz(-30, 30)}, 4));
    DEFINE_BRAIN(world, "restless", lines);
    nfk_agent agents[20];
    for (int i = 0; i < 20; i++) agents[i] = add_agent(world, armed_at(world, xz(2 * i, 0), 1, "restless"));
    run_for(world, 0.5);
    expect_to_survive_a_save(world, 15);
    for (int i = 0; i < 20; i++) assert_between(variable_named(world, agents[i], "picks").number, 2, 4);
    nfk_world_destroy(world);
}

static void a_brain_picks_its_target_and_the_game_overrules_it(void **state) {
    const nfk_brain_line lines[] = {ONE_STATE,        DO(0, "pick"),   USING("into", "target"),
                                    DO(1, "enemies"), DO(1, "health"), WITH("weight", -1)};
    nfk_world *world = make_room(30, -30, -20, 20, 20);
    DEFINE_BRAIN(world, "bully", lines);
    nfk_agent bully = add_agent(world, armed_at(world, xz(0, 0), 1, "bully"));
    nfk_agent near = add_agent(world, member_at(world, xz(3, 0), 2));
    nfk_agent weak = add_agent(world, member_at(world, xz(8, 2), 2));
    nfk_agent unseen = add_agent(world, member_at(world, xz(-25, 0), 2));
    assert_ok(nfk_agent_damage(world, weak, 50, (nfk_agent){0}));
    run_for(world, 1);
    assert_int_equal(thought_of(world, bully).target.id, weak.id);
    nfk_candidate all[4];
    uint32_t count;
    assert_ok(nfk_agent_get_candidates(world, bully, NULL, all, COUNT_OF(all), sizeof *all, &count));
    assert_true(count == 2 && all[0].agent.id == weak.id && all[1].agent.id == near.id && all[1].score == -1);

    assert_int_equal(nfk_agent_set_target(world, bully, bully), NFK_INVALID);
    assert_ok(nfk_agent_set_target(world, bully, unseen));
    expect_to_survive_a_save(world, 30);
    assert_int_equal(thought_of(world, bully).target.id, unseen.id);
    assert_ok(nfk_agent_destroy(world, unseen));
    run_for(world, 0.1);
    assert_int_equal(thought_of(world, bully).target.id, weak.id);
    nfk_world_destroy(world);
}

static void a_skirmisher_crouches_behind_a_low_wall_and_rises_to_fire(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_block(world, 1, -3, 1.4, 3, 1.1);
    nfk_agent skirmisher = add_agent(world, armed_at(world, xz(-2, 0), 1, "skirmisher"));
    nfk_agent foe = add_agent(world, member_at(world, xz(10, 0), 2));
    int crouched = 0;
    for (int i = 0; i < 600 && vitals_of(world, foe).alive; i++) {
        assert_ok(nfk_world_step(world));
        crouched += (int)vitals_of(world, skirmisher).crouched;
    }
    assert_false(vitals_of(world, foe).alive);
    assert_true(crouched > 0);
    assert_between(pose_of(world, skirmisher).position.x, -1, 0.6);
    nfk_world_destroy(world);
}

static void a_hurt_skirmisher_falls_back_out_of_sight(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_block(world, -5, -3, -4, 3, 3);
    nfk_agent skirmisher = add_agent(world, armed_at(world, xz(-1, 4), 1, "skirmisher"));
    nfk_agent_def def = armed_at(world, xz(8, 0), 2, NULL);
    def.health = 1000;
    nfk_agent foe = add_agent(world, def);
    run_for(world, 1);
    assert_ok(nfk_agent_damage(world, skirmisher, 80, foe));
    run_for(world, 3.5);
    assert_string_equal(state_of(world, skirmisher), "fall_back");
    assert_true(pose_of(world, skirmisher).position.x < -5 && vitals_of(world, skirmisher).crouched);
    nfk_world_destroy(world);
}

static void the_conditions_of_other_agents_do_not_starve_a_pick(void **state) {
    const nfk_brain_line watcher[] = {ONE_STATE, DO(0, "hidden"), USING("from", "home")};
    const nfk_brain_line mover[] = {ONE_STATE, DO(0, "occupy"), DO(1, "ring"), DO(1, "stand")};
    nfk_world_def def = nfk_world_defaults();
    def.path_budget = 100;
    nfk_world *world = nfk_world_create(&def, NULL);
    assert_ok(nfk_level_set_floor(world, (nfk_vec3[]){xz(-30, -30), xz(60, -30), xz(60, 30), xz(-30, 30)}, 4));
    DEFINE_BRAIN(world, "watcher", watcher);
    DEFINE_BRAIN(world, "mover", mover);
    for (int i = 0; i < 20; i++) add_agent(world, armed_at(world, xz(2 * i, 0), 1, "watcher"));
    nfk_agent last = add_agent(world, armed_at(world, xz(0, 15), 1, "mover"));
    run_for(world, 0.2);
    assert_true(claim_of(world, last).is_held);
    nfk_world_destroy(world);
}

static void a_pillar_that_is_wider_than_a_body_is_cover_from_every_side(void **state) {
    for (int tenths = 6; tenths <= 12; tenths += 2) {
        nfk_world *world = make_room(30, -20, -20, 20, 20);
        nfk_agent agent = add_agent(world, member_at(world, xz(4, 0), 1));
        nfk_obstacle_def def = nfk_obstacle_defaults(world);
        def.shape = NFK_SHAPE_CYLINDER;
        def.radius = tenths / 10.0;
        def.height = 2;
        assert_ok(nfk_obstacle_create(world, &def, NULL));
        for (int degrees = 0; degrees < 360; degrees += 7) {
            Vec3 threat = at_height(scale(nf_direction(degrees * PI / 180), 15), 0);
            if (best_of(world, agent, PICK_OF(threat, DO(0, "cover"))).rejected_by)
                fail_msg("no cover behind a radius of %g from %d degrees", def.radius, degrees);
        }
        nfk_world_destroy(world);
    }
}

static void skirmishers_in_the_open_fan_out_and_back_away_when_hurt(void **state) {
    nfk_world *world = make_room(30, -40, -30, 20, 30);
    nfk_agent left = add_agent(world, armed_at(world, xz(-13, -1), 1, "skirmisher"));
    nfk_agent right = add_agent(world, armed_at(world, xz(-13, 1), 1, "skirmisher"));
    nfk_agent_def def = member_at(world, xz(0, 0), 2);
    def.health = 1e6;
    nfk_agent foe = add_agent(world, def);
    run_for(world, 10);
    Vec2 one = ground_of(pose_of(world, left).position);
    Vec2 other = ground_of(pose_of(world, right).position);
    assert_between(dot(one, other) / (length(one) * length(other)), -1, 0.82); // 35 degrees apart, or more
    assert_ok(nfk_agent_damage(world, left, 80, foe));
    run_for(world, 2);
    assert_between(length3(pose_of(world, left).position) - length(one), 3, 10);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cover_is_what_hides_a_crouched_body_and_follows_the_level),
        cmocka_unit_test(paths_know_links_and_costs),
        cmocka_unit_test(a_flank_is_reached_out_of_sight),
        cmocka_unit_test(a_bad_pick_is_refused),
        cmocka_unit_test(putting_measures_off_never_changes_the_winner),
        cmocka_unit_test(nobody_in_cover_can_be_seen_or_shot),
        cmocka_unit_test(every_agent_gets_its_turn_under_a_small_budget),
        cmocka_unit_test(a_brain_picks_its_target_and_the_game_overrules_it),
        cmocka_unit_test(a_skirmisher_crouches_behind_a_low_wall_and_rises_to_fire),
        cmocka_unit_test(a_hurt_skirmisher_falls_back_out_of_sight),
        cmocka_unit_test(the_conditions_of_other_agents_do_not_starve_a_pick),
        cmocka_unit_test(a_pillar_that_is_wider_than_a_body_is_cover_from_every_side),
        cmocka_unit_test(skirmishers_in_the_open_fan_out_and_back_away_when_hurt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
