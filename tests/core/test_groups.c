// Groups' members, orders and saves.
#include "companies.h"
#include "links.h"

#define RATE 15

static Company on_the_march(uint32_t count) {
    Company company = muster(make_room(RATE, -10, -20, 60, 20), xz(0, 0), count);
    order(&company, xz(50, 0));
    run_for(company.world, 3);
    return company;
}

static void mistakes_are_refused_and_change_nothing(void **state) {
    Company company = on_the_march(2);
    nfk_world *world = company.world;
    uint64_t hash = nfk_world_hash(world);
    nfk_group_def def = def_of(&company);
    def.name = "other";
    def.spacing = -1;
    assert_int_equal(nfk_group_set_def(world, company.group, &def), NFK_INVALID);
    def.spacing = 1;
    def.formation = NFK_FORMATION_CUSTOM;
    assert_int_equal(nfk_group_create(world, &def, NULL), NFK_INVALID);
    def.slots = (nfk_vec3[]){xz(0, 1e4)};
    def.slot_count = 1;
    assert_int_equal(nfk_group_create(world, &def, NULL), NFK_LIMIT);
    assert_int_equal(nfk_group_go_to(world, company.group, xz(NAN, 0), xz(0, 0)), NFK_INVALID);
    assert_int_equal(nfk_group_remove(world, company.group, (nfk_agent[]){company.members[0], {77}}, 2), NFK_STALE);
    assert_int_equal(nfk_group_stop(world, (nfk_group){0}), NFK_INVALID);
    assert_true(nfk_world_hash(world) == hash);

    assert_int_equal(nfk_group_find(world, "company").id, company.group.id);
    assert_ok(nfk_group_destroy(world, company.group));
    assert_int_equal(steering_of(world, company.members[0]).activity, NFK_ACTIVITY_IDLE);
    assert_int_equal(nfk_group_find(world, "company").id + membership_of_member(&company, 0).group.id, 0);
    assert_ok(nfk_group_create(world, NULL, NULL));
    assert_int_equal(nfk_group_stop(world, company.group), NFK_STALE);
    nfk_world_destroy(world);
}

// Rosters grow, shrink and move within one array, so they are checked against a plain record of who is where.
static void rosters_survive_any_joining_and_leaving(void **state) {
    Company company = muster(make_room(RATE, -10, -10, 10, 10), xz(0, 0), 40);
    nfk_world *world = company.world;
    nfk_group groups[5] = {company.group}, expected[40];
    Random random = {1};
    for (uint32_t i = 1; i < 5; i++) assert_ok(nfk_group_create(world, NULL, &groups[i]));
    for (uint32_t i = 0; i < 40; i++) expected[i] = company.group;
    for (int round = 0; round < 300; round++) {
        nfk_group group = groups[random_below(&random, 5)];
        bool joins = random_below(&random, 3);
        nfk_agent batch[12];
        for (uint32_t i = 0; i < 12; i++) {
            uint32_t index = random_below(&random, 40);
            batch[i] = company.members[index];
            if (joins || expected[index].id == group.id) expected[index] = joins ? group : (nfk_group){0};
        }
        assert_ok((joins ? nfk_group_add : nfk_group_remove)(world, group, batch, 12));
        assert_null(nf_world_validate_state(world));
        for (uint32_t i = 0; i < 40; i++) assert_int_equal(membership_of_member(&company, i).group.id, expected[i].id);
    }
    nfk_world_destroy(world);
}

static void ranks_close_after_losses_and_open_for_a_joiner(void **state) {
    Company company = on_the_march(11);
    nfk_world *world = company.world;
    assert_ok(nfk_agent_destroy(world, company.members[--company.count]));
    assert_ok(nfk_group_remove(world, company.group, &company.members[--company.count], 1));
    assert_ok(nfk_agent_damage(world, company.members[0], 1000, (nfk_agent){0}));
    enlist(&company, walker_at(world, xz(-5, 18), 4), 1);
    await_arrival(&company, 22);
    assert_formed(&company);
    assert_int_equal(info_of(&company).member_count, 10);
    assert_int_equal(membership_of_member(&company, 0).status, NFK_MEMBER_IDLE);
    assert_near(spread_of(&company), 3.2 * sqrt(2), 0.2); // three by three

    nfk_vec3 before = position_of_member(&company, 1);
    assert_ok(nfk_agent_damage(world, company.members[2], 1000, (nfk_agent){0}));
    run_for(world, 2);
    assert_between(distance3(position_of_member(&company, 1), before), 0, 0.01);
    assert_ok(nfk_agent_teleport(world, company.members[1], xz(40, 10)));
    assert_int_equal(run_for(world, 10).events[NFK_EVENT_ARRIVED], 0);
    assert_formed(&company);
    nfk_world_destroy(world);
}

