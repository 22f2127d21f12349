// Brains and their variables in a scene.
#include "files.h"

#define BRAIN YARD "brains:\n  clerk:\n"
#define STATE BRAIN "    start: idle\n    states:\n      idle:\n"
#define CLERK \
    BRAIN "    start: idle\n" \
          "    variables: {pace: 3, armed: true, bell: point, boss: agent}\n" \
          "    states: {idle: {do: stand}}\n"

static void a_scene_and_c_define_the_same_brain(void **state) {
    (void)state;
    // clang-format off
    static const nfk_brain_line lines[] = {
        NFK_BRAIN_START("serve"),
        NFK_BRAIN_VARIABLE("armed", "flag", 1), NFK_BRAIN_VARIABLE("bell", "point", 0), NFK_BRAIN_VARIABLE("pace", "number", 3),
        NFK_BRAIN_STATE("alarm"),
            NFK_BRAIN_NODE(0, "sequence"),
                NFK_BRAIN_NODE(1, "move_to"), NFK_BRAIN_WORD("place", "bell"), NFK_BRAIN_WORD("speed", "pace"),
                NFK_BRAIN_NODE(1, "move_to"), NFK_BRAIN_WORD("place", "home"), NFK_BRAIN_NUMBER("speed", 2),
                NFK_BRAIN_NODE(1, "wait"), NFK_BRAIN_NUMBER(NULL, 2),
                NFK_BRAIN_NODE(1, "timeout"), NFK_BRAIN_NUMBER("seconds", 5),
                    NFK_BRAIN_NODE(2, "action"), NFK_BRAIN_WORD(NULL, "7"),
        NFK_BRAIN_STATE("serve"),
            NFK_BRAIN_NODE(0, "stand"),
        NFK_BRAIN_GO("alarm"),
            NFK_BRAIN_NODE(0, "all"),
                NFK_BRAIN_NODE(1, "not"), NFK_BRAIN_NODE(2, "was_hit"),
                NFK_BRAIN_NODE(1, "not"), NFK_BRAIN_NODE(2, "is_set"), NFK_BRAIN_WORD(NULL, "armed"),
        NFK_BRAIN_GO("alarm"), NFK_BRAIN_NODE(0, "heard_noise"),
    };
    // clang-format on
    nfk_world *world = world_from("yard.yaml", YARD);
    assert_int_equal(nfk_brain_set(world, "clerk", lines, COUNT_OF(lines), sizeof *lines, NULL), NFK_OK);
    const char *scene = BRAIN "    start: serve\n"
                              "    variables: {pace: 3, bell: point, armed: true}\n"
                              "    states:\n"
                              "      serve:\n"
                              "        transitions:\n"
                              "        - {to: alarm, when: {all: [{not: was_hit}, {not: {is_set: armed}}]}}\n"
                              "        - {to: alarm, when: {heard_noise: }}\n"
                              "        do: stand\n"
                              "      alarm:\n"
                              "        do:\n"
                              "          sequence:\n"
                              "          - move_to: {speed: pace, place: bell}\n"
                              "          - move_to: {place: home, speed: 7.2 km/h}\n"
                              "          - wait: 2\n"
                              "          - timeout: {do: [{action: '7'}], seconds: 5}\n";
    assert_int_equal(hash_of("yard.yaml", scene), nfk_world_hash(world));
    nfk_world_destroy(world);
}

static void only_the_order_of_lists_matters(void **state) {
    (void)state;
#define IDLE(transitions) "{start: a, states: {a: {transitions: [" transitions "]}, b: {}}}"
#define ONE_WAY IDLE("{to: b, when: was_hit}, {to: b, when: done}")
#define OTHER_WAY IDLE("{to: b, when: done}, {to: b, when: was_hit}")
    uint64_t hash = hash_of("yard.yaml", YARD "brains: {x: " ONE_WAY ", y: " OTHER_WAY "}\n"
                                              "waypoints: {p: [[1, 1]], q: [[2, 2]]}\n"
                                              "kinds: {k: {class: c, patrol: p}, l: {class: d, patrol: q}}");
    assert_int_equal(hash, hash_of("yard.yaml", YARD "kinds: {l: {class: d, patrol: q}, k: {class: c, patrol: p}}\n"
                                                     "waypoints: {q: [[2, 2]], p: [[1, 1]]}\n"
                                                     "brains: {y: " OTHER_WAY ", x: " ONE_WAY "}"));
    assert_int_not_equal(hash_of("yard.yaml", YARD "brains: {x: " ONE_WAY "}"),
                         hash_of("yard.yaml", YARD "brains: {x: " OTHER_WAY "}"));
}

