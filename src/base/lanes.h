// SIMD with one agent in each lane. Define LANES as 1, 4 or 8 before including this; with 1 it is plain C.
// Arithmetic, comparisons, & and | are written as for scalars. No result depends on which agents share a vector, so
// every width gives the same bits.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if LANES == 1

typedef float Floats;
typedef int32_t Ints;
#define LANE(vector, index) (vector)

static inline Floats choose(Ints mask, Floats yes, Floats no) {
    return mask ? yes : no;
}

static inline Floats to_floats(Ints whole) {
    return (float)whole;
}

static inline Ints truncated(Floats value) {
    return (int32_t)value;
}

#else

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
#define LANE(vector, index) (vector)[index]

static inline Floats choose(Ints mask, Floats yes, Floats no) {
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

static inline Floats to_floats(Ints whole) {
    return __builtin_convertvector(whole, Floats);
}

static inline Ints truncated(Floats value) {
    return __builtin_convertvector(value, Ints);
}

#endif

// Gives access to single lanes, as floats or as integers.
typedef union {
    Floats floats;
    Ints ints;
    float each_float[LANES];
    int32_t each_int[LANES];
} Lanes;

// Reinterprets the bits.
static inline Floats as_floats(Ints bits) {
    return (Lanes){.ints = bits}.floats;
}

static inline Ints as_ints(Floats bits) {
    return (Lanes){.floats = bits}.ints;
}

static inline Floats all(float value) {
    return value - (Floats){0};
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
    for (int i = 0; i < LANES; i++) sum += LANE(whole, i);
    return sum;
}

static inline float max_of_lanes(Floats value) {
    float most = LANE(value, 0);
    for (int i = 1; i < LANES; i++) most = LANE(value, i) > most ? LANE(value, i) : most;
    return most;
}

// Put before a short loop whose array should live in registers.
#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define UNROLLED
#endif

#if LANES > 1 && defined(__SSE2__)

#include <immintrin.h>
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

#endif

#define BLOCK_WORDS 8

// Reads a block of words for each lane, from `first` plus its index times `stride` bytes. Gives each word in all lanes.
static inline void load_blocks(const void *first, size_t stride, Ints index, Floats words[BLOCK_WORDS]) {
    const float *from[LANES];
    for (int i = 0; i < LANES; i++)
        from[i] = (const float *)(const void *)((const char *)first + stride * (uint32_t)LANE(index, i));
#if LANES == 8 && defined(__AVX2__)
    for (int half = 0; half < BLOCK_WORDS; half += 4) {
        Floats rows[4];
        for (int i = 0; i < 4; i++) rows[i] = _mm256_loadu2_m128(from[i + 4] + half, from[i] + half);
        Floats low[2] = {_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3])};
        Floats high[2] = {_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3])};
        words[half] = _mm256_shuffle_ps(low[0], low[1], 0x44);
        words[half + 1] = _mm256_shuffle_ps(low[0], low[1], 0xee);
        words[half + 2] = _mm256_shuffle_ps(high[0], high[1], 0x44);
        words[half + 3] = _mm256_shuffle_ps(high[0], high[1], 0xee);
    }
#elif LANES == 4 && defined(__wasm_simd128__)
    for (int half = 0; half < BLOCK_WORDS; half += 4) {
        v128_t rows[4];
        for (int i = 0; i < 4; i++) rows[i] = wasm_v128_load(from[i] + half);
        for (int pair = 0; pair < 4; pair += 2) {
            v128_t low = wasm_i32x4_shuffle(rows[pair], rows[pair + 1], 0, 4, 1, 5);
            rows[pair + 1] = wasm_i32x4_shuffle(rows[pair], rows[pair + 1], 2, 6, 3, 7);
            rows[pair] = low;
        }
        for (int i = 0; i < 2; i++) {
            words[half + 2 * i] = (Floats)wasm_i64x2_shuffle(rows[i], rows[i + 2], 0, 2);
            words[half + 2 * i + 1] = (Floats)wasm_i64x2_shuffle(rows[i], rows[i + 2], 1, 3);
        }
    }
#else
    for (int word = 0; word < BLOCK_WORDS; word++) {
        Lanes lanes;
        for (int i = 0; i < LANES; i++) memcpy(&lanes.each_int[i], from[i] + word, sizeof(int32_t));
        words[word] = lanes.floats;
    }
#endif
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
