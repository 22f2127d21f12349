// The scene keys for senses, weapons, routes, waypoints, zones and the match.
#include "files.h"

#define DEGREE (M_PI / 180)

static void run(nfk_world *world, double seconds) {
    for (double end = nfk_world_time(world) + seconds; nfk_world_time(world) < end;) {
        assert_int_equal(nfk_world_step(world), NFK_OK);
    }
}

static void every_key_reaches_the_agent(void **state) {
    (void)state;
    nfk_world *world = world_from(
        "yard.yaml",
        YARD "waypoints: {gate: [[5, 5], [9, 5]]}\n"
             "agents:\n"
             "- {name: ann, at: [5, 5], team: 3, health: 40, class: archer, captures: false, conspicuous: true,\n"
             "   visibility: 0.5, footsteps: 6, hearing: 2, alert_range: 12, brain: guard, patrol: gate,\n"
             "   sight: {range: 20, fov: 90, eye_height: 1.5, notice: 0.25, fade: 2, memory: 10},\n"
             "   weapon: {range: 18, interval: 2, wind_up: 0.5, damage: [5, 9], spread: 3, noise: 7, hurts: archer,\n"
             "            projectile_speed: 36 km/h, muzzle: {forward: 0.5, right: -0.25, height: 1.25},\n"
             "            host_release: true}}\n");
    nfk_agent_def ann = agent_named(world, "ann");
    assert_true(ann.team == 3 && ann.health == 40 && ann.unit_class == 1 && !ann.captures && ann.conspicuous);
    assert_true(ann.visibility == 0.5 && ann.footstep_range == 6 && ann.hearing == 2 && ann.alert_range == 12);
    assert_true(ann.sight_range == 20 && ann.eye_height == 1.5);
    assert_true(ann.notice_seconds == 0.25 && ann.fade_seconds == 2 && ann.memory_seconds == 10);
    assert_near(ann.sight_fov, 90 * DEGREE, 1e-6);
    assert_true(ann.weapon_range == 18 && ann.weapon_interval == 2 && ann.weapon_wind_up == 0.5);
    assert_true(ann.weapon_damage == 5 && ann.weapon_most_damage == 9 && ann.weapon_noise_range == 7);
    assert_near(ann.weapon_spread, 3 * DEGREE, 1e-6);
    assert_true(ann.projectile_speed == 10 && ann.weapon_hurts == 2 && ann.host_release);
    assert_true(ann.muzzle_forward == 0.5 && ann.muzzle_right == -0.25 && ann.muzzle_height == 1.25);
    assert_string_equal(ann.brain, "guard");
    assert_string_equal(ann.patrol_group, "gate");
    nfk_world_destroy(world);
}

static void sight_and_weapon_are_overridden_key_by_key(void **state) {
    (void)state;
    nfk_world *world =
        world_from("yard.yaml", YARD "kinds: {archer: {sight: {range: 30}, weapon: {damage: [5, 9], interval: 3}}}\n"
                                     "agents:\n"
                                     "- {name: ann, kind: archer, at: [5, 5], sight: {fov: 360}, weapon: {damage: 2}}\n"
                                     "- {name: bob, at: [9, 5], sight: {}}\n");
    nfk_agent_def ann = agent_named(world, "ann"), bob = agent_named(world, "bob");
    assert_true(ann.sight_range == 30 && ann.weapon_range == 15 && ann.weapon_interval == 3);
    assert_near(ann.sight_fov, 2 * M_PI, 1e-6);
    assert_true(ann.weapon_damage == 2 && ann.weapon_most_damage <= 2);
    assert_true(bob.sight_range == 15 && bob.weapon_range == 0);
    nfk_world_destroy(world);
}

static void classes_are_numbered_by_name(void **state) {
    (void)state;
    nfk_world *world =
        world_from("yard.yaml", YARD "kinds: {tank: {class: vehicle, weapon: {hurts: [vehicle, default]}}}\n"
                                     "agents:\n"
                                     "- {name: tank, kind: tank, at: [5, 5]}\n"
                                     "- {name: ann, at: [9, 5], class: infantry}\n"
                                     "- {name: bob, at: [12, 5]}\n");
    assert_int_equal(agent_named(world, "bob").unit_class, 0);
    assert_int_equal(agent_named(world, "ann").unit_class, 1);
    assert_int_equal(agent_named(world, "tank").unit_class, 2);
    assert_int_equal(agent_named(world, "tank").weapon_hurts, 5);
    nfk_world_destroy(world);
}

