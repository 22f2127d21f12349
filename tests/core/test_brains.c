// How brains run: trees, transitions, variables, the host's actions, and mistakes in a definition.
#include "minds.h"

#define FAILURE(depth) DO(depth, "failed")
#define COUNTERS \
    NFK_BRAIN_START("only"), NFK_BRAIN_VARIABLE("a", "number", 0), NFK_BRAIN_VARIABLE("b", "number", 0), \
        NFK_BRAIN_STATE("only")

typedef struct {
    nfk_world *world;
    nfk_agent agent;
} Subject;

static Subject make_subject(const nfk_brain_line *lines, uint32_t count) {
    nfk_world *world = make_room(10, -20, -20, 20, 20);
    if (nfk_brain_set(world, "test", lines, count, sizeof *lines, NULL)) fail_msg("%s", nfk_world_error(world));
    return (Subject){world, add_agent(world, armed_at(world, xz(0, 0), 1, "test"))};
}

#define SUBJECT(lines) make_subject(lines, COUNT_OF(lines))

static nfk_value value_of(Subject subject, const char *name) {
    nfk_value value;
    assert_ok(nfk_agent_get_variable(subject.world, subject.agent, name, &value));
    return value;
}

static void expect_counts(Subject subject, double seconds, int a, int b) {
    run_for(subject.world, seconds);
    assert_int_equal(value_of(subject, "a").number, a);
    assert_int_equal(value_of(subject, "b").number, b);
    nfk_world_destroy(subject.world);
}

// clang-format off
static void sequences_and_selectors_remember_their_place(void **state) {
    const nfk_brain_line sequence[] = {COUNTERS, DO(0, "sequence"), COUNT(1, "a"), WAIT(1, 1), COUNT(1, "b")};
    const nfk_brain_line selector[] = {COUNTERS, DO(0, "selector"),
        DO(1, "sequence"), COUNT(2, "a"), FAILURE(2), WAIT(1, 1), COUNT(1, "b")};
    expect_counts(SUBJECT(sequence), 1.5, 2, 1);
    expect_counts(SUBJECT(selector), 1.5, 2, 0);
}

static void a_parallel_waits_for_all_and_a_race_for_one(void **state) {
    const nfk_brain_line parallel[] = {COUNTERS, DO(0, "sequence"), DO(1, "parallel"), COUNT(2, "a"), WAIT(2, 1), COUNT(1, "b")};
    const nfk_brain_line race[] = {COUNTERS, DO(0, "sequence"), DO(1, "race"), WAIT(2, 9), WAIT(2, 0.5), COUNT(1, "b")};
    expect_counts(SUBJECT(parallel), 1.1, 1, 1);
    expect_counts(SUBJECT(race), 1.2, 0, 2);
}

static void timeouts_cooldowns_and_repeats_keep_count(void **state) {
    const nfk_brain_line timeout[] = {COUNTERS, DO(0, "selector"),
        DO(1, "timeout"), NFK_BRAIN_NUMBER(NULL, 1), DO(2, "repeat"), COUNT(3, "a"), COUNT(1, "b")};
    const nfk_brain_line cooldown[] = {COUNTERS, DO(0, "selector"), DO(1, "cooldown"), NFK_BRAIN_NUMBER(NULL, 1), COUNT(2, "a"), COUNT(1, "b")};
    const nfk_brain_line repeat[] = {COUNTERS, DO(0, "sequence"),
        DO(1, "repeat"), NFK_BRAIN_NUMBER("times", 3), COUNT(2, "a"), COUNT(1, "b"), WAIT(1, 9)};
    expect_counts(SUBJECT(timeout), 1.1, 10, 1);
    expect_counts(SUBJECT(cooldown), 2.5, 3, 22);
    expect_counts(SUBJECT(repeat), 2, 3, 1);
}

static void retrying_for_ever_takes_a_step_a_try(void **state) {
    const nfk_brain_line lines[] = {COUNTERS, DO(0, "repeat"), NFK_BRAIN_WORD("until", "success"),
        DO(1, "repeat"), NFK_BRAIN_WORD("until", "success"), DO(2, "sequence"), COUNT(3, "a"), FAILURE(3)};
    expect_counts(SUBJECT(lines), 2, 20, 0);
}

