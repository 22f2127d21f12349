// The scene keys for obstacles, doors, terrain and costs.
#include "files.h"

#define RIVER \
    YARD "terrains: {water: forbidden, mud: 3}\n" \
         "areas: [{terrain: water, polygon: [[18, 0], [22, 0], [22, 30], [18, 30]]}]\n"

static nfk_obstacle_def obstacle_named(nfk_world *world, const char *name) {
    nfk_obstacle_def def;
    assert_int_equal(nfk_obstacle_get_def(world, nfk_obstacle_find(world, name), &def, sizeof def), NFK_OK);
    return def;
}

static double cost_to(nfk_world *world, const char *agent, const char *terrain) {
    double cost = 0;
    assert_int_equal(nfk_terrain_get_cost(world, agent_named(world, agent).cost_profile, terrain, &cost), NFK_OK);
    return cost;
}

static void keys_choose_the_shape(void **state) {
    (void)state;
    nfk_world *world =
        world_from("yard.yaml", YARD "kinds: {walker: }\nobstacles:\n"
                                     "- {name: gate, at: [20, 15], width: 30, open_to: [1, 3]}\n"
                                     "- {name: post, at: [5, 5], radius: 2, blocks_sight: false, open_to: all}\n"
                                     "- {name: rock, polygon: [[30, 3], [36, 3], [33, 9]], height: 1}\n"
                                     "- {name: cart, at: [30, 20], polygon: [[0, 0], [2, 0], [0, 2]]}\n");
    nfk_obstacle_def gate = obstacle_named(world, "gate");
    nfk_obstacle_def post = obstacle_named(world, "post");
    nfk_obstacle_def rock = obstacle_named(world, "rock");
    assert_true(gate.shape == NFK_SHAPE_BOX && gate.width == 30 && gate.open_to == 10);
    assert_true(post.shape == NFK_SHAPE_CYLINDER && !post.blocks_sight && post.open_to == NFK_ALL_TEAMS);
    assert_true(rock.shape == NFK_SHAPE_POLYGON && rock.height == 1);
    assert_near(rock.position.x + rock.points[1].x, 36, 1e-4);
    assert_near(rock.position.z, 5, 1e-9);
    assert_true(obstacle_named(world, "cart").points[1].x == 2);
    assert_true(isinf(path_length(world, V(2, 0, 15), V(38, 0, 15))));
    nfk_world_destroy(world);
}

static void an_agents_costs_lie_over_its_kinds(void **state) {
    (void)state;
    nfk_world *world =
        world_from("yard.yaml", RIVER "kinds: {otter: {costs: {water: 0.5}}}\nagents:\n"
                                      "- {name: ann, at: [2, 2]}\n"
                                      "- {name: otto, kind: otter, at: [20, 4]}\n"
                                      "- {name: pup, kind: otter, at: [20, 8], costs: {mud: forbidden}}\n"
                                      "- {name: twin, at: [20, 12], costs: {mud: forbidden, water: 0.5}}\n");
    assert_true(cost_to(world, "ann", "water") == NFK_FORBIDDEN && cost_to(world, "otto", "mud") == 3);
    assert_true(cost_to(world, "pup", "water") == 0.5 && cost_to(world, "pup", "mud") == NFK_FORBIDDEN);
    assert_string_equal(agent_named(world, "otto").cost_profile, "otter");
    assert_string_equal(agent_named(world, "twin").cost_profile, agent_named(world, "pup").cost_profile);
    assert_true(isinf(path_length(world, V(2, 0, 15), V(38, 0, 15))));
    nfk_world_destroy(world);
    assert_int_equal(hash_of("a.yaml", RIVER "kinds: {a: {costs: {water: 2, mud: 1}}, b: {costs: {mud: 5}}}"),
                     hash_of("a.yaml", RIVER "kinds: {b: {costs: {mud: 5}}, a: {costs: {mud: 1, water: 2}}}"));
}

static void mistakes_name_their_line(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {YARD "obstacles: [{radius: 1}]", ":3: the key \"at\" is missing"},
        {YARD "obstacles: [{at: [1, 1], length: 2, radius: 1}]", ":3: an obstacle has one shape"},
        {YARD "obstacles: [{at: [1, 1], open_to: everyone}]", ":3: open_to must be \"all\" or a list of teams"},
        {YARD "obstacles: [{polygon: [[0, 0], [4, 0], [1, 1], [0, 4]]}]", ":3: the obstacle is not convex"},
        {YARD "obstacles:\n- {name: a, at: [1, 1]}\n- {name: a, at: [2, 2]}", ":5: duplicate obstacle name \"a\""},
        {YARD "terrains: {mud: never}", ":3: the cost of \"mud\" must be a number or \"forbidden\""},
        {YARD "terrains: {mud: 0}", ":3: mud must be from 0.01"},
        {RIVER "kinds: {a: {costs: {watr: 1}}}",
         ":5: \"watr\" is not among the scene's `terrains`; did you mean \"water\"?"},
        {YARD "areas: [{terrain: mud, polygon: [[0, 0], [4, 0], [0, 4]]}]", ":3: \"mud\" is not among"},
        {RIVER "agents: [{at: [20, 5]}]", ":5: the position (20, 0, 5) is more than 1 from where this agent fits"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_choose_the_shape),
        cmocka_unit_test(an_agents_costs_lie_over_its_kinds),
        cmocka_unit_test(mistakes_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
