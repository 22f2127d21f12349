// Plays the scene that uses every area, and prints one hash of all its steps and events, and of its last save. The
// hash also covers the bake of a 3D level.
//
//     replay [THREADS [LANES]]
//
// Half way it rolls back, and later it goes on from a save, so those are part of the proof too.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "crowd/kernels.h"
#include "everything.h"
#include "world/world.h" // the SIMD width is no part of the API

#define WALKERS 280 // several tasks' worth
#define SKIPPED 77  // the exit status for a width or a thread count that this machine lacks

static const uint32_t EXPECTED_EVENTS[] = {
    NFK_EVENT_ARRIVED, NFK_EVENT_NO_PATH,  NFK_EVENT_STATE,      NFK_EVENT_SPOTTED,  NFK_EVENT_HEARD,
    NFK_EVENT_FIRED,   NFK_EVENT_DIED,     NFK_EVENT_RESPAWNED,  NFK_EVENT_CAPTURED, NFK_EVENT_ACTION,
    NFK_EVENT_SIGNAL,  NFK_EVENT_DEPARTED, NFK_EVENT_CHECKPOINT, NFK_EVENT_CROSSED,
};

typedef struct {
    nfk_world *world;
    uint64_t hash;
    uint32_t events[LENGTH_OF(EXPECTED_EVENTS)];
} Replay;

static void digest(Replay *replay, const void *bytes, uint64_t size) {
    for (uint64_t i = 0; i < size; i++) replay->hash = (replay->hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
}

static void digest_event(Replay *replay, const nfk_event *event) {
    const uint32_t words[] = {event->type, event->cause, event->who.id, event->other.id, event->vehicle.id};
    digest(replay, words, sizeof words);
    digest(replay, &event->position, sizeof event->position);
    for (uint32_t i = 0; i < LENGTH_OF(EXPECTED_EVENTS); i++) replay->events[i] += event->type == EXPECTED_EVENTS[i];
}

static void play_until(Replay *replay, uint64_t step) {
    while (nfk_world_steps(replay->world) < step) {
        play_everything(replay->world);
        uint64_t hash = nfk_world_steps(replay->world) % 10 ? 0 : nfk_world_hash(replay->world);
        digest(replay, &hash, sizeof hash);
        nfk_events events = nfk_world_events(replay->world);
        for (uint32_t i = 0; i < events.count; i++) digest_event(replay, nfk_event_at(events, i));
    }
}

static void wander_off_and_roll_back(nfk_world *world) {
    nfk_checkpoint *checkpoint;
    MUST(world, nfk_checkpoint_create(world, &checkpoint));
    MUST(world, nfk_checkpoint_take(checkpoint));
    for (int step = 0; step < 8; step++) play_everything(world);
    MUST(world, nfk_checkpoint_restore(checkpoint));
    nfk_checkpoint_destroy(checkpoint);
}

static void save_and_load(Replay *replay) {
    nfk_world *world = replay->world;
    uint64_t size;
    MUST(world, nfk_world_save(world, NULL, 0, &size));
    void *bytes = malloc((size_t)size);
    if (!bytes) abort();
    MUST(world, nfk_world_save(world, bytes, size, &size));
    digest(replay, bytes, size);
    MUST(world, nfk_world_load(world, bytes, size));
    free(bytes);
}

// Rubble, decks and ramps over the corner where four tiles meet. Only exact arithmetic places them.
static void bake_rubble(Replay *replay) {
    enum { TRIANGLES = 240 };
    static nfk_vec3 corners[3 * TRIANGLES] = {{-40, 0, -30}, {0, 1, 40}, {40, 0, -30}};
    static uint32_t indices[3 * TRIANGLES];
    Random random = {1};
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        indices[i] = i;
        if (i < 3) continue;
        bool is_first = i % 3 == 0;
        nfk_vec3 from = is_first ? (nfk_vec3){0, 3, 0} : corners[i - 1];
        double reach = is_first ? 20 : 5;
        corners[i].x = from.x + reach * ((double)random_below(&random, 2048) - 1024) / 1024;
        corners[i].y = from.y + reach * ((double)random_below(&random, 2048) - 1024) / 8192;
        corners[i].z = from.z + reach * ((double)random_below(&random, 2048) - 1024) / 1024;
    }
    MUST(replay->world, nfk_level_set_triangles(replay->world, corners, 3 * TRIANGLES, indices, TRIANGLES));
    MUST(replay->world, nfk_bake(replay->world, NULL));
    save_and_load(replay);
}

static bool had_every_event(const Replay *replay) {
    for (uint32_t i = 0; i < LENGTH_OF(EXPECTED_EVENTS); i++) {
        if (replay->events[i] > 0) continue;
        fprintf(stderr, "the scene no longer has a `%s` event\n", nfk_event_name(EXPECTED_EVENTS[i]));
        return false;
    }
    return true;
}

int main(int count, char **arguments) {
    nfk_pool *pool = nfk_pool_create(count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 1);
    nfk_world_def def = nfk_world_defaults();
    def.tasks = nfk_pool_tasks(pool);
    Replay replay = {.world = nfk_world_create(&def, NULL)};
    if (!pool || !replay.world) return 1;
    const Kernels **kernels = &replay.world->crowd_scratch.kernels;
    uint32_t lanes = count > 2 ? (uint32_t)strtoul(arguments[2], NULL, 10) : (*kernels)->lanes;
    while (lanes < (*kernels)->lanes && (*kernels)->narrower) *kernels = (*kernels)->narrower();
    if (lanes != (*kernels)->lanes) return SKIPPED;

    build_everything(replay.world, WALKERS);
    play_until(&replay, EVERYTHING_STEPS / 2 - 4);
    wander_off_and_roll_back(replay.world);
    play_until(&replay, EVERYTHING_STEPS * 3 / 4);
    save_and_load(&replay);
    play_until(&replay, EVERYTHING_STEPS);
    save_and_load(&replay);
    nfk_world_destroy(replay.world);

    replay.world = nfk_world_create(&def, NULL);
    if (!replay.world) return 1;
    bake_rubble(&replay);
    nfk_world_destroy(replay.world);
    nfk_pool_destroy(pool);
    printf("%016" PRIx64 "\n", replay.hash);
    return had_every_event(&replay) ? 0 : 1;
}
