// Running navfolk from a test, in a scratch folder of the test's own.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// The folder starts with yard.yaml: 40 by 30 m, with a wall from (19, 0) to (21, 12) that ann walks round from (2, 2)
// to (38, 2), while bob stands at (5, 25). `scenes` links to the shipped scenes.
#define CLI_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

// Texts last until the test ends.
typedef struct {
    int status;
    const char *out, *err;
} Result;

// Runs a line of shell in which `navfolk` is the program.
Result shell(const char *line);

// Requires exit status 0, and returns stdout.
const char *succeed(const char *line);

// Requires that status, that text in stderr, and nothing on stdout.
void refuse(const char *line, int status, const char *message);

void write_file(const char *path, const char *text);
const char *read_file(const char *path);

// Names in the scratch folder, hidden ones too, each followed by a newline.
const char *list_files(void);

size_t count_of(const char *text, const char *part);
void assert_contains(const char *text, const char *part);
void assert_near(double value, double expected, double tolerance);

// The number that follows the first `label` in the text.
double number_after(const char *text, const char *label);
