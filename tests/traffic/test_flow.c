// Networks as other tools draw them: roundabouts of two lanes, and lanes that overlap.
#include "sumo_text.h"

#define QUARTER 1.5707963267948966
#define ARC_POINTS 9

typedef struct {
    nfk_vec3 points[28][ARC_POINTS];
    nfk_lane_def lanes[20];
    nfk_turn_def turns[20];
    uint32_t lines;
} Roundabout;

static const char *const ring_names[] = {"c0", "c1", "c2", "c3"}, *const entry_names[] = {"i0", "i1", "i2", "i3"},
                         *const exit_names[] = {"e0", "e1", "e2", "e3"};

static const nfk_vec3 *arc(Roundabout *ring, double radius, double from, double to) {
    for (int i = 0; i < ARC_POINTS; i++) {
        double angle = from + (to - from) * i / (ARC_POINTS - 1);
        ring->points[ring->lines][i] = XZ(radius * cos(angle), -radius * sin(angle));
    }
    return ring->points[ring->lines++];
}

static const nfk_vec3 *spoke(Roundabout *ring, double angle, double from, double to, double aside) {
    for (int i = 0; i < 2; i++) {
        double out = i ? to : from;
        ring->points[ring->lines][i] =
            XZ(out * cos(angle) - aside * sin(angle), -out * sin(angle) - aside * cos(angle));
    }
    return ring->points[ring->lines++];
}

// Each arm has two lanes in, and one out, which only the outer lane leads to. A quarter has five lanes: two of the
// ring, two in and one out.
static nfk_world *make_roundabout(double radius) {
    static Roundabout ring;
    ring.lines = 0;
    for (uint32_t arm = 0; arm < 4; arm++) {
        uint32_t own = 5 * arm, before = 5 * ((arm + 3) % 4);
        double angle = arm * QUARTER, mouth = radius + 6;
        for (uint32_t i = 0; i < 2; i++) {
            ring.lanes[own + i] = (nfk_lane_def){
                ring_names[arm], arc(&ring, radius - 3.2 * i, angle + 10 / radius, angle + QUARTER - 7 / radius),
                ARC_POINTS, .speed = 9};
            ring.lanes[own + 2 + i] =
                (nfk_lane_def){entry_names[arm], spoke(&ring, angle, 150, mouth, 4.8 - 3.2 * i), .point_count = 2};
            ring.turns[own + i] = (nfk_turn_def){.from = before + i, .to = own + i};
            ring.turns[own + 2 + i] =
                (nfk_turn_def){.from = own + 2 + i, .to = own + i, .speed = 8, .rule = NFK_RULE_GIVE_WAY};
        }
        ring.lanes[own + 4] = (nfk_lane_def){exit_names[arm], spoke(&ring, angle, mouth, 150, -1.6), .point_count = 2};
        ring.turns[own + 4] = (nfk_turn_def){.from = before, .to = own + 4, .speed = 6.5};
    }
    nfk_network_def def = nfk_network_defaults();
    def.lanes = ring.lanes;
    def.turns = ring.turns;
    def.lane_count = def.turn_count = 20;
    nfk_world *world = make_empty(0);
    assert_ok(nfk_network_set(world, &def));
    return world;
}

// Routes are fixed, and the exits lead nowhere, so a car that is in a lock has no other way out.
static void send_round(nfk_world *world, uint64_t seed, uint32_t count, double period, uint32_t bus_in) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t arm = random_below(&seed, 4), quarters = 1 + random_below(&seed, 3);
        const char *roads[5] = {entry_names[arm]};
        for (uint32_t j = 0; j < quarters; j++) roads[1 + j] = ring_names[(arm + j) % 4];
        roads[1 + quarters] = exit_names[(arm + quarters) % 4];
        nfk_vehicle_def def = trip_def(world, roads, -1);
        def.job = NFK_JOB_ROUTE;
        def.road_count = quarters + 2;
        def.depart = i * period;
        def.depart_lane = (int32_t)(i % 2);
        if (i % bus_in == 0) def.length = 12;
        add_vehicle(world, def);
    }
}

// One lane of the ring alone would carry 0.9 cars a second.
static void test_a_roundabout_uses_both_its_lanes(void **state) {
    nfk_world *world = make_roundabout(30);
    send_round(world, 1, 200, 0.95, 1000);
    assert_int_equal(run_for(world, 250).events[NFK_EVENT_ARRIVED], 200);
    nfk_world_destroy(world);
}

static void test_an_overloaded_roundabout_with_buses_never_locks(void **state) {
    const char *seeds = getenv("NAVFOLK_SEEDS");
    for (long seed = 0; seed < (seeds ? strtol(seeds, NULL, 10) : 3); seed++) {
        nfk_world *world = make_roundabout(22 + 2.0 * (double)(seed % 6));
        send_round(world, seed, 120, 0.3, 3);
        step_for(world, 500);
        assert_int_equal(nfk_vehicle_list(world, NULL, 0), 0);
        nfk_world_destroy(world);
    }
}