static void a_member_with_its_own_order_sits_out_until_the_next(void **state) {
    Company company = on_the_march(5);
    assert_ok(nfk_agent_go_to(company.world, company.members[0], xz(10, 15)));
    assert_ok(nfk_agent_stop(company.world, company.members[1]));
    await_arrival(&company, 20);
    assert_int_equal(membership_of_member(&company, 0).status, NFK_MEMBER_DETACHED);
    assert_between(distance3(position_of_member(&company, 0), xz(10, 15)), 0, 0.1);
    assert_between(position_of_member(&company, 1).x, 0, 14);
    order(&company, xz(30, 0));
    await_arrival(&company, 15);
    assert_between(spread_of(&company), 0, 4);
    nfk_world_destroy(company.world);
}

static void a_group_goes_on_without_a_busy_member_which_then_catches_up(void **state) {
    static const nfk_brain_line lines[] = {
        NFK_BRAIN_START("away"),         NFK_BRAIN_STATE("away"), NFK_BRAIN_NODE(0, "move_to"),
        NFK_BRAIN_WORD("place", "home"), NFK_BRAIN_GO("back"),    NFK_BRAIN_NODE(0, "done"),
        NFK_BRAIN_STATE("back"),
    };
    Company company = on_the_march(6);
    nfk_world *world = company.world;
    nfk_agent_def def;
    assert_ok(SET_BRAIN(world, "homesick", lines));
    assert_ok(nfk_agent_get_def(world, company.members[0], &def, sizeof def));
    def.brain = "homesick";
    assert_ok(nfk_agent_set_def(world, company.members[0], &def));
    assert_ok(nfk_agent_hold(world, company.members[1], 1));
    run_for(world, 3.5);
    assert_int_equal(membership_of_member(&company, 0).status, NFK_MEMBER_BUSY);
    assert_between(position_of_member(&company, 0).x, -2, 2);
    assert_int_equal(run_for(world, 25).events[NFK_EVENT_ARRIVED], 0);
    assert_int_equal(membership_of_member(&company, 0).status, NFK_MEMBER_PLACED);
    assert_int_equal(info_of(&company).awaited.id, company.members[1].id);
    assert_ok(nfk_agent_hold(world, company.members[1], 0));
    await_arrival(&company, 20);
    assert_formed(&company);
    nfk_world_destroy(world);
}

static void repeating_an_order_changes_nothing(void **state) {
    Company once = on_the_march(6), often = on_the_march(6);
    for (int step = 0; step < 5 * RATE; step++) {
        order(&often, xz(50, 0));
        assert_ok(nfk_world_step(often.world));
    }
    run_for(once.world, 5);
    assert_true(nfk_world_hash(once.world) == nfk_world_hash(often.world));
    nfk_world_destroy(once.world);
    nfk_world_destroy(often.world);
}

static void a_group_keeps_up_with_a_moving_goal_without_stopping(void **state) {
    Company company = muster(make_room(RATE, -10, -20, 60, 20), xz(0, 0), 9);
    for (int step = 0; step < 20 * RATE; step++) {
        nfk_vec3 goal = xz(15 + 1.5 * step / RATE, 5);
        order(&company, goal);
        assert_ok(nfk_world_step(company.world));
        if (step < 14 * RATE) continue;
        assert_between(distance3(info_of(&company).position, goal), 0, 3);
        assert_between(spread_of(&company), 4, 5.5);
        for (uint32_t i = 0; i < company.count; i++)
            assert_between(pose_of(company.world, company.members[i]).velocity.x, 0.5, 3);
    }
    await_arrival(&company, 4);
    nfk_world_destroy(company.world);
}

