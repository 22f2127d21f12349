// What SUMO's networks and signal programs mean.
#include "sumo_text.h"

#define STREET(more) EDGE("a", "b", "0,0 200,0", more) EDGE("b", "c", "200,0 400,0", more)
#define CAR(id, edges, more) "<vehicle id='" id "' depart='0' " more "><route edges='" edges "'/></vehicle>"

// From the west and from the south, 100 m to a junction and 100 m beyond it.
#define CROSSROADS(west, south) \
    EDGE("w", "c", "-105,0 -5,0", "") \
    EDGE("c", "e", "5,0 105,0", "") \
    EDGE("s", "c", "0,-105 0,-5", "") EDGE("c", "n", "0,5 0,105", "") TURN("wc", "ce", west) TURN("sc", "cn", south)
#define SIGNALLED CROSSROADS("tl='c' linkIndex='0' state='O'", "tl='c' linkIndex='1' state='o'")
#define PHASE(state, more) "<phase state='" state "' " more "/>"
#define BOTH_CARS CAR("west", "wc ce", "") CAR("south", "sc cn", "")

static uint32_t phase_of(nfk_world *world) {
    uint32_t phase;
    assert_ok(nfk_signal_get(world, 1, &phase, NULL));
    return phase;
}

static void test_a_program_that_is_off_leaves_the_junctions_own_rules(void **state) {
    nfk_world *world =
        make_from_sumo(SIGNALLED "<tlLogic id='c' programID='0'>" PHASE("rG", "duration='99'") "</tlLogic>",
                       "<tlLogic id='c' programID='off'/>", BOTH_CARS);
    assert_null(nfk_signal_name(world, 1));
    assert_between(arrival_of(world, "west"), 22, 23);
    assert_between(arrival_of(world, "south"), 23, 27);
    nfk_world_destroy(world);
}

static void test_a_phase_names_the_next(void **state) {
    nfk_world *world = make_from_sumo(SIGNALLED "<tlLogic id='c'>" PHASE("Gr", "duration='10.05' next='2'")
                                          PHASE("rr", "duration='500'") PHASE("rG", "duration='20'") "</tlLogic>",
                                      "", "");
    step_for(world, 11);
    assert_int_equal(phase_of(world), 2);
    step_for(world, 600 - 11); // twenty cycles take 601 s
    assert_int_equal(phase_of(world), 2);
    step_for(world, 2);
    assert_int_equal(phase_of(world), 0);
    nfk_world_destroy(world);
}

#define ACTUATED(more) \
    SIGNALLED "<tlLogic id='c' type='actuated'>" PHASE("Gr", "duration='30' minDur='15' maxDur='50' " more) \
        PHASE("yr", "duration='3'") PHASE("rG", "duration='20'") PHASE("ry", "duration='3'") "</tlLogic>"

static double end_of_first_green(nfk_world *world) {
    while (phase_of(world) == 0 && nfk_world_time(world) < 200) assert_ok(nfk_world_step(world));
    return nfk_world_time(world);
}

