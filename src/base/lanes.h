// SIMD with one agent in each lane. Define LANES as 1, 4 or 8 before including this; with 1 it is plain C.
// Arithmetic, comparisons, & and | are written as for scalars. No result depends on which agents share a vector, so
// every width gives the same bits.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// MSVC's stdlib.h has macros of these names.
#undef min
#undef max

#if LANES > 1 && defined(__SSE2__)
#include <immintrin.h>
#endif

#if LANES == 1

typedef float Floats;
typedef int32_t Ints;
#define LANE(vector, index) (&(vector))[index]

static inline Floats choose(Ints mask, Floats yes, Floats no) {
    return mask ? yes : no;
}

static inline Floats to_floats(Ints whole) {
    return (float)whole;
}

static inline Ints truncated(Floats value) {
    return (int32_t)value;
}

static inline Ints shifted_up(Ints bits, int by) {
    return (int32_t)((uint32_t)bits << by);
}

#else

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
#define LANE(vector, index) (vector)[index]

static inline Floats choose(Ints mask, Floats yes, Floats no) {
#if LANES == 8
    return _mm256_blendv_ps(no, yes, (Floats)mask);
#else
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
#endif
}

static inline Floats to_floats(Ints whole) {
    return __builtin_convertvector(whole, Floats);
}

static inline Ints truncated(Floats value) {
    return __builtin_convertvector(value, Ints);
}

static inline Ints shifted_up(Ints bits, int by) {
    return bits << by;
}

#endif

// Put before a short loop whose array should live in registers.
#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define UNROLLED
#endif

// Gives access to single lanes, as floats or as integers.
typedef union {
    Floats floats;
    Ints ints;
    float each_float[LANES];
    int32_t each_int[LANES];
} Lanes;

// These reinterpret the bits. They are macros, since on 32-bit x86 a function that returns a float may alter a NaN.
#define as_floats(bits) ((Lanes){.ints = (bits)}.floats)
#define as_ints(bits) ((Lanes){.floats = (bits)}.ints)

static inline Floats all(float value) {
    return value - (Floats){0};
}

static inline Ints all_ints(int32_t value) {
    return value + (Ints){0};
}

static inline Ints choose_ints(Ints mask, Ints yes, Ints no) {
#if LANES == 1
    return mask ? yes : no;
#else
    return as_ints(choose(mask, as_floats(yes), as_floats(no)));
#endif
}

// To the nearest whole number, for values within 2^22 of zero. In WebAssembly it is much quicker than truncating.
static inline Ints rounded(Floats value) {
    Floats shift = all(0x1.8p23F);
    return as_ints(value + shift) - as_ints(shift);
}

