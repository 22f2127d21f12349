// How groups march and form up.
#include "companies.h"
#include "crowd/groups/matching.h"
#include "links.h"

#define RATE 15

// How far the members reach along a unit direction, from the first to the last.
static double extent_along(const Company *company, Vec2 direction) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (uint32_t i = 0; i < company->count; i++) {
        low = min_of(low, dot(ground_of(position_of_member(company, i)), direction));
        high = max_of(high, dot(ground_of(position_of_member(company, i)), direction));
    }
    return high - low;
}

static void each_formation_has_its_shape_and_facing(void **state) {
    static const double depths[] = {3.2, 0, 12.8, 4.8, 6.4}, widths[] = {3.2, 12.8, 0, 3.2, 6.4};
    for (uint32_t formation = NFK_FORMATION_BOX; formation <= NFK_FORMATION_LOOSE; formation++) {
        Company company = make_company(make_room(RATE, -10, -20, 50, 20), formation);
        enlist(&company, walker_at(company.world, xz(0, 0), 4), 9);
        assert_ok(nfk_group_go_to(company.world, company.group, xz(30, 0), xz(0, -2)));
        Arrival arrival = await_arrival(&company, 16);
        assert_true(arrival.event.cause == NFK_CAUSE_NONE && !arrival.event.who.id);
        assert_string_equal(nfk_symbol_text(company.world, arrival.event.name), "company");
        assert_between(distance3(arrival.event.position, xz(30, 0)), 0, 0.1);
        double slack = formation == NFK_FORMATION_LOOSE ? 1.3 : 0.2;
        assert_near(extent_along(&company, (Vec2){0, 1}), depths[formation], slack);
        assert_near(extent_along(&company, (Vec2){1, 0}), widths[formation], slack);
        assert_int_equal(run_for(company.world, 2).events[NFK_EVENT_ARRIVED], 0);
        for (uint32_t i = 0; i < company.count; i++)
            assert_near(pose_of(company.world, company.members[i]).facing.z, -1, 0.001);
        nfk_world_destroy(company.world);
    }
}

static void own_slots_turn_with_the_group_and_extra_members_stand_behind(void **state) {
    const nfk_vec3 slots[] = {xz(4, 0), xz(0, 3), xz(0, -1)};
    const nfk_vec3 expected[] = {xz(30, 4), xz(27, 0), xz(31, 0), xz(30, -1.6)};
    Company company = muster(make_room(RATE, -10, -20, 50, 20), xz(0, 0), 4);
    nfk_group_def def = def_of(&company);
    def.formation = NFK_FORMATION_CUSTOM;
    def.slots = slots;
    def.slot_count = COUNT_OF(slots);
    assert_ok(nfk_group_set_def(company.world, company.group, &def));
    assert_memory_equal(def_of(&company).slots, slots, sizeof slots);
    assert_ok(nfk_group_go_to(company.world, company.group, xz(30, 0), xz(0, 1)));
    await_arrival(&company, 20);
    for (uint32_t slot = 0; slot < COUNT_OF(expected); slot++) {
        double nearest = HUGE_VAL;
        for (uint32_t i = 0; i < 4; i++)
            nearest = min_of(nearest, distance3(position_of_member(&company, i), expected[slot]));
        assert_between(nearest, 0, 0.1);
    }
    nfk_world_destroy(company.world);
}

static void speeds_are_matched_unless_that_is_off(void **state) {
    for (uint32_t matches = 0; matches < 2; matches++) {
        Company company = muster(make_room(RATE, -10, -20, 90, 20), xz(0, 3), 4);
        enlist(&company, walker_at(company.world, xz(0, -3), 6), 4);
        nfk_group_def def = def_of(&company);
        def.match_speed = matches;
        assert_ok(nfk_group_set_def(company.world, company.group, &def));
        order(&company, xz(80, 0));
        Arrival arrival = await_arrival(&company, 80 / 3.0 + 6);
        assert_between(arrival.widest, matches ? 0 : 30, matches ? 9 : 50);
        assert_formed(&company);
        nfk_world_destroy(company.world);
    }
}

