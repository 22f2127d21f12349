// Our own trigonometry against the C library's, and the lattice's rounding.
#include "support.h"

static void directions_and_angles_match_libm(void **state) {
    Random random = {1};
    for (int i = 0; i < 10000; i++) {
        double angle = random_between(&random, -4 * PI, 4 * PI);
        Vec2 direction = nf_direction(angle);
        assert_near(direction.x, cos(angle), 1e-14);
        assert_near(direction.z, sin(angle), 1e-14);
        assert_near(nf_angle(scale(direction, 7)), atan2(direction.z, direction.x), 1e-14);
    }
    assert_true(nf_angle((Vec2){0, 0}) == 0);
}

static void rounding_is_the_same_on_both_sides_of_zero(void **state) {
    assert_int_equal(round_units(2.5), 3);
    assert_int_equal(round_units(-2.5), -2);
    assert_int_equal(round_units(-2.6), -3);
    assert_int_equal(round_units(1e300), LATTICE_LIMIT);
}

static void sides_are_exact_across_the_whole_lattice(void **state) {
    Point low = {-LATTICE_LIMIT, -LATTICE_LIMIT};
    Point high = {LATTICE_LIMIT, LATTICE_LIMIT};
    assert_true(side(low, high, (Point){LATTICE_LIMIT - 1, LATTICE_LIMIT - 1}) == 0);
    assert_true(side(low, high, (Point){LATTICE_LIMIT - 1, LATTICE_LIMIT}) > 0);
    assert_true(side(low, high, (Point){LATTICE_LIMIT, -LATTICE_LIMIT}) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directions_and_angles_match_libm),
        cmocka_unit_test(rounding_is_the_same_on_both_sides_of_zero),
        cmocka_unit_test(sides_are_exact_across_the_whole_lattice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
