// SUMO's files, and their traps.
#include <zlib.h>

#include "town.h"

// Far from the origin: edge a, with a pavement, a car lane and a bus lane; a turn in two parts; edge b, rising to 5 m;
// and edge c, reached with no internal lane, through a signal that has no program.
#define NET \
    "<net version=\"1.9\">\n" \
    "<edge id=\":j_0\" function=\"internal\"><lane id=\":j_0_0\" speed=\"9\" shape=\"500100,7 500105,7\"/></edge>\n" \
    "<edge id=\":j_1\" function=\"internal\"><lane id=\":j_1_0\" speed=\"9\" shape=\"500105,7 500120,7\"/></edge>\n" \
    "<edge id=\"a\"><lane id=\"a_0\" allow=\"pedestrian\" speed=\"9\" shape=\"500000,4 500100,4\"/>\n" \
    "<lane id=\"a_1\" disallow=\"pedestrian\" speed=\"9\" length=\"3\" shape=\"500000,7 500100,7\"/>\n" \
    "<lane id=\"a_2\" allow=\"bus\" speed=\"9\" shape=\"500000,10.2 500100,10.2\"/></edge>\n" \
    "<edge id=\"b\"><lane id=\"b_0\" speed=\"9\" shape=\"500120,7,0 500200,7,5\"/></edge>\n" \
    "<edge id=\"c\"><lane id=\"c_0\" speed=\"9\" shape=\"500210,7,5 500300,7,5\"/></edge>\n" \
    "<tlLogic id=\"j\" offset=\"5\"><phase duration=\"40\" state=\"Gr\"/><phase duration=\"60\" " \
    "state=\"rG\"/></tlLogic>\n" \
    "<connection from=\"a\" to=\"b\" fromLane=\"1\" toLane=\"0\" via=\":j_0_0\" tl=\"j\" linkIndex=\"1\" " \
    "state=\"O\"/>\n" \
    "<connection from=\":j_0\" to=\"b\" fromLane=\"0\" toLane=\"0\" via=\":j_1_0\" state=\"m\"/>\n" \
    "<connection from=\"b\" to=\"c\" fromLane=\"0\" toLane=\"0\" tl=\"rails\" linkIndex=\"-1\" state=\"M\"/>\n" \
    "</net>\n"
#define SCENE "{network: sumo.net.xml, trips: [sumo.rou.xml]"
#define ONE_CAR \
    "<routes><vehicle id=\"v\" depart=\"0\" departLane=\"1\" departPos=\"0.6\"><route edges=\"a b " \
    "c\"/></vehicle></routes>"

// zlib's mode "wT" writes plain text.
static void write_as(const char *path, const char *mode, const char *text) {
    gzFile file = gzopen(path, mode);
    assert_true(gzputs(file, text) >= 0);
    assert_int_equal(gzclose(file), Z_OK);
}

static void write_files(const char *net, const char *routes) {
    write_as("sumo.net.xml", "wT", net);
    write_as("sumo.rou.xml", "wT", routes);
}

static void test_a_car_follows_shapes_and_its_own_light(void **state) {
    write_files(NET, ONE_CAR);
    nfk_world *world = make_town(SCENE ", begin: 0}");
    nfk_vehicle car = nfk_vehicle_find(world, "v");
    run_for(world, 0.1);
    assert_between(pose_of(world, car).position.x, 500017.5, 500017.6);
    assert_between(pose_of(world, car).position.z, -7.001, -6.999);
    run_for(world, 44);
    assert_between(pose_of(world, car).position.x + 2.5, 500099, 500100); // red from 5 s to 45 s
    Report report = run_for(world, 40);
    assert_between(report.last[NFK_EVENT_ARRIVED].time, 68, 71);
    assert_between(report.last[NFK_EVENT_ARRIVED].position.y, 5, 5);
    nfk_world_destroy(world);
}