static void test_an_actuated_green_lasts_while_cars_come_and_saves(void **state) {
    static const struct {
        int cars;
        double min, max;
    } cases[] = {{0, 15, 15.1}, {8, 29, 33}, {40, 50, 50.1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char flow[200];
        snprintf(flow, sizeof flow, "<flow id='f' from='wc' to='ce' period='2.5' number='%d'/>", cases[i].cars);
        nfk_world *world = make_from_sumo(ACTUATED(""), "", flow);
        step_for(world, 14);
        nfk_world *copy = restart(world);
        double end = end_of_first_green(world);
        assert_between(end, cases[i].min, cases[i].max);
        assert_between(end_of_first_green(copy), end, end);
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

static void test_an_actuated_signal_rests_until_a_car_waits_for_another_phase(void **state) {
    nfk_world *world = make_from_sumo(ACTUATED("next='0 1'"), "", "<trip id='t' depart='100' from='sc' to='cn'/>");
    assert_between(end_of_first_green(world), 108, 115);
    assert_between(arrival_of(world, "t"), 120, 135);
    nfk_world_destroy(world);
}

static void test_a_class_has_its_own_limit_lower_or_higher(void **state) {
    static const struct {
        const char *class;
        double seconds;
    } cases[] = {{"passenger", 41.4}, {"truck", 80.5}, {"taxi", 23.6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char routes[200];
        snprintf(routes, sizeof routes, "<vType id='t' vClass='%s'/>" CAR("v", "ab bc", "type='t'"), cases[i].class);
        nfk_world *world = make_from_sumo("<type id='m'><restriction vClass='truck' speed='5'/><restriction "
                                          "vClass='taxi' speed='20'/></type>" STREET("type='m'") TURN("ab", "bc", ""),
                                          "", routes);
        nfk_world *copy = restart(world);
        assert_between(arrival_of(copy, "v"), cases[i].seconds - 0.5, cases[i].seconds + 0.5);
        nfk_world_destroy(copy);
        nfk_world_destroy(world);
    }
}

static void test_left_before_right_and_right_before_left(void **state) {
    nfk_world *left = make_from_sumo(CROSSROADS("state='='", "state='='") "<junction id='c' type='left_before_right'/>",
                                     "", BOTH_CARS);
    nfk_world *right = make_from_sumo(CROSSROADS("state='='", "state='='"), "", BOTH_CARS), *copy = restart(left);
    assert_between(arrival_of(copy, "west"), 22, 23);
    assert_between(arrival_of(right, "south"), 22, 23);
    assert_between(arrival_of(copy, "south"), 23, 27);
    assert_between(arrival_of(right, "west"), 23, 27);
    nfk_world_destroy(left);
    nfk_world_destroy(right);
    nfk_world_destroy(copy);
}

// Two tracks become one from b to d.
#define SINGLE_TRACK \
    EDGE("a", "b", "0,-2 90,-2", "") \
    EDGE("b", "a", "90,2 0,2", "") \
    EDGE("b", "c", "110,0 200,0", "bidi='cb'") \
    EDGE("c", "b", "200,0 110,0", "bidi='bc'") \
    EDGE("c", "d", "201,0 300,0", "bidi='dc'") \
    EDGE("d", "c", "300,0 201,0", "bidi='cd'") \
    EDGE("d", "e", "320,-2 400,-2", "") \
    EDGE("e", "d", "400,2 320,2", "") \
    TURN("ab", "bc", "") \
    TURN("bc", "cd", "") TURN("cd", "de", "") TURN("ed", "dc", "") TURN("dc", "cb", "") TURN("cb", "ba", "")

static void test_the_two_directions_take_turns_on_a_shared_track(void **state) {
    for (int period = 7; period < 30; period += 9) {
        char routes[400];
        snprintf(routes, sizeof routes,
                 "<flow id='east' from='ab' to='de' period='%d' number='12'/><flow id='west' from='ed' to='ba' "
                 "period='11' number='12'/><flow id='on' from='dc' to='ba' period='40' number='3'/>",
                 period);
        nfk_world *first = make_from_sumo(SINGLE_TRACK, "", routes), *world = restart(first);
        Report report = run_for(world, 900);
        assert_int_equal(report.events[NFK_EVENT_ARRIVED], 27);
        assert_between(report.longest_wait, 5, 90);
        nfk_world_destroy(first);
        nfk_world_destroy(world);
    }
}

// Both edges have a lane for cars, and between them one for cars and trams.
#define MIDDLE_LANE(id, other, own, middle) \
    "<edge id='" id "' bidi='" other "'><lane disallow='tram' speed='10' shape='" own \
    "'/><lane speed='10' shape='" middle "'/></edge>"

static void test_only_trams_wait_for_a_middle_lane_that_both_directions_share(void **state) {
    nfk_world *world = make_from_sumo(
        MIDDLE_LANE("ab", "ba", "0,-3.2 200,-3.2", "0,0 200,0") MIDDLE_LANE("ba", "ab", "200,3.2 0,3.2", "200,0 0,0"),
        "",
        "<vType id='t' vClass='tram'/>" CAR("east", "ab", "type='t'")
            CAR("west", "ba", "type='t'") "<trip id='car' depart='2' from='ba' to='ba' departLane='1'/>");
    assert_between(arrival_of(world, "car"), 23, 24);
    assert_between(arrival_of(world, "west"), 44, 47);
    nfk_world_destroy(world);
}

static void test_a_length_far_from_the_shapes_is_reported(void **state) {
    nfk_world *world = make_from_sumo("<edge id='a'><lane speed='9' length='600' shape='0,0 200,0'/></edge>", "",
                                      CAR("v", "a", "departPos='300'"));
    assert_string_equal(unmodelled_in(world),
                        "lengths that differ from shapes (edge \"a\" is driven as 200 m and not 600 m)");
    assert_between(run_until(world, "v", NFK_EVENT_DEPARTED).position.x, 97.4, 97.6);
    nfk_world_destroy(world);
}

static void test_ids_of_any_length_stay_apart(void **state) {
    char id[400] = "", net[4000], routes[2000];
    for (int i = 0; i < 150; i++) memcpy(id + 2 * i, "\xc3\xa9", 3);
    snprintf(net, sizeof net,
             "<edge id='%s1'><lane speed='9' shape='0,0 90,0'/></edge><edge id='%s2'><lane speed='9' shape='0,9 90,9'/>"
             "</edge><tlLogic id='%s'><phase duration='9' state='G'/></tlLogic>",
             id, id, id);
    snprintf(routes, sizeof routes, "<flow id='%s' number='1' from='%s2' to='%s2'/>", id, id, id);
    nfk_world *world = make_from_sumo(net, "", routes);
    assert_between(run_for(world, 20).last[NFK_EVENT_ARRIVED].position.z, -9, -9);
    assert_memory_equal(nfk_signal_name(world, 1), id, 200);
    nfk_world_destroy(world);
}

static void test_people_turn_round_on_the_pavement_at_a_dead_end(void **state) {
    write_text("town.net.xml", "net",
               "<edge id=':w' function='walkingarea'><lane shape='100,-5 100,5'/></edge>"
               "<edge id='ab' from='a' to='b'><lane allow='pedestrian' shape='0,-4.2 100,-4.2'/></edge>"
               "<edge id='ba' from='b' to='a'><lane allow='pedestrian' shape='100,4.2 0,4.2'/></edge>" TURN(
                   "ab", ":w", "") TURN(":w", "ba", ""));
    nfk_world *world = make_town("{network: town.net.xml, pedestrians: 1}");
    nfk_vehicle walker = nfk_vehicle_find(world, "pedestrian1");
    double farthest = 0;
    for (int i = 0; i < 300; i++) {
        run_for(world, 1);
        assert_between(fabs(pose_of(world, walker).position.z), 3.4, 5);
        farthest = fmax(farthest, pose_of(world, walker).position.x);
    }
    assert_between(farthest, 98, 100.5);
    nfk_world_destroy(world);
}

// A street whose two directions are joined only at its west end, and a stub with a loop of its own.
static void test_roaming_cars_use_a_map_whose_roads_lead_off_its_edge(void **state) {
    write_text("town.net.xml", "net",
               EDGE("a", "b", "0,-1.6 150,-1.6", "") EDGE("b", "c", "160,-1.6 300,-1.6", "")
                   EDGE("c", "b", "300,1.6 160,1.6", "") EDGE("b", "a", "150,1.6 0,1.6", "") TURN("ab", "bc", "")
                       TURN("cb", "ba", "") TURN("ba", "ab", "") EDGE("x", "y", "0,48 30,48", "")
                           EDGE("y", "x", "30,52 0,52", "") TURN("xy", "yx", "") TURN("yx", "xy", ""));
    nfk_world *world = make_town("{network: town.net.xml, cars: 10}");
    Report report = run_for(world, 120);
    assert_int_equal(report.events[NFK_EVENT_DEPARTED], 10);
    assert_int_equal(report.events[NFK_EVENT_NO_PATH], 0);
    for (uint32_t lane = 0; lane < 6; lane++) {
        nfk_lane_info info;
        assert_ok(nfk_lane_get_info(world, lane, &info, sizeof info));
        assert_int_equal(info.is_roamed, lane < 4);
    }
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_program_that_is_off_leaves_the_junctions_own_rules),
        cmocka_unit_test(test_a_phase_names_the_next),
        cmocka_unit_test(test_an_actuated_green_lasts_while_cars_come_and_saves),
        cmocka_unit_test(test_an_actuated_signal_rests_until_a_car_waits_for_another_phase),
        cmocka_unit_test(test_a_class_has_its_own_limit_lower_or_higher),
        cmocka_unit_test(test_left_before_right_and_right_before_left),
        cmocka_unit_test(test_the_two_directions_take_turns_on_a_shared_track),
        cmocka_unit_test(test_only_trams_wait_for_a_middle_lane_that_both_directions_share),
        cmocka_unit_test(test_a_length_far_from_the_shapes_is_reported),
        cmocka_unit_test(test_ids_of_any_length_stay_apart),
        cmocka_unit_test(test_people_turn_round_on_the_pavement_at_a_dead_end),
        cmocka_unit_test(test_roaming_cars_use_a_map_whose_roads_lead_off_its_edge),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