static double seconds_through_a_gap(bool wavers) {
    nfk_world *world = make_room(RATE, -20, -25, 60, 25);
    add_box(world, 14, 1.5, 16, 26);
    add_box(world, 14, -26, 16, -1.5);
    Company company = muster(world, xz(-5, 12), 36);
    for (int step = 0; info_of(&company).position.x < 35 && step < 60 * RATE; step++) {
        order(&company, xz(50, 10 + (wavers ? 0.01 * (step % 7) : 0)));
        assert_ok(nfk_world_step(world));
    }
    double seconds = nfk_world_time(world);
    assert_between(spread_of(&company), 0, 14);
    nfk_world_destroy(world);
    return seconds;
}

static void planning_again_and_again_does_not_slow_a_group_in_a_gap(void **state) {
    assert_between(seconds_through_a_gap(true) / seconds_through_a_gap(false), 0.8, 1.1);
}

static nfk_obstacle bar_the_way(nfk_world *world, nfk_vec3 at, double width) {
    nfk_obstacle obstacle;
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    def.position = at;
    def.width = width;
    assert_ok(nfk_obstacle_create(world, &def, &obstacle));
    return obstacle;
}

static void a_group_heeds_edits_and_says_no_path_once(void **state) {
    Company company = on_the_march(9);
    nfk_world *world = company.world;
    bar_the_way(world, xz(30, -6), 30);
    run_for(world, 1);
    nfk_obstacle gate = bar_the_way(world, xz(30, 14), 14);
    Tally tally = run_for(world, 3);
    assert_true(tally.events[NFK_EVENT_NO_PATH] == 1 && tally.last_event.cause == NFK_CAUSE_UNREACHABLE);
    assert_int_equal(tally.last_event.group.id, company.group.id);
    bar_the_way(world, xz(50, 0), 1); // on the goal
    assert_int_equal(run_for(world, 3).events[NFK_EVENT_NO_PATH], 0);
    assert_between(info_of(&company).position.x, 5, 14);
    assert_ok(nfk_obstacle_destroy(world, gate));
    assert_between(await_arrival(&company, 25).widest, 0, 9);
    assert_formed(&company);

    nfk_obstacle_def keep = nfk_obstacle_defaults(world);
    keep.position = xz(50, 0);
    keep.length = keep.width = 4;
    assert_ok(nfk_obstacle_create(world, &keep, NULL));
    tally = run_for(world, 8);
    assert_int_equal(tally.events[NFK_EVENT_NO_PATH] + tally.events[NFK_EVENT_ARRIVED], 0);
    assert_formed(&company);
    nfk_world_destroy(world);
}

static void or_nearest_forms_up_short_of_the_goal(void **state) {
    Company company = muster(make_split_room(), xz(4, 10), 4);
    nfk_group_def def = def_of(&company);
    def.or_nearest = 1;
    assert_ok(nfk_group_set_def(company.world, company.group, &def));
    order(&company, xz(30, 10));
    Tally tally = run_for(company.world, 8);
    assert_true(tally.events[NFK_EVENT_NO_PATH] == 1 && tally.events[NFK_EVENT_ARRIVED] == 0);
    assert_formed(&company);
    assert_near(info_of(&company).position.x, 17.7, 0.2);
    nfk_world_destroy(company.world);
}

static void a_group_waits_for_unloaded_tiles(void **state) {
    Company company = muster(make_room(RATE, 0, 0, 128, 20), xz(44, 10), 4);
    assert_ok(nfk_tiles_unload(company.world, xz(64, -1), xz(200, 40)));
    order(&company, xz(80, 10));
    Tally tally = run_for(company.world, 10);
    assert_int_equal(tally.events[NFK_EVENT_NO_PATH] + tally.events[NFK_EVENT_ARRIVED], 0);
    assert_int_equal(info_of(&company).activity, NFK_ACTIVITY_WAITING);
    assert_ok(nfk_tiles_bake(company.world, xz(64, -1), xz(200, 40)));
    assert_between(distance3(await_arrival(&company, 15).event.position, xz(80, 10)), 0, 0.1);
    nfk_world_destroy(company.world);
}