static nfk_vec3 position_in_metres(nfk_world *world, const char *name) {
    return nfk_world_to_metres(world, agent_named(world, name).position);
}

static void every_sort_of_leg_is_walked_in_any_units(void **state) {
    (void)state;
    nfk_world_def def = nfk_world_defaults();
    def.axes = NFK_AXES_Z_UP;
    def.units_per_metre = 100;
    nfk_world *world = nfk_world_create(&def, NULL);
    const char *scene = YARD "agents:\n"
                             "- {name: ann, at: [2, 2], speed: 4, brain: route, route_mode: once, route: [\n"
                             "   [6, 2], {to: [10, 2], wait: 5}, {direction: [0, 3], distance: 7},\n"
                             "   {direction: [1, 0], duration: 2}]}\n";
    assert_int_equal(import_text(world, "yard.yaml", scene, NULL), NFK_OK);
    run(world, 6);
    assert_near(position_in_metres(world, "ann").x, 10, 0.5);
    assert_near(position_in_metres(world, "ann").z, 2, 0.5);
    run(world, 20);
    assert_near(position_in_metres(world, "ann").x, 18, 0.5);
    assert_near(position_in_metres(world, "ann").z, 9, 0.5);
    nfk_world_destroy(world);
}

static void waypoints_come_as_a_list_or_in_groups(void **state) {
    (void)state;
    nfk_vec3 points[2];
    nfk_world *world = world_from("yard.yaml", YARD "waypoints: [[5, 6], [7, 8]]");
    assert_int_equal(nfk_waypoints_get(world, NULL, points, 2), 2);
    assert_true(points[1].x == 7 && points[1].z == 8);
    nfk_world_destroy(world);

    world =
        world_from("yard.yaml", YARD "waypoints: {gate: [[5, 6]], keep: [[9, 9], [20, 9]]}\n"
                                     "agents: [{name: rat, at: [9, 9], radius: 0.125, brain: guard, patrol: keep}]");
    assert_int_equal(nfk_waypoints_get(world, "gate", points, 2), 1);
    assert_int_equal(nfk_waypoints_get(world, NULL, points, 2), 0);
    nfk_navmesh_info navmeshes[2];
    assert_int_equal(nfk_navmesh_list(world, navmeshes, 2, sizeof *navmeshes), 2);
    assert_true(navmeshes[1].radius == 0.25);
    run(world, 3);
    assert_true(position_in_metres(world, "rat").x > 14);
    nfk_world_destroy(world);
}

static void landmarks_lie_on_a_3d_level(void **state) {
    (void)state;
    write_text("terrace.obj", "v 0 7 0\nv 0 7 20\nv 20 7 20\nv 20 7 0\nf 1 2 3 4\n");
    nfk_world *world = world_from("terrace.yaml", "navfolk: 1\nlevel: {file: terrace.obj}\n"
                                                  "agents: [{at: [5, 5], radius: 0.4}]\n"
                                                  "waypoints: [[0.1, 9]]\nzones: [{name: hill, at: [9, 9]}]");
    nfk_vec3 beside_the_edge;
    nfk_zone_info zone;
    assert_int_equal(nfk_waypoints_get(world, NULL, &beside_the_edge, 1), 1);
    assert_int_equal(nfk_zone_list(world, &zone, 1, sizeof zone), 1);
    assert_near(beside_the_edge.y, 7, 0.1);
    assert_near(zone.position.y, 7, 0.1);
    assert_int_equal(nfk_navmesh_list(world, NULL, 0, sizeof(nfk_navmesh_info)), 1);
    nfk_world_destroy(world);
}

