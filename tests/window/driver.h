// Playing navfolk-play in a real window, on an X server of the test's own, with real clicks and keys.
//
// The program's `--report` says what it shows. Every action returns once a frame has taken it in, and every wait is
// for a state, so nothing depends on how fast the machine is. A wait that lasts too long fails with the whole report.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Each test runs in an empty folder. It fails if the program has crashed.
#define WINDOW_TEST(test) cmocka_unit_test_setup_teardown(test, window_set_up, window_tear_down)
int window_set_up(void **state);
int window_tear_down(void **state);

// Starts the program with arguments such as "--page city", and waits for its first frame.
void play(const char *arguments);

// The latest value of that name, or null. It lasts until the next call here.
const char *shown(const char *name);
double shown_number(const char *name);

void await(const char *name, const char *wanted);
void await_part(const char *name, const char *part); // with "", only that the name is there
void await_above(const char *name, double least);
void await_frames(int count);

// Requires a value now.
void assert_shown(const char *name, const char *wanted);

typedef struct {
    int x, y;
} Pixel;

// Waits until the report has a point of that name, such as "button Pause", "figure ann" or one of the page's own.
Pixel spot(const char *name);

enum { LEFT = 1, MIDDLE = 2, RIGHT = 3 };

void point_at(Pixel pixel);
void click_at(Pixel pixel, int button);
void drag(Pixel from, Pixel to, int button);
void turn_wheel(int notches); // away from the user

void click(const char *name);         // a spot, with the left button
void click_button(const char *label); // a button, by its label

// For a click that ends the program. Returns its exit status.
int click_to_exit(Pixel pixel);

// Keys have X's names: "p", "Return", "Escape", "space", "period", "comma", "minus", "equal", "Up".
void press(const char *key);
void hold(const char *key);
void release(const char *key);

void write_file(const char *path, const char *text);
