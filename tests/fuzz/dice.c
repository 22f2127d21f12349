#include "dice.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PICK(dice, choices) (choices)[roll_byte(dice) % (sizeof(choices) / sizeof *(choices))]

struct Block {
    Block *next;
    void *bytes;
};

uint8_t roll_byte(Dice *dice) {
    dice->noise = dice->noise * 6364136223846793005U + 1 + (dice->left ? *dice->bytes : 0);
    if (dice->left == 0) return (uint8_t)(dice->noise >> 56);
    dice->left--;
    return *dice->bytes++;
}

bool rarely(Dice *dice) {
    return roll_byte(dice) >= 232;
}

static bool hardly_ever(Dice *dice) {
    return roll_byte(dice) >= 252;
}

uint32_t roll_count(Dice *dice) {
    static const uint32_t counts[] = {1, 2, 3, 4, 0, 1, 2, 3, 4, 5, 7, MOST_COUNT};
    return PICK(dice, counts);
}

uint32_t roll_size(Dice *dice, uint32_t right) {
    const uint32_t wrong[] = {0, 4, right + 8, UINT32_MAX};
    return hardly_ever(dice) ? PICK(dice, wrong) : right;
}

uint64_t roll_integer(Dice *dice) {
    static const uint64_t odd[] = {31, 32, 63, 64, 255, 256, 1000, 65536, INT32_MAX, 1U << 31, UINT32_MAX, UINT64_MAX};
    uint8_t byte = roll_byte(dice);
    if (byte < 160) return byte % 5;
    return byte < 224 ? roll_byte(dice) : PICK(dice, odd);
}

double roll_number(Dice *dice) {
    static const double odd[] = {0,     -0.0,  -1,  DBL_TRUE_MIN, 1e-300, 1e-30, 1e-9,    1e-4, 0.01,     0.3,      50,
                                 999.9, 16250, 1e7, 4294967296,   1e19,   1e39,  DBL_MAX, NAN,  INFINITY, -INFINITY};
    uint8_t byte = roll_byte(dice);
    if (byte < 128) return 0.5 + 0.25 * (byte % 16);
    return byte < 192 ? roll_byte(dice) : byte % 4 ? PICK(dice, odd) : -PICK(dice, odd);
}

// Mostly on a coarse lattice over the seed worlds, so that points often coincide or line up.
nfk_vec3 roll_nfk_vec3(Dice *dice) {
    static const double spacings[] = {2, 2, 2, 0.5, 0.37, -3, 20};
    double spacing = PICK(dice, spacings);
    nfk_vec3 point = {0};
    point.x = spacing * (roll_byte(dice) % 36);
    point.z = spacing * (roll_byte(dice) % 32 - 5);
    double *const coordinates[] = {&point.x, &point.y, &point.z};
    if (rarely(dice)) *PICK(dice, coordinates) = roll_number(dice);
    return nfk_world_from_metres(dice->world, point);
}

const char *roll_text(Dice *dice) {
    static char too_long[NFK_MAX_NAME + 2];
    static const char *const words[] = {
        "guard",    "soldier", "civilian", "keeper", "walker", "first",   "hill",     "cross",      "game",   "bell",
        "ward",     "leash",   "thief",    "round",  "high#0", "high#1",  "-mill#1",  "number",     "point",  "agent",
        "sequence", "wait",    "move_to",  "done",   "target", "seconds", "Gr",       "rG",         "G",      "mud",
        "water",    "dainty",  "crate",    "jump",   "",       "\xff%s",  "###\n+B=", too_long + 1, too_long, NULL,
    };
    memset(too_long, 'x', sizeof too_long - 1);
    return PICK(dice, words);
}

// Handles are never forgotten, so many are stale.
uint32_t roll_handle(Dice *dice, uint32_t type) {
    uint32_t kept = dice->handle_counts[type] < HANDLES_KEPT ? dice->handle_counts[type] : HANDLES_KEPT;
    uint32_t id = kept ? dice->handles[type][roll_byte(dice) % kept] : 0;
    if (!rarely(dice)) return id;
    return roll_byte(dice) % 2 ? id ^ 1U << roll_byte(dice) % 32 : (uint32_t)roll_integer(dice);
}

nfk_world *roll_nfk_world(Dice *dice) {
    return hardly_ever(dice) ? NULL : dice->world;
}

nfk_query *roll_nfk_query(Dice *dice) {
    return dice->queries[roll_byte(dice) % OBJECTS_KEPT];
}

nfk_checkpoint *roll_nfk_checkpoint(Dice *dice) {
    return dice->checkpoints[roll_byte(dice) % OBJECTS_KEPT];
}

void keep_handle(Dice *dice, uint32_t type, uint32_t id) {
    dice->handles[type][dice->handle_counts[type]++ % HANDLES_KEPT] = id;
}

void keep_nfk_query(Dice *dice, nfk_query *query) {
    nfk_query_destroy(dice->queries[1]);
    dice->queries[1] = dice->queries[0];
    dice->queries[0] = query;
}

void keep_nfk_checkpoint(Dice *dice, nfk_checkpoint *checkpoint) {
    nfk_checkpoint_destroy(dice->checkpoints[1]);
    dice->checkpoints[1] = dice->checkpoints[0];
    dice->checkpoints[0] = checkpoint;
}

void read_text(const char *text) {
    EXPECT(!text || strlen(text) < sizeof(nfk_error), NULL);
}

void *roll_block(Dice *dice, size_t count, size_t item_size) {
    if (hardly_ever(dice)) return NULL;
    Block *block = malloc(sizeof *block);
    EXPECT(block, NULL);
    *block = (Block){dice->blocks, calloc(count, item_size)};
    dice->blocks = block;
    return block->bytes;
}

void free_blocks(Dice *dice) {
    while (dice->blocks) {
        Block *block = dice->blocks;
        dice->blocks = block->next;
        free(block->bytes);
        free(block);
    }
}