static void every_group_has_its_turn_on_the_least_budget(void **state) {
    nfk_world *world = make_room(RATE, -10, -20, 60, 20);
    Company companies[6];
    for (uint32_t i = 0; i < 6; i++) companies[i] = muster(world, xz(0, 6.0 * i - 15), 2);
    world->content.settings.path_budget = 200;
    for (int step = 0; step < 4 * RATE; step++) {
        for (uint32_t i = 0; i < 6; i++) order(&companies[i], xz(40 + 0.1 * step, 6.0 * i - 15));
        assert_ok(nfk_world_step(world));
    }
    for (uint32_t i = 0; i < 6; i++) assert_between(info_of(&companies[i]).position.x, 7, 12);
    nfk_world_destroy(world);
}

static void another_release_opens_a_group_whole_at_any_moment(void **state) {
    nfk_world *world = make_room(RATE, -10, -20, 40, 20);
    add_box(world, 12, 1, 14, 21);
    add_box(world, 12, -21, 14, -1);
    Company company = muster(world, xz(0, 4), 9);
    order(&company, xz(28, -5));
    for (int moment = 0; moment < 7; moment++) {
        Company copy = company;
        copy.world = reload_in_another_release(world);
        nfk_group_info was = info_of(&company), is = info_of(&copy);
        assert_memory_equal(&was, &is, offsetof(nfk_group_info, awaited));
        for (uint32_t i = 0; i < company.count; i++)
            assert_true(distance3(membership_of_member(&company, i).place, membership_of_member(&copy, i).place) == 0);
        assert_int_equal(run_for(copy.world, 20).events[NFK_EVENT_ARRIVED], was.activity != NFK_ACTIVITY_ARRIVED);
        assert_formed(&copy);
        nfk_world_destroy(copy.world);
        check_replay(world, 3);
    }
    assert_int_equal(info_of(&company).activity, NFK_ACTIVITY_ARRIVED);
    nfk_world_destroy(world);
}

static void the_validator_finds_planted_faults(void **state) {
    Company company = on_the_march(3);
    Groups *groups = nf_groups_of(company.world);
    Member *member = &groups->members.items[0], sound = *member;
    member->target = groups->stations.count;
    assert_non_null(nf_world_validate_state(company.world));
    *member = (Member){0};
    assert_non_null(nf_world_validate_state(company.world));
    *member = sound;
    assert_null(nf_world_validate_state(company.world));
    groups->stations.items[2].metres = 0;
    assert_non_null(nf_world_validate_state(company.world));
    nfk_world_destroy(company.world);
}

static void the_formations_edges_are_drawn(void **state) {
    Company company = on_the_march(9);
    const nfk_drawing *drawing;
    assert_ok(nfk_world_draw(company.world, NFK_DRAW_PATHS, 0, &drawing));
    uint32_t edges = 0;
    for (uint32_t i = 0; i < drawing->line_count; i++) edges += fabs(fabs(drawing->lines[i].a.z) - 2.4) < 0.01;
    assert_in_range(edges, 90, 110);
    assert_true(drawing->triangle_count >= 9);
    nfk_world_destroy(company.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_refused_and_change_nothing),
        cmocka_unit_test(rosters_survive_any_joining_and_leaving),
        cmocka_unit_test(ranks_close_after_losses_and_open_for_a_joiner),
        cmocka_unit_test(a_member_with_its_own_order_sits_out_until_the_next),
        cmocka_unit_test(a_group_goes_on_without_a_busy_member_which_then_catches_up),
        cmocka_unit_test(repeating_an_order_changes_nothing),
        cmocka_unit_test(a_group_keeps_up_with_a_moving_goal_without_stopping),
        cmocka_unit_test(planning_again_and_again_does_not_slow_a_group_in_a_gap),
        cmocka_unit_test(a_group_heeds_edits_and_says_no_path_once),
        cmocka_unit_test(or_nearest_forms_up_short_of_the_goal),
        cmocka_unit_test(a_group_waits_for_unloaded_tiles),
        cmocka_unit_test(every_group_has_its_turn_on_the_least_budget),
        cmocka_unit_test(another_release_opens_a_group_whole_at_any_moment),
        cmocka_unit_test(the_validator_finds_planted_faults),
        cmocka_unit_test(the_formations_edges_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