static void a_box_narrows_for_any_gap_and_forms_up_again_beyond_it(void **state) {
    static const double gaps[] = {1.2, 2.2, 3.5, 7};
    for (uint32_t i = 0; i < COUNT_OF(gaps); i++) {
        nfk_world *world = make_room(RATE, -10, -20, 70, 20);
        add_box(world, 15, gaps[i] / 2, 17, 21);
        add_box(world, 15, -21, 17, -gaps[i] / 2);
        Company company = muster(world, xz(0, 0), 16);
        order(&company, xz(60, 0));
        while (info_of(&company).position.x < 45 && nfk_world_time(world) < 32) {
            run_for(world, 0.4);
            assert_between(spread_of(&company), 0, 22);
        }
        assert_near(extent_along(&company, (Vec2){1, 0}), 4.8, 0.3);
        assert_near(extent_along(&company, (Vec2){0, 1}), 4.8, 0.3);
        await_arrival(&company, 8);
        nfk_world_destroy(world);
    }
}

static void turning_about_keeps_every_member_in_its_file(void **state) {
    Company company = muster(make_room(RATE, -30, -20, 30, 20), xz(0, 0), 16);
    order(&company, xz(15, 0));
    await_arrival(&company, 10);
    nfk_vec3 before[16];
    for (uint32_t i = 0; i < 16; i++) before[i] = position_of_member(&company, i);
    order(&company, xz(-15, 0));
    await_arrival(&company, 13);
    for (uint32_t i = 0; i < 16; i++)
        assert_between(distance3(position_of_member(&company, i), moved(before[i], (Vec2){-30, 0})), 0, 0.2);
    nfk_world_destroy(company.world);
}

static void matched_ways_never_cross(void **state) {
    for (uint64_t seed = 0; seed < 4 * seed_count(); seed++) {
        Random random = {seed};
        Matched sources[48], targets[48];
        uint32_t count = 1 + random_below(&random, 48), files = 1 + random_below(&random, 12);
        for (uint32_t i = 0; i < count; i++) {
            double x = random_between(&random, -10, 10);
            uint32_t rank = i / files;
            sources[i] = (Matched){{x, random_between(&random, -10, 10)}, i};
            targets[i] = (Matched){{50.0 + rank, i % files}, i};
        }
        nf_match(sources, targets, count);
        uint64_t used = 0;
        for (uint32_t i = 0; i < count; i++) {
            used |= (uint64_t)1 << sources[i].index;
            for (uint32_t j = 0; j < i; j++)
                assert_false(ways_cross(sources[i].at, sources[j].at, targets[i].at, targets[j].at, 1));
        }
        assert_true(used == ((uint64_t)1 << count) - 1);
    }
}

static void a_formation_moves_off_a_wall_and_overflows_a_small_room(void **state) {
    nfk_world *world = make_room(RATE, -20, -15, 20, 15);
    add_box(world, 14, -16, 15, 9.5);
    add_box(world, 14, 12, 15, 16);
    add_box(world, 14, 8, 21, 9.5); // a room of 5 by 5.5 m
    Company company = muster(world, xz(-12, 0), 25);
    order(&company, xz(13.8, 0));
    await_arrival(&company, 15);
    assert_near(extent_along(&company, (Vec2){1, 0}), 6.4, 0.2);
    assert_near(extent_along(&company, (Vec2){0, 1}), 6.4, 0.2);
    order(&company, xz(17.5, 12));
    await_arrival(&company, 40);
    uint32_t inside = 0;
    for (uint32_t i = 0; i < company.count; i++) {
        nfk_vec3 at = position_of_member(&company, i);
        inside += at.x > 15;
        assert_between(distance3(at, xz(17.5, 12)), 0, 11);
    }
    assert_in_range(inside, 6, 14);
    nfk_world_destroy(world);
}

// The direct way is too narrow for the large member.
static void all_take_the_way_that_the_largest_fits(void **state) {
    nfk_world *world = make_room(RATE, -10, -10, 50, 30);
    add_box(world, 18, -11, 20, -0.7);
    add_box(world, 18, 0.7, 20, 20);
    Company company = muster(world, xz(0, 0), 6);
    nfk_agent_def ox = walker_at(world, xz(-6, 0), 3);
    ox.radius = 1.2;
    enlist(&company, ox, 1);
    order(&company, xz(40, 0));
    Arrival arrival = await_arrival(&company, 35);
    assert_int_equal(arrival.event.cause, NFK_CAUSE_NONE);
    assert_between(arrival.widest, 0, 11);

    nfk_obstacle_def gate = nfk_obstacle_defaults(world);
    gate.position = xz(19, 25);
    gate.width = 12;
    assert_ok(nfk_obstacle_create(world, &gate, NULL));
    order(&company, xz(0, 0));
    assert_int_equal(await_arrival(&company, 40).event.cause, NFK_CAUSE_UNREACHABLE);
    for (uint32_t i = 0; i < 6; i++) assert_between(position_of_member(&company, i).x, -5, 5);
    nfk_world_destroy(world);
}

