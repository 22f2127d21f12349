// One scene that uses every area of the core, through the public API alone. The replay matrix, the format 1 save, the
// fuzzers' seeds and the tests of memory all play it.
#pragma once

#include <stddef.h>

#include "navfolk/navfolk.h"

#define EVERYTHING_FIRST_EDITS 30 // steps, within which each area has been edited once
#define EVERYTHING_STEPS 900      // by then every edit has been made

#define LENGTH_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

// Ends the program if the call fails. Where a test refuses one allocation, the second try must succeed.
#define MUST(world, call) expect_ok(world, (call) == NFK_OK ? NFK_OK : (call), #call)
void expect_ok(const nfk_world *world, nfk_status status, const char *call);

static inline nfk_vec3 ground(double x, double z) {
    return (nfk_vec3){x, 0, z};
}

// Fills an empty world. `walkers` is the size of its crowd, up to 400.
void build_everything(nfk_world *world, uint32_t walkers);
void build_tactics(nfk_world *world);
void build_traffic(nfk_world *world);

// An agent that walks to the pavement and joins it. It needs both the level and the traffic.
void add_joiner(nfk_world *world);

// Makes the host's edits for this step, and runs it. They depend only on the world, so a loaded one plays on.
void play_everything(nfk_world *world);

// Another scene, of 720 fighters with every kind of brain. Returns a digest of its events and its last state.
uint64_t fight_battle(const nfk_world_def *def, int steps);

// These add to a running FNV-1a: any bytes, the events of the last step, and the pose of every agent and vehicle.
void digest_bytes(uint64_t *digest, const void *bytes, uint64_t size);
void digest_events(uint64_t *digest, const nfk_world *world);
void digest_poses(uint64_t *digest, nfk_world *world);