// The side road's stop line is drawn anywhere from clear of the main road to its far edge, and the main road's lanes
// reach into the junction too.
static void test_cars_keep_apart_wherever_a_stop_line_is_drawn(void **state) {
    for (int stop_line = -6; stop_line <= 2; stop_line += 2) {
        char net[1000];
        snprintf(net, sizeof net,
                 EDGE("w", "c", "-60,0 -1,0", "") EDGE("c", "e", "1,0 60,0", "") EDGE("s", "c", "0,-60 0,%d", "")
                     EDGE("c", "n", "0,3 0,60", "") TURN("wc", "ce", "state='M'") TURN("sc", "cn", "state='m'"),
                 stop_line);
        nfk_world *world = make_from_sumo(net, "",
                                          "<flow id='w' from='wc' to='ce' period='4' number='15'/>"
                                          "<flow id='s' from='sc' to='cn' period='5' number='12'/>");
        assert_int_equal(run_for(world, 150).events[NFK_EVENT_ARRIVED], 27);
        nfk_world_destroy(world);
    }
}

// A bus cannot wait on the short lanes before and between the two lights, which are never green together.
static void test_a_bus_gets_through_lights_that_are_never_green_together(void **state) {
    nfk_world *world =
        make_from_sumo(EDGE("a", "b", "-80,0 0,0", "") EDGE("b", "c", "2,0 8,0", "") EDGE("c", "d", "10,0 16,0", "")
                           EDGE("d", "e", "18,0 90,0", "") "<tlLogic id='t'><phase duration='30' state='Gr'/><phase "
                                                           "duration='30' state='rG'/></tlLogic>" TURN("ab", "bc", "")
                                                               TURN("bc", "cd", "tl='t' linkIndex='0'")
                                                                   TURN("cd", "de", "tl='t' linkIndex='1'"),
                       "", "<vType id='bus' vClass='bus'/><trip id='v' type='bus' depart='0' from='ab' to='de'/>");
    assert_between(arrival_of(world, "v"), 100, 180);
    nfk_world_destroy(world);
}

// A queue reaches back from a slow road, over a junction whose two lanes are drawn past each other.
static void test_cars_keep_apart_where_a_turn_doubles_back(void **state) {
    for (int overlap = 1; overlap < 8; overlap++) {
        char net[1000];
        snprintf(net, sizeof net,
                 "<edge id='ef' from='e' to='f'><lane id='ef_0' speed='1' shape='40,0 60,0'/></edge>" EDGE(
                     "w", "c", "-80,0 %d,0", "") EDGE("c", "e", "0,0 %d,0", "") TURN("wc", "ce", "")
                     TURN("ce", "ef", ""),
                 overlap, 27 + overlap);
        nfk_world *world = make_from_sumo(net, "", "<flow id='w' from='wc' to='ef' period='2' number='12'/>");
        assert_int_equal(run_for(world, 200).events[NFK_EVENT_ARRIVED], 12);
        nfk_world_destroy(world);
    }
}

// The path crosses the turn, or one of the two roads near it.
static void test_people_keep_clear_of_cars_that_cross_their_pavement(void **state) {
    for (int x = -20; x <= 20; x += 10) {
        char net[1000];
        snprintf(net, sizeof net,
                 EDGE("w", "c", "-60,0 -6,0", "") EDGE("c", "e", "6,0 60,0", "")
                     TURN("wc", "ce", "") "<edge id='path'><lane allow='pedestrian' shape='%d,-15 %d,15'/></edge>",
                 x, x);
        write_text("town.net.xml", "net", net);
        write_text("town.rou.xml", "routes", "<flow id='w' from='wc' to='ce' period='6' number='30'/>");
        nfk_world *world = make_town("{network: town.net.xml, trips: town.rou.xml, pedestrians: 6}");
        nfk_vehicle walker = nfk_vehicle_find(world, "pedestrian1");
        uint32_t arrived = 0, crossings = 0;
        for (int i = 0; i < 240; i++) {
            double before = pose_of(world, walker).position.z;
            arrived += run_for(world, 1).events[NFK_EVENT_ARRIVED];
            crossings += before * pose_of(world, walker).position.z < 0;
        }
        assert_int_equal(arrived, 30);
        assert_between(crossings, 5, 40);
        nfk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_roundabout_uses_both_its_lanes),
        cmocka_unit_test(test_an_overloaded_roundabout_with_buses_never_locks),
        cmocka_unit_test(test_cars_keep_apart_wherever_a_stop_line_is_drawn),
        cmocka_unit_test(test_a_bus_gets_through_lights_that_are_never_green_together),
        cmocka_unit_test(test_cars_keep_apart_where_a_turn_doubles_back),
        cmocka_unit_test(test_people_keep_clear_of_cars_that_cross_their_pavement),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
