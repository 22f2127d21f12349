// Reading and writing an array of structs with one struct in each SIMD lane. Fields travel four words at a time, and
// the compiler shares the work between fields that lie together. So a kernel just names the fields that it wants.
#pragma once

#include <stddef.h>

#include "base/assert.h"
#include "base/lanes.h"

#ifdef __GNUC__
#define INLINED inline __attribute__((always_inline))
#else
#define INLINED inline
#endif

#define QUAD_BYTES 16

typedef struct {
    char *at[LANES];
} Records;

static INLINED Records records_of(const void *first, size_t stride, Ints index) {
    Records records;
    UNROLLED
    for (int i = 0; i < LANES; i++) records.at[i] = (char *)first + stride * (uint32_t)LANE(index, i);
    return records;
}

#define RECORDS_OF(items, index) records_of(items, sizeof *(items), index)

// The first `count` numbers of a list. Further lanes repeat the first.
static inline Ints listed_ints(const uint32_t *list, uint32_t count) {
    if (count == LANES) return load_ints((const int32_t *)list);
    Lanes lanes;
    for (uint32_t i = 0; i < LANES; i++) lanes.each_int[i] = (int32_t)list[i < count ? i : 0];
    return lanes.ints;
}

static INLINED Ints ints_at(const void *numbers, Ints index) {
    Ints found = {0};
    UNROLLED
    for (int i = 0; i < LANES; i++) LANE(found, i) = ((const int32_t *)numbers)[LANE(index, i)];
    return found;
}

// Four words of each record, a word to a vector.
typedef struct {
    Floats words[4];
} Quad;

#if LANES == 1

static INLINED Quad load_quad(const Records *records, size_t offset) {
    Quad quad;
    memcpy(&quad, records->at[0] + offset, QUAD_BYTES);
    return quad;
}

static INLINED void store_quad(const Records *records, size_t offset, Quad quad) {
    memcpy(records->at[0] + offset, &quad, QUAD_BYTES);
}

#else

// Picks four lanes of two vectors, by their numbers from 0 to 7. With eight lanes, each half is treated alike.
#if LANES == 4
#define PICKS(a, b, c, d) a, b, c, d
#else
#define LOWER(n) ((n) + (n) / 4 * 4)
#define PICKS(a, b, c, d) LOWER(a), LOWER(b), LOWER(c), LOWER(d), LOWER(a) + 4, LOWER(b) + 4, LOWER(c) + 4, LOWER(d) + 4
#endif
#ifdef __clang__
#define PICK(first, second, ...) __builtin_shufflevector(first, second, PICKS(__VA_ARGS__))
#else
#define PICK(first, second, ...) __builtin_shuffle(first, second, (Ints){PICKS(__VA_ARGS__)})
#endif

static INLINED Quad transposed(Quad quad) {
    const Floats *rows = quad.words;
    Floats low[2] = {PICK(rows[0], rows[1], 0, 4, 1, 5), PICK(rows[2], rows[3], 0, 4, 1, 5)};
    Floats high[2] = {PICK(rows[0], rows[1], 2, 6, 3, 7), PICK(rows[2], rows[3], 2, 6, 3, 7)};
    return (Quad){{PICK(low[0], low[1], 0, 1, 4, 5), PICK(low[0], low[1], 2, 3, 6, 7),
                   PICK(high[0], high[1], 0, 1, 4, 5), PICK(high[0], high[1], 2, 3, 6, 7)}};
}

static INLINED Floats load_row(const Records *records, size_t offset, int row) {
    const float *lower = (const float *)(const void *)(records->at[row] + offset);
#if LANES == 8
    return _mm256_loadu2_m128((const float *)(const void *)(records->at[row + 4] + offset), lower);
#else
    return load_floats(lower);
#endif
}

static INLINED void store_row(const Records *records, size_t offset, int row, Floats words) {
    float *lower = (float *)(void *)(records->at[row] + offset);
#if LANES == 8
    _mm256_storeu2_m128((float *)(void *)(records->at[row + 4] + offset), lower, words);
#else
    store_floats(lower, words);
#endif
}

static INLINED Quad load_quad(const Records *records, size_t offset) {
    return transposed((Quad){{load_row(records, offset, 0), load_row(records, offset, 1), load_row(records, offset, 2),
                              load_row(records, offset, 3)}});
}

