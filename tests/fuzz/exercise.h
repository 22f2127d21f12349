// What every fuzzer asks of a world that navfolk has accepted.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "navfolk/navfolk.h"

// Stops the fuzzer, which keeps the input.
#define EXPECT(holds, world) ((holds) ? (void)0 : fail(#holds, world))
_Noreturn void fail(const char *what, const nfk_world *world);

// A world's memory is capped, so that a huge input ends soon, and running out is tried too.
typedef struct {
    uint64_t held;
    bool refused;
} Budget;

nfk_world *make_world(Budget *budget, nfk_world_def def);

// Checks that every byte has come back.
void end_world(nfk_world *world, const Budget *budget);

// Steps, draws, queries and hashes the world. One in three is saved: that must load, and play on to the same hash.
void exercise(nfk_world *world, const Budget *budget, int steps);