static void a_member_that_is_shut_in_keeps_nobody_else_from_the_goal(void **state) {
    for (uint32_t shut_in = 0; shut_in < 3; shut_in++) {
        Company company = make_company(make_split_room(), NFK_FORMATION_LINE);
        for (uint32_t i = 0; i < 3; i++)
            enlist(&company, walker_at(company.world, xz(i == shut_in ? 18 : 22, 8 + 2 * i), 3), 1);
        order(&company, xz(36, 10));
        assert_int_equal(await_arrival(&company, 12).event.cause, NFK_CAUSE_UNREACHABLE);
        for (uint32_t i = 0; i < 3; i++) assert_near(position_of_member(&company, i).x, i == shut_in ? 18.5 : 36, 1);
        nfk_world_destroy(company.world);
    }
}

// The direct way is through a door that admits team 0 alone, and a ford that the dainty may not enter.
static void members_to_whom_the_path_is_shut_go_round(void **state) {
    const nfk_vec3 ford[] = {xz(17, -4), xz(21, -4), xz(21, 4), xz(17, 4)};
    nfk_world *world = make_room(RATE, -10, -10, 50, 20);
    add_box(world, 18, -11, 20, -2);
    add_box(world, 18, 2, 20, 14);
    Company company = muster(world, xz(0, 0), 4);
    nfk_obstacle_def door = nfk_obstacle_defaults(world);
    door.position = xz(19, 0);
    door.width = 5;
    door.open_to = 1;
    assert_ok(nfk_obstacle_create(world, &door, NULL));
    nfk_area_def area = nfk_area_defaults(world);
    area.terrain = "water";
    area.points = ford;
    area.point_count = COUNT_OF(ford);
    assert_ok(nfk_area_create(world, &area, NULL));
    assert_ok(nfk_terrain_set_cost(world, "dainty", "water", NFK_FORBIDDEN));
    nfk_agent_def dainty = walker_at(world, xz(-3, -2), 3);
    dainty.cost_profile = "dainty";
    enlist(&company, dainty, 1);
    enlist(&company, member_at(world, xz(-3, 2), 1), 1);
    order(&company, xz(40, 0));
    assert_int_equal(await_arrival(&company, 40).event.cause, NFK_CAUSE_NONE);
    assert_formed(&company);
    nfk_world_destroy(world);
}

static void a_group_files_through_a_maze_and_stands_in_its_last_corridor(void **state) {
    nfk_world *world = make_grid((const char *[]){"......#.....#", "......#.###.#", "........#...#", "......###.###",
                                                  "......#...###", "#######.#####", "#######......", NULL});
    Company company = make_company(world, NFK_FORMATION_WEDGE);
    nfk_agent_def def = walker_at(world, xz(3, 2.5), 3);
    def.radius = 0.4;
    enlist(&company, def, 6);
    order(&company, xz(11.5, 6.5));
    await_arrival(&company, 40);
    for (uint32_t i = 0; i < company.count; i++) assert_between(position_of_member(&company, i).z, 4, 7);
    nfk_world_destroy(world);
}

static void a_formation_swings_wide_of_dear_ground(void **state) {
    const nfk_vec3 swamp[] = {xz(15, -20), xz(30, -20), xz(30, 2), xz(15, 2)};
    Company company = muster(make_room(RATE, -10, -20, 60, 20), xz(0, 0), 25);
    nfk_area_def def = nfk_area_defaults(company.world);
    def.terrain = "swamp";
    def.points = swamp;
    def.point_count = COUNT_OF(swamp);
    assert_ok(nfk_area_create(company.world, &def, NULL));
    assert_ok(nfk_terrain_set_cost(company.world, NULL, "swamp", 5));
    order(&company, xz(50, 0));
    for (int i = 0; i < 25; i++) {
        run_for(company.world, 0.6);
        for (uint32_t member = 0; member < company.count; member++) {
            nfk_vec3 at = position_of_member(&company, member);
            if (within(at.x, 16, 29)) assert_between(at.z, 1.5, 12);
        }
    }
    await_arrival(&company, 8);
    nfk_world_destroy(company.world);
}

