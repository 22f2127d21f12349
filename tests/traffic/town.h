// What traffic's tests share. Every helper fails the test if navfolk refuses.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "navfolk/import.h"
#include "navfolk/navfolk.h"

#define RATE 10 // steps a second
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define XZ(x, z) ((nfk_vec3){x, 0, z})
#define assert_ok(call) assert_int_equal(call, NFK_OK)
#define assert_between(value, min, max) check_between(#value, value, min, max, __LINE__)

void check_between(const char *what, double value, double min, double max, int line);

// Imports a scene whose `traffic` is the text, which is one line or is indented.
nfk_status import_traffic(nfk_world *world, const char *traffic);
nfk_world *make_empty(uint64_t seed);
nfk_world *make_town(const char *traffic);
void expect_refusal(const char *traffic, const char *message);

// A car on a trip between two roads, with its front `metres` along the first.
nfk_vehicle_def trip_def(nfk_world *world, const char *const roads[2], double metres);
nfk_vehicle send_car(nfk_world *world, const char *from, const char *to, double metres);
nfk_vehicle add_vehicle(nfk_world *world, nfk_vehicle_def def);
nfk_agent add_player(nfk_world *world, nfk_vec3 position);

// A box whose length lies along X.
nfk_obstacle add_box(nfk_world *world, nfk_vec3 position, double length, double width);

bool is_present(nfk_world *world, nfk_vehicle vehicle);
nfk_vehicle_pose pose_of(nfk_world *world, nfk_vehicle vehicle);
nfk_vehicle_info info_of(nfk_world *world, nfk_vehicle vehicle);

// What happened while a world ran.
typedef struct {
    uint32_t events[128]; // by type
    nfk_event last[128];
    double hardest_braking; // of any car, m/s²
    double longest_wait;    // seconds
} Report;

// Steps the world, checking at each step that no vehicle jumps, and that no car or train touches anything, and that
// nobody touches an obstacle.
Report run_for(nfk_world *world, double seconds);

// A new world made from a save of this one.
nfk_world *reload(nfk_world *world);

// The same as another release would load it: from the durable sections alone.
nfk_world *restart(nfk_world *world);

uint32_t random_below(uint64_t *state, uint32_t count);

// A town of nine junctions with 30 cars, a bus, 20 pedestrians and a train.
nfk_world *make_random_town(uint64_t seed, nfk_world_def def);

// Steps the world with no checks.
void step_for(nfk_world *world, int seconds);

// A group's setup and teardown, for tests that write files.
int enter_scratch_folder(void **state);
int remove_scratch_folder(void **state);
