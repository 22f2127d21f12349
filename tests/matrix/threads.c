// For ThreadSanitizer: queries from many threads at once, between the steps of the scene that uses every area, and
// enough cars and fighters for their phases to be split. Each must give what one thread gives.
#include <stdio.h>
#include <stdlib.h>

#include "everything.h"

#define THREADS 4
#define CARS 700

typedef struct {
    nfk_world *world;
    nfk_query *queries[THREADS];
    double sums[THREADS];
} Askers;

static void ask(void *data, uint32_t index) {
    Askers *askers = data;
    nfk_query *query = askers->queries[index];
    nfk_path_def def = nfk_path_defaults();
    def.or_nearest = 1;
    double sum = 0;
    for (uint32_t i = 0; i < 20; i++) {
        nfk_vec3 from = ground(2, 2.0 * i), to = from, end = from;
        const nfk_path *path;
        nfk_query_random_point(query, from, 70, index * 100 + i, &to);
        if (nfk_query_path(query, from, to, &def, &path) == NFK_OK) sum += path->length;
        nfk_query_line(query, from, to, &end);
        sum += end.x;
        nfk_query_sight(query, (nfk_vec3){from.x, 1.5, from.z}, (nfk_vec3){to.x, 1.5, to.z}, &end);
        sum += end.x;
        nfk_query_nearest(query, ground(35, 2.0 * i), 5, &end, NULL);
        nfk_query_height(query, end, &end);
        sum += end.x;
    }
    askers->sums[index] = sum;
}

// The threads go first, so that they meet whatever the last step's edits have left to be worked out.
static int count_differences(Askers *askers, nfk_tasks tasks) {
    int differences = 0;
    tasks.run(tasks.context, ask, askers, THREADS);
    for (uint32_t i = 0; i < THREADS; i++) {
        double threaded = askers->sums[i];
        ask(askers, i);
        differences += threaded != askers->sums[i] || threaded == 0;
    }
    return differences;
}

static int ask_between_steps(nfk_tasks tasks) {
    Askers askers = {.world = nfk_world_create(NULL, NULL)};
    build_everything(askers.world, 10);
    nfk_query_def def = nfk_query_defaults(askers.world);
    def.sight = 1;
    for (uint32_t i = 0; i < THREADS; i++) MUST(askers.world, nfk_query_create(askers.world, &def, &askers.queries[i]));
    int differences = 0;
    for (int step = 0; step < 60; step++) {
        play_everything(askers.world);
        differences += count_differences(&askers, tasks);
    }
    for (uint32_t i = 0; i < THREADS; i++) nfk_query_destroy(askers.queries[i]);
    nfk_world_destroy(askers.world);
    return differences;
}

static uint64_t drive_through_town(nfk_tasks tasks) {
    nfk_world_def def = nfk_world_defaults();
    def.tasks = tasks;
    nfk_world *world = nfk_world_create(&def, NULL);
    nfk_roads_def roads = nfk_roads_defaults();
    roads.tiles = "#####\n#.#.#\n#####\n#.#.#\n#####";
    roads.tile_size = 400;
    MUST(world, nfk_roads_set(world, &roads));
    for (int car = 0; car < CARS; car++) MUST(world, nfk_vehicle_create(world, NULL, NULL));
    for (int step = 0; step < 150; step++) MUST(world, nfk_world_step(world));
    if (nfk_vehicle_list(world, NULL, 0) < CARS * 9 / 10) abort();
    uint64_t hash = nfk_world_hash(world);
    nfk_world_destroy(world);
    return hash;
}

static uint64_t fight_on(nfk_tasks tasks) {
    nfk_world_def def = nfk_world_defaults();
    def.tasks = tasks;
    return fight_battle(&def, 120);
}

int main(void) {
    nfk_pool *pool = nfk_pool_create(THREADS);
    nfk_tasks tasks = nfk_pool_tasks(pool);
    int differences = ask_between_steps(tasks) + (drive_through_town(tasks) != drive_through_town((nfk_tasks){0}));
    differences += fight_on(tasks) != fight_on((nfk_tasks){0});
    nfk_pool_destroy(pool);
    printf("%d results differ from one thread's\n", differences);
    return differences > 0;
}
