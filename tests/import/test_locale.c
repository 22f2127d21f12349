// The host may have set a locale with a decimal comma. CTest points LOCPATH at one.
#include <locale.h>

#include "files.h"

static void files_read_the_same_with_a_decimal_comma(void **state) {
    (void)state;
    const char *scene = YARD "agents: [{name: ann, at: [2.25, 1.5e0], radius: .25, speed: 4.5 km/h}]";
    const char *obj = "v 0.5 0.25 0.5\nv 0.5 0.25 9.75\nv 9.75 0.25 0.5\nf 1 2 3\n";
    uint64_t scene_hash = hash_of("yard.yaml", scene);
    nfk_world *plain = world_from("floor.obj", obj);

    assert_non_null(setlocale(LC_ALL, "de_DE"));
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_int_equal(hash_of("yard.yaml", scene), scene_hash);
    nfk_world *world = world_from("floor.obj", obj);
    assert_true(navmesh_area(world) == navmesh_area(plain));
    assert_int_equal(import_text(world, "yard.yaml", scene, NULL), NFK_OK);
    assert_near(agent_named(world, "ann").speed, 1.25, 1e-6);
    nfk_world_destroy(world);
    nfk_world_destroy(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(files_read_the_same_with_a_decimal_comma)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