static void test_an_additional_program_replaces_the_networks(void **state) {
    write_files(NET, ONE_CAR);
    write_as("sumo.add.xml", "wT", "<add><tlLogic id=\"j\"><phase duration=\"9\" state=\"rG\"/></tlLogic></add>");
    nfk_world *world = make_town(SCENE ", additional: [sumo.add.xml]}");
    assert_int_equal(run_for(world, 36).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(world);
}

static void test_flows_types_and_the_clock(void **state) {
    write_files(NET, "<routes><vTypeDistribution id=\"mix\"><vType id=\"never\" probability=\"0\"/><vType id=\"bus\" "
                     "vClass=\"bus\" sigma=\"1\"/>"
                     "</vTypeDistribution><flow id=\"f\" type=\"mix\" begin=\"0:01:00\" end=\"180\" number=\"4\" "
                     "from=\"a\" to=\"c\"/>"
                     "<person id=\"p\" depart=\"0\"><walk edges=\"a\"/></person></routes>");
    nfk_world *world = make_town(SCENE ", begin: 100}");
    assert_int_equal(nfk_vehicle_find(world, "f.1").id, 0);
    assert_between(run_for(world, 25).last[NFK_EVENT_DEPARTED].time, 20, 20.2);
    assert_between(pose_of(world, nfk_vehicle_find(world, "f.2")).length, 12, 12);
    assert_int_equal(run_for(world, 100).events[NFK_EVENT_ARRIVED], 2);
    uint32_t size;
    assert_string_equal(nfk_blob_get(world, NFK_UNMODELLED_TAG, &size),
                        "lengths that differ from shapes (edge \"a\" is driven as 100 m and not 3 m), sigma (drivers "
                        "do not dawdle), person (people and their rides are left out)");
    nfk_world_destroy(world);
}

static void test_gzip_and_a_bom_change_nothing(void **state) {
    write_files(NET, ONE_CAR);
    nfk_world *plain = make_town(SCENE "}");
    write_as("sumo.net.xml", "w", "\xEF\xBB\xBF" NET "\r\n\r\n");
    nfk_world *packed = make_town(SCENE "}");
    assert_int_equal(nfk_world_hash(plain), nfk_world_hash(packed));
    nfk_world_destroy(plain);
    nfk_world_destroy(packed);
}

static void test_mistakes_name_file_line_and_cause(void **state) {
    static const char *const cases[][3] = {
        {"<osm/>", "", "sumo.net.xml:1: a SUMO network starts with <net>"},
        {"<net>\n<edge id=\"a\">\n</net>", "", "sumo.net.xml:3: not well-formed XML"},
        {"<net><edge id=\"a\">\n<lane shape=\"0,0 1;1\"/></edge></net>", "", ":2: \"1;1\" in the shape of edge \"a\""},
        {"<net>\n<connection from=\"x\" fromLane=\"0\"/></net>", "", "sumo.net.xml:2: there is no edge \"x\""},
        {NET, "<routes>\n<trip id=\"t\" depart=\"0\" from=\"a\" to=\"z\"/></routes>",
         "sumo.rou.xml:2: there is no road \"z\""},
        {NET, "<routes><vehicle id=\"t\" depart=\"0\"><route edges=\"a c\"/></vehicle></routes>",
         "road \"a\" does not lead to \"c\""},
        {NET, "<routes><trip id=\"t\" depart=\"1,5\" from=\"a\" to=\"b\"/></routes>", "depart must be a number"},
        {NET, "<routes><trip id=\"t\" type=\"van\" depart=\"0\" from=\"a\" to=\"b\"/></routes>",
         "there is no vType \"van\""},
        {NET, "<routes><flow id=\"f\" period=\"0.001\" from=\"a\" to=\"b\"/></routes>", "more vehicles than the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_files(cases[i][0], cases[i][1]);
        expect_refusal(SCENE "}", cases[i][2]);
    }
    expect_refusal("{network: missing.net.xml}", "town.yaml:2: missing.net.xml: cannot be read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_car_follows_shapes_and_its_own_light),
        cmocka_unit_test(test_an_additional_program_replaces_the_networks),
        cmocka_unit_test(test_flows_types_and_the_clock),
        cmocka_unit_test(test_gzip_and_a_bom_change_nothing),
        cmocka_unit_test(test_mistakes_name_file_line_and_cause),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
