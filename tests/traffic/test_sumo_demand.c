// What SUMO's demand means.
#include "sumo_text.h"

// A loop from a through b, c and d, with a longer way from b to c by e. Every edge is about 100 m long, at 10 m/s.
#define LOOP \
    EDGE("a", "b", "5,0 105,0", "") \
    EDGE("b", "c", "110,5 110,105", "") \
    EDGE("c", "d", "105,110 5,110", "") \
    EDGE("d", "a", "0,105 0,5", "") \
    EDGE("b", "e", "115,0 200,50", "") \
    EDGE("e", "c", "200,60 115,110", "") \
    TURN("ab", "bc", "") \
    TURN("bc", "cd", "") \
    TURN("cd", "da", "") TURN("da", "ab", "") TURN("ab", "be", "") TURN("be", "ec", "") TURN("ec", "cd", "")

static double trip_time(const char *additional, const char *routes) {
    nfk_world *world = make_from_sumo(LOOP, additional, routes);
    assert_string_equal(unmodelled_in(world), "");
    double seconds = arrival_of(world, "v");
    nfk_world_destroy(world);
    return seconds;
}

static double plain_time(const char *edges) {
    char routes[200];
    snprintf(routes, sizeof routes, "<vehicle id='v' depart='0'><route edges='%s'/></vehicle>", edges);
    return trip_time("", routes);
}

static void expect_route(const char *edges, const char *additional, const char *routes) {
    double expected = plain_time(edges);
    assert_between(trip_time(additional, routes), expected, expected);
}

static void test_trips_between_junctions_and_districts_take_the_quickest_edges(void **state) {
    expect_route("bc cd", "", "<trip id='v' depart='0' fromJunction='b' toJunction='d'/>");
    expect_route("ab bc", "", "<trip id='v' depart='0' from='ab' toJunction='c'/>");
    expect_route("cd da",
                 "<taz id='A' edges='be cd bc'/><taz id='B'><tazSource id='cd' weight='1'/><tazSink id='ab' "
                 "weight='9'/><tazSink id='da' weight='1'/></taz>",
                 "<trip id='v' depart='0' fromTaz='A' toTaz='B'/>");
}

static void test_routes_repeat_and_are_cut(void **state) {
    expect_route("ab bc cd da ab bc cd da", "",
                 "<route id='r' edges='ab bc cd da' repeat='1'/><vehicle id='v' route='r' depart='0'/>");
    expect_route("bc cd", "",
                 "<vehicle id='v' depart='0' departEdge='1' arrivalEdge='2'><route edges='ab bc cd da'/></vehicle>");
    expect_route("bc", "",
                 "<vehicle id='v' depart='begin'><routeDistribution><route edges='ab bc' probability='0'/><route "
                 "edges='bc'/></routeDistribution></vehicle>");
}

static void test_a_trip_goes_by_its_vias(void **state) {
    expect_route("ab be ec cd", "", "<trip id='v' depart='0' from='ab' to='cd' via='be'/>");
    expect_route("ab be ec cd", "", "<trip id='v' depart='0' from='ab' to='cd' viaJunctions='e'/>");
    expect_route("ab bc cd da ab", "", "<trip id='v' depart='0' from='ab' to='ab' via='bc da'/>");
}

// Braking and setting off again cost about 3 s.
static void test_a_stop_lasts_for_its_duration_and_until_its_time(void **state) {
    static const char bus_stop[] = "<busStop id='s' lane='bc_0' startPos='40' endPos='60'/>";
    double plain = plain_time("ab bc cd");
    assert_between(
        trip_time(bus_stop, "<trip id='v' depart='0' from='ab' to='cd'><stop busStop='s' duration='20'/></trip>") -
            plain,
        22, 25);
    assert_between(trip_time("", "<trip id='v' depart='0'><stop edge='ab' endPos='50' duration='5'/><stop lane='cd_0' "
                                 "endPos='-50' duration='5'/></trip>") -
                       plain,
                   14, 19);
    nfk_world *world = make_from_sumo(
        LOOP, bus_stop,
        "<route id='r' edges='ab bc cd da' repeat='1' cycleTime='100'><stop busStop='s' until='50'/></route>"
        "<vehicle id='v' route='r' depart='10'/>");
    assert_between(-run_until(world, "v", NFK_EVENT_CHECKPOINT).position.z, 5 + 57, 5 + 58);
    assert_between(arrival_of(world, "v"), 160 + 27, 160 + 33);
    nfk_world_destroy(world);
    world = make_from_sumo(
        LOOP, bus_stop,
        "<flow id='f' from='ab' to='bc' begin='10' period='100' number='2'><stop busStop='s' until='50'/></flow>");
    assert_between(arrival_of(world, "f.0"), 55, 57);
    assert_between(arrival_of(world, "f.1"), 155, 157);
    nfk_world_destroy(world);
}

static void test_a_vehicle_departs_at_its_speed_and_place(void **state) {
    nfk_world *world = make_from_sumo(LOOP, "",
                                      "<trip id='v' depart='0' from='ab' to='bc' departSpeed='max' departPos='-60'/>"
                                      "<trip id='w' depart='0' from='ab' to='bc' departSpeed='10' departPos='last'/>");
    run_for(world, 0.1);
    nfk_vehicle_pose first = pose_of(world, nfk_vehicle_find(world, "v")),
                     second = pose_of(world, nfk_vehicle_find(world, "w"));
    assert_between(first.speed, 10, 10);
    assert_between(first.position.x, 43, 44);
    assert_between(first.position.x - second.position.x, 17, 18); // a length, a gap and a second
    nfk_world_destroy(world);
}

