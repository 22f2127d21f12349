// The topic `roads`: what a change of road costs while traffic runs, in a small town and in a large one.
#include <stdio.h>

#include "bench.h"

enum { MAX_SIDE = 37, BLOCK = 120, CARS = 1000, ROUNDS = 60 };

static nfk_world *make_grid(int side, Tally *laying) {
    nfk_vec3 ends[2 * MAX_SIDE][2];
    nfk_road_def streets[2 * MAX_SIDE];
    for (int i = 0; i < side; i++) {
        double at = i * BLOCK, far = (side - 1) * BLOCK;
        ends[i][0] = (nfk_vec3){0, 0, at};
        ends[i][1] = (nfk_vec3){far, 0, at};
        ends[side + i][0] = (nfk_vec3){at, 0, 0};
        ends[side + i][1] = (nfk_vec3){at, 0, far};
    }
    for (int i = 0; i < 2 * side; i++)
        streets[i] = (nfk_road_def){.points = ends[i], .point_count = 2, .lanes = 2, .pavements = 1};
    nfk_roads_def roads = nfk_roads_defaults();
    roads.roads = streets;
    roads.road_count = (uint32_t)(2 * side);
    nfk_world *world = nfk_world_create(NULL, NULL);
    TIME_CALL(world, laying, nfk_roads_set(world, &roads));
    for (int i = 0; i < CARS; i++) require_ok(world, nfk_vehicle_create(world, NULL, NULL));
    return world;
}

// A change that has to wait takes over in a later step, whose time is added to the call's.
static void finish_change(nfk_world *world, double began, Tally *tally) {
    double call = cpu_milliseconds() - began, last_step = 0;
    while (nfk_roads_are_changing(world)) {
        double start = cpu_milliseconds();
        require_ok(world, nfk_world_step(world));
        last_step = cpu_milliseconds() - start;
    }
    tally_add(tally, call + last_step);
}

static void measure(int side) {
    Tally laying = {0}, changes = {0};
    nfk_world *world = make_grid(side, &laying);
    const nfk_vec3 ends[] = {{5 * BLOCK, 0, 5.5 * BLOCK}, {6 * BLOCK, 0, 5.5 * BLOCK}};
    nfk_road_def link = {.name = "link", .points = ends, .point_count = 2, .pavements = 1};
    for (int i = 0; i < ROUNDS; i++) {
        run_steps(world, 10, NULL);
        double began = cpu_milliseconds();
        require_ok(world, i % 2 ? nfk_road_remove(world, link.name) : nfk_road_set(world, &link, sizeof link));
        finish_change(world, began, &changes);
    }
    char name[32];
    snprintf(name, sizeof name, "%d junctions", side * side);
    PRINT_ROW(name, tally_mean(&laying), tally_mean(&changes), changes.worst);
    nfk_world_destroy(world);
}

void bench_roads(const char *folder) {
    (void)folder;
    PRINT_HEADING("A grid of streets", "ms to lay out", "ms to add or remove a road", "Worst ms");
    measure(13);
    measure(MAX_SIDE);
}
