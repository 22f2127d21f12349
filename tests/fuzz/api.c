// Random calls of the whole core, with stale handles and odd numbers. Set NAVFOLK_SHOW_CALLS to see an input's calls.
#include <stdio.h>
#include <stdlib.h>

#include "dice.h"
#include "seeds.h"

#define CALLS_A_RUN 150 // however short the input: setting up costs more than the calls

static Save saves[SEED_COUNT];
static bool shows_calls;

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count, (void)arguments;
    shows_calls = getenv("NAVFOLK_SHOW_CALLS");
    make_seeds(saves);
    return 0;
}

// One of the seeds, or an empty world of any units, axes and rate.
static nfk_world *roll_start(Dice *dice, Budget *budget) {
    static const double units[] = {1, 100, 0.001, 1e5}, rates[] = {30, 1, 1000, 144};
    uint32_t seed = roll_byte(dice) % (SEED_COUNT + 2), settings = roll_byte(dice);
    nfk_world_def def = nfk_world_defaults();
    def.axes = settings % 4;
    def.units_per_metre = units[settings / 4 % 4];
    def.step_rate = rates[settings / 16 % 4];
    nfk_world *world = make_world(budget, def);
    if (seed < SEED_COUNT) EXPECT(nfk_world_load(world, saves[seed].bytes, saves[seed].size) == NFK_OK, world);
    return world;
}

static void add_objects(Dice *dice) {
    nfk_query_def def = nfk_query_defaults(dice->world);
    def.sight = 1;
    nfk_query_create(dice->world, &def, &dice->queries[0]);
    nfk_checkpoint_create(dice->world, &dice->checkpoints[0]);
    nfk_checkpoint_take(dice->checkpoints[0]);
    keep_all_handles(dice);
}

// A call that is refused must change nothing. Hashing is slow, so only some are watched.
static void make_call(Dice *dice) {
    uint32_t choice = roll_byte(dice);
    choice = choice * 256 + roll_byte(dice);
    const Call *call = &CALLS[choice % CALL_COUNT];
    bool is_watched = rarely(dice);
    uint64_t before = is_watched ? nfk_world_hash(dice->world) : 0;
    if (shows_calls) fprintf(stderr, "%s: ", call->name);
    nfk_status status = call->make(dice);
    if (shows_calls) fprintf(stderr, "%s\n", nfk_status_name(status));
    free_blocks(dice);
    bool was_refused = status != NFK_OK && status != NFK_NO_MEMORY;
    if (is_watched && was_refused) EXPECT(nfk_world_hash(dice->world) == before, dice->world);
    if (rarely(dice)) nfk_world_step(dice->world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Budget budget = {0};
    Dice dice = {.bytes = data, .left = size};
    dice.world = roll_start(&dice, &budget);
    add_objects(&dice);
    for (int calls = 0; calls < CALLS_A_RUN; calls++) make_call(&dice);
    for (int i = 0; i < OBJECTS_KEPT; i++) {
        nfk_query_destroy(dice.queries[i]);
        nfk_checkpoint_destroy(dice.checkpoints[i]);
    }
    exercise(dice.world, &budget, 4);
    end_world(dice.world, &budget);
    return 0;
}