static void test_files_include_each_other_but_not_themselves(void **state) {
    write_text("town.part.xml", "routes", "<route id='r' edges='ab bc'/>");
    expect_route("ab bc", "", "<include href='town.part.xml'/><vehicle id='v' route='r' depart='0'/>");
    write_text("town.rou.xml", "routes", "<include href='town.rou.xml'/>");
    expect_refusal("{network: town.net.xml, trips: town.rou.xml}", "include itself?");
    write_text("town.rou.xml", "routes", "<include href='absent.xml'/>");
    expect_refusal("{network: town.net.xml, trips: town.rou.xml}", ".rou.xml:2: absent.xml: cannot be read");
}

static void test_nested_distributions_keep_their_odds(void **state) {
    nfk_world *world = make_from_sumo(
        LOOP, "",
        "<vTypeDistribution id='long'><vType id='never' length='9' probability='0'/><vType id='six' length='6' "
        "probability='70'/></vTypeDistribution><vTypeDistribution id='all' vTypes='long DEFAULT_BIKETYPE' "
        "probabilities='3 1'/><flow id='f' type='all' from='ab' to='ab' period='5' number='100'/>");
    int sixes = 0, bicycles = 0;
    for (int i = 0; i < 100; i++) {
        double length = pose_of(world, run_for(world, 5 - 2.5 * (i == 0)).last[NFK_EVENT_DEPARTED].vehicle).length;
        sixes += length == 6;
        bicycles += fabs(length - 1.6) < 1e-6;
    }
    assert_int_equal(sixes + bicycles, 100);
    assert_between(bicycles, 13, 37);
    nfk_world_destroy(world);
}

static void test_an_interval_gives_flows_their_times(void **state) {
    nfk_world *world = make_from_sumo(LOOP, "",
                                      "<interval begin='20' end='100'><flow id='f' from='ab' to='bc' number='4'/>"
                                      "</interval><flow id='g' from='cd' to='da' period='500' end='1'/>");
    assert_between(run_until(world, "g.0", NFK_EVENT_DEPARTED).time, 0, 0.1);
    assert_between(run_until(world, "f.3", NFK_EVENT_DEPARTED).time, 80, 80.1);
    nfk_world_destroy(world);
}

static void test_random_flows_have_their_rate_and_uneven_gaps(void **state) {
    static const char *const flows[] = {"<flow id='f' from='ab' to='ab' end='2000' probability='0.05'/>",
                                        "<flow id='f' from='ab' to='ab' end='2000' period='exp(0.05)'/>"};
    for (size_t i = 0; i < COUNT_OF(flows); i++) {
        nfk_world *world = make_from_sumo(LOOP, "", flows[i]);
        uint32_t total = 0, empty = 0;
        for (int j = 0; j < 100; j++) {
            uint32_t count = run_for(world, 20).events[NFK_EVENT_DEPARTED];
            total += count;
            empty += count == 0;
        }
        assert_between(total, 70, 130);
        assert_between(empty, 22, 52); // 1 in e
        nfk_world_destroy(world);
    }
}

static void test_begin_may_be_a_time_of_day(void **state) {
    write_text("town.net.xml", "net", LOOP);
    write_text("town.rou.xml", "routes", "<trip id='v' depart='27005' from='ab' to='bc'/>");
    nfk_world *world = make_town("{network: town.net.xml, trips: town.rou.xml, begin: '7:30:00'}");
    assert_between(run_until(world, "v", NFK_EVENT_DEPARTED).time, 5, 5.1);
    nfk_world_destroy(world);
    expect_refusal("{network: town.net.xml, begin: '7:30'}", "begin must be seconds, h:m:s or d:h:m:s");
}

static void test_what_is_not_modelled_is_named_and_the_rest_runs(void **state) {
    nfk_world *world = make_from_sumo(
        LOOP, "<poly id='house' shape='0,0 1,1'/>",
        "<trip id='taxi' depart='triggered' from='ab' to='bc'/><person id='p' depart='0'><stop edge='ab'/></person>"
        "<trip id='box' type='DEFAULT_CONTAINERTYPE' depart='0' from='ab' to='bc'/><trip id='v' depart='0' from='ab' "
        "to='bc'/>");
    assert_string_equal(unmodelled_in(world),
                        "triggered departures (those vehicles are left out), person (people and their rides are left "
                        "out), vehicles of classes that do not drive (they are left out)");
    assert_int_equal(run_for(world, 60).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_trips_between_junctions_and_districts_take_the_quickest_edges),
        cmocka_unit_test(test_routes_repeat_and_are_cut),
        cmocka_unit_test(test_a_trip_goes_by_its_vias),
        cmocka_unit_test(test_a_stop_lasts_for_its_duration_and_until_its_time),
        cmocka_unit_test(test_a_vehicle_departs_at_its_speed_and_place),
        cmocka_unit_test(test_files_include_each_other_but_not_themselves),
        cmocka_unit_test(test_nested_distributions_keep_their_odds),
        cmocka_unit_test(test_an_interval_gives_flows_their_times),
        cmocka_unit_test(test_random_flows_have_their_rate_and_uneven_gaps),
        cmocka_unit_test(test_begin_may_be_a_time_of_day),
        cmocka_unit_test(test_what_is_not_modelled_is_named_and_the_rest_runs),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
