// The worlds that the fuzzers of saves and of the API start from. They are made afresh, so they never lag behind.
#pragma once

#include <stdint.h>

#define SEED_COUNT 12

typedef struct {
    uint8_t *bytes;
    uint64_t size;
} Save;

void make_seeds(Save saves[SEED_COUNT]);