static void a_group_waits_beyond_each_type_of_link(void **state) {
    for (uint32_t type = NFK_LINK_JUMP; type <= NFK_LINK_TELEPORTER; type++) {
        nfk_world *world = make_room(RATE, 0, 0, 80, 20);
        add_box(world, 19, -1, 21, 21);
        Company company = muster(world, xz(6, 10), 9);
        add_link_across(world, type, 10);
        order(&company, xz(70, 10));
        assert_between(await_arrival(&company, 70).widest, 0, 24);
        assert_formed(&company);
        nfk_world_destroy(world);
    }
}

static void a_group_climbs_to_the_storey_above_it(void **state) {
    Company company = muster(make_two_storeys(), xz(6, 12), 12);
    order(&company, (nfk_vec3){6, 3, 12});
    await_arrival(&company, 45);
    assert_formed(&company);
    for (uint32_t i = 0; i < company.count; i++) assert_near(position_of_member(&company, i).y, 3, 0.1);
    nfk_world_destroy(company.world);
}

static nfk_vec3 open_point(nfk_query *query, nfk_vec3 from, Random *random) {
    nfk_vec3 point;
    assert_ok(nfk_query_random_point(query, from, 100, random_bits(random), &point));
    return point;
}

static bool is_clear(const Company *company, nfk_vec3 point) {
    for (uint32_t i = 0; i < company->count; i++) {
        if (distance3(position_of_member(company, i), point) < 1.6) return false;
    }
    return true;
}

// The members start anywhere, and the second order finds them together.
static void any_group_forms_up_among_random_walls(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        nfk_world *world = make_random_plan(&random, 4 + random_below(&random, 10), (Vec2){0, 0});
        nfk_query *query = make_query(world, 0.8);
        nfk_vec3 origin;
        assert_ok(nfk_query_nearest(query, xz(25, 20), 50, &origin, NULL));
        Company company = make_company(world, random_below(&random, NFK_FORMATION_CUSTOM));
        for (uint32_t left = 2 + random_below(&random, 12); left > 0; left--) {
            nfk_agent_def def = walker_at(world, open_point(query, origin, &random), 0);
            def.speed = random_between(&random, 3, 6);
            def.radius = random_below(&random, 4) ? 0.4 : 0.8;
            if (is_clear(&company, def.position)) enlist(&company, def, 1);
        }
        for (int trip = 0; trip < 2; trip++) {
            order(&company, open_point(query, origin, &random));
            assert_int_not_equal(await_arrival(&company, 90).event.cause, NFK_CAUSE_UNREACHABLE);
        }
        nfk_query_destroy(query);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_formation_has_its_shape_and_facing),
        cmocka_unit_test(own_slots_turn_with_the_group_and_extra_members_stand_behind),
        cmocka_unit_test(speeds_are_matched_unless_that_is_off),
        cmocka_unit_test(a_box_narrows_for_any_gap_and_forms_up_again_beyond_it),
        cmocka_unit_test(turning_about_keeps_every_member_in_its_file),
        cmocka_unit_test(matched_ways_never_cross),
        cmocka_unit_test(a_formation_moves_off_a_wall_and_overflows_a_small_room),
        cmocka_unit_test(all_take_the_way_that_the_largest_fits),
        cmocka_unit_test(a_member_that_is_shut_in_keeps_nobody_else_from_the_goal),
        cmocka_unit_test(members_to_whom_the_path_is_shut_go_round),
        cmocka_unit_test(a_group_files_through_a_maze_and_stands_in_its_last_corridor),
        cmocka_unit_test(a_formation_swings_wide_of_dear_ground),
        cmocka_unit_test(a_group_waits_beyond_each_type_of_link),
        cmocka_unit_test(a_group_climbs_to_the_storey_above_it),
        cmocka_unit_test(any_group_forms_up_among_random_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