static void a_random_choice_is_even(void **state) {
    const nfk_brain_line lines[] = {COUNTERS, DO(0, "random"), COUNT(1, "a"), COUNT(1, "b")};
    Subject subject = SUBJECT(lines);
    run_for(subject.world, 100);
    assert_between(value_of(subject, "a").number, 440, 560);
    assert_true(value_of(subject, "a").number + value_of(subject, "b").number == 1000);
    nfk_world_destroy(subject.world);
}

static const nfk_brain_line SMITH[] = {
    NFK_BRAIN_START("work"), NFK_BRAIN_VARIABLE("alarm", "flag", 0), NFK_BRAIN_VARIABLE("forge", "point", 0),
    NFK_BRAIN_STATE("work"),
        DO(0, "sequence"), DO(1, "set"), NFK_BRAIN_WORD("variable", "forge"), NFK_BRAIN_WORD("value", "here"),
        DO(1, "action"), NFK_BRAIN_WORD("name", "hammer"),
    NFK_BRAIN_GO("run"), DO(0, "any"), DO(1, "was_hit"), DO(1, "is_set"), NFK_BRAIN_WORD(NULL, "alarm"),
    NFK_BRAIN_GO("rest"), DO(0, "done"),
    NFK_BRAIN_STATE("run"), DO(0, "action"), NFK_BRAIN_WORD("name", "sprint"),
    NFK_BRAIN_STATE("rest"),
};

static void two_signals_move_only_one_state(void **state) {
    const nfk_brain_line lines[] = {
        NFK_BRAIN_START("first"),
        NFK_BRAIN_STATE("first"), DO(0, "sequence"), DO(1, "raise"), NFK_BRAIN_WORD(NULL, "x"), DO(1, "raise"), NFK_BRAIN_WORD(NULL, "y"),
        NFK_BRAIN_GO("second"), DO(0, "signal"), NFK_BRAIN_WORD(NULL, "x"),
        NFK_BRAIN_STATE("second"), NFK_BRAIN_GO("third"), DO(0, "signal"), NFK_BRAIN_WORD(NULL, "y"),
        NFK_BRAIN_STATE("third"),
    };
    Subject subject = SUBJECT(lines);
    run_for(subject.world, 2);
    assert_string_equal(state_of(subject.world, subject.agent), "second");
    assert_ok(nfk_agent_signal(subject.world, subject.agent, "y"));
    run_for(subject.world, 0.1);
    assert_string_equal(state_of(subject.world, subject.agent), "third");
    nfk_world_destroy(subject.world);
}

static void mistakes_name_their_line_and_change_nothing(void **state) {
    const struct {
        nfk_brain_line lines[6];
        uint32_t count, line;
        const char *words, *choice;
    } cases[] = {
        {{NFK_BRAIN_START("a"), NFK_BRAIN_STATE("a"), DO(0, "wiat")}, 3, 2, "unknown node \"wiat\"", "wait\n"},
        {{NFK_BRAIN_START("b"), NFK_BRAIN_STATE("a")}, 2, 0, "unknown state \"b\"", "a\n"},
        {{NFK_BRAIN_STATE("a")}, 1, 0, "no start state", ""},
        {{NFK_BRAIN_START("a"), NFK_BRAIN_STATE("a"), NFK_BRAIN_STATE("a")}, 3, 2, "duplicate state", ""},
        {{NFK_BRAIN_START("a"), NFK_BRAIN_STATE("a"), DO(0, "wait"), NFK_BRAIN_NUMBER("secs", 1)}, 4, 3, "unknown key", "seconds\n"},
        {{NFK_BRAIN_START("a"), NFK_BRAIN_STATE("a"), DO(0, "wait")}, 3, 2, "needs \"seconds\"", ""},
        {{NFK_BRAIN_START("a"), NFK_BRAIN_VARIABLE("v", "flag", 0), NFK_BRAIN_STATE("a"), DO(0, "wait"), NFK_BRAIN_WORD(NULL, "v")}, 5, 4, "another type", ""},
        {{NFK_BRAIN_START("a"), NFK_BRAIN_STATE("a"), NFK_BRAIN_GO("a"), DO(0, "attack")}, 4, 3, "no condition", ""},
        {{NFK_BRAIN_START("a"), NFK_BRAIN_STATE("a"), DO(0, "sequence")}, 3, 2, "from 1 to 30", ""},
        {{NFK_BRAIN_START("a"), NFK_BRAIN_STATE("a"), DO(0, "stand"), DO(0, "stand")}, 4, 3, "one root", ""},
    };
    // clang-format on
    Subject subject = SUBJECT(SMITH);
    uint64_t hash = nfk_world_hash(subject.world);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        nfk_brain_fault fault;
        nfk_status status =
            nfk_brain_set(subject.world, "test", cases[i].lines, cases[i].count, sizeof(nfk_brain_line), &fault);
        assert_int_equal(status, NFK_INVALID);
        assert_int_equal(fault.line, cases[i].line);
        assert_non_null(strstr(nfk_world_error(subject.world), cases[i].words));
        assert_non_null(strstr(fault.choices, cases[i].choice));
    }
    assert_int_equal(nfk_world_hash(subject.world), hash);
    nfk_world_destroy(subject.world);
}