static nfk_value variable_of(nfk_world *world, const char *agent, const char *name) {
    nfk_value value = {0};
    assert_int_equal(nfk_agent_get_variable(world, nfk_agent_find(world, agent), name, &value), NFK_OK);
    return value;
}

static void variables_come_from_brain_then_kind_then_agent(void **state) {
    (void)state;
    nfk_world *world =
        world_from("yard.yaml", CLERK "kinds: {clerk: {brain: clerk, variables: {pace: 2, boss: cy}}}\n"
                                      "agents:\n"
                                      "- {name: ann, at: [1, 1], brain: clerk}\n"
                                      "- {name: bob, at: [3, 1], kind: clerk,\n"
                                      "   variables: {pace: 18 km/h, armed: false, bell: [7, 8]}}\n"
                                      "- {name: cy, at: [5, 1], kind: clerk, brain: guard, ward: ann}\n");
    assert_true(variable_of(world, "ann", "pace").number == 3 && variable_of(world, "ann", "armed").is_set);
    assert_false(variable_of(world, "ann", "bell").is_set);
    assert_true(variable_of(world, "bob", "pace").number == 5 && !variable_of(world, "bob", "armed").is_set);
    assert_true(variable_of(world, "bob", "bell").point.x == 7 && variable_of(world, "bob", "bell").point.z == 8);
    assert_int_equal(variable_of(world, "bob", "boss").agent.id, nfk_agent_find(world, "cy").id);
    assert_int_equal(variable_of(world, "cy", "ward").agent.id, nfk_agent_find(world, "ann").id);
    nfk_world_destroy(world);
}