static void zones_and_the_match_are_set(void **state) {
    (void)state;
    nfk_world *world =
        world_from("yard.yaml", YARD "zones: [{name: hill, at: [9, 8], radius: 3, team: 2, capture_seconds: 1}]\n"
                                     "match: {respawn: 4, score: 50, friendly_fire: true}\n"
                                     "agents: [{at: [9, 8], team: 1}]");
    nfk_zone_info zone;
    assert_int_equal(nfk_zone_list(world, &zone, 1, sizeof zone), 1);
    assert_string_equal(nfk_symbol_text(world, zone.name), "hill");
    assert_true(zone.position.x == 9 && zone.position.z == 8 && zone.radius == 3 && zone.team == 2);
    nfk_rules_def rules;
    assert_int_equal(nfk_world_get_rules(world, &rules, sizeof rules), NFK_OK);
    assert_true(rules.respawn == 4 && rules.winning_score == 50 && rules.friendly_fire);
    run(world, 1.5);
    nfk_zone_list(world, &zone, 1, sizeof zone);
    assert_int_equal(zone.team, 1);
    nfk_world_destroy(world);
}

static void interests_and_detail_are_set(void **state) {
    (void)state;
    nfk_world *world = world_from("yard.yaml", YARD "kinds: {extra: {detail: low}}\n"
                                                    "agents: [{name: hero, at: [2, 2]}, {kind: extra, at: [4, 2]}]\n"
                                                    "interests: [{agent: hero, radius: 6}, {at: [9, 8], radius: 3}]");
    nfk_interest interests[2];
    assert_int_equal(nfk_interest_list(world, interests, 2, sizeof *interests), 2);
    assert_true(interests[0].agent.id == nfk_agent_find(world, "hero").id && interests[0].radius == 6);
    assert_true(interests[1].position.x == 9 && interests[1].position.z == 8 && interests[1].radius == 3);
    nfk_detail detail;
    assert_int_equal(nfk_agent_get_detail(world, nfk_agent_find(world, "agent2"), &detail, sizeof detail), NFK_OK);
    assert_int_equal(detail.asked, NFK_DETAIL_LOW);
    nfk_world_destroy(world);
}

// Why ann, at (5, 5), does or does not see bob, at (15, 5), past what the text puts between them.
static uint32_t reason_past(const char *walls, const char *obstacles) {
    char scene[512];
    snprintf(scene, sizeof scene,
             "navfolk: 1\nlevel: {floor: [[0, 0], [20, 0], [20, 10], [0, 10]], walls: [%s]}\nobstacles: [%s]\n"
             "agents: [{name: ann, at: [5, 5], team: 1, sight: {}}, {name: bob, at: [15, 5], team: 2}]",
             walls, obstacles);
    nfk_world *world = world_from("yard.yaml", scene);
    nfk_agent ann = nfk_agent_find(world, "ann"), bob = nfk_agent_find(world, "bob");
    nfk_sighting sighting;
    assert_int_equal(nfk_agent_get_sighting(world, ann, bob, &sighting, sizeof sighting), NFK_OK);
    nfk_world_destroy(world);
    return sighting.reason;
}

static void obstacles_hide_and_pits_do_not(void **state) {
    (void)state;
    assert_int_equal(reason_past("{polygon: [[9, 0], [11, 0], [11, 10], [9, 10]]}", ""), NFK_SIGHT_WALL);
    assert_int_equal(reason_past("{polygon: [[9, 0], [11, 0], [11, 10], [9, 10]], height: 0}", ""), NFK_SIGHT_CLEAR);
    assert_int_equal(reason_past("", "{at: [10, 7], facing: [0, 1], length: 6}"), NFK_SIGHT_OBSTACLE);
    assert_int_equal(reason_past("", "{at: [10, 7], length: 6}"), NFK_SIGHT_CLEAR);
    assert_int_equal(reason_past("", "{at: [10, 7], width: 6}"), NFK_SIGHT_OBSTACLE);
    assert_int_equal(reason_past("", "{at: [10, 7], width: 6, height: 0.3}"), NFK_SIGHT_CLEAR);
    assert_int_equal(reason_past("", "{at: [10, 7], width: 6, blocks_sight: false}"), NFK_SIGHT_CLEAR);
}

#define ANN YARD "agents:\n- name: ann\n  at: [5, 5]\n"
#define WALKER ANN "  brain: route\n  route:\n"