static void assert_event(nfk_world *world, uint32_t index, uint32_t type, const char *name) {
    const nfk_event *event = nfk_event_at(nfk_world_events(world), index);
    assert_int_equal(event->type, type);
    assert_string_equal(nfk_symbol_text(world, event->name), name);
}

static void leaving_a_state_cancels_its_action_once_and_first(void **state) {
    Subject subject = SUBJECT(SMITH);
    nfk_world *world = subject.world;
    uint32_t ticket = await_event(world, NFK_EVENT_ACTION, 1).ticket;
    assert_int_equal(run_for(world, 5).events[NFK_EVENT_ACTION], 0);
    assert_ok(nfk_agent_set_variable(world, subject.agent, "alarm", &(nfk_value){NFK_VALUE_FLAG, .is_set = 1}));
    assert_ok(nfk_world_step(world));
    assert_int_equal(nfk_world_events(world).count, 3);
    assert_event(world, 0, NFK_EVENT_CANCELLED, "hammer");
    assert_event(world, 1, NFK_EVENT_STATE, "run");
    assert_event(world, 2, NFK_EVENT_ACTION, "sprint");
    assert_int_equal(nfk_agent_finish_action(world, subject.agent, ticket, 1), NFK_STALE);
    assert_int_equal(run_for(world, 5).events[NFK_EVENT_CANCELLED], 0);
    assert_ok(nfk_agent_damage(world, subject.agent, 100, (nfk_agent){0}));
    assert_int_equal(run_for(world, 5).events[NFK_EVENT_CANCELLED], 1);
    nfk_world_destroy(world);
}

static void it_explains_what_it_does_and_why(void **state) {
    Subject subject = SUBJECT(SMITH);
    nfk_thought thought;
    nfk_transition transition;
    uint32_t count;
    run_for(subject.world, 1);
    assert_ok(nfk_agent_get_thought(subject.world, subject.agent, &thought, sizeof thought));
    assert_string_equal(thought.running, "sequence > action hammer");
    assert_ok(nfk_agent_damage(subject.world, subject.agent, 1, (nfk_agent){0}));
    run_for(subject.world, 1);
    assert_ok(nfk_agent_get_transitions(subject.world, subject.agent, &transition, 1, sizeof transition, &count));
    assert_int_equal(count, 1);
    assert_string_equal(transition.cause, "was_hit");
    assert_string_equal(nfk_symbol_text(subject.world, transition.from), "work");
    assert_near(transition.time, 1.2, 1e-9);
    nfk_world_destroy(subject.world);
}

static void it_names_the_action_that_failed(void **state) {
    const nfk_brain_line lines[] = {NFK_BRAIN_START("a"), NFK_BRAIN_VARIABLE("bell", "point", 0), NFK_BRAIN_STATE("a"),
                                    DO(0, "move_to"), NFK_BRAIN_WORD(NULL, "bell")};
    Subject subject = SUBJECT(lines);
    nfk_thought thought;
    run_for(subject.world, 1);
    assert_ok(nfk_agent_get_thought(subject.world, subject.agent, &thought, sizeof thought));
    assert_string_equal(thought.failed, "move_to bell");
    nfk_world_destroy(subject.world);
}