static void mistakes_of_form(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {BRAIN "    states: {idle: }",
         ":4: the brain \"clerk\" has no start state; did you mean to add \"start: idle\"?"},
        {BRAIN "    start: idle", ":4: the brain \"clerk\" has no \"states\""},
        {BRAIN "    stats: {}", ":5: unknown key \"stats\"; did you mean"},
        {STATE "        transition: []", ":8: unknown key \"transition\"; did you mean \"transitions\"?"},
        {STATE "        transitions: [{to: idle}]", ":8: the key \"when\" is missing"},
        {STATE "        do: [stand, scan]", ":8: a list is not a node; put it under \"sequence\""},
        {STATE "        do:\n          wait:\n          seconds: 2", ":10: a node is a map of one key"},
        {STATE "        do: {}", ":8: a node must be a word or a map of one key"},
        {STATE "        do: {move_to: [3, 4]}", ":8: a node cannot be a number; a point goes in a variable"},
        {STATE "        do: {move_to: {place: [3, 4]}}", ":8: place must be a number or a word; a point goes in"},
        {STATE "    variables: {bell: pont}", ":8: unknown type \"pont\"; did you mean \"point\"?"},
        {STATE "    variables: {bell: [1, 2]}", ":8: the variable \"bell\" needs a type"},
        {CLERK "agents: [{at: [1, 1], brain: clerk, variables: {pase: 1}}]",
         ":8: the brain \"clerk\" has no variable \"pase\"; did you mean \"pace\"?"},
        {CLERK "agents: [{at: [1, 1], brain: clerk, variables: {bell: 1}}]", ":8: bell must be [x, z] or [x, y, z]"},
        {CLERK "agents: [{at: [1, 1], brain: clerk, variables: {armed: 2}}]", ":8: armed must be true or false"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

// The core words the cause. The scene adds the line and the suggestion.
static void expect_fault(const char *text, const char *start, const char *part) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    assert_int_not_equal(import_text(world, "yard.yaml", text, NULL), NFK_OK);
    const char *message = nfk_world_error(world);
    if (strncmp(message, start, strlen(start)) != 0 || !strstr(message, part)) {
        fail_msg("\nexpected: %s ... %s\n but got: %s", start, part, message);
    }
    nfk_world_destroy(world);
}

#define SEQUENCE STATE "        do:\n          sequence:\n          - scan\n"

static void faults_that_the_core_finds_get_their_line(void **state) {
    (void)state;
    expect_fault(SEQUENCE "          - move_too: home", "yard.yaml:11: ", "\"move_too\"; did you mean \"move_to\"?");
    expect_fault(SEQUENCE "          - move_to: hom", "yard.yaml:11: ", "did you mean \"home\"?");
    expect_fault(SEQUENCE "          - wait:\n              secnds: 1", "yard.yaml:12: ", "did you mean \"seconds\"?");
    expect_fault(SEQUENCE "          - wait: bell\n    variables: {bell: point}", "yard.yaml:11: ", "number");
    expect_fault(SEQUENCE "        transitions:\n        - when: done\n          to: idel",
                 "yard.yaml:13: ", "did you mean \"idle\"?");
    expect_fault(BRAIN "    states: {idle: }\n    start: idel", "yard.yaml:6: ", "did you mean \"idle\"?");
}

static void one_child_is_written_the_same_way_under_every_node(void **state) {
    (void)state;
    static const char *const parents[] = {"try", "repeat", "crouch", "sequence", "race"};
    static const char *const children[] = {"stand", "{wait: 1}", "{timeout: {seconds: 1, do: stand}}"};
    static const char *const forms[] = {STATE "        do: {%s: [%s]}", STATE "        do: {%s: %s}",
                                        STATE "        do: {%s: {do: %s}}"};
    for (size_t i = 0; i < COUNT_OF(parents) * COUNT_OF(children); i++) {
        uint64_t hashes[COUNT_OF(forms)];
        for (size_t form = 0; form < COUNT_OF(forms); form++) {
            char scene[500];
            snprintf(scene, sizeof scene, forms[form], parents[i % COUNT_OF(parents)], children[i / COUNT_OF(parents)]);
            hashes[form] = hash_of("yard.yaml", scene);
            assert_int_equal(hashes[form], hashes[0]);
        }
    }
    // A variable that has a node's name is still the number of times.
    expect_fault(STATE "        do: {repeat: scan}\n    variables: {scan: 3}", "yard.yaml:8: ", "takes 1 node(s)");
}

static void nested_states_subtrees_and_spots_report_their_mistakes(void **state) {
    (void)state;
    expect_fault(STATE "        states: {inner: }", "yard.yaml:7: ", "did you mean to add \"start: inner\"?");
    expect_fault(STATE "        start: idle\n        states: {inner: }", "yard.yaml:8: ", "one of its own");
    expect_fault(STATE "        do: rset\n    subtrees: {rest: {do: stand}}",
                 "yard.yaml:8: ", "did you mean \"rest\"?");
    expect_fault(YARD "spots: [{tags: 'seat, meal', at: [1, 1]}]", "yard.yaml:3: ", "a tag is one word");
    expect_fault(YARD "agents: [{at: [1, 1], squad: red}]", "yard.yaml:3: ", "no brain cannot join a squad");
    expect_fault(YARD "agents: [{at: [1, 1], crouch: true}]", "yard.yaml:3: ", "\"crouched\"?");
}

static void a_brain_of_a_million_aliases_is_refused(void **state) {
    (void)state;
    char scene[2000] = STATE "        do:\n          sequence:\n          - &n0 scan\n";
    for (int i = 0; i < 20; i++) {
        size_t used = strlen(scene);
        snprintf(scene + used, sizeof scene - used, "          - &n%d {race: [*n%d, *n%d]}\n", i + 1, i, i);
    }
    expect_fault(scene, "yard.yaml:", "a brain may have at most 4096");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_and_c_define_the_same_brain),
        cmocka_unit_test(only_the_order_of_lists_matters),
        cmocka_unit_test(variables_come_from_brain_then_kind_then_agent),
        cmocka_unit_test(mistakes_of_form),
        cmocka_unit_test(faults_that_the_core_finds_get_their_line),
        cmocka_unit_test(one_child_is_written_the_same_way_under_every_node),
        cmocka_unit_test(nested_states_subtrees_and_spots_report_their_mistakes),
        cmocka_unit_test(a_brain_of_a_million_aliases_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