static inline Ints load_ints(const int32_t *from) {
    Ints loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline Floats load_floats(const float *from) {
    Floats loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline void store_floats(float *to, Floats value) {
    memcpy(to, &value, sizeof value);
}

static inline Ints lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load_ints(numbers);
}

// Only whole numbers may be added across lanes, since their sum does not depend on the order.
static inline int32_t sum_of_lanes(Ints whole) {
    int32_t sum = 0;
    UNROLLED
    for (int i = 0; i < LANES; i++) sum += LANE(whole, i);
    return sum;
}

static inline float max_of_lanes(Floats value) {
    float most = LANE(value, 0);
    UNROLLED
    for (int i = 1; i < LANES; i++) most = LANE(value, i) > most ? LANE(value, i) : most;
    return most;
}

#if LANES > 1 && defined(__SSE2__)

#if LANES == 8
#define X86(operation) _mm256_##operation##_ps
#else
#define X86(operation) _mm_##operation##_ps
#endif

static inline Floats min(Floats a, Floats b) {
    return X86(min)(a, b);
}

static inline Floats max(Floats a, Floats b) {
    return X86(max)(a, b);
}

static inline Floats root(Floats value) {
    return X86(sqrt)(value);
}

static inline bool any(Ints mask) {
    return X86(movemask)((Floats)mask) != 0;
}

// A bit for each of the first `count` lanes in which a mask is true.
static inline uint32_t lanes_where(Ints mask, uint32_t count) {
    return (uint32_t)X86(movemask)((Floats)mask) & ((1U << count) - 1);
}

#elif LANES == 4 && defined(__wasm_simd128__)

#include <wasm_simd128.h>

// Where neither is less or greater, pmin and pmax give their first argument.
static inline Floats min(Floats a, Floats b) {
    return (Floats)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

static inline Floats max(Floats a, Floats b) {
    return (Floats)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

static inline Floats root(Floats value) {
    return (Floats)wasm_f32x4_sqrt((v128_t)value);
}

static inline bool any(Ints mask) {
    return wasm_v128_any_true((v128_t)mask);
}

static inline uint32_t lanes_where(Ints mask, uint32_t count) {
    return (uint32_t)wasm_i32x4_bitmask((v128_t)mask) & ((1U << count) - 1);
}

#else

static inline Floats min(Floats a, Floats b) {
    return choose(a < b, a, b);
}

static inline Floats max(Floats a, Floats b) {
    return choose(a > b, a, b);
}

static inline Floats root(Floats value) {
    Lanes lanes = {.floats = value};
    for (int i = 0; i < LANES; i++) lanes.each_float[i] = sqrtf(lanes.each_float[i]);
    return lanes.floats;
}

static inline bool any(Ints mask) {
    Lanes lanes = {.ints = mask};
    int32_t bits = 0;
    for (int i = 0; i < LANES; i++) bits |= lanes.each_int[i];
    return bits != 0;
}

static inline uint32_t lanes_where(Ints mask, uint32_t count) {
    uint32_t bits = 0;
    for (int i = 0; i < LANES; i++) bits |= (uint32_t)(LANE(mask, i) & 1) << i;
    return bits & ((1U << count) - 1);
}

#endif

static inline uint32_t first_lane_of(uint32_t bits) {
#if LANES == 1
    (void)bits;
    return 0;
#else
    return (uint32_t)__builtin_ctz(bits | 1U << LANES);
#endif
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define FOR_EACH_LANE(i, bits) \
    for (uint32_t left_over = (bits), i = first_lane_of(left_over); left_over != 0; \
         left_over &= left_over - 1, i = first_lane_of(left_over))
// NOLINTEND(bugprone-macro-parentheses)

static inline Floats clamped(Floats value, float low, float high) {
    return min(max(value, all(low)), all(high));
}

static inline Floats magnitudes(Floats value) {
    return as_floats(as_ints(value) & INT32_MAX);
}

// A vector on the ground, in each lane.
typedef struct {
    Floats x, z;
} Vectors;

static inline Vectors plus(Vectors a, Vectors b) {
    return (Vectors){a.x + b.x, a.z + b.z};
}

static inline Vectors minus(Vectors a, Vectors b) {
    return (Vectors){a.x - b.x, a.z - b.z};
}

static inline Vectors times(Vectors v, Floats factor) {
    return (Vectors){v.x * factor, v.z * factor};
}

static inline Floats dots(Vectors a, Vectors b) {
    return a.x * b.x + a.z * b.z;
}

static inline Floats crosses(Vectors a, Vectors b) {
    return a.x * b.z - a.z * b.x;
}

static inline Vectors lefts(Vectors v) {
    return (Vectors){-v.z, v.x};
}

static inline Vectors choose_vectors(Ints mask, Vectors yes, Vectors no) {
    return (Vectors){choose(mask, yes.x, no.x), choose(mask, yes.z, no.z)};
}

// Never zero, so that it is safe to divide by.
static inline Floats lengths(Vectors v) {
    return root(max(dots(v, v), all(1e-12F)));
}

static inline Vectors shortened(Vectors v, Floats longest) {
    return times(v, min(longest / lengths(v), all(1)));
}