static INLINED void store_quad(const Records *records, size_t offset, Quad quad) {
    Quad rows = transposed(quad);
    UNROLLED
    for (int row = 0; row < 4; row++) store_row(records, offset, row, rows.words[row]);
}

#endif

static INLINED void load_words(const Records *records, size_t offset, size_t bytes, Floats *words) {
    NF_ASSERT(bytes % QUAD_BYTES == 0);
    UNROLLED
    for (size_t at = 0; at < bytes; at += QUAD_BYTES) {
        Quad quad = load_quad(records, offset + at);
        UNROLLED
        for (size_t i = 0; i < 4; i++) words[at / 4 + i] = quad.words[i];
    }
}

static INLINED void store_words(const Records *records, size_t offset, size_t bytes, const Floats *words) {
    UNROLLED
    for (size_t at = 0; at < bytes / 4; at += 4)
        store_quad(records, offset + 4 * at, (Quad){{words[at], words[at + 1], words[at + 2], words[at + 3]}});
}

// The word that holds a field, in records of `size` bytes.
static INLINED Ints load_word(const Records *records, size_t size, size_t offset) {
    size_t first = offset - offset % QUAD_BYTES;
    if (first + QUAD_BYTES > size) first = size - QUAD_BYTES;
    return as_ints(load_quad(records, first).words[(offset - first) / 4]);
}

static INLINED Floats load_doubles(const Records *records, size_t offset) {
#if LANES == 1
    double values;
#else
    double values __attribute__((vector_size(8 * LANES))) = {0};
#endif
    UNROLLED
    for (int i = 0; i < LANES; i++) LANE(values, i) = *(const double *)(const void *)(records->at[i] + offset);
#if LANES == 1
    return (float)values;
#else
    return __builtin_convertvector(values, Floats);
#endif
}

// Where a field of `size` bytes lies within its word.
static INLINED int shift_of(size_t offset, size_t size) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return 8 * (int)(4 - size - offset % 4);
#else
    (void)size;
    return 8 * (int)(offset % 4);
#endif
}

static INLINED Ints part_of(Ints word, size_t offset, size_t size) {
    if (size == 4) return word;
    int32_t mask = size == 1 ? UINT8_MAX : UINT16_MAX;
    return word >> shift_of(offset, size) & mask;
}

// The value must fit in the field.
static INLINED Ints with_part(Ints word, size_t offset, size_t size, Ints value) {
    if (size == 4) return value;
    Ints field = shifted_up(all_ints(size == 1 ? UINT8_MAX : UINT16_MAX), shift_of(offset, size));
    return (word & ~field) | shifted_up(value, shift_of(offset, size));
}

static inline Ints signed_short(Ints bits) {
    return (bits ^ 0x8000) - 0x8000;
}

#define FIELD_BYTES(Type, field) sizeof(((Type *)NULL)->field)

// Fields of records. Small whole numbers come as if they were unsigned.
#define FLOAT_FIELD(records, Type, field) as_floats(load_word(&(records), sizeof(Type), offsetof(Type, field)))
#define INT_FIELD(records, Type, field) \
    part_of(load_word(&(records), sizeof(Type), offsetof(Type, field)), offsetof(Type, field), FIELD_BYTES(Type, field))
#define DOUBLE_FIELD(records, Type, field) load_doubles(&(records), offsetof(Type, field))

// Fields in the words of a struct that is being changed.
#define WORD_OF(words, Type, field) (words)[offsetof(Type, field) / sizeof(float)]
#define PART_OF(words, Type, field) \
    part_of(as_ints(WORD_OF(words, Type, field)), offsetof(Type, field), FIELD_BYTES(Type, field))
#define SET_PART(words, Type, field, value) \
    (WORD_OF(words, Type, field) = as_floats( \
         with_part(as_ints(WORD_OF(words, Type, field)), offsetof(Type, field), FIELD_BYTES(Type, field), value)))

// Leaves the words of `otherwise` in the lanes where the mask is false.
static INLINED void choose_words(Ints mask, Floats *words, const Floats *otherwise, size_t count) {
    UNROLLED
    for (size_t i = 0; i < count; i++)
        words[i] = as_floats(choose_ints(mask, as_ints(words[i]), as_ints(otherwise[i])));
}
