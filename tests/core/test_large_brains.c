// What lets a brain grow: subtrees, nested states, transitions from any state, utility, and comparing variables.
#include "minds.h"

#define IS(depth, variable, value) DO(depth, "equals"), USING("variable", variable), WITH("value", value)

static nfk_world *world;
static nfk_agent agent;

#define BEGIN(lines) \
    do { \
        world = make_room(10, -20, -20, 20, 20); \
        DEFINE_BRAIN(world, "test", lines); \
        agent = add_agent(world, armed_at(world, xz(0, 0), 1, "test")); \
    } while (0)

static int end(void **state) {
    nfk_world_destroy(world);
    return 0;
}

static double number(const char *name) {
    return variable_named(world, agent, name).number;
}

static void expect_refusal(const nfk_brain_line *lines, uint32_t count, uint32_t line, const char *message) {
    nfk_brain_fault fault;
    assert_int_equal(nfk_brain_set(world, "bad", lines, count, sizeof *lines, &fault), NFK_INVALID);
    if (!strstr(nfk_world_error(world), message)) fail_msg("%s", nfk_world_error(world));
    assert_int_equal(fault.line, line);
}

#define REFUSED(line, message, ...) \
    expect_refusal((nfk_brain_line[]){ONE_STATE, __VA_ARGS__}, \
                   sizeof((nfk_brain_line[]){ONE_STATE, __VA_ARGS__}) / sizeof(nfk_brain_line), line, message)

// clang-format off
static void a_subtree_takes_parameters_and_each_use_has_its_own_progress(void **state) {
    const nfk_brain_line lines[] = {
        NUMBER("a"), NUMBER("b"), ONE_STATE,
            DO(0, "parallel"),
                DO(1, "every"), USING(NULL, "a"),
                DO(1, "every"), USING("counter", "b"), WITH("seconds", 2),
        NFK_BRAIN_SUBTREE("every"), NFK_BRAIN_NEEDS("counter"), WITH("seconds", 0.4),
            DO(0, "repeat"), DO(1, "sequence"), DO(2, "wait"), USING(NULL, "seconds"), DO(2, "bump"), USING(NULL, "counter"),
        NFK_BRAIN_SUBTREE("bump"), NFK_BRAIN_NEEDS("it"), COUNT(0, "it")};
    BEGIN(lines);
    run_for(world, 1.2);
    assert_string_equal(thought_of(world, agent).running,
                        "parallel > every: repeat > sequence > wait, every: repeat > sequence > wait");
    expect_to_survive_a_save(world, 38);
    assert_int_equal(number("a"), 10);
    assert_int_equal(number("b"), 2);
}

static void mistakes_are_refused_at_their_line(void **state) {
    world = make_room(10, 0, 0, 9, 9);
    REFUSED(4, "uses itself", DO(0, "loop"), NFK_BRAIN_SUBTREE("loop"), DO(0, "loop"));
    REFUSED(2, "needs \"where\"", DO(0, "go"), NFK_BRAIN_SUBTREE("go"), NFK_BRAIN_NEEDS("where"), DO(0, "stand"));
    REFUSED(3, "\"nowhere\" is unknown", DO(0, "go"), USING(NULL, "nowhere"),
            NFK_BRAIN_SUBTREE("go"), NFK_BRAIN_NEEDS("where"), DO(0, "move_to"), USING(NULL, "where"));
    REFUSED(2, "has no nodes", NFK_BRAIN_SUBTREE("empty"));
    REFUSED(2, "unknown state", NFK_BRAIN_SUBSTATE("inner", "outer"));
    REFUSED(2, "belongs under \"utility\"", DO(0, "option"), DO(1, "stand"));
    REFUSED(3, "only \"option\"", DO(0, "utility"), DO(1, "stand"));
    REFUSED(2, "belongs under \"pick\"", DO(0, "ring"));
    REFUSED(2, "needs a source", DO(0, "occupy"), DO(1, "path"));
    REFUSED(3, "no source or measure", DO(0, "occupy"), DO(1, "stand"), DO(1, "ring"));
    REFUSED(4, "picks an agent", DO(0, "pick"), USING("into", "target"), DO(1, "ring"));
    REFUSED(4, "a target is an enemy", DO(0, "pick"), USING("into", "target"), DO(1, "allies"));
    REFUSED(4, "ends with its tree", DO(0, "utility"), DO(1, "option"), DO(2, "chance"));
    REFUSED(4, "under \"sequence\"", DO(0, "occupy"), DO(1, "ring"), DO(1, "crouch"), DO(1, "attack"));
    REFUSED(2, "more than \"max\"", DO(0, "distance"), WITH("min", 8), WITH("max", 2));
    REFUSED(2, "must differ", DO(0, "distance"), WITH("best", 0));
    REFUSED(2, "\"curve\" needs", DO(0, "distance"), USING("curve", "root"));
}