static void an_answered_action_ends_even_across_a_save(void **state) {
    Subject subject = SUBJECT(SMITH);
    uint32_t ticket = await_event(subject.world, NFK_EVENT_ACTION, 1).ticket;
    nfk_world *copy = reload(subject.world);
    assert_ok(nfk_agent_finish_action(copy, subject.agent, ticket, 1));
    assert_int_equal(run_for(copy, 1).events[NFK_EVENT_CANCELLED], 0);
    assert_string_equal(state_of(copy, subject.agent), "rest");
    nfk_world_destroy(copy);
    nfk_world_destroy(subject.world);
}

static void a_replaced_brain_keeps_states_and_variables_by_name(void **state) {
    const nfk_brain_line kept[] = {NFK_BRAIN_VARIABLE("new", "number", 7), NFK_BRAIN_VARIABLE("forge", "point", 0),
                                   NFK_BRAIN_START("idle"), NFK_BRAIN_STATE("idle"), NFK_BRAIN_STATE("work")};
    const nfk_brain_line unlike[] = {NFK_BRAIN_START("sleep"), NFK_BRAIN_STATE("sleep")};
    Subject subject = SUBJECT(SMITH);
    nfk_agent guard = add_agent(subject.world, armed_at(subject.world, xz(5, 5), 1, "guard"));
    nfk_checkpoint *before;
    run_for(subject.world, 1);
    assert_ok(nfk_checkpoint_create(subject.world, &before));
    assert_ok(nfk_checkpoint_take(before));
    assert_ok(SET_BRAIN(subject.world, "test", kept));
    assert_int_equal(run_for(subject.world, 1).events[NFK_EVENT_CANCELLED], 1);
    assert_string_equal(state_of(subject.world, subject.agent), "work");
    assert_true(value_of(subject, "forge").is_set && value_of(subject, "new").number == 7);
    assert_ok(SET_BRAIN(subject.world, "test", unlike));
    assert_string_equal(state_of(subject.world, subject.agent), "sleep");
    assert_string_equal(state_of(subject.world, guard), "patrol");
    assert_ok(nfk_checkpoint_restore(before));
    assert_int_equal(nfk_brain_get(subject.world, "test", NULL, 0, 0), COUNT_OF(SMITH));
    assert_int_equal(nfk_agent_set_variable(subject.world, subject.agent, "alarm", &(nfk_value){0}), NFK_INVALID);
    nfk_checkpoint_destroy(before);
    nfk_world_destroy(subject.world);
}

// One line of a stock brain is replaced by another at random. The result must be refused, or else run and save.
static void scrambled_definitions_never_crash(void **state) {
    static nfk_brain_line lines[NFK_MAX_BRAIN_LINES];
    Random random = {7};
    int accepted = 0;
    for (uint32_t round = 0; round < 600; round++) {
        nfk_world *world = make_room(10, -20, -20, 20, 20);
        uint32_t count = nfk_brain_get(world, nfk_brain_name(world, round % 5), lines, COUNT_OF(lines), sizeof *lines);
        nfk_brain_line *changed = &lines[random_below(&random, count)];
        uint32_t depth = changed->depth;
        *changed = lines[random_below(&random, count)];
        changed->depth = round % 2 ? depth : changed->depth;
        if (nfk_brain_set(world, "test", lines, count, sizeof *lines, NULL) == NFK_OK) {
            accepted++;
            for (uint32_t team = 1; team <= 2; team++)
                add_agent(world, armed_at(world, xz(4.0 * team, 0), team, "test"));
            run_for(world, 4);
            nfk_world_destroy(reload(world));
        }
        nfk_world_destroy(world);
    }
    assert_in_range(accepted, 30, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sequences_and_selectors_remember_their_place),
        cmocka_unit_test(a_parallel_waits_for_all_and_a_race_for_one),
        cmocka_unit_test(timeouts_cooldowns_and_repeats_keep_count),
        cmocka_unit_test(retrying_for_ever_takes_a_step_a_try),
        cmocka_unit_test(a_random_choice_is_even),
        cmocka_unit_test(two_signals_move_only_one_state),
        cmocka_unit_test(mistakes_name_their_line_and_change_nothing),
        cmocka_unit_test(leaving_a_state_cancels_its_action_once_and_first),
        cmocka_unit_test(it_explains_what_it_does_and_why),
        cmocka_unit_test(it_names_the_action_that_failed),
        cmocka_unit_test(an_answered_action_ends_even_across_a_save),
        cmocka_unit_test(a_replaced_brain_keeps_states_and_variables_by_name),
        cmocka_unit_test(scrambled_definitions_never_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
