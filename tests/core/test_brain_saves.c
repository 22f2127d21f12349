// Brains across releases: what the durable section keeps, and what the validator refuses.
#include <stdio.h>

#include "brain/nodes/node.h"
#include "save/container.h"
#include "support.h"

#define DO NFK_BRAIN_NODE
#define WITH NFK_BRAIN_NUMBER
#define USING NFK_BRAIN_WORD
#define COUNT(depth, variable) DO(depth, "add"), USING("variable", variable)

// It has every kind of progress and of variable, and never walks, so its future depends on no other area's restart.
// clang-format off
static const nfk_brain_line CLERK[] = {
    NFK_BRAIN_START("work"),
    NFK_BRAIN_VARIABLE("a", "number", 0), NFK_BRAIN_VARIABLE("desk", "point", 0), NFK_BRAIN_VARIABLE("tired", "flag", 1),
    NFK_BRAIN_VARIABLE("boss", "agent", 0), NFK_BRAIN_VARIABLE("b", "number", -2.5),
    NFK_BRAIN_STATE("work"),
        DO(0, "sequence"),
            DO(1, "set"), USING("variable", "desk"), USING("value", "here"),
            DO(1, "parallel"),
                COUNT(2, "a"),
                DO(2, "wait"), WITH("seconds", 0.7),
                DO(2, "repeat"), WITH("times", 3),
                    DO(3, "try"), DO(4, "action"), USING("name", "stamp"), WITH("seconds", 0.6),
            DO(1, "random"),
                DO(2, "wait"), WITH("seconds", 0.3),
                DO(2, "selector"), DO(3, "timeout"), WITH("seconds", 0.5), DO(4, "scan"), COUNT(3, "b"),
            DO(1, "raise"), USING("name", "bell"),
    NFK_BRAIN_GO("rest"), DO(0, "any"), DO(1, "was_hit"), DO(1, "signal"), USING("name", "bell"),
    NFK_BRAIN_STATE("rest"),
        DO(0, "selector"),
            DO(1, "cooldown"), WITH("seconds", 4), DO(2, "sequence"), COUNT(3, "b"), DO(3, "clear"), USING("variable", "tired"),
            DO(1, "face"), USING("place", "noise"),
            DO(1, "race"), DO(2, "look_around"), WITH("seconds", 0.4), DO(2, "action"), USING("name", "yawn"),
    NFK_BRAIN_GO("work"), DO(0, "done"),
};
// clang-format on

// Releases may number the same text differently.
#define assert_same_symbol(a, b) assert_string_equal(nfk_symbol_text(world, a), nfk_symbol_text(copy, b))

static void assert_same_variables(nfk_world *world, nfk_world *copy, nfk_agent agent, const char *brain) {
    static nfk_brain_line lines[NFK_MAX_BRAIN_LINES];
    uint32_t count = nfk_brain_get(world, brain, lines, COUNT_OF(lines), sizeof *lines);
    assert_int_equal(nfk_brain_get(copy, brain, NULL, 0, 0), count);
    for (uint32_t i = 0; i < count; i++) {
        if (lines[i].type != NFK_LINE_VARIABLE) continue;
        nfk_value a;
        nfk_value b;
        assert_ok(nfk_agent_get_variable(world, agent, lines[i].name, &a));
        assert_ok(nfk_agent_get_variable(copy, agent, lines[i].name, &b));
        assert_true(a.is_set == b.is_set && a.number == b.number && a.agent.id == b.agent.id);
        assert_true(distance3(a.point, b.point) == 0);
    }
}

static void assert_same_transitions(nfk_world *world, nfk_world *copy, nfk_agent agent) {
    nfk_transition a[NFK_MAX_TRANSITIONS];
    nfk_transition b[NFK_MAX_TRANSITIONS];
    uint32_t counts[2];
    assert_ok(nfk_agent_get_transitions(world, agent, a, COUNT_OF(a), sizeof *a, &counts[0]));
    assert_ok(nfk_agent_get_transitions(copy, agent, b, COUNT_OF(b), sizeof *b, &counts[1]));
    assert_int_equal(counts[0], counts[1]);
    for (uint32_t i = 0; i < counts[0]; i++) {
        assert_true(a[i].time == b[i].time);
        assert_same_symbol(a[i].from, b[i].from);
        assert_same_symbol(a[i].to, b[i].to);
        assert_string_equal(a[i].cause, b[i].cause);
    }
}

