// Arguments for the API's fuzzer, drawn from its input. tools/mirror writes the calls from the headers, so a new one is
// fuzzed as soon as it is declared. Pointers are null or truthful; everything else may be nonsense.
#pragma once

#include "exercise.h"

#define HANDLE_TYPES 8
#define HANDLES_KEPT 32
#define OBJECTS_KEPT 2
#define MOST_COUNT 12
#define UNCOUNTED (3 * MOST_COUNT * MOST_COUNT) // enough for an array whose length other arguments imply

typedef struct Block Block;

typedef struct {
    const uint8_t *bytes;
    size_t left;
    uint64_t noise; // stirred by the input, it takes over at its end
    nfk_world *world;
    nfk_query *queries[OBJECTS_KEPT];
    nfk_checkpoint *checkpoints[OBJECTS_KEPT];
    uint32_t handles[HANDLE_TYPES][HANDLES_KEPT], handle_counts[HANDLE_TYPES];
    Block *blocks;
} Dice;

typedef struct {
    const char *name;
    nfk_status (*make)(Dice *dice);
} Call;

extern const Call CALLS[];
extern const uint32_t CALL_COUNT;
void keep_all_handles(Dice *dice);

uint8_t roll_byte(Dice *dice);
bool rarely(Dice *dice);
uint32_t roll_count(Dice *dice);
uint32_t roll_size(Dice *dice, uint32_t right);
uint64_t roll_integer(Dice *dice);
double roll_number(Dice *dice);
nfk_vec3 roll_nfk_vec3(Dice *dice);
const char *roll_text(Dice *dice);
uint32_t roll_handle(Dice *dice, uint32_t type);
nfk_world *roll_nfk_world(Dice *dice);
nfk_query *roll_nfk_query(Dice *dice);
nfk_checkpoint *roll_nfk_checkpoint(Dice *dice);

void keep_handle(Dice *dice, uint32_t type, uint32_t id);
void keep_nfk_query(Dice *dice, nfk_query *query);
void keep_nfk_checkpoint(Dice *dice, nfk_checkpoint *checkpoint);
void read_text(const char *text);

// Null, or a block of just this size, so that AddressSanitizer sees an overrun. It lasts until free_blocks.
void *roll_block(Dice *dice, size_t count, size_t item_size);
void free_blocks(Dice *dice);

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a type
#define ROLL_ARRAY(Type, count, item) \
    ({ \
        Type *rolled = roll_block(dice, count, sizeof(Type)); \
        const size_t fresh = 3 * MOST_COUNT; \
        for (size_t i = 0; rolled && i < (count); i++) rolled[i] = i < fresh ? (item) : rolled[i - fresh]; \
        rolled; \
    })

#define KEEP_LISTED(Type) \
    do { \
        Type listed[HANDLES_KEPT] = {0}; \
        Type##_list(dice->world, listed, HANDLES_KEPT); \
        for (size_t i = 0; i < HANDLES_KEPT && listed[i].id; i++) keep_handle(dice, HANDLE_##Type, listed[i].id); \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)