static void subtrees_cannot_blow_a_brain_up(void **state) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "stand"};
    nfk_brain_line lines[64] = {ONE_STATE, DO(0, "a")};
    uint32_t count = 3;
    for (uint32_t i = 0; i + 1 < COUNT_OF(names); i++) {
        const nfk_brain_line twice[] = {NFK_BRAIN_SUBTREE(names[i]), DO(0, "race"), DO(1, names[i + 1]), DO(1, names[i + 1])};
        for (uint32_t k = 0; k < COUNT_OF(twice); k++) lines[count++] = twice[k];
    }
    world = make_room(10, 0, 0, 9, 9);
    assert_int_equal(nfk_brain_set(world, "huge", lines, count, sizeof *lines, NULL), NFK_INVALID);
    assert_non_null(strstr(nfk_world_error(world), "more than 4096 nodes"));
}

static void a_brain_may_use_the_names_of_newer_places_and_nodes(void **state) {
    const nfk_brain_line lines[] = {NFK_BRAIN_VARIABLE("spot", "point", 0), NUMBER("ally"), ONE_STATE,
        DO(0, "sequence"), DO(1, "set"), USING("variable", "spot"), USING("value", "home"), DO(1, "near"), USING(NULL, "spot"), DO(1, "cover"),
        NFK_BRAIN_SUBTREE("cover"), COUNT(0, "ally")};
    BEGIN(lines);
    run_for(world, 0.1);
    assert_int_equal(number("ally"), 1);
}

static void transitions_from_any_state_rank_the_states(void **state) {
    const nfk_brain_line lines[] = {NFK_BRAIN_START("low"), NUMBER("level"), NUMBER("entries"),
        NFK_BRAIN_GO("high"), DO(0, "above"), USING("variable", "level"), WITH("value", 2),
        NFK_BRAIN_GO("middle"), DO(0, "above"), USING("variable", "level"), WITH("value", 1),
        NFK_BRAIN_STATE("low"), NFK_BRAIN_STATE("middle"),
        NFK_BRAIN_STATE("high"), DO(0, "sequence"), COUNT(1, "entries"), DO(1, "stand")};
    BEGIN(lines);
    set_number(world, agent, "level", 3);
    assert_int_equal(run_for(world, 2).events[NFK_EVENT_STATE], 1);
    assert_int_equal(number("entries"), 1);
    set_number(world, agent, "level", 1.5);
    run_for(world, 1);
    nfk_world *later = reload_in_another_release(world);
    nfk_transition last;
    uint32_t count;
    assert_ok(nfk_agent_get_transitions(later, agent, &last, 1, sizeof last, &count));
    assert_string_equal(nfk_symbol_text(later, last.from), "high");
    assert_string_equal(nfk_symbol_text(later, last.to), "middle");
    nfk_world_destroy(later);
}

static const nfk_brain_line NESTED[] = {NFK_BRAIN_START("busy"), NUMBER("steps"), NUMBER("shifts"),
    DO(0, "repeat"), COUNT(1, "steps"),
    NFK_BRAIN_STATE("busy"), DO(0, "sequence"), COUNT(1, "shifts"), DO(1, "action"), USING(NULL, "hum"),
    NFK_BRAIN_GO("idle"), DO(0, "after"), WITH(NULL, 3),
        NFK_BRAIN_SUBSTATE("left", "busy"), WAIT(0, 0.5), NFK_BRAIN_GO("right"), DO(0, "done"),
        NFK_BRAIN_SUBSTATE("right", "busy"), NFK_BRAIN_GO("left"), DO(0, "after"), WITH(NULL, 0.5),
        NFK_BRAIN_START("right"),
    NFK_BRAIN_STATE("idle"), NFK_BRAIN_GO("left"), DO(0, "signal"), USING(NULL, "back")};