static void assert_same_brains(nfk_world *world, nfk_world *copy) {
    const Entities *entities = nf_entities_of(world);
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        nfk_agent agent = handle_of(entities, slot);
        nfk_thought a;
        nfk_thought b;
        assert_ok(nfk_agent_get_thought(world, agent, &a, sizeof a));
        assert_ok(nfk_agent_get_thought(copy, agent, &b, sizeof b));
        assert_true(a.since == b.since && a.paused == b.paused && a.target.id == b.target.id);
        assert_same_symbol(a.brain, b.brain);
        assert_same_symbol(a.state, b.state);
        assert_same_symbol(a.zone, b.zone);
        assert_string_equal(a.running, b.running);
        assert_string_equal(a.failed, b.failed);
        assert_same_transitions(world, copy, agent);
        assert_same_variables(world, copy, agent, nfk_symbol_text(world, a.brain));
    }
}

static void assert_same_events(const nfk_world *world, const nfk_world *copy) {
    assert_int_equal(nfk_world_events(world).count, nfk_world_events(copy).count);
    for (uint32_t i = 0; i < nfk_world_events(world).count; i++) {
        const nfk_event *a = nfk_event_at(nfk_world_events(world), i);
        const nfk_event *b = nfk_event_at(nfk_world_events(copy), i);
        assert_true(a->type == b->type && a->who.id == b->who.id && a->ticket == b->ticket);
        assert_same_symbol(a->name, b->name);
    }
}

// Answers a third of the last step's actions at once, so that some answers are waiting when the world is saved.
static void answer_some_actions(nfk_world *world) {
    for (uint32_t i = 0; i < nfk_world_events(world).count; i++) {
        nfk_event event = *nfk_event_at(nfk_world_events(world), i);
        if (event.type == NFK_EVENT_ACTION && event.ticket % 3 == 0) {
            assert_ok(nfk_agent_finish_action(world, event.who, event.ticket, event.ticket % 2));
        }
    }
}

static nfk_world *make_office(uint32_t steps) {
    nfk_world *world = make_room(10, -20, -20, 20, 20);
    assert_ok(SET_BRAIN(world, "clerk", CLERK));
    nfk_agent boss = add_agent(world, member_at(world, xz(9, 9), 1));
    for (int i = 0; i < 2; i++) {
        nfk_agent clerk = add_agent(world, armed_at(world, xz(3 * i + 1, -2), 1, "clerk"));
        assert_ok(nfk_agent_set_variable(world, clerk, "boss", &(nfk_value){NFK_VALUE_AGENT, 1, .agent = boss}));
    }
    for (uint32_t step = 0; step < steps; step++) {
        assert_ok(nfk_world_step(world));
        answer_some_actions(world);
    }
    return world;
}

