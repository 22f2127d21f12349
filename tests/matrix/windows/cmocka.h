// The part of cmocka's interface that tests/core uses. Debian has no cmocka for Windows. The first failure ends the
// run.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    void (*run)(void **state);
    int (*tear_down)(void **state);
};

#define fail_msg(...) (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__), exit(1))

#define assert_true(condition) ((condition) ? (void)0 : fail_msg("%s\n", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, low, high) assert_true(cmocka_is_in_range(value, low, high))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)

#define test_malloc malloc
#define test_free free

#define cmocka_unit_test_teardown(test, after) ((struct CMUnitTest){test, after})
#define cmocka_unit_test(test) cmocka_unit_test_teardown(test, NULL)
#define cmocka_run_group_tests(tests, before, after) cmocka_run_tests(tests, sizeof(tests) / sizeof *(tests))

static inline int cmocka_is_in_range(uintmax_t value, uintmax_t low, uintmax_t high) {
    return low <= value && value <= high;
}

static inline int cmocka_run_tests(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *state = NULL;
        tests[i].run(&state);
        if (tests[i].tear_down) assert_int_equal(tests[i].tear_down(&state), 0);
        puts("passed");
    }
    return 0;
}