static void an_outer_state_runs_on_while_its_substates_change(void **state) {
    BEGIN(NESTED);
    assert_string_equal(state_of(world, agent), "right");
    Tally tally = run_for(world, 2);
    assert_true(tally.events[NFK_EVENT_STATE] >= 3 && tally.events[NFK_EVENT_CANCELLED] == 0);
    expect_to_survive_a_save(world, 9);
    assert_string_not_equal(state_of(world, agent), "idle");
    assert_int_equal(run_for(world, 0.1).events[NFK_EVENT_CANCELLED], 1);
    assert_string_equal(state_of(world, agent), "idle");
    assert_int_equal(number("shifts"), 1);
    assert_ok(nfk_agent_signal(world, agent, "back"));
    nfk_event hum = await_event(world, NFK_EVENT_ACTION, 0.1);
    assert_string_equal(state_of(world, agent), "left");
    assert_ok(nfk_agent_finish_action(world, agent, hum.ticket, 1));
    run_for(world, 2.9);
    assert_string_not_equal(state_of(world, agent), "idle");
    assert_int_equal(number("shifts"), 3);
    assert_int_equal(number("steps"), 60);
}

static void a_state_that_gains_substates_keeps_its_agents(void **state) {
    const nfk_brain_line plain[] = {NFK_BRAIN_START("busy"), NFK_BRAIN_STATE("busy")};
    BEGIN(plain);
    run_for(world, 10);
    DEFINE_BRAIN(world, "test", NESTED);
    assert_string_equal(state_of(world, agent), "right");
    run_for(world, 2);
    assert_string_not_equal(state_of(world, agent), "idle");
}

static const nfk_brain_line NEEDS[] = {NUMBER("hunger"), NUMBER("starts"), NUMBER("closed"), ONE_STATE,
    DO(0, "utility"), WITH("inertia", 0.2),
        DO(1, "option"),
            DO(2, "value"), USING("of", "hunger"), WITH("best", 100), USING("curve", "square"),
            DO(2, "sequence"), COUNT(3, "starts"), IS(3, "closed", 0), DO(3, "action"), USING(NULL, "eat"),
        DO(1, "option"), DO(2, "value"), WITH(NULL, 0.25), DO(2, "action"), USING(NULL, "work")};
// clang-format on

static bool is_eating_at(double hunger) {
    set_number(world, agent, "hunger", hunger);
    run_for(world, 0.2);
    return strstr(thought_of(world, agent).running, "action eat");
}

static void a_utility_follows_its_curves_with_inertia(void **state) {
    BEGIN(NEEDS);
    assert_false(is_eating_at(49));
    assert_false(is_eating_at(66));
    assert_true(is_eating_at(68));
    assert_true(is_eating_at(23));
    nfk_brain_part parts[16];
    uint32_t count;
    uint64_t hash = nfk_world_hash(world);
    assert_ok(nfk_agent_get_brain_parts(world, agent, parts, COUNT_OF(parts), sizeof *parts, &count));
    assert_int_equal(nfk_world_hash(world), hash);
    assert_int_equal(count, 12);
    assert_true(parts[3].is_option && parts[3].active && parts[9].is_option && !parts[9].active);
    assert_near(parts[3].score, 0.23 * 0.23, 1e-9);
    assert_near(parts[9].score, 0.25, 1e-9);
    assert_false(is_eating_at(22));
}

static void an_option_that_fails_waits_before_it_is_tried_again(void **state) {
    BEGIN(NEEDS);
    set_number(world, agent, "closed", 1);
    assert_false(is_eating_at(100));
    assert_string_equal(thought_of(world, agent).running, "utility > option > action work");
    expect_to_survive_a_save(world, 48);
    assert_int_equal(number("starts"), 3);
}

static void variables_compare_and_ramp(void **state) {
    // clang-format off
    const nfk_brain_line lines[] = {NUMBER("a"), NFK_BRAIN_VARIABLE("b", "number", 3), NFK_BRAIN_VARIABLE("p", "point", 0),
        NFK_BRAIN_START("rise"), NFK_BRAIN_STATE("there"), NFK_BRAIN_STATE("rise"),
            DO(0, "sequence"),
                DO(1, "ramp"), USING("variable", "a"), USING("to", "b"), WITH("rate", 2),
                DO(1, "set"), USING("variable", "p"), USING("value", "here"),
        NFK_BRAIN_GO("there"), DO(0, "all"),
            DO(1, "equals"), USING("variable", "a"), USING("value", "b"),
            DO(1, "value"), USING("of", "a"), USING("min", "b"),
            DO(1, "equals"), USING("variable", "p"), USING("value", "home")};
    // clang-format on
    BEGIN(lines);
    assert_near(await_event(world, NFK_EVENT_STATE, 5).time, 1.6, 0.11);
}