static void mistakes_in_characters(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {ANN "  team: 64", ":6: team must be from 0 to 63"},
        {ANN "  sight: 15", ":6: sight must be a map"},
        {ANN "  sight: {rang: 15}", ":6: unknown key \"rang\"; did you mean \"range\"?"},
        {ANN "  sight: {fov: 361}", ":6: fov must be from 0 to 360 degrees"},
        {ANN "  weapon: {damage: [9, 5]}", ":6: the most damage must be from 9"},
        {ANN "  weapon: {damage: [1, 2, 3]}", ":6: damage must be a number or [least, most]"},
        {ANN "  class: tank\n  weapon: {hurts: [tanks]}", ":7: unknown class \"tanks\"; did you mean \"tank\"?"},
        {ANN "  brain: gaurd", ":6: unknown brain \"gaurd\"; did you mean \"guard\"?"},
        {ANN "  patrol: gates\nwaypoints: {gate: [[1, 1]]}",
         ":6: unknown patrol group \"gates\"; did you mean \"gate\"?"},
        {ANN "  brain: guard\n  ward: anne", ":7: unknown agent \"anne\"; did you mean \"ann\"?"},
        {ANN "  brain: sentry\n  ward: ann", ":7: the brain \"sentry\" has no variable \"ward\""},
        {ANN "  ward: ann", ":6: an agent needs a brain to have the variable \"ward\""},
        {YARD "waypoints: [1, 2]", ":3: a waypoint must be [x, z] or [x, y, z]"},
        {YARD "zones: [{at: [1, 1]}]", ":3: the key \"name\" is missing"},
        {YARD "zones:\n- {name: a, at: [1, 1]}\n- {name: a}", ":5: duplicate name \"a\"; the first is on line 4"},
        {YARD "match: {respawn: -1}", ":3: respawn must be from 0"},
        {YARD "obstacles: [{at: [1, 1], length: 0}]", ":3: length must be from 0.001"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

static void mistakes_in_routes(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {ANN "  brain: route", ":6: an agent with the brain \"route\" needs a \"route\""},
        {ANN "  route: [[1, 1]]", ":6: a route needs a brain"},
        {ANN "  route_mode: once", ":6: route_mode needs a \"route\""},
        {WALKER, ":7: a route needs at least one leg"},
        {WALKER "  - [1, 1]\n  route_mode: lop", ":9: unknown route_mode \"lop\"; did you mean \"loop\"?"},
        {WALKER "  - {wait: 1}", ":8: a leg needs either \"to\" or \"direction\""},
        {WALKER "  - {direction: [1, 0]}", ":8: a direction needs either a \"distance\" or a \"duration\""},
        {WALKER "  - {direction: [0, 0], distance: 1}", ":8: direction must point along the ground"},
        {WALKER "  - {to: [1, 1], distance: 1}", ":8: a leg with \"to\" takes no distance"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

static void a_thirty_second_named_class_is_refused(void **state) {
    (void)state;
    char scene[2000] = YARD "kinds:\n";
    for (int i = 1; i <= 32; i++) {
        size_t used = strlen(scene);
        snprintf(scene + used, sizeof scene - used, "  k%d: {class: c%d}\n", i, i);
    }
    expect_mistakes("yard.yaml", &(Mistake){scene, ":35: a scene may name at most 31 classes"}, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_reaches_the_agent),
        cmocka_unit_test(sight_and_weapon_are_overridden_key_by_key),
        cmocka_unit_test(classes_are_numbered_by_name),
        cmocka_unit_test(every_sort_of_leg_is_walked_in_any_units),
        cmocka_unit_test(waypoints_come_as_a_list_or_in_groups),
        cmocka_unit_test(landmarks_lie_on_a_3d_level),
        cmocka_unit_test(zones_and_the_match_are_set),
        cmocka_unit_test(interests_and_detail_are_set),
        cmocka_unit_test(obstacles_hide_and_pits_do_not),
        cmocka_unit_test(mistakes_in_characters),
        cmocka_unit_test(mistakes_in_routes),
        cmocka_unit_test(a_thirty_second_named_class_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