static void every_node_goes_on_where_it_was_in_another_release(void **state) {
    for (uint32_t steps = 0; steps < 70; steps++) {
        nfk_world *world = make_office(steps);
        nfk_world *copy = reload_in_another_release(world);
        for (int step = 0; step < 45; step++) {
            assert_same_brains(world, copy);
            assert_ok(nfk_world_step(world));
            assert_ok(nfk_world_step(copy));
            assert_same_events(world, copy);
            answer_some_actions(world);
            answer_some_actions(copy);
        }
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

static void a_running_action_keeps_its_ticket_in_another_release(void **state) {
    nfk_world *world = make_office(0);
    nfk_event action = await_event(world, NFK_EVENT_ACTION, 1);
    nfk_world *copy = reload_in_another_release(world);
    assert_int_equal(run_for(copy, 0.3).events[NFK_EVENT_ACTION], 0);
    assert_ok(nfk_agent_finish_action(copy, action.who, action.ticket, 1));
    assert_int_equal(await_event(copy, NFK_EVENT_ACTION, 0.25).ticket, action.ticket + 1);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void a_war_opens_whole_in_another_release_and_goes_on(void **state) {
    nfk_world *world = make_room(10, 0, 0, 40, 20);
    add_war(world, 20);
    for (uint64_t round = 0; round < 2 * seed_count(); round++) {
        run_for(world, 1.3);
        assert_ok(nfk_agent_pause_brain(world, handle_of(nf_entities_of(world), 1), round % 2));
        nfk_world *copy = reload_in_another_release(world);
        nfk_world *again = reload(copy);
        assert_same_brains(world, copy);
        Tally tally = run_for(copy, 4);
        assert_true(tally.events[NFK_EVENT_STATE] > 0 && tally.events[NFK_EVENT_FIRED] > 0);
        run_for(again, 4);
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(again));
        nfk_world_destroy(again);
        nfk_world_destroy(copy);
    }
    nfk_world_destroy(world);
}

static nfk_world *make_patrols(void) {
    const nfk_vec3 corners[] = {xz(2, 2), xz(8, 2), xz(8, 8), xz(2, 8)};
    const nfk_leg legs[] = {{xz(12, 2), .wait = 1}, {.point = xz(18, 2)}, {xz(18, 8), .wait = 2}};
    nfk_route_def route = nfk_route_defaults();
    route.legs = legs;
    route.leg_count = COUNT_OF(legs);
    route.mode = NFK_ROUTE_BACK_AND_FORTH;
    nfk_world *world = make_room(10, 0, 0, 20, 10);
    assert_ok(nfk_waypoints_set(world, NULL, corners, COUNT_OF(corners)));
    assert_ok(nfk_waypoints_set(world, "unused", corners, 1));
    assert_ok(nfk_agent_set_route(world, add_agent(world, armed_at(world, xz(12, 4), 1, "route")), &route));
    add_agent(world, armed_at(world, xz(3, 3), 1, "guard"));
    return world;
}

// Planning again may cost a step or two, but a lost leg, waypoint or wait would put an agent metres off.
static void routes_and_patrols_keep_their_place_in_another_release(void **state) {
    for (int steps = 1; steps < 150; steps += 4) {
        nfk_world *world = make_patrols();
        run_for(world, steps / 10.0);
        nfk_world *copy = reload_in_another_release(world);
        run_for(world, 6);
        run_for(copy, 6);
        for (uint32_t slot = 0; slot < 2; slot++) {
            nfk_agent agent = handle_of(nf_entities_of(world), slot);
            assert_between(distance3(pose_of(world, agent).position, pose_of(copy, agent).position), 0, 1);
        }
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

// A release whose guard differs from this one's is played by a game that defines its own.
static void a_save_keeps_the_stock_brain_that_it_was_made_with(void **state) {
    nfk_world *world = make_room(10, -20, -20, 20, 20);
    assert_ok(SET_BRAIN(world, "guard", CLERK));
    add_agent(world, armed_at(world, xz(0, 0), 1, "guard"));
    nfk_world *copy = reload_in_another_release(world);
    assert_int_equal(nfk_brain_get(copy, "guard", NULL, 0, 0), COUNT_OF(CLERK));
    assert_string_equal(state_of(copy, add_agent(copy, armed_at(copy, xz(5, 0), 1, "guard"))), "work");
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

// Every type of node that release 0.1 had. Those under the first timeout never run, but move the others' words in
// format 1. Each branch of the parallel raises an action when its own kind of progress is complete.
#define ACT(depth, name) DO(depth, "action"), USING("name", name)
// clang-format off
static const nfk_brain_line CENSUS[] = {
    NFK_BRAIN_START("busy"),
    NFK_BRAIN_VARIABLE("spot", "point", 0), NFK_BRAIN_VARIABLE("on", "flag", 1), NFK_BRAIN_VARIABLE("a", "number", 0.25),
    NFK_BRAIN_STATE("cooling"), ACT(0, "cooled"),
    NFK_BRAIN_STATE("busy"),
        DO(0, "sequence"),
            DO(1, "try"), DO(2, "timeout"), WITH("seconds", 0), DO(3, "race"),
                DO(4, "stand"), DO(4, "face"), USING(0, "home"), DO(4, "attack"), DO(4, "clear"), USING(0, "on"),
                DO(4, "raise"), USING(0, "x"), DO(4, "make_noise"), DO(4, "move_to"), USING(0, "spot"), DO(4, "chase"),
                DO(4, "find_line"), DO(4, "wander"), DO(4, "flee"),
                DO(4, "while"), DO(5, "all"), DO(6, "not"), DO(7, "any"),
                    DO(8, "sees_enemy"), DO(8, "sees_target"), DO(8, "has_target"), DO(8, "target_dead"),
                    DO(8, "shot_blocked"), DO(8, "heard_noise"), DO(8, "was_hit"), DO(8, "noticed"), DO(8, "in_zone"),
                    DO(8, "near"), USING(0, "here"), DO(8, "strayed"), WITH(0, 1), DO(8, "health_below"), WITH(0, 1),
                    DO(8, "is_set"), USING(0, "on"), DO(8, "signal"), USING(0, "x"), DO(8, "done"),
                    DO(8, "below"), USING(0, "a"), WITH("value", 1), DO(8, "above"), USING(0, "a"), WITH("value", 1),
                    DO(5, "patrol"),
            DO(1, "cooldown"), WITH("seconds", 5), DO(2, "set"), USING(0, "spot"), USING("value", "here"),
            DO(1, "parallel"),
                COUNT(2, "a"),
                DO(2, "sequence"), DO(3, "wait"), WITH("seconds", 2), ACT(3, "waited"),
                DO(2, "sequence"), DO(3, "repeat"), WITH("times", 4), DO(4, "wait"), WITH(0, 0.5), ACT(3, "repeated"),
                DO(2, "selector"), DO(3, "timeout"), WITH("seconds", 2.4), DO(4, "scan"), ACT(3, "timed out"),
                DO(2, "sequence"), ACT(3, "long"), WITH("seconds", 3), ACT(3, "acted"),
                DO(2, "random"), DO(3, "sequence"), DO(4, "look_around"), WITH("seconds", 1.7), ACT(4, "looked"),
                DO(2, "sequence"), DO(3, "follow_route"), ACT(3, "routed"),
    NFK_BRAIN_GO("busy"), DO(0, "after"), WITH("seconds", 3.5),
    NFK_BRAIN_GO("cooling"), DO(0, "failed"),
    NFK_BRAIN_VARIABLE("self", "agent", 0),
};
// clang-format on

// Release 0.1 saved this world as census-0.1.nfk.
static nfk_world *make_census(void) {
    const nfk_leg leg = {xz(1, 2), .wait = 2.7};
    nfk_route_def route = nfk_route_defaults();
    route.legs = &leg;
    route.leg_count = 1;
    route.mode = NFK_ROUTE_ONCE;
    nfk_world *world = make_room(10, -5, -5, 5, 5);
    assert_ok(SET_BRAIN(world, "census", CENSUS));
    nfk_agent agent = add_agent(world, armed_at(world, leg.point, 1, "census"));
    assert_ok(nfk_agent_set_route(world, agent, &route));
    assert_ok(nfk_agent_set_variable(world, agent, "self", &(nfk_value){NFK_VALUE_AGENT, 1, .agent = agent}));
    for (int step = 0; step < 13; step++) assert_ok(nfk_world_step(world));
    return world;
}

static uint8_t bytes[1 << 15];

// Reads the save into `bytes`, and returns its size.
static uint64_t read_old_census(void) {
    FILE *file = fopen(NAVFOLK_SOURCE_DIR "/tests/core/census-0.1.nfk", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    return size;
}

static void every_node_goes_on_where_release_0_1_left_it(void **state) {
    uint64_t size = read_old_census();
    nfk_world *old = nfk_world_create(NULL, NULL);
    nfk_world *world = make_census();
    assert_ok(nfk_world_load(old, bytes, size));
    uint32_t actions = 0;
    for (int step = 0; step < 30; step++) {
        assert_same_brains(world, old);
        actions += run_for(world, 0.1).events[NFK_EVENT_ACTION];
        assert_ok(nfk_world_step(old));
        assert_same_events(world, old);
    }
    assert_int_equal(actions, 7);
    nfk_world_destroy(old);
    nfk_world_destroy(world);
}

// Changes one bit in each of the section's last bytes in turn, which hold the agents. Returns how many such saves load.
static uint32_t load_forgeries(uint64_t size, Random *random) {
    static Container file;
    assert_ok(nf_container_open(&file, bytes, size, NULL));
    Archive section = nf_container_section(&file, "BRAN", NULL);
    nfk_world *world = nfk_world_create(NULL, NULL);
    uint32_t loaded = 0;
    for (uint64_t at = section.end - 900; at < section.end; at++) {
        const nfk_drawing *drawing;
        uint8_t bit = (uint8_t)(1 << random_below(random, 8));
        bytes[at] ^= bit;
        reseal(bytes, size);
        nfk_status status = nfk_world_load(world, bytes, size);
        bytes[at] ^= bit;
        if (status == NFK_BAD_DATA) continue;
        assert_ok(status);
        loaded++;
        assert_ok(nfk_world_draw(world, NFK_DRAW_WAYPOINTS, 0, &drawing));
        for (int step = 0; step < 8; step++) assert_ok(nfk_world_step(world));
        assert_null(nf_brains_validate(world));
    }
    nfk_world_destroy(world);
    return loaded;
}

static void a_forged_brain_is_refused_or_plays_soundly(void **state) {
    Random random = {seed_count()};
    uint64_t size;
    nfk_world *world = make_census();
    assert_ok(nfk_world_save(world, bytes, sizeof bytes, &size));
    nfk_world_destroy(world);
    assert_in_range(load_forgeries(size, &random), 50, 850);
    assert_in_range(load_forgeries(read_old_census(), &random), 50, 850);
}

// Slot 1 is a clerk in its first step: sequence > parallel > wait, repeat > try > action.
static bool plant_fault(nfk_world *world, int fault) {
    Brains *brains = &world->content.state.brains;
    BrainInstance *instance = instance_at(brains, 1);
    uint32_t *tree = cells_of(brains, instance) + brain_of(brains, instance)->first_tree_cell;
    switch (fault) {
    case 0: tree[0] = 0; break;         // a child runs under a parent that does not
    case 1: tree[0] = 3; break;         // the sequence names another child
    case 2: tree[1] |= 1 << 2; break;   // a child of the parallel both runs and has succeeded
    case 3: tree[6] = SUCCEEDED; break; // an action without a ticket
    case 4: instance->paused = true; break;
    case 5: instance->goes_back = true; break;
    case 6: instance->objective = 1; break;
    case 7: instance->history[0].what = TRANSITION_BY_CONDITION; break; // by a node that is no condition
    case 8: instance->state = 0; break;
    case 9: brains->dead_cells++; break;
    case 10: instance->squad = 1; break;
    case 11: instance->target_source = TARGET_GIVEN; break;
    case 12: instance->last_pick = 1; break;
    default: return false;
    }
    return true;
}

static void the_validator_finds_planted_faults(void **state) {
    bool planted = true;
    for (int fault = 0; planted; fault++) {
        nfk_world *world = make_office(1);
        assert_null(nf_brains_validate(world));
        planted = plant_fault(world, fault);
        assert_int_equal(nf_brains_validate(world) != NULL, planted);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_node_goes_on_where_it_was_in_another_release),
        cmocka_unit_test(a_running_action_keeps_its_ticket_in_another_release),
        cmocka_unit_test(a_war_opens_whole_in_another_release_and_goes_on),
        cmocka_unit_test(routes_and_patrols_keep_their_place_in_another_release),
        cmocka_unit_test(a_save_keeps_the_stock_brain_that_it_was_made_with),
        cmocka_unit_test(every_node_goes_on_where_release_0_1_left_it),
        cmocka_unit_test(a_forged_brain_is_refused_or_plays_soundly),
        cmocka_unit_test(the_validator_finds_planted_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