// Each state has a random parent, tree and transitions. The validators check the trees' cells after every step.
static void random_nested_brains_run_and_save(void **state) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g"};
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        nfk_brain_line lines[160] = {NFK_BRAIN_START("a"),    NFK_BRAIN_SUBTREE("nap"), NFK_BRAIN_NEEDS("long"),
                                     DO(0, "crouch"),         DO(1, "action"),          USING("name", "nap"),
                                     USING("seconds", "long")};
        uint32_t count = 7;
        for (uint32_t i = 0; i < COUNT_OF(names); i++) {
            uint32_t parent = random_below(&random, i + 1);
            const char *to = names[random_below(&random, COUNT_OF(names))];
            double seconds = random_between(&random, 0.1, 1);
            // clang-format off
            const nfk_brain_line own[] = {{parent < i ? NFK_LINE_SUBSTATE : NFK_LINE_STATE, 0, names[i], names[parent], 0},
                DO(0, "utility"), DO(1, "option"), DO(2, "chance"), DO(2, "nap"), WITH(NULL, seconds),
                                  DO(1, "option"), DO(2, "chance"), DO(2, "occupy"), DO(3, "ring"), DO(3, "nap"), WITH(NULL, 1),
                NFK_BRAIN_GO(to), DO(0, "all"), DO(1, "after"), WITH(NULL, seconds), DO(1, "chance"), WITH("max", 0.3)};
            // clang-format on
            for (uint32_t k = 0; k < COUNT_OF(own); k++) lines[count++] = own[k];
        }
        world = make_room(10, -20, -20, 20, 20);
        assert_ok(nfk_brain_set(world, "test", lines, count, sizeof *lines, NULL));
        for (int i = 0; i < 3; i++) agent = add_agent(world, armed_at(world, xz(2 * i, 0), 1, "test"));
        for (int round = 0; round < 4; round++) expect_to_survive_a_save(world, 13);
        assert_ok(nfk_agent_pause_brain(world, agent, 1));
        assert_false(claim_of(world, agent).is_held || vitals_of(world, agent).crouched);
        nfk_world_destroy(world);
    }
}

static void an_option_that_cannot_start_does_not_interrupt(void **state) {
    // clang-format off
    const nfk_brain_line lines[] = {NUMBER("open"), ONE_STATE,
        DO(0, "utility"),
            DO(1, "option"), DO(2, "value"), WITH(NULL, 4), DO(2, "use"), USING("tag", "bed"), DO(3, "stand"),
            DO(1, "option"), DO(2, "value"), WITH(NULL, 3), DO(2, "token"), USING("name", "t"), USING("limit", "open"), DO(3, "stand"),
            DO(1, "option"), DO(2, "value"), WITH(NULL, 2), DO(2, "sequence"), IS(3, "open", 1), DO(3, "stand"),
            DO(1, "option"), DO(2, "value"), WITH(NULL, 1), DO(2, "action"), USING(NULL, "work")};
    // clang-format on
    BEGIN(lines);
    Tally tally = run_for(world, 7);
    assert_true(tally.events[NFK_EVENT_ACTION] == 1 && tally.events[NFK_EVENT_CANCELLED] == 0);
    nfk_spot_def bed = nfk_spot_defaults();
    bed.tags = "bed";
    assert_ok(nfk_spot_create(world, &bed, NULL));
    assert_int_equal(run_for(world, 2.3).events[NFK_EVENT_CANCELLED], 1);
    assert_true(claim_of(world, agent).is_held);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_subtree_takes_parameters_and_each_use_has_its_own_progress, end),
        cmocka_unit_test_teardown(mistakes_are_refused_at_their_line, end),
        cmocka_unit_test_teardown(subtrees_cannot_blow_a_brain_up, end),
        cmocka_unit_test_teardown(a_brain_may_use_the_names_of_newer_places_and_nodes, end),
        cmocka_unit_test_teardown(transitions_from_any_state_rank_the_states, end),
        cmocka_unit_test_teardown(an_outer_state_runs_on_while_its_substates_change, end),
        cmocka_unit_test_teardown(a_state_that_gains_substates_keeps_its_agents, end),
        cmocka_unit_test_teardown(a_utility_follows_its_curves_with_inertia, end),
        cmocka_unit_test_teardown(an_option_that_fails_waits_before_it_is_tried_again, end),
        cmocka_unit_test_teardown(variables_compare_and_ramp, end),
        cmocka_unit_test(random_nested_brains_run_and_save),
        cmocka_unit_test_teardown(an_option_that_cannot_start_does_not_interrupt, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
