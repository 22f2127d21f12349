// Traffic on the command line.
#include "program.h"

static void what_is_not_modelled_is_named_in_one_warning(void **state) {
    (void)state;
    write_file("lane.net.xml", "<net><edge id=\"a\"><lane id=\"a_0\" speed=\"9\" shape=\"0,0 100,0\"/></edge></net>\n");
    write_file("lane.rou.xml", "<routes><person id=\"p\" depart=\"0\"/><person id=\"q\" depart=\"0\"/></routes>\n");
    write_file("lane.yaml", "navfolk: 1\ntraffic: {network: lane.net.xml, trips: [lane.rou.xml]}\n");
    Result result = shell("navfolk check lane.yaml");
    assert_int_equal(result.status, 0);
    assert_int_equal(count_of(result.err, "warning"), 1);
    assert_int_equal(count_of(result.err, "person"), 1);
}

static void the_city_has_every_type_of_vehicle(void **state) {
    (void)state;
    const char *text = succeed("navfolk run scenes/city.yaml --seconds 5");
    assert_contains(text, " cars, ");
    assert_contains(text, " pedestrians, 1 train, 2 ships, 1 plane");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(what_is_not_modelled_is_named_in_one_warning),
        CLI_TEST(the_city_has_every_type_of_vehicle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
