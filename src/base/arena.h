// Scratch memory for the phases of a step. The step reserves the most that any phase will need before it starts, so
// taking memory cannot fail. A phase gives back what it took, and the next one uses the same bytes.
#pragma once

#include "base/memory.h"

#define ARENA_ALIGNMENT 16 // bytes, as malloc's

typedef struct {
    uint8_t *block;
    size_t size, used; // bytes
} Arena;

// The bytes of the arena that `count` items take.
static inline uint64_t arena_bytes(uint64_t count, size_t item_size) {
    return (count * item_size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

// Phases take turns, so the arena needs room only for the larger of two.
static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

// The arena must be empty. Returns false without memory.
bool nf_arena_reserve(const Memory *memory, Arena *arena, uint64_t bytes);
void nf_arena_free(const Memory *memory, Arena *arena);

// The memory holds whatever its last user left there.
void *nf_arena_take(Arena *arena, uint64_t count, size_t item_size);
#define ARENA_TAKE(arena, Type, count) ((Type *)nf_arena_take(arena, count, sizeof(Type)))

// Gives back `first`, and everything that was taken after it.
void nf_arena_give_back(Arena *arena, const void *first);
